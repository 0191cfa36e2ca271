"""Shifting a sum over all integers, which has no end to move."""

from derivations.kernel.core import facts
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.terms.build import INFINITY, MINUS_INFINITY, TRUE, add, is_integer, mul, num
from derivations.terms.nodes import Big, Range, Term
from derivations.terms.traverse import free_symbols, replace, substitute, subterms

EVERY_INTEGER = Range(MINUS_INFINITY, INFINITY)


@rule("shift of a sum over all integers")
def shift(goal: Goal, total: Big, direction: int, offset: Term) -> list[Goal]:
    """Σ f(k) over all integers is Σ f(c ± k) for an integer c. It exists only if both its tails do."""
    require(isinstance(total, Big) and total in subterms(goal.term), "the sum is not the goal's")
    require((total.op, total.domain, total.where) == ("sum", EVERY_INTEGER, TRUE), "not over all integers")
    require(direction in (1, -1) and total.var not in free_symbols(offset), "not a shift")
    require_defined(goal, offset)
    require(facts.holds(goal.scope, is_integer(offset)), "the offset is no integer")
    require(not goal.scope.is_random(offset), "the offset is random")
    moved = substitute(total.body, {total.var: add(offset, mul(num(direction), total.var))})
    return [goal.about(replace(goal.term, total, total.but(body=moved)))]
