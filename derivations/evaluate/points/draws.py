"""Drawing one value within the bounds that the premises set."""

from dataclasses import dataclass
from random import Random

from flint import fmpq

from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import HALF, floor, whole
from derivations.evaluate.numbers.signals import NoValueError


@dataclass(frozen=True, eq=False)
class Pool:
    """The values that one point favours. `fractions` say where to land between two bounds."""

    reals: tuple[Value, ...]
    integers: tuple[int, ...]
    fractions: tuple[Value, ...]
    plain: bool = False  # whether probabilities are equal and matrices simple


def _odd(low: int, high: int, denominator: int) -> tuple[Value, ...]:
    """Dyadic values are exact both as balls and as floats."""
    return tuple(fmpq(top, denominator) for top in range(low | 1, high, 2))


_INSIDE, _QUARTERS = _odd(32, 224, 256), (HALF, fmpq(1, 4), fmpq(3, 4))
UNIT = Pool(_odd(64, 240, 256), (1, 2, 3), _INSIDE)
POSITIVE = Pool(_odd(16, 192, 64), (1, 2, 3, 4, 5), _INSIDE)
LARGER = Pool(_odd(64, 256, 64), (2, 3, 4, 5, 6, 7), _INSIDE)
NEGATIVE = Pool(_odd(-192, -16, 64), (-1, -2, -3), _INSIDE)
SIGNED = Pool(POSITIVE.reals + NEGATIVE.reals, (-3, -2, -1, 0, 1, 2, 3, 4), _INSIDE)
SMALL = Pool((-2, -1, -1, 0, 1, 1, 2, 3), (-1, 0, 1, 2), (0, 1, *_QUARTERS), plain=True)
COUNTING = Pool((1, 2, 3, 4), (1, 2, 3), _QUARTERS, plain=True)
ZEROS = Pool((0,), (0,), (0, HALF), plain=True)
ONES = Pool((1,), (1,), (1, HALF), plain=True)
SPARSE = Pool((0, 0, 0, 1, -1, fmpq(5, 2)), (0, 0, 1), (0, 1, HALF))
TINY = Pool(_odd(-16, 16, 1024), (0, 1), (fmpq(1, 1024), fmpq(1023, 1024)))
HUGE = Pool(
    (-1000, -750, -120, -17, 9, 40, 110, 800, 1000), (9, 12, 17, 30, 101, 1000), (fmpq(1, 64), fmpq(63, 64))
)
MIXED = Pool(SIGNED.reals[::16] + TINY.reals[::4] + HUGE.reals, (0, 1, 2, 11), TINY.fractions + _QUARTERS)


def pick(random: Random, values: tuple[Value, ...] | list[Value] | range) -> Value:
    return values[int(random.random() * len(values))]


class Domain:
    """The values that a cell may take, as far as its rules tell."""

    __slots__ = ("choices", "high", "high_open", "integer", "low", "low_open")

    def __init__(self) -> None:
        self.low: Value = None
        self.high: Value = None
        self.low_open = self.high_open = self.integer = False
        self.choices: tuple[Value, ...] | None = None

    def restrict(self, op: str, bound: Value) -> None:
        if type(bound) is float:
            return
        if op[0] == ">" and (self.low is None or bound > self.low or (bound == self.low and op == ">")):
            self.low, self.low_open = bound, op == ">"
        elif op[0] == "<" and (self.high is None or bound < self.high or (bound == self.high and op == "<")):
            self.high, self.high_open = bound, op == "<"

    @property
    def discrete(self) -> bool:
        return self.integer or self.choices is not None

    def admits(self, value: Value) -> bool:
        if self.integer and whole(value) is None:
            return False
        if self.choices is not None and value not in self.choices:
            return False
        above = self.low is None or (value > self.low if self.low_open else value >= self.low)
        return above and (self.high is None or (value < self.high if self.high_open else value <= self.high))

    def integer_ends(self) -> tuple[int | None, int | None]:
        try:
            low = None if self.low is None else floor(self.low) + 1 if self.low_open else -floor(-self.low)
            high = (
                None if self.high is None else -floor(-self.high) - 1 if self.high_open else floor(self.high)
            )
        except NoValueError:
            return None, None
        return low, high

    def size(self, step: int) -> int:
        """The size that lies `step` above the least positive one. A negative step asks for 0 or less."""
        low, high = self.integer_ends()
        degenerate = step + 1 if low is None else max(low, step + 1)
        size = degenerate if step < 0 else max(low or 1, 1) + step
        return size if high is None else min(size, high)

    def draw(self, random: Random, pool: Pool) -> Value:
        if self.choices is not None:
            return pick(random, [*filter(self.admits, self.choices)] or [0])
        if self.integer:
            return self._draw_integer(random, pool)
        value = pick(random, pool.reals)
        if self.admits(value):
            return value
        if self.low is not None and self.high is not None and self.low <= self.high:
            value = self.low + (self.high - self.low) * pick(random, pool.fractions)
            return value if self.admits(value) else (self.low + self.high) * HALF
        edge, direction = (self.high, -1) if self.low is None else (self.low, 1)
        value = edge + direction * abs(value)
        return value if self.admits(value) else edge + direction

    def _draw_integer(self, random: Random, pool: Pool) -> int:
        low, high = self.integer_ends()
        if low is not None and high is not None:
            inner = low + int(random.random() * min(max(high - low + 1, 1), 64))
            return pick(random, (low, high, inner, inner))
        value = pick(random, pool.integers)
        if low is not None and value < low:
            return low + abs(value) % 3
        return high - abs(value) % 3 if high is not None and value > high else value


ANY = Domain()
