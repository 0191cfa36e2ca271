"""Messages in the manner of a compiler's."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from derivations.decision import Verdict
from derivations.documents.sources.page import Page
from derivations.documents.step import CheckedStep
from derivations.report.summary import Run, counted, left_out
from derivations.runner.outcome import CheckedFile
from derivations.wording import NOT_OUTRIGHT, cited, conditional_verdict, failure, printable, sentence

_WIDTH = 140
_RECALLED_FAILURES = 20
_COLOURS = {"proved": 32, "refuted": 31, "error": 31, "tested": 36, "open": 33, "warning": 33, "given": 2}


def place(path: Path, line: int | None = None, cell: int | None = None) -> str:
    # A line that starts with two colons is a command to GitHub.
    name = re.sub(r"^(?=\s*::)", "./", printable(path))
    return name + (f":cell {cell}" if cell else "") + (f":{line}" if line else "")


def coloured(line: str) -> str:
    """Colour the verdict of a message's first line. A proof that is not outright is not green."""

    def painted(found: re.Match[str]) -> str:
        colour = _COLOURS["tested" if found[3] else found[2]]
        return f"{found[1]}\033[1;{colour}m{found[2]}\033[0m"

    pattern = rf"^(\S.*?: )({'|'.join(_COLOURS)})\b(?=(.*{re.escape(NOT_OUTRIGHT)})?)"
    return re.sub(pattern, painted, line)


def _grounds(step: CheckedStep) -> str:
    decision = step.decision
    return (
        f"from {cited(decision.uses)}"
        if decision.uses and step.verdict is Verdict.PROVED
        else sentence(decision.reason)
    )


def headline(step: CheckedStep) -> str:
    return ": ".join(filter(None, [conditional_verdict(step.decision), _grounds(step)]))


def details(file: CheckedFile, step: CheckedStep, reading: bool = False) -> Iterator[str]:
    """What there is to say about a step beyond its verdict, a line each."""
    if step.id in file.failures:
        yield from map(printable, file.failures[step.id].splitlines())
        return
    if step.id in file.standing.lost:
        yield "it was proved when the baseline was written"
    if step.verdict is Verdict.REFUTED and (grounds := _grounds(step)):
        yield grounds
    if example := step.decision.counterexample:
        yield failure(example)
    if reading and step.reading:
        yield f"read as: {sentence(step.reading)}"
    yield from (f"note: {sentence(note)}" for note in step.notes)
    yield from (f"help: {sentence(hint)}" for hint in step.hints)
    if file.page:
        for premise in step.assume:
            yield f"add: {printable(file.page.comment(f'assume: {premise}'))}"


def first_line(file: CheckedFile, step: CheckedStep) -> str:
    grounds = "" if step.verdict is Verdict.REFUTED or step.id in file.failures else _grounds(step)
    mark = f" (marked {file.marks[step.id]})" if step.id in file.marks else ""
    verdict = conditional_verdict(step.decision) + mark
    if step.id in file.failures and step.verdict in (Verdict.PROVED, Verdict.GIVEN):
        verdict = f"error: {verdict}"
    return ": ".join(filter(None, [verdict, sentence(step.title), grounds]))


def explain(file: CheckedFile, step: CheckedStep, source: bool = True, reading: bool = False) -> str:
    lines = list(_excerpt(file.page, step)) if source and file.page else []
    lines += details(file, step, reading)
    heading = f"{place(file.path, step.line, step.cell)}: {first_line(file, step)}"
    return "\n".join([heading, *(f"   {line}" for line in lines)])


def _excerpt(page: Page, step: CheckedStep) -> Iterator[str]:
    """The lines of a step, with a caret under its relation sign."""
    gutter = len(str(step.end_line))
    for number in range(step.line, min(step.end_line, step.line + 4) + 1):
        line = printable(page.source_line(number, step.cell)).rstrip()
        column = step.column if number == step.line else 0
        start = max(min(column - _WIDTH // 3, len(line) - _WIDTH), 0)
        lead, tail = "…" * bool(start), "…" * (len(line) > start + _WIDTH)
        yield f"{number:{gutter}} | {lead}{line[start : start + _WIDTH]}{tail}"
        if column:
            yield f"{'':{gutter}} | {' ' * _width(lead + line[start : column - 1])}^"


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(it) in "WF") for it in text if not unicodedata.combining(it))


def errors(run: Run) -> Iterator[str]:
    return (f"{place(file.path)}: error: {printable(file.error)}" for file in run.files if file.error)


def render(run: Run, everything: bool = False) -> Iterator[str]:
    """Failures first, then what is undecided or conditional, or with `everything` all the rest."""
    for file, step in run.failures:
        yield explain(file, step, reading=everything) + "\n"
    for file in run.files:
        yield from (f"{place(file.path)}: error: {printable(it)}\n" for it in file.standing.stale)
    rest = [line for file in run.files for line in _remarks(file, run.strict, everything)]
    yield from rest + [""] * bool(rest)
    yield from run.summary()
    if run.failures:
        places = [place(file.path, step.line, step.cell) for file, step in run.failures]
        recalled = places[:_RECALLED_FAILURES] + ["…"] * (len(places) > _RECALLED_FAILURES)
        yield f"{counted(len(places), 'step')} failed: {', '.join(recalled)}"


def _remarks(file: CheckedFile, strict: bool, everything: bool) -> list[str]:
    remarks = [
        (step.cell or 0, step.line, explain(file, step, source=False, reading=everything))
        for step in file.steps
        if not file.fails(step, strict) and (everything or (_is_notable(step) and not file.is_excused(step)))
    ]
    said = [(it.cell, it.line, f"warning: {printable(it.message)}") for it in file.omissions]
    said += [(it.cell, it.line, f"not checked: {it.message}") for it in left_out(file) if everything]
    remarks += [(cell or 0, line, f"{place(file.path, line, cell)}: {words}") for cell, line, words in said]
    return [words for *_, words in sorted(remarks, key=lambda remark: remark[:2])]


def _is_notable(step: CheckedStep) -> bool:
    return step.decision.status not in (Verdict.PROVED, Verdict.GIVEN) or bool(step.decision.conditions)
