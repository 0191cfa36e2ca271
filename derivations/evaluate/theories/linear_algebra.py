"""Matrices: their products, powers, functions and properties, and the structures that premises give them."""

import math
from functools import partial

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import blaming
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers import matrices
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import (
    Matrix,
    determinant,
    factor_definite,
    rows_of,
)
from derivations.evaluate.numbers.scalars import (
    power,
    sign,
    whole,
)
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.rules import RuleWriter
from derivations.evaluate.points.survey import Survey
from derivations.terms.build import (
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
)
from derivations.terms.nodes import (
    Blocks,
    Call,
    Fn,
    Identity,
    Mul,
    Num,
    Pow,
    Property,
    Rel,
    Sym,
    Table,
    Term,
)
from derivations.terms.shapes import block_sizes, shape_of
from derivations.terms.traverse import size


@hooks.refines(Mul)
def _product(compiler: Compiler, term: Mul, scope: Scope) -> Closure | None:
    if not any(map(shape_of, term.args)):
        return None
    parts, spend = [compiler.compile(arg, scope) for arg in term.args], compiler.point.spend
    return lambda: matrices.product([part() for part in parts], spend)


def _matrix_power(compiler: Compiler, base: Value, exponent: Value) -> Value:
    if type(base) is not Matrix:
        return power(base, exponent)
    if whole(exponent) is None and whole(2 * exponent) is not None:
        compiler.point.spend(len(base.rows) ** 3 * 60)
        base, exponent = matrices.matrix_root(base), 2 * exponent
    if (count := whole(exponent)) is None:
        raise GiveUpError("a power of a matrix is not evaluated")
    compiler.point.spend(len(base.rows) ** 3 * (2 + count.bit_length()))
    return matrices.matrix_power(base, count)


@hooks.refines(Pow)
def _power(compiler: Compiler, term: Pow, scope: Scope) -> Closure | None:
    match term.base:
        case Fn("norm", (inner,)) if term.exponent is TWO:
            # This stays exact, and has a derivative at zero.
            vector = compiler.compile(inner, scope)
            return lambda: matrices.squared_norm(vector())
    if not shape_of(term.base):
        return None
    base, exponent = compiler.compile(term.base, scope), compiler.compile(term.exponent, scope)
    return blaming(term, partial(_matrix_power, compiler), base, exponent)


def _of_matrices(compiler: Compiler, name: str, *values: Value) -> Value:
    factors = values if name == "kron" else values[:1]
    count = math.prod(len(matrices.entries(value)) for value in factors)
    compiler.point.spend(count * (len(rows_of(values[0])) if name == "det" else 1))
    return matrices.OF_MATRICES[name](*values)


@hooks.evaluates(Fn, *matrices.OF_MATRICES)
def _function(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    args = [compiler.compile(arg, scope) for arg in term.args]
    return blaming(term, partial(_of_matrices, compiler, term.name), *args)


@hooks.surveys(Identity)
def _note_order(survey: Survey, term: Identity) -> None:
    survey.mark(term.size, "size")


@hooks.evaluates(Identity)
def _identity(compiler: Compiler, term: Identity, scope: Scope) -> Closure:
    count = compiler.compile(term.size, scope)
    return lambda: compiler.table(count(), count(), lambda r, c: int(r == c))


@hooks.evaluates(Blocks)
def _blocks(compiler: Compiler, term: Blocks, scope: Scope) -> Closure:
    heights, widths = ([compiler.compile(side, scope) for side in sides] for sides in block_sizes(term))
    blocks = [[compiler.compile(block, scope) for block in row] for row in term.rows]

    def assemble() -> Value:
        rows = []
        for row, height in zip(blocks, heights, strict=True):
            parts = [
                compiler.rows(block(), height(), width()) for block, width in zip(row, widths, strict=True)
            ]
            rows += [[item for piece in pieces for item in piece] for pieces in zip(*parts, strict=True)]
        return matrices.matrix(rows)

    return assemble


@hooks.evaluates(Table)
def _table(compiler: Compiler, term: Table, scope: Scope) -> Closure:
    point, (height, width) = compiler.point, (compiler.compile(side, scope) for side in term.shape)
    inner, (row, column) = compiler.bind(scope, term.row, term.column, counting=True)
    body, cost = compiler.compile(term.body, inner), size(term.body)

    def entry_at(r: int, c: int) -> Value:
        point.spend(cost)
        point.slots[row], point.slots[column] = r, c
        return body()

    return lambda: compiler.table(height(), width(), entry_at)


def _has_property(name: str, value: Value) -> bool:
    if name == "invertible":
        return bool(sign(determinant(value)))
    try:
        _, pivots = factor_definite(value)
    except UndefinedError:
        return False
    return name == "positive semidefinite" or all(map(sign, pivots))


@hooks.evaluates(Property, "invertible", "positive definite", "positive semidefinite")
def _property(compiler: Compiler, term: Property, scope: Scope) -> Closure:
    args = [compiler.compile(arg, scope) for arg in term.args]
    return lambda: all(_has_property(term.name, arg()) for arg in args)


@hooks.constructs(Property, "positive definite", "positive semidefinite")
def _definite(writer: RuleWriter, stated: Property) -> bool:
    match stated.args:
        case (Sym() | Call() as atom,):
            writer.survey.unknown(atom).traits.add(stated.name)
            return True
    return False


def _structure(left: Term, right: Term) -> tuple[Sym, str] | None:
    """The matrix that an equation constrains, and the name of its structure."""
    unit = right is ONE or isinstance(right, Identity)
    match left:
        case Fn("transpose", (Sym() as a,)) if right is a:
            return a, "symmetric"
        case Fn("transpose", (Sym() as a,)) if right is Mul((MINUS_ONE, a)):
            return a, "antisymmetric"
        case Fn("transpose", (Sym() as a,)) if right is Pow(a, MINUS_ONE):
            return a, "orthogonal"
        case Mul((Sym() as a, b)) | Mul((b, Sym() as a)) if unit and b is Fn("transpose", (a,)):
            return a, "orthogonal"
        case Fn("norm", (Sym() as a,)) | Pow(Fn("norm", (Sym() as a,))) if (
            unit and a.shape and ONE in a.shape
        ):
            return a, "orthogonal"
        case Pow(Sym() as a, Num(order)) if right is ZERO and order >= 2:
            return a, "square zero" if order == 2 else "nilpotent"
        case Mul((Sym() as a, b)) if right is ZERO and b is a:
            return a, "square zero"
        case Pow(Sym() as a, b) | Mul((Sym() as a, b)) if b is (TWO if isinstance(left, Pow) else a):
            return (a, "involution") if unit else (a, "idempotent") if right is a else None
    return None


@hooks.constructs(Rel, "=")
def _structured(writer: RuleWriter, equation: Rel) -> bool:
    for left, right in (equation.left, equation.right), (equation.right, equation.left):
        if (found := _structure(left, right)) and found[0].shape:
            writer.survey.unknown(found[0]).traits.add(found[1])
            return True
    return False
