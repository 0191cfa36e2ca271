"""The sums that a reader knows by heart."""

from collections.abc import Iterator

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    base_and_exponent,
    difference,
    exponent_sum,
    factors,
    quotient,
    raised,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.algebra import Expr
from derivations.terms.build import INFINITY, ONE, TRUE, ZERO, fn
from derivations.terms.nodes import Big, Range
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
