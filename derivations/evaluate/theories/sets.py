"""Ranges, intervals and finite sets, and membership in them."""

import math

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import members_of
from derivations.evaluate.closures.compiler import Compiler, Scope, always
from derivations.evaluate.closures.findings import relation_holds
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import (
    Matrix,
    entries,
)
from derivations.evaluate.numbers.scalars import (
    integer,
    sign,
)
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.rules import RuleWriter
from derivations.evaluate.points.survey import Survey
from derivations.terms.build import (
    INTEGERS,
    REALS,
)
from derivations.terms.nodes import (
    Big,
    Call,
    Const,
    Finite,
    Fn,
    Interval,
    Member,
    Num,
    Range,
    Rel,
    Sym,
    Term,
)


@hooks.evaluates(Const, "integers", "reals")
def _line(compiler: Compiler, term: Const, scope: Scope) -> Closure:
    return lambda: slice(-math.inf, math.inf)


@hooks.evaluates(Range)
@hooks.evaluates(Interval)
def _span(compiler: Compiler, term: Range | Interval, scope: Scope) -> Closure:
    """A range or an interval is a slice, and any other set a tuple."""
    low, high = compiler.compile(term.low, scope), compiler.compile(term.high, scope)
    return lambda: slice(low(), high())


@hooks.evaluates(Finite)
def _finite(compiler: Compiler, term: Finite, scope: Scope) -> Closure:
    members = [compiler.compile(item, scope) for item in term.items]

    def distinct() -> tuple[Value, ...]:
        values = [member() for member in members]
        return tuple(value for k, value in enumerate(values) if value not in values[:k])

    return distinct


@hooks.evaluates(Fn, "size")
def _size(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    collection = compiler.compile(term.args[0], scope)
    return lambda: len([*members_of(compiler, collection(), 1)])


def _is_member(value: Value, collection: Value, dense: bool) -> bool:
    if type(value) is Matrix:
        return all(_is_member(item, collection, dense) for item in entries(value))
    if type(collection) is tuple:
        return any(not sign(value - item) for item in collection)
    if type(collection) is not slice:
        raise GiveUpError("a number is used as a set")
    if not dense and type(value) is not int:
        try:
            integer(value)
        except UndefinedError:
            return False
    return relation_holds("<=", collection.start, value) and relation_holds("<=", value, collection.stop)


@hooks.evaluates(Member)
def _membership(compiler: Compiler, term: Member, scope: Scope) -> Closure:
    if term.set is REALS or (term.set is INTEGERS and scope.get(term.element) in compiler.counters):
        return always
    element, collection = compiler.compile(term.element, scope), compiler.compile(term.set, scope)
    if term.set is INTEGERS:
        return lambda: type(value := element()) is int or _is_member(value, collection(), False)
    return lambda: _is_member(element(), collection(), isinstance(term.set, Interval))


@hooks.surveys(Range)
def _note_ends(survey: Survey, term: Range) -> None:
    survey.mark(term.low, "index")
    survey.mark(term.high, "size")


@hooks.surveys(Fn, "size")
@hooks.surveys(Member)
@hooks.surveys(Big)
def _note_set(survey: Survey, term: Term) -> None:
    match term:
        case (
            Fn(_, (Sym() | Call() as members,))
            | Member(_, Sym() | Call() as members)
            | Big(_, _, Sym() | Call() as members)
        ):
            survey.mark(members, "set", deep=False)


@hooks.constructs(Member)
def _within(writer: RuleWriter, stated: Member) -> bool:
    return stated.set is not REALS and writer.add(stated.element, "in", stated.set)


@hooks.constructs(Rel, "=")
def _counted(writer: RuleWriter, equation: Rel) -> bool:
    for sides in (equation.left, equation.right), (equation.right, equation.left):
        match sides:
            case Fn("size", (members,)), Num() as count:
                writer.add(members, "count", count)
    return False
