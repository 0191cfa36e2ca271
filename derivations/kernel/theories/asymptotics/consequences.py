"""What a claim about growth or a limit implies for its constants. A point that breaks that refutes it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from derivations.errors import UnsupportedError
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.dummies import is_closed
from derivations.kernel.core.polynomials import term_of
from derivations.kernel.proof.goals import Goal
from derivations.kernel.theories.asymptotics import scales
from derivations.kernel.theories.asymptotics.approaches import LENGTHS, Approach, approaches
from derivations.kernel.theories.asymptotics.classes import isolated
from derivations.kernel.theories.asymptotics.scales import LINEAR, Scale
from derivations.kernel.theories.asymptotics.series import Bound, TooShortError
from derivations.kernel.theories.asymptotics.statements import Failure, with_members
from derivations.terms.build import ONE, ZERO, add, fn, mul, neg, num, power, sub
from derivations.terms.fields.asymptotics import Growth, Tends, has_growth
from derivations.terms.nodes import Big, Limit, Pow, Rel, Sym, Term
from derivations.terms.traverse import children, free_symbols, fresh, substitute, subterms


class Consequence(NamedTuple):
    """`relation` is between the coefficients of `order` in the two sides, near `limit`, if `given` hold."""

    relation: Term
    order: Term
    limit: Tends
    given: tuple[Term, ...]


_Found = list[tuple[Rel, Scale]]


def _example(approach: Approach) -> Callable[[Growth], Term]:
    """Members of classes that do not cancel, and that are about as large or small as a member can be."""
    factors = count(2)
    slow = scales.written(scales.iterated_logarithm(3), _large(approach))

    def member(growth: Growth) -> Term:
        extra = {"o": power(slow, -1), "omega": slow}.get(growth.kind, ONE)
        return mul(num(2 ** next(factors) - 1), growth.body, extra)

    return member


def _large(approach: Approach) -> Term:
    """The variable of the scales."""
    var, (first, point) = approach.var, approach.path.terms[0]
    if first is LINEAR:
        return var if approach.side > 0 else neg(var)
    distance = sub(var, term_of(point)) if len(approach.path.terms) > 1 else var
    return power(fn("norm", distance) if var.shape else distance if approach.side > 0 else neg(distance), -1)


def _count(term: Term) -> int:
    return isinstance(term, Growth) + sum(map(_count, children(term)))


def _differing(approach: Approach, left: Term, right: Term) -> _Found:
    """The terms that stand above both remainders have to agree."""
    first, second = approach.of(left), approach.of(right)
    gap = approach.difference(first, second)
    sides = [dict(series.terms) for series in (first, second)]
    return [(Rel("=", *(term_of(side.get(scale, {})) for side in sides)), scale) for scale, _ in gap.terms]


def _of_member(approach: Approach, member: Term, growth: Growth) -> _Found:
    series, (scale, size) = approach.of(member), approach.leading(approach.of(growth.body))
    if growth.kind != "omega" and approach.is_within(series.bound, Bound(scale, strict=True)):
        return [] if growth.kind in ("O", "o") else [(Rel("=", ZERO, term_of(size)), scale)]
    if growth.kind == "omega" and approach.is_within(series.bound, Bound(scale)):
        return [(Rel("=", ZERO, ONE), scales.product(approach.scope, scale, scales.iterated_logarithm(3)))]
    if growth.kind == "omega" and growth.body in (ONE, neg(ONE)):  # a limit is the other infinity
        top, own = approach.leading(series)
        return [(Rel(">", mul(term_of(own), growth.body), ZERO), top)]
    return (
        []
        if growth.kind in ("Omega", "omega")
        else _differing(approach, member, growth.but(kind=growth.kind.replace("Theta", "O")))
    )


def _of_relation(approach: Approach, claim: Rel) -> _Found:
    if any(isinstance(part, Big) and has_growth(part) for part in subterms(claim.right)):
        return []
    left, found = with_members(claim.left, _example(approach)), []
    approach.factors = iter(())
    if claim.op != "=":
        gap = approach.of(sub(left, claim.right))
        return [
            (Rel(claim.op[0] + "=", term_of(own), ZERO), scale)
            for scale, own in gap.terms[:1]
            if claim.op != "!="
        ]
    with suppress(UnsupportedError):
        found = _differing(approach, left, claim.right)
    if (
        not found
        and _count(claim.right) == 1
        and not any(isinstance(p, Pow) and has_growth(p.base) for p in subterms(claim.right))
    ):
        found = [each for pair in isolated(left, claim.right) for each in _of_member(approach, *pair)]
    if not found and approach.length < LENGTHS[-1]:
        raise TooShortError("no term differs yet")
    return found


def _stated(goal: Goal, statement: Term) -> tuple[Rel, Tends] | None:
    """A limit is c if its body is c + o(1)."""
    match statement:
        case Rel("=", Failure(relation, limit)):
            return relation, limit
        case Rel("=", Limit() as limit, value) | Rel("=", value, Limit() as limit):
            stated = (value, *(hypothesis.statement for hypothesis in goal.hypotheses))
            var = fresh(limit.var, frozenset[Sym]().union(*map(free_symbols, stated), free_symbols(limit)))
            tends, body = Tends(var, limit.point, limit.side), substitute(limit.body, {limit.var: var})
            return Rel("=", body, add(value, Growth("o", ONE, tends))), tends
    return None


def consequences(goal: Goal, statement: Term) -> Iterator[Consequence]:
    """What follows from a statement on growth or on the value of a limit, under the goal's hypotheses."""
    has_premise = any(isinstance(part, Failure) for h in goal.hypotheses for part in subterms(h.statement))
    if has_premise or not (stated := _stated(goal, statement)):
        return
    claim, limit = stated
    for approach, found in approaches(goal, limit, claim, lambda own: _of_relation(own, claim)):
        has_sides = not is_unbounded(limit.point) and not approach.direction
        near = limit.but(side="+-"[approach.side < 0] * has_sides)
        for relation, scale in found:
            released, given = approach.released(relation, approach.var)
            if is_closed(released):
                yield Consequence(released, scales.written(scale, _large(approach)), near, tuple(given))
