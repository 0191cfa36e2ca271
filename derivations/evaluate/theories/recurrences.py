"""Recurrences, unrolled from their first terms.

An inequality is met with equality: always by a function, and at some points by a sequence.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler
from derivations.evaluate.numbers.jets import Jet, Value
from derivations.evaluate.numbers.matrices import each
from derivations.evaluate.numbers.scalars import rational, reciprocal, tamed
from derivations.evaluate.numbers.signals import GiveUpError
from derivations.evaluate.points import draws
from derivations.evaluate.points.point import Maker
from derivations.evaluate.points.rules import RuleWriter
from derivations.evaluate.points.survey import Fact, Survey
from derivations.evaluate.points.unknowns import Key, Unknown
from derivations.terms.build import ONE, all_of, conjuncts
from derivations.terms.nodes import Add, Call, Fn, Mul, Num, Pow, Rel, Sym, Term
from derivations.terms.traverse import bound_by, children, family, size, subterms

_DEEPEST = 60
_TIGHT = (draws.UNIT, draws.LARGER, draws.COUNTING)
"""With these pools, at every other size, a sequence stays on its bound, where a wrong factor shows."""
Line = tuple[Fraction, Fraction]
"""A slope and an offset."""


class _Recurrence(NamedTuple):
    """`head` = `value`, where the place of `head` is `line` of the fact's variable."""

    fact: Fact
    head: Sym | Call
    line: Line
    value: Term


def _line(place: Term, var: Sym) -> Line | None:
    match place:
        case Num(value):
            return Fraction(0), value
        case Pow(Num(base), Num(exponent)) if base and exponent == -1:
            return Fraction(0), 1 / base
        case Add(args) | Mul(args):
            slope, offset = Fraction(0), Fraction(isinstance(place, Mul))
            for line in (_line(arg, var) for arg in args):
                if line is None or (isinstance(place, Mul) and slope and line[0]):
                    return None
                if isinstance(place, Add):
                    slope, offset = slope + line[0], offset + line[1]
                else:
                    slope, offset = slope * line[1] + offset * line[0], offset * line[1]
            return slope, offset
    return (Fraction(1), Fraction(0)) if place is var else None


def least_value(fact: Fact) -> Fraction | None:
    """The number below which the first variable of `fact` does not go."""
    for condition in conjuncts(fact.where):
        match condition:
            case Rel("<" | "<=", Num(low), var) | Rel(">" | ">=", var, Num(low)) if var is fact.variables[0]:
                return low + ("=" not in condition.op and not fact.is_real(fact.variables[0]))
    return None


def _lies_below(place: Term, head: Line, var: Sym, low: Fraction) -> bool:
    """Whether it does so by a margin for all values from `low` on, so that unrolling comes to an end."""
    rounding = place.name if isinstance(place, Fn) and place.name in ("floor", "ceil") else ""
    if (line := _line(children(place)[0] if rounding else place, var)) is None or line[0] > head[0]:
        return False
    gap = (head[0] - line[0]) * low + head[1] - line[1]
    return gap >= 1 if rounding == "ceil" else gap > 0


def _recurrence(survey: Survey, fact: Fact, relation: Rel, low: Fraction) -> _Recurrence | None:
    (var,) = fact.variables
    for head, value in ((relation.left, relation.right), (relation.right, relation.left)):
        if (
            type(head) not in (Sym, Call)
            or len(children(head)) != 1
            or (isinstance(head, Call) and head.orders)
        ):
            continue
        assert isinstance(head, Sym | Call)
        line, parts = _line(children(head)[0], var), [*subterms(value)]
        earlier = [part for part in parts if isinstance(part, Sym | Call) and family(part) == family(head)]
        is_plain = not any(bound_by(part) or (isinstance(part, Call) and part.orders) for part in parts)
        if line and line[0] > 0 and earlier and is_plain and not survey.unknown(head).meaning:
            if all(_lies_below(children(part)[0], line, var, low) for part in earlier):
                return _Recurrence(fact, head, line, value)
    return None


