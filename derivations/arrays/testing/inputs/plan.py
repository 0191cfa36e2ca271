"""Which sizes and which kinds of values a function is tried on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import cycle, islice, product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from derivations.arrays.testing.inputs.constants import neighbours
from derivations.arrays.testing.question.options import Options
from derivations.arrays.testing.question.precision import DOUBLE, Precision

Shape = tuple[int, ...]
Pool = Callable[[Generator, Shape], np.ndarray]
STEPS = "steps"
LARGE = 30
"""A value above this, or below its inverse square, is extreme."""
# Just past each usual size of a block, and some whole numbers of blocks.
_LONG = (8, 13, 32, 33, 67, 128, 131, 259, 1031)
_MOST_ALONE, _MOST_AT_CONSTANTS = 28, 64


def _listed(*values: float) -> Pool:
    return lambda rng, shape: np.asarray(values, float)[rng.integers(len(values), size=shape)]


def _normal(scale: float, centre: float = 0) -> Pool:
    return lambda rng, shape: centre + scale * rng.standard_normal(shape)


def _uniform(low: float, high: float) -> Pool:
    return lambda rng, shape: rng.uniform(low, high, shape)


def _constant(rng: Generator, shape: Shape) -> np.ndarray:
    return np.full(shape, rng.uniform(0.1, 3))


def _ends(rng: Generator, shape: Shape) -> np.ndarray:
    """The last entries matter most, so that a dropped one shows even in half precision."""
    values = rng.standard_normal(shape) / 64
    for axis in (axis for axis, length in enumerate(shape) if length > 7):
        np.moveaxis(values, axis, 0)[-1] *= 256
    return values


def _ascending(rng: Generator, shape: Shape) -> np.ndarray:
    return np.sort(rng.standard_normal(shape), axis=None).reshape(shape)


def _around(value: float, rng: Generator, shape: Shape) -> np.ndarray:
    """Some entries are `value`, beside zeros, ordinary entries, or others of that size."""
    others = rng.standard_normal(shape) * (0, 1, value)[rng.integers(3)]
    order = rng.random(shape)
    return np.where(order <= order.min(initial=1) + rng.choice((0, 0.5, 1)), value, others)


ORDINARY, UNIT = _normal(1.5), _uniform(0.05, 0.95)
_ZEROS, _TIES = _listed(0), _listed(-2, -1, -1, 0, 1, 1, 2, 3)
_MODERATE = (_TIES, UNIT, _normal(6), _uniform(-3, -0.1), _listed(0, 0.25, 0.5, 1, -0.5, 1.5), _uniform(1, 4))
_DEGENERATE = (
    _ZEROS,
    _listed(1),
    _constant,
    _listed(0, 0, 0, 1, -1, 2.5),
    _listed(0, 1),
    _ascending,
    _normal(0.02),
)
_HUGE = _listed(-1000, -750, -120, -17, 9, 40, 110, 800, 1000)


class Recipe(NamedTuple):
    """How to draw one point. The quantities without one of the `pools` draw from the `usual` one."""

    sizes: Mapping[str, int]
    usual: Pool = ORDINARY
    pools: Mapping[str, Pool] = {}
    is_extreme: bool = False


class Plan:
    """`axes` maps each size to the values that it may take, or to nothing if it is free."""

    def __init__(
        self, axes: Mapping[str, Sequence[int]], data: Sequence[str], precision: Precision, options: Options
    ) -> None:
        self._axes, self._data, self._precision, self._options = axes, data, precision, options
        self._rng = np.random.default_rng(options.seed)

    def _sizes(self, chosen: Mapping[str, int] = {}) -> dict[str, int]:
        """The other axes are short and unequal, since a wrong axis hides among equal ones."""
        free = [
            name for name, values in self._axes.items() if name not in chosen and not values and name != STEPS
        ]
        lengths = [n for n in range(2, 9) if n not in chosen.values()][: max(len(free), 3)]
        sizes = (
            {STEPS: 2}
            | dict(zip(free, cycle(self._rng.permutation(lengths).tolist()), strict=False))
            | {**chosen}
        )
        return {
            name: sizes[name] if not values or sizes.get(name) in values else int(self._rng.choice(values))
            for name, values in self._axes.items()
        }

    def probes(self) -> Iterator[Recipe]:
        """Points on which a function that is called in the right way should not raise."""
        sizes = self._sizes()
        yield from (Recipe(sizes, pool) for pool in (ORDINARY, UNIT, ORDINARY))
        yield from (Recipe(self._sizes(), pool) for pool in (*_MODERATE, *_MODERATE))

    def _short(self) -> Iterator[Recipe]:
        pools = cycle((ORDINARY, _TIES, ORDINARY, UNIT, ORDINARY))
        for length in (1, 2, 3, 4, 6):
            yield from (
                Recipe(self._sizes(dict.fromkeys(self._axes, length)), pool) for pool in (ORDINARY, _TIES)
            )
        for name, values in self._axes.items():
            for length in values or range(1, 8):
                yield Recipe(self._sizes({name: length}), next(pools))
        for pool in (*_MODERATE, *_DEGENERATE, ORDINARY, *_MODERATE[:3]) * (1 if self._axes else 3):
            yield Recipe(self._sizes(), pool)
        yield from self._alone((_ZEROS, _constant, _normal(6), _TIES), False)

    def _alone(self, pools: Sequence[Pool], is_extreme: bool) -> Iterator[Recipe]:
        """One quantity is unusual, and the others are not."""
        pairs = product(pools, self._data) if len(self._data) > 1 else ()
        for pool, name in islice(pairs, _MOST_ALONE):
            yield Recipe(self._sizes(), ORDINARY, {name: pool}, is_extreme)

    def _long(self, constants: Sequence[float]) -> Iterator[Recipe]:
        free = [name for name, values in self._axes.items() if not values]
        counts = [int(value) for value in constants if value.is_integer() and 7 < value <= 20_000][:4]
        named = [length for count in counts for length in (count, count + 1, 2 * count + 3)]
        for name in free:
            lengths = (12, 40, *(n for n in named if n < 1100)) if name == STEPS else (*_LONG, *named)
            for length in dict.fromkeys(lengths):
                yield Recipe(self._sizes({name: length}), ORDINARY)
                if self._precision.is_half or length == 67:
                    yield Recipe(self._sizes({name: length}), _ends)
        for start in (9, 33) if len(free) > 1 else ():
            yield Recipe(self._sizes({name: start + 2 * k for k, name in enumerate(free) if name != STEPS}))
        yield from (Recipe(self._sizes({name: 0}), ORDINARY) for name in free)

    def _at(self, constants: Sequence[float]) -> Iterator[Recipe]:
        least, most = (
            (1e-18, 1e9)
            if self._precision is DOUBLE
            else (1e-3, 1e3)
            if self._precision.is_half
            else (1e-9, 1e5)
        )
        values = [value for value in neighbours(list(constants)) if least <= abs(value) <= most]
        targets = [None, *self._data[:6]] if len(self._data) > 1 else [None]
        turns = (
            (value, targets[(k + turn) % len(targets)], turn)
            for turn in range(max(len(targets), 4))
            for k, value in enumerate(values)
        )
        for value, name, turn in islice(turns, _MOST_AT_CONSTANTS):
            pool, is_extreme = partial(_around, value), not LARGE**-2 < abs(value) <= LARGE
            usual = pool if name is None else (ORDINARY, _ZEROS)[(turn + int(self._rng.integers(2))) % 2]
            yield Recipe(self._sizes(), usual, {name: pool} if name else {}, is_extreme)

    def _extreme(self) -> Iterator[Recipe]:
        small = (2**-6,) if self._precision.is_half else (1e-4, 1e-7)
        offset = self._precision.eps**-0.4 if self._options.stable else 900
        tiny = [*map(_normal, small), _normal(small[0], 1)]
        large = [_HUGE, _normal(1, -offset), _normal(1, offset), _normal(40)]
        mixed = _listed(-1000, -40, -1.25, -small[0], small[-1], 0.75, 2.5, 110, 800)
        for pool in (*large, *tiny, mixed, _HUGE) * (1 if self._axes else 3):
            yield Recipe(self._sizes(), pool, is_extreme=True)
        yield from self._alone((_HUGE, *tiny[-2:], *large[1:3]), True)

    def recipes(self, constants: Sequence[float], most_shapes: int) -> list[Recipe]:
        """The ordinary ones come first, so that a plain fault is not taken for an overflow."""
        found = [*self._short(), *self._long(constants), *self._at(constants), *self._extreme()]
        found = [recipe for recipe in found if self._options.extremes or not recipe.is_extreme]
        if most_shapes:
            found = list(self._with_few_shapes(found, most_shapes))
        return sorted(found, key=lambda recipe: recipe.is_extreme)

    def _with_few_shapes(self, recipes: Sequence[Recipe], most: int) -> Iterator[Recipe]:
        usual = self._sizes()
        long = [self._sizes({name: 131}) for name in self._axes if name != STEPS]
        shapes = [self._sizes(dict.fromkeys(self._axes, 1)), self._sizes(dict.fromkeys(self._axes, 3)), *long]
        yield from (Recipe(sizes, pool) for sizes in shapes[: most - 1] for pool in (ORDINARY, _TIES))
        for recipe in recipes:
            yield recipe._replace(
                sizes=usual | {name: n for name, n in recipe.sizes.items() if name == STEPS}
            )
