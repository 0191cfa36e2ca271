"""The sums and extrema that a reader knows by heart."""

from collections.abc import Iterator

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    as_linear,
    base_and_exponent,
    coefficient,
    difference,
    exponent_sum,
    factors,
    quotient,
    raised,
    scaled,
    summands,
    total,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.algebra import Expr
from derivations.terms.build import INFINITY, MINUS_ONE, ONE, TRUE, ZERO, fn
from derivations.terms.nodes import Big, Range, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols


@move(Big, always=5)
def _sum(term: Big, _: Setting) -> Iterator[Rewrite]:
    if term.op != "sum" or term.where is not TRUE or not isinstance(term.domain, Range):
        return
    k, (low, high) = term.var, term.domain.fields
    base, exponent = base_and_exponent(term.body)
    n = Expr(high)
    if base is k and low in (ZERO, ONE) and high is not INFINITY:
        after = Expr(exponent_sum([high, ONE]))
        powers = {
            ONE: (n * after / 2, "sum of the first integers"),
            Expr(2).term: (n * after * (2 * n + 1) / 6, "sum of the first squares"),
            Expr(3).term: (n**2 * after**2 / 4, "sum of the first cubes"),
        }
        if exponent in powers:
            yield Rewrite(powers[exponent][0].term, powers[exponent][1])
    elif exponent is k and k not in free_symbols(base):
        beyond = ZERO if high is INFINITY else raised(base, exponent_sum([high, ONE]))
        yield Rewrite(
            quotient(difference(raised(base, low), beyond), difference(ONE, base)), "geometric series"
        )
    for factor in factors(term.body) if (low, high) == (ZERO, INFINITY) else ():
        if factor.exponent is k and key(term.body) == key(quotient(factor.term, fn("factorial", k))):
            yield Rewrite(fn("exp", factor.base), "exponential series")


@move(Big, always=5)
def _geometric(term: Big, _: Setting) -> Iterator[Rewrite]:
    """With an exponent that runs down, or that starts elsewhere."""
    k, (base, exponent) = term.var, base_and_exponent(term.body)
    is_series = term.op == "sum" and term.where is TRUE and isinstance(term.domain, Range)
    line = as_linear(exponent, k) if is_series and exponent is not k and k not in free_symbols(base) else None
    if line and line[0] in (ONE, MINUS_ONE) and INFINITY not in term.domain.fields:
        ends = [exponent_sum([line[1], scaled(end, coefficient(line[0]))]) for end in term.domain.fields]
        low, high = ends if line[0] is ONE else ends[::-1]
        words = f"take ${latex(exponent)}$ for the index"
        yield Rewrite(term.but(domain=Range(low, high), body=raised(base, k)), words)


@move(Big, say="a constant term leaves the extremum", always=3)
def _extremum(term: Big, _: Setting) -> Iterator[Term]:
    parts = summands(term.body) if term.op in ("max", "min", "sup", "inf") else []
    constant = [part for part in parts if term.var not in free_symbols(part)]
    if 0 < len(constant) < len(parts):
        yield total([*constant, term.but(body=total(part for part in parts if part not in constant))])
