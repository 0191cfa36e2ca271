"""Closures for the terms that bind a variable: sums, integrals, limits, derivatives and expectations."""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

from flint import fmpq

from derivations.evaluate.closures.compiler import Compiler, Extension, Scope, out_of_reach
from derivations.evaluate.numbers import analysis, matrices, special
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import each, pairwise, times
from derivations.evaluate.numbers.scalars import compare, exp, integer, log, tamed
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.chance import covariance, mean
from derivations.evaluate.points.draws import ANY
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.roots import linear_root
from derivations.evaluate.points.survey import is_infinite
from derivations.terms.build import TRUE, ZERO, sub
from derivations.terms.nodes import (
    Add,
    At,
    Big,
    Call,
    Cases,
    Derivative,
    Entry,
    Expect,
    Fn,
    Limit,
    Range,
    Rel,
    Sym,
    Table,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, free_symbols, size, subterms

Function = Callable[[Value], Value]
_MASSES = tuple(
    (fmpq(*node), fmpq(*weight))
    for node, weight in (((-7, 8), (3, 8)), ((5, 16), (5, 8)), ((11, 16), (7, 16)), ((13, 8), (9, 16)))
)
_MAX_CORNERS = 4


def _members(compiler: Compiler, collection: Value, cost: int) -> Iterable[Value]:
    if type(collection) is slice:
        if float in (type(collection.start), type(collection.stop)):
            raise GiveUpError("a set is infinite")
        low, high = integer(collection.start), integer(collection.stop)
        compiler.point.spend(max(high - low + 1, 0) * cost)
        return range(low, high + 1)
    if type(collection) is not tuple:
        raise GiveUpError("a number is used as a set")
    compiler.point.spend(len(collection) * cost)
    return collection


def _element(compiler: Compiler, term: Big) -> Function:
    """The member of an unknown set that has a given number, when its members are matrices."""
    if not term.var.shape or not (isinstance(term.domain, Sym | Call) or term.op == "integral"):
        return lambda member: member
    point, (height, width) = compiler.point, map(compiler.size, term.var.shape)
    table = compiler.survey.unknown(Sym("member")).part(term.var.shape)

    def element(member: Value) -> Value:
        place = point.place(member)
        return compiler.table(height(), width(), lambda r, c: point.cell((table, place, r, c), ANY))

    return element


def _total(values: list[Value]) -> Value:
    if len(values) <= 64:
        return sum(values)
    return reduce(lambda total, value: each(tamed, total + value), values)


def _extreme(choose: Callable[[Value, Value], Value], values: list[Value]) -> Value:
    if not values:
        raise UndefinedError
    return reduce(partial(pairwise, choose), values)


_FOLDS: dict[str, Callable[[list[Value]], Value]] = {
    "sum": _total,
    "product": lambda values: reduce(lambda total, value: each(tamed, times(total, value)), values, 1),
    "max": partial(_extreme, special.larger),
    "min": partial(_extreme, special.smaller),
}


def _big(compiler: Compiler, term: Big, scope: Scope) -> Closure:
    if term.op == "integral":
        return _integral(compiler, term, scope)
    slots, fold, cost = compiler.point.slots, _FOLDS[term.op], size(term.body) + size(term.where)
    domain, element = compiler.compile(term.domain, scope), _element(compiler, term)
    inner, (slot,) = compiler.bind(scope, term.var, counting=isinstance(term.domain, Range))
    body = compiler.compile(term.body, inner)
    where = None if term.where is TRUE else compiler.compile(term.where, inner)

    def values_at(members: Iterable[Value]) -> list[Value]:
        values = []
        for slots[slot] in map(element, members) if term.var.shape else members:
            if where is None or where():
                values.append(body())
        return values

    if is_infinite(term.domain):
        return _series(
            compiler, term.op, domain, lambda k: fold(values_at(_members(compiler, (k,), 4 * cost)))
        )
    if term.op == "product" and (shape := shape_of(term.body)):
        order = compiler.compile(shape[0], scope)
        return lambda: fold(
            values_at(_members(compiler, domain(), cost)) or [matrices.identity(integer(order()))]
        )
    return lambda: fold(values_at(_members(compiler, domain(), cost)))


def _series(compiler: Compiler, op: str, domain: Closure, summand: Function) -> Closure:
    horizon = 2 * int(max([constant for constant in compiler.survey.constants if constant <= 500], default=0))
    term = summand if op == "sum" else lambda k: log(summand(k))

    def total() -> Value:
        ends = domain()
        if op not in ("sum", "product"):
            raise GiveUpError("an extremum over an infinite set is not evaluated")
        if type(ends.start) is not float:
            low = integer(ends.start)
            value = analysis.sum_series(lambda k: term(low + k), horizon - min(low, 0))
        elif type(ends.stop) is not float:
            value = analysis.sum_series(lambda k: term(integer(ends.stop) - k), horizon)
        else:
            value = analysis.sum_series(term, horizon) + analysis.sum_series(lambda k: term(-1 - k), horizon)
        return value if op == "sum" else exp(value)

    return total


def _moving(compiler: Compiler, var: Sym, body: Term, scope: Scope) -> Function:
    """`body` as a function of `var`, which reaches into the definitions under it."""
    point, key, cost = compiler.point, compiler.key(var, scope), size(body) + 12
    inner = {variable: slot for variable, slot in scope.items() if variable is not var}
    compiled = compiler.compile(body, inner)

    def function(value: Value) -> Value:
        point.spend(cost)
        return point.overriding({**point.overrides, key(): value}, compiled)

    return function


def _corner_terms(compiler: Compiler, term: Big, scope: Scope) -> list[Term]:
    """The subterms at whose zeros the integrand may peak, bend or jump."""
    parts = [*compiler.survey.unfolded(term.body), *subterms(term.where)]
    for call in [part for part in parts if isinstance(part, Call)]:
        if (unknown := compiler.survey.unknown(call)).meaning:
            parts += subterms(unknown.applied_to(call.args))
    hidden = {variable for part in parts for variable in bound_by(part)}.difference(scope, [term.var])
    gaps = [gap for gap in dict.fromkeys(map(_gap_of, parts)) if gap and term.var in free_symbols(gap)]
    return [
        gap for gap in gaps if size(gap) < 16 and not shape_of(gap) and hidden.isdisjoint(free_symbols(gap))
    ]


def _gap_of(term: Term) -> Term | None:
    match term:
        case Rel(_, first, second) | Fn("max" | "min", (first, second)):
            return sub(first, second)
    return term if isinstance(term, Add) else None


def _masses(domain: Value) -> list[tuple[Value, Value]]:
    """The nodes and weights that stand in for the measure on an unknown set or an infinite interval."""
    if type(domain) is not slice:
        members = domain if type(domain) is tuple else (1, 2)
        return [(fmpq(2 * k - 1, 2 * k + 6), fmpq(k * k + 2, 8)) for k in members]
    low, high = domain.start, domain.stop
    direction = -1 if compare(low, high) == 1 else 1
    return [
        (node, direction * weight) for node, weight in _MASSES if compare(low, node) != compare(high, node)
    ]


def _integral(compiler: Compiler, term: Big, scope: Scope) -> Closure:
    body = term.body if term.where is TRUE else Cases(((term.body, term.where), (ZERO, TRUE)))
    integrand, element = _moving(compiler, term.var, body, scope), _element(compiler, term)
    domain = compiler.compile(term.domain, scope)

    def over_masses() -> Value:
        masses = compiler.point.layout["masses", term.var] = _masses(domain())
        return sum(times(weight, integrand(element(node))) for node, weight in masses)

    if isinstance(term.domain, Sym | Call) or term.var.shape or term in compiler.massed:
        return over_masses
    gaps = [_moving(compiler, term.var, gap, scope) for gap in _corner_terms(compiler, term, scope)]

    def over_path() -> Value:
        if type(ends := domain()) is not slice:
            raise GiveUpError("an integral over a finite set is not evaluated")
        corners = [root for gap in gaps if (root := linear_root(gap, 1, 1)) is not None]
        return analysis.integrate(integrand, ends.start, ends.stop, corners[:_MAX_CORNERS])

    return over_path


def _limit(compiler: Compiler, term: Limit, scope: Scope) -> Closure:
    function, point = _moving(compiler, term.var, term.body, scope), compiler.compile(term.point, scope)
    ranges = [part for part in compiler.survey.unfolded(term.body) if isinstance(part, Range)]
    if is_infinite(term.point) and any(term.var in free_symbols(part) for part in ranges):
        return lambda: analysis.limit_of_sequence(function)
    return lambda: analysis.limit(function, point(), term.side)


def _at(compiler: Compiler, term: At, scope: Scope) -> Closure:
    function, value = _moving(compiler, term.var, term.body, scope), compiler.compile(term.value, scope)
    return lambda: function(value())


def _derivative(compiler: Compiler, term: Derivative, scope: Scope) -> Closure:
    var = term.by.matrix if isinstance(term.by, Entry) else term.by
    if not isinstance(var, Sym):
        return out_of_reach("a derivative by an expression is not evaluated")
    function = partial(compiler.point.differentiating, _moving(compiler, var, term.body, scope))
    at = compiler.compile(var, scope)
    if isinstance(term.by, Entry):
        row, column = compiler.compile(term.by.row, scope), compiler.compile(term.by.column, scope)
        return lambda: matrices.slope_along(function, at(), integer(row()), integer(column()))
    return lambda: matrices.differentiate(function, at())


def _table(compiler: Compiler, term: Table, scope: Scope) -> Closure:
    point, (height, width) = compiler.point, (compiler.compile(side, scope) for side in term.shape)
    inner, (row, column) = compiler.bind(scope, term.row, term.column, counting=True)
    body, cost = compiler.compile(term.body, inner), size(term.body)

    def entry_at(r: int, c: int) -> Value:
        point.spend(cost)
        point.slots[row], point.slots[column] = r, c
        return body()

    return lambda: compiler.table(height(), width(), entry_at)


def _remembered(compiler: Compiler, term: Term, scope: Scope, average: Closure) -> Closure:
    """An average is the same at every outcome, so one inside another is taken only once."""
    point = compiler.point
    slots = [slot for variable, slot in scope.items() if variable in free_symbols(term)]

    def remembered() -> Value:
        key = (average, *[point.slots[slot] for slot in slots])
        if any(type(place) is not int for place in key[1:]):
            return average()
        if key not in point.means:
            point.means[key] = average()
        return point.means[key]

    return remembered


def _charged(compiler: Compiler, term: Term, scope: Scope) -> Closure:
    body, cost, spend = compiler.compile(term, scope), size(term), compiler.point.spend

    def charged() -> Value:
        spend(cost)
        return body()

    return charged


def _expectation(compiler: Compiler, term: Expect, scope: Scope) -> Closure:
    body = _charged(compiler, term.body, scope)
    return _remembered(compiler, term, scope, lambda: mean(compiler.chance.distribution(body, term.law)))


def _covariance(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    left, right = _charged(compiler, term.args[0], scope), _charged(compiler, term.args[-1], scope)

    def pair() -> tuple[Value, Value]:
        first = left()
        return first, first if term.args[0] is term.args[-1] else right()

    return _remembered(compiler, term, scope, lambda: covariance(compiler.chance.distribution(pair)))


def _size(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    collection = compiler.compile(term.args[0], scope)
    return lambda: len([*_members(compiler, collection(), 1)])


BINDERS: dict[Any, Extension] = {
    Big: _big,
    Limit: _limit,
    At: _at,
    Derivative: _derivative,
    Table: _table,
    Expect: _expectation,
    "Var": _covariance,
    "Cov": _covariance,
    "size": _size,
}
