"""Back to the author's words, where the reading of a claim has put it in others."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.frames import frame_of
from derivations.terms.build import ONE, as_difference, fn
from derivations.terms.fields.probability import Marginal, is_moment
from derivations.terms.nodes import Big, Call, Num, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import bound_by, children, free_symbols, map_children, substitute, subterms


def plainer(term: Term, outer: frozenset[Sym] = frozenset()) -> Term:
    """A convention that writes out a mean gives each dummy new primes, of which few are needed.

    It also writes an entropy with no condition as one given nothing, less log 1.
    """
    if (parts := as_difference(term)) and parts[1] is fn("log", ONE):
        return plainer(parts[0], outer)
    if isinstance(term, Big) and term.var.name.endswith("'"):
        var = term.var.but(name=term.var.name.rstrip("'"))
        while var in outer | free_symbols(term):
            var = var.but(name=var.name + "'")
        term = term.but(
            var=var,
            where=substitute(term.where, {term.var: var}),
            body=substitute(term.body, {term.var: var}),
        )
    return map_children(term, lambda child: plainer(child, outer.union(bound_by(term))))


def with_decimals(term: Term) -> Term:
    """With its decimals printed as such."""
    if (
        isinstance(term, Num)
        and term.value.denominator >= 10
        and 10**30 % term.value.denominator == 0 < term.value
    ):
        return Sym(f"{Decimal(term.value.numerator) / term.value.denominator:f}")
    return map_children(term, with_decimals)


def _convention(written: Term) -> str:
    if any(map(is_moment, subterms(written))):
        return "definitions, in terms of the joint law"
    return "definition of conditional probability" if "|" in latex(written) else "in terms of the joint law"


def _spellings(read: Term, written: Term) -> Iterator[tuple[Term, Term]]:
    """The parts that the reading has only spelled anew, such as p(x, y) for p(y, x)."""
    if isinstance(read, Marginal) and isinstance(written, Call):
        yield read, written
    elif type(read) is type(written) and len(children(read)) == len(children(written)):
        if isinstance(read, Big) and isinstance(written, Big):
            yield read.domain, written.domain
        for pair in zip(children(read), children(written), strict=True):
            yield from _spellings(*pair)


def _respelled(term: Term, spellings: dict[Term, Term]) -> Term:
    return spellings.get(term) or map_children(term, lambda child: _respelled(child, spellings))


def as_written(links: list[Link], written: Term) -> list[Link]:
    """With the author's spellings, and with a first and a last line in the author's words."""
    if (frame := frame_of(written)) is None or len(links) < 2 or isinstance(links[0].after, Rel):
        return links
    left, right = frame.ends
    pairs = (*_spellings(links[0].after, left), *_spellings(links[-1].after, right))
    spellings: dict[Term, Term] = {read: own for read, own in pairs if isinstance(read, Marginal | Sym)}
    start, *rest = (link.mapped(partial(_respelled, spellings=spellings)) for link in links)
    last = rest[-1].after
    rest = [
        Link(left, "=", start.after, _convention(left)),
        *rest,
        Link(last, "=", right, _convention(right)),
    ]
    moving = [link for link in rest if link.relation != "=" or latex(link.before) != latex(link.after)]
    return [start._replace(after=left), *(moving or rest[1:-1])]
