"""Equal forms of softmax, sigmoid and their logarithms in which no exponential overflows."""

from derivations.terms.build import EULER, MINUS_ONE, ONE, ZERO, add, divisor_of, fn, mul, neg, sub
from derivations.terms.nodes import Add, Big, Fn, Mul, Pow, Term
from derivations.terms.traverse import map_children


def _exponent(term: Term) -> Term | None:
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


def _softmax(factors: tuple[Term, ...]) -> Term | None:
    for top in factors:
        for bottom in factors:
            divisor = divisor_of(bottom)
            if divisor and (exponent := _exponent(top)) and (shifted := _shifted(divisor)):
                rest = list(factors)
                rest.remove(top)
                rest.remove(bottom)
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
            parts = [part for part in map(logarithm, factors) if part]
            return add(*parts) if len(parts) == len(factors) else None
        case Add((first, second)) if (a := _exponent(first)) and (b := _exponent(second)):
            return fn("logaddexp", a, b)
        case Add((one, Mul((minus, *share)))) if one is ONE and minus is MINUS_ONE:
            return _logarithm_of_rest(mul(*share))
    shifted = _shifted(term)
    return add(shifted[0], fn("plain log", shifted[1])) if shifted else _exponent(term)


def _logarithm_of_rest(share: Term) -> Term | None:
    """Of 1 - `share`, for a share of e^a in e^a + e^b."""
    found = logarithm(share)
    own, total = found.args if isinstance(found, Add) and len(found.args) == 2 else (ZERO, found)
    match total:
        case Mul((minus, Fn("logaddexp", (a, b)))) if minus is MINUS_ONE and own in (a, b):
            return add(b if own is a else a, total)
    return None
