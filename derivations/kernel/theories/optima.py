"""Where a maximum is taken."""

from itertools import islice

from derivations.kernel.core import arithmetic, hypotheses
from derivations.kernel.core.domains import conditions, within
from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.proof.goals import Goal, require, require_equal, rule
from derivations.kernel.theories.bounds.extrema import admitted
from derivations.kernel.theories.sums.naming import closed
from derivations.terms.build import (
    ZERO,
    add,
    all_of,
    conjuncts,
    neg,
    sub,
)
from derivations.terms.fields.bounds import PLACES, UPWARDS
from derivations.terms.nodes import Big, Rel, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import substitute


def objective(place: Big, at: Term) -> Term:
    """What is greatest at `place`, taken `at` a point."""
    value = substitute(place.body, {place.var: at})
    return value if place.op in UPWARDS else neg(value)


def _admits(place: Big, at: Term) -> Term:
    return substitute(all_of(within(place.var, place.domain), place.where), {place.var: at})


@lowers(*((Big, op) for op in PLACES))
def _place(scope: Scope, term: Big) -> Poly:
    inner = hypotheses.over(scope, var := scope.fresh_like(term.var), term.domain)
    where = substitute(term.where, {term.var: var})
    return arithmetic.atom(
        scope, closed(Big("argmax", var, term.domain, where, inner.tidy(objective(term, var))))
    )


def _require_place(goal: Goal, place: Big) -> None:
    require(isinstance(place, Big) and place.op in PLACES and not shape_of(place.body), "no argmax")
    require(goal.op == "=" and not goal.scope.is_random(place), "no equation of constants")


@rule("place of a maximum")
def best_place(goal: Goal, place: Big, value: Term) -> list[Goal]:
    """argmax f = c, if c is admitted and f is smaller at each other point that is."""
    _require_place(goal, place)
    subgoals = admitted(goal, place, value)
    require_equal(goal, sub(place, value))
    new = next(goal.new_symbols(place, value)).but(shape=place.var.shape)
    other, apart = (add(value, new), Rel("!=", new, ZERO)) if new.shape else (new, Rel("!=", new, value))
    gain = sub(objective(place, value), objective(place, other))
    known = *conjuncts(all_of(_admits(place, value), _admits(place, other))), apart, *conditions(gain)
    return [*subgoals, goal.assuming(*known).about(gain, ">")]


@rule("same order")
def same_order(goal: Goal, first: Big, second: Big) -> list[Goal]:
    """argmax f = argmax g over one set, if g(x) > g(y) wherever f(x) > f(y)."""
    for place in (first, second):
        _require_place(goal, place)
    require_equal(goal, sub(first, second))
    x, y = (new.but(shape=first.var.shape) for new in islice(goal.new_symbols(first, second), 2))
    gains = [sub(objective(place, x), objective(place, y)) for place in (first, second)]
    subgoals = []
    for one, other in ((first, second), (second, first)):
        subgoals += admitted(goal.assuming(*conjuncts(_admits(one, x))), other, x)
    known = conjuncts(all_of(_admits(first, x), _admits(first, y), *conditions(add(*gains))))
    return [*subgoals, goal.assuming(*known, Rel(">", gains[0], ZERO)).about(gains[1], ">")]
