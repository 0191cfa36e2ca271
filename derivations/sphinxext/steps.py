"""The formulas of a checked document, each with the verdicts of its steps."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, count

from docutils import nodes

from derivations.decision import CONDITIONAL, Verdict
from derivations.documents.sources.page import Assumption, MathSpan, Page
from derivations.documents.step import CheckedStep
from derivations.documents.structure.layout import (
    WrittenRow,
    as_one_row,
    is_break,
    outermost,
    without_tabs,
    written_rows,
)
from derivations.errors import DerivationsError
from derivations.read.tex.macros import expand, find_macros
from derivations.report.text import explain
from derivations.runner.outcome import CheckedFile
from derivations.sphinxext.elements import Content, box, code, formula, link, math, paragraph, span, words
from derivations.sphinxext.evidence import evidence, row
from derivations.sphinxext.sheet import Sheet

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
        self._places: dict[str, tuple[str, str]] = {}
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

    def reference(self, name: str) -> nodes.reference | None:
        """A link to the equation with this number or label, or to this line."""
        if name not in self._places:
            return None
        anchor, text = self._places[name]
        return link(anchor, text)

    def display(self, index: int) -> nodes.container:
        """A display in bands, so that each verdict stands under the row that it is about."""
        source = self.page.spans[index]
        lines = list(self.premises.pop(index, []))
        for band in self.bands[index]:
            written = r" \\ ".join(each.latex for each in band.rows if each.latex)
            latex = self._typeset(written, source.macro_count)
            mark = "given" if band.status == "given" else "not checked" if source.no_check else ""
            indented = " continues" if band.rows[0].latex.startswith("&") and lines else ""
            body = box(f"mathematics{indented}", row(latex, band.number, mark), self._verdicts(band.steps))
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
            source = [row(self._typeset(step.source, known))] if needs_source else []
            body = box("mathematics", *source, self._verdicts([step]))
            lines.append(box(f"line {step.decision.status}", body))
        targets: list[nodes.Node] = [band.target for band in self.bands[index] if anchored]
        return targets + ([box("display checked", *lines)] if lines else [])

    def _bands(self, source: MathSpan, steps: Sequence[CheckedStep]) -> list[Band]:
        found = (written_rows(source.latex) if source.display else []) or [as_one_row(source.latex)]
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
            self._places.setdefault(name, (anchor, f"({band.number})"))
        first, last = source.position(band.rows[0].start)[0], source.position(band.rows[-1].end)[0]
        for line in range(first, last + 1):
            name = _line_name(line, source.cell)
            if name not in self._places or any(step.line == line for step in band.steps):
                self._places[name] = anchor, name

    def _assumption(self, assumption: Assumption) -> list[nodes.Node]:
        name = _line_name(assumption.line, assumption.cell) if assumption.line else assumption.latex
        target = self.sheet.target(f"assume {name}")
        self._places[name] = target["ids"][0], name if assumption.line else "the book's premise"
        latex = self._typeset(assumption.latex, len(self.page.macros))
        return [target, box("line premise", box("mathematics", row(latex, mark="assumed")))]

    def _verdicts(self, steps: Sequence[CheckedStep]) -> nodes.container:
        shown = box("evidence")
        for place, step in enumerate(steps, 1):
            if step.verdict is not Verdict.GIVEN:
                which = [f"step {place} of {len(steps)}"] if len(steps) > 1 else []
                texts = [*which, _line_name(step.line, step.cell), *step.notes]
                remarks = [span("why", *words(text)) for text in texts]
                cite = partial(self._cite, cell=step.cell)
                details = self._details(step)
                shown += evidence(step.decision, cite, remarks=remarks, details=details, hints=step.hints)
        return shown

    def _details(self, step: CheckedStep) -> list[nodes.Node]:
        """What the author needs more than a reader does."""
        details: list[nodes.Node] = []
        if step.reading and not (step.decision.proof and step.decision.proof.goal == step.reading):
            details += [paragraph("rules", "Read as"), paragraph("goal", formula(step.reading))]
        if step.assume:
            comments = "\n".join(self.page.comment(f"assume: {premise}") for premise in step.assume)
            details += [paragraph("rules", "To state what is missing, add"), code(comments)]
        return details

    def _cite(self, name: str, cell: int | None) -> Content:
        """A name is a label or else a line, which in a notebook is looked for from this cell upwards."""
        cells = [None] if cell is None else range(cell, 0, -1)
        candidates = chain([name], (_line_name(name, each) for each in cells))
        return next(filter(None, map(self.reference, candidates)), name)

    def _typeset(self, latex: str, known: int) -> str:
        """LaTeX that stands by itself: no macro of the page, no label and no loose alignment."""
        try:
            parts = expand(latex, self._macros(known))
        except DerivationsError:
            return latex
        latex = "".join(
            f"{word} " if word[0] == "\\" and word[1:].isalpha() else word for word, _, _ in parts
        )
        latex = _REFERENCE.sub(self._number_in_math, as_one_row(latex).latex)
        if any(map(is_break, outermost(latex))):
            lines = (each.latex if "&" in each.latex else f"& {each.latex}" for each in written_rows(latex))
            return r"\begin{aligned} {}" + r" \\ {}".join(lines) + r" \end{aligned}"
        return without_tabs(latex)

    def _number_in_math(self, reference: re.Match[str]) -> str:
        _, text = self._places.get(reference[1], ("", f"({reference[1]})"))
        return rf"\text{{{text}}}"


def _line_name(line: int | str, cell: int | None) -> str:
    return f"line {line}" if cell is None else f"cell {cell}, line {line}"


def _by_row(steps: Sequence[CheckedStep], starts: Sequence[tuple[int, int]]) -> Iterator[list[CheckedStep]]:
    """For each row, the steps whose relation sign it holds."""
    held = defaultdict(list)
    for step in steps:
        held[max(bisect_right(starts, (step.line, step.column)) - 1, 0)].append(step)
    return (held[place] for place in range(len(starts)))
