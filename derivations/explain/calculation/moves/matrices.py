"""Transposes, inverses, traces, determinants, norms, and matrices that are written out."""

import itertools
from collections.abc import Iterator
from itertools import combinations, takewhile
from operator import is_

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    difference,
    edited,
    factors,
    gathered,
    inverted,
    led_by,
    negated,
    raised,
    reciprocal,
    summands,
    total,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import HALF, MINUS_ONE, ONE, TWO, ZERO, fn, is_fn, mul, summed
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
from derivations.terms.traverse import children, map_children, substitute


def transposed(term: Term) -> Term:
    if not shape_of(term):
        return term
    return term.args[0] if is_fn(term, "transpose") else fn("transpose", term)


def _inverse(term: Term) -> Term:
    return term.base if isinstance(term, Pow) and term.exponent is MINUS_ONE else Pow(term, MINUS_ONE)


def _split(term: Term) -> tuple[Term, list[Term]]:
    """The scalar factors as one, and the matrices in their order."""
    places = [place for place, factor in enumerate(factors(term)) if shape_of(factor.term)]
    return without(term, places), [factors(term)[place].term for place in places]


def _is_explicit(term: Term) -> bool:
    return isinstance(term, Blocks) and not any(shape_of(cell) for row in term.rows for cell in row)


@move("transpose", cost=0.8, always=3)
def _transpose(term: Fn, _: Setting) -> Iterator[Rewrite]:
    match inner := term.args[0]:
        case _ if not shape_of(inner) and not isinstance(inner, Mul):
            yield Rewrite(inner, "a scalar is its own transpose")
        case Fn("transpose", (twice,)):
            yield Rewrite(twice, "transposing twice changes nothing")
        case Identity() | Fn("diag"):
            yield Rewrite(inner, "a diagonal matrix is symmetric")
        case Add():
            yield Rewrite(total(map(_transposed_product, summands(inner))), "transpose of a sum")
        case Mul():
            yield Rewrite(_transposed_product(inner), "transpose of a product")
        case Pow(base, exponent):
            yield Rewrite(Pow(transposed(base), exponent), "transposes commute with inverses and powers")
        case Big("sum" | "integral") | Expect():
            yield Rewrite(inner.but(body=transposed(inner.body)), "the transpose is linear")
        case Blocks(rows):
            yield Rewrite(
                Blocks(tuple(tuple(map(transposed, column)) for column in zip(*rows, strict=True))),
                "transpose",
            )


def _transposed_product(term: Term) -> Term:
    scalar, word = _split(term)
    return led_by(scalar, *map(transposed, reversed(word)))


@move(Mul, say="a scalar is its own transpose")
def _turn_a_scalar(term: Mul, _: Setting) -> Iterator[Term]:
    if not shape_of(term) and _split(term)[1]:
        yield _transposed_product(term)


@move(Pow, always=3)
def _invert(term: Pow, _: Setting) -> Iterator[Rewrite]:
    if not shape_of(term):
        return
    scalar, word = _split(term.base)
    if isinstance(term.base, Identity):
        yield Rewrite(term.base, "a power of the identity is the identity")
    elif term.exponent is MINUS_ONE and isinstance(term.base, Pow) and term.base.exponent is MINUS_ONE:
        yield Rewrite(term.base.base, "inverting twice changes nothing")
    elif (
        term.exponent is MINUS_ONE
        and isinstance(term.base, Mul)
        and all(len(set(sides(m))) == 1 for m in word)
    ):
        yield Rewrite(mul(reciprocal(scalar), *map(_inverse, reversed(word))), "inverse of a product")
    elif term.exponent is MINUS_ONE and scalar is not ONE:
        yield Rewrite(mul(inverted(scalar), _inverse(mul(*word))), "inverse of a scalar multiple")
    elif term.exponent is MINUS_ONE and is_fn(term.base, "kron"):
        yield Rewrite(fn("kron", *map(_inverse, term.base.args)), "inverse of a Kronecker product")
    elif term.exponent is MINUS_ONE and _is_explicit(term.base) and sides(term) == (TWO, TWO):
        a, b, c, d = children(term.base)
        adjugate = Blocks(((d, negated(b)), (negated(c), a)))
        yield Rewrite(
            mul(reciprocal(difference(mul(a, d), mul(b, c))), adjugate), r"inverse of a $2 \times 2$ matrix"
        )
    elif term.exponent is TWO and isinstance(term.base, Add | Mul | Blocks):
        yield Rewrite(Mul((term.base, term.base)), "write the square as a product")


