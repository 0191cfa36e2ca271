"""Closures for statements.

A condition that selects a branch must be certain. A premise or a claim is judged more leniently: two
narrow balls that overlap count as equal, since no precision could show more.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from derivations.evaluate.closures.compiler import Compiler, Extension, Scope
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import Matrix, determinant, entries, extent, factor_definite
from derivations.evaluate.numbers.scalars import EXACT, compare, integer, side_of, sign
from derivations.evaluate.numbers.signals import GiveUpError, TooCloseError, UndefinedError, UnsureError
from derivations.evaluate.points.point import Closure
from derivations.terms.build import INTEGERS, REALS, negation
from derivations.terms.nodes import Cases, Interval, Logic, Member, Property, Rel, Term

_TESTS: dict[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Finding(NamedTuple):
    """Whether a statement holds, and the relation in it that decides so, with the values of its sides."""

    holds: bool
    op: str = ""
    left: Value = None
    right: Value = None


def _entry_pairs(left: Value, right: Value) -> list[tuple[Value, Value]]:
    if type(left) is not Matrix or type(right) is not Matrix:
        return [(a, b) for a in entries(left) for b in entries(right)]
    if extent(left) != extent(right):
        raise UndefinedError
    return [*zip(entries(left), entries(right), strict=True)]


def _relation_holds(op: str, left: Value, right: Value) -> bool:
    if (type(left) in EXACT and type(right) in EXACT) or type(left) in (tuple, slice):
        return _TESTS[op](left, right)
    if Matrix in (type(left), type(right)):
        if op not in ("=", "!="):
            return all(_relation_holds(op, a, b) for a, b in _entry_pairs(left, right))
        orders = [compare(a, b) for a, b in _entry_pairs(left, right)]
        order = 1 if any(orders) else None if None in orders else 0
    else:
        order = compare(left, right)
    if order is None and not _TESTS[op](0, 0):
        raise UnsureError
    return _TESTS[op](order or 0, 0)


def _condition(compiler: Compiler, term: Rel, scope: Scope) -> Closure:
    point, test = compiler.point, _TESTS[term.op]
    left, right = compiler.compile(term.left, scope), compiler.compile(term.right, scope)

    def holds() -> bool:
        a, b = left(), right()
        if type(a) is int and type(b) is int:
            return test(a, b)
        if float in (type(a), type(b)):
            return test(compare(a, b), 0)
        if Matrix in (type(a), type(b)):
            return test(any(sign(x - y) for x, y in _entry_pairs(a, b)), False)
        point.gaps.append(a - b)
        return test(side_of(a - b), 0)

    return holds


def _always() -> bool:
    return True


def _logic(compiler: Compiler, term: Logic, scope: Scope) -> Closure:
    parts = [compiler.compile(arg, scope) for arg in term.args]
    if term.op == "not":
        return lambda: not parts[0]()
    if not (decisive := term.op == "or"):
        parts = [part for part in parts if part is not _always]

    def holds() -> bool:
        for part in parts:
            if part() is decisive:
                return decisive
        return not decisive

    return holds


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
    return _relation_holds("<=", collection.start, value) and _relation_holds("<=", value, collection.stop)


def _membership(compiler: Compiler, term: Member, scope: Scope) -> Closure:
    if term.set is REALS or (term.set is INTEGERS and scope.get(term.element) in compiler.counters):
        return _always
    element, collection = compiler.compile(term.element, scope), compiler.compile(term.set, scope)
    if term.set is INTEGERS:
        return lambda: type(value := element()) is int or _is_member(value, collection(), False)
    return lambda: _is_member(element(), collection(), isinstance(term.set, Interval))


def _cases(compiler: Compiler, term: Cases, scope: Scope) -> Closure:
    branches = [[compiler.compile(part, scope) for part in branch] for branch in term.branches]

    def chosen() -> Value:
        for value, condition in branches:
            if condition():
                return value()
        raise UndefinedError

    return chosen


def _has_property(name: str, value: Value) -> bool:
    if name == "invertible":
        return bool(sign(determinant(value)))
    try:
        _, pivots = factor_definite(value)
    except UndefinedError:
        return False
    return name == "positive semidefinite" or all(map(sign, pivots))


def _property(compiler: Compiler, term: Property, scope: Scope) -> Closure:
    args = [compiler.compile(arg, scope) for arg in term.args]

    def independent() -> bool:
        sources = [source for arg in args for source in compiler.chance.sources_read(arg)]
        return len(sources) == len(set(sources))

    if term.name == "independent":
        return independent
    if term.name not in ("invertible", "positive definite", "positive semidefinite"):
        raise GiveUpError(f"the property '{term.name}' cannot be checked here")
    return lambda: all(_has_property(term.name, arg()) for arg in args)


def judge(compiler: Compiler, statement: Term, scope: Scope) -> Callable[[], Finding]:
    match statement:
        case Rel(op, left, right):
            first, second = compiler.compile(left, scope), compiler.compile(right, scope)

            def related() -> Finding:
                try:
                    a = first()
                except GiveUpError:
                    # The other side may still show that this is no model.
                    compiler.point.work = max(compiler.point.work, 2_000)
                    second()
                    raise
                b = second()
                try:
                    return Finding(_relation_holds(op, a, b), op, a, b)
                except UnsureError:
                    raise TooCloseError from None

            return related
        case Logic("not", (Rel() | Logic() as inner,)):
            return judge(compiler, negation(inner), scope)
        case Logic("and", args) if args:
            parts = [judge(compiler, arg, scope) for arg in args]
            return lambda: min([part() for part in parts], key=lambda finding: finding.holds)
        case Logic("or", args) if args:
            parts = [judge(compiler, arg, scope) for arg in args]
            return lambda: next((found for part in parts if (found := part()).holds), None) or parts[0]()
    condition = compiler.compile(statement, scope)
    return lambda: Finding(condition())


STATEMENTS: dict[Any, Extension] = {
    Rel: _condition,
    Logic: _logic,
    Member: _membership,
    Cases: _cases,
    Property: _property,
}
