"""One call of a function under test, and whether rounding can explain its error."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from derivations.arrays.testing.parameters import Parameter, name_of

_DIGITS = 0.6
"""The share of its digits that a result must have right: 9 in double precision, and 4 in single."""
_NUDGES = 8
_LARGEST = 1000


def literal(value: Any) -> str:
    """Python that makes `value` again."""
    array = np.asarray(value)
    is_plain = array.dtype.kind != "f" or array.dtype == np.float64
    if array.ndim == 0:
        return repr(array.item()) if is_plain else f"np.{array.dtype}({array.item()!r})"
    return f"np.array({array.tolist()!r}{'' if is_plain else f', dtype=np.{array.dtype}'})"


def _squeezed(shape: tuple[int, ...]) -> list[int]:
    return [length for length in shape if length != 1]


@dataclass(frozen=True)
class Trial:
    """`values` are exact, and `typical` is the usual size of a result, which stands in where it is near 0."""

    function: Callable[..., Any]
    parameters: Sequence[Parameter]
    values: Sequence[Any]
    expected: np.ndarray
    dtype: np.dtype
    typical: float

    @cached_property
    def arguments(self) -> list[Any]:
        return [value if isinstance(value, int) else value.astype(self.dtype) for value in self.values]

    @property
    def call(self) -> str:
        pairs = zip(self.parameters, map(literal, self.arguments), strict=True)
        listed = ", ".join(text if p.by_position else f"{p.name}={text}" for p, text in pairs)
        return f"{name_of(self.function)}({listed})"

    def _run(self, arguments: Sequence[Any]) -> np.ndarray | Exception:
        # Copies, since the function may write into its arguments.
        copies = [value if isinstance(value, int) else np.array(value)[()] for value in arguments]
        pairs = list(zip(self.parameters, copies, strict=True))
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                positional = [value for p, value in pairs if p.by_position]
                return np.asarray(
                    self.function(*positional, **{p.name: v for p, v in pairs if not p.by_position})
                )
        except Exception as error:
            return error

    @cached_property
    def outcome(self) -> np.ndarray | Exception:
        return self._run(self.arguments)

    @property
    def got(self) -> str:
        outcome = self.outcome
        return (
            f"{type(outcome).__name__}: {outcome}"
            if isinstance(outcome, Exception)
            else str(outcome.tolist())
        )

    def _comparable(self, outcome: np.ndarray | Exception) -> np.ndarray | None:
        if isinstance(outcome, Exception) or outcome.dtype.kind not in "biuf":
            return None
        fits = _squeezed(outcome.shape) == _squeezed(self.expected.shape)
        return outcome.astype(float).reshape(self.expected.shape) if fits else None

    @cached_property
    def precision(self) -> np.finfo:
        """Of the arguments or of the result, whichever is coarser."""
        returned = getattr(self.outcome, "dtype", self.dtype)
        is_coarser = returned.kind == "f" and returned.itemsize < self.dtype.itemsize
        return np.finfo(returned if is_coarser else self.dtype)

    @property
    def is_representable(self) -> bool:
        limit = float(self.precision.max)
        return all(np.all(np.abs(value) < limit) for value in (self.expected, *self.values))

    @cached_property
    def scale(self) -> float:
        return float(np.max(np.abs(self.expected), initial=self.typical))

    @cached_property
    def error(self) -> float:
        found = self._comparable(self.outcome)
        return (
            np.nan if found is None else float(np.max(np.abs(found - self.expected), initial=0)) / self.scale
        )

    @property
    def largest_input(self) -> float:
        return max((float(np.max(np.abs(value), initial=0)) for value in self.values), default=0)

    @cached_property
    def fault(self) -> str:
        """What is wrong, or the empty string."""
        outcome = self.outcome
        if not self.is_representable:
            return ""
        if isinstance(outcome, Exception):
            return "raises an error"
        if outcome.dtype.kind not in "biuf":
            return "does not return real numbers"
        if self._comparable(outcome) is None:
            return f"returns the shape {outcome.shape}, not {self.expected.shape}"
        if not np.isfinite(self.error):
            return "is not finite where the formula is"
        if self.error > self._allowed and self.error > self._allowed + self._noise():
            return "differs from the formula"
        return ""

    @property
    def _allowed(self) -> float:
        """Large arguments magnify the rounding of what they multiply, as in x y (1 - tanh² z)."""
        magnified = 4 * min(self.largest_input, _LARGEST) ** 2 * self.typical / self.scale
        eps = float(self.precision.eps)
        return eps**_DIGITS + magnified * eps

    @property
    def _is_right_in_double(self) -> bool:
        return self.dtype.itemsize < 8 and not replace(self, dtype=np.dtype(np.float64)).fault

    def _noise(self) -> float:
        """How far the result moves with the last places of the arguments: ill-conditioning, not a bug."""
        rng, eps = np.random.default_rng(0), float(self.precision.eps)
        found, moved = self._comparable(self.outcome), 0.0
        for _ in range(_NUDGES):
            nudged = [
                value
                if isinstance(value, int)
                else (value * (1 + rng.uniform(-8, 8, value.shape) * eps)).astype(self.dtype)
                for value in self.values
            ]
            if (other := self._comparable(self._run(nudged))) is not None and np.all(np.isfinite(other)):
                moved = max(moved, 4 * float(np.max(np.abs(other - found))))
        # At arguments that nothing has rounded, a jump is no excuse: that is how > differs from ≥.
        if all(np.all(np.float32(value) == value) for value in self.values) and not self._is_right_in_double:
            moved = min(moved, eps ** (1 / 8) * max(self.scale, self.largest_input))
        return moved / self.scale
