"""Floors, and division with a remainder."""

from derivations.kernel.core import facts
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.terms.build import ONE, ZERO, add, div, fn, is_integer, mul, num, sub
from derivations.terms.nodes import Rel, Term
from derivations.terms.shapes import shape_of

_MOST_RESIDUES = 64


@trusted_lemma("a floor is not above")
def _not_above(x: Term) -> Statement:
    """⌊x⌋ ≤ x."""
    return [], ">=", sub(x, fn("floor", x))


@trusted_lemma("a floor is less than 1 below")
def _not_far_below(x: Term) -> Statement:
    """x < ⌊x⌋ + 1."""
    return [], ">", sub(add(fn("floor", x), ONE), x)


@trusted_lemma("a remainder is less than the divisor")
def _remainder(a: Term, m: Term) -> Statement:
    """a - m ⌊a / m⌋ ≤ m - 1, for integers a and m > 0."""
    needed: list[Term] = [Rel(">", m, ZERO), *(Rel("=", fn("floor", x), x) for x in (a, m))]
    return needed, ">=", sub(mul(m, add(fn("floor", div(a, m)), ONE)), add(a, ONE))


def _with_quotient(goal: Goal, a: Term, m: Term, remainder: Term) -> Goal:
    require(not shape_of(a) and not shape_of(m), "no scalars")
    require(not goal.scope.is_random(add(a, m)), "the quotient is random")
    require_defined(goal, div(a, m))
    q = next(goal.new_symbols(a, m))
    return goal.assuming(is_integer(q), Rel("=", a, add(mul(m, q), remainder)))


@rule("residues")
def residues(goal: Goal, a: Term, count: int) -> list[Goal]:
    """An integer is m q + r for some integer q and one of r = 0, …, m - 1."""
    require(type(count) is int and 1 <= count <= _MOST_RESIDUES, "a bad modulus")
    subgoals = [_with_quotient(goal, a, num(count), num(r)) for r in range(count)]
    require(facts.holds(goal.scope, is_integer(a)), "no integer")
    return subgoals


@rule("quotient")
def quotient(goal: Goal, a: Term, m: Term) -> list[Goal]:
    """If a = m ⌊a / m⌋, then a = m q for some integer q."""
    rest = _with_quotient(goal, a, m, ZERO)
    return [goal.about(sub(a, mul(m, fn("floor", div(a, m)))), "="), rest]
