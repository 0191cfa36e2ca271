"""Matrices by their entries."""

from collections.abc import Iterator
from itertools import pairwise

from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.moves.matrices import is_explicit, scalar_and_word, transposed
from derivations.explain.calculation.pieces import (
    edited,
    factors,
    gathered,
    led_by,
    summands,
    total,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import HALF, ONE, TWO, ZERO, fn, is_fn, mul, summed
from derivations.terms.nodes import (
    Add,
    Big,
    Blocks,
    Derivative,
    Entry,
    Expect,
    Fn,
    Identity,
    Mul,
    Num,
    Pow,
    Sym,
    Table,
    Term,
)
from derivations.terms.shapes import entry_of, shape_of, sides
from derivations.terms.traverse import children, free_symbols, map_children, substitute


@move("norm", say="definition of the norm", always=6)
def _explicit_norm(term: Fn, _: Setting) -> Iterator[Term]:
    inner = term.args[0].args[0] if is_fn(term.args[0], "transpose") else term.args[0]
    if isinstance(inner, Blocks) and is_explicit(inner):
        yield Pow(total(Pow(cell, TWO) for row in inner.rows for cell in row), HALF)


@move(
    Mul, say="write the product of matrices as a sum", back="write the sum as a product of matrices", expand=9
)
def _inner_product(term: Mul, setting: Setting) -> Iterator[Term]:
    scalar, word = scalar_and_word(term)
    sums = [other for other in setting.seen(Big) if other.op == "sum"]
    if len(word) in (2, 3) and not shape_of(term) and sums and sums[0].var not in free_symbols(term):
        k = sums[0].var
        body = gathered(mul(Entry(transposed(word[0]), k, ONE), Entry(mul(*word[1:]), k, ONE)))
        yield led_by(scalar, summed(k, ONE, sides(word[1])[0], body))


@move(Entry, say="take the entry", always=3)
def _entry(term: Entry, setting: Setting) -> Iterator[Term]:
    row, column = term.row, term.column
    match matrix := term.matrix:
        case Fn("transpose", (inner,)):
            yield Entry(inner, column, row)
        case Add():
            yield total(term.but(matrix=part) for part in summands(matrix))
        case Table():
            yield substitute(matrix.body, {matrix.row: row, matrix.column: column})
        case Identity():
            yield fn("delta", row, column)
        case Blocks(rows) if is_explicit(matrix) and isinstance(row, Num) and isinstance(column, Num):
            yield from (
                cell
                for r, cells in enumerate(rows, 1)
                for c, cell in enumerate(cells, 1)
                if (r, c) == (row.value, column.value)
            )
        case Mul():
            scalar, (first, *rest) = scalar_and_word(matrix)
            k = setting.new_dummy(Sym("k"), term)
            if not rest:
                yield led_by(scalar, term.but(matrix=first))
            elif sides(first)[1] is ONE:
                yield led_by(scalar, Entry(first, row, ONE), entry_of(mul(*rest), ONE, column))
            else:
                yield mul(
                    scalar,
                    summed(k, ONE, sides(first)[1], mul(Entry(first, row, k), Entry(mul(*rest), k, column))),
                )


@move(Mul, always=5)
def _multiply_blocks(term: Mul, _: Setting) -> Iterator[Rewrite]:
    own = factors(term)
    scalar, word = scalar_and_word(term)
    places = [place for place, factor in enumerate(own) if shape_of(factor.term)]
    for n, (left, right) in enumerate(pairwise(word)):
        if isinstance(left, Blocks) and isinstance(right, Blocks) and len(left.rows[0]) == len(right.rows):
            columns = list(zip(*right.rows, strict=True))
            rows = tuple(tuple(total(map(_times, row, column)) for column in columns) for row in left.rows)
            new = rows[0][0] if len(rows) == len(columns) == 1 else Blocks(rows)
            yield Rewrite(
                edited(term, {places[n]: new, places[n + 1]: ONE}),
                "multiply the matrices",
                "write as a product of matrices",
            )
    if len(word) == 1 and isinstance(table := word[0], Table) and scalar is not ONE:
        words = "multiply each entry", "take the common factor out of the matrix"
        yield Rewrite(table.but(body=led_by(scalar, table.body)), *words)
    if len(word) == 1 and isinstance(word[0], Blocks) and scalar is not ONE:
        rows = tuple(tuple(_times(scalar, cell) for cell in row) for row in word[0].rows)
        yield Rewrite(Blocks(rows), "multiply each entry", "take the common factor out of the matrix")


def _times(left: Term, right: Term) -> Term:
    return ZERO if ZERO in (left, right) and (shape_of(left) or shape_of(right)) else Mul((left, right))


@move(Add, say="add entry by entry", back="split the matrix", always=5)
def _add_blocks(term: Add, _: Setting) -> Iterator[Term]:
    parts = [part for part in summands(term) if isinstance(part, Blocks)]
    if (
        len(parts) == len(summands(term))
        and len({(len(part.rows), len(part.rows[0])) for part in parts}) == 1
    ):
        yield Blocks(
            tuple(
                tuple(map(total, zip(*rows, strict=True)))
                for rows in zip(*(part.rows for part in parts), strict=True)
            )
        )


@move(Blocks, minor=True)
def _one_entry(term: Blocks, _: Setting) -> Iterator[Term]:
    if len(children(term)) == 1:
        yield children(term)[0]


@move(Big, Expect, Derivative, say="work entry by entry", always=5)
def _by_entries(term: Big | Expect | Derivative, _: Setting) -> Iterator[Term]:
    is_linear = getattr(term, "op", "sum") in ("sum", "integral") and shape_of(term) == shape_of(term.body)
    if isinstance(term.body, Blocks) and is_linear:
        yield map_children(term.body, lambda cell: term.but(body=cell))


@move("tr")
def _trace_by_entries(term: Fn, setting: Setting) -> Iterator[Rewrite]:
    inner = term.args[0]
    for k in [other.var for other in setting.seen(Big) if other.op == "sum" and shape_of(inner)][:1]:
        if k not in free_symbols(inner):
            yield Rewrite(summed(k, ONE, sides(inner)[0], Entry(inner, k, k)), "definition of the trace")
    scalar, word = scalar_and_word(inner)
    if word[1:] and any(other.name == "vec" for other in setting.seen(Fn)):
        new = led_by(scalar, transposed(fn("vec", transposed(word[0]))), fn("vec", mul(*word[1:])))
        yield Rewrite(
            new, r"$\operatorname{tr}(A^\top B) = \operatorname{vec}(A)^\top \operatorname{vec}(B)$"
        )
