"""Values that are given by cases."""

from collections.abc import Iterator

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import ONE, TRUE, ZERO, conjuncts, is_fn, negation
from derivations.terms.nodes import Big, Cases, Fn, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import map_children


def _decided(term: Term, known: dict[str, bool]) -> Term:
    """`term` without the cases that are known to hold or to fail."""
    if is_fn(term, "delta") and key(Rel("=", *term.args)) in known:
        return ONE if known[key(Rel("=", *term.args))] else ZERO
    if isinstance(term, Cases):
        for value, when in term.branches:
            if (holds := when is TRUE or known.get(key(when))) is None:
                break
            if holds:
                return _decided(value, known)
    return map_children(term, lambda child: _decided(child, known))


@move(Big, cost=0.7, always=0)
def _within_a_sum(term: Big, _: Setting) -> Iterator[Rewrite]:
    guards = conjuncts(term.where)
    known = {key(guard): True for guard in guards} | {key(negation(guard)): False for guard in guards}
    if known and (body := _decided(term.body, known)) is not term.body:
        yield Rewrite(term.but(body=body), "the range of the sum settles the case")


@move(Cases, "delta", minor=True)
def _plain_case(term: Cases | Fn, _: Setting) -> Iterator[Term]:
    when = term.branches[0][1] if isinstance(term, Cases) else Rel("=", *term.args)
    if isinstance(when, Rel) and when.op in ("=", "!=") and when.left is when.right:
        yield _decided(term, {key(when): when.op == "="})


@move(Cases, cost=1.2)
def _choose(term: Cases, setting: Setting) -> Iterator[Rewrite]:
    """Whichever case the premises may settle."""
    cites = tuple(
        dict.fromkeys(label for law in setting.laws if not law.is_definition for label in law.cites)
    )
    for value, when in term.branches if cites else ():
        words = "no other case applies" if when is TRUE else f"the case ${latex(when)}$ applies"
        if value in setting.ends:
            yield Rewrite(value, words, cites=cites)
