"""Powers of matrices. The inverse of P is a letter W with P W = W P = I."""

from __future__ import annotations

from itertools import pairwise

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, facts, signs
from derivations.kernel.core.domains import defined_where
from derivations.kernel.core.hooks import EARLY
from derivations.kernel.core.polynomials import (
    Poly,
    content,
    is_guarded,
    offset_of,
    plus,
    scaled,
    shifted,
    single,
    term_of,
    value_of,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers, remembered
from derivations.kernel.theories.matrices import entries, relations, words
from derivations.kernel.theories.matrices.letters import Word, by_word
from derivations.terms.build import HALF, MINUS_ONE, ONE, ZERO, add, any_of, div, fn, mul, num, power
from derivations.terms.nodes import Blocks, Call, Entry, Fn, Identity, Num, Pow, Property, Rel, Table, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children, subterms

_LARGEST_EXPLICIT_SIZE = 4
_HIGHEST_POWER = 64


def is_inverse(letter: Term) -> bool:
    return isinstance(letter, Pow) and letter.exponent is MINUS_ONE


@defined_where(Pow, rank=EARLY)
def _domain(term: Pow) -> list[Term] | None:
    """A negative power of a matrix needs an inverse."""
    if not shape_of(term.base):
        return None
    invertible = Property("invertible", (term.base,))
    if isinstance(term.exponent, Num):
        return [invertible] if term.exponent.value < 0 else []
    return [any_of(Rel(">=", term.exponent, ZERO), invertible)]


@lowers(Pow, rank=EARLY)
def _matrix_power(scope: Scope, term: Pow) -> Poly | None:
    if not shape_of(base := term.base):
        return None
    exponent = scope.normal(term.exponent)
    value, poly = value_of(exponent), scope.normal(base)
    if value is not None and value.denominator == 2 and value != HALF.value:
        return scope.normal(Pow(Pow(base, HALF), num(2 * value)))
    if not isinstance(value, int) or abs(value) > _HIGHEST_POWER:
        if not poly:
            raise UnsupportedError("a power of the zero matrix")
        return _general_power(scope, poly, exponent)
    factor, result = inverse(scope, poly) if value < 0 else poly, scope.normal(Identity(sides(base)[0]))
    for _ in range(abs(value)):
        result = words.product(scope, result, factor)
    return result


@rewrite("power of a matrix")
def _general_power(scope: Scope, base: Poly, exponent: Poly) -> Poly:
    """A^(k + 1) = A A^k for an integer k ≥ 0, and A^k A = A A^k."""
    lower = shifted(exponent, -1)
    if 0 < offset_of(exponent) < _HIGHEST_POWER and facts.is_integer(scope, lower):
        if signs.has(scope, lower, signs.NONNEGATIVE):
            return words.product(scope, base, _general_power(scope, base, lower))
    return words.word(scope, (Pow(term_of(base), term_of(exponent)),))


def _square_parts(own: Word) -> list[Term]:
    cuts = [place for place, letter in enumerate(own) if sides(letter)[0] is sides(own[0])[0]]
    return [mul(*own[start:end]) for start, end in pairwise([*cuts, len(own)])]


def _monic(scope: Scope, poly: Poly) -> tuple[Poly, Poly]:
    """A scalar that is not zero unless the matrix is, and the matrix divided by it."""
    grouped = by_word(poly)
    if len(grouped) == 1:
        ((own, factor),) = grouped.items()
        return factor, single(mul(*own))
    for own in sorted(grouped, key=relations.order, reverse=True):
        if not is_guarded(grouped[own]) and signs.has(scope, grouped[own], signs.NONZERO):
            return grouped[own], arithmetic.times(scope, poly, arithmetic.to_power(scope, grouped[own], -1))
    return {(): content(poly)}, scaled(poly, 1 / content(poly))


def square_factors(scope: Scope, poly: Poly) -> tuple[Poly, list[Term]]:
    factor, monic = _monic(scope, poly)
    parts = _square_parts(*by_word(monic)) if len(monic) == 1 else [term_of(monic)]
    return factor, parts


def explicit(scope: Scope, poly: Poly) -> list[list[Term]] | None:
    """The entries of a small matrix of fixed size, if it was written out or entries are wanted."""
    term = term_of(poly)
    count = value_of(scope.normal(sides(term)[0]))
    written_out = any(isinstance(part, Call) and part.name == words.SELECTOR for part in subterms(term))
    if count is None or count > _LARGEST_EXPLICIT_SIZE or not (written_out or scope.style.entries):
        return None
    places = [num(place + 1) for place in range(int(count))]
    return [[scope.tidy(Entry(term, row, column)) for column in places] for row in places]


def _cofactor(rows: list[list[Term]], i: int, j: int) -> Term:
    return mul(num((-1) ** (i + j)), laplace([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]]))


