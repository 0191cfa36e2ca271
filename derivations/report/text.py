"""Messages in the manner of a compiler's."""

import re
from collections.abc import Iterator
from pathlib import Path

from derivations.decision import Verdict
from derivations.documents.sources.page import Page
from derivations.documents.step import CheckedStep
from derivations.report.causes import Cause, cause_of, undefined_commands
from derivations.report.digest import Steps, digest
from derivations.report.summary import Run, counted, left_out
from derivations.runner.outcome import CheckedFile
from derivations.wording import (
    NOT_OUTRIGHT,
    cited,
    conditional_verdict,
    excerpt,
    failure,
    listed,
    printable,
    sentence,
)

_RECALLED_FAILURES = 20
# Up to so many steps are listed one by one, of several files and of one.
_SHORT_REPORT, _SHORT_FILE = 60, 200
# A longer report has so many errors in full, so many more in brief, and so many warnings.
_IN_FULL, _IN_BRIEF, _WARNINGS = 5, 20, 3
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
    if not (decision.uses and step.verdict is Verdict.PROVED):
        return sentence(decision.reason)
    own = {f"line {step.line}": "another formula of this line", step.label: "another formula with this label"}
    return f"from {cited(own.get(name, name) for name in decision.uses)}"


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
        if not step.hints and (cause := cause_of(step)):
            commands = undefined_commands(step) if cause is Cause.COMMAND else []
            yield "help: " + cause.action.replace(" it ", f" {listed(commands) or 'it'} ", 1)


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


def _marks(page: Page, step: CheckedStep) -> tuple[int, list[int]]:
    """The line of the likeliest repair and the columns that it changes, or else those of the sign."""
    if not step.fixes:
        return step.line, [step.column] * bool(step.column)
    fix = step.fixes[0]
    end = fix.end_column - 1 if fix.end_line == fix.line else None
    old = page.source_line(fix.line, step.cell)[fix.column - 1 : end]
    is_in_place = len(old) == len(fix.text) and "\\" not in old[:1]
    changed = [at for at, it in enumerate(old) if not is_in_place or it != fix.text[at]]
    return fix.line, [fix.column + at for at in changed or [0]]


def _excerpt(page: Page, step: CheckedStep) -> Iterator[str]:
    """The lines of a step, with carets under what is wrong."""
    marked, columns = _marks(page, step)
    numbers = sorted({marked, *range(step.line, min(step.end_line, step.line + 4) + 1)})
    gutter = len(str(max(marked, step.end_line)))
    for number in numbers:
        line, carets = excerpt(page.source_line(number, step.cell), columns if number == marked else [])
        yield f"{number:{gutter}} | {line}"
        if carets:
            yield f"{'':{gutter}} | {carets}"


def errors(run: Run) -> Iterator[str]:
    return (f"{place(file.path)}: error: {printable(file.error)}" for file in run.files if file.error)


def _place(file: CheckedFile, step: CheckedStep) -> str:
    return place(file.path, step.line, step.cell)


def render(run: Run, everything: bool = False) -> Iterator[str]:
    """Failures first, then what is undecided or conditional, or with `everything` all the rest."""
    notable = [(file, step) for file, step in run.steps if _is_notable(step) and not file.is_excused(step)]
    is_book = len(notable) > (_SHORT_REPORT if run.files[1:] else _SHORT_FILE) and not everything
    yield from _summed_up(run, notable) if is_book else _one_by_one(run, everything)
    yield from run.summary()
    if run.failures:
        places = [] if is_book else [_place(file, step) for file, step in run.failures]
        recalled = places[:_RECALLED_FAILURES] + ["…"] * (len(places) > _RECALLED_FAILURES)
        yield f"{counted(len(run.failures), 'step')} failed" + (f": {', '.join(recalled)}" if places else ".")


def _stale(run: Run) -> Iterator[str]:
    return (
        f"{place(file.path)}: error: {printable(it)}\n" for file in run.files for it in file.standing.stale
    )


def _one_by_one(run: Run, everything: bool) -> Iterator[str]:
    for file, step in run.failures:
        yield explain(file, step, reading=everything) + "\n"
    yield from _stale(run)
    rest = [line for file in run.files for line in _remarks(file, run.strict, everything)]
    yield from rest + [""] * bool(rest)


def _at_most(lines: list[str], most: int, noun: str) -> Iterator[str]:
    yield from lines[:most]
    if lines[most:]:
        yield f"… and {counted(len(lines) - most, f'more {noun}')}, which --format concise lists"
    yield from [""] * bool(lines)


def _summed_up(run: Run, notable: Steps) -> Iterator[str]:
    """What fails only under `--strict` is no error, and is summed up with the rest."""
    wrong = [(file, step) for file, step in run.failures if file.fails(step)]
    yield from (explain(file, step) + "\n" for file, step in wrong[:_IN_FULL])
    brief = [
        ": ".join([_place(file, step), first_line(file, step), *map(sentence, step.hints[:1])])
        for file, step in wrong[_IN_FULL:]
    ]
    yield from _at_most(brief, _IN_BRIEF, "error")
    yield from _stale(run)
    warnings = [
        f"{place(file.path, it.line, it.cell)}: warning: {printable(it.message)}"
        for file in run.files
        for it in file.omissions
    ]
    yield from _at_most(warnings, _WARNINGS, "warning")
    yield from (*digest(notable, _place), "")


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
