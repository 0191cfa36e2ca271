"""The sums and integrals that a reader knows by heart."""

from collections.abc import Iterator

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    base_and_exponent,
    difference,
    exponent_sum,
    factors,
    only,
    quotient,
    raised,
    scaled,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.algebra import Expr
from derivations.terms.build import EULER, INFINITY, MINUS_INFINITY, MINUS_ONE, ONE, TRUE, ZERO, fn
from derivations.terms.nodes import At, Big, Interval, Range, Sym, Term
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


def _antiderivative(body: Term, x: Sym) -> Term | None:
    base, exponent = base_and_exponent(body)
    if base is x and x not in free_symbols(exponent):
        higher = exponent_sum([exponent, ONE])
        return fn("log", x) if exponent is MINUS_ONE else quotient(raised(x, higher), higher)
    if base is EULER:
        places = [place for place, factor in enumerate(factors(exponent)) if x in free_symbols(factor.term)]
        return quotient(body, without(exponent, places)) if only(exponent, places) is x else None
    return {fn("cos", x): fn("sin", x), fn("sin", x): scaled(fn("cos", x), -1)}.get(body)


@move(Big, say="insert the bounds in an antiderivative", always=6)
def _integral(term: Big, _: Setting) -> Iterator[Term]:
    if term.op == "integral" and isinstance(path := term.domain, Interval):
        if path.high is not INFINITY and path.low is not MINUS_INFINITY:
            if found := _antiderivative(term.body, term.var):
                yield difference(At(term.var, path.high, found), At(term.var, path.low, found))


@move(Big)
def _paths(term: Big, setting: Setting) -> Iterator[Rewrite]:
    if term.op != "integral" or not isinstance(path := term.domain, Interval):
        return
    for other in dict.fromkeys(other for other in setting.seen(Interval) if other is not path):
        if (other.low, other.high) == (path.high, path.low):
            yield Rewrite(scaled(term.but(domain=other), -1), "swap the bounds")
        elif other.low is path.low and term.var not in free_symbols(other):
            parts = term.but(domain=other), term.but(domain=Interval(other.high, path.high))
            yield Rewrite((Expr(parts[0]) + parts[1]).term, "split the interval", "join the intervals")
