"""The identities for the inverse of a sum of matrices."""

from collections.abc import Iterator
from itertools import permutations

from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.moves.matrices import inverse, scalar_and_word
from derivations.explain.calculation.pieces import difference, led_by, summands
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import ONE, add, divisor_of, mul
from derivations.terms.nodes import Identity, Mul, Pow, Term
from derivations.terms.shapes import shape_of, sides

_WOODBURY = r"$(A + U C V)^{-1} = A^{-1} - A^{-1} U (C^{-1} + V A^{-1} U)^{-1} V A^{-1}$"


def _updates(term: Term) -> Iterator[tuple[Term, list[Term]]]:
    """A and the factors of B, if `term` is the inverse of A + B."""
    parts = summands(matrix) if shape_of(term) and (matrix := divisor_of(term)) else []
    for first, second in permutations(parts) if len(parts) == 2 else ():
        scalar, word = scalar_and_word(second)
        if scalar is ONE:
            yield first, word


@move(Pow, cost=1.5)
def _woodbury(term: Pow, _: Setting) -> Iterator[Rewrite]:
    for a, word in _updates(term):
        if len(word) == 3 and len(set(sides(word[1]))) == 1:
            (u, c, v), b = word, inverse(a)
            new = difference(b, mul(b, u, inverse(add(inverse(c), mul(v, b, u))), v, b))
            yield Rewrite(new, f"Woodbury's identity {_WOODBURY}")


@move(Mul, say=r"$(U V + \lambda I)^{-1} U = U (V U + \lambda I)^{-1}$")
def _push_through(term: Mul, setting: Setting) -> Iterator[Term]:
    """Unless the step is that identity."""
    scalar, word = scalar_and_word(term)
    for place, matrix in enumerate(word[:-1]) if term not in setting.ends else ():
        for ridge, pair in _updates(matrix):
            weight, rest = scalar_and_word(ridge)
            if len(pair) == 2 and pair[0] is word[place + 1] and [*map(type, rest)] == [Identity]:
                u, v = pair
                moved = inverse(add(mul(v, u), mul(weight, Identity(sides(u)[1]))))
                yield led_by(scalar, *word[:place], u, moved, *word[place + 2 :])
