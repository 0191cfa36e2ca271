"""Induction along a recurrence."""

from dataclasses import replace

from derivations.kernel.core import facts
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.randomness import random_families
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.terms.build import ZERO, add, as_difference, is_integer, num
from derivations.terms.nodes import Identity, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, substitute, subterms

_LONGEST_STEP = 4


@rule("induction up to a number")
def induction(goal: Goal, n: Sym, start: Term, direction: int, order: int) -> list[Goal]:
    """Walk from an integer to the integer n, up or down: prove the goal at the first `order` numbers, and at
    each further one from the `order` before it. The hypotheses stay about n, and the goal is defined
    all the way.
    """
    require(direction in (1, -1) and type(order) is int and 1 <= order <= _LONGEST_STEP, "a bad step")
    require(isinstance(n, Sym) and not n.indices and n not in free_symbols(start), "a bad start")
    require_defined(goal, start)
    require(not goal.scope.is_random(add(n, start)), "the way is random")
    onwards = "<=" if direction > 0 else ">="
    known = is_integer(n), is_integer(start), Rel(onwards, start, n)
    require(all(facts.holds(goal.scope, part) for part in known), "n is no integer beyond the start")
    for part in subterms(goal.term):
        sizes = (part.size,) if isinstance(part, Identity) else getattr(part, "shape", None) or ()
        require(all(n not in free_symbols(size) for size in sizes), "n is a dimension")

    def at(origin: Term, steps: int) -> Term:
        return substitute(goal.term, {n: add(origin, num(direction * steps))})

    k = next(goal.new_symbols(start))
    walking = goal.assuming(is_integer(k), Rel(onwards, start, k))
    way = walking.assuming(Rel(onwards, k, n)).scope
    mark = len(way.trail)
    require(facts.is_defined(way, at(k, 0)), "the goal may be undefined on the way")
    goal.scope.trail.extend(way.trail[mark:])
    bases = [
        (goal.assuming(Rel(onwards, add(start, num(direction * j)), n)) if j else goal).about(at(start, j))
        for j in range(order)
    ]
    # An equation keeps its sides, since it is solved for its left one.
    earlier = (Rel(goal.op, *(as_difference(at(k, j)) or (at(k, j), ZERO))) for j in range(order))
    step = walking.assuming(Rel(onwards, add(k, num(direction * order)), n), *earlier)
    return [*bases, step.about(at(k, order))]


@rule("forget premises")
def forget(goal: Goal, statements: tuple[Term, ...]) -> list[Goal]:
    """Hypotheses may be dropped, if the same variables stay random. That the goal is defined is kept."""
    kept = tuple(hypothesis for hypothesis in goal.hypotheses if hypothesis.statement not in statements)
    require(random_families(h.statement for h in kept) == goal.scope.random, "less is random")
    rest = replace(goal, hypotheses=kept)
    stated = {hypothesis.statement for hypothesis in kept}
    return [rest.assuming(*(condition for condition in conditions(goal.term) if condition not in stated))]