@hooks.constructs(Rel, "=", "<=", ">=")
def _note(writer: RuleWriter, relation: Rel) -> bool:
    survey, fact = writer.survey, writer.fact
    if len(fact.variables) != 1:
        return False
    low = least_value(fact)
    if not (found := _recurrence(survey, fact, relation, low or Fraction(0))):
        return False
    unknown = survey.unknown(found.head)
    if isinstance(found.head, Sym):
        start = () if low is not None else (Rel(">=", children(found.head)[0], ONE),)
        forward = RuleWriter(survey, replace(fact, where=all_of(fact.where, *start)))
        if relation.op != "=" and found.line[0] == 1 and not fact.is_real(*fact.variables):
            survey.notes.setdefault((_TIGHT, unknown), found._replace(fact=forward.fact))
        return relation.op == "=" and forward.add(found.head, "=", found.value)
    is_alone = all(other is unknown or not children(other.atom) for other in survey.reach(found.value))
    if low is None or not is_alone or survey.notes.setdefault((_Recurrence, unknown), found) is not found:
        return False
    survey.guaranteed.add(fact)
    for call in (part for term in survey.terms for part in subterms(term) if isinstance(part, Call)):
        if family(call) == family(found.head):
            survey.mark(call.args[0], "index")  # between the integers, no first term is given
    return True


class _Unrolled:
    """A function by its recurrence, and by a table wherever that does not speak."""

    def __init__(self, compiler: Compiler, unknown: Unknown, recurrence: _Recurrence) -> None:
        self.compiler, self.unknown, self.recurrence, self.depth = compiler, unknown, recurrence, 0
        self.scope, (self.slot,) = compiler.bind({}, *recurrence.fact.variables)
        self.where = compiler.compile(recurrence.fact.where, self.scope)
        self.value = compiler.compile(recurrence.value, self.scope)

    def __call__(self, args: list[Value]) -> Value:
        point, (slope, offset) = self.compiler.point, map(rational, self.recurrence.line)
        if type(args[0]) is Jet or self.depth > _DEEPEST:
            raise GiveUpError("a recurrence is not unrolled so far")
        if (key := (self, point.place(args[0]))) not in point.cache:
            point.spend(size(self.recurrence.value))
            outer, point.slots[self.slot] = point.slots[self.slot], (args[0] - offset) * reciprocal(slope)
            self.depth += 1
            try:
                is_given = self.where()
                value = (
                    each(tamed, self.value())
                    if is_given
                    else self.compiler.functions.tabulated(self.unknown, args)
                )
            finally:
                self.depth, point.slots[self.slot] = self.depth - 1, outer
            point.cache[key] = value
        return point.cache[key]


@hooks.models(Call)
def _model(compiler: Compiler, unknown: Unknown) -> _Unrolled | None:
    recurrence = compiler.survey.notes.get((_Recurrence, unknown))
    return _Unrolled(compiler, unknown, recurrence) if recurrence else None


@hooks.draws()
def _on_the_bound(compiler: Compiler, unknown: Unknown, plain: Maker) -> Maker | None:
    if not (recurrence := compiler.survey.notes.get((_TIGHT, unknown))):
        return None
    point, (scope, (slot,)) = compiler.point, compiler.bind({}, *recurrence.fact.variables, counting=True)
    parts = cache(
        lambda: [compiler.compile(part, scope) for part in (recurrence.fact.where, recurrence.value)]
    )

    def bound(index: int) -> Value:
        where, value = parts()
        point.slots[slot] = index - int(recurrence.line[1])
        return each(tamed, value()) if where() else None

    def make(key: Key) -> Value:
        is_tight = point.trial.pool in _TIGHT and not sum(point.trial.steps.values()) % 2
        if not is_tight or type(key[1]) is not int or key[1] > _DEEPEST:
            return plain(key)
        value = point.undisturbed(lambda: bound(key[1]))
        return plain(key) if value is None else value

    return make
