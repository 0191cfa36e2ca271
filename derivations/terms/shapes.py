"""The shape of a term, and the check that its parts fit."""

from collections import Counter
from fractions import Fraction
from functools import reduce

from derivations.errors import ShapeError
from derivations.terms.build import ONE, ZERO, add, mul, num
from derivations.terms.fields.asymptotics import fits_any_shape
from derivations.terms.nodes import (
    ELEMENTWISE,
    Add,
    At,
    Big,
    Blocks,
    Call,
    Cases,
    Define,
    Derivative,
    Entry,
    Expect,
    Fn,
    Identity,
    Limit,
    Mul,
    Num,
    Pow,
    Rel,
    Shape,
    Sym,
    Table,
    Term,
)
from derivations.terms.printing import latex, plain
from derivations.terms.registry import has_shape
from derivations.terms.traverse import children, per_term, sort_key


def _expanded(size: Term) -> dict[tuple[Term, ...], Fraction]:
    total: dict[tuple[Term, ...], Fraction] = Counter()  # type: ignore[assignment]
    match size:
        case Num(value):
            total[()] = value
        case Add(args):
            for arg in args:
                for monomial, count in _expanded(arg).items():
                    total[monomial] += count
        case Mul((first, *rest)):
            for left, a in _expanded(first).items():
                for right, b in _expanded(mul(*rest)).items():
                    total[tuple(sorted(left + right, key=sort_key))] += a * b
        case _:
            total[(size,)] = Fraction(1)
    return total


@per_term
def dimension(size: Term) -> Term:
    """One spelling for equal sizes, such as `n + 1` and `1 + n`."""
    parts = sorted(_expanded(size).items(), key=lambda item: (not item[0], [*map(sort_key, item[0])]))
    return add(*(mul(num(count), *monomial) for monomial, count in parts if count))


def _shape(rows: Term, columns: Term) -> Shape | None:
    shape = dimension(rows), dimension(columns)
    return None if shape == (ONE, ONE) else shape


def sides(term: Term) -> Shape:
    """Rows and columns, with 1×1 for a scalar."""
    return shape_of(term) or (ONE, ONE)


def entry_of(term: Term, row: Term, column: Term) -> Term:
    """An entry of a matrix, or a scalar itself."""
    return Entry(term, row, column) if shape_of(term) else term


def _extent(term: Term) -> str:
    shape = shape_of(term)
    return "×".join(map(_bracketed, shape)) if shape else "a scalar"


def _described(term: Term) -> str:
    return f"${latex(term)}$ is {_extent(term)}"


def _bracketed(size: Term) -> str:
    return plain(f"({latex(size)})" if isinstance(size, Add) else latex(size))


def _mismatch(first: Term, second: Term) -> ShapeError:
    return ShapeError(f"the shapes do not match: {_described(first)}, but {_described(second)}")


def _common(terms: tuple[Term, ...]) -> Shape | None:
    first, *others = [term for term in terms if not fits_any_shape(term)] or [ZERO]
    for other in others:
        if shape_of(other) != shape_of(first):
            raise _mismatch(first, other)
    return shape_of(first)


def _product(factors: tuple[Term, ...]) -> Shape | None:
    """A run of factors that is 1×1 is a scalar, wherever it stands."""
    runs: list[Term] = []
    for factor in filter(shape_of, factors):
        if runs and sides(runs[-1])[1] is sides(factor)[0]:
            run = runs.pop()
            if _shape(sides(run)[0], sides(factor)[1]):
                runs.append(_Run(run, factor))
        elif not runs or sides(factor)[0] is ONE:
            runs.append(factor)
        else:
            raise _mismatch(_written(runs[-1]), factor)
    if len(runs) > 1:
        raise _mismatch(_written(runs[0]), _written(runs[1]))
    return shape_of(runs[0]) if runs else None


class _Run(Term):
    """Two neighbouring factors that are known to fit."""

    left: Term
    right: Term


def _written(run: Term) -> Term:
    return Mul((_written(run.left), run.right)) if isinstance(run, _Run) else run


def _square(term: Term) -> Shape | None:
    if sides(term)[0] is not sides(term)[1]:
        raise ShapeError(f"a square matrix is needed, but {_described(term)}")
    return shape_of(term)


def block_sizes(matrix: Blocks) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The heights of the rows of blocks and the widths of the columns."""
    if len({len(row) for row in matrix.rows}) > 1:
        raise ShapeError(f"the rows of ${latex(matrix)}$ differ in length")

    def extent(blocks: tuple[Term, ...], axis: int) -> Term:
        first, *others = [block for block in blocks if block is not ZERO] or [ZERO]
        for other in others:
            if sides(other)[axis] is not sides(first)[axis]:
                raise _mismatch(first, other)
        return sides(first)[axis]

    columns = zip(*matrix.rows, strict=True)
    return tuple(extent(row, 0) for row in matrix.rows), tuple(extent(column, 1) for column in columns)


def _function(name: str, args: tuple[Term, ...]) -> Shape | None:
    (rows, columns), (last_rows, last_columns) = sides(args[0]), sides(args[-1])
    match name:
        case "transpose":
            return _shape(columns, rows)
        case "tr" | "det":
            _square(args[0])
            return None
        case "diag":
            return _shape(mul(rows, columns), mul(rows, columns))
        case "diagonal":
            return _square(args[0]) and _shape(rows, ONE)
        case "hadamard":
            return _common(args)
        case "kron":
            return _shape(mul(rows, last_rows), mul(columns, last_columns))
        case "vec":
            return _shape(mul(rows, columns), ONE)
        case "Var" | "Cov":
            return _shape(rows, last_rows)
        case "max" | "min":
            return reduce(lambda found, arg: found or shape_of(arg), args, shape_of(ZERO))
    # The kernel's `requiring` is its first argument, wherever the second is defined.
    return shape_of(args[0]) if name in ELEMENTWISE or name == "requiring" else None


@per_term
def shape_of(term: Term) -> Shape | None:
    """None for a scalar or a statement. Raises `ShapeError` if any parts of `term` do not fit."""
    for child in children(term):
        shape_of(child)
    if own := has_shape.of(term):
        return own(term)
    match term:
        case Sym(shape=shape) | Call(shape=shape) | Table(shape=shape):
            return shape and _shape(*shape)
        case Identity(size):
            return _shape(size, size)
        case Add(args):
            return _common(args)
        case Mul(args):
            return _product(args)
        case _Run(left, right):
            return _shape(sides(left)[0], sides(right)[1])
        case Pow(base):
            return _square(base)
        case Fn(name, args):
            return _function(name, args)
        case Blocks():
            heights, widths = block_sizes(term)
            return _shape(add(*heights), add(*widths))
        case Cases(branches):
            return _common(tuple(value for value, _ in branches))
        case Big("argmax" | "argmin", var):
            return shape_of(var)
        case Big(body=body) | Limit(body=body) | At(body=body) | Expect(body=body):
            return shape_of(body)
        case Derivative(body, by):
            if shape_of(body) and shape_of(by):
                return _shape(mul(*sides(body)), mul(*sides(by)))
            return shape_of(body) or shape_of(by)
        case Define(name, value) if value is not ZERO and shape_of(name) != shape_of(value):
            raise ShapeError(
                f"the shapes do not match: {_described(name)}, but its definition is {_extent(value)}"
            )
        case Rel(_, left, right):
            _common((left, right))
    return None
