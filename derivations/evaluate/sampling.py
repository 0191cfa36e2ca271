"""Arrays of inputs that satisfy the premises, with the values of formulas at them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from flint import arb

from derivations.errors import UnsupportedError
from derivations.evaluate.models.laboratory import Laboratory, precision
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import integer, whole
from derivations.evaluate.numbers.signals import MISFITS, GiveUpError, NoModelError, NoValueError, UnsureError
from derivations.evaluate.points.point import Closure, Point
from derivations.evaluate.search.examination import Effort
from derivations.evaluate.search.shrinker import Shrinker
from derivations.terms.build import summed
from derivations.terms.claim import Claim
from derivations.terms.nodes import Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import size

Array = Any
"""An int, a float, or nested lists of them."""

_PRECISIONS = (256, 4_096)
ESTIMATED_BITS = 24
"""Quadrature gives little more at any precision."""


@dataclass(frozen=True)
class Grid:
    """The values of `term` as each index of `axes` runs from its low to its high end.

    The axes nest from the outside in. If the term has a shape, its rows and columns follow.
    """

    term: Term
    axes: tuple[tuple[Sym, Term, Term], ...] = ()


def _rounded(point: Point, value: Value) -> int | float:
    if (count := whole(value)) is not None and abs(count) < 2**63:
        return count
    ball = arb(value)
    if ball.rel_accuracy_bits() >= (ESTIMATED_BITS if point.estimated else 56):
        return float(ball)
    if ball.rad() < arb(2) ** -1100:
        return 0.0
    raise UnsureError


class _Sampler:
    def __init__(self, claim: Claim, grids: Sequence[Grid]) -> None:
        self.lab = Laboratory([*map(_as_sum, grids)], claim.premises)
        self.grids = [self._compile(grid.term, grid.axes, {}) for grid in grids]
        self.reason = "no inputs were found"

    def _compile(self, term: Term, axes: Sequence[tuple[Sym, Term, Term]], scope: Any) -> Closure:
        compiler, point = self.lab.compiler, self.lab.point
        if not axes:
            value = compiler.compile(term, scope)
            if not (shape := shape_of(term)):
                return lambda: _rounded(point, value())
            height, width = (compiler.compile(side, scope) for side in shape)
            return lambda: [
                [_rounded(point, it) for it in row] for row in compiler.rows(value(), height(), width())
            ]
        (index, *ends), *inner_axes = axes
        low, high = (compiler.compile(end, scope) for end in ends)
        inner, (slot,) = compiler.bind(scope, index, counting=True)
        item = self._compile(term, inner_axes, inner)

        def tabulated() -> Array:
            indices = range(integer(low()), integer(high()) + 1)
            point.spend(len(indices) * size(term))
            return [item() for point.slots[slot] in indices]

        return tabulated

    def arrays(self) -> list[Array] | None:
        """The arrays at the present point, once that satisfies the premises."""
        for bits in _PRECISIONS:
            self.lab.point.work = Effort.SEARCH.value.point
            try:
                with precision(bits):
                    return self.lab.solver.settle(lambda: [grid() for grid in self.grids])
            except UnsureError:
                self.reason = "the formula cannot be evaluated precisely enough"
            except (NoModelError, GiveUpError, NoValueError, *MISFITS) as error:
                self.reason = str(error) or self.reason
                break
        return None

    def points(self, extremes: bool) -> Iterator[list[Array]]:
        planner, found = self.lab.planner, False
        for trials in planner.samples(extremes), planner.reserves():
            for trial in trials:
                self.lab.point.reset(trial)
                if (arrays := self.arrays()) is not None:
                    found = True
                    yield arrays
            if found:
                return
        raise UnsupportedError(self.reason)


def _as_sum(grid: Grid) -> Term:
    """A term in which the axes play the same parts as in the grid."""
    term = grid.term
    for index, low, high in reversed(grid.axes):
        term = summed(index, low, high, term)
    return term


def _sampler(claim: Claim, grids: Sequence[Grid]) -> _Sampler:
    try:
        return _Sampler(claim, grids)
    except GiveUpError as error:
        raise UnsupportedError(str(error)) from None


def samples(claim: Claim, grids: Sequence[Grid], extremes: bool = True) -> list[list[Array]]:
    """For each of some seeded points that satisfy the premises, small ones first, an array for each grid."""
    with precision():
        return [*_sampler(claim, grids).points(extremes)]


def smallest_failure(
    claim: Claim, grids: Sequence[Grid], fails: Callable[[list[Array]], bool], extremes: bool = True
) -> list[Array] | None:
    """The smallest and simplest arrays that `fails` accepts, starting from those of `samples`."""
    with precision():
        sampler = _sampler(claim, grids)
        found = next(filter(fails, sampler.points(extremes)), None)
        if found is None:
            return None
        Shrinker(sampler.lab, lambda: (arrays := sampler.arrays()) is not None and fails(arrays)).shrink()
        return sampler.arrays() or found
