"""Solving equations in the free cells of a point: exactly where they are linear."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from flint import arb, arb_mat, ctx

from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import HALF, maybe_zero, rational, reciprocal, tamed, whole
from derivations.evaluate.numbers.signals import NoValueError
from derivations.evaluate.points.draws import ANY
from derivations.evaluate.points.point import Point
from derivations.evaluate.points.unknowns import Key

Function = Callable[[Value], Value]
Residuals = Callable[[], list[Value]]
_NUDGE = HALF**6
_MAX_SECANTS, _MAX_NEWTON_STEPS = 24, 16


def tidy(value: Value) -> Value:
    return count if (count := whole(value)) is not None else tamed(value)


def linear_root(function: Function, start: Value, step: Value = _NUDGE) -> Value:
    """The root of a function that is linear and not constant, else None."""
    try:
        first, second, third = (function(start + k * step) for k in range(3))
        if maybe_zero(second - first) or not maybe_zero(first - 2 * second + third):
            return None
        return tidy(start - first * step * reciprocal(second - first))
    except NoValueError:
        return None


def any_root(function: Function, start: Value) -> Value:
    """A root by the secant method: exact if it is a simple fraction, and otherwise a narrow ball."""
    tolerance = arb(2) ** (48 - ctx.prec)
    try:
        x, y = arb(start).mid(), arb(start + _NUDGE).mid()
        at_x, at_y = function(x), function(y)
        for _ in range(_MAX_SECANTS):
            step = arb(at_y * (y - x) * reciprocal(at_y - at_x)).mid()
            x, at_x = y, at_y
            y, at_y = _damped(function, y, step)
            if abs(step) < _NUDGE**2 and function(simple := _simple(y)) == 0:
                return simple
            if abs(step) < tolerance * (1 + abs(y)) or (abs(step) < _NUDGE**4 and maybe_zero(at_y)):
                return arb(y, (tolerance * (1 + abs(y))).abs_upper())
    except NoValueError:
        pass
    return None


def _damped(function: Function, at: arb, step: arb) -> tuple[arb, Value]:
    """A step that is shortened until it stays where the function has a value."""
    while abs(step) > 4 * (1 + abs(at)):
        step /= 4
    for _ in range(5):
        try:
            return (moved := (at - step).mid()), function(moved)
        except NoValueError:
            step /= 2
    raise NoValueError


def _simple(ball: arb) -> Value:
    return rational(Fraction(float(ball)).limit_denominator(64))


def solve_linear(point: Point, residuals: Residuals, cells: list[Key]) -> bool:
    """Zero all residuals at once, using as many of `cells` as they are jointly linear in."""
    start = {cell: point.cells[cell] for cell in cells}

    def change(*moved: tuple[Key, int]) -> list[Value]:
        point.assign({**start, **{cell: start[cell] + times * _NUDGE for cell, times in moved}})
        return [a - b for a, b in zip(residuals(), base, strict=True)]

    try:
        point.forget()
        base = residuals()
    except NoValueError:
        return False
    basis: list[tuple[int, list[Value], dict[Key, Value]]] = []
    chosen: list[tuple[Key, int]] = []
    together, rest, steps = [0] * len(base), base, dict[Key, Value]()
    for cell in cells:
        try:
            column = change((cell, 1))
            point.spend(len(base) * (len(basis) + 1))
            reduced, recipe = _reduced(basis, column, {cell: 1})
            pivot = next((k for k, item in enumerate(reduced) if not maybe_zero(item)), None)
            scale = len(chosen) + 2
            expected = [total + scale * item for total, item in zip(together, column, strict=True)]
            if pivot is None or not _same(change(*chosen, (cell, scale)), expected):
                continue
        except (NoValueError, ValueError):
            continue
        chosen.append((cell, scale))
        together = expected
        basis.append((pivot, reduced, recipe))
        rest, steps = _reduced(basis[-1:], rest, steps)
        if all(map(maybe_zero, rest)):
            solution = {cell: tidy(start[cell] + step * _NUDGE) for cell, step in steps.items()}
            point.assign({**start, **solution})
            if all(point.domains.get(cell, ANY).admits(value) for cell, value in solution.items()):
                return True
            break
    point.assign(start)
    return False


def _same(left: list[Value], right: list[Value]) -> bool:
    return all(maybe_zero(a - b) for a, b in zip(left, right, strict=True))


def _reduced(
    basis: list[tuple[int, list[Value], dict[Key, Value]]], column: list[Value], recipe: dict[Key, Value]
) -> tuple[list[Value], dict[Key, Value]]:
    """Clear the pivots of the basis from a column. A recipe says which moves of the cells give a column."""
    recipe = dict(recipe)
    for pivot, vector, moves in basis:
        if column[pivot] != 0:
            factor = -column[pivot] * reciprocal(vector[pivot])
            column = [a + factor * b for a, b in zip(column, vector, strict=True)]
            for cell, amount in moves.items():
                recipe[cell] = recipe.get(cell, 0) + factor * amount
    return column, recipe


def solve_nonlinear(point: Point, residuals: Residuals, cells: list[Key]) -> bool:
    """Zero all residuals at once by the Gauss-Newton method. The cells become narrow balls."""
    start = {cell: point.cells[cell] for cell in cells}
    tolerance = arb(2) ** -min(ctx.prec - 64, 128)
    at = {cell: arb(value).mid() for cell, value in start.items()}
    with suppress(NoValueError, ValueError, ZeroDivisionError):
        for _ in range(_MAX_NEWTON_STEPS if cells else 0):
            steps = _least_step(point, residuals, at)
            if all(abs(step) < tolerance for step in steps):
                point.assign({cell: arb(value, 4 * tolerance) for cell, value in at.items()})
                if all(map(maybe_zero, residuals())):
                    return True
                break
            at = _within_domains(point, at, steps)
    point.assign(start)
    return False


def _least_step(point: Point, residuals: Residuals, at: dict[Key, arb]) -> list[arb]:
    def values(changes: dict[Key, arb]) -> list[arb]:
        point.assign({**at, **changes})
        return [arb(number).mid() for number in residuals()]

    base, nudge = values({}), arb(2) ** -60
    slopes = arb_mat(
        [
            [(a - b) / nudge for a, b in zip(values({cell: x + nudge}), base, strict=True)]
            for cell, x in at.items()
        ]
    )
    point.spend(len(at) * len(base) * 4)
    # The small ridge copes with equations that repeat each other.
    normal = slopes * slopes.transpose() + nudge * arb_mat(len(at), len(at), 1)
    return [
        step.mid()
        for step in normal.solve(slopes * arb_mat(len(base), 1, base), algorithm="approx").entries()
    ]


def _within_domains(point: Point, at: dict[Key, arb], steps: list[arb]) -> dict[Key, arb]:
    for halvings in range(6):
        moved = {
            cell: (x - step / 2**halvings).mid() for (cell, x), step in zip(at.items(), steps, strict=True)
        }
        if all(
            point.domains[cell].admits(x) and abs(x) < 64 + 4 * abs(at[cell]) for cell, x in moved.items()
        ):
            return moved
    raise NoValueError
