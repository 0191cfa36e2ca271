"""A run as lines of `file:line:column: message`, which editors and `grep` understand."""

from collections.abc import Iterator

from derivations.report.problems import problems
from derivations.report.summary import Run
from derivations.report.text import place


def render(run: Run, everything: bool = False) -> Iterator[str]:
    """Files that cannot be read are left to standard error."""
    for it in problems(run, everything):
        if not it.file.error:
            words = "; ".join(it.message) if it.step else f"{it.level}: {it.message[0]}"
            yield f"{place(it.file.path, it.line or 1, it.cell)}:{it.column or 1}: {words}"
