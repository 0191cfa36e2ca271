"""What a reader should do to cross a leap, said of the very terms on its two lines."""

from collections.abc import Iterable, Iterator

from derivations.terms.build import INFINITY, MINUS_INFINITY, TRUE, ZERO, divisor_of, is_fn
from derivations.terms.fields.asymptotics import Growth, Tends
from derivations.terms.nodes import Add, Big, Call, Cases, Fn, Limit, Num, Pow, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, size, subterms
from derivations.wording import listed

_MOST_NAMED, _LARGEST_NAMED = 3, 20


def _named(terms: Iterable[Term], otherwise: str) -> str:
    own = list(dict.fromkeys(terms))
    is_short = 0 < len(own) <= _MOST_NAMED and all(size(term) <= _LARGEST_NAMED for term in own)
    return listed(f"${latex(term)}$" for term in own) if is_short else otherwise


def _limit_in(parts: Iterable[Term]) -> Tends | None:
    for part in parts:
        if isinstance(part, Growth):
            return part.limit
        if isinstance(part, Limit):
            return Tends(part.var, part.point, part.side)
    return None


def for_a_limit(before: Term, after: Term, is_series: bool) -> str:
    if (limit := _limit_in((*subterms(before), *subterms(after)))) is None:
        return ""
    moving = [part for part in subterms(before) if limit.var in free_symbols(part)]
    tending = f"as ${latex(limit)}$"
    if any(isinstance(p, Pow) and all(limit.var in free_symbols(f) for f in p.fields) for p in moving):
        return f"take the logarithm, and find its leading term {tending}"
    if limit.point not in (INFINITY, MINUS_INFINITY) and is_series:
        if isinstance(before, Call | Fn | Pow):
            return f"Taylor's theorem, {tending}"
        curved = (
            p for p in moving if isinstance(p, Call | Fn) or (isinstance(p, Pow) and isinstance(p.base, Add))
        )
        if not any(isinstance(part, Call | Fn | Big) or divisor_of(part) for part in moving):
            return f"keep the lowest power {tending}"
        names = _named(curved, "each function")
        return f"expand {names} in a Taylor series {tending}, and collect the powers"
    if any(isinstance(part, Big) and part.op == "sum" for part in moving):
        return f"bound the sum by integrals, and keep the leading term {tending}"
    if any(is_fn(part, "factorial", "gamma", "binom") for part in moving):
        return f"use Stirling's formula, and keep the leading term {tending}"
    return f"follow each part {tending}; exponentials outgrow powers, and powers outgrow logarithms"


def _forks(parts: Iterable[Term]) -> Iterator[Term]:
    for part in parts:
        if isinstance(part, Cases):
            yield from (when for _, when in part.branches[:-1] if when is not TRUE)
        elif is_fn(part, "min", "max") and len(part.args) == 2:
            yield Rel(">=", *part.args)
        elif is_fn(part, "abs", "sign") and not isinstance(part.args[0], Num):
            yield Rel(">=", part.args[0], ZERO)


def for_cases(before: Term, after: Term) -> str:
    forks = _named(_forks((*subterms(before), *subterms(after))), "")
    return f"distinguish the cases, by whether or not {forks}" if forks else "distinguish the cases"


def for_inverses(before: Term, after: Term) -> str:
    below = (divisor_of(part) for side in (before, after) for part in subterms(side) if shape_of(part))
    names = _named((matrix for matrix in below if isinstance(matrix, Add)), "each matrix")
    return f"multiply out, and let {names} cancel its inverse"
