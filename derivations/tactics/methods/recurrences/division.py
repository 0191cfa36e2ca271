"""Floors and remainders: by their bounds, by residues, and by naming a quotient."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm, prod

from derivations.kernel.core import arithmetic, facts
from derivations.kernel.core.polynomials import atoms_of, product_term, term_of, value_of
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.recurrences.division import quotient, residues
from derivations.tactics.attempt import Search, plainly, step, tactic, then
from derivations.tactics.candidates import Candidate, lemma_candidate
from derivations.tactics.methods.estimation.extrema import from_both_sides
from derivations.tactics.methods.estimation.sources import comparisons, estimates, written_parts
from derivations.terms.build import (
    ONE,
    ZERO,
    add,
    all_of,
    as_difference,
    fn,
    is_fn,
    is_integer,
    mul,
    num,
    sub,
)
from derivations.terms.nodes import Add, Fn, Mul, Num, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, sort_key, subterms

_LARGEST_MODULUS, _MOST_PARTS = 30, 6


def _floors(term: Term) -> list[Fn]:
    return [part for part in written_parts(term) if is_fn(part, "floor") and not shape_of(part)]


@estimates(rank=500)
def _of_floors(goal: Goal, search: Search) -> Iterator[Candidate]:
    scope = goal.scope
    for floor in (atom for atom in atoms_of(goal.residual) if is_fn(atom, "floor") and not shape_of(atom)):
        (x,) = floor.args
        yield lemma_candidate(search, "a floor is not above", x)
        poly = scope.normal(x)
        below = mul(num(lcm(*(int(c.q) for c in poly.values()))), product_term(arithmetic.denominators(poly)))
        if below is not ONE and facts.holds(
            scope, all_of(is_integer(mul(x, below)), is_integer(below), Rel(">", below, ZERO))
        ):
            yield lemma_candidate(
                search, "a remainder is less than the divisor", scope.tidy(mul(x, below)), below
            )
        yield lemma_candidate(search, "a floor is less than 1 below", x)


def _congruences(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """Each a and m for which a hypothesis says that a mod m is some value, with that value taken off a."""
    for fact in comparisons(goal):
        for part in subterms(fact.left) if fact.op == "=" else ():
            match part:
                case Add((a, Mul((Num(-1), Mul((m, Fn("floor"))))))) if _is_whole_side(fact, part):
                    yield sub(a, fact.right), m


def _is_whole_side(fact: Rel, part: Term) -> bool:
    return fact.left is part or as_difference(fact.left) is not None


@tactic(rank=160)
def by_quotients(goal: Goal, search: Search) -> Proof | None:
    """A congruence is an equation with an unknown integer."""

    def named(own: Goal, pairs: list[tuple[Term, Term]]) -> Proof | None:
        if not pairs:
            return search.onward(own)
        return then(step(quotient, own, *pairs[0]), plainly, lambda rest: named(rest, pairs[1:]))

    pairs = list(_congruences(goal))
    return named(goal, pairs) if pairs else None


@tactic(rank=745)
def by_residues(goal: Goal, search: Search) -> Proof | None:
    """An integer that is divided by a number under a floor takes each remainder in turn."""
    moduli: dict[Sym, int] = {}
    for floor in _floors(term_of(goal.residual)):
        for monomial, c in goal.scope.normal(floor.args[0]).items():
            if c.q > 1 and facts.is_integral(goal.scope, monomial):
                for n in (atom for atom, _ in monomial if isinstance(atom, Sym)):
                    moduli[n] = lcm(moduli.get(n, 1), int(c.q))
    if not moduli or prod(moduli.values()) > _LARGEST_MODULUS:
        return None
    n = min(moduli, key=sort_key)
    return then(step(residues, goal, n, moduli[n]), search.case)


@tactic(rank=750)
def as_integers(goal: Goal, search: Search) -> Proof | None:
    """An integer is not negative if it is above -1, and 0 if it is so on both sides."""
    floors = _floors(term_of(goal.residual))
    if not floors or shape_of(goal.term) or not facts.is_integer(goal.scope, goal.residual):
        return None
    if goal.op == "=":
        return from_both_sides(goal, search) or _by_fractions(goal, search, floors)
    if goal.op != ">=":
        return None
    return then(step(rules.have, goal, Rel(">", add(goal.term, ONE), ZERO)), search.onward, plainly)


def _by_fractions(goal: Goal, search: Search, floors: list[Fn]) -> Proof | None:
    """Floors of k x + c are settled by the floor of x and by the part of the unit that x lies in."""
    for base in floors:
        slopes = [_slope(goal, floor.args[0], base.args[0]) for floor in floors]
        if all(slopes) and 1 < (parts := lcm(*(slope or 1 for slope in slopes))) <= _MOST_PARTS:
            return _in_part(goal, search, base, parts, 1)
    return None


def _slope(goal: Goal, x: Term, base: Term) -> int | None:
    """Into how many parts the unit falls if x is k · base + c, for an integer k."""
    for k in range(1, _MOST_PARTS + 1):
        if (rest := value_of(goal.scope.normal(sub(x, mul(num(k), base))))) is not None:
            return k * rest.denominator
    return None


def _in_part(goal: Goal, search: Search, base: Fn, parts: int, place: int) -> Proof | None:
    """The fraction of the base lies in the part at `place` or later. Split off the first case."""

    def settled(own: Goal) -> Proof | None:
        if (proof := plainly(own)) or not (
            left := [f for f in _floors(term_of(own.residual)) if f is not base]
        ):
            return proof
        value = own.scope.tidy(fn("floor", _moved(own, left[0].args[0], base, Fraction(place - 1, parts))))
        return then(
            step(rules.have, own, Rel("=", left[0], value)), lambda sub: from_both_sides(sub, search), settled
        )

    if place == parts:
        return settled(goal)
    below = Rel("<", base.args[0], add(base, num(Fraction(place, parts))))
    return then(
        step(rules.cases, goal, below), settled, lambda rest: _in_part(rest, search, base, parts, place + 1)
    )


def _moved(goal: Goal, x: Term, base: Fn, fraction: Fraction) -> Term:
    """x, with the argument of `base` moved to this fraction above its floor."""
    k = next(
        k
        for k in range(1, _MOST_PARTS + 1)
        if not free_symbols(goal.scope.tidy(sub(x, mul(num(k), base.args[0]))))
    )
    return add(x, mul(num(k), sub(add(base, num(fraction)), base.args[0])))