def laplace(rows: list[list[Term]]) -> Term:
    return add(*(mul(entry, _cofactor(rows, 0, j)) for j, entry in enumerate(rows[0]))) if rows else ONE


@rewrite("inverse")
def inverse(scope: Scope, poly: Poly) -> Poly:
    """(c A B)⁻¹ = B⁻¹ A⁻¹ / c for square A and B. A small explicit matrix is inverted by its adjugate, a
    diagonal one entry by entry.
    """
    if not poly:
        raise UnsupportedError("the zero matrix is inverted")
    if (rows := explicit(scope, poly)) is not None and sides(term_of(poly))[0] is num(len(rows)):
        adjugate = Blocks(
            tuple(tuple(_cofactor(rows, j, i) for j in range(len(rows))) for i in range(len(rows)))
        )
        return scope.normal(mul(power(laplace(rows), -1), adjugate))
    factor, parts = square_factors(scope, poly)
    result = arithmetic.to_power(scope, factor, -1)
    for part in reversed(parts):
        result = words.product(scope, result, _inverted(scope, part))
    return result


def _inverted(scope: Scope, part: Term) -> Poly:
    match part:
        case Identity():
            return scope.normal(part)
        case Pow(base, exponent) if exponent is MINUS_ONE:
            return scope.normal(base)
        case Fn("kron", factors) if all(sides(factor)[0] is sides(factor)[1] for factor in factors):
            return scope.normal(fn("kron", *(power(factor, -1) for factor in factors)))
    if diagonal := entries.diagonal_entry(scope, part):
        (row, entry), column = diagonal, scope.fresh(2)[1]
        return scope.normal(Table(row, column, div(fn("delta", row, column), entry), sides(part)))
    if scope.word_rules:
        mirror = fn("transpose", part)  # an orthogonal matrix
        if scope.normal(mul(mirror, part)) == single(Identity(sides(part)[0])):
            return scope.normal(mirror)
    return words.word(scope, (power(part, -1),))


def multiplied(grouped: dict[Word, Poly], letter: Term, end: int) -> Term:
    """A sum of words times the matrix that `letter` inverts: on the left at `end` 0, on the right at -1."""
    matrix, parts = children(letter)[0], []
    for own, factor in grouped.items():
        inward = own[::-1] if end else own
        rest = (Identity(sides(matrix)[0]), *inward[1:]) if own[end] is letter else (matrix, *inward)
        parts.append(mul(term_of(factor), *(rest[::-1] if end else rest)))
    return add(*parts)


@remembered
def _relation(scope: Scope, letter: Pow) -> tuple[Word, Poly, Poly] | None:
    """For W = P⁻¹ with P = c L + R: the greatest word L, 1/c, and -R/c."""
    poly = scope.normal(letter.base)
    grouped = by_word(poly)
    longest = max(map(len, grouped), default=0)
    for lead in sorted((own for own in grouped if len(own) == longest), key=relations.order, reverse=True):
        if (
            not isinstance(lead[0], Identity)
            and (rest := relations.solved_for(scope, poly, lead)) is not None
        ):
            return lead, arithmetic.to_power(scope, grouped[lead], -1), rest
    return None


@rewrite("cancel an inverse")
def cancelled(scope: Scope, own: Word) -> Poly | None:
    """P P⁻¹ = P⁻¹ P = I, solved for the greatest word of P. The square of a root √P is P."""
    for place, letter in enumerate(own):
        if not isinstance(letter, Pow) or len(own) < 2:
            continue
        before, after = own[:place], own[place + 1 :]
        if letter.exponent is HALF and after[:1] == (letter,):
            return words.spliced(scope, before, scope.normal(letter.base), after[1:])
        if not isinstance(letter.exponent, Num) and after[:1] == (letter.base,):
            return words.word(scope, (*before, letter.base, letter, *after[1:]))
        if not is_inverse(letter) or (relation := _relation(scope, letter)) is None:
            continue
        lead, scale, rest = relation
        if before[-len(lead) :] == lead:
            before = before[: -len(lead)]
            remainder = words.spliced(scope, before, rest, (letter, *after))
        elif after[: len(lead)] == lead:
            after = after[len(lead) :]
            remainder = words.spliced(scope, (*before, letter), rest, after)
        else:
            continue
        unit = words.word(scope, (*before, Identity(sides(letter)[0]), *after))
        return plus(arithmetic.times(scope, scale, unit), remainder)
    return None
