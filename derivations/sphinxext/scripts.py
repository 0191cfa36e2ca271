"""A `Derivation` as it appears on a page, from its live results."""

from collections.abc import Iterable

from docutils import nodes

from derivations.decision import Verdict
from derivations.derivation import Derivation, Figure, Line, Note
from derivations.sphinxext.elements import (
    Content,
    badge,
    box,
    code,
    fold,
    link,
    math,
    paragraph,
    paragraphs,
    span,
    words,
)
from derivations.sphinxext.evidence import evidence, row
from derivations.sphinxext.ledger import ERRATUM
from derivations.sphinxext.sheet import Sheet

_MARKS = {"premise": "assumed", "definition": "defined"}


def render_chapter(sheet: Sheet, title: str, about: str, derivations: Iterable[Derivation]) -> nodes.section:
    """A section with a subsection for each derivation."""
    chapter = sheet.section(words(title), *paragraphs(about))
    for derivation in derivations:
        chapter += sheet.section(words(derivation.title), *_Lines(sheet, derivation).render())
    return chapter


def render_derivation(sheet: Sheet, derivation: Derivation, name: str = "") -> list[nodes.Node]:
    """With a `name`, the derivation gets that label, and each of its lines the label `name-id`."""
    target = sheet.target(f"derivation {name or derivation.title}")
    if name:
        sheet.label(name, target, derivation.title or name)
    title = [paragraph("title", nodes.strong("", "", *words(derivation.title)))] if derivation.title else []
    return [target, box("titled", *title, *_Lines(sheet, derivation, name).render())]


class _Lines:
    def __init__(self, sheet: Sheet, derivation: Derivation, name: str = "") -> None:
        self.sheet, self.derivation, self.name = sheet, derivation, name
        self.stated: dict[str, tuple[Line, str]] = {}
        self.listed_code: set[str] = set()

    def render(self) -> list[nodes.Node]:
        body = box("derivation")
        for entry in self.derivation.entries:
            if isinstance(entry, Note):
                body += box("note", *paragraphs(entry.text))
            elif isinstance(entry, Figure):
                body += self._figure(entry)
            else:
                body += [self._target(entry), self._line(entry)]
        return [*paragraphs(self.derivation.about), body]

    def _figure(self, figure: Figure) -> list[nodes.Node]:
        from derivations.sphinxext.figures import render_figure  # Matplotlib is slow to import.

        try:
            return [render_figure(figure, self.sheet.env)]
        except Exception as error:  # The author's code draws it, so anything may go wrong.
            self.sheet.fail(f"the figure {figure.caption!r} cannot be drawn: {error!r}")
            return []

    def _target(self, line: Line) -> nodes.target:
        target = self.sheet.target(f"{self.name or self.derivation.title or 'line'} {line.id}")
        self.stated[line.name] = line, target["ids"][0]
        if self.name:
            title = f"({line.label})" if line.label else line.id.replace("-", " ")
            self.sheet.label(f"{self.name}-{line.id}", target, title)
        return target

    def _cite(self, name: str) -> Content:
        if name not in self.stated:
            return math(name)
        line, anchor = self.stated[name]
        return link(anchor, f"({line.label})" if line.label else math(name))

    def _line(self, line: Line) -> nodes.Node:
        status = _status(line)
        if line.result is not None:
            self.sheet.tally.counts[status] += 1
        if line.failure:
            self.sheet.fail(line.failure)
        # An erratum is off the chain, so it shows both of its sides.
        latex = line.statement if line.erratum else line.latex
        head = row(latex, line.label or "", _MARKS.get(line.kind, ""))
        indented = " continues" if line.kind == "step" and not line.erratum else ""
        mathematics = box(f"mathematics{indented}", head, box("evidence", *self._evidence(line)))
        return box(f"line {status}", mathematics, *self._twin(line))

    def _evidence(self, line: Line) -> list[nodes.Node]:
        if line.result is None:
            return [paragraph("why", *words(line.why))] if line.why else []
        remarks: list[nodes.Node] = [span("why", "assuming ", math(premise)) for premise in line.assumed]
        if line.erratum or line.test_only:
            remarks.insert(0, badge(ERRATUM) if line.erratum else span("why", "marked as test-only"))
        if line.why:
            remarks.append(span("why", *words(line.why)))
        wants_hints = line.result.verdict is Verdict.REFUTED or not line.passed
        hints = line.result.hints if wants_hints else ()
        return evidence(line.result.decision, self._cite, remarks=remarks, hints=hints)

    def _twin(self, line: Line) -> list[nodes.Node]:
        """The code is listed in full once, and folded away at the later lines that it also implements."""
        if (twin := line.twin) is None:
            return []
        comparison = twin.comparison
        source = [code(twin.source.rstrip(), "python")]
        repeated = twin.source in self.listed_code
        self.listed_code.add(twin.source)
        outcome = [badge("agrees" if comparison.passed else "differs"), " ", nodes.literal("", twin.name)]
        run = code(
            f">>> {comparison.call}\n{comparison.got}\n# the formula gives {comparison.expected}", "pycon"
        )
        details = [*(source if repeated else []), *([run] if comparison.call else [])]
        if comparison.passed:
            extent = ", ".join(filter(None, [f"{comparison.cases} cases", comparison.sizes]))
            report = paragraph("why", f"{extent}; largest relative error {comparison.error:.1g}")
        else:
            report = paragraph("reason", comparison.message)
        return [box("twin", *([] if repeated else source), fold("run", outcome, details), report)]


def _status(line: Line) -> str:
    if line.result is None:
        return line.kind
    return ERRATUM if line.erratum and line.result.verdict is Verdict.REFUTED else line.result.verdict
