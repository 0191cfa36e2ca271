"""Making a failing point as small and as simple as it can be."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from flint import arb, fmpq

from derivations.evaluate.models.laboratory import Laboratory
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import EXACT, HALF, floor, rational
from derivations.evaluate.points import draws
from derivations.evaluate.points.point import Trial
from derivations.evaluate.points.unknowns import Key

_SIMPLEST = (0, 1, -1, 2, HALF, -2, 3, fmpq(1, 3), fmpq(1, 4), -HALF, 4)
_PLAIN_POOLS = (draws.ONES, draws.COUNTING, draws.SMALL, draws.SMALL, draws.COUNTING, draws.SMALL)
_MAX_ATTEMPTS = 600


def _descents(count: int) -> list[int]:
    """Smaller numbers, for a search by halves."""
    return [count - (count >> shift) for shift in range(1, count.bit_length())] + [count - 1]


class Shrinker:
    """`fails` settles the present point, and tells whether it then shows the failure."""

    def __init__(self, laboratory: Laboratory, fails: Callable[[], bool]) -> None:
        self.point, self.solver, self.tame = laboratory.point, laboratory.solver, laboratory.planner.tame
        self._has_chance = bool(laboratory.compiler.chance.variables)
        self._fails, self._attempts = fails, _MAX_ATTEMPTS

    def shrink(self) -> None:
        while any(map(self._try_trial, self._smaller_trials())):
            pass
        if not self.tame and not self.point.pool.plain:
            any(self._try_trial(replace(self.point.trial, pool=pool)) for pool in _PLAIN_POOLS)
        self._simplify()
        self.solver.pinned = set()

    def _smaller_trials(self) -> Iterator[Trial]:
        trial, least = self.point.trial, int(self.tame)
        smaller = [
            replace(trial, steps={**trial.steps, axis: lower})
            for axis, step in trial.steps.items()
            for lower in dict.fromkeys((least, least + 1, *_descents(step)) if step > 0 else (0, 1))
            if least <= lower < step or (step < 0 and lower == 0)
        ]
        if trial.outcomes > 2 and self._has_chance:
            smaller.append(replace(trial, outcomes=2))
        pools = (
            (trial.pool,) * 2
            if self.tame
            else (trial.pool, draws.SIGNED, draws.SMALL, draws.ONES, draws.UNIT)
        )
        return (replace(candidate, pool=pool) for candidate in smaller for pool in pools)

    def _try(self, change: Callable[[], None]) -> bool:
        if self._attempts <= 0:
            return False
        self._attempts -= 1
        saved = self.point.snapshot()
        change()
        if self._fails():
            return True
        self.point.restore(saved)
        return False

    def _try_trial(self, trial: Trial) -> bool:
        sizes = self._total_size()
        saved = self.point.snapshot()
        found = self._try(lambda: self.point.reset(trial))
        # The solver may have moved a size back up to meet a premise.
        if found and self._total_size() > sizes:
            self.point.restore(saved)
            return False
        return found

    def _total_size(self) -> int:
        return sum(
            value
            for cell, value in self.point.cells.items()
            if cell[0] in self.point.trial.steps and not cell[1:]
        )

    def _simplify(self) -> None:
        point = self.point
        if not self._try(point.forget):
            return
        sizes = [cell for cell in point.reads if cell[0] in point.trial.steps]
        self.solver.pinned = set(sizes)
        done = set(sizes)
        # Once an index has changed, other entries are read.
        while self._try(point.forget) and (cells := [cell for cell in point.reads if cell not in done]):
            done.update(cells)
            self._simplify_cells(cells)

    def _simplify_cells(self, cells: list[Key]) -> None:
        point = self.point
        for cell in cells:
            self.solver.pinned.add(cell)
            while any(self._try(partial(point.assign, {cell: value})) for value in self._simpler(cell)):
                if not point.domains[cell].integer:
                    break
            if point.cells[cell] not in _SIMPLEST:
                self.solver.pinned.discard(cell)

    def _simpler(self, cell: Key) -> list[Value]:
        value, domain = self.point.cells[cell], self.point.domains[cell]
        candidates: list[Value] = [*_SIMPLEST]
        if "index" in cell[0].traits:
            candidates = [1, 2, 3, 0, 4]
        if value in candidates:
            candidates = candidates[: candidates.index(value)]
        elif domain.integer and type(value) is int and value > 0:
            candidates += _descents(value)
        else:
            # A ball around an integer has no certain floor.
            near = rational(Fraction(float(value))) if type(value) is arb else value
            edges = [edge for edge in (domain.low, domain.high) if type(edge) in EXACT]
            candidates += [floor(edge) + step for edge in edges for step in (0, 1, -1)]
            candidates += [
                floor(near),
                floor(near) + 1,
                *(fmpq(floor(near * k + HALF), k) for k in (2, 10)),
            ]
        allowed = [item for item in candidates if domain.admits(item) and item != value]
        return [item for item in allowed if item > 0] if self.tame and value > 0 else allowed
