"""Integrals along one path are compared by their integrands, and limits by their bodies."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from derivations.errors import UnsupportedError
from derivations.kernel.core import facts
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.polynomials import term_of
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Reduction
from derivations.kernel.theories.calculus import interiors, pieces
from derivations.tactics.attempt import Search, step, tactic, then
from derivations.tactics.methods.atoms import equal_arguments, finer_angles
from derivations.tactics.methods.splitting import on_doubts, undecided
from derivations.tactics.primitives import Integrator
from derivations.terms.build import ZERO, as_difference, conjuncts, mul, neg, negation, sub
from derivations.terms.nodes import Big, Cases, Interval, Limit, Num, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import (
    children,
    free_symbols,
    map_children,
    replace,
    size,
    substitute,
    subterms,
)

_MOST_PATHS, _MOST_LIMITS = 3, 4


def _common_form(high: Term, low: Term, x: Sym, path: Interval) -> Term | None:
    """The function of `x` that `high` and `low` are the values of, at the two ends of `path`."""
    for value, end in ((high, path.high), (low, path.low)):
        if isinstance(value, Limit) and value.point is end:
            return substitute(value.body, {value.var: x})
    if high is low or (high, low) == (path.high, path.low):
        return high if high is low else x
    if type(high) is not type(low) or not children(high) or len(children(high)) != len(children(low)):
        return None
    forms = [_common_form(a, b, x, path) for a, b in zip(children(high), children(low), strict=True)]
    return None if None in forms else map_children(high, lambda child: forms.pop(0) or child)


def _written_primitive(rest: Term, x: Sym, path: Interval) -> Term:
    """The sum of the F in the terms F(b) - F(a) of `rest`."""

    def function(term: Term) -> Term | None:
        ends = as_difference(term)
        form = ends and _common_form(*ends, x, path)
        return form if form and x in free_symbols(form) else None

    return interiors.linear_part(rest, function)[0]


def _paths(goal: Goal) -> list[Interval]:
    if not any(isinstance(part, Interval) for part in subterms(term_of(goal.residual))):
        return []
    integrals = (part for part in subterms(goal.term) if isinstance(part, Big) and part.op == "integral")
    return list(dict.fromkeys(part.domain for part in integrals if isinstance(part.domain, Interval)))


def _primitives(goal: Goal, x: Sym, path: Interval) -> Iterator[Term]:
    integrand, rest = interiors.along(goal, x, path)
    if integrand is ZERO:
        return
    if (written := _written_primitive(rest, x, path)) is not ZERO:
        yield neg(written)
    yield ZERO
    # Inner integrals that are constant here stay as they were written, to be worked on in their turn.
    inner = (p for p in subterms(integrand) if isinstance(p, Big) and p.op == "integral" and not shape_of(p))
    constants = [part for part in inner if free_symbols(part) <= free_symbols(goal.term)]
    names = dict(zip(goal.new_symbols(integrand, x), sorted(constants, key=size, reverse=True), strict=False))
    for name, constant in names.items():
        integrand = replace(integrand, constant, name)
    with suppress(UnsupportedError):
        if (found := Integrator(goal.scope, x).of(integrand)) is not None:
            yield substitute(found, names)


def _special_case(goal: Goal, function: Term, x: Sym) -> Reduction | None:
    """An antiderivative may divide by a parameter, as sin(ωx)/ω does."""
    fixed = (condition for condition in conditions(function) if x not in free_symbols(condition))
    divisors = (c for c in fixed if isinstance(c, Rel) and c.op == "!=")
    return undecided(goal, map(negation, divisors))


@tactic(rank=350)
def by_integrands(goal: Goal, search: Search) -> Proof | None:
    """The antiderivative is the one that the author wrote between bounds, or 0, or else is sought."""
    for path in _paths(goal)[:_MOST_PATHS]:
        x = next(goal.new_symbols(path))
        for function in _primitives(goal, x, path):
            if (reduction := step(interiors.one_integrand, goal, function, x, path)) is None:
                if split := _special_case(goal, function, x):
                    return then(split, search.case)
                continue
            inside, rest = reduction.subgoals
            if equal := search.only(by_integrands, finer_angles, on_doubts)(inside):
                proof = search.case(rest)
                return proof and Proof(reduction, (equal, proof))
    return None


def _has_cases(term: Term) -> bool:
    return any(isinstance(part, Cases) for part in subterms(term))


def _count_of_cases(term: Term) -> int:
    return sum(isinstance(part, Big) and _has_cases(part) for part in subterms(term))


def _breaks(goal: Goal, integral: Big, path: Interval) -> tuple[Term, ...]:
    """The numbers on the path at which the integrand goes over to another case."""
    cases = (part for part in subterms(integral.body) if isinstance(part, Cases))
    tests = (children(it) for part in cases for _, where in part.branches for it in conjuncts(where))
    numbers = {side for sides in tests if integral.var in sides for side in sides if isinstance(side, Num)}
    return tuple(
        point
        for point in sorted(numbers, key=lambda number: number.value)
        if point not in children(path)
        and all(
            facts.is_forward(goal.scope, Interval(*ends)) for ends in ((path.low, point), (point, path.high))
        )
    )


@tactic(rank=290)
def by_pieces(goal: Goal, search: Search) -> Proof | None:
    for part in subterms(goal.term):
        if isinstance(part, Big) and isinstance(part.domain, Interval) and _has_cases(part):
            reduction = step(pieces.in_pieces, goal, part, _breaks(goal, part, part.domain))
            if reduction and _count_of_cases(reduction.subgoals[0].term) < _count_of_cases(goal.term):
                return then(reduction, search.case)
    return None


@tactic(rank=280)
def by_bodies(goal: Goal, search: Search) -> Proof | None:
    if sum(isinstance(part, Limit) for part in subterms(term_of(goal.residual))) < 2:
        return None
    if reduction := step(interiors.before_the_limit, goal):
        return then(
            reduction, search.only(by_bodies, by_integrands, finer_angles, on_doubts, equal_arguments)
        )
    limits = [
        p for p in subterms(goal.term) if isinstance(p, Limit) and free_symbols(p) <= free_symbols(goal.term)
    ]
    for one, other in combinations(limits[:_MOST_LIMITS], 2):
        if (one.point, one.side) == (other.point, other.side) and goal.scope.normal(sub(one, other)):
            if (factor := interiors.coefficient(goal.term, one)) is ZERO:
                continue
            reduction = step(rules.split, goal, sub(mul(factor, one), mul(factor, other)), "=")
            if reduction and (equal := search.again(reduction.subgoals[0])):
                proof = search.case(reduction.subgoals[1])
                return proof and Proof(reduction, (equal, proof))
    return None
