"""Conditions, which select a branch and so must be certain."""

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler, Scope, always
from derivations.evaluate.closures.findings import TESTS, entry_pairs
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import Matrix
from derivations.evaluate.numbers.scalars import compare, side_of, sign
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.point import Closure
from derivations.terms.nodes import Cases, Logic, Property, Rel


@hooks.evaluates(Rel, *TESTS)
def _condition(compiler: Compiler, term: Rel, scope: Scope) -> Closure:
    point, test = compiler.point, TESTS[term.op]
    left, right = compiler.compile(term.left, scope), compiler.compile(term.right, scope)

    def holds() -> bool:
        a, b = left(), right()
        if type(a) is int and type(b) is int:
            return test(a, b)
        if float in (type(a), type(b)):
            return test(compare(a, b), 0)
        if Matrix in (type(a), type(b)):
            return test(any(sign(x - y) for x, y in entry_pairs(a, b)), False)
        point.gaps.append(a - b)
        return test(side_of(a - b), 0)

    return holds


@hooks.evaluates(Logic)
def _logic(compiler: Compiler, term: Logic, scope: Scope) -> Closure:
    parts = [compiler.compile(arg, scope) for arg in term.args]
    if term.op == "not":
        return lambda: not parts[0]()
    if not (decisive := term.op == "or"):
        parts = [part for part in parts if part is not always]

    def holds() -> bool:
        for part in parts:
            if part() is decisive:
                return decisive
        return not decisive

    return holds


@hooks.evaluates(Cases)
def _cases(compiler: Compiler, term: Cases, scope: Scope) -> Closure:
    branches = [[compiler.compile(part, scope) for part in branch] for branch in term.branches]

    def chosen() -> Value:
        for value, condition in branches:
            if condition():
                return value()
        raise UndefinedError

    return chosen


@hooks.evaluates(Property)
def _unknown_property(compiler: Compiler, term: Property, scope: Scope) -> Closure:
    raise GiveUpError(f"the property '{term.name}' cannot be checked here")
