"""`to_numpy`: a formula as a vectorised function whose source one can read."""

import operator
from collections.abc import Sequence
from functools import lru_cache, partial, update_wrapper
from inspect import signature
from typing import Any

import numpy as np

from derivations.arrays.compiler.source import executed, measured_sizes, source_of
from derivations.arrays.layout.bounds import coefficients, length
from derivations.arrays.layout.quantities import Layout, Quantity, read_layout
from derivations.arrays.layout.undeclared import Undeclared, missing_shapes
from derivations.read.inputs import as_premises
from derivations.terms.build import ONE, sub
from derivations.terms.nodes import Sym, Term


def to_numpy(formula: Any, assume: Any = (), *, arguments: Sequence[str] | None = None) -> "ArrayFunction":
    r"""Compile an expression, or the right side of an equation, given in LaTeX or SymPy.

    The function takes the formula's symbols in alphabetical order, or in the order of `arguments`. A free
    index is an axis of the result, unless it is listed in `arguments` or absent from the left side.

    >>> print(to_numpy(r"y_i = \sum_{j=1}^n W_{ij} x_j + b_i").source.splitlines()[-1])
        return W @ x + b
    """
    premises = as_premises(assume)
    layout = read_layout(formula, premises)
    return ArrayFunction(layout, Undeclared(formula, premises, layout), arguments)


class ArrayFunction:
    """Checks its arguments, and then runs `source`, which also stands alone."""

    def __init__(self, layout: Layout, undeclared: Undeclared, arguments: Sequence[str] | None) -> None:
        self._inputs = _inputs(layout, arguments)
        self.source = source_of(layout, self._inputs)
        self._run = executed(self.source)
        self.__signature__ = signature(self._run)
        update_wrapper(self, self._run)
        self._is_integer = [layout.is_integer(quantity.symbol) for quantity in self._inputs.values()]
        # A formula without subscripts or matrices acts on arrays entry by entry.
        is_scalar = not layout.sizes and not any(quantity.axes for quantity in self._inputs.values())
        check = partial(_check_meaning, undeclared) if is_scalar else partial(_check, layout)
        self._check = lru_cache(partial(check, list(self._inputs.values())))

    def __repr__(self) -> str:
        return self.source

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != len(self._inputs):
            args = self.__signature__.bind(*args, **kwargs).args
        values = list(map(_converted, args, self._is_integer))
        self._check(*[getattr(value, "shape", value) for value in values])
        # Entries that a condition leaves out may well be poles.
        with np.errstate(all="ignore"):
            return self._run(*values)


def _converted(value: Any, is_integer: bool) -> Any:
    if is_integer:
        return operator.index(value)
    array = np.asarray(value)
    return array if array.dtype.kind == "f" else array.astype(float, casting="same_kind")


def _check_meaning(undeclared: Undeclared, inputs: Sequence[Quantity], *given: Any) -> None:
    """Refuse to multiply entry by entry what may be meant as a product of matrices."""
    shapes = {q.symbol: shape for q, shape in zip(inputs, given, strict=True) if isinstance(shape, tuple)}
    if letters := undeclared.ambiguous({letter: len(shape) for letter, shape in shapes.items()}):
        found = [f"{q.name} has the shape {shapes[q.symbol]}" for q in inputs if q.symbol in letters]
        raise missing_shapes(" and ".join(found), letters)


def _check(layout: Layout, inputs: Sequence[Quantity], *given: Any) -> None:
    """Refuse shapes that NumPy would broadcast or cut short, and indices that it would wrap around.

    `given` holds the shape of each array and the value of each integer.
    """
    pairs = list(zip(inputs, given, strict=True))
    sizes: dict[Term, Any] = {ONE: 1} | {q.symbol: value for q, value in pairs if q.symbol in layout.sizes}
    for quantity, shape in (pair for pair in pairs if isinstance(pair[1], tuple)):
        wanted = [coefficients(length(axis)) for axis in quantity.axes]
        if len(shape) != len(wanted) or not all(map(partial(_fits, sizes=sizes), shape, wanted)):
            known = "".join(f", {s.name} = {value}" for s, value in sizes.items() if isinstance(s, Sym))
            wish = layout.described(quantity) + known
            raise ValueError(f"{quantity.name} has the shape {shape}, but {wish}")
    for index, value in (pair for pair in pairs if pair[0].symbol in layout.indices):
        origin, span = layout.origin(index.symbol), layout.indices[index.symbol]
        low, high = (_number(coefficients(sub(end, origin)), sizes) for end in (span.low, span.high))
        if (low is not None and value < low) or (high is not None and value > high):
            raise ValueError(f"{index.name} counts from 0 and must lie in {low}..{high}, not at {value}")


def _number(parts: dict[Term, Any], sizes: dict[Term, Any]) -> int | None:
    return (
        int(sum(count * sizes[atom] for atom, count in parts.items()))
        if parts.keys() <= sizes.keys()
        else None
    )


def _fits(found: int, wanted: dict[Term, Any], sizes: dict[Term, Any]) -> bool:
    """The first axis that a size measures sets that size."""
    unknown = [atom for atom in wanted if atom not in sizes]
    if len(unknown) == 1 and isinstance(unknown[0], Sym) and (found or wanted.get(ONE, 0) >= -1):
        rest = _number(wanted, {**sizes, unknown[0]: 0}) or 0
        sizes[unknown[0]] = (found - rest) // wanted[unknown[0]]
    number = _number(wanted, sizes)
    return number is None or max(number, 0) == found


def _inputs(layout: Layout, arguments: Sequence[str] | None) -> dict[str, Quantity]:
    measured = measured_sizes(layout)
    optional = {*measured, *(layout.indices if layout.left is None else layout.named)}
    needed = {quantity.name: quantity for quantity in layout.inputs if quantity.symbol not in optional}
    if arguments is None:
        return needed
    known = {quantity.name: quantity for quantity in layout.inputs}
    if unknown := [name for name in arguments if name not in known]:
        raise ValueError(f"the formula has no {', '.join(unknown)}; its symbols are {', '.join(known)}")
    if missing := [name for name in needed if name not in arguments]:
        raise ValueError(f"the arguments lack {', '.join(missing)}")
    return {name: known[name] for name in arguments}
