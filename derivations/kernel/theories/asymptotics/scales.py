"""Orders of growth in a variable t that goes to ∞, such as t², log t, 2ᵗ or tᵗ."""

from __future__ import annotations

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, signs
from derivations.kernel.core.polynomials import Poly, constant, plus, poly_of, term_of
from derivations.kernel.core.scope import Scope, remembered
from derivations.terms.build import MINUS_ONE, ONE, ZERO, divisor_of, fn, mul, power
from derivations.terms.nodes import Num, Pow, Term
from derivations.terms.traverse import sort_key


class Scale(Term):
    """exp Σ rate · basis. A rate is a constant in normal form, and a basis goes to ∞.

    The basis k is the logarithm of t, taken k times. Any other basis is a scale.
    """

    rates: tuple[tuple[int | Scale, Term], ...]


def iterated_logarithm(depth: int) -> Scale:
    return Scale(((depth + 1, ONE),))


CONSTANT, LINEAR, INVERSE = Scale(()), iterated_logarithm(0), Scale(((1, MINUS_ONE),))


def as_scale(basis: int | Scale) -> Scale:
    return iterated_logarithm(basis) if isinstance(basis, int) else basis


def exponential(large: Scale, rate: Poly) -> Scale:
    """exp(rate · large)."""
    match large.rates:
        case ((int(depth), own),) if depth > 1 and own is ONE:
            return Scale(((depth - 1, term_of(rate)),))
    return Scale(((large, term_of(rate)),))


@remembered
def product(scope: Scope, first: Scale, second: Scale) -> Scale:
    rates = dict(first.rates)
    for basis, rate in second.rates:
        rates[basis] = term_of(plus(poly_of(rates.get(basis, ZERO)), poly_of(rate)))
    kept = (item for item in rates.items() if item[1] is not ZERO)
    return Scale(tuple(sorted(kept, key=lambda item: sort_key(as_scale(item[0])))))


def raised(scope: Scope, scale: Scale, exponent: Poly) -> Scale:
    rates = ((basis, arithmetic.times(scope, poly_of(rate), exponent)) for basis, rate in scale.rates)
    return Scale(tuple((basis, term_of(rate)) for basis, rate in rates if rate))


@remembered
def compare(scope: Scope, first: Scale, second: Scale) -> int:
    """1 if first / second goes to ∞, and -1 if to 0. The greatest basis of the quotient decides."""
    if first is second:
        return 0
    (greatest, rate), *others = product(scope, first, raised(scope, second, constant(-1))).rates
    for basis, own in others:
        if _outgrows(scope, basis, greatest):
            greatest, rate = basis, own
    return strict_sign(scope, poly_of(rate))


def _outgrows(scope: Scope, basis: int | Scale, other: int | Scale) -> bool:
    if isinstance(basis, int) and isinstance(other, int):
        return basis < other
    return compare(scope, as_scale(basis), as_scale(other)) > 0


def strict_sign(scope: Scope, poly: Poly) -> int:
    known = signs.sign(scope, poly)
    if known not in (signs.NEGATIVE, signs.POSITIVE):
        raise UnsupportedError("the sign of a constant is not known")
    return 1 if known == signs.POSITIVE else -1


def written(scale: Scale, t: Term) -> Term:
    """The scale as a function of `t`, which is large."""

    def factor(basis: int | Scale, rate: Term) -> Term:
        if isinstance(basis, Scale):
            return fn("exp", mul(rate, written(basis, t)))
        base = t
        for _ in range(basis - 1):
            base = fn("log", base)
        if isinstance(rate, Num) and (divisor := divisor_of(base)):
            return power(divisor, -rate.value)
        return base if rate is ONE else Pow(base, rate)

    return mul(*(factor(*item) for item in scale.rates))
