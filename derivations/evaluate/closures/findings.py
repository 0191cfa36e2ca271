"""Whether a premise or a claim holds.

It is judged more leniently than a condition that selects a branch: two narrow balls that overlap count as
equal, since no precision could show more.
"""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers.complexes import Complex
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import Matrix, entries, extent, numbers
from derivations.evaluate.numbers.scalars import EXACT, compare
from derivations.evaluate.numbers.signals import GiveUpError, TooCloseError, UndefinedError, UnsureError
from derivations.terms.build import negation
from derivations.terms.nodes import Logic, Rel, Term

TESTS: dict[str, Callable[[Value, Value], bool]] = {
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

    @property
    def gaps(self) -> list[Value]:
        """Every real number in the difference of the sides."""
        gap = self.left - self.right
        return numbers(gap.stacked if type(gap) is Complex else gap)


def entry_pairs(left: Value, right: Value) -> list[tuple[Value, Value]]:
    if type(left) is not Matrix or type(right) is not Matrix:
        return [(a, b) for a in entries(left) for b in entries(right)]
    if extent(left) != extent(right):
        raise UndefinedError
    return [*zip(entries(left), entries(right), strict=True)]


def relation_holds(op: str, left: Value, right: Value) -> bool:
    if (type(left) in EXACT and type(right) in EXACT) or type(left) in (tuple, slice):
        return TESTS[op](left, right)
    if any(type(side) is float and math.isnan(side) for side in (left, right)):
        raise UndefinedError  # ∞ - ∞
    if Matrix in (type(left), type(right)):
        if op not in ("=", "!="):
            return all(relation_holds(op, a, b) for a, b in entry_pairs(left, right))
        orders = [compare(a, b) for a, b in entry_pairs(left, right)]
        order = 1 if any(orders) else None if None in orders else 0
    else:
        order = compare(left, right)
    if order is None and not TESTS[op](0, 0):
        raise UnsureError
    return TESTS[op](order or 0, 0)


def judge(compiler: Compiler, statement: Term, scope: Scope) -> Callable[[], Finding]:
    if special := hooks.judges.first(statement, compiler, statement, scope):
        return special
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
                    return Finding(relation_holds(op, a, b), op, a, b)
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
