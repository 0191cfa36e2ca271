"""What the formula says at one point: the arguments for the code, its outputs and their gradients."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from derivations.arrays.layout.entries import entry
from derivations.arrays.layout.quantities import Quantity
from derivations.arrays.reference.derivative import Slopes
from derivations.arrays.reference.inexact import Inexact, whole
from derivations.arrays.reference.interpreter import Axis, Interpreter, TooLargeError
from derivations.arrays.testing.inputs.plan import STEPS
from derivations.arrays.testing.inputs.points import Point, Points
from derivations.arrays.testing.question.specification import Output
from derivations.evaluate.sampling import ESTIMATED_BITS
from derivations.terms.build import INFINITY
from derivations.terms.nodes import Big, Expect, Fn, Interval, Limit, Range, Rel, Sym, Term
from derivations.terms.traverse import children, family, free_symbols

Key = tuple[int, int | str]
"""A step, counted from 0, with the place of an output or the name of what a gradient is taken by."""


@dataclass(frozen=True)
class Case:
    """`arguments` are laid out as the values of the point are, with subscripts counted from 0."""

    point: Point
    arguments: Mapping[str, np.ndarray]
    expected: Mapping[Key, Inexact]
    overflows: bool = False


def weights(place: int, shape: Sequence[int]) -> np.ndarray:
    """For the output at `place`, in the sum whose gradient is taken. All ones would hide a softmax."""
    cycle = np.array([1.5, -0.75, 2.0, 0.5, -1.25, 1.0, -2.5])
    return cycle[(np.arange(int(np.prod(shape))) + place) % len(cycle)].reshape(shape)


def _has_value(found: Inexact) -> bool:
    return bool(np.isfinite(found.value).all() and np.isfinite(found.error).all())


class Expectation:
    def __init__(self, points: Points, differentiated: Sequence[Quantity]) -> None:
        self._points, self._differentiated = points, differentiated
        self._specification, self._layout = points.wiring.specification, points.layout
        self._given, self._reduction = points.wiring.given, points.wiring.options.reduction
        self._open = list(points.open)
        self._axes = [
            self._specification.axes_of(output, self._open) for output in self._specification.outputs
        ]
        parts = self._specification.parts
        is_estimated = any(isinstance(it, Limit | Expect | Interval) or it is INFINITY for it in parts)
        self._accuracy = 2.0**-ESTIMATED_BITS if is_estimated else 0.0
        self._slope = cache(self._slope_term)
        self.origins = {it.name: origin for it in self._given if (origin := self._origin(it)) is not None}

    def _origin(self, quantity: Quantity) -> Term | None:
        """The value that Python calls 0, for an index or for the labels of classes."""
        layout, key = self._layout, family(quantity.symbol)
        if quantity.symbol in layout.indices:
            return layout.origin(quantity.symbol)
        if key in layout.labels:
            return layout.labels[key].low
        domain = self._points.premises.domains[quantity.name]
        sizes = {it.symbol for it in self._points.sizes}
        if not (
            domain.is_integer
            and domain.lows
            and any(not free_symbols(high).isdisjoint(sizes) for high, _ in domain.highs)
        ):
            return None
        users = [
            it
            for it in self._specification.parts
            if any(isinstance(c, Sym) and family(c) == key for c in children(it))
        ]
        is_class = all(
            (isinstance(it, Rel) and it.op in ("=", "!=")) or (isinstance(it, Fn) and it.name == "delta")
            for it in users
        )
        return domain.lows[0][0] if is_class else None

    def case(self, point: Point) -> Case | None:
        """None where the formula has no value."""
        if point.known:
            at = self._points.interpreter(point.sizes, point.values)
            known = {(0, k): Inexact(it, self._accuracy * abs(it)) for k, it in enumerate(point.known)}
            return Case(point, dict(self._arguments(point, at)), dict[Key, Inexact](known.items()))
        expected: dict[Key, Inexact] = {}
        arguments, overflows = None, False
        for step, at in enumerate(self._steps(point)):
            for place, output in enumerate(self._specification.outputs):
                expected[step, place] = self._reduced(self._output(at, output, self._axes[place]))
                if not _has_value(expected[step, place]):
                    return None
            arguments = arguments or dict(self._arguments(point, at))
            overflows |= at.arithmetic.overflows
        if not all(np.isfinite(value).all() for value in (arguments or {}).values()):
            return None
        for quantity in self._differentiated:
            try:
                gradient = self._gradient(at, quantity)
            except TooLargeError:
                continue
            if _has_value(gradient):
                expected[0, quantity.name] = gradient
        return Case(point, arguments or {}, expected, overflows)

    def _steps(self, point: Point) -> Iterator[Interpreter]:
        """One interpreter for each step, or just one. The axis of the steps has length 1 in each."""
        points, recurrence = self._points, self._specification.recurrence
        if recurrence is None:
            at = points.interpreter(point.sizes, point.values)
            at.open(points.open)
            yield at
            return
        axis, carried = len(points.batch), dict[str, Inexact]()
        for step in range(point.sizes[STEPS]):
            values = {
                name: it.take([min(step, it.shape[axis] - 1)], axis) for name, it in point.values.items()
            }
            at = points.interpreter({**point.sizes, STEPS: 1}, values)
            if counter := self._layout.quantities.get(family(recurrence.counter)):
                at.give(counter, whole(np.full([1] * (axis + 1), recurrence.first + step)))
            for name, value in carried.items():
                at.give(self._specification.symbols[name], value)
            at.open(points.open)
            yield at
            carried = {
                name: self._whole(at, it)._replace(bulk=None)
                for name, it in self._specification.states.items()
            }

    def _whole(self, at: Interpreter, quantity: Quantity) -> Inexact:
        """A defined quantity, laid out as an input is."""
        rank = len(self._points.leading)
        without_open = (slice(None),) * rank + (0,) * len(self._open)
        return at.array(*at.program.general(quantity)).rearranged(lambda part: part[without_open])

    def _arguments(self, point: Point, at: Interpreter) -> Iterator[tuple[str, np.ndarray]]:
        for quantity in self._given:
            if (value := point.values.get(quantity.name)) is None:
                if quantity.is_defined:
                    value = self._whole(at, quantity).value
                else:
                    value = np.full([1] * len(self._points.leading), point.sizes.get(quantity.name, 0.0))
            origin = self.origins.get(quantity.name)
            yield quantity.name, value if origin is None else value - at.count(origin)

    def _arranged(self, at: Interpreter, found: Inexact, axes: Sequence[Sym]) -> Inexact:
        """With the axes of the batch and the output's own open indices at full length, and no others."""
        batch, rank = len(self._points.batch), len(self._points.leading)
        kept = [*range(batch), *(rank + self._open.index(index) for index in axes)]
        dropped = [k for k in range(len(at.root.lengths)) if k not in kept]
        rest = range(len(at.root.lengths), found.value.ndim)
        full = (*(at.root.lengths[k] for k in kept), *(found.value.shape[k] for k in rest))

        def arranged(part: np.ndarray) -> np.ndarray:
            part = part.transpose(*dropped, *kept, *rest)
            return np.broadcast_to(part.reshape(part.shape[len(dropped) :]), full)

        return found.rearranged(arranged)

    def _output(self, at: Interpreter, output: Output, axes: Sequence[Sym]) -> Inexact:
        found = self._arranged(at, at.array(output.value), axes)
        match output.value:
            case Big("argmax" | "argmin", _, Range(low)):
                return found._replace(value=found.value - at.count(low))
        return found

    def _reduced(self, found: Inexact) -> Inexact:
        if self._reduction not in ("mean", "sum"):
            return found
        total = self._points.arithmetic().total(found.rearranged(np.ravel), 0).rearranged(lambda it: it[0])
        count = found.value.size if self._reduction == "mean" else 1
        return Inexact(total.value / count, total.error / np.float64(count))

    def _slope_term(self, output: Output, quantity: Quantity) -> tuple[Term, tuple[Axis, ...]]:
        program = self._points.program
        general, subscripts = program.general(quantity)
        (by, sides), (body, own) = program.entries(general), program.entries(output.value)
        return Slopes(entry(by), self._layout.definitions).of(body), (*own, *subscripts, *sides)

    def _gradient(self, at: Interpreter, quantity: Quantity) -> Inexact:
        value = error = np.float64(0)
        for place, output in enumerate(self._specification.outputs):
            slopes = self._arranged(at, at.array(*self._slope(output, quantity)), self._axes[place])
            shape = slopes.value.shape[: slopes.value.ndim - len(quantity.axes)]
            if self._reduction in ("mean", "sum"):
                weight = np.full(
                    shape, weights(place, ()) / (np.prod(shape) if self._reduction == "mean" else 1)
                )
            else:
                weight = weights(place, shape)
            weight = weight.reshape(shape + (1,) * len(quantity.axes))
            summed = tuple(range(sum(self._points.varies(quantity)), len(shape)))
            value = value + (weight * slopes.value).sum(summed)
            # The chain rule rounds once more on the way back, and in another order.
            error = error + (abs(weight) * 2 * (slopes.error + at.arithmetic.unit * slopes.size)).sum(summed)
        return Inexact(np.asarray(value), error)