@move(Mul, cost=0.7, always=0)
def _neighbours(term: Mul, _: Setting) -> Iterator[Rewrite]:
    own = factors(term)
    places = [place for place, factor in enumerate(own) if shape_of(factor.term)]
    word = [own[place].term for place in places]
    for n, matrix in enumerate(word):
        if isinstance(matrix, Identity) and len(word) > 1:
            yield Rewrite(
                without(term, [places[n]]), "drop the identity matrix", "insert the identity matrix"
            )
        if not isinstance(matrix, Pow):
            continue
        inner = _split(matrix.base)[1]
        for start, end in (
            ((n - len(inner), n), (n + 1, n + 1 + len(inner))) if matrix.exponent is MINUS_ONE else ()
        ):
            if start >= 0 and key(mul(*word[start:end])) == key(matrix.base):
                rest: dict[int, Term] = dict.fromkeys(places[start:end], ONE)
                rest[places[n]] = ONE if len(word) > len(inner) + 1 else Identity(sides(matrix)[0])
                yield Rewrite(
                    edited(term, rest), "a matrix cancels its inverse", "insert a matrix and its inverse"
                )
    for first, second in itertools.pairwise(places):
        a, b = own[first], own[second]
        if key(a.base) == key(b.base) and isinstance(a.exponent, Num) and isinstance(b.exponent, Num):
            if (count := a.exponent.value + b.exponent.value) and (a.exponent, b.exponent) != (ONE, ONE):
                yield Rewrite(
                    edited(term, {first: raised(a.base, Num(count)), second: ONE}),
                    "add the exponents",
                    "split the exponent",
                )
            elif not count and abs(a.exponent.value) != 1:
                yield Rewrite(
                    edited(term, {first: Identity(sides(a.term)[0]), second: ONE}),
                    "a matrix cancels its inverse",
                )


@move("tr")
def _trace(term: Fn, _: Setting) -> Iterator[Rewrite]:
    inner = term.args[0]
    scalar, word = _split(inner)
    if not shape_of(inner):
        yield Rewrite(inner, "a scalar is its own trace")
    elif is_fn(inner, "kron"):
        yield Rewrite(mul(*(fn("tr", part) for part in inner.args)), "trace of a Kronecker product")
    for start in range(1, len(word)):
        yield Rewrite(fn("tr", led_by(scalar, *word[start:], *word[:start])), "the trace is cyclic")
    if word and not isinstance(inner, Identity):
        yield Rewrite(fn("tr", _transposed_product(inner)), "a transpose has the same trace")


@move("det", always=4)
def _determinant(term: Fn, _: Setting) -> Iterator[Rewrite]:
    match inner := term.args[0]:
        case _ if not shape_of(inner):
            yield Rewrite(inner, "a scalar is its own determinant")
        case Identity():
            yield Rewrite(ONE, "determinant of the identity")
        case Fn("transpose", (matrix,)):
            yield Rewrite(fn("det", matrix), "a transpose has the same determinant")
        case Pow(base, exponent):
            yield Rewrite(
                Pow(fn("det", base), exponent),
                f"determinant of {'an inverse' if exponent is MINUS_ONE else 'a power'}",
            )
        case Mul() if all(len(set(sides(matrix))) == 1 for matrix in _split(inner)[1]):
            scalar, word = _split(inner)
            power = ONE if scalar is ONE else Pow(scalar, sides(inner)[0])
            words = (
                "determinant of a product" if word[1:] else "each row gives the determinant one scalar factor"
            )
            yield Rewrite(mul(power, *(fn("det", matrix) for matrix in word)), words)
        case Fn("kron", (a, b)):
            new = mul(Pow(fn("det", a), sides(b)[0]), Pow(fn("det", b), sides(a)[0]))
            yield Rewrite(new, "determinant of a Kronecker product")
        case Blocks(((a, b), (c, d))) if _is_explicit(inner):
            yield Rewrite(difference(mul(a, d), mul(b, c)), r"determinant of a $2 \times 2$ matrix")


@move(Pow, say="a squared norm is an inner product", always=5)
def _squared_norm(term: Pow, _: Setting) -> Iterator[Term]:
    if is_fn(term.base, "norm") and term.exponent is TWO:
        square = mul(transposed(term.base.args[0]), term.base.args[0])
        yield fn("tr", square) if shape_of(square) else square


