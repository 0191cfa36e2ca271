"""What a run has to say about single places, for the formats that a tool shows beside the source."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from derivations.documents.step import CheckedStep
from derivations.report.summary import Run
from derivations.report.text import details, first_line
from derivations.runner.outcome import CheckedFile
from derivations.wording import printable

Level = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Problem:
    """`kind` is the status of the `step`, or else what is wrong. A place that is 0 is not known."""

    level: Level
    kind: str
    file: CheckedFile
    message: tuple[str, ...]
    line: int = 0
    end_line: int = 0
    column: int = 0
    cell: int | None = None
    step: CheckedStep | None = None

    @property
    def in_repository(self) -> str:
        """The path from the root, wherever the command runs. A checkout without Git has its workspace."""
        path, here = self.file.path, Path.cwd()
        file = path.parent.resolve() / path.name
        roots = [it for it in (here, *here.parents, *file.parents) if os.path.exists(it / ".git")]
        roots.append(Path(os.environ.get("GITHUB_WORKSPACE", here)).resolve())
        return next((file.relative_to(root) for root in roots if file.is_relative_to(root)), path).as_posix()

    @property
    def without_cell(self) -> "Problem":
        """For a tool that knows only the lines of a notebook's JSON."""
        if not self.cell:
            return self
        first, *rest = self.message
        message = (f"cell {self.cell}, line {self.line}: {first}", *rest)
        return Problem(self.level, self.kind, self.file, message, step=self.step)


def _of_step(level: Level, file: CheckedFile, step: CheckedStep) -> Problem:
    message = first_line(file, step), *details(file, step)
    on_its_line = (fix.column for fix in step.fixes[:1] if fix.line == step.line)
    place = step.line, step.end_line, next(on_its_line, step.column), step.cell
    return Problem(level, step.decision.status, file, message, *place, step)


def problems(run: Run, everything: bool = False) -> Iterator[Problem]:
    """The failures first. Steps that do not fail are listed only with `everything`."""
    yield from (_of_step("error", file, step) for file, step in run.failures)
    for file in run.files:
        if file.error:
            yield Problem("error", "unreadable", file, (printable(file.error),))
        for message in file.standing.stale:
            yield Problem("error", "stale-baseline", file, (printable(message),))
        for it in file.omissions:
            yield Problem("warning", "not-read", file, (printable(it.message),), it.line, it.line, 0, it.cell)
    for file, step in run.steps if everything else ():
        if not file.fails(step, run.strict):
            yield _of_step("warning" if file.falls_short(step, strict=True) else "note", file, step)
