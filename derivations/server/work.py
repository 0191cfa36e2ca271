"""What runs in the workers. A check is done in slices, so that a newer edit need not wait for it."""

import os
import time
from bisect import bisect_left
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from derivations.decision import Decision, Verdict
from derivations.documents.book.binder import Binder
from derivations.documents.book.conventions import with_conventions
from derivations.documents.check import checking
from derivations.documents.context.agenda import Step
from derivations.documents.context.context import Context
from derivations.documents.context.finding import Finding
from derivations.documents.memo.steps import Entry, Memo
from derivations.documents.policy.judge import check_step, guess_step
from derivations.documents.sources.files import UNSAVED
from derivations.documents.sources.library import parse_page
from derivations.documents.sources.page import MathSpan, Page
from derivations.documents.sources.project import Project
from derivations.documents.sources.registry import format_of
from derivations.documents.step import CheckedStep
from derivations.documents.structure.chains import chains_of
from derivations.explain.calculation import calculate
from derivations.explain.display import calculation_text
from derivations.report.text import details, first_line
from derivations.runner.outcome import CheckedFile
from derivations.runner.settings import SettingsFinder
from derivations.server.shown import Edited, Explained, Opened, Shown, Slice, Stuck

_SLICE_SECONDS = 0.05
# How many formulas around an edit its preview reads.
_BEFORE, _AFTER = 20, 4
Starting = Callable[[str], None]


def _opening(page: Page, span: MathSpan) -> tuple[tuple[int, int], str]:
    """Where a comment on `span` goes, and its pattern. Only HTML's may stand inside a line."""
    start = page.text.rfind("\n", 0, span.start) + 1
    lead = page.text[start : span.start]
    if page.format == "rst" or not lead.strip():
        if page.format == "rst" and not span.display:
            start = page.text.rfind("\n\n", 0, start) + 2 if "\n\n" in page.text[:start] else 0
        indent = page.text[start : start + 200].removesuffix(page.text[start : start + 200].lstrip(" \t"))
        column, remark = 1, indent + page.remark + "\n" * (1 + (page.format == "rst"))
    else:
        column, remark = len(lead) + 1, page.remark + (" " if page.remark.endswith(">") else "\n")
    above = dict(page.cells).get(span.cell or 0, 0)
    return (page.text.count("\n", 0, start) + 1 - above, column), remark


def _shown(page: Page, step: CheckedStep) -> Shown:
    file = CheckedFile(page.path, page)
    message, account = ((first_line(file, step), *details(file, step, it)) for it in (False, True))
    return Shown(step, message, account, *_opening(page, page.spans[step.span]))


@cache
def _warm_up() -> None:
    """The first check loads much that later ones need not."""
    for _ in checking(parse_page("So $$ (a + b)^2 = a^2 + b^2 = b^2 + a^2 $$")):
        pass


def ready(starting: Starting) -> None:
    _warm_up()


@dataclass
class _Document:
    """`key` is what its `steps` were or are being checked for."""

    key: object = None
    steps: list[Shown] = field(default_factory=list)
    memo: Memo = field(default_factory=Memo)
    running: Generator[Shown, None, None] | None = None

    @property
    def entries(self) -> list[Entry]:
        return self.memo.used + (self.memo.unused if self.running else [])


_documents: dict[Path, _Document] = {}


def _page(path: Path, texts: Mapping[Path, str]) -> Page | None:
    """None if the settings exclude it."""
    UNSAVED.clear()
    UNSAVED.update(texts)
    settings = SettingsFinder(path.parent).of(path.parent)
    return None if settings.excludes(path) else Binder(settings.root or path.parent).pages(path, settings)[0]


def _sources(page: Page, starting: Starting) -> dict[str, str]:
    chains = chains_of(with_conventions(page)[0], starting)
    return {link.id: link.source for chain in chains for link in chain.links}


def source_of(path: Path, texts: Mapping[Path, str], step: str, starting: Starting) -> str:
    page = _page(path, texts)
    return _sources(page, starting).get(step, "") if page else ""


def begin(path: Path, texts: Mapping[Path, str], stuck: Mapping[str, Stuck], starting: Starting) -> Opened:
    """Start on a document, given the `texts` of all that are open."""
    for closed in [it for it in _documents if Path(os.path.realpath(it)) not in texts]:
        del _documents[closed]
    if not (page := _page(path, texts)):
        _documents[path] = _Document()
        return Opened([], (), None)
    document, sources = _documents.get(path, _Document()), _sources(page, starting) if stuck else {}
    skip = {
        step: Decision(Verdict.OPEN, it.reason, timed_out=True)
        for step, it in stuck.items()
        if sources.get(step) == it.source
    }
    if document.key != (key := (page.digest, skip)):
        memo = Memo(document.entries)
        steps = checking(page, skip=skip, starting=starting, judge=memo.check)
        _documents[path] = document = _Document(key, [], memo, (_shown(page, step) for _, step in steps))
    premises = tuple(it.latex for it in page.assumptions if not it.line)
    macros = page.macros[: page.spans[0].macro_count if page.spans else None]
    return Opened(document.steps, page.omissions, Project(None, macros, premises))


def go_on(path: Path, starting: Starting) -> Slice | None:
    """None if this worker has replaced the one that began."""
    if path not in _documents:
        return None
    # A check that raises is forgotten.
    document, end = _documents.pop(path), time.monotonic() + _SLICE_SECONDS
    known = len(document.steps)
    for shown in document.running or ():
        document.steps.append(shown)
        if time.monotonic() > end:
            break
    else:
        document.running = None
    _documents[path] = document
    return Slice(document.steps[known:], is_last=not document.running)


def _around(page: Page, edited: Edited) -> Page:
    def place(span: MathSpan) -> tuple[int, int]:
        return span.cell or 0, span.line

    at = bisect_left(page.spans, (edited.cell or 0, edited.first + 1), key=place)
    start = max(at - _BEFORE, 0)
    assumptions = tuple(replace(it, span=max(it.span - start, 0)) for it in page.assumptions)
    return replace(page, spans=page.spans[start : at + _AFTER], assumptions=assumptions)


def preview(path: Path, text: str, project: Project, edited: Edited, starting: Starting) -> list[Shown]:
    """The steps on and next to the `edited` lines, as far as their surroundings tell."""
    page = _around(parse_page(text, format_of(path).name, path, project), edited)
    judged = set()

    def judge(step: Step, context: Context) -> Finding:
        near = step.turn.chain.links[max(step.place - 1, 0) : step.place + 1]
        first = near[0].line if step.place else page.spans[step.link.span].line
        if step.link.cell != edited.cell or first > edited.last or step.link.end_line < edited.first:
            return guess_step(step, context)
        judged.add(step.link.id)
        return check_step(step, context)

    steps = (step for _, step in checking(page, starting=starting, judge=judge) if step.id in judged)
    return [replace(_shown(page, step), is_previewed=True) for step in steps]


def explained(decision: Decision, source: str, starting: Starting) -> Explained:
    calculation = calculate(decision, source)
    return Explained(calculation, list(calculation_text(calculation)) if calculation else [])