@move("norm", say="definition of the norm", always=6)
def _explicit_norm(term: Fn, _: Setting) -> Iterator[Term]:
    inner = term.args[0].args[0] if is_fn(term.args[0], "transpose") else term.args[0]
    if isinstance(inner, Blocks) and _is_explicit(inner):
        yield Pow(total(Pow(cell, TWO) for row in inner.rows for cell in row), HALF)


@move(
    Mul, say="write the product of matrices as a sum", back="write the sum as a product of matrices", expand=9
)
def _inner_product(term: Mul, setting: Setting) -> Iterator[Term]:
    scalar, word = _split(term)
    sums = [other for other in setting.seen(Big) if other.op == "sum"]
    if len(word) == 2 and not shape_of(term) and sums:
        k = sums[0].var
        body = gathered(mul(Entry(transposed(word[0]), k, ONE), Entry(word[1], k, ONE)))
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
        case Blocks(rows) if _is_explicit(matrix) and isinstance(row, Num) and isinstance(column, Num):
            yield from (
                cell
                for r, cells in enumerate(rows, 1)
                for c, cell in enumerate(cells, 1)
                if (r, c) == (row.value, column.value)
            )
        case Mul():
            scalar, (first, *rest) = _split(matrix)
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
    scalar, word = _split(term)
    places = [place for place, factor in enumerate(own) if shape_of(factor.term)]
    for n, (left, right) in enumerate(itertools.pairwise(word)):
        if isinstance(left, Blocks) and isinstance(right, Blocks) and len(left.rows[0]) == len(right.rows):
            columns = list(zip(*right.rows, strict=True))
            rows = tuple(tuple(total(map(_times, row, column)) for column in columns) for row in left.rows)
            new = rows[0][0] if len(rows) == len(columns) == 1 else Blocks(rows)
            yield Rewrite(
                edited(term, {places[n]: new, places[n + 1]: ONE}),
                "multiply the matrices",
                "write as a product of matrices",
            )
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


@move(Expect, say="a scalar is its own trace")
def _as_trace(term: Expect, setting: Setting) -> Iterator[Term]:
    if not shape_of(term) and _split(term.body)[1] and any(each.name == "tr" for each in setting.seen(Fn)):
        yield term.but(body=fn("tr", term.body))


def _agreeing(own: list[Term], other: list[Term]) -> int:
    return len(list(takewhile(bool, map(is_, own, other))))


@move(Add, say="take out the common factors", back="multiply out", combine=8)
def _common_ends(term: Add, _: Setting) -> Iterator[Term]:
    """A X B + A Y B, for two terms of a sum."""
    parts = summands(term)
    for first, second in combinations(range(len(parts)), 2) if len(parts) <= 6 else ():
        (a, own), (b, other) = _split(parts[first]), _split(parts[second])
        start = _agreeing(own, other)
        end = _agreeing(own[start:][::-1], other[start:][::-1])
        middles = [word[start : len(word) - end] for word in (own, other)]
        if start + end and all(middles):
            inner = total([mul(a, *middles[0]), mul(b, *middles[1])])
            new = mul(*own[:start], inner, *own[len(own) - end :])
            yield total(new if n == first else part for n, part in enumerate(parts) if n != second)


@move("tr", say="trace of the identity", always=3)
def _trace_of_identity(term: Fn, _: Setting) -> Iterator[Term]:
    if isinstance(term.args[0], Identity):
        yield term.args[0].size


@move(Blocks, minor=True)
def _one_entry(term: Blocks, _: Setting) -> Iterator[Term]:
    if len(children(term)) == 1:
        yield children(term)[0]


@move(Big, Expect, Derivative, say="work entry by entry", always=5)
def _by_entries(term: Big | Expect | Derivative, _: Setting) -> Iterator[Term]:
    is_linear = getattr(term, "op", "sum") in ("sum", "integral") and shape_of(term) == shape_of(term.body)
    if isinstance(term.body, Blocks) and is_linear:
        yield map_children(term.body, lambda cell: term.but(body=cell))


@move("vec", always=3)
def _vec(term: Fn, _: Setting) -> Iterator[Rewrite]:
    scalar, word = _split(inner := term.args[0])
    if sides(inner)[1] is ONE:
        yield Rewrite(inner, "vec leaves a column as it is")
    if len(word) in (2, 3):
        left, middle, right = word if word[2:] else (*word, Identity(sides(inner)[1]))
        new = led_by(scalar, fn("kron", transposed(right), left), fn("vec", middle))
        yield Rewrite(new, r"$\operatorname{vec}(A X B) = (B^\top \otimes A) \operatorname{vec}(X)$")
