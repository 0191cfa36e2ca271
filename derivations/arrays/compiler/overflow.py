"""Equal forms of softmax, sigmoid and their logarithms in which no exponential overflows."""

from collections.abc import Iterator
from itertools import permutations

from derivations.terms.build import (
    EULER,
    MINUS_ONE,
    ONE,
    ZERO,
    add,
    divisor_of,
    factors_of,
    fn,
    mul,
    neg,
    sub,
)
from derivations.terms.fields.complex_numbers import is_complex
from derivations.terms.nodes import Add, Big, Fn, Mul, Pow, Term
from derivations.terms.traverse import map_children


def _exponent(term: Term) -> Term | None:
    """Of a real exponential."""
    if is_complex(term):
        return None
    match term:
        case Fn("exp", (exponent,)):
            return exponent
        case Pow(base, exponent) if base is EULER:
            return exponent
    return ZERO if term is ONE else None


def _shifted(total: Term) -> tuple[Term, Term] | None:
    """For a sum of exponentials: its largest exponent, and the sum with that taken out."""
    if not isinstance(total, Big) or total.op != "sum" or not (exponent := _exponent(total.body)):
        return None
    peak = Big("max", total.var, total.domain, total.where, exponent)
    return peak, Big("sum", total.var, total.domain, total.where, fn("exp", sub(exponent, peak)))


def _quotients(factors: tuple[Term, ...]) -> Iterator[tuple[Term, Term, list[Term]]]:
    """Each way to see e^a / b in a product: a, b and the other factors."""
    for top, bottom in permutations(factors, 2):
        if (exponent := _exponent(top)) and (divisor := divisor_of(bottom)):
            rest = list(factors)
            rest.remove(top)
            rest.remove(bottom)
            yield exponent, divisor, rest


def _softmax(factors: tuple[Term, ...]) -> Term | None:
    for exponent, divisor, rest in _quotients(factors):
        if shifted := _shifted(divisor):
            return mul(*rest, fn("exp", sub(exponent, shifted[0])), Pow(shifted[1], MINUS_ONE))
    return None


def without_overflow(term: Term) -> Term:
    match term:
        case Pow(base, exponent) if base is EULER:
            return fn("exp", without_overflow(exponent))
        case Mul(factors) if stable := _softmax(factors):
            return stable
    return map_children(term, without_overflow)


def logarithm(term: Term) -> Term | None:
    """The logarithm of products, quotients and sums of exponentials, such as a softmax or a sigmoid."""
    match term:
        case Pow(base, exponent) if exponent is MINUS_ONE:
            inverse = logarithm(base)
            return inverse and neg(inverse)
        case Mul(factors):
            for exponent, divisor, rest in _quotients(factors):
                if (share := _logarithm_of_share(exponent, divisor)) and (other := logarithm(mul(*rest))):
                    return add(share, other)
            parts = [part for part in map(logarithm, factors) if part]
            return add(*parts) if len(parts) == len(factors) else None
        case Add() if pair := _exponents(term):
            return fn("logaddexp", *pair)
        case Add((one, Mul((minus, *share)))) if one is ONE and minus is MINUS_ONE:
            return _logarithm_of_rest(mul(*share))
    shifted = _shifted(term)
    return add(shifted[0], fn("plain log", shifted[1])) if shifted else _exponent(term)


def _exponents(total: Term) -> tuple[Term, Term] | None:
    """The a and b of e^a + e^b."""
    match total:
        case Add((first, second)) if (a := _exponent(first)) and (b := _exponent(second)):
            return a, b
    return None


def _logarithm_of_share(own: Term, total: Term) -> Term | None:
    """Of e^`own` / `total`. The exponents are subtracted first, while they are exact."""
    if pair := _exponents(total):
        return neg(fn("logaddexp", *(ZERO if each is own else sub(each, own) for each in pair)))
    shifted = _shifted(total)
    return sub(sub(own, shifted[0]), fn("plain log", shifted[1])) if shifted else None


def _logarithm_of_rest(share: Term) -> Term | None:
    """Of 1 - `share`, for a share of e^a in e^a + e^b."""
    factors = tuple(factor for factor in factors_of(share) if factor is not ONE)
    for own, total, rest in _quotients((*factors, ONE)):
        if mul(*rest) is ONE and (pair := _exponents(total)) and own in pair:
            return _logarithm_of_share(pair[1] if own is pair[0] else pair[0], total)
    return None
