"""A chain of inequalities, in which each bounds a part by a premise."""

from collections.abc import Iterator
from itertools import islice

from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.frames import Frame
from derivations.explain.calculation.moves.premises import substituted
from derivations.explain.calculation.pieces import replaced
from derivations.explain.calculation.setting import Law, laws_of
from derivations.terms.nodes import Rel, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, size

_MOST_ESTIMATES, _MOST_TRIED = 3, 8


def _bounded(term: Term, law: Law, old: Term, new: Term) -> Iterator[Term]:
    """`term` with `new` for `old` at one place, the outermost first."""
    yield from substituted(law.vars, old, new, term)
    for place, child in enumerate(children(term)):
        yield from (replaced(term, {(place,): part}) for part in _bounded(child, law, old, new))


def _estimates(composer: Composer, frame: Frame) -> Iterator[Link]:
    laws = (law for premise in composer.used for law in laws_of(premise) if law.cites)
    left = frame.ends[0]
    for law in sorted(laws, key=lambda law: -size(law.statement)):
        sides = law.statement.left, law.statement.right
        for old, new in (sides, sides[::-1]) if law.statement.op not in ("=", "!=") else ():
            name = "it" if law.vars else f"${latex(old)}$"
            words = "apply the bound" if law.vars or size(old) > 12 else f"replace {name} by its bound"
            for found in _bounded(left, law, old, new):
                yield Link(left, frame.relation, found, words, law.cites)


def by_estimating(composer: Composer, frame: Frame, depth: int = _MOST_ESTIMATES) -> list[Link] | None:
    if not frame.is_bound or not depth:
        return None
    right, holds = frame.ends[1], composer.checker.holds
    for link in islice(_estimates(composer, frame), _MOST_TRIED):
        own, rest = frame.stating(link.before, link.after), frame.stating(link.after, right)
        if not (own and rest and holds(own)) or holds(Rel("=", link.before, link.after)):
            continue
        if holds(Rel("=", link.after, right)):
            return [link, *composer.between(Frame((link.after, right), "="))]
        if holds(rest):
            further = Frame((link.after, right), frame.relation)
            return [link, *(by_estimating(composer, further, depth - 1) or composer.between(further))]
    return None
