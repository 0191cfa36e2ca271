"""The cases of a test, from whichever source can make them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from derivations.arrays.layout.quantities import Quantity
from derivations.arrays.reference.interpreter import TooLargeError
from derivations.arrays.testing.inputs.constants import Constants
from derivations.arrays.testing.inputs.expectation import Case, Expectation
from derivations.arrays.testing.inputs.plan import Plan, Recipe
from derivations.arrays.testing.inputs.points import Point, Points
from derivations.arrays.testing.inputs.pools import ORDINARY, UNIT
from derivations.arrays.testing.inputs.shrinking import Shrinker
from derivations.arrays.testing.inputs.solved import Solved
from derivations.errors import UnsupportedError
from derivations.terms.nodes import Num

_FEWEST = 12


class Cases:
    """Drawn and computed on arrays where that can be done, and otherwise by the evaluator."""

    def __init__(self, points: Points, differentiated: Sequence[Quantity]) -> None:
        self._points, self._options = points, points.wiring.options
        self._expectation = Expectation(points, differentiated)
        self.origins = self._expectation.origins
        free = [it.name for it in points.data if it.name not in points.wiring.fixed]
        free = [name for name in free if not points.premises.domains[name].choices]
        numbers = [
            it.name for it in points.data if it.name in free and not (it.axes or any(points.varies(it)))
        ]
        self._plan = Plan(points.axes, free, numbers, points.precision, self._options)
        self._can_draw, self._needs_arrays = (
            points.premises.are_checkable,
            bool(points.leading or differentiated or points.program.functions or points.wiring.fixed),
        )

    def at(self, point: Point | None) -> Case | None:
        with suppress(TooLargeError):
            return self._case(point) if point else None
        return None

    def _drawn(self, recipes: Iterable[Recipe]) -> Iterator[Case]:
        """Where the formula has no value, positive entries may give it one."""
        for recipe in recipes if self._can_draw else ():
            tries = [
                (recipe, False),
                (recipe, True),
                *[(recipe._replace(usual=UNIT), True)] * (recipe.usual is ORDINARY),
            ]
            with suppress(TooLargeError):
                points = (self._points.drawn(*each) for each in tries)
                yield from islice(filter(None, (self._case(point) for point in points if point)), 1)

    def _case(self, point: Point) -> Case | None:
        case = self._expectation.case(point)
        return case if case and (self._options.extremes or not case.overflows) else None

    @cached_property
    def _solved(self) -> list[Case]:
        if self._points.wiring.fixed:
            return []
        try:
            return list(filter(None, map(self.at, Solved(self._points, with_outputs=False).points())))
        except UnsupportedError:
            if self._needs_arrays:
                raise
        return self._exact

    @cached_property
    def _exact(self) -> list[Case]:
        found = list(filter(None, map(self.at, Solved(self._points, with_outputs=True).points())))
        if self._points.data and len({repr(case.point.values) for case in found}) < 3:
            raise UnsupportedError("the formula could be evaluated at too few points to test anything")
        return found

    def _gathered(self, recipes: Iterable[Recipe], most: int | None, fewest: int) -> list[Case]:
        try:
            found = list(islice(self._drawn(recipes), most))
        except UnsupportedError:
            if self._needs_arrays:
                raise
            return self._exact
        if len(found) < fewest or (most is None and self._points.premises.needs_solver):
            found += self._solved
        if not found:
            raise UnsupportedError(
                "no inputs were found that satisfy the premises and give the formula a value"
            )
        return found

    def probes(self) -> list[Case]:
        """A few that are ordinary, and have no axis of length 1."""
        found = self._gathered(self._plan.probes(), 3, 1)
        return sorted(
            found, key=lambda it: (it.point.is_extreme, min(it.point.sizes.values(), default=2) < 2)
        )[:3]

    def all(self, constants: Constants, most_shapes: int) -> list[Case]:
        parts = self._points.wiring.specification.parts
        own = [float(it.value) for it in parts if isinstance(it, Num) and 1e-300 < abs(it.value) < 1e300]
        constants = constants._replace(numbers=list(dict.fromkeys([*constants.numbers, *own])))
        return self._gathered(self._plan.recipes(constants, most_shapes), None, _FEWEST)

    def smallest(self, failed: Case, fails: Callable[[Case], bool]) -> Case:
        def point_fails(point: Point) -> bool:
            is_smaller = sum(point.sizes.values()) <= sum(failed.point.sizes.values())
            return is_smaller and (case := self.at(point)) is not None and fails(case)

        if failed.point.known or not self._can_draw:
            return self.at(Solved(self._points, bool(failed.point.known)).smallest(point_fails)) or failed
        return self.at(Shrinker(self._points, failed.point, point_fails).shrunk()) or failed
