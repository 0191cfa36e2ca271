"""From a point at which a function fails to a smaller and plainer one."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from derivations.arrays.testing.inputs.plan import STEPS
from derivations.arrays.testing.inputs.points import Point, Points

_MOST_TRIALS, _MOST_ENTRIES = 400, 40
_PLAIN = (0.0, 1.0, -1.0, 2.0)


def _rounded(array: np.ndarray, digits: int) -> np.ndarray:
    return np.array([float(f"{it:.{digits}g}") for it in array.flat]).reshape(array.shape)


def _plainness(array: np.ndarray) -> float:
    """Lower is plainer. Of two orders, the one that begins more plainly."""
    ranks = (_PLAIN.index(it) if it in _PLAIN else 4 + len(repr(it)) for it in array.ravel().tolist())
    return sum(rank * (1 + 0.01 / place) for place, rank in enumerate(ranks, 1))


class Shrinker:
    def __init__(self, points: Points, point: Point, fails: Callable[[Point], bool]) -> None:
        self._points, self.point, self._fails, self._trials = points, point, fails, _MOST_TRIALS

    def _accepts(self, sizes: Mapping[str, int], values: Mapping[str, np.ndarray]) -> bool:
        self._trials -= 1 + sizes.get(STEPS, 0) // 16
        point = self._points.conformed(sizes, values, self.point.is_extreme) if self._trials > 0 else None
        if point is None:
            return False
        if sizes == self.point.sizes and self._cost(point) >= self._cost(self.point):
            return False
        if is_failing := self._fails(point):
            self.point = point
        return is_failing

    def _cost(self, point: Point) -> float:
        return sum(map(_plainness, point.values.values()))

    def _cut(self, name: str, length: int) -> bool:
        """Keep the first entries, or else the last."""
        sizes = {**self.point.sizes, name: length}
        for keeps_last in (False, True):
            values = {}
            for quantity in self._points.data:
                old, shape = self.point.values[quantity.name], self._points.shape(quantity, sizes)
                if any(new > was for new, was in zip(shape, old.shape, strict=True)):
                    return False
                cuts = [
                    slice(was - new, None) if keeps_last else slice(new)
                    for new, was in zip(shape, old.shape, strict=True)
                ]
                values[quantity.name] = old[(*cuts, ...)]
            if self._accepts(sizes, values):
                return True
        return False

    def _shorten(self) -> None:
        for name in (name for name, allowed in self._points.axes.items() if not allowed):
            now = self.point.sizes[name]
            lengths = (*range(1, 8), *(2**power + 1 for power in range(3, 14)))
            any(self._cut(name, length) for length in lengths if length < now)
            step = self.point.sizes[name] // 2
            while step and self.point.sizes[name] > 7:
                if step >= self.point.sizes[name] or not self._cut(name, self.point.sizes[name] - step):
                    step //= 2

    def _variants(self, name: str) -> Iterator[np.ndarray]:
        """Each is made from the array as it then is."""
        shape = self.point.values[name].shape
        yield from (np.full(shape, value) for value in _PLAIN[:2])
        yield np.asarray(np.rint(self.point.values[name]) + 0.0)
        yield from (_rounded(self.point.values[name], digits) for digits in (1, 2, 4))
        for at in np.ndindex(shape) if np.prod(shape) <= _MOST_ENTRIES else ():
            for value in (
                *_PLAIN,
                *(_rounded(self.point.values[name][(*at, ...)], digits) for digits in (1, 3)),
            ):
                array = self.point.values[name].copy()
                array[at] = value
                yield array
        yield np.asarray(np.flip(self.point.values[name]))

    def shrunk(self) -> Point:
        for _ in range(2):
            self._shorten()
            for name in (it.name for it in self._points.data if it.name not in self._points.wiring.fixed):
                for array in self._variants(name):
                    if _plainness(array) < _plainness(self.point.values[name]):
                        self._accepts(self.point.sizes, {**self.point.values, name: array})
        return self.point
