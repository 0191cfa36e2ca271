"""Complex matrices: products in parts, determinants, and a real image that keeps inverses."""

from collections.abc import Callable, Sequence

from derivations.errors import UnsupportedError
from derivations.kernel.theories.complex_numbers import pairs
from derivations.kernel.theories.complex_numbers.pairs import Pair
from derivations.kernel.theories.matrices.letters import is_square
from derivations.terms.build import ONE, TWO, ZERO, add, fn, mul, num
from derivations.terms.fields.complex_numbers import (
    conjugate,
    is_complex,
    is_source,
    mentions_complex,
    part_of,
)
from derivations.terms.nodes import (
    Add,
    Blocks,
    Call,
    Entry,
    Fn,
    Identity,
    Mul,
    Num,
    Pow,
    Shape,
    Sym,
    Table,
    Term,
)
from derivations.terms.shapes import dimension, shape_of, sides

Split = tuple[Term, Pair]
"""A term with its parts."""

_LARGEST_EXPANDED = 4


def runs(factors: Sequence[Split]) -> list[Pair]:
    """The product of matrices: first the runs that are 1×1, and so scalars, and then at most one matrix."""
    scalars: list[Pair] = []
    stack: list[tuple[Shape, Pair]] = []
    for term, pair in factors:
        rows, columns = sides(term)
        if stack and stack[-1][0][1] is rows:
            (rows, _), earlier = stack.pop()
            pair = pairs.product(earlier, pair)
        if rows is columns is ONE:
            scalars.append(pair)
        else:
            stack.append(((rows, columns), pair))
    if len(stack) > 1:
        raise UnsupportedError("the shapes of a product do not fit")
    return [*scalars, *(pair for _, pair in stack)]


def blocks(rows: Sequence[Sequence[Split]]) -> Pair:
    """A block that vanishes in one part keeps its shape there."""

    def block(term: Term, part: Term) -> Term:
        return Table(Sym("r"), Sym("c"), ZERO, sides(term)) if part is ZERO and shape_of(term) else part

    re, im = (Blocks(tuple(tuple(block(t, pair[k]) for t, pair in row) for row in rows)) for k in (0, 1))
    return Pair(re, im if any(pair.im is not ZERO for row in rows for _, pair in row) else ZERO)


def determinant(matrix: Term) -> Term | None:
    """In terms of the determinants of simpler matrices, or of the entries."""
    match matrix:
        case _ if not shape_of(matrix):
            return matrix
        case Fn("transpose", (inner,)):
            return fn("det", inner)
        case Fn("conjugate", (inner,)):
            return conjugate(fn("det", inner))
        case Pow(base, Num(count) as exponent) if count.denominator == 1:
            return Pow(fn("det", base), exponent)
        case Mul(args) if all(map(is_square, args)):
            return mul(*(fn("det", a) if shape_of(a) else Pow(a, sides(matrix)[0]) for a in args))
    order = sides(matrix)[0]
    if isinstance(order, Num) and order.value <= _LARGEST_EXPANDED:
        places = [num(k + 1) for k in range(int(order.value))]
        return _by_cofactors([[Entry(matrix, row, column) for column in places] for row in places])
    return None


def _by_cofactors(rows: list[list[Term]]) -> Term:
    def cofactor(k: int) -> Term:
        return mul(num((-1) ** k), _by_cofactors([row[:k] + row[k + 1 :] for row in rows[1:]]))

    return add(*(mul(entry, cofactor(k)) for k, entry in enumerate(rows[0]))) if rows else ONE


def unknown_determinant(pair: Pair) -> Pair:
    """Of which nothing is known but that it is a function of the matrix."""
    value = Call(r"\det(#1 + \mathrm{i} (#2))", tuple(pair))
    return Pair(part_of(value, "Re"), part_of(value, "Im"))


def doubled(term: Term, real: Callable[[Term], Term], is_conjugate: bool = False) -> Term | None:
    """The real matrix ((P, -Q), (Q, P)) of P + iQ, in letters that stand for such matrices.

    This map is one to one, and keeps sums, products and inverses. It turns the adjoint into the transpose.
    """

    def all_of(terms: Sequence[Term]) -> list[Term] | None:
        images = [doubled(part, real, is_conjugate) for part in terms]
        return None if None in images else [image for image in images if image]

    if not shape_of(term):
        return None if is_complex(term) else real(term)
    match term:
        case Identity(size):
            return Identity(dimension(mul(TWO, size)))
        case Sym(indices=indices) if not any(map(mentions_complex, indices)):
            rows, columns = (dimension(mul(TWO, side)) for side in sides(term))
            accent = r"\overline" if is_conjugate and is_source(term) else r"\mathord"
            return Sym(f"{accent}{{{term.name}}}", indices, (rows, columns))
        case Add(args):
            return add(*images) if (images := all_of(args)) else None
        case Mul(args) if not any(ONE is sides(arg)[0] for arg in args if shape_of(arg)):
            return mul(*images) if (images := all_of(args)) else None
        case Pow(base, Num(count) as exponent) if count.denominator == 1:
            return (image := doubled(base, real, is_conjugate)) and Pow(image, exponent)
        case Fn("conjugate", (inner,)):
            return doubled(inner, real, not is_conjugate)
        case Fn("transpose", (inner,)):
            return (image := doubled(inner, real, not is_conjugate)) and fn("transpose", image)
    return None
