"""A run as GitHub workflow commands, which become annotations on the lines of a pull request."""

from collections.abc import Iterator

from derivations.documents.step import CheckedStep
from derivations.report.summary import Run
from derivations.report.text import details, first_line
from derivations.runner.outcome import CheckedFile
from derivations.wording import printable

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(run: Run, everything: bool = False) -> Iterator[str]:
    """GitHub shows few annotations, so steps that do not fail get one only with `everything`."""
    for file, step in run.failures:
        yield _step("error", file, step)
    for file in run.files:
        if file.error:
            yield _command("error", printable(file.error), file=file.path)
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
        return _command(level, f"cell {cell}, line {line}: {message}", file=file.path)
    return _command(level, message, file=file.path, line=line, endLine=end_line)


def _command(level: str, message: str, **properties: object) -> str:
    listed = ",".join(f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {listed},title=derivations::{message.translate(_IN_MESSAGE)}"
