"""The exponential of a square matrix. It is a letter, whose laws need matrices that commute."""

from flint import fmpq

from derivations.kernel.core import arithmetic, signs
from derivations.kernel.core.hooks import EARLY
from derivations.kernel.core.polynomials import Poly, monomial_of, term_of
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers, remembered
from derivations.kernel.theories.matrices import words
from derivations.kernel.theories.matrices.letters import Word, by_word, is_square
from derivations.kernel.theories.matrices.relations import reduces_word
from derivations.terms.build import (
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    add,
    div,
    factors_of,
    fn,
    is_fn,
    mul,
    neg,
    num,
    power,
    sub,
)
from derivations.terms.nodes import Big, Blocks, Entry, Fn, Identity, Num, Pow, Range, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import free_symbols, subterms

_HIGHEST_POWER, _LARGEST = 4, 4


@remembered
def commute(scope: Scope, first: Term, second: Term) -> bool:
    fits = shape_of(first) == shape_of(second)
    return fits and arithmetic.is_zero(scope, scope.normal(sub(mul(first, second), mul(second, first))))


@lowers("expm")
@rewrite("matrix exponential")
def _exponential(scope: Scope, term: Fn) -> Poly:
    """exp(c I + X) = eᶜ exp X, and exp(P X P⁻¹) = P exp(X) P⁻¹. The series ends if a power of X is 0.

    If X² = r² N², where N² = ±I, it is a sum of cosh and sinh, or of cos and sin. A diagonal matrix is taken
    entry by entry, and exp(c P) = I + (eᶜ - 1) P if P² = P.
    """
    identity, poly = Identity(sides(term)[0]), scope.normal(term.args[0])
    if not poly:
        return scope.normal(identity)
    whole = term_of(poly)
    if (value := _of_entries(scope, whole) or _of_words(scope, poly)) is not None:
        return scope.normal(value)
    return words.word(scope, (fn("expm", whole),))


def _of_entries(scope: Scope, matrix: Term) -> Term | None:
    size = sides(matrix)[0]
    if (
        not isinstance(size, Num)
        or size.value > _LARGEST
        or not any(map(words.selectors_like, subterms(matrix)))
    ):
        return None
    places = [num(place + 1) for place in range(int(size.value))]
    rows = [[scope.tidy(Entry(matrix, i, j)) for j in places] for i in places]
    if all(entry is ZERO for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j):
        return Blocks(
            tuple(
                tuple(fn("exp", x) if i == j else ZERO for j, x in enumerate(row))
                for i, row in enumerate(rows)
            )
        )
    mean = div(add(*(row[i] for i, row in enumerate(rows))), size)
    identity = Blocks(tuple(tuple(ONE if i is j else ZERO for j in places) for i in places))
    rest = sub(Blocks(tuple(map(tuple, rows))), mul(mean, identity))
    square = scope.normal(Entry(mul(rest, rest), ONE, ONE))
    is_scalar = arithmetic.is_zero(scope, scope.normal(sub(mul(rest, rest), mul(term_of(square), identity))))
    value = (
        _of_root(scope, rest, identity, square)
        if square and is_scalar
        else _of_nilpotent(scope, rest, identity)
    )
    return value and mul(fn("exp", mean), value)


def _of_words(scope: Scope, poly: Poly) -> Term | None:
    matrix, grouped = term_of(poly), by_word(poly)
    identity, first = Identity(sides(matrix)[0]), next(iter(grouped))
    if (scalar := grouped.get((identity,))) is not None:
        return mul(fn("exp", term_of(scalar)), fn("expm", sub(matrix, mul(term_of(scalar), identity))))
    ends = first[0], first[-1]
    if all(len(own) > 2 and (own[0], own[-1]) == ends for own in grouped) and all(map(is_square, ends)):
        if not scope.normal(sub(mul(*ends[::-1]), identity)):
            inner = add(*(mul(term_of(factor), *own[1:-1]) for own, factor in grouped.items()))
            return mul(ends[0], fn("expm", inner), ends[1])
    if not scope.word_rules:
        return None
    if len(grouped) == 1 and not scope.normal(sub(mul(*first, *first), mul(*first))):
        return add(identity, mul(sub(fn("exp", term_of(grouped[first])), ONE), *first))
    square = by_word(scope.normal(mul(matrix, matrix)))
    if list(square) == [(identity,)]:
        return _of_root(scope, matrix, identity, square[identity,])
    return _of_nilpotent(scope, matrix, identity)


