"""A `Derivation` as it appears on a page, from its live results."""

import os
from collections.abc import Iterable
from functools import partial
from itertools import zip_longest

from docutils import nodes

from derivations.decision import Counterexample, Decision, Verdict
from derivations.result import Result
from derivations.scripts.derivation import Derivation, Figure, Note
from derivations.scripts.line import Citation, Line, Twin
from derivations.sphinxext.citing import Elsewhere, unlinked
from derivations.sphinxext.elements import (
    Content,
    badge,
    box,
    code,
    fold,
    formula,
    link,
    math,
    paragraph,
    paragraphs,
    span,
    words,
)
from derivations.sphinxext.evidence import evidence, row
from derivations.sphinxext.ledger import ERRATUM, Place, Refutation
from derivations.sphinxext.runs import render_run
from derivations.sphinxext.sheet import Sheet

_MARKS = {"premise": "assumed", "definition": "defined", "lemma": "lemma"}
_SHORT_SIDE = 40


def decisions_in(derivations: Iterable[Derivation]) -> list[Decision]:
    results = (line.result for derivation in derivations for line in derivation.steps)
    return [result.decision for result in results if result is not None]


def render_chapter(sheet: Sheet, title: str, about: str, derivations: Iterable[Derivation]) -> nodes.section:
    """A section with a subsection for each derivation."""
    chapter = sheet.section(words(title), *paragraphs(about))
    for derivation in derivations:
        section = sheet.section(words(derivation.title), *_Lines(sheet, derivation).render())
        sheet.tally.places[_key(derivation)] = Place(section["ids"][0], derivation.title)
        chapter += section
    return chapter


def render_derivation(sheet: Sheet, derivation: Derivation, name: str = "") -> list[nodes.Node]:
    """With a `name`, the derivation gets that label, and each of its lines the label `name-id`."""
    target = sheet.target(f"derivation {name or derivation.title}")
    sheet.tally.places[_key(derivation)] = Place(target["ids"][0], derivation.title or name)
    if name:
        sheet.label(name, target, derivation.title or name)
    title = [paragraph("title", nodes.strong("", "", *words(derivation.title)))] if derivation.title else []
    return [target, box("titled", *title, *_Lines(sheet, derivation, name).render())]


def _key(source: Line | Derivation) -> str:
    """The same on every page, though a script that is both shown and imported runs twice."""
    own = source.title if isinstance(source, Derivation) else f"{source.id} {source.statement}"
    return f"lemma {os.path.realpath(source.path)}:{source.lineno} {own}"


def _title(line: Line) -> str:
    return f"({line.label})" if line.label else line.id.replace("-", " ")


