"""Determinants."""

from derivations.kernel.core import arithmetic, facts
from derivations.kernel.core.polynomials import UNIT, Poly, is_guarded, matrix_shape, term_of
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories.matrices import entries, inverses, relations, words
from derivations.kernel.theories.matrices.letters import Word, by_word, is_square
from derivations.kernel.theories.powers import laws
from derivations.terms.build import MINUS_ONE, ONE, TRUE, ZERO, add, div, fn, mul, power, sub
from derivations.terms.nodes import Big, Fn, Identity, Pow, Property, Range, Term
from derivations.terms.shapes import sides
from derivations.terms.traverse import children, plainness, sort_key


def _det(matrix: Term) -> Term:
    return fn("det", matrix)


@lowers("det")
@rewrite("determinant")
def _determinant(scope: Scope, term: Fn) -> Poly:
    """det(c A B) = cⁿ det A det B for square A and B, det Aᵀ = det A, the product of a diagonal, and
    Laplace's expansion.
    """
    poly = scope.normal(term.args[0])
    if not matrix_shape(poly):
        return poly
    if (rows := inverses.explicit(scope, poly)) is not None:
        return scope.normal(inverses.laplace(rows))
    if (by_blocks := _by_schur(scope, poly)) is not None:
        return scope.normal(by_blocks)
    factor, parts = inverses.square_factors(scope, poly)
    scale = laws.raised_to(scope, factor, scope.normal(sides(term.args[0])[0]))
    return arithmetic.times(scope, scale, *(_irreducible(scope, part) for part in parts))


def _irreducible(scope: Scope, part: Term) -> Poly:
    match part:
        case Identity():
            return UNIT
        case Pow(base, exponent) if exponent is MINUS_ONE or facts.is_integer(scope, scope.normal(exponent)):
            return scope.normal(Pow(_det(base), exponent))
        case Fn("kron", (a, b)) if is_square(a) and is_square(b):
            return scope.normal(mul(Pow(_det(a), sides(b)[0]), Pow(_det(b), sides(a)[0])))
    grouped = by_word(scope.normal(part))
    if len(grouped) > 1 and not is_guarded(scope.normal(part)):
        if simpler := _by_common_end(scope, grouped) or _by_sylvester(scope, grouped):
            return scope.normal(simpler)
    if diagonal := entries.diagonal_entry(scope, part):
        return scope.normal(Big("product", diagonal[0], Range(ONE, sides(part)[0]), TRUE, diagonal[1]))
    mirror = scope.normal(fn("transpose", part))
    spellings = [part, term_of(mirror)] if inverses.square_factors(scope, mirror)[0] == UNIT else [part]
    return arithmetic.atom(scope, _det(min(spellings, key=plainness)))


def _joined(grouped: dict[Word, Poly]) -> Term:
    return add(*(mul(term_of(factor), *own) for own, factor in grouped.items()))


@rewrite("square factor of a sum")
def _by_common_end(scope: Scope, grouped: dict[Word, Poly]) -> Term | None:
    """det(A B + A C) = det A det(B + C) and det(A⁻¹ B + C) = det(B + A C) / det A, on either side."""
    for end in (0, -1):
        ends = sorted({own[end] for own in grouped}, key=sort_key)
        if len(ends) == 1 and is_square(ends[0]):
            unit = (Identity(sides(ends[0])[0]),)
            rest = {(own[:-1] if end else own[1:]) or unit: factor for own, factor in grouped.items()}
            return mul(_det(ends[0]), _det(_joined(rest)))
        for letter in filter(inverses.is_inverse, ends):
            return div(_det(inverses.multiplied(grouped, letter, end)), _det(children(letter)[0]))
    return None


@rewrite("determinant lemma")
def _by_sylvester(scope: Scope, grouped: dict[Word, Poly]) -> Term | None:
    """det(A + U V) = det A · det(I + V A⁻¹ U) for an invertible A."""

    def rank(own: Word) -> tuple[bool, str, tuple[int, str]]:
        size = sides(own[0])[0]
        return size is not ONE, sort_key(size), plainness(mul(*own))

    for own in sorted(grouped, key=relations.order, reverse=True):
        others = {other: factor for other, factor in grouped.items() if other is not own}
        scalar = all(isinstance(other[0], Identity) for other in others)
        turns = [
            (own[n:], own[:n])
            for n in range(1, len(own))
            if scalar or sides(own[n])[0] is not sides(own[0])[0]
        ]
        back, front = min(turns, key=lambda turn: rank(turn[0] + turn[1]), default=(own, ()))
        rest = _joined(others)
        if rank(back + front) < rank(own) and facts.holds(scope, Property("invertible", (rest,))):
            update = mul(term_of(grouped[own]), *back, power(rest, -1), *front)
            return mul(_det(rest), _det(add(Identity(sides(back[0])[0]), update)))
    return None


@rewrite("Schur complement")
def _by_schur(scope: Scope, poly: Poly) -> Term | None:
    """For blocks A, B, C, D: det A det D if B or C is 0, and det A det(D - C A⁻¹ B) if A is invertible."""
    parts = next(filter(None, (words.selectors_like(own[0]) for own in by_word(poly))), [])
    if len(parts) != 2:
        return None
    a, b, c, d = (scope.tidy(mul(fn("transpose", s), term_of(poly), t)) for s in parts for t in parts)
    if ZERO in (b, c):
        return mul(_det(a), _det(d))
    for pivot, other, below, beside in ((a, d, c, b), (d, a, b, c)):
        if facts.holds(scope, Property("invertible", (pivot,))):
            return mul(_det(pivot), _det(sub(other, mul(below, power(pivot, -1), beside))))
    return None
