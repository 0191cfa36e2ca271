"""A run as GitHub workflow commands, which become annotations on the lines of a pull request."""

from collections.abc import Iterator

from derivations.report.problems import Problem, problems
from derivations.report.summary import Run
from derivations.wording import printable_lines

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(run: Run, everything: bool = False) -> Iterator[str]:
    yield from (_command(problem.without_cell) for problem in problems(run, everything))
    yield from run.summary()


def _command(problem: Problem) -> str:
    lines = {"line": problem.line, "endLine": problem.end_line} if problem.line else {}
    properties = {"file": problem.in_repository, **lines, "title": "derivations"}
    listed = ",".join(
        f"{key}={printable_lines(it).translate(_IN_PROPERTY)}" for key, it in properties.items()
    )
    message = printable_lines("\n".join(problem.message)).translate(_IN_MESSAGE)
    return f"::{'notice' if problem.level == 'note' else problem.level} {listed}::{message}"
