"""Which signs a normal form can have, as a set of the three bits NEGATIVE, NIL and POSITIVE."""

from collections.abc import Iterator
from itertools import combinations, permutations, product
from math import lcm

from flint import arb

from derivations.kernel.core import arithmetic, facts, matching
from derivations.kernel.core.extensions import always_positive, ball_of, bounds_of, sign_of, sign_of_sum
from derivations.kernel.core.hooks import kind_of
from derivations.kernel.core.linear import Row, contradiction, tightened
from derivations.kernel.core.polynomials import (
    UNIT,
    Exponent,
    Monomial,
    Poly,
    atoms_of,
    is_guarded,
    lone_atom,
    poly_of,
    primitive,
    rational,
    scaled,
    term_of,
)
from derivations.kernel.core.record import Event
from derivations.kernel.core.scope import Fact, Scope, remembered
from derivations.terms.build import PI
from derivations.terms.nodes import Add, Big, Expect, Fn, Num, Pow, Term
from derivations.terms.traverse import families, free_symbols, per_term

NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
SIGNS = {"<": NEGATIVE, "=": NIL, ">": POSITIVE, "<=": NONPOSITIVE, "!=": NONZERO, ">=": NONNEGATIVE}
_MOST_PAIRED_ATOMS = 6


def flipped(signs: int) -> int:
    return signs & NIL | (signs & NEGATIVE and POSITIVE) | (signs & POSITIVE and NEGATIVE)


def is_mixed(signs: int) -> bool:
    """Whether both a negative and a positive value are possible."""
    return signs & NONZERO == NONZERO


def of_product(first: int, second: int) -> int:
    return (first & NIL) | (first & POSITIVE and second) | (first & NEGATIVE and flipped(second))


def of_sum(first: int, second: int) -> int:
    either = first | second
    return ANY if is_mixed(either) else either & NONZERO | first & second & NIL


def of_power(signs: int, exponent: Exponent) -> int:
    signs &= NONZERO if exponent < 0 else ANY
    return signs if exponent % 2 else signs & NIL | (signs & NONZERO and POSITIVE)


def has(scope: Scope, poly: Poly, allowed: int) -> bool:
    """Whether the sign of `poly` is certainly among `allowed`."""
    return not sign(scope, poly) & ~allowed


def sign(scope: Scope, poly: Poly) -> int:
    if not poly or (len(poly) == 1 and () in poly):
        return NIL if not poly else POSITIVE if poly[()] > 0 else NEGATIVE
    term = term_of(poly)
    if term in scope.asking:  # facts can lead back to the question
        return ANY
    scope.asking.add(term)
    try:
        return _sign(scope, term)
    finally:
        scope.asking.remove(term)


@remembered
def _sign(scope: Scope, term: Term) -> int:
    poly, signs = poly_of(term), ANY
    for method in (_by_parts, _by_value, _by_facts, _by_factors, *sign_of_sum.of()):
        signs &= method(scope, poly)
        if signs in (0, NEGATIVE, NIL, POSITIVE):
            break
    return signs


def of_monomial(scope: Scope, monomial: Monomial) -> int:
    signs = POSITIVE
    for atom, exponent in monomial:
        own = POSITIVE if kind_of(atom) in always_positive.kinds else sign(scope, poly_of(atom))
        signs = of_product(signs, of_power(own, exponent) or ANY)
    return signs


def _by_parts(scope: Scope, poly: Poly) -> int:
    if (atom := lone_atom(poly)) is not None:
        return _of_atom(scope, atom)
    signs = NIL
    for monomial, coefficient in poly.items():
        own = of_monomial(scope, monomial)
        if (signs := of_sum(signs, own if coefficient > 0 else flipped(own))) == ANY:
            break
    return signs


def _of_atom(scope: Scope, atom: Term) -> int:
    if atom is PI or (kind := kind_of(atom)) in always_positive.kinds:
        return POSITIVE
    known = sign_of.first(kind, scope, atom)
    return ANY if known is None else known


def _by_value(scope: Scope, poly: Poly) -> int:
    if any(map(families, atoms_of(poly))):
        return ANY
    value = ball(poly)
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else ANY


def ball(poly: Poly) -> arb:
    total = arb(0)
    for monomial, coefficient in poly.items():
        value = arb(coefficient)
        for atom, exponent in monomial:
            value *= _atom_ball(atom) ** rational(exponent)
        total += value
    return total


def _atom_ball(atom: Term) -> arb:
    match atom:
        case Num(value):
            return arb(rational(value))
        case Add() if lone_atom(poly_of(atom)) is None:
            return ball(poly_of(atom))
    if (known := ball_of.first(kind_of(atom), atom)) is not None:
        return known
    return arb.pi() if atom is PI else arb("nan")


