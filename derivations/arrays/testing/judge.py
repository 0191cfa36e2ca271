"""Whether rounding can explain the gap between what the code gave and what the formula says."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from derivations.arrays.reference.inexact import Inexact
from derivations.arrays.testing.caller import PLAINLY, Caller, Manner, Outcome
from derivations.arrays.testing.inputs.expectation import Case, Key
from derivations.arrays.testing.inputs.plan import LARGE

_DIGITS = 0.6
"""The share of its digits that a result must have right: 9 in double precision, and 4 in single."""
_NUDGES, _LARGEST = 8, 1000
DIFFERS = "differs from the formula"


class Trial(NamedTuple):
    """`fault` is empty if the code is right. It is about the result at `key`, and its entry `at`."""

    case: Case
    outcome: Outcome
    error: float = 0.0
    fault: str = ""
    key: Key = (0, 0)
    at: tuple[int, ...] = ()
    manner: Manner = PLAINLY

    @property
    def is_of_gradient(self) -> bool:
        return isinstance(self.key[1], str)


def _largest(arrays: Iterable[np.ndarray]) -> float:
    return max((float(np.abs(array).max(initial=0)) for array in arrays), default=0.0)


def _squeezed(shape: tuple[int, ...]) -> list[int]:
    return [length for length in shape if length != 1]


def _comparable(found: np.ndarray | None, expected: Inexact) -> np.ndarray | None:
    if found is None or found.dtype.kind != "f" or _squeezed(found.shape) != _squeezed(expected.value.shape):
        return None
    return found.reshape(expected.value.shape)


class Judge:
    """The `cases` tell the usual size of each result, which stands in where one is near 0."""

    def __init__(self, caller: Caller, cases: Iterable[Case]) -> None:
        self._caller, self._precision = caller, caller.points.precision
        self._is_strict = caller.points.wiring.options.stable
        self._typical: dict[int | str, float] = {}
        for case in cases:
            for (_, name), expected in case.expected.items():
                if self._typical.get(name, 0) < 1:
                    self._typical[name] = min(
                        1.0, max(self._typical.get(name, 0), _largest([expected.value]))
                    )

    def is_representable(self, case: Case) -> bool:
        reaches = (abs(it.value) + it.error for it in case.expected.values())
        return _largest([*reaches, *case.arguments.values()]) < self._precision.largest / 2

    def trial(self, case: Case, manner: Manner = PLAINLY) -> Trial:
        return self._verdict(case, self._caller.run(case, manner))._replace(manner=manner)

    def _verdict(self, case: Case, outcome: Outcome) -> Trial:
        if outcome.error is not None:
            return Trial(case, outcome, np.nan, "raises an error")
        worst = Trial(case, outcome)
        for key in case.expected:
            trial = self._judged(case, outcome, key)
            if trial.fault:
                return trial
            worst = max(worst, trial, key=lambda trial: trial.error)
        return worst._replace(fault=f"changes its argument {outcome.changed}") if outcome.changed else worst

    def fails_like(self, failed: Trial, case: Case) -> bool:
        """A wrong value must not shrink into an error on a degenerate input, which is another fault."""
        if not self.is_representable(case):
            return False
        trial = self.trial(case, failed.manner)
        return (
            trial.fault.split()[:1] == failed.fault.split()[:1]
            and trial.is_of_gradient == failed.is_of_gradient
        )

    def _judged(self, case: Case, outcome: Outcome, key: Key) -> Trial:
        expected, result = case.expected[key], outcome.results.get(key, outcome.results[0, key[1]])
        if result.dtype.kind != "f":
            return Trial(case, outcome, np.nan, "does not return real numbers", key)
        if (found := _comparable(outcome.results.get(key), expected)) is None:
            return Trial(
                case, outcome, np.nan, f"returns the shape {result.shape}, not {expected.value.shape}", key
            )
        gap = abs(found - expected.value)
        typical = self._typical.get(key[1]) or 1.0
        scale = max(_largest([expected.value]), typical)
        if not np.isfinite(gap).all():
            at = np.unravel_index(np.argmin(np.isfinite(gap)), gap.shape)
            return Trial(
                case, outcome, np.nan, "is not finite where the formula is", key, tuple(map(int, at))
            )
        error, excess = (
            _largest([gap]) / scale,
            gap - expected.error - self._slack(case, expected, scale, typical),
        )
        if (excess <= 0).all() or excess.max() <= self._noise(case, key, found, scale, float(excess.max())):
            return Trial(case, outcome, error, key=key)
        at = np.unravel_index(np.argmax(excess), gap.shape)
        return Trial(case, outcome, error, DIFFERS, key, tuple(map(int, at)))

    def _slack(self, case: Case, expected: Inexact, scale: float, typical: float) -> np.ndarray | float:
        """For an algorithm other than the formula's. Large arguments magnify, as in x y (1 - tanh² z)."""
        eps = self._precision.eps
        if self._is_strict and not case.point.known:
            return 3 * expected.error + 16 * eps * abs(expected.value) + self._precision.smallest
        largest = min(_largest(case.arguments.values()), _LARGEST)
        is_magnified = largest > LARGE or not self._precision.is_half
        return eps**_DIGITS * scale + is_magnified * min(4 * largest**2 * typical * eps, scale / 8)

    def _noise(self, case: Case, key: Key, found: np.ndarray, scale: float, needed: float) -> float:
        """How far the result moves with the last places of the arguments: lost digits, and no other formula.

        A jump is no excuse, and neither is a result that differs from one call to the next.
        """
        eps, domains = self._precision.eps, self._caller.points.premises.domains
        most = min(eps ** (1 / 8), 0.125) * max(scale, _largest(case.arguments.values()))
        if self._is_strict or self._precision.is_half or needed > most:
            return 0.0

        def distance(arguments: dict[str, np.ndarray]) -> float:
            outcome = self._caller.run(replace(case, arguments=arguments))
            other = _comparable(outcome.results.get(key), case.expected[key])
            return _largest([other - found]) if other is not None and np.isfinite(other).all() else 0.0

        if distance(dict(case.arguments)) > needed / 4:
            return 0.0
        rng, moved = np.random.default_rng(0), []
        for _ in range(_NUDGES):
            factors = {
                name: 1 + rng.uniform(-8, 8, it.shape) * eps * (not domains[name].is_discrete)
                for name, it in case.arguments.items()
            }
            moved.append(distance({name: it * factors[name] for name, it in case.arguments.items()}))
        # At arguments that nothing has rounded, a result that is now right has crossed a threshold.
        is_jump = case.expected[key].exact
        return 0.0 if is_jump else 4 * max(moved)
