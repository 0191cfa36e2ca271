"""Points from the evaluator: for premises that no draw satisfies, and formulas such as integrals."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from derivations.arrays.layout.bounds import length
from derivations.arrays.layout.quantities import matrix_axes
from derivations.arrays.testing.inputs.plan import LARGE
from derivations.arrays.testing.inputs.points import Point, Points
from derivations.evaluate import Grid, samples, smallest_failure
from derivations.terms.nodes import Range, Term


def _lengths(grid: Grid) -> list[Term]:
    leading = [Range(low, high) for _, low, high in grid.axes]
    return [length(axis) for axis in (*leading, *matrix_axes(grid.term))]


class Solved:
    """`with_outputs`, each point also has the exact value of the formula."""

    def __init__(self, points: Points, with_outputs: bool) -> None:
        self._points, layout, specification = points, points.layout, points.wiring.specification
        self._quantities = [
            *points.data,
            *(it for it in points.wiring.given if it.is_defined and with_outputs),
        ]
        generals = map(points.program.general, self._quantities)
        self._inputs = [
            Grid(term, tuple((at, it.low, it.high) for at, it in axes)) for term, axes in generals
        ]
        self._outputs = []
        for output in specification.outputs if with_outputs else ():
            axes = specification.axes_of(output, list(points.open))
            # An axis is a dummy to the evaluator, and would not reach into a definition that holds it.
            term = layout.definitions.written_out(output.value) if axes else output.value
            self._outputs.append(
                Grid(term, tuple((at, points.open[at].low, points.open[at].high) for at in axes))
            )
        arrays = [*self._outputs, *self._inputs]
        numbers = [*(it.symbol for it in points.sizes), *(size for grid in arrays for size in _lengths(grid))]
        self._grids = list(dict.fromkeys([*arrays, *map(Grid, numbers)]))
        self._question = layout.claim, self._grids

    def _point(self, values: Sequence[Any]) -> Point:
        found, points = dict(zip(self._grids, values, strict=True)), self._points

        def array(grid: Grid) -> np.ndarray:
            """Nested lists do not tell the shape of an empty array, and give a vector two axes."""
            return np.array(found[grid], float).reshape([max(int(found[Grid(n)]), 0) for n in _lengths(grid)])

        sizes = {it.name: int(found[Grid(it.symbol)]) for it in points.sizes} | dict.fromkeys(
            points.leading, 1
        )
        leading = (None,) * len(points.leading)
        arrays = {
            it.name: array(grid)[(*leading, ...)]
            for it, grid in zip(self._quantities, self._inputs, strict=True)
        }
        is_extreme = any((abs(it) > LARGE).any() for it in arrays.values())
        return Point(sizes, arrays, is_extreme, [array(grid) for grid in self._outputs])

    def points(self) -> list[Point]:
        points = map(self._point, samples(*self._question, self._points.wiring.options.extremes))
        return [it for it in points if all(it.sizes[name] in n for name, n in self._points.axes.items() if n)]

    def smallest(self, fails: Callable[[Point], bool]) -> Point | None:
        extremes = self._points.wiring.options.extremes
        found = smallest_failure(*self._question, lambda values: fails(self._point(values)), extremes)
        return self._point(found) if found else None
