"""Transposes, inverses, traces, determinants and norms."""

from collections.abc import Iterator
from itertools import combinations, pairwise, takewhile
from operator import is_

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    difference,
    edited,
    factors,
    inverted,
    led_by,
    negated,
    raised,
    reciprocal,
    scaled,
    summands,
    total,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import MINUS_ONE, ONE, TWO, fn, is_fn, mul
from derivations.terms.fields.complex_numbers import is_complex
from derivations.terms.nodes import (
    Add,
    Big,
    Blocks,
    Expect,
    Fn,
    Identity,
    Mul,
    Num,
    Pow,
    Table,
    Term,
)
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children, substitute


def transposed(term: Term) -> Term:
    if not shape_of(term):
        return term
    return term.args[0] if is_fn(term, "transpose") else fn("transpose", term)


def inverse(term: Term) -> Term:
    return term.base if isinstance(term, Pow) and term.exponent is MINUS_ONE else Pow(term, MINUS_ONE)


def scalar_and_word(term: Term) -> tuple[Term, list[Term]]:
    """The scalar factors as one, and the matrices in their order."""
    places = [place for place, factor in enumerate(factors(term)) if shape_of(factor.term)]
    return without(term, places), [factors(term)[place].term for place in places]


def is_explicit(term: Term) -> bool:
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
        case Table(row, column, body, (height, width)):
            new = Table(row, column, substitute(body, {row: column, column: row}), (width, height))
            yield Rewrite(new, "a transpose swaps the row and the column")
        case Blocks(rows):
            yield Rewrite(
                Blocks(tuple(tuple(map(transposed, column)) for column in zip(*rows, strict=True))),
                "transpose",
            )


def _transposed_product(term: Term) -> Term:
    scalar, word = scalar_and_word(term)
    return led_by(scalar, *map(transposed, reversed(word)))


@move(Mul, say="a scalar is its own transpose")
def _turn_a_scalar(term: Mul, _: Setting) -> Iterator[Term]:
    if not shape_of(term) and scalar_and_word(term)[1]:
        yield _transposed_product(term)


@move(Pow, always=3)
def _invert(term: Pow, _: Setting) -> Iterator[Rewrite]:
    if not shape_of(term):
        return
    scalar, word = scalar_and_word(term.base)
    if isinstance(term.base, Identity):
        yield Rewrite(term.base, "a power of the identity is the identity")
    elif term.exponent is MINUS_ONE and isinstance(term.base, Pow) and term.base.exponent is MINUS_ONE:
        yield Rewrite(term.base.base, "inverting twice changes nothing")
    elif (
        term.exponent is MINUS_ONE
        and isinstance(term.base, Mul)
        and all(len(set(sides(m))) == 1 for m in word)
    ):
        yield Rewrite(mul(reciprocal(scalar), *map(inverse, reversed(word))), "inverse of a product")
    elif term.exponent is MINUS_ONE and scalar is not ONE:
        yield Rewrite(mul(inverted(scalar), inverse(mul(*word))), "inverse of a scalar multiple")
    elif term.exponent is MINUS_ONE and is_fn(term.base, "kron"):
        yield Rewrite(fn("kron", *map(inverse, term.base.args)), "inverse of a Kronecker product")
    elif term.exponent is MINUS_ONE and is_explicit(term.base) and sides(term) == (TWO, TWO):
        a, b, c, d = children(term.base)
        adjugate = Blocks(((d, negated(b)), (negated(c), a)))
        yield Rewrite(
            mul(reciprocal(difference(mul(a, d), mul(b, c))), adjugate), r"inverse of a $2 \times 2$ matrix"
        )
    elif term.exponent is TWO and isinstance(term.base, Add | Mul | Blocks):
        yield Rewrite(Mul((term.base, term.base)), "write the square as a product")