def row(scope: Scope, poly: Poly, strict: bool, sources: tuple[Event, ...] = ()) -> Row:
    scale = lcm(*[int(c.q) for c in poly.values()])
    coefficients = {monomial: int(c * scale if scale > 1 else c) for monomial, c in poly.items()}
    offset, start = coefficients.pop((), 0), len(scope.trail)
    integral = all(facts.is_integral(scope, monomial) for monomial in coefficients)
    return tightened(Row(coefficients, offset, strict, integral, (*sources, *scope.trail[start:])))


def rows(scope: Scope, poly: Poly, signs: int, sources: tuple[Event, ...] = ()) -> list[Row]:
    """The inequalities which say that the sign of `poly` is among `signs`."""
    sides = [
        side for side, excluded in ((poly, NEGATIVE), (scaled(poly, -1), POSITIVE)) if not signs & excluded
    ]
    return [row(scope, side, not signs & NIL, sources) for side in sides]


Instance = tuple[Poly, int, tuple[Event, ...]]


def _instance(
    scope: Scope, fact: Fact, triggers: tuple[Term, ...], atoms: tuple[Term, ...]
) -> list[Instance]:
    start, (term, signs) = len(scope.trail), fact.content
    values = matching.instance(scope, fact, triggers, atoms)
    found = [] if values is None else [(scope.applied(term, values), signs, tuple(scope.trail[start:]))]
    del scope.trail[start:]
    return found


@per_term
def _triggers(term: Term) -> list[Term]:
    return atoms_of(poly_of(term))


@remembered
def instances(scope: Scope, atom: Term) -> list[Instance]:
    """The instances of general facts about signs that mention `atom`."""
    triggers = ((fact, trigger) for fact in scope.signs for trigger in _triggers(fact.content[0]))
    return [found for fact, trigger in triggers for found in _instance(scope, fact, (trigger,), (atom,))]


def _relevant(scope: Scope, poly: Poly) -> list[Instance]:
    """The instances that bear on `poly`. A fact such as x_i ≠ x_j takes two of its atoms."""
    atoms = atoms_of(poly)
    found = [instance for atom in atoms for instance in instances(scope, atom)]
    for fact in scope.signs if 1 < len(atoms) <= _MOST_PAIRED_ATOMS else ():
        own = _triggers(fact.content[0])
        if len(fact.vars) > 1 and not any(free_symbols(atom).issuperset(fact.vars) for atom in own):
            pairs = product(combinations(own, 2), permutations(atoms, 2))
            found += [
                instance for triggers, pair in pairs for instance in _instance(scope, fact, triggers, pair)
            ]
    return found


def _background(scope: Scope, poly: Poly) -> Iterator[Row]:
    for known, signs, sources in _relevant(scope, poly) if scope.signs else ():
        yield from rows(scope, known, signs, sources)
    for atom in atoms_of(poly):
        for bounds in bounds_of.of(kind_of(atom)):
            yield from (row(scope, bound, False) for bound in bounds(scope, atom))
    if lone_atom(poly) is None:
        for monomial in filter(None, poly):
            if (
                len(monomial) > 1
                or monomial[0][1] != 1
                or isinstance(monomial[0][0], Fn | Big | Expect | Pow)
            ):
                yield from rows(scope, {monomial: UNIT[()]}, of_monomial(scope, monomial))


def excludes(scope: Scope, assumed: list[Row], extra: tuple[Row, ...] = ()) -> bool:
    """Whether the inequalities `assumed` contradict what is known."""
    found = contradiction(assumed, scope.rows + extra, scope.meter.spend)
    if found is not None:
        scope.trail.extend(found.sources)  # type: ignore[arg-type]
    return found is not None


def _by_facts(scope: Scope, poly: Poly) -> int:
    extra, signs = tuple(_background(scope, poly)), ANY
    bounded = {variable for known in (*scope.rows, *extra) for variable in known.coefficients}
    if not bounded.issuperset(filter(None, poly)):  # what nothing bounds can make the sum anything
        return NONZERO if _is_listed_nonzero(scope, poly) else ANY
    for side, bit in ((scaled(poly, -1), NEGATIVE), (poly, POSITIVE)):
        if excludes(scope, [row(scope, side, True)], extra):
            signs &= ~bit
    if _is_listed_nonzero(scope, poly) or (
        (signs != ANY or len(poly) > 1) and excludes(scope, rows(scope, poly, NIL), extra)
    ):
        signs &= NONZERO
    return signs


def _is_listed_nonzero(scope: Scope, poly: Poly) -> bool:
    if not scope.nonzero and not scope.signs:
        return False
    own = primitive(poly)
    sources = scope.nonzero.get(term_of(own))
    for known, signs, origin in _relevant(scope, poly) if sources is None else ():
        if not signs & NIL and known and primitive(known) == own:
            sources = origin
    scope.trail.extend(sources or ())
    return sources is not None


def _by_factors(scope: Scope, poly: Poly) -> int:
    if len(poly) < 2 or is_guarded(poly) or all(len(m) < 2 and e == 1 for m in poly for _, e in m):
        return ANY
    scale, factors = arithmetic.factored(scope, poly)
    return of_product(sign(scope, {(): scale} if scale else {}), of_monomial(scope, factors))
