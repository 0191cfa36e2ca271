"""Sums and products taken apart and put together again, with as little change to their layout as can be."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from derivations.terms.build import EULER, MINUS_ONE, ONE, ZERO, add, is_fn, mul, num
from derivations.terms.nodes import Add, Fn, Mul, Num, Pow, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, map_children, per_term

Path = tuple[int, ...]
"""The way to a subterm, by the places of children."""


def summands(term: Term) -> list[Term]:
    return [part for arg in term.args for part in summands(arg)] if isinstance(term, Add) else [term]


def total(terms: Iterable[Term]) -> Term:
    return add(*(part for term in terms for part in summands(term)))


class Factor(NamedTuple):
    """A factor of a product, however deep in its fractions. It `divides` if it stands below a line."""

    term: Term
    divides: bool

    @property
    def value(self) -> Term:
        return reciprocal(self.term) if self.divides else self.term

    @property
    def base(self) -> Term:
        return base_and_exponent(self.term)[0]

    @property
    def exponent(self) -> Term:
        own = base_and_exponent(self.term)[1]
        return negated(own) if self.divides else own


def base_and_exponent(term: Term) -> tuple[Term, Term]:
    if is_fn(term, "exp") and not shape_of(term):
        return EULER, term.args[0]
    return (term.base, term.exponent) if isinstance(term, Pow) else (term, ONE)


def raised(base: Term, exponent: Term) -> Term:
    if exponent in (ZERO, ONE):
        return base if exponent is ONE else ONE
    return Fn("exp", (exponent,)) if base is EULER else Pow(base, exponent)


def reciprocal(term: Term) -> Term:
    return term if term is ONE else Pow(term, MINUS_ONE)


def _is_division(term: Term) -> bool:
    return (
        isinstance(term, Pow) and term.exponent is MINUS_ONE and term.base is not ZERO and not shape_of(term)
    )


@per_term
def factors(term: Term) -> tuple[Factor, ...]:
    if isinstance(term, Mul):
        return tuple(factor for arg in term.args for factor in factors(arg))
    if isinstance(term, Pow) and _is_division(term) and not any(shape_of(f.term) for f in factors(term.base)):
        return tuple(Factor(part, not divides) for part, divides in factors(term.base))
    return (Factor(term, False),)


def edited(term: Term, changes: Mapping[int, Term]) -> Term:
    """`term` with the factors at some places of `factors` replaced where they stand. A 1 is left out."""
    places = count()

    def visit(part: Term) -> Term:
        if factors(part) == (Factor(part, False),):
            return changes.get(next(places), part)
        if isinstance(part, Pow):
            return reciprocal(visit(part.base))
        return mul(*map(visit, part.fields[0]))

    return visit(term)


def without(term: Term, places: Iterable[int]) -> Term:
    return edited(term, dict.fromkeys(places, ONE))


def only(term: Term, places: Iterable[int]) -> Term:
    return without(term, set(range(len(factors(term)))).difference(places))


@per_term
def coefficient(term: Term) -> Fraction:
    value = Fraction(1)
    for part, divides in factors(term):
        if isinstance(part, Num):
            value *= 1 / part.value if divides and part.value else part.value
    return value


def bare(term: Term) -> Term:
    """`term` without its numerical factors."""
    return without(term, (place for place, f in enumerate(factors(term)) if isinstance(f.term, Num)))


def scaled(term: Term, by: Fraction | int) -> Term:
    """`by` times `term`, with one number in front."""
    value, rest = coefficient(term) * by, bare(term)
    if not value or rest is ONE:
        return num(value)
    parts = rest.args if isinstance(rest, Mul) else (rest,)
    if value.denominator > 1 and _is_division(parts[-1]) and isinstance(parts[-1], Pow):
        return mul(num(value.numerator), *parts[:-1], reciprocal(mul(num(value.denominator), parts[-1].base)))
    return mul(num(value), *parts)


def negated(term: Term) -> Term:
    if isinstance(term, Add):
        return total(map(negated, term.args))
    return scaled(term, -1)


def product(*terms: Term) -> Term:
    """The product in this order, with the numbers gathered in front."""
    parts = [term for term in terms if term is not ONE]
    return scaled(mul(*parts), 1) if len(parts) > 1 else mul(*parts)


def quotient(top: Term, bottom: Term) -> Term:
    return mul(top, reciprocal(bottom))


def difference(left: Term, right: Term) -> Term:
    return total([left, scaled(right, -1)])


def above_and_below(term: Term) -> tuple[Term, Term]:
    """The numerator and the denominator of a product."""
    parts = factors(term)
    return mul(*(f.term for f in parts if not f.divides)), mul(*(f.term for f in parts if f.divides))


def whole_number(term: Term) -> int | None:
    return int(term.value) if isinstance(term, Num) and term.value.denominator == 1 else None


def exponent_sum(exponents: Iterable[Term]) -> Term:
    """With its numbers added up."""
    parts = summands(total(exponents))
    numbers = [part for part in parts if bare(part) is ONE]
    return total([*(part for part in parts if part not in numbers), num(sum(map(coefficient, numbers)))])


def joined(term: Term, places: list[int]) -> dict[int, Term]:
    """The changes that make one power of the factors at some places, which have one base."""
    own = factors(term)
    exponent = exponent_sum(own[place].exponent for place in places)
    is_below = coefficient(exponent) < 0 if isinstance(exponent, Num) else all(own[n].divides for n in places)
    kept = next((place for place in places if own[place].divides == is_below), places[0])
    power = raised(own[kept].base, negated(exponent) if own[kept].divides else exponent)
    return dict.fromkeys(places, ONE) | {kept: power}


def gathered(term: Term) -> Term:
    """A new product as one would write it down: x² for x x."""
    places: dict[Term, list[int]] = {}
    for place, factor in enumerate(factors(term)):
        if not (factor.divides or shape_of(factor.term) or isinstance(factor.base, Num | Add)):
            if whole_number(factor.exponent):
                places.setdefault(factor.base, []).append(place)
    changes = {n: new for group in places.values() if group[1:] for n, new in joined(term, group).items()}
    return edited(term, changes) if changes else term


def replaced(term: Term, changes: Mapping[Path, Term]) -> Term:
    """`term` with other subterms at some paths. A new sum joins the sum around it, and a new 0 or 1 goes."""
    if () in changes or not changes:
        return changes.get((), term)
    places = count()

    def visit(child: Term) -> Term:
        place = next(places)
        return replaced(child, {path[1:]: new for path, new in changes.items() if path[0] == place})

    new = map_children(term, visit)
    if isinstance(new, Add):
        pairs = zip(new.args, children(term), strict=True)
        return add(
            *(part for arg, old in pairs for part in ([arg] if isinstance(old, Add) else summands(arg)))
        )
    if isinstance(new, Mul):
        if any(arg is ZERO and shape_of(old) for arg, old in zip(new.args, children(term), strict=True)):
            return ZERO  # a zero matrix has no shape, and would leave the product without one
        return mul(*new.args) if new.args[0] is children(term)[0] else led_by(*new.args)
    return new


def inverted(term: Term) -> Term:
    """The reciprocal of a product of scalars, as one fraction."""
    top, bottom = above_and_below(term)
    return quotient(bottom, top)


def as_linear(term: Term, x: Sym) -> tuple[Term, Term] | None:
    """a and b, if `term` is a x + b."""
    if term is x or x not in free_symbols(term):
        return (ONE, ZERO) if term is x else None
    parts = summands(term) if isinstance(term, Add) else [factor.value for factor in factors(term)]
    moving = [place for place, part in enumerate(parts) if x in free_symbols(part)]
    if len(parts) < 2 or len(moving) > 1 or not (inner := as_linear(parts[moving[0]], x)):
        return None
    if isinstance(term, Add):
        return inner[0], total([inner[1], *(part for n, part in enumerate(parts) if n not in moving)])
    rest = without(term, moving)
    return product(rest, inner[0]), product(rest, inner[1])


def led_by(first: Term, *rest: Term) -> Term:
    """The product, whose sign is that of its first factor and needs no bracket."""
    is_signed = isinstance(first, Mul) and isinstance(first.args[0], Num)
    return mul(*(children(first) if is_signed else [first]), *rest)
