"""Moving a point until it satisfies the premises that its rules did not already meet."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from derivations.evaluate.closures.compiler import Compiler
from derivations.evaluate.models.requirements import Requirement, Requirements
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import HALF, floor, maybe_zero
from derivations.evaluate.numbers.signals import GiveUpError, NoModelError, NoValueError, UndefinedError
from derivations.evaluate.points import draws
from derivations.evaluate.points.draws import pick
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.roots import any_root, linear_root, solve_linear, solve_nonlinear, tidy
from derivations.evaluate.points.unknowns import ORDER, Key

T = TypeVar("T")
_POOLS = (draws.UNIT, draws.LARGER, draws.SIGNED, draws.SMALL, draws.TINY, draws.HUGE, draws.NEGATIVE)
_NOWHERE_DEFINED = "no values were found at which both sides are defined"
_ROUNDS, _MAX_CELLS, _MAX_NONLINEAR, _MAX_REPAIR_WORK = 8, 12, 3, 60_000


class Solver:
    def __init__(self, compiler: Compiler) -> None:
        self.point, self.survey = compiler.point, compiler.survey
        self.requirements = Requirements(compiler)
        self.pinned: set[Key] = set()  # cells that must keep their values
        self._spoken_for: set[Key] = set()  # cells that an equation already solved depends on
        self._wanted: list[Requirement] = []  # what keeps the sides defined

    def settle(self, observe: Callable[[], T]) -> T:
        """The value of `observe` at a point near the present one that satisfies the premises.

        If `observe` is out of reach, its `GiveUpError` is raised only once the premises hold.
        """
        point, self._spoken_for, self._wanted, complaint = self.point, set(), [], ""
        for _ in range(_ROUNDS):
            point.forget()
            required, failing = self._guarded(self._check_ground)
            if not failing:
                outcome = self._attempt(observe)
                general, failing = self._guarded(self.requirements.check_general)
                required = required + general
            if failing:
                complaint = _complaint(failing[0])
                if not self._guarded(partial(self._repair, failing, required)):
                    break
            elif isinstance(outcome, UndefinedError):
                complaint = _NOWHERE_DEFINED
                if not self._avoid(outcome):
                    break
            elif isinstance(outcome, Exception):
                raise outcome
            else:
                return outcome
        raise NoModelError(complaint)

    def _attempt(self, observe: Callable[[], T]) -> T | Exception:
        try:
            return observe()
        except NoValueError as error:
            return error
        except GiveUpError as error:
            self.point.work = max(self.point.work, 5_000)
            return error

    def _guarded(self, step: Callable[[], T]) -> T:
        try:
            return step()
        except GiveUpError as error:
            raise NoModelError(f"a premise could not be evaluated: {error}") from None

    def _check_ground(self) -> tuple[list[Requirement], list[Requirement]]:
        ground = self.requirements.ground + self._wanted
        return ground, [requirement for requirement in ground if not requirement.holds()]

    def _avoid(self, error: UndefinedError) -> bool:
        """Require the undefined term's argument to be positive, or draw again a cell that it depends on."""
        point = self.point
        if (
            error.culprit
            and (wanted := self.requirements.domain_of(error.culprit))
            and wanted not in self._wanted
        ):
            self._wanted.append(wanted)
            return True
        blamed = self.survey.reach(error.culprit) if error.culprit else []
        cells = [cell for cell in point.reads if cell not in self.pinned and not self._is_size(cell)]
        cells = [cell for cell in cells if cell[0].root in blamed] or cells
        if not cells:
            return False
        # A whole array is drawn again, since its other entries are likely to be at fault as well.
        table = pick(point.random, cells)[0]
        self._redraw([cell for cell in cells if cell[0] is table], pick(point.random, _POOLS[:3]))
        return True

    def _redraw(self, cells: list[Key], pool: draws.Pool) -> None:
        point = self.point
        for cell in cells:
            point.cells[cell] = point.domains[cell].draw(point.random, pool)
        point.forget()

    def _is_size(self, cell: Key) -> bool:
        return cell[0] in self.point.trial.steps

    def movable(self, read: Closure) -> list[Key]:
        """The cells that `read` depends on and that may change, the most promising first."""
        point = self.point
        point.forget()
        with suppress(NoValueError):
            read()
        cells = [cell for cell in point.reads if cell not in self.pinned]
        point.random.shuffle(cells)
        return sorted(cells, key=lambda cell: (self._is_size(cell), cell in self._spoken_for))

    def _repair(self, failing: list[Requirement], required: list[Requirement]) -> bool:
        """One hopeless point must not use up the work of the others."""
        point, reserve = self.point, max(self.point.work - _MAX_REPAIR_WORK, 0)
        point.work -= reserve
        try:
            for requirement in failing:
                point.forget()
                is_mended = requirement is not failing[0] and requirement.holds()
                if not is_mended and not self._mend(requirement, required):
                    return False
            return True
        finally:
            point.work += reserve

    def _mend(self, requirement: Requirement, required: list[Requirement]) -> bool:
        if options := requirement.options():
            return any(
                self._mend(option, required) for option in self.point.random.sample(options, len(options))
            )
        cells = self.movable(requirement.holds)
        if requirement.premise.op != "=":
            return self._step_over(requirement, cells) or self._search(
                requirement, cells, _POOLS[:4] if self.survey.recurrent else _POOLS
            )
        fresh = [cell for cell in cells if cell not in self._spoken_for]
        shared = len(fresh) < len(cells)
        solved = (
            self._solve(requirement.residuals, fresh)
            or (shared and self._solve_together(required, solve_linear))
            or (shared and self._solve_together(required, solve_nonlinear))
            or (shared and self._solve(requirement.residuals, cells))
            or self._search(requirement, cells, _POOLS[:4])
        )
        self._spoken_for.update(cells)
        return solved

    def _continuous(self, cells: list[Key]) -> list[Key]:
        return [cell for cell in cells if not self.point.domains[cell].discrete]

    def _solve_together(self, required: list[Requirement], method: Callable[..., bool]) -> bool:
        equations = [item for item in required if item.premise.op == "=" and _is_defined(item)]

        def residuals() -> list[Value]:
            return [number for equation in equations for number in equation.residuals()]

        return method(self.point, residuals, self._continuous(self.movable(residuals)))

    def _solve(self, residuals: Callable[[], list[Value]], cells: list[Key]) -> bool:
        try:
            self.point.forget()
            count = len(residuals())
        except NoValueError:
            return False
        if count > 1 and solve_linear(self.point, residuals, self._continuous(cells)):
            return True
        for k in range(count):

            def residual(k: int = k) -> Value:
                return sum(residuals()[k : k + 1])

            read = self.movable(residual) if count > 1 else cells
            if not self.zero(residual, [cell for cell in cells if cell in read]):
                return False
            cells = [cell for cell in cells if cell not in read] or cells
        return True

    def _along(self, residual: Closure, cell: Key, value: Value) -> Value:
        self.point.assign({cell: value})
        return residual()

    def zero(self, residual: Closure, cells: list[Key]) -> bool:
        """Make one number zero, by the simplest move of `cells` that keeps each in its domain."""
        point, start = self.point, {cell: self.point.cells[cell] for cell in cells}
        point.forget()
        if _vanishes(residual):
            return True
        for changes in self._moves(residual, cells):
            if changes and all(point.domains[cell].admits(value) for cell, value in changes.items()):
                point.assign({**start, **changes})
                if _vanishes(residual):
                    return True
            point.assign(start)
        return self._descend(residual, cells)

    def _moves(self, residual: Closure, cells: list[Key]) -> Iterator[dict[Key, Value]]:
        point, smooth = self.point, self._continuous(cells)
        start = {cell: point.cells[cell] for cell in smooth}
        table = [cell for cell in smooth if cell[0] is smooth[0][0] and point.domains[cell].low is not None]

        def scaled(factor: Value) -> dict[Key, Value]:
            return {cell: tidy(start[cell] * factor) for cell in table}

        def by_scaling(factor: Value) -> Value:
            point.assign(scaled(factor))
            return residual()

        for find, count in (linear_root, _MAX_CELLS), (any_root, _MAX_NONLINEAR):
            # Scaling keeps the signs, as in probabilities that must sum to 1.
            if len(table) > 1:
                yield {} if (root := find(by_scaling, 1)) is None else scaled(root)
            for cell in smooth[:count]:
                root = find(partial(self._along, residual, cell), start[cell])
                yield {} if root is None else {cell: root}

    def _descend(self, residual: Closure, cells: list[Key]) -> bool:
        """Bring the residual closer to zero one cell at a time, as for bits with a given sum."""
        point, start = self.point, {cell: self.point.cells[cell] for cell in cells}
        for cell in cells[: 2 * _MAX_CELLS] * 2:
            along, best = partial(self._along, residual, cell), point.cells[cell]
            try:
                least = abs(along(best))
                for value in self._candidates(along, cell):
                    if (distance := abs(along(value))) < least:
                        best, least = value, distance
            except NoValueError:
                least = 1
            point.assign({cell: best})
            if maybe_zero(least):
                return True
        point.assign(start)
        return False

    def _candidates(self, along: Callable[[Value], Value], cell: Key) -> list[Value]:
        domain, value = self.point.domains[cell], self.point.cells[cell]
        if domain.choices is not None:
            return [*filter(domain.admits, domain.choices[:8])]
        root = linear_root(along, value, 1) if domain.integer else linear_root(along, value)
        if root is None:
            return [*filter(domain.admits, (0, 1, -1, value + 1, value - 1))]
        edges = [edge for edge in (domain.low, domain.high) if edge is not None]
        inside = [edge + (value - edge) * HALF**3 for edge in edges]
        found = [*filter(domain.admits, (floor(root) if domain.integer else root, *edges, *inside))]
        return [item for item in found if not self._is_size(cell) or abs(item - value) < 64]

    def _step_over(self, requirement: Requirement, cells: list[Key]) -> bool:
        """Meet an inequality by moving one cell just past the value that makes it tight."""
        if requirement.premise.op not in ORDER:
            return False
        point = self.point
        for cell in cells[:_MAX_CELLS]:
            value, domain = point.cells[cell], point.domains[cell]
            along = partial(self._along, lambda: sum(requirement.residuals()[:1]), cell)
            if (root := linear_root(along, value, 1 if domain.discrete else HALF**6)) is not None:
                way = 1 if root > value else -1
                if domain.discrete:
                    beyond = floor(root), floor(root) + way
                else:
                    beyond = root + way * pick(point.random, draws.UNIT.reals), root + way * HALF**5
                for moved in filter(domain.admits, beyond):
                    point.assign({cell: moved})
                    if requirement.holds():
                        return True
            point.assign({cell: value})
        return False

    def _search(self, requirement: Requirement, cells: list[Key], pools: tuple[draws.Pool, ...]) -> bool:
        """Draw single cells again, and then all of them."""
        point, start = self.point, {cell: self.point.cells[cell] for cell in cells}
        values = [cell for cell in cells if not self._is_size(cell)]
        groups = [[cell] for cell in values[:4]] + [values] * bool(values[1:])
        for group in groups + [[cell] for cell in cells if self._is_size(cell)]:
            for pool in (point.pool, *pools) if not self._is_size(group[0]) else (draws.POSITIVE,) * 4:
                self._redraw(group, pool)
                if requirement.holds():
                    return True
            point.assign(start)
        return False


def _vanishes(residual: Closure) -> bool:
    try:
        return maybe_zero(residual())
    except NoValueError:
        return False


def _is_defined(requirement: Requirement) -> bool:
    try:
        requirement.residuals()
    except NoValueError:
        return False
    return True


def _complaint(requirement: Requirement) -> str:
    if not (label := requirement.premise.fact.label):
        return _NOWHERE_DEFINED
    return f"the premises may contradict each other: no values were found that satisfy {label} with the rest"
