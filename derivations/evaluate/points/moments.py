"""Random variables that have their stated mean, variance and covariance by construction."""

from collections.abc import Callable
from typing import NamedTuple

from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import (
    diagonal_matrix,
    diagonal_of,
    factor_definite,
    times,
    transpose,
)
from derivations.evaluate.numbers.scalars import reciprocal, square_root
from derivations.evaluate.numbers.signals import DegenerateError, UndefinedError
from derivations.evaluate.points.chance import Chance, covariance, mean
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.unknowns import Key


class _Standardised(NamedTuple):
    centre: Value
    scale: Value


def _standardise(chance: Chance, raw: Closure, variance: Value) -> _Standardised:
    """The map that gives `raw`, whose entries are independent, the mean 0 and the `variance`, if any."""
    distribution = chance.distribution(raw)
    if variance is None:
        return _Standardised(mean(distribution), 1)
    spread = diagonal_of(covariance([(weight, (value, value)) for weight, value in distribution]))
    lower, pivots = factor_definite(variance)
    if not any(pivot != 0 for pivot in pivots):
        return _Standardised(0, 0)
    ratios = [square_root(pivot * reciprocal(own)) for pivot, own in zip(pivots, spread, strict=True)]
    return _Standardised(mean(distribution), times(lower, diagonal_matrix(ratios)))


def with_moments(
    chance: Chance, stated: Callable[[Key, str], Value], raw: Callable[[Key], Value], key: Key
) -> Value:
    """A shifted and scaled `raw`. The members of a family covary through one part that they share."""
    point = chance.point

    def own() -> Value:
        return raw(key)

    def common() -> Value:
        return chance.show((key[0], "shared"))

    def plan() -> tuple[Value, list[tuple[Closure, _Standardised]]]:
        target, variance, square, shared = (
            stated(key, op) for op in ("mean", "variance", "square", "shared")
        )
        if variance is None and square is not None:
            target = 0 if target is None else target
            variance = square - times(target, transpose(target))
        if shared is not None and variance is not None:
            variance = variance - shared
        parts = [(own, _standardise(chance, own, variance))]
        if shared is not None and shared != 0:
            parts.append((common, _standardise(chance, common, shared)))
        return parts[0][1].centre if target is None else target, parts

    if (planned := point.derived.get(("moments", *key))) is None:
        try:
            planned = point.derived["moments", *key] = point.undisturbed(plan)
        except UndefinedError:
            raise DegenerateError from None
    target, parts = planned
    return target + sum(times(scale, part() - centre) for part, (centre, scale) in parts)
