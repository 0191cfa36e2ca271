"""Equal forms of softmax, log-sum-exp and softplus in which no exponential overflows."""

from derivations.terms.build import EULER, MINUS_ONE, ONE, ZERO, add, fn, mul, sub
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
            is_divisor = isinstance(bottom, Pow) and bottom.exponent is MINUS_ONE
            if is_divisor and (exponent := _exponent(top)) and (shifted := _shifted(bottom.fields[0])):
                rest = list(factors)
                rest.remove(top)
                rest.remove(bottom)
                return mul(*rest, fn("exp", sub(exponent, shifted[0])), Pow(shifted[1], MINUS_ONE))
    return None


def without_overflow(term: Term) -> Term:
    match term:
        case Pow(base, exponent) if base is EULER:
            return fn("exp", without_overflow(exponent))
        case Fn("log", (total,)) if shifted := _shifted(total):
            return add(shifted[0], fn("log", shifted[1]))
        case Fn("log", (Add((first, second)),)) if (a := _exponent(first)) and (b := _exponent(second)):
            return fn("logaddexp", without_overflow(a), without_overflow(b))
        case Mul(factors) if stable := _softmax(factors):
            return stable
    return map_children(term, without_overflow)
