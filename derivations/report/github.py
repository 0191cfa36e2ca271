"""A run as GitHub workflow commands, which become annotations on the lines of a pull request."""

import os
from collections.abc import Iterator
from pathlib import Path

from derivations.documents.step import CheckedStep
from derivations.report.summary import Run
from derivations.report.text import details, first_line
from derivations.runner.outcome import CheckedFile
from derivations.wording import printable, printable_lines

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(run: Run, everything: bool = False) -> Iterator[str]:
    """GitHub shows few annotations, so steps that do not fail get one only with `everything`."""
    for file, step in run.failures:
        yield _step("error", file, step)
    for file in run.files:
        if file.error:
            yield _command("error", printable(file.error), file.path)
        for omission in file.omissions:
            yield _annotation(
                "warning", file, printable(omission.message), omission.line, omission.line, omission.cell
            )
    for file, step in run.steps if everything else ():
        if not file.fails(step, run.strict):
            yield _step("warning" if file.fails(step, strict=True) else "notice", file, step)
    yield from run.summary()


def _step(level: str, file: CheckedFile, step: CheckedStep) -> str:
    message = "\n".join([first_line(file, step), *details(file, step)])
    return _annotation(level, file, message, step.line, step.end_line, step.cell)


def _annotation(
    level: str, file: CheckedFile, message: str, line: int, end_line: int, cell: int | None
) -> str:
    if cell:  # GitHub knows only the lines of the notebook's JSON
        return _command(level, f"cell {cell}, line {line}: {message}", file.path)
    return _command(level, message, file.path, **({"line": line, "endLine": end_line} if line else {}))


def _command(level: str, message: str, path: Path, **lines: int) -> str:
    properties = {"file": _in_repository(path), **lines, "title": "derivations"}
    listed = ",".join(
        f"{key}={printable_lines(it).translate(_IN_PROPERTY)}" for key, it in properties.items()
    )
    return f"::{level} {listed}::{printable_lines(message).translate(_IN_MESSAGE)}"


def _in_repository(path: Path) -> str:
    """GitHub counts from the root, wherever the command runs. A checkout without Git has its workspace."""
    file, here = path.parent.resolve() / path.name, Path.cwd()
    roots = [folder for folder in (here, *here.parents, *file.parents) if os.path.exists(folder / ".git")]
    roots.append(Path(os.environ.get("GITHUB_WORKSPACE", here)).resolve())
    return next((file.relative_to(root) for root in roots if file.is_relative_to(root)), path).as_posix()
