"""The edits that put back a factor or a term that was left out."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from derivations.explain.edits import (
    Edit,
    Place,
    Slip,
    factors_of,
    fits,
    is_matrix,
    product_of,
    scaled,
    with_children,
)
from derivations.explain.vocabulary import Vocabulary
from derivations.terms.build import MINUS_ONE, ONE, ZERO, add, power, summands_of
from derivations.terms.nodes import Add, Expect, Logic, Mul, Num, Pow, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, size

_MAX_PIECES = 10


def _without_number(term: Term) -> Term:
    return product_of([factor for factor in factors_of(product_of([term])) if not isinstance(factor, Num)])


class Omissions:
    """What is missing is built from the pieces of the claim. Its coefficient is measured, not guessed."""

    def __init__(
        self, places: list[Place], words: Vocabulary, amount: Callable[[Term], Fraction | None]
    ) -> None:
        self.places, self.words, self.amount = [place for place in places if place.side], words, amount
        self.summands = [place for place in self.places if place.is_summand or place.is_side]
        self._free = free_symbols(places[0].term).union(words.sizes, words.indices)
        self._free |= {atom for atom in words.atoms if isinstance(atom, Sym) and not atom.indices}

    def _in_scope(self, terms: list[Term], place: Place) -> list[Term]:
        free = self._free.union(place.dummies)
        return [term for term in dict.fromkeys(terms) if free_symbols(term) <= free]

    def _pieces(self, place: Place) -> list[Term]:
        """Smallest first."""
        arrays = [atom for atom in self.words.atoms if isinstance(atom, Sym) and len(atom.indices) == 1]
        pieces = [other.term for other in self.places if not isinstance(other.term, Rel | Logic | Num | Mul)]
        pieces += [*self.words.atoms, *map(Expect, self.words.random)]
        pieces += [
            with_children(array, [index])
            for array in arrays
            for index in (*place.dummies, *self.words.indices)
        ]
        return sorted(self._in_scope(pieces, place), key=size)

    def numbers(self) -> Iterator[Edit]:
        for place in self.summands:
            if amount := self.amount(place.put(scaled(place.term, 2))):
                yield Slip.FACTOR, place, scaled(place.term, 1 + amount)

    def factors(self) -> Iterator[Edit]:
        for place in self.summands:
            # Dividing a term by itself, or replacing a side by the other, mends nothing.
            for piece in self._pieces(place)[: 0 if place.is_side and place.term is ONE else _MAX_PIECES]:
                for factor in (piece,) if piece is place.term else (piece, Pow(piece, MINUS_ONE)):
                    yield Slip.MISSING, place, product_of([factor, place.term])
                    if is_matrix(piece) and is_matrix(place.term):
                        yield Slip.MISSING, place, product_of([place.term, factor])

    def terms(self) -> Iterator[Edit]:
        """A dropped term is 1, a piece or a term of the claim, or a product of pieces."""
        alone = [place for place in self.summands if not isinstance(place.around, Add)]
        sums = [place for place in self.places if isinstance(place.term, Add) or place in alone]
        sums.sort(key=lambda place: not place.is_side)
        others = [_without_number(place.term) for place in self.summands]
        for place in sums:
            for extra in self._in_scope([ONE, *self._pieces(place), *others], place):
                yield from self._added(place, extra)
        for place in sums:
            pieces = self._pieces(place)[:_MAX_PIECES]
            for a, b in combinations_with_replacement(pieces, 2):
                powers = [Pow(base, count) for base, count in ((a, b), (b, a)) if count in self.words.sizes]
                for extra in [power(a, 2), power(a, 3)] if a is b else [Mul((a, b)), *powers]:
                    yield from self._added(place, extra)

    def _added(self, place: Place, extra: Term) -> Iterator[Edit]:
        if extra is place.term or extra is ZERO or not fits(Add((place.term, extra))):
            return
        amounts: list[Fraction | None] = [Fraction(1), Fraction(-1)]
        if place.is_side:
            amounts = [self.amount(place.put(add(place.term, extra)))]
        for amount in filter(None, amounts):
            yield Slip.MISSING, place, add(*summands_of(place.term), scaled(extra, amount))
