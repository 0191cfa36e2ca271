"""Conditions, which select a branch and so must be certain."""

from functools import partial

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler, Scope, always
from derivations.evaluate.closures.findings import TESTS, entry_pairs
from derivations.evaluate.numbers.formulas import UNDEFINED, Formula, refuse
from derivations.evaluate.numbers.jets import Jet, Value
from derivations.evaluate.numbers.matrices import Matrix, pairwise
from derivations.evaluate.numbers.scalars import compare, side_of, sign
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.point import Closure
from derivations.terms.nodes import Cases, Logic, Property, Rel


@hooks.evaluates(Rel, *TESTS)
def _condition(compiler: Compiler, term: Rel, scope: Scope) -> Closure:
    point, test = compiler.point, TESTS[term.op]
    left, right = compiler.compile(term.left, scope), compiler.compile(term.right, scope)

    def holds() -> Value:
        a, b = left(), right()
        if type(a) is int and type(b) is int:
            return test(a, b)
        if float in (type(a), type(b)):
            return test(compare(a, b), 0)
        if Matrix in (type(a), type(b)):
            return test(any(sign(x - y) for x, y in entry_pairs(a, b)), False)
        if type(gap := a - b) is Formula:
            return Formula("test", gap, tuple(side for side in (-1, 0, 1) if test(side, 0)))
        point.gaps.append(gap)
        return test(side_of(gap), 0)

    return holds


def _negated(truth: Value) -> Value:
    return 1 - truth if type(truth) is Formula else not truth


def _either(condition: Formula, first: Value, second: Value) -> Value:
    if Jet in (type(first), type(second)):
        refuse()
    return Formula("choose", condition, first, second)


@hooks.evaluates(Logic)
def _logic(compiler: Compiler, term: Logic, scope: Scope) -> Closure:
    parts = [compiler.compile(arg, scope) for arg in term.args]
    if term.op == "not":
        return lambda: _negated(parts[0]())
    if not (decisive := term.op == "or"):
        parts = [part for part in parts if part is not always]

    def holds() -> Value:
        undecided: Value = 1  # where no formula among the parts decides
        for part in parts:
            if (found := part()) is decisive:
                return decisive
            if type(found) is Formula:
                undecided *= 1 - found if decisive else found
        if type(undecided) is Formula:
            return 1 - undecided if decisive else undecided
        return not decisive

    return holds


@hooks.evaluates(Cases)
def _cases(compiler: Compiler, term: Cases, scope: Scope) -> Closure:
    branches = [[compiler.compile(part, scope) for part in branch] for branch in term.branches]

    def chosen(first: int = 0) -> Value:
        for position, (value, condition) in enumerate(branches[first:], first + 1):
            if type(holds := condition()) is Formula:
                return pairwise(partial(_either, holds), value(), chosen(position))
            if holds:
                return value()
        if first:
            return UNDEFINED
        raise UndefinedError

    return chosen


@hooks.evaluates(Property)
def _unknown_property(compiler: Compiler, term: Property, scope: Scope) -> Closure:
    raise GiveUpError(f"the property '{term.name}' cannot be checked here")
