"""The integral of a function that is defined by cases."""

from itertools import pairwise

from derivations.kernel.core import facts
from derivations.kernel.core.domains import conditions, is_unbounded
from derivations.kernel.proof.goals import Goal, require, require_defined, rule
from derivations.kernel.theories.calculus.interiors import between, coefficient
from derivations.terms.build import TRUE, ZERO, add, conjuncts, negation
from derivations.terms.nodes import Add, Big, Cases, Interval, Mul, Sym, Term
from derivations.terms.traverse import map_children, replace, substitute


def _decided(inside: Goal, term: Term) -> Term:
    """`term` with the branch of each of its outer cases that holds throughout `inside`."""
    if isinstance(term, Add | Mul):
        return map_children(term, lambda child: _decided(inside, child))
    for value, where in term.branches if isinstance(term, Cases) else ():
        parts = conjuncts(where)
        if all(facts.holds(inside.scope, part) for part in parts):
            return _decided(inside, value)
        if not any(facts.holds(inside.scope, negation(part)) for part in parts):
            break
    return term


def _piece(goal: Goal, integral: Big, x: Sym, low: Term, high: Term) -> Term:
    require(facts.is_forward(goal.scope, Interval(low, high)), "the points are not in order")
    inside = goal.assuming(*conjuncts(between(x, low, high)))
    mark = len(inside.scope.trail)
    body = _decided(inside, substitute(integral.body, {integral.var: x}))
    goal.scope.trail.extend(inside.scope.trail[mark:])
    return Big("integral", x, Interval(low, high), TRUE, body)


@rule("pieces of a path")
def in_pieces(goal: Goal, integral: Big, points: tuple[Term, ...]) -> list[Goal]:
    """An integral is cut at points that lie in order. Each piece takes the case that holds inside it."""
    path = integral.domain
    require(integral.op == "integral" and integral.where is TRUE and isinstance(path, Interval), "no path")
    assert isinstance(path, Interval)
    require(coefficient(goal.term, integral) is not ZERO, "the integral may not exist")
    require(not goal.scope.is_random(add(path.low, path.high, *points)), "the points are random")
    require(not is_unbounded(*points), "a point is infinite")
    require_defined(goal, *points)
    x, ends = next(goal.new_symbols(*points)), (path.low, *points, path.high)
    total = add(*(_piece(goal, integral, x, low, high) for low, high in pairwise(ends)))
    return [goal.about(replace(goal.term, integral, total)).assuming(*conditions(total))]
