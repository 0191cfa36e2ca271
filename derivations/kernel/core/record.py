"""What the kernel writes down as it works: the rules it applied, what they rested on, and the cost."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from derivations.errors import OutOfBudgetError, OutOfTimeError
from derivations.kernel.core.hooks import Register
from derivations.terms.nodes import Term

F = TypeVar("F", bound=Callable[..., Any])

PROOF_SECONDS = 60


class Applied(NamedTuple):
    rewrite: str


class Used(NamedTuple):
    """A hypothesis that was relied on, by its place among the premises."""

    premise: int


class Proviso(NamedTuple):
    """A side condition that no formula states, such as absolute convergence."""

    text: str
    kind: str


class Doubt(NamedTuple):
    """A statement that would have allowed a rewrite. A hint for tactics, and no part of a proof.

    `customary` marks one that authors take for granted, such as the sign of the base of a power.
    """

    statement: Term
    customary: bool


class Unchecked(NamedTuple):
    """A statement that a rule took on trust where `cases` hold. The evaluator has to agree with it."""

    statement: Term
    cases: tuple[Term, ...]
    complaint: str


Event = Applied | Used | Proviso | Unchecked | Doubt

REWRITES: Register[Callable[..., Any]] = Register()
"""The named rewrites of the normaliser. Each docstring states the rule and its side conditions."""


def rewrite(name: str) -> Callable[[F], F]:
    """Name a function of a scope as a rewrite. It is recorded whenever it does not return None."""
    event = Applied(name)

    def register(function: F) -> F:
        @wraps(function)
        def recorded(scope: Any, *args: Any) -> Any:
            result = function(scope, *args)
            if result is not None:
                scope.trail.append(event)
            return result

        REWRITES.add(name, function)
        return recorded  # type: ignore[return-value]

    return register


class Meter:
    """Counts work, so that a verdict does not depend on the machine. The clock is only a backstop."""

    def __init__(self, work: int) -> None:
        self.left, self._deadline = work, time.monotonic() + PROOF_SECONDS

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise OutOfBudgetError
        if (amount > 8 or not self.left % 64) and time.monotonic() > self._deadline:
            raise OutOfTimeError

    @contextmanager
    def allowing(self, work: int) -> Iterator[None]:
        """Allow the block no more than `work`, and go on with the rest if it uses that up."""
        kept = max(self.left - work, 0)
        self.left -= kept
        try:
            yield
        except OutOfBudgetError:
            if not kept:
                raise
        finally:
            self.left += kept
