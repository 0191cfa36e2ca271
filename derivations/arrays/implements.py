"""`assert_implements`: a regression test that holds a function on arrays against its formula."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from derivations.arrays.comparison import Comparison
from derivations.arrays.entries import new_index
from derivations.arrays.layout import Layout, Quantity, read_layout
from derivations.arrays.parameters import match_parameters, name_of
from derivations.arrays.trial import Trial
from derivations.errors import UnsupportedError
from derivations.refute import Grid, samples, smallest_failure
from derivations.terms.build import ONE, conjuncts, sub
from derivations.terms.nodes import Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import free_symbols

_LARGE = 30


def assert_implements(
    function: Callable[..., Any],
    formula: Any,
    assume: Any = (),
    *,
    inputs: Mapping[str, str] | None = None,
    dtype: Any = np.float64,
    extremes: bool = True,
) -> Comparison:
    r"""Fail, with the smallest input that shows it, unless `function` computes `formula`.

    Parameters are matched to symbols by name, or by `inputs`, such as `{"weights": "w"}`. The arguments
    satisfy the premises and have the given `dtype`. `extremes=False` leaves out the large values that find
    overflows.

    >>> assert_implements(lambda x: x.mean(), r"\frac{1}{n} \sum_{i=1}^n x_i").passed
    True
    """
    __tracebackhide__ = True
    comparison = compare(function, formula, assume, inputs=inputs, dtype=dtype, extremes=extremes)
    if not comparison.passed:
        raise AssertionError(str(comparison))
    return comparison


def compare(
    function: Callable[..., Any],
    formula: Any,
    assume: Any = (),
    *,
    inputs: Mapping[str, str] | None = None,
    dtype: Any = np.float64,
    extremes: bool = True,
) -> Comparison:
    if not callable(function):
        raise TypeError(f"expected a function and then its formula, not {function!r}")
    if np.dtype(dtype).kind != "f":
        raise ValueError(f"dtype must be a floating-point type, not {np.dtype(dtype)}")
    return _Experiment(function, read_layout(formula, assume), inputs or {}, np.dtype(dtype), extremes).run()


class _Experiment:
    """A point lists the value of the formula, then the arguments, then the sizes."""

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
        term = layout.definitions.expanded(layout.value) if self.axes else layout.value
        value = Grid(term, tuple((index, span.low, span.high) for index, span in self.axes.items()))
        self.grids = [value, *map(self._grid, self.given), *map(Grid, layout.sizes)]
        self.points = samples(layout.claim, self.grids, extremes=extremes)
        sizes = [np.max(np.abs(np.array(point[0], float)), initial=0) for point in self.points]
        self.typical = min(1.0, float(max(sizes))) or 1.0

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
        return Grid(Sym(symbol.name, tuple(axis[0] for axis in axes), symbol.shape), axes)

    def trial(self, point: Sequence[Any]) -> Trial:
        values = [
            int(value) if self.layout.is_integer(q.symbol) else _array(value, q.symbol, len(q.spans))
            for q, value in zip(self.given, point[1:], strict=False)
        ]
        expected = _array(point[0], self.layout.value, len(self.axes))
        return Trial(self.function, self.parameters, values, expected, self.dtype, self.typical)

    def run(self) -> Comparison:
        trials = [trial for trial in map(self.trial, self.points) if trial.is_representable]
        if not trials:
            raise UnsupportedError(f"no value of the formula fits into {self.dtype}")
        if failed := next((trial for trial in trials if trial.fault), None):
            return self._failure(failed, len(trials))
        # For show: a case that is small, but not trivial.
        shown = min(
            trials, key=lambda trial: (not trial.expected.any(), abs(_entries(trial) - 3 * len(self.given)))
        )
        error = max(trial.error for trial in trials)
        return Comparison(
            len(trials), error, self._sizes(self.points), shown.call, shown.got, str(shown.expected.tolist())
        )

    def _failure(self, failed: Trial, cases: int) -> Comparison:
        point = smallest_failure(
            self.layout.claim, self.grids, lambda point: bool(self.trial(point).fault), extremes=self.extremes
        )
        trial, sizes = (self.trial(point), self._sizes([point])) if point else (failed, "")
        message = f"{name_of(self.function)} {trial.fault}" + (f" at {sizes}" if sizes else "")
        expected = str(trial.expected.tolist())
        return Comparison(
            cases, trial.error, sizes, trial.call, trial.got, expected, message, tuple(self._notes(trial))
        )

    def _notes(self, trial: Trial) -> Iterator[str]:
        yield from (self.layout.described(q) for q in self.given if q.axes or q.symbol in self.layout.indices)
        absent = [
            q.name for q in self.layout.inputs if q not in self.given and not self.layout.is_integer(q.symbol)
        ]
        if absent and not any(quantity.is_defined for quantity in self.given):
            yield f"the formula also holds {', '.join(absent)}, which the function does not take"
        if trial.largest_input > _LARGE:
            yield "this may be an overflow; extremes=False leaves out large inputs"

    def _sizes(self, points: Sequence[Sequence[Any]]) -> str:
        columns = zip(*(point[1 + len(self.given) :] for point in points), strict=True)
        return ", ".join(
            f"{self.layout.quantities[size.name, 0].name} = {min(seen)}"
            + f" to {max(seen)}" * (min(seen) < max(seen))
            for size, seen in zip(self.layout.sizes, columns, strict=True)
        )


def _array(value: Any, term: Term, leading: int) -> np.ndarray:
    """The sampler gives a vector two axes, and Python one."""
    array = np.array(value, float)
    if not shape_of(term) or array.ndim < leading + 2:
        return array
    return array.squeeze(tuple(leading + place for place, side in enumerate(sides(term)) if side is ONE))


def _entries(trial: Trial) -> int:
    return sum(map(np.size, trial.values))
