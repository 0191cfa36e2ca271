"""Normal forms: rational combinations of products of atoms.

Invariant: wherever the goal is defined, each monomial either has a bracket that is 0, or has only defined
factors. That is what allows x · 1/x to cancel, and every rule keeps it.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from math import gcd, lcm
from typing import Any
from weakref import ref

from flint import fmpq

from derivations.terms.build import ONE, add, mul, num, power
from derivations.terms.nodes import Add, Fn, Mul, Num, Pow, Shape, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import sort_key

Exponent = int | Fraction
Monomial = tuple[tuple[Term, Exponent], ...]
Poly = dict[Monomial, fmpq]
"""Shared between caches, so never changed in place."""


class _Shared(dict[Monomial, fmpq]):
    """A normal form that outlives its claim, and so refuses to be changed. It knows its `term_of`."""

    __slots__ = ("term",)

    def __init__(self, poly: Poly, term: Term) -> None:
        super().__init__(poly)
        self.term = ref(term)

    def _refuse(self, *arguments: object, **keywords: object) -> Any:
        raise TypeError("a shared normal form cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


EMPTY: Monomial = ()
UNIT: Poly = _Shared({(): fmpq(1)}, ONE)


def rational(value: Exponent) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def exact(value: fmpq) -> Exponent:
    top, bottom = int(value.p), int(value.q)
    return top if bottom == 1 else Fraction(top, bottom)


def constant(value: fmpq | int) -> Poly:
    return {(): fmpq(value)} if value else {}


def single(atom: Term, exponent: Exponent = 1) -> Poly:
    return {((atom, exponent),): fmpq(1)}


def value_of(poly: Poly) -> Exponent | None:
    """The number that `poly` is, if it is one."""
    if not poly:
        return 0
    return exact(poly[()]) if len(poly) == 1 and () in poly else None


def offset_of(poly: Poly) -> Exponent:
    return exact(poly[()]) if () in poly else 0


def lone_atom(poly: Poly) -> Term | None:
    match list(poly.items()):
        case [(((atom, 1),), coefficient)] if coefficient == 1:
            return atom
    return None


def atoms_of(poly: Poly) -> list[Term]:
    return list({atom: None for monomial in poly for atom, _ in monomial})


def monomial_of(exponents: Mapping[Term, Exponent]) -> Monomial:
    kept = [(atom, e.numerator if e.denominator == 1 else e) for atom, e in exponents.items() if e]
    return tuple(sorted(kept, key=lambda factor: sort_key(factor[0])))


@lru_cache(maxsize=8192)
def merged(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return monomial_of(exponents)


def raised(monomial: Monomial, exponent: Exponent) -> Monomial:
    return monomial_of({atom: own * exponent for atom, own in monomial})


def without(monomial: Monomial, *atoms: Term) -> Monomial:
    return tuple(factor for factor in monomial if factor[0] not in atoms)


def collected(parts: Iterable[tuple[Monomial, fmpq]]) -> Poly:
    total: Poly = {}
    for monomial, coefficient in parts:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return total if all(total.values()) else {monomial: c for monomial, c in total.items() if c}


def plus(*polys: Poly) -> Poly:
    return collected(chain.from_iterable(map(dict.items, polys)))


def scaled(poly: Poly, factor: fmpq | int) -> Poly:
    return {monomial: coefficient * factor for monomial, coefficient in poly.items()} if factor else {}


def minus(left: Poly, right: Poly) -> Poly:
    return plus(left, scaled(right, -1))


def shifted(poly: Poly, amount: Exponent) -> Poly:
    return plus(poly, constant(rational(amount)))


def formal_product(left: Poly, right: Poly) -> Poly:
    """The product with the atoms taken as independent, commuting variables."""
    return collected([(merged(m, n), c * d) for m, c in left.items() for n, d in right.items()])


@lru_cache(maxsize=8192)
def monomial_key(monomial: Monomial) -> tuple[tuple[str, Exponent], ...]:
    return tuple([(sort_key(atom), exponent) for atom, exponent in monomial])


def content(poly: Poly) -> fmpq:
    """The rational factor that leaves coprime integer coefficients, the last of them positive."""
    size = fmpq(gcd(*(int(c.p) for c in poly.values())), lcm(*(int(c.q) for c in poly.values())))
    return size if poly[max(poly, key=monomial_key)] > 0 else -size


def primitive(poly: Poly) -> Poly:
    return scaled(poly, 1 / content(poly))


@lru_cache(maxsize=8192)
def _summand(monomial: Monomial, top: int, bottom: int) -> Term:
    """The coefficient comes as two integers, since a fraction is slow to make and to hash."""
    return mul(
        num(top if bottom == 1 else Fraction(top, bottom)),
        *[power(atom, exponent) for atom, exponent in monomial],
    )


@lru_cache(maxsize=8192)
def product_term(monomial: Monomial) -> Term:
    return term_of({monomial: fmpq(1)})


def term_of(poly: Poly) -> Term:
    """The one term that spells `poly`."""
    if type(poly) is _Shared and (term := poly.term()) is not None:
        return term
    ordered = {m: poly[m] for m in sorted(poly, key=monomial_key, reverse=True)} if len(poly) > 1 else poly
    term = add(*[_summand(m, int(c.p), int(c.q)) for m, c in ordered.items()])
    if "_poly" not in term.__dict__:
        term.__dict__["_poly"] = _Shared(ordered, term)
    return term


def poly_of(term: Term) -> Poly:
    """The inverse of `term_of`, also after bound variables were renamed."""
    poly = term.__dict__.get("_poly")
    if poly is not None:
        return poly
    return collected(map(_parsed, term.args if isinstance(term, Add) else (term,)))


def _parsed(term: Term) -> tuple[Monomial, fmpq]:
    factors = term.args if isinstance(term, Mul) and not any(map(shape_of, term.args)) else (term,)
    coefficient, monomial = fmpq(1), EMPTY
    for factor in factors:
        match factor:
            case Num(value):
                coefficient *= rational(value)
            case Pow(base, Num(value)) if not shape_of(base):
                monomial = merged(monomial, monomial_of({base: value}))
            case _:
                monomial = merged(monomial, ((factor, 1),))
    return monomial, coefficient


def brackets_of(monomial: Monomial) -> list[Term]:
    """The conditions under which the monomial is not switched off."""
    return [atom.args[0] for atom, _ in monomial if isinstance(atom, Fn) and atom.name == "when"]


def is_guarded(poly: Poly) -> bool:
    return any(map(_has_bracket, poly))


@lru_cache(maxsize=8192)
def _has_bracket(monomial: Monomial) -> bool:
    return bool(brackets_of(monomial))


@lru_cache(maxsize=8192)
def word_of(monomial: Monomial) -> Term | None:
    return next((atom for atom, _ in monomial if shape_of(atom)), None)


def matrix_shape(poly: Poly) -> Shape | None:
    """None for a scalar, and for zero."""
    for monomial in poly:
        found = word_of(monomial)
        return shape_of(found) if found else None
    return None
