"""One term for all the ways to bracket and order a formula, to tell whether a text says what is meant."""

from fractions import Fraction

from derivations.explain.edits import is_matrix, product_of
from derivations.terms.build import ONE, ZERO, add, num
from derivations.terms.nodes import Add, Mul, Num, Pow, Term
from derivations.terms.traverse import map_children, per_term, sort_key

_HIGHEST_POWER = 12


def _sum(parts: tuple[Term, ...]) -> Term:
    flat = [inner for part in parts for inner in (part.args if isinstance(part, Add) else (part,))]
    number = num(sum((part.value for part in flat if isinstance(part, Num)), Fraction(0)))
    kept = [part for part in flat if not isinstance(part, Num)] + [number] * (number is not ZERO)
    return Add(tuple(sorted(kept, key=sort_key))) if kept[1:] else next(iter(kept), ZERO)


def _product(parts: tuple[Term, ...]) -> Term:
    """Matrices keep their order."""
    number, scalars, matrices = Fraction(1), list[Term](), list[Term]()
    for factor in (inner for part in parts for inner in (part.args if isinstance(part, Mul) else (part,))):
        if isinstance(factor, Num):
            number *= factor.value
        else:
            (matrices if is_matrix(factor) else scalars).append(factor)
    kept = [*sorted(scalars, key=sort_key), *matrices]
    if len(kept) == 1 and isinstance(kept[0], Add):
        return _sum(tuple(_product((num(number), part)) for part in kept[0].args))
    kept[:0] = [num(number)] * (number != 1)
    return Mul(tuple(kept)) if kept[1:] else next(iter(kept), ONE)


def _power(base: Term, exponent: Term) -> Term:
    if not isinstance(exponent, Num) or exponent.value.denominator != 1:
        return Pow(base, exponent)
    match base:
        case _ if exponent is ONE:
            return base
        case Num(value) if value and abs(exponent.value) <= _HIGHEST_POWER:
            return num(value ** int(exponent.value))
        case Pow(inner, Num(value)):
            return _power(inner, num(value * exponent.value)) if value % 1 == 0 else Pow(base, exponent)
        case Mul(factors) if not any(map(is_matrix, factors)):
            return _product(tuple(_power(factor, exponent) for factor in factors))
    return Pow(base, exponent)


@per_term
def gathered(term: Term) -> Term:
    """With the numbers of each product in front, where an edit leaves them."""
    term = map_children(term, gathered)
    return product_of([term]) if isinstance(term, Mul) else add(*term.args) if isinstance(term, Add) else term


@per_term
def tidied(term: Term) -> Term:
    """Two terms that are tidied to the same one have the same value."""
    match term := map_children(term, tidied):
        case Add(parts):
            return _sum(parts)
        case Mul(parts):
            return _product(parts)
        case Pow(base, exponent):
            return _power(base, exponent)
    return term
