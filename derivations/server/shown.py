"""What the server and its workers hand to each other."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from derivations.documents.sources.page import Omission
from derivations.documents.sources.project import Project
from derivations.documents.step import CheckedStep
from derivations.explain.calculation import Calculation


class Edited(NamedTuple):
    """The lines `first` to `last` of a `cell`, counted from 1."""

    cell: int | None
    first: int
    last: int


@dataclass(frozen=True)
class Shown:
    """`message` is what a report says of the step, a line each, and `account` adds how it was read.

    A comment for the checker goes at `opening`, a line and a column, as `remark` with its words for `{}`.
    A step that `is_previewed` was checked with its surroundings alone.
    """

    step: CheckedStep
    message: tuple[str, ...]
    account: tuple[str, ...]
    opening: tuple[int, int]
    remark: str
    is_previewed: bool = False

    @property
    def place(self) -> tuple[int, int, int]:
        return self.step.cell or 0, self.step.line, self.step.column

    def after(self, old: Edited, gained: int) -> "Shown | None":
        """The step once the lines `old` are replaced by so many more. None if it stood there."""
        step, (line, column) = self.step, self.opening
        if step.cell != old.cell or step.end_line < old.first:
            return self
        if step.line <= old.last:
            return None
        fixes = tuple(
            replace(fix, line=fix.line + gained, end_line=fix.end_line + gained)
            for fix in step.fixes
            if fix.line > old.last
        )
        moved = replace(step, line=step.line + gained, end_line=step.end_line + gained, fixes=fixes)
        return replace(self, step=moved, opening=(line + gained * (line > old.last), column))


class Stuck(NamedTuple):
    """A step on which a worker was lost. It is left open for as long as it has this `source`."""

    source: str
    reason: str


class Opened(NamedTuple):
    """A document whose check has begun: its `steps` so far, and the macros and premises of its book.

    One that the settings exclude has no `project`.
    """

    steps: list[Shown]
    omissions: tuple[Omission, ...]
    project: Project | None


class Slice(NamedTuple):
    """The next steps of a check."""

    steps: list[Shown]
    is_last: bool


class Explained(NamedTuple):
    """A calculation, if there is one, and its lines as plain text."""

    calculation: Calculation | None
    lines: list[str]
