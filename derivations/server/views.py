"""Diagnostics, hovers and marks, in the editor's own positions."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsprotocol import types
from pygls.workspace import PositionCodec

from derivations.decision import CONDITIONAL, Verdict
from derivations.documents.step import Fix
from derivations.server.buffer import Buffer, Part
from derivations.server.shown import Shown

_SIGN = re.compile(r"\\[a-zA-Z]+|:?=:?|.|$")
_MARKS = {Verdict.PROVED.value: "✓", CONDITIONAL: "(✓)"}
_SEVERITIES = {
    Verdict.REFUTED: types.DiagnosticSeverity.Error,
    Verdict.OPEN: types.DiagnosticSeverity.Hint,
    Verdict.TESTED: types.DiagnosticSeverity.Hint,
}


@dataclass(frozen=True)
class View:
    """The part of a `buffer` that is in `cell`. The `codec` counts characters as the editor does."""

    buffer: Buffer
    cell: int | None
    codec: PositionCodec

    @property
    def part(self) -> Part:
        return self.buffer.parts[self.cell]

    @property
    def steps(self) -> list[Shown]:
        return [shown for _, shown in sorted(self.buffer.steps.items()) if shown.step.cell == self.cell]

    def position(self, line: int, column: int) -> types.Position:
        return types.Position(
            max(line - 1, 0), self.codec.client_num_units(self.part.line(line)[: column - 1])
        )

    def range(self, fix: Fix) -> types.Range:
        return types.Range(self.position(fix.line, fix.column), self.position(fix.end_line, fix.end_column))

    def sign(self, shown: Shown) -> Fix:
        """The relation sign of a step, as it stands."""
        line, column = shown.step.line, max(shown.step.column, 1)
        sign = next(_SIGN.finditer(self.part.line(line)[column - 1 :]))[0]
        return Fix(line, column, line, column + len(sign), sign)

    def step_at(self, position: types.Position) -> Shown | None:
        """The step whose right side is there, or else the first on the line."""
        here = [it for it in self.steps if it.step.line <= position.line + 1 <= it.step.end_line]
        before = [it for it in here if self.position(it.step.line, it.step.column) <= position]
        return before[-1] if before else next(iter(here), None)

    def diagnostic(self, shown: Shown) -> types.Diagnostic:
        step = shown.step
        wrong = next(
            (it for it in step.fixes[:1] if (it.line, it.column) != (it.end_line, it.end_column)), None
        )
        place = self.range(wrong or self.sign(shown)) if step.cell == self.cell else self._in_json(shown)
        message = "\n".join(shown.message)
        return types.Diagnostic(
            place, message, _SEVERITIES[step.verdict], str(step.verdict), source="derivations"
        )

    def _in_json(self, shown: Shown) -> types.Range:
        """An editor that has no notebooks opens one as its JSON, where a step is found by its right side."""
        side = shown.step.sides[1][:20]
        spellings = [json.dumps(side, ensure_ascii=is_ascii)[1:-1] for is_ascii in (False, True)]
        lines = enumerate(self.part.lines, 1)
        return self._line(next((number for number, line in lines if any(it in line for it in spellings)), 1))

    def _line(self, number: int) -> types.Range:
        return self.range(Fix(number, 1, number, len(self.part.line(number)) + 1, ""))

    def diagnostics(self, with_hints: bool) -> Iterator[types.Diagnostic]:
        for shown in self.steps if self.cell else sorted(self.buffer.steps.values(), key=lambda it: it.place):
            if shown.step.verdict is Verdict.REFUTED or (with_hints and shown.step.verdict in _SEVERITIES):
                yield self.diagnostic(shown)
        for omission in self.buffer.omissions:
            if not self.cell or (omission.cell or 1) == self.cell:
                place = self._line(omission.line if omission.cell == self.cell else 1)
                yield types.Diagnostic(
                    place, omission.message, types.DiagnosticSeverity.Warning, source="derivations"
                )

    def marks(self, within: types.Range) -> Iterator[types.InlayHint]:
        """A preview lacks the rest of the page, so it marks nothing as proved."""
        for shown in self.steps:
            mark, step = _MARKS.get(shown.step.decision.status), shown.step
            if mark and not shown.is_previewed and within.start.line < step.line <= within.end.line + 1:
                yield types.InlayHint(self.position(step.line, step.column), mark, tooltip=shown.message[0])


def hover(shown: Shown, calculation: Sequence[str], is_markdown: bool) -> types.Hover:
    """All of it is fenced, so that no text of the document is taken for markup."""
    text = "\n".join([*shown.account, *([""] if calculation else []), *calculation])
    if shown.is_previewed:
        text += "\n\nThe rest of the page is yet to be taken into account."
    if not is_markdown:
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text))
    fence = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}"))
