"""Which sizes and which kinds of values a function is tried on."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import cycle, islice, product
from typing import NamedTuple

import numpy as np

from derivations.arrays.testing.inputs.constants import Constants, neighbours
from derivations.arrays.testing.inputs.pools import (
    DEGENERATE,
    HUGE,
    MODERATE,
    NEARLY_SPECIAL,
    ORDINARY,
    TIES,
    UNIT,
    ZEROS,
    Pool,
    alike,
    around,
    constant,
    ends,
    leading_with,
    listed,
    normal,
    with_one,
)
from derivations.arrays.testing.question.options import Options
from derivations.arrays.testing.question.precision import DOUBLE, Precision

STEPS = "steps"
LARGE = 30
"""A value above this, or below its inverse square, is extreme."""
# Just past each usual size of a block, and some whole numbers of blocks.
_LONG = (8, 13, 32, 33, 67, 128, 131, 259, 1031)
_MOST_ALONE, _MOST_AT_CONSTANTS, _MOST_THRESHOLDS = 28, 64, 5


def _is_extreme(value: float) -> bool:
    return bool(value) and not LARGE**-2 < abs(value) <= LARGE


class Recipe(NamedTuple):
    """How to draw one point. The quantities without one of the `pools` draw from the `usual` one."""

    sizes: Mapping[str, int]
    usual: Pool = ORDINARY
    pools: Mapping[str, Pool] = {}
    is_extreme: bool = False


class Plan:
    """`axes` maps each size to the values that it may take, or to nothing if it is free.

    `data` names what is drawn, and `numbers` those of them that have no axis.
    """

    def __init__(
        self,
        axes: Mapping[str, Sequence[int]],
        data: Sequence[str],
        numbers: Sequence[str],
        precision: Precision,
        options: Options,
    ) -> None:
        self._axes, self._data, self._precision, self._options = axes, data, precision, options
        self._numbers, self._rng = numbers, np.random.default_rng(options.seed)
        self._usual = self._sizes()

    def _sizes(self, chosen: Mapping[str, int] = {}) -> dict[str, int]:
        """The other axes are short and unequal, since a wrong axis hides among equal ones."""
        free = [
            name for name, values in self._axes.items() if name not in chosen and not values and name != STEPS
        ]
        taken = {*chosen.values(), *(values[0] for values in self._axes.values() if len(values) == 1)}
        lengths = [n for n in range(2, 12) if n not in taken][: max(len(free), 3)]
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
        yield from (Recipe(self._usual, pool) for pool in (ORDINARY, UNIT, ORDINARY))
        yield from (Recipe(self._sizes(), pool) for pool in (*MODERATE, *MODERATE))

    def _short(self) -> Iterator[Recipe]:
        pools = cycle((ORDINARY, TIES, ORDINARY, UNIT, ORDINARY))
        for length in (1, 2, 3, 4, 6):
            yield from (
                Recipe(self._sizes(dict.fromkeys(self._axes, length)), pool) for pool in (ORDINARY, TIES)
            )
        for name, values in self._axes.items():
            for length in values or range(1, 8):
                yield Recipe(self._sizes({name: length}), next(pools))
        for pool in (*MODERATE, *DEGENERATE, ORDINARY, *MODERATE[:3]) * (1 if self._axes else 3):
            yield Recipe(self._sizes(), pool)
        yield from self._alone((ZEROS, constant, normal(6), TIES), False)
        # Where code takes a short cut: the input seems evenly spaced, normalised, or equal to another.
        nearly = (alike(self._options.seed, spread) for spread in (0, 2**-20, 2**-10))
        lengths = {name: 3 + k for k, name in enumerate(self._axes) if name != STEPS}
        yield from (Recipe(self._sizes(lengths), pool) for pool in (*NEARLY_SPECIAL, *nearly))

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
                    yield Recipe(self._sizes({name: length}), ends)
            # The far past counts only where a rate of decay is near an end of its range.
            length = max([n for n in lengths if n <= 259]) if name != STEPS or named else 0
            for value in (1 / 256, 255 / 256) if self._numbers and length else ():
                yield Recipe(
                    self._sizes({name: length}), ORDINARY, dict.fromkeys(self._numbers, listed(value))
                )
        for start in (9, 33) if len(free) > 1 else ():
            yield Recipe(self._sizes({name: start + 2 * k for k, name in enumerate(free) if name != STEPS}))
        yield from (Recipe(self._sizes({name: 0}), ORDINARY) for name in free)

    def _is_in_reach(self, value: float) -> bool:
        if self._precision is DOUBLE:
            return 1e-18 <= abs(value) <= 1e9
        return 1e-3 <= abs(value) <= 1e3 if self._precision.is_half else 1e-9 <= abs(value) <= 1e5

    def _at(self, constants: Sequence[float]) -> Iterator[Recipe]:
        values = list(filter(self._is_in_reach, neighbours(list(constants))))
        targets = [None, *self._data[:6]] if len(self._data) > 1 else [None]
        turns = (
            (value, targets[(k + turn) % len(targets)], turn)
            for turn in range(max(len(targets), 4))
            for k, value in enumerate(values)
        )
        for value, name, turn in islice(turns, _MOST_AT_CONSTANTS):
            pool, is_extreme = partial(around, value), _is_extreme(value)
            usual = pool if name is None else (ORDINARY, ZEROS)[(turn + int(self._rng.integers(2))) % 2]
            yield Recipe(self._sizes(), usual, {name: pool} if name else {}, is_extreme)
        # One entry falls under a cut-off, and the others keep the formula in its usual range.
        cuts = [value / 8 for value in constants if 0 < value < 1e-3 and self._is_in_reach(value / 8)]
        for value, name in product(cuts[:2], [it for it in self._data if it not in self._numbers][:4]):
            yield Recipe(self._sizes(), UNIT, {name: partial(with_one, value)}, is_extreme=True)

    def _at_pairs(self, thresholds: Sequence[float]) -> Iterator[Recipe]:
        """For a branch on two conditions: any two quantities or sizes meet on all sides of all thresholds.

        The columns a + k b, modulo a prime, hold every pair of remainders between any two of them.
        """
        sizes = [name for name, values in self._axes.items() if not values]
        if len(thresholds) < 2 or {*thresholds} <= {0, 1} or len(self._data) + len(sizes) < 2:
            return
        distinct = sorted(
            dict.fromkeys(it for it in thresholds if not it or self._is_in_reach(it)),
            key=lambda it: it in (0, 1),
        )
        levels = [
            it + side * (abs(it) / 128 or 0.5) for it in distinct[:_MOST_THRESHOLDS] for side in (-1, 0, 1)
        ]
        prime = next(it for it in (3, 7, 11, 13, 17) if it >= len(levels))
        for a, b in product(range(prime), repeat=2) if levels else ():
            places = {name: (a + k * b) % prime % len(levels) for k, name in enumerate([*self._data, *sizes])}
            lengths = {name: int(levels[places[name] // 3 * 3 + 1]) + places[name] % 3 - 1 for name in sizes}
            values = {name: levels[places[name]] for name in self._data}
            yield Recipe(
                self._sizes(
                    {name: n for name, n in lengths.items() if 0 < n < (66 if name == STEPS else 1100)}
                ),
                pools={name: partial(leading_with, value) for name, value in values.items()},
                is_extreme=any(map(_is_extreme, values.values())),
            )

    def _extreme(self) -> Iterator[Recipe]:
        small = (2**-6,) if self._precision.is_half else (1e-4, 1e-7)
        offset = self._precision.eps**-0.4 if self._options.stable else 900
        tiny = [*map(normal, small), normal(small[0], 1)]
        large = [HUGE, normal(1, -offset), normal(1, offset), normal(40)]
        mixed = listed(-1000, -40, -1.25, -small[0], small[-1], 0.75, 2.5, 110, 800)
        for pool in (*large, *tiny, mixed, HUGE) * (1 if self._axes else 3):
            yield Recipe(self._sizes(), pool, is_extreme=True)
        yield from self._alone((HUGE, *tiny[-2:], *large[1:3]), True)

    def recipes(self, constants: Constants, most_shapes: int) -> list[Recipe]:
        """The ordinary ones come first, so that a plain fault is not taken for an overflow."""
        found = [*self._short(), *self._long(constants.numbers), *self._at(constants.numbers)]
        found += [*self._at_pairs(constants.thresholds), *self._extreme()]
        found = [recipe for recipe in found if self._options.extremes or not recipe.is_extreme]
        if most_shapes:
            found = list(self._with_few_shapes(found, most_shapes))
        return sorted(found, key=lambda recipe: recipe.is_extreme)

    def _with_few_shapes(self, recipes: Sequence[Recipe], most: int) -> Iterator[Recipe]:
        long = [self._sizes({name: 131}) for name in self._axes if name != STEPS]
        shapes = [self._sizes(dict.fromkeys(self._axes, 1)), self._sizes(dict.fromkeys(self._axes, 3)), *long]
        yield from (Recipe(sizes, pool) for sizes in shapes[: most - 1] for pool in (ORDINARY, TIES))
        for recipe in recipes:
            yield recipe._replace(
                sizes=self._usual | {name: n for name, n in recipe.sizes.items() if name == STEPS}
            )
