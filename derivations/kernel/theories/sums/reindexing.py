"""Shifting a whole sum. The parts of a series in the normal form may diverge, and are never shifted."""

from derivations.kernel.core import facts
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, TRUE, add, is_integer, mul, num, sub
from derivations.terms.nodes import Big, Num, Range, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, free_symbols, replace, substitute, subterms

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


@rule("shift of a finite sum")
def slide(goal: Goal, total: Big, offset: Term) -> list[Goal]:
    """Σ f(k) from a to b is Σ f(k - c) from a + c to b + c, for integers a, b and c."""
    require(isinstance(total, Big) and total in subterms(goal.term), "the sum is not the goal's")
    span = total.domain
    require(total.op == "sum" and isinstance(span, Range) and not is_unbounded(span), "not a finite sum")
    dummies = {var for part in subterms(goal.term) for var in bound_by(part)}
    for number in (*span.fields, offset):
        require(dummies.isdisjoint(free_symbols(number)), "a bound or the offset is a dummy")
        require_defined(goal, number)
        require(facts.holds(goal.scope, is_integer(number)), "no integer")
        require(not goal.scope.is_random(number), "a bound or the offset is random")
    body, where = (
        substitute(part, {total.var: sub(total.var, offset)}) for part in (total.body, total.where)
    )
    other = total.but(domain=Range(*(add(end, offset) for end in span.fields)), where=where, body=body)
    return [goal.about(replace(goal.term, total, other))]


@rule("first term of a series")
def first_term(goal: Goal, total: Big) -> list[Goal]:
    """Σ f(k) from an integer a to ∞ is f(a) + Σ f(k + 1). One of the two converges if the other does."""
    require(isinstance(total, Big) and total in subterms(goal.term), "the sum is not the goal's")
    domain = total.domain
    require(total.op == "sum" and total.where is TRUE and isinstance(domain, Range), "no plain sum")
    low, high = domain.fields
    require(high is INFINITY and not is_unbounded(low), "not from a number to infinity")
    dummies = {var for part in subterms(goal.term) for var in bound_by(part)}
    require(dummies.isdisjoint(free_symbols(low)), "the start is a dummy")
    require(facts.holds(goal.scope, is_integer(low)) and not goal.scope.is_random(low), "no fixed integer")
    first, later = (substitute(total.body, {total.var: at}) for at in (low, add(total.var, ONE)))
    return [goal.about(replace(goal.term, total, add(first, total.but(body=later))))]


@rule("shift of a series")
def moved(goal: Goal, series: Big, offset: Num, factor: Term) -> list[Goal]:
    """Σ f(k) from a on is Σ f(k - c) from a + c on, for an integer c. Any multiple of it may be replaced."""
    require(
        isinstance(series, Big) and isinstance(offset, Num) and offset.value.denominator == 1, "not a shift"
    )
    span = series.domain
    require((series.op, series.where) == ("sum", TRUE) and isinstance(span, Range), "not a plain sum")
    low, high = span.fields
    require(isinstance(low, Num) and low.value.denominator == 1 and high is INFINITY, "not a series")
    require(series in subterms(goal.term) and not shape_of(goal.term), "the series is not the goal's")
    require(not shape_of(series) and not shape_of(factor), "not a scalar")
    require_defined(goal, series, factor)
    body = substitute(series.body, {series.var: sub(series.var, offset)})
    other = series.but(domain=Range(num(low.value + offset.value), high), body=body)
    return [goal.about(sub(goal.term, mul(factor, sub(series, other))))]
