"""The formulas of a checked document, each with the verdicts of its steps."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, count
from pathlib import Path

from docutils import nodes

from derivations.decision import CONDITIONAL, Verdict
from derivations.documents.sources.page import Assumption, MathSpan, Page
from derivations.documents.step import CheckedStep
from derivations.documents.structure.layout import WrittenRow, as_one_row, written_rows
from derivations.errors import DerivationsError
from derivations.read.tex.macros import expand, find_macros
from derivations.report.text import explain
from derivations.runner.outcome import CheckedFile
from derivations.sphinxext.citing import elsewhere, renumbered
from derivations.sphinxext.elements import (
    Content,
    box,
    code,
    formula,
    link,
    math,
    only,
    paragraph,
    span,
    words,
)
from derivations.sphinxext.evidence import evidence, row
from derivations.sphinxext.ledger import Place, Refutation
from derivations.sphinxext.sheet import Sheet
from derivations.sphinxext.typesetting import (
    broken_at_intertext,
    cells,
    in_one_piece,
    pieces,
    without_intertext,
)

_CONTEXT = 30
# A command for text, where it stands outside dollar signs.
_AS_TEXT = re.compile(r"\\(?:text(?:bf|it|rm)?|emph)\s*\{([^{}]*)\}(?=[^$]*(?:\$[^$]*\$[^$]*)*$)")
_REFERENCE = re.compile(r"\\(?:eq)?ref\s*\{([^{}]*)\}")
_WORST_FIRST = (Verdict.REFUTED, Verdict.OPEN, Verdict.TESTED, CONDITIONAL, Verdict.PROVED, Verdict.GIVEN)


@dataclass
class Band:
    """The rows of a formula from one step to the next. `number` is shown beside them."""

    target: nodes.target
    rows: list[WrittenRow] = field(default_factory=list)
    steps: list[CheckedStep] = field(default_factory=list)
    number: str = ""

    @property
    def status(self) -> str:
        statuses = {step.decision.status for step in self.steps}
        return next((status for status in _WORST_FIRST if status in statuses), "plain")

    @property
    def labels(self) -> list[str]:
        return [name for each in self.rows for name in (each.tag, *each.labels) if name]


class Formulas:
    """With `numbered`, an equation that has only a label is given a number, as LaTeX would give it one."""

    def __init__(self, sheet: Sheet, file: CheckedFile, page: Page, *, numbered: bool) -> None:
        self.sheet, self.file, self.page = sheet, file, page
        self._macros = cache(lambda known: find_macros("\n".join(page.macros[:known])))
        self._places: dict[str, Place] = {}
        self._homes = {str(citation.home.path.resolve()) for citation in page.citations}
        # The document's own file comes before those that it includes.
        if sheet.tally.path == Path():
            sheet.tally.path, sheet.tally.places = page.path.resolve(), self._places
        tags = {
            name for each in page.spans for name in (each.label, *(it.tag for it in written_rows(each.latex)))
        }
        self._numbers = (
            (str(number) for number in count(1) if str(number) not in tags) if numbered else iter(())
        )
        steps = defaultdict(list)
        for step in file.steps:
            steps[step.span].append(step)
        self.premises: dict[int, list[nodes.Node]] = defaultdict(list)
        self.bands = [self._bands(each, steps[index]) for index, each in enumerate(page.spans)]
        for assumption in page.assumptions:
            self.premises[assumption.span] += self._assumption(assumption)

    def record(self, *, strict: bool = False, line: int | None = None) -> None:
        """Enter the verdicts in the tally of the document. `line` is where that includes these formulas."""
        for step in self.file.steps:
            self.sheet.tally.counts[step.decision.status] += 1
            if self.file.fails(step, strict):
                self.sheet.fail(explain(self.file, step), line or step.line)
            if step.decision.timed_out:
                self.sheet.env.note_reread()

    def reference(self, name: str) -> nodes.Node:
        """A link to the equation with this number or label, or to this line, here or on another page."""
        if name in self._places:
            return link(*self._places[name])
        self.sheet.tally.shows_other_pages = True
        return elsewhere(name, self._homes)

    def display(self, index: int) -> nodes.container:
        """A display in bands, so that each verdict stands under the row that it is about."""
        source = self.page.spans[index]
        lines = list(self.premises.pop(index, []))
        for band in self.bands[index]:
            rows = self._rows(band, source.macro_count)
            mark = "given" if band.status == "given" else "not checked" if source.no_check else ""
            indented = " continues" if band.rows[0].latex.startswith("&") and lines else ""
            verdicts = self._verdicts(band.steps, band.target)
            body = box(f"mathematics{indented}", row(rows, band.number, mark), verdicts)
            lines += [band.target, box(f"line {band.status}", body)]
        is_checked = any(band.status not in ("given", "plain") for band in self.bands[index])
        return box("display checked" if is_checked else "display", *lines)

    def inline(self, index: int) -> nodes.inline:
        source = self.page.spans[index]
        shown = span("inline", math(self._typeset(source.latex, source.macro_count)))
        shown["ids"] = [band.target["ids"][0] for band in self.bands[index]]
        return shown

    def digest(self, index: int, *, anchored: bool) -> list[nodes.Node]:
        """The verdicts of a formula that is shown elsewhere. With `anchored`, links to it lead here."""
        lines = list(self.premises.pop(index, []))
        known = self.page.spans[index].macro_count
        steps = [
            step for band in self.bands[index] for step in band.steps if step.verdict is not Verdict.GIVEN
        ]
        for step in steps:
            needs_source = len(steps) > 1 or not self.page.spans[index].display
            source = [row(formula(self._typeset(step.source, known)))] if needs_source else []
            target = self.sheet.target(f"step {_line_name(step.line, step.cell)}")
            body = box("mathematics", *source, self._verdicts([step], target))
            lines += [target, box(f"line {step.decision.status}", body)]
        targets: list[nodes.Node] = [band.target for band in self.bands[index] if anchored]
        return targets + ([box("display checked", *lines)] if lines else [])

    def _bands(self, source: MathSpan, steps: Sequence[CheckedStep]) -> list[Band]:
        found = (written_rows(broken_at_intertext(source.latex)) if source.display else []) or [
            as_one_row(source.latex)
        ]
        starts = [source.position(each.start) for each in found]
        bands: list[Band] = []
        for place, (each, held) in enumerate(zip(found, _by_row(steps, starts), strict=True)):
            if not bands or held or (bands[-1].labels and (each.tag or each.labels)):
                name = (
                    next(iter(each.labels), "")
                    or each.tag
                    or source.label
                    or _line_name(starts[place][0], source.cell)
                )
                bands.append(Band(self.sheet.target(name if not name[0].isdigit() else f"eq {name}")))
            bands[-1].rows.append(each)
            bands[-1].steps += held
        for band in bands:
            self._name(band, source, is_last=band is bands[-1])
        return bands

    def _name(self, band: Band, source: MathSpan, *, is_last: bool) -> None:
        """Number the band, and remember every name by which a step may cite it."""
        names = [*band.labels, *([source.label] if source.label and is_last else [])]
        anchor = band.target["ids"][0]
        if names:
            written = next((each.tag for each in band.rows if each.tag), names[-1])
            is_number = any(each.tag for each in band.rows) or written[0].isdigit()
            band.number = written if is_number else next(self._numbers, written)
        for name in names:
            self._places.setdefault(name, Place(anchor, f"({band.number})"))
        first, last = source.position(band.rows[0].start)[0], source.position(band.rows[-1].end)[0]
        for line in range(first, last + 1):
            name = _line_name(line, source.cell)
            if name not in self._places or any(step.line == line for step in band.steps):
                self._places[name] = Place(anchor, name)

    def _assumption(self, assumption: Assumption) -> list[nodes.Node]:
        name = _line_name(assumption.line, assumption.cell) if assumption.line else assumption.latex
        target = self.sheet.target(f"assume {name}")
        self._places[name] = Place(target["ids"][0], name if assumption.line else "the book's premise")
        latex = self._typeset(assumption.latex, len(self.page.macros))
        return [target, box("line premise", box("mathematics", row(formula(latex), mark="assumed")))]

    def _rows(self, band: Band, known: int) -> nodes.inline:
        """Each cell is a formula of its own, so that the page's script can align it with other bands."""
        shown = span("formula")
        for each in written_rows(self._expanded(r" \\ ".join(each.latex for each in band.rows), known)):
            text, latex = without_intertext(each.latex)
            if text:
                shown += span("intertext", *words(_AS_TEXT.sub(r"\1", text)))
            if latex:
                found = cells(latex)
                typeset = (span("cell", *_in_cell(cell, place)) for place, cell in enumerate(found))
                shown += span("cells tabbed" if found[1:] else "cells", *typeset)
        return shown

    def _verdicts(self, steps: Sequence[CheckedStep], target: nodes.target) -> nodes.container:
        shown = box("evidence")
        for place, step in enumerate(steps, 1):
            if step.verdict is not Verdict.GIVEN:
                which = [f"step {place} of {len(steps)}"] if len(steps) > 1 else []
                shown += self._verdict(step, which, target["ids"][0])
        return shown

    def _verdict(self, step: CheckedStep, which: list[str], anchor: str) -> list[nodes.Node]:
        cite, line = partial(self._cite, cell=step.cell), _line_name(step.line, step.cell)
        # The verdict's own line names the undecided steps behind a proof.
        notes = [note for note in step.notes if not (step.decision.rests_on and "proof rests on" in note)]
        shown = evidence(
            step.decision,
            cite,
            calculation=self.sheet.calculations.of(step.decision, step.source),
            place=", ".join([line, *which]),
            notes=notes,
            details=self._details(step),
            hints=step.hints,
        )
        if step.verdict is Verdict.REFUTED:
            latex = self._typeset(step.source, self.page.spans[step.span].macro_count)
            refutation = Refutation(anchor, line, latex, renumbered(next(iter(step.hints), ""), self._places))
            shown += [*self._fix(step), self.sheet.refute(refutation)]
        return shown

    def _fix(self, step: CheckedStep) -> list[nodes.Node]:
        """The likeliest repair, as a change to the source."""
        if not step.fixes:
            return []
        fix = step.fixes[0]
        lines = [self.page.source_line(line, step.cell) for line in range(fix.line, fix.end_line + 1)]
        before, after = lines[0][: fix.column - 1].lstrip(), lines[-1][fix.end_column - 1 :].rstrip()
        old = "\n".join([*lines[:-1], lines[-1][: fix.end_column - 1]])[fix.column - 1 :]
        before = "…" * (len(before) > _CONTEXT) + before[-_CONTEXT:]
        after = after[:_CONTEXT] + "…" * (len(after) > _CONTEXT)
        versions = (f"{_line_name(fix.line, step.cell)} has", "old", old), ("try", "new", fix.text)
        rows = (
            paragraph("", span("why", heading), " ", span("code", before, span(kind, text), after))
            for heading, kind, text in versions
        )
        return [only("html", box("fix", *rows))]

    def _details(self, step: CheckedStep) -> list[nodes.Node]:
        """What the author needs more than a reader does."""
        details: list[nodes.Node] = []
        if step.reading and not (step.decision.proof and step.decision.proof.goal == step.reading):
            details += [paragraph("rules", "Read as"), paragraph("goal", formula(*pieces(step.reading)))]
        if step.assume:
            comments = "\n".join(self.page.comment(f"assume: {premise}") for premise in step.assume)
            details += [paragraph("rules", "To state what is missing, add"), box("copyable", code(comments))]
        return details

    def _cite(self, name: str, cell: int | None) -> Content:
        """A name is a label or else a line, which in a notebook is looked for from this cell upwards."""
        above = [None] if cell is None else range(cell, 0, -1)
        candidates = chain([name], (_line_name(name.removeprefix("line "), each) for each in above))
        return self.reference(next(filter(self._places.__contains__, candidates), name))

    def _typeset(self, latex: str, known: int) -> str:
        """LaTeX that stands by itself: no macro of the page, no label and no loose alignment."""
        return in_one_piece(self._expanded(latex, known))

    def _expanded(self, latex: str, known: int) -> str:
        with suppress(DerivationsError):
            parts = expand(latex, self._macros(known))
            latex = "".join(
                f"{word} " if word[0] == "\\" and word[1:].isalpha() else word for word, _, _ in parts
            )
        return _REFERENCE.sub(self._number_in_math, as_one_row(latex).latex)

    def _number_in_math(self, reference: re.Match[str]) -> str:
        _, text = self._places.get(reference[1], ("", f"({reference[1]})"))
        return rf"\text{{{text}}}"


def _in_cell(latex: str, place: int) -> list[nodes.Node]:
    """As in `align`, a sign at the start of a second cell is spaced as one between two terms."""
    return [math(rf"\displaystyle {'{}' * (place % 2)}{latex}")] if latex else []


def _line_name(line: int | str, cell: int | None) -> str:
    return f"line {line}" if cell is None else f"cell {cell}, line {line}"


def _by_row(steps: Sequence[CheckedStep], starts: Sequence[tuple[int, int]]) -> Iterator[list[CheckedStep]]:
    """For each row, the steps whose relation sign it holds."""
    held = defaultdict(list)
    for step in steps:
        held[max(bisect_right(starts, (step.line, step.column)) - 1, 0)].append(step)
    return (held[place] for place in range(len(starts)))
