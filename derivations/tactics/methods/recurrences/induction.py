"""Applying a recurrence at the indices that a goal mentions, and induction along it."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product

from derivations.kernel.core import facts
from derivations.kernel.core.polynomials import term_of
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Prover
from derivations.kernel.theories.recurrences.induction import forget, induction
from derivations.tactics.attempt import Search, plainly, step, tactic, then
from derivations.tactics.methods.atoms import instances
from derivations.tactics.methods.estimation.instances import choices, matches
from derivations.tactics.methods.estimation.sources import comparisons, limited, written_parts
from derivations.tactics.methods.summation import by_induction
from derivations.terms.build import num
from derivations.terms.nodes import Add, Big, Call, ForAll, Num, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import dimension
from derivations.terms.traverse import (
    children,
    families,
    family,
    free_symbols,
    map_children,
    per_term,
    substitute,
    subterms,
)

_MOST_INSTANCES, _HIGHEST_ORDER = 6, 3
_WORK_WITHOUT_INDUCTION = 3_000


def _members(term: Term) -> list[Sym | Call]:
    return [part for part in subterms(term) if isinstance(part, Sym | Call) and children(part)]


@per_term
def _linked(statement: Term) -> tuple[Sym | Call, ...]:
    """The members of a sequence that a premise for all indices ties to each other."""
    if not (isinstance(statement, ForAll) and isinstance(statement.body, Rel) and len(statement.vars) == 1):
        return ()
    own = [
        m
        for m in _members(statement.body)
        if statement.vars[0] in free_symbols(m) and not statement.vars[0].shape
    ]
    return tuple(m for m in own if any(family(o) == family(m) and children(o) != children(m) for o in own))


def _recurrences(goal: Goal) -> list[ForAll]:
    stated = (h.statement for h in goal.hypotheses if h.sources)
    return [own for own in stated if isinstance(own, ForAll) and _linked(own)]


def _order(recurrence: ForAll) -> int:
    offsets = [_offset(member) for member in _linked(recurrence)]
    return min(max(int(max(offsets) - min(offsets)), 1), _HIGHEST_ORDER)


def _offset(member: Term) -> Fraction:
    places = (dimension(place) for place in children(member))
    numbers = (part for place in places for part in (place.args if isinstance(place, Add) else (place,)))
    return sum((part.value for part in numbers if isinstance(part, Num)), Fraction(0))


def _unrolled(
    goal: Goal, finish: Prover, equations: list[ForAll], given: set[Term], left: int = _MOST_INSTANCES
) -> Proof | None:
    """Apply the equations to the latest members that are not `given`, and go on without the general ones."""
    if not equations:
        return finish(goal)
    without = step(forget, goal, tuple(equations))
    if (proof := then(without, plainly)) or not without:
        return proof
    known = {hypothesis.statement for hypothesis in goal.hypotheses}
    parts = written_parts(term_of(without.subgoals[0].residual))
    wanted = sorted(
        (part for part in parts if isinstance(part, Sym | Call) and part not in given),
        key=lambda part: -_offset(part),
    )
    for general in equations if left else ():
        for values in choices(goal, general.where, matches(goal, general.vars, _head(general), wanted)):
            if substitute(general.body, values) not in known:
                reduction = step(rules.instantiate, goal, general, tuple(values.values()))
                return then(reduction, lambda rest: _unrolled(rest, finish, equations, given, left - 1))
    return then(without, finish)


def _given(goal: Goal) -> set[Term]:
    """The members that the particular hypotheses speak of."""
    stated = (
        member for fact in comparisons(goal) for member in _members(fact) if member in written_parts(fact)
    )
    return {map_children(member, goal.scope.tidy) for member in stated}


def _head(equation: ForAll) -> Term:
    """The member that the equation gives."""
    linked = _linked(equation)
    return next((side for side in children(equation.body) if side in linked), max(linked, key=_offset))


def _starts(goal: Goal, n: Sym, direction: int) -> Iterator[Term]:
    """The nearest small number that bounds n, and the letters that do."""
    op = ">=" if direction > 0 else "<="
    numbers = (num(direction * k) for k in range(6, -2, -1))
    yield from islice(
        (start for start in numbers if direction > 0 and facts.holds(goal.scope, Rel(op, n, start))), 1
    )
    for fact in comparisons(goal):
        for end in children(fact) if n in children(fact) else ():
            if free_symbols(end) and n not in free_symbols(end) and facts.holds(goal.scope, Rel(op, n, end)):
                yield end


def _counters(goal: Goal, recurrences: list[ForAll]) -> list[Sym]:
    """The integers that say how far along a sequence the goal looks."""
    names = {family(member) for own in recurrences for member in _linked(own)}
    places = [member for member in _members(goal.term) if family(member) in names]
    ends = [
        part.domain
        for part in subterms(goal.term)
        if isinstance(part, Big) and not names.isdisjoint(families(part))
    ]
    letters = (
        part for place in (*places, *ends) for part in subterms(place) if part in free_symbols(goal.term)
    )
    return [n for n in dict.fromkeys(letters) if isinstance(n, Sym) and n in goal.scope.integers][:2]


def _by_induction(goal: Goal, search: Search, recurrences: list[ForAll], counters: list[Sym]) -> Proof | None:
    equations = [own for own in recurrences if isinstance(own.body, Rel) and own.body.op == "="]
    finish = search.without(along_a_recurrence, by_late_induction, by_induction, instances)
    orders = dict.fromkeys((max(map(_order, recurrences), default=1), 1))

    def unrolled(own: Goal) -> Proof | None:
        proof = plainly(own) or _unrolled(
            own, limited(finish, own.workspace.meter.left // 2), equations, _given(own)
        )
        return proof or (_unrolled(own, plainly, equations, set()) if equations else None)

    for n, direction in product(counters, (1, -1)):
        for start, order in product(list(dict.fromkeys(_starts(goal, n, direction))), orders):
            reduction = step(induction, goal, n, start, direction, order)
            if proof := then(reduction, unrolled):
                return proof
    return None


def _needs_induction(goal: Goal, recurrences: list[ForAll]) -> bool:
    """Neighbouring members are related by a few instances, and an inequality may be summed."""
    names = {family(member) for own in recurrences for member in _linked(own)}
    moving = [
        m for m in _members(goal.term) if family(m) in names and free_symbols(m) & free_symbols(goal.term)
    ]
    has_sum = any(isinstance(part, Big) for part in subterms(goal.term))
    return (
        goal.op == "=" or bool(moving)
        if has_sum
        else len({family(member) for member in moving}) == len(moving)
    )


@tactic(rank=190)
def along_a_recurrence(goal: Goal, search: Search) -> Proof | None:
    """Induction, where a recurrence ties a member to the first ones or to a formula."""
    if not (recurrences := _recurrences(goal)) or not _needs_induction(goal, recurrences):
        return None
    return _by_induction(goal, search, recurrences, _counters(goal, recurrences))


@tactic(rank=1090)
def by_late_induction(goal: Goal, search: Search) -> Proof | None:
    """Induction where other ways have failed, and for a sum of roots, which an integral would bound."""
    if recurrences := _recurrences(goal):
        is_tried = _needs_induction(goal, recurrences)
        return None if is_tried else _by_induction(goal, search, recurrences, _counters(goal, recurrences))
    sums = (
        part for part in written_parts(goal.term) if isinstance(part, Big) and isinstance(part.domain, Range)
    )
    ends = (
        children(own.domain)[1]
        for own in sums
        if any(_is_growing_root(part, own.var) for part in subterms(own.body))
    )
    counters = [n for end in ends for n in subterms(end) if isinstance(n, Sym) and n in goal.scope.integers]
    return _by_induction(goal, search, [], counters[:1]) if goal.op in (">=", ">") else None


def _is_growing_root(term: Term, var: Sym) -> bool:
    """A root of the dummy, or of a sum up to it."""
    if not (isinstance(term, Pow) and isinstance(term.exponent, Num) and term.exponent.value.denominator > 1):
        return False
    ranges = (part for part in subterms(term.base) if isinstance(part, Range))
    return term.base is var or any(var in free_symbols(own) for own in ranges)