def _of_nilpotent(scope: Scope, matrix: Term, identity: Term) -> Term | None:
    terms = [identity]
    for count in range(1, _HIGHEST_POWER + 1):
        if not (
            following := scope.normal(
                mul(num(count) if count == 1 else div(ONE, num(count)), terms[-1], matrix)
            )
        ):
            return add(*terms)
        terms.append(term_of(following))
    return None


def _of_root(scope: Scope, matrix: Term, identity: Term, square: Poly) -> Term | None:
    """`square` I is the square of `matrix`. Each factor of its root divides `matrix`, or else is not 0."""
    scale, factors = arithmetic.factored(scope, square)
    if any(type(count) is not int or count < 0 or count % 2 for _, count in factors):
        return None
    halves = monomial_of({factor: count // 2 for factor, count in factors})
    root = mul(power(scope.tidy(term_of({(): abs(scale)})), HALF.value), term_of({halves: fmpq(1)}))
    unit = scope.normal(mul(power(root, -1), matrix))
    below = arithmetic.denominators(unit)
    if not all(signs.has(scope, scope.normal(factor), signs.NONZERO) for factor, _ in below):
        return None
    even, odd = ("cosh", "sinh") if scale > 0 else ("cos", "sin")
    return add(mul(fn(even, root), identity), mul(fn(odd, root), term_of(unit)))


@reduces_word()
def _beside_exponential(scope: Scope, own: Word) -> Poly | None:
    """Only words that hold an exponential are looked at."""
    return (
        _moved(scope, own)
        if any(is_fn(part, "expm") for letter in own for part in subterms(letter))
        else None
    )


@rewrite("exponentials of matrices")
def _moved(scope: Scope, own: Word) -> Poly | None:
    """(exp X)ᵀ = exp Xᵀ and (exp X)⁻¹ = exp(-X).

    If X Y = Y X, then exp X exp Y = exp(X + Y) and exp(X) Y = Y exp X. If X v = c v, then exp(X) v = eᶜ v.
    """
    for place, letter in enumerate(own):
        value: Term | None = None
        length = 1
        match own[place : place + 2]:
            case (Fn("transpose", (Fn("expm", (x,)),)), *_):
                value = fn("expm", fn("transpose", x))
            case (Pow(Fn("expm", (x,)), exponent), *_) if exponent is MINUS_ONE:
                value = fn("expm", neg(x))
            case (Fn("expm", (x,)), Fn("expm", (y,))):
                value, length = fn("expm", add(x, y)) if commute(scope, x, y) else None, 2
            case (Fn("expm", (x,)), other) if commute(scope, x, other):
                value, length = mul(other, letter), 2
        if value is None and is_fn(letter, "expm") and scope.word_rules and own[place + 1 :]:
            image = by_word(scope.normal(mul(*letter.args, vector := own[place + 1])))
            if set(image) <= {(vector,)}:
                value, length = mul(fn("exp", term_of(image.get((vector,), {}))), vector), 2
        if value is not None:
            return words.spliced(scope, own[:place], scope.normal(value), own[place + length :])
    return None


@lowers((Big, "sum"), rank=EARLY)
def _series(scope: Scope, term: Big) -> Poly | None:
    """Σ Xᵏ / k! from 0 on is exp X."""
    if term.domain is not Range(ZERO, INFINITY) or term.where is not TRUE or not shape_of(term):
        return None
    powers = factors_of(term.body)
    if (weight := power(fn("factorial", term.var), -1)) not in powers:
        return None
    powers.remove(weight)
    bases = [p.base for p in powers if isinstance(p, Pow) and p.exponent is term.var]
    is_plain = len(bases) == len(powers) and sum(bool(shape_of(base)) for base in bases) == 1
    return (
        scope.normal(fn("expm", mul(*bases)))
        if is_plain and term.var not in free_symbols(mul(*bases))
        else None
    )


@lowers("det", rank=EARLY)
def _determinant(scope: Scope, term: Fn) -> Poly | None:
    """det exp X = exp tr X."""
    inner = term.args[0]
    return scope.normal(fn("exp", fn("tr", *inner.args))) if is_fn(inner, "expm") else None
