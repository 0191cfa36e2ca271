"""Points that satisfy the premises, a trial at each, and the smallest one that fails."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from derivations.arrays.comparison import Comparison
from derivations.arrays.layout.bounds import length
from derivations.arrays.layout.indices import new_index
from derivations.arrays.layout.quantities import Layout, Quantity, matrix_axes
from derivations.arrays.testing.parameters import match_parameters, name_of
from derivations.arrays.testing.trial import Trial
from derivations.errors import UnsupportedError
from derivations.evaluate import Grid, samples, smallest_failure
from derivations.terms.build import conjuncts, sub
from derivations.terms.nodes import Range, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import family, free_symbols

Point = dict[Grid, Any]
_LARGE = 30
_SQUARE = np.array([[1.0, 0.5], [0.75, 1.0]])


class Experiment:
    def __init__(
        self,
        function: Callable[..., Any],
        layout: Layout,
        inputs: Mapping[str, str],
        dtype: np.dtype,
        extremes: bool,
    ) -> None:
        self.function, self.layout, self.dtype, self.extremes = function, layout, dtype, extremes
        self.parameters = match_parameters(function, layout, inputs)
        self.given = [parameter.quantity for parameter in self.parameters]
        taken = {quantity.symbol for quantity in self.given}
        self.axes = {index: span for index, span in layout.indices.items() if index not in taken}
        self._reject_tied_axes()
        # An axis is a dummy to the sampler, and would not reach into a definition that holds it.
        term = layout.definitions.written_out(layout.value) if self.axes else layout.value
        value = Grid(term, tuple((index, span.low, span.high) for index, span in self.axes.items()))
        self.arrays = [value, *map(self._grid, self.given)]
        numbers = [*layout.sizes, *(size for grid in self.arrays for size in _lengths(grid))]
        self.grids = list(dict.fromkeys([*self.arrays, *map(Grid, numbers)]))
        self.points = [self._point(values) for values in samples(layout.claim, self.grids, extremes)]
        largest = max(np.max(np.abs(_array(point, value)), initial=0) for point in self.points)
        self.typical = min(1.0, float(largest)) or 1.0

    def _point(self, values: Sequence[Any]) -> Point:
        return dict(zip(self.grids, values, strict=True))

    def _reject_tied_axes(self) -> None:
        for premise in self.layout.claim.premises:
            for part in conjuncts(premise.statement):
                free = free_symbols(part).intersection(self.layout.indices)
                if isinstance(part, Rel) and len(free) > 1 and not free.isdisjoint(self.axes):
                    raise UnsupportedError(
                        f"${latex(part)}$ leaves holes in the result: let the function take these indices"
                    )

    def _grid(self, quantity: Quantity) -> Grid:
        symbol = quantity.symbol
        if symbol in self.layout.indices:
            return Grid(sub(symbol, self.layout.origin(symbol)))
        axes = tuple((new_index(), span.low, span.high) for span in quantity.spans)
        return Grid(symbol.but(indices=tuple(axis[0] for axis in axes)), axes)

    def trial(self, point: Point) -> Trial:
        values = [
            int(point[grid]) if self.layout.is_integer(quantity.symbol) else _array(point, grid)
            for quantity, grid in zip(self.given, self.arrays[1:], strict=True)
        ]
        expected = _array(point, self.arrays[0])
        return Trial(self.function, self.parameters, values, expected, self.dtype, self.typical)

    def takes_matrices(self, letters: Collection[Sym]) -> bool:
        """Whether the function takes square matrices for these numbers, and does not go entry by entry."""
        numbers = max(map(self.trial, self.points), key=lambda t: (t.largest_input < _LARGE, _variety(t)))
        filled = [
            value * _SQUARE if quantity.symbol in letters else value
            for quantity, value in zip(self.given, numbers.values, strict=True)
        ]
        whole, corner = replace(numbers, values=filled).outcome, numbers.outcome
        if isinstance(whole, Exception) or whole.dtype.kind != "f":
            return False
        if isinstance(corner, Exception):
            return True
        is_square = whole.shape == _SQUARE.shape and corner.shape == () and corner.dtype.kind == "f"
        return is_square and not np.allclose(whole[0, 0], corner, rtol=1e-2, equal_nan=True)

    def run(self) -> Comparison:
        trials = list(map(self.trial, self.points))
        if failed := [point for point, trial in zip(self.points, trials, strict=True) if trial.fault]:
            return self._failure(min(failed, key=self._total_size))
        if not (trials := [trial for trial in trials if trial.is_representable]):
            raise UnsupportedError(f"no value of the formula fits into {self.dtype}")
        # For show: a case that is small, but not trivial.
        shown = min(
            trials, key=lambda trial: (not trial.expected.any(), abs(_entries(trial) - 3 * len(self.given)))
        )
        error = max(trial.error for trial in trials)
        return Comparison(
            len(trials), error, self._sizes(self.points), shown.call, shown.got, str(shown.expected.tolist())
        )

    def _total_size(self, point: Point) -> int:
        return sum(int(point[Grid(size)]) for size in self.layout.sizes)

    def _failure(self, failed: Point) -> Comparison:
        def fails(values: Sequence[Any]) -> bool:
            point = self._point(values)
            return self._total_size(point) <= self._total_size(failed) and bool(self.trial(point).fault)

        shrunk = smallest_failure(self.layout.claim, self.grids, fails, self.extremes)
        point = self._point(shrunk) if shrunk and fails(shrunk) else failed
        trial, sizes = self.trial(point), self._sizes([point])
        message = f"{name_of(self.function)} {trial.fault}" + (f" at {sizes}" if sizes else "")
        case = trial.call, trial.got, str(trial.expected.tolist())
        return Comparison(len(self.points), trial.error, sizes, *case, message, tuple(self._notes(trial)))

    def _notes(self, trial: Trial) -> Iterator[str]:
        yield from self.layout.notes(self.given)
        absent = [
            q.name for q in self.layout.inputs if q not in self.given and not self.layout.is_integer(q.symbol)
        ]
        if absent and not any(quantity.is_defined for quantity in self.given):
            yield f"the formula also holds {', '.join(absent)}, which the function does not take"
        if trial.largest_input > _LARGE:
            yield "this may be an overflow; extremes=False leaves out large inputs"

    def _sizes(self, points: Sequence[Point]) -> str:
        described = []
        for size in self.layout.sizes:
            low, high = (end(point[Grid(size)] for point in points) for end in (min, max))
            name = self.layout.quantities[family(size)].name
            described.append(f"{name} = {low} to {high}" if low < high else f"{name} = {low}")
        return ", ".join(described)


def _lengths(grid: Grid) -> list[Term]:
    leading = [Range(low, high) for _, low, high in grid.axes]
    return [length(axis) for axis in (*leading, *matrix_axes(grid.term))]


def _array(point: Point, grid: Grid) -> np.ndarray:
    """Nested lists do not tell the shape of an empty array, and give a vector two axes."""
    return np.array(point[grid], float).reshape([max(int(point[Grid(size)]), 0) for size in _lengths(grid)])


def _variety(trial: Trial) -> int:
    return len({float(entry) for value in trial.values for entry in np.ravel(value)} - {0.0})


def _entries(trial: Trial) -> int:
    return sum(map(np.size, trial.values))
