"""Sums, products and extrema over a set, and infinite series."""

from collections.abc import Callable, Iterable
from functools import partial, reduce

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import Function, element_of, members_of
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers import enclosures, estimates, matrices, special
from derivations.evaluate.numbers.formulas import refuse
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import each, pairwise, times
from derivations.evaluate.numbers.scalars import exp, integer, log, tamed
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.survey import Survey, is_infinite
from derivations.terms.build import TRUE
from derivations.terms.nodes import Add, Big, Const, Fn, Num, Range, Rel
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, size

_FARTHEST = 500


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


@hooks.evaluates(Big, *_FOLDS)
def _big(compiler: Compiler, term: Big, scope: Scope) -> Closure:
    slots, fold, cost = compiler.point.slots, _FOLDS[term.op], size(term.body) + size(term.where)
    domain, element = compiler.compile(term.domain, scope), element_of(compiler, term)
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
            compiler, term, domain, lambda k: fold(values_at(members_of(compiler, (k,), 4 * cost)))
        )
    if term.op == "product" and (shape := shape_of(term.body)):
        order = compiler.compile(shape[0], scope)
        return lambda: fold(
            values_at(members_of(compiler, domain(), cost)) or [matrices.identity(integer(order()))]
        )
    return lambda: fold(values_at(members_of(compiler, domain(), cost)))


def _turns_late(compiler: Compiler, series: Big) -> bool:
    """Whether the index is set against a number that lies beyond the terms of an estimate, as in k > 1000."""
    return any(
        isinstance(arg, Num) and abs(arg.value) > _FARTHEST
        for part in compiler.survey.unfolded(Fn("", (series.body, series.where)))
        if isinstance(part, Add | Rel | Fn) and series.var in free_symbols(part)
        for arg in children(part)
    )


def _series(compiler: Compiler, series: Big, domain: Closure, summand: Function) -> Closure:
    op, turns_late = series.op, _turns_late(compiler, series)
    horizon = 2 * int(
        max([constant for constant in compiler.survey.constants if constant <= _FARTHEST], default=0)
    )
    term, point = summand if op == "sum" else lambda k: log(summand(k)), compiler.point

    def from_zero(shifted: Function, late: int = 0) -> Value:
        sampled = point.foreseeing(shifted, estimates.FEWEST_SAMPLES)
        return point.approximately(
            lambda: refuse() if turns_late else estimates.sum_series(sampled, horizon + late),
            lambda: enclosures.sum_series(shifted, point.spend),
        )

    def total() -> Value:
        ends = domain()
        if op not in ("sum", "product"):
            raise GiveUpError("an extremum over an infinite set is not evaluated")
        if type(ends.start) is not float:
            low = integer(ends.start)
            value = from_zero(lambda k: term(low + k), -min(low, 0))
        elif type(ends.stop) is not float:
            value = from_zero(lambda k: term(integer(ends.stop) - k))
        else:
            value = from_zero(term) + from_zero(lambda k: term(-1 - k))
        return value if op == "sum" else exp(value)

    return total


@hooks.surveys(Big, *_FOLDS)
def _note_series(survey: Survey, term: Big) -> None:
    if is_infinite(term.domain) and isinstance(term.domain, Range | Const):
        survey.analytic.append(term)
