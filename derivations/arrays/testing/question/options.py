"""What a test may say besides the function, the formula and its premises."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from derivations.errors import DerivationsError

Names = bool | str | Sequence[str]
"""Some parameters or symbols: one name, a list of them, or True for all that it makes sense for."""


class MisuseError(DerivationsError):
    """The test asks for what cannot be done. Unlike an error of the code's, it is no failure."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """The manual's page "Code against formula" explains each."""

    inputs: Mapping[str, Any] | Sequence[str] = field(default_factory=dict)
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    arrays: Any = None
    dtype: Any = None
    types: Mapping[str, type] = field(default_factory=dict)
    batch: Names | None = None
    batch_axes: int = 1
    reduction: str | None = None
    gradient: Names = False
    step: bool | str | None = None
    in_place: Names = False
    sizes: Mapping[str, int | Iterable[int]] = field(default_factory=dict)
    extremes: bool = True
    stable: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if self.reduction not in (None, "none", "mean", "sum"):
            raise ValueError(f'reduction must be "mean" or "sum", not {self.reduction!r}')
        if self.batch_axes < 1:
            raise ValueError("batch_axes must be 1 or more")
        if wrong := [kind for kind in self.types.values() if kind not in (bool, int, float)]:
            raise ValueError(f"types takes bool, int and float, not {wrong[0]!r}")
