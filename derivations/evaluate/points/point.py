"""One assignment of values, drawn as it is read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from flint import arb, fmpq

from derivations.evaluate.numbers.formulas import Formula, refuse
from derivations.evaluate.numbers.jets import Jet, Value, primal
from derivations.evaluate.numbers.matrices import Matrix, each, entries
from derivations.evaluate.numbers.scalars import power, whole, whole_power
from derivations.evaluate.numbers.signals import ExhaustedError, GiveUpError
from derivations.evaluate.points.draws import POSITIVE, Domain, Pool
from derivations.evaluate.points.unknowns import Key, Unknown

Closure = Callable[[], Value]
Maker = Callable[[Key], Value]
_NEARBY, _DECAY = arb(2) ** -100, fmpq(1, 8)


@dataclass(frozen=True)
class Trial:
    """How to draw one point. `steps` say how far each size lies above its least value."""

    pool: Pool = POSITIVE
    steps: dict[Unknown, int] = field(default_factory=dict)
    outcomes: int = 3  # of each source of randomness
    dependence: str = "most"  # that the premises allow: `most`, `pairwise` or `none`
    tame: bool = False  # whether square matrices are positive definite where no premise speaks of them
    growth: int | None = None  # the power with which unknown functions go on. None lets them decay fast.

    def damping(self, distance: Value) -> Value:
        """The size of an unknown sequence, so far from its start."""
        return power(_DECAY, distance) if self.growth is None else whole_power(1 + distance, self.growth)


Snapshot = tuple[Trial, dict[Key, Value], dict[Key, Domain], dict[Any, Any], dict[Any, Value]]


def _with_neighbours(value: Value) -> Value:
    """Bounds that hold around a point allow differentiating under an integral or a series."""
    return value if type(primal(value)) is Formula else value + arb(0, _NEARBY)


class Point:
    """The free cells hold the point. All else is derived from them, and can be forgotten.

    Compiled terms close over one `Point`, which is reset for each trial.
    """

    def __init__(self) -> None:
        self.random = Random(0)
        self.slots: list[Value] = []  # the values of the bound variables
        self.work = 0
        self.strict = False  # whether only exact values and enclosures may be used
        self._depth = 0  # of the derivatives being taken
        self.reset(Trial())

    def reset(self, trial: Trial) -> None:
        self.trial, self.pool = trial, trial.pool
        self.cells: dict[Key, Value] = {}
        self.domains: dict[Key, Domain] = {}
        self.layout: dict[Any, Any] = {}  # choices that last as long as the cells, but are not numbers
        self.arguments: dict[Any, Value] = {}
        self.forget()

    def forget(self) -> None:
        """Call this after changing a cell."""
        self.work -= 20
        self.cache: dict[Key, Value] = {}  # valid for the present overrides and outcome
        self.means: dict[Key, Value] = {}  # valid for the present overrides
        self.derived: dict[Key, Value] = {}
        self.overrides: dict[Key, Value] = {}
        self.touched: dict[Key, None] = {}
        self.reads: dict[Key, None] = {}
        self.gaps: list[Value] = []  # how far each comparison was from its threshold
        self.rounded = False  # whether an equation among the premises held only between balls
        self.estimated = False  # whether any value so far rests on an estimate
        self.order = 0  # of the highest derivative of an unknown function

    def snapshot(self) -> Snapshot:
        return self.trial, dict(self.cells), dict(self.domains), dict(self.layout), self.arguments

    def restore(self, snapshot: Snapshot) -> None:
        self.reset(snapshot[0])
        self.cells, self.domains, self.layout, self.arguments = map(dict, snapshot[1:])

    def assign(self, changes: dict[Key, Value]) -> None:
        self.cells.update(changes)
        self.forget()

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise ExhaustedError("the sizes are too large to evaluate")

    def foreseeing(self, function: Callable[[Value], Value], calls: int) -> Callable[[Value], Value]:
        """For a function that will get so many calls: if the work will not do for them, it runs out early.

        The second call tells what each costs, since the first also computes what they share.
        """
        made = 0

        def watched(value: Value) -> Value:
            nonlocal made
            made += 1
            if made != 2:
                return function(value)
            before, result = self.work, function(value)
            if (needed := (before - self.work) * (calls - made)) > self.work:
                self.spend(needed)
            return result

        return watched

    def approximately(self, estimate: Closure, enclosure: Closure = refuse) -> Value:
        """The only way to use an estimate. It taints the point, and a strict evaluation does without it."""
        if self.strict:
            return enclosure()
        self.estimated = True
        return estimate()

    def get(self, key: Key) -> Value:
        value = self.cache.get(key)
        return self.fetch(key) if value is None else value

    def touch(self, key: Key) -> bool:
        """Note that the premises must hold here, unless a formula runs through one of the places."""
        if self.strict and Formula in map(type, key):
            return False
        self.touched[key] = None
        return True

    def fetch(self, key: Key) -> Value:
        self.work -= 8
        if not self.strict:
            self.touched[key] = None
        elif not self.touch(key) and not (key[0].definition or key[0].continued):
            refuse()  # one cell cannot stand for all those that a formula runs through
        value = self.cache[key] = key[0].make(key)
        return value

    def cell(self, key: Key, domain: Domain, draw: Closure | None = None) -> Value:
        """The value of a free cell, which is drawn at its first reading."""
        self.reads[key] = None
        if (value := self.cells.get(key)) is None:
            value = self.cells[key] = draw() if draw else domain.draw(self.random, self.pool)
            self.domains[key] = domain
        return value

    def overriding(self, overrides: dict[Key, Value], body: Closure) -> Value:
        """The value of `body` when exactly these unknowns are replaced, also inside definitions."""
        saved = self.cache, self.means, self.overrides
        self.cache, self.means, self.overrides = dict(overrides), {}, overrides
        try:
            return body()
        finally:
            self.cache, self.means, self.overrides = saved

    def differentiating(self, function: Callable[[Value], Value], value: Value) -> Value:
        """Each level of nested jets triples the cost of a product."""
        self._depth += 1
        try:
            self.spend(3**self._depth)
            return function(each(_with_neighbours, value) if self.strict else value)
        finally:
            self._depth -= 1

    def undisturbed(self, body: Closure) -> Value:
        """A premise speaks of the point itself, not of where a derivative has moved it."""
        slots = self.slots[:]
        try:
            return self.overriding({}, body) if self.overrides else body()
        finally:
            self.slots[: len(slots)] = slots

    def place(self, value: Value) -> Any:
        """A key for an index or an argument. Rounding lets two balls around one number share it."""
        if (count := whole(value)) is not None:
            return count
        if type(value) is Formula:
            return value
        if type(value) is Jet:
            raise GiveUpError("an index is differentiated")
        if type(value) in (tuple, range):
            return tuple(map(self.place, value))
        if type(value) is Matrix:
            place: Any = (len(value.rows), *map(self.place, entries(value)))
            if Formula in map(type, place):
                refuse()
        elif type(value) is arb and value.contains(0):
            return 0
        elif (place := float(value)).is_integer():
            return int(place)
        self.arguments.setdefault(place, value)
        return place

    def steady_place(self, value: Value) -> Any:
        return self.place(each(primal, value))

    def argument(self, place: Any) -> Value:
        return place if type(place) is int else self.arguments.get(place, place)
