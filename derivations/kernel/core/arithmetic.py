"""Sums, products, quotients and factors of normal forms."""

from functools import partial

from flint import fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import equations, rings
from derivations.kernel.core.extensions import matrix_atom, matrix_product, reduces_power, reduces_product
from derivations.kernel.core.hooks import kind_of
from derivations.kernel.core.polynomials import (
    UNIT,
    Exponent,
    Monomial,
    Poly,
    atoms_of,
    brackets_of,
    collected,
    constant,
    content,
    formal_product,
    is_guarded,
    matrix_shape,
    merged,
    monomial_of,
    plus,
    poly_of,
    primitive,
    raised,
    rational,
    scaled,
    single,
    term_of,
    without,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers, remembered
from derivations.terms.build import PI
from derivations.terms.nodes import Add, Call, Const, Fn, Logic, Member, Mul, Num, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import map_children

MOST_BITS = 100_000
_WORDS_PER_OPERATION = 32


@lowers(Num)
def _number(scope: Scope, term: Num) -> Poly:
    return constant(rational(term.value))


@lowers(Const)
def _constant(scope: Scope, term: Const) -> Poly:
    if term is not PI:
        raise UnsupportedError(f"{term.name} is used as a number")
    return single(term)


@lowers(Sym, Call)
def unknown(scope: Scope, term: Term) -> Poly:
    """Congruence: an atom is known by the normal forms of its arguments."""
    return atom(scope, map_children(term, partial(_argument, scope)))


def _argument(scope: Scope, term: Term) -> Term:
    if isinstance(term, Rel | Logic | Member):
        return map_children(term, lambda part: _argument(scope, part))
    try:
        poly = scope.normal(term)
    except UnsupportedError:
        return term
    return term if not poly and shape_of(term) else canonical(scope, poly)


def named_set(scope: Scope, term: Term) -> Term:
    return map_children(term, scope.tidy) if isinstance(term, Sym) else term


def atom(scope: Scope, term: Term) -> Poly:
    return matrix_atom.first(None, scope, term) if shape_of(term) else equations.rewritten(scope, term)


def canonical(scope: Scope, poly: Poly) -> Term:
    """A spelling that equal rational functions share."""
    if len(poly) > 1 and _has_denominators(poly) and not matrix_shape(poly):
        scale, factors = factored(scope, poly)
        poly = settled(scope, {factors: scale} if scale else {})
    return term_of(poly)


@lowers(Add)
def _sum(scope: Scope, term: Add) -> Poly:
    return _cancelled(scope, plus(*map(scope.normal, term.args)))


@lowers(Mul)
def _product(scope: Scope, term: Mul) -> Poly:
    factors = [scope.normal(factor) for factor in term.args]
    scalars = [factor for factor in factors if not matrix_shape(factor)]
    if len(scalars) < len(factors):
        scalars += matrix_product.first(None, scope, [factor for factor in factors if matrix_shape(factor)])
    return times(scope, *scalars)


def times(scope: Scope, *factors: Poly) -> Poly:
    """The product of scalars and at most one matrix."""
    result = UNIT
    for factor in sorted(factors, key=len):
        scope.meter.spend(len(result) * len(factor) // 3)
        if result is UNIT:
            result = factor
            continue
        if words := len(result) * _long_words(factor) + len(factor) * _long_words(result):
            scope.meter.spend(words // _WORDS_PER_OPERATION)
        result = settled(scope, formal_product(result, factor))
    return _cancelled(scope, result)


def _long_words(poly: Poly) -> int:
    """The memory that large coefficients take. FLINT ends the process if there is none left."""
    return sum([coefficient.height_bits() >> 6 for coefficient in poly.values()])


def to_power(scope: Scope, base: Poly, exponent: int) -> Poly:
    if exponent < 0 or len(base) == 1:
        scale, factors = factored(scope, base)
        if not scale:
            raise UnsupportedError("a denominator is zero")
        if (scale.height_bits() - 1) * abs(exponent) > MOST_BITS:
            raise UnsupportedError(f"a number has more than {MOST_BITS} bits")
        return settled(scope, {raised(factors, exponent): scale**exponent})
    scope.meter.spend(exponent if base else 0)
    return times(scope, *[base] * exponent) if base or not exponent else {}


def settled(scope: Scope, poly: Poly) -> Poly:
    """Apply the relations between the atoms of each monomial."""
    if not scope.monomial_rules and all(isinstance(a, (Sym, Call)) for m in poly for a, _ in m):
        return poly
    parts: list[tuple[Monomial, fmpq]] = []
    for monomial, coefficient in poly.items():
        result = _settled(scope, monomial)
        parts += [(monomial, coefficient)] if result is None else scaled(result, coefficient).items()
    return collected(parts)


@remembered
def _settled(scope: Scope, monomial: Monomial) -> Poly | None:
    for base, exponent in monomial:
        if isinstance(base, Add) and exponent > 0:
            replacement = to_power(scope, poly_of(base), int(exponent))
        else:
            replacement = reduces_power.first(kind_of(base), scope, base, exponent)
        if replacement is not None:
            return settled(scope, formal_product({without(monomial, base): fmpq(1)}, replacement))
    return reduces_product.first(None, scope, monomial)


def _has_denominators(poly: Poly) -> bool:
    return any(type(base) is Add for monomial in poly for base, _ in monomial)


def _cancelled(scope: Scope, poly: Poly) -> Poly:
    if len(poly) < 2 or not _has_denominators(poly):
        return poly
    groups: dict[tuple[object, ...], Poly] = {}
    for monomial, coefficient in poly.items():
        below = tuple(factor for factor in monomial if isinstance(factor[0], Add))
        groups.setdefault((below, *brackets_of(monomial)), {})[monomial] = coefficient
    results = [_cancel(scope, group) or group for group in groups.values()]
    return poly if all(a is b for a, b in zip(results, groups.values(), strict=True)) else plus(*results)


@rewrite("cancel")
def _cancel(scope: Scope, group: Poly) -> Poly | None:
    """f · g / f = g, within terms that have the same brackets and the denominator f."""
    for base, _ in next(iter(group)):
        if isinstance(base, Add) and len(group) >= len(base.args) and not is_guarded(poly_of(base)):
            common, rest = _common_factor(group)
            if (quotient := rings.quotient(scope.meter, rest, poly_of(base))) is not None:
                outside = {merged(common, ((base, 1),)): fmpq(1)}
                return _cancelled(scope, settled(scope, formal_product(outside, quotient)))
    return None


def _common_factor(poly: Poly) -> tuple[Monomial, Poly]:
    exponents = [dict(monomial) for monomial in poly]
    common = monomial_of({base: min(own.get(base, 0) for own in exponents) for base in atoms_of(poly)})
    return common, formal_product(poly, {raised(common, -1): fmpq(1)})


def factored(scope: Scope, poly: Poly) -> tuple[fmpq, Monomial]:
    """A number, and powers of atoms and of irreducible sums, whose product is `poly`."""
    if len(poly) > 1:
        return _factored(scope, term_of(poly))
    return next(((scale, monomial) for monomial, scale in poly.items()), (fmpq(0), ()))


@remembered
def _factored(scope: Scope, term: Term) -> tuple[fmpq, Monomial]:
    poly = poly_of(term)
    if is_guarded(poly):  # a common factor could be undefined where its own bracket is 0
        return content(poly), ((term_of(primitive(poly)), 1),)
    common, rest = _common_factor(poly)
    if _has_denominators(rest):
        scale, factors = factored(scope, settled(scope, rest))
        return scale, merged(common, factors)
    parts = [(rest, 1)]
    if any(len(monomial) > 1 or exponent != 1 for monomial in rest for _, exponent in monomial):
        parts = rings.factors(scope.meter, rest)
    scale = fmpq(1)
    for part, count in parts:
        scale *= content(part) ** count
        if len(part) > 1:
            common = merged(common, ((term_of(primitive(part)), count),))
    return scale, common


def denominators(poly: Poly) -> Monomial:
    """The least common denominator of the monomials that no bracket switches off. It is not zero."""
    lowest: dict[Term, Exponent] = {}
    for monomial in poly:
        if not brackets_of(monomial):
            for base, exponent in monomial:
                lowest[base] = min(lowest.get(base, 0), exponent)
    return raised(monomial_of(lowest), -1)


@rewrite("clear denominators")
def numerator(scope: Scope, poly: Poly) -> Poly | None:
    """A goal is zero if it is zero after multiplication by denominators that stand under no bracket."""
    below = denominators(poly)
    if not any(isinstance(base, Add | Fn) or scope.monomial_rules for base, _ in below):
        return None
    scope.meter.spend(len(poly))
    return settled(scope, formal_product(poly, {below: fmpq(1)}))


def is_zero(scope: Scope, poly: Poly) -> bool:
    return not poly or (len(poly) > 1 and numerator(scope, poly) == {})
