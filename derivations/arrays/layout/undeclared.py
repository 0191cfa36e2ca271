"""Letters that were read as numbers for want of a declaration, though they may be meant as matrices."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

from derivations.arrays.layout.quantities import Layout
from derivations.errors import DerivationsError
from derivations.read.inputs import read_expression
from derivations.terms.build import divisor_of, factors_of, is_fn
from derivations.terms.claim import Claim
from derivations.terms.nodes import Define, Mul, Pow, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, subterms

_VECTOR, _MATRIX = r" \in \mathbb{R}^{2}", r" \in \mathbb{R}^{2 \times 2}"


class MissingShapesError(DerivationsError, ValueError):
    """The formula has one meaning for numbers and another for matrices."""


def missing_shapes(doubt: str, letters: Sequence[Sym]) -> MissingShapesError:
    first = latex(letters[0])
    return MissingShapesError(
        f"{doubt}, but the formula does not give the shape of {' or '.join(map(latex, letters))}. "
        rf'Add shapes to assume, such as r"{first} \in \mathbb{{R}}^{{m \times n}}" for a matrix, '
        rf'r"{first} \in \mathbb{{R}}^n" for a vector, or r"{first} \in \mathbb{{R}}" for numbers'
    )


class Undeclared:
    """Each method gives the letters that need a shape, or none. A SymPy `Symbol` is a number by its type."""

    def __init__(self, formula: Any, assume: Sequence[Any], layout: Layout) -> None:
        self._formula, self._assume, self._layout = formula, assume, layout

    @cached_property
    def _parts(self) -> list[Term]:
        is_latex = isinstance(self._formula, str)
        return list(subterms(self._layout.definitions.written_out(self._layout.value))) if is_latex else []

    @cached_property
    def letters(self) -> frozenset[Sym]:
        layout = self._layout
        numbers = [q.symbol for q in layout.inputs if not q.axes and not layout.is_integer(q.symbol)]
        return frozenset(letter for letter in numbers if self._parts and not self._is_declared(letter))

    def _is_declared(self, letter: Sym) -> bool:
        """Whether a premise, such as T > 0, leaves no room for a matrix."""
        name = latex(letter)
        return any(
            not _claim(name, [premise, name + _MATRIX])
            and (alone := _claim(name, [premise]))
            and not any(isinstance(each.statement, Define) for each in alone.premises)
            for premise in self._assume
        )

    def _products(self) -> Iterator[list[Term]]:
        for part in self._parts:
            if isinstance(part, Mul):
                yield [factor for factor in factors_of(part) if not divisor_of(factor)]

    def written_as_matrices(self) -> list[Sym]:
        """A capital before a small letter, as in W x."""
        for left, right in (pair for factors in self._products() for pair in pairwise(factors)):
            if isinstance(left, Sym) and isinstance(right, Sym) and left.parts.is_capital:
                if not right.parts.is_capital and {left, right} <= self.letters:
                    return [left, right]
        return []

    def ambiguous(self, dimensions: Mapping[Sym, int]) -> list[Sym]:
        """Where arrays of these `dimensions` give one result entry by entry, and another as matrices."""
        for group in self._combined({letter for letter, count in dimensions.items() if count}):
            if max(dimensions[letter] for letter in group) > 1:
                if len(group) > 1 or group[0].parts.is_capital:
                    return group
            elif len(group) > 1 and _claim(self._formula, [*self._assume, *_vectors(group)]):
                return group  # a dot product, since two columns side by side do not fit
        return []

    def _combined(self, arrays: set[Sym]) -> Iterator[list[Sym]]:
        """The undeclared `arrays` in each product, power or pair of bars."""

        def within(term: Term) -> list[Sym]:
            found = free_symbols(term) & arrays
            return sorted(found and found & self.letters, key=latex)

        for factors in self._products():
            for left, right in combinations(filter(None, map(within, factors)), 2):
                yield list(dict.fromkeys(left + right))
        for part in self._parts:
            inner = part.base if isinstance(part, Pow) else part.args[0] if is_fn(part, "abs") else None
            yield from ([letter] for letter in (within(inner) if inner else ()))


def _vectors(letters: Sequence[Sym]) -> list[str]:
    return [latex(letter) + _VECTOR for letter in letters]


def _claim(formula: str, assume: Sequence[Any]) -> Claim | None:
    try:
        return read_expression(formula, assume)[1]
    except DerivationsError:
        return None