class _Lines:
    def __init__(self, sheet: Sheet, derivation: Derivation, name: str = "") -> None:
        self.sheet, self.derivation, self.name = sheet, derivation, name
        self.stated: dict[str, tuple[Line, str]] = {}
        self.listed_code: set[str] = set()

    def render(self) -> list[nodes.Node]:
        body = box("derivation")
        entries, joined = self.derivation.entries, False
        for entry, following in zip_longest(entries, entries[1:]):
            if isinstance(entry, Note):
                body += box("note", *paragraphs(entry.text))
            elif isinstance(entry, Figure):
                body += self._figure(entry)
            elif _only_names_a_side(entry, following):
                body += self._target(entry)
                joined = True
            else:
                # An erratum is off the chain, and does not use up the start that it shows.
                body += [self._target(entry), self._line(entry, whole=joined or entry.erratum)]
                joined = joined and entry.erratum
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
        if line.is_checked:
            self.sheet.tally.places[_key(line)] = Place(target["ids"][0], _title(line))
        if self.name:
            self.sheet.label(f"{self.name}-{line.id}", target, _title(line))
        return target

    def _lemma(self, citation: Citation) -> Content:
        """A link to where it is proved, on whichever page shows that."""
        source = citation.source
        if not isinstance(source, Line | Derivation):
            return unlinked(citation.name)
        self.sheet.tally.shows_other_pages = True
        shown = span("", *words(source.title)) if isinstance(source, Derivation) else unlinked(citation.name)
        return Elsewhere("", "", shown, name=_key(source), homes=[], file="")

    def _cite(self, name: str, lemmas: Iterable[Citation]) -> Content:
        if citation := next((each for each in lemmas if each.name == name), None):
            return self._lemma(citation)
        if name not in self.stated:
            return unlinked(name)
        line, anchor = self.stated[name]
        return link(anchor, f"({line.label})" if line.label else math(name))

    def _line(self, line: Line, *, whole: bool) -> nodes.Node:
        """With `whole`, a step shows its left side too."""
        status = _status(line)
        if line.result is not None:
            self.sheet.tally.counts[status] += 1
        if failure := line.strict_failure if self.sheet.env.config.derivations_strict else line.failure:
            self.sheet.fail(failure)
        latex = line.statement if whole else line.latex
        if line.assumed:
            latex += r" \qquad \text{if } " + r", \ ".join(line.assumed)
        shown = span("", self._lemma(line.formula)) if line.kind == "lemma" and not latex else formula(latex)
        head = row(shown, line.label or "", _MARKS.get(line.kind, ""))
        indented = " continues" if line.kind == "step" and not whole else ""
        mathematics = box(f"mathematics{indented}", head, box("evidence", *self._evidence(line)))
        return box(f"line {status}", mathematics, *([self._twin(line.twin)] if line.twin else []))

    def _evidence(self, line: Line) -> list[nodes.Node]:
        if line.result is None:
            why: list[nodes.Node] = [paragraph("why", *words(line.why))] if line.why else []
            if line.kind == "lemma" and isinstance(line.formula.source, Line):
                why.append(paragraph("why", "from ", self._lemma(line.formula)))
            return why
        remarks: list[nodes.Node] = [span("why", *words(line.why))] if line.why else []
        if line.erratum or line.test_only:
            remarks.insert(0, badge(ERRATUM) if line.erratum else span("why", "marked as test-only"))
        wants_hints = line.result.verdict is Verdict.REFUTED or not line.passed
        hints = line.result.hints if wants_hints else ()
        decision, needs = line.result.decision, self._needs(line.result)
        calculation = self.sheet.calculations.of(decision)
        shown = evidence(
            decision,
            partial(self._cite, lemmas=line.cites),
            calculation=calculation,
            remarks=remarks,
            needs=needs,
            hints=hints,
        )
        if _status(line) == Verdict.REFUTED:
            place, anchor = _title(line), self.stated[line.name][1]
            shown.append(self.sheet.refute(Refutation(anchor, place, line.statement, next(iter(hints), ""))))
        return shown

    def _needs(self, result: Result) -> dict[str, Counterexample]:
        """Each costs a search, so this is for the premises that the author thought worth a label."""
        labelled = {line.label for line in self.derivation.premises if line.kind == "premise"}
        return {name: example for name in result.uses if name in labelled and (example := result.needs[name])}

    def _twin(self, twin: Twin) -> nodes.container:
        """The code is listed in full once, and folded away at the later lines that it also implements."""
        listed = code(twin.source.rstrip(), "python")
        outcome, details = _comparison(twin)
        if twin.source in self.listed_code:
            return box(
                "twin", fold("run", [*outcome, ", ", nodes.literal("", twin.name)], [listed, *details])
            )
        self.listed_code.add(twin.source)
        return box("twin", listed, fold("run", outcome, details))


def _comparison(twin: Twin) -> tuple[list[Content], list[nodes.Node]]:
    """How the code fared against the formula: in a line, and in detail."""
    found = twin.comparison
    error = f", with a largest relative error of {found.error:.1g}" if found.passed else ""
    details: list[nodes.Node] = [paragraph("why", nodes.literal("", twin.name), error)]
    details += render_run(found)
    if not found.passed:
        return [badge("fails"), " ", span("reason", *words(found.message))], details
    extent = ", ".join(filter(None, [f"with the formula in {found.cases} cases", found.sizes]))
    return [badge("agrees"), " ", span("why", extent)], details


def _only_names_a_side(line: Line, following: object) -> bool:
    """Whether this is a start such as `y`, which reads better on the line of the step after it."""
    is_bare = line.kind == "start" and not (line.label or line.why or line.code)
    return (
        is_bare
        and len(line.latex) <= _SHORT_SIDE
        and isinstance(following, Line)
        and following.kind == "step"
    )


def _status(line: Line) -> str:
    if line.result is None:
        return line.kind
    return ERRATUM if line.erratum and line.result.verdict is Verdict.REFUTED else line.result.decision.status
