"""Reading the word of a monomial, and its letters. Nothing here rewrites."""

from collections.abc import Callable

from derivations.kernel.core.polynomials import Monomial, Poly, word_of
from derivations.terms.build import fn, mul
from derivations.terms.nodes import Mul, Term
from derivations.terms.shapes import shape_of, sides

Word = tuple[Term, ...]


def scalars_of(monomial: Monomial) -> Monomial:
    return tuple(factor for factor in monomial if not shape_of(factor[0]))


def letters(atom: Term) -> Word:
    return atom.args if isinstance(atom, Mul) else (atom,)


def letters_of(monomial: Monomial) -> Word:
    found = word_of(monomial)
    return letters(found) if found else ()


def by_word(poly: Poly) -> dict[Word, Poly]:
    """The scalar coefficient of each word. A scalar's word is empty."""
    grouped: dict[Word, Poly] = {}
    for monomial, coefficient in poly.items():
        grouped.setdefault(letters_of(monomial), {})[scalars_of(monomial)] = coefficient
    return grouped


def varying_part(monomial: Monomial, varies: Callable[[Term], bool]) -> tuple[Word, Word, Word]:
    """The word of a monomial as a fixed prefix, a middle and a fixed suffix. All empty if it is fixed."""
    own = letters_of(monomial)
    places = [place for place, letter in enumerate(own) if varies(letter)]
    return (
        (own[: places[0]], own[places[0] : places[-1] + 1], own[places[-1] + 1 :]) if places else ((), (), ())
    )


def rotations(own: Word) -> list[Word]:
    return [own[place:] + own[:place] for place in range(len(own))]


def is_square(matrix: Term) -> bool:
    return sides(matrix)[0] is sides(matrix)[1]


def squared_norm(matrix: Term) -> Term:
    return fn("tr", mul(fn("transpose", matrix), matrix))