@move(Mul, cost=0.7, always=0)
def _neighbours(term: Mul, setting: Setting) -> Iterator[Rewrite]:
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
        inner = scalar_and_word(matrix.base)[1]
        for start, end in (
            ((n - len(inner), n), (n + 1, n + 1 + len(inner))) if matrix.exponent is MINUS_ONE else ()
        ):
            if start >= 0 and key(mul(*word[start:end])) == key(matrix.base):
                rest: dict[int, Term] = dict.fromkeys(places[start:end], ONE)
                rest[places[n]] = ONE if len(word) > len(inner) + 1 else Identity(sides(matrix)[0])
                yield Rewrite(
                    edited(term, rest), "a matrix cancels its inverse", "insert a matrix and its inverse"
                )
    for first, second in pairwise(places):
        a, b = own[first], own[second]
        if key(a.base) == key(b.base) and isinstance(a.exponent, Num) and isinstance(b.exponent, Num):
            is_wanted = (a.exponent, b.exponent) != (ONE, ONE) or Pow(a.base, TWO) in setting.seen(Pow)
            if (count := a.exponent.value + b.exponent.value) and is_wanted:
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
    scalar, word = scalar_and_word(inner)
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
        case Mul() if all(len(set(sides(matrix))) == 1 for matrix in scalar_and_word(inner)[1]):
            scalar, word = scalar_and_word(inner)
            power = ONE if scalar is ONE else Pow(scalar, sides(inner)[0])
            words = (
                "determinant of a product" if word[1:] else "each row gives the determinant one scalar factor"
            )
            yield Rewrite(mul(power, *(fn("det", matrix) for matrix in word)), words)
        case Fn("kron", (a, b)):
            new = mul(Pow(fn("det", a), sides(b)[0]), Pow(fn("det", b), sides(a)[0]))
            yield Rewrite(new, "determinant of a Kronecker product")
        case Blocks((first, *rest)) if is_explicit(inner) and len(first) in (3, 4):
            minors = (
                fn("det", Blocks(tuple(row[:n] + row[n + 1 :] for row in rest))) for n in range(len(first))
            )
            parts = (scaled(mul(first[n], minor), (-1) ** n) for n, minor in enumerate(minors))
            yield Rewrite(total(parts), "expand along the first row")
        case Blocks(((a, b), (c, d))) if is_explicit(inner):
            yield Rewrite(difference(mul(a, d), mul(b, c)), r"determinant of a $2 \times 2$ matrix")


@move(Pow, say="a squared norm is an inner product", always=5)
def _squared_norm(term: Pow, _: Setting) -> Iterator[Term]:
    if is_fn(term.base, "norm") and term.exponent is TWO and not is_complex(term.base.args[0]):
        square = mul(transposed(term.base.args[0]), term.base.args[0])
        yield fn("tr", square) if shape_of(square) else square


@move("norm", say="a scalar factor leaves a norm", always=4)
def _scaled_norm(term: Fn, _: Setting) -> Iterator[Term]:
    scalar, word = scalar_and_word(term.args[0])
    if word and scalar is not ONE and len(term.args) == 1:
        yield mul(fn("abs", scalar), fn("norm", mul(*word)))


@move(Expect, say="a scalar is its own trace")
def _as_trace(term: Expect, setting: Setting) -> Iterator[Term]:
    if (
        not shape_of(term)
        and scalar_and_word(term.body)[1]
        and any(each.name == "tr" for each in setting.seen(Fn))
    ):
        yield term.but(body=fn("tr", term.body))


def _agreeing(own: list[Term], other: list[Term]) -> int:
    return len(list(takewhile(bool, map(is_, own, other))))


@move(Add, say="take out the common factors", back="multiply out", combine=8)
def _common_ends(term: Add, _: Setting) -> Iterator[Term]:
    """A X B + A Y B, for two terms of a sum."""
    parts = summands(term)
    for first, second in combinations(range(len(parts)), 2) if len(parts) <= 6 else ():
        (a, own), (b, other) = scalar_and_word(parts[first]), scalar_and_word(parts[second])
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


@move("vec", always=3)
def _vec(term: Fn, _: Setting) -> Iterator[Rewrite]:
    scalar, word = scalar_and_word(inner := term.args[0])
    if sides(inner)[1] is ONE:
        yield Rewrite(inner, "vec leaves a column as it is")
    if len(word) in (2, 3):
        left, middle, right = word if word[2:] else (*word, Identity(sides(inner)[1]))
        new = led_by(scalar, fn("kron", transposed(right), left), fn("vec", middle))
        yield Rewrite(new, r"$\operatorname{vec}(A X B) = (B^\top \otimes A) \operatorname{vec}(X)$")
