"""From the repairs of a step to edits of its page. An edit counts only if the result reads as proved."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from derivations.documents.context.finding import Finding, Mending
from derivations.documents.context.readings import COMPARISONS, Readings
from derivations.documents.sources.page import MathSpan, Page
from derivations.documents.step import Fix
from derivations.documents.structure.chains import Chain, Formula, Link
from derivations.documents.structure.numerals import has_decimal_points, with_thousands
from derivations.documents.structure.rows import split
from derivations.documents.structure.typography import mathematics
from derivations.explain.rewording import Rewording, Splice, reworded
from derivations.explain.tidying import tidied
from derivations.read.pages import Reading
from derivations.read.tex.macros import Macro, find_macros
from derivations.read.tex.tokens import Token
from derivations.terms.nodes import Rel, Sym, Term

Parts = list[list[Token]]


class Offer(NamedTuple):
    hint: str
    fix: Fix


def _parts(latex: str, macros: Mapping[str, Macro], has_points: bool) -> Parts:
    """The sides and the signs of a formula, as its chains have them."""
    tokens = mathematics(latex, macros)
    rows = split(with_thousands(tokens, latex) if has_points else tokens)
    return [list(part) for row in rows for part in (*row.sides, *([sign] for sign in row.signs))]


def _fix(page: Page, span: MathSpan, splice: Splice) -> Fix | None:
    """None where the format escapes what is replaced, or would have to escape what is put in."""
    start, end, text = splice
    line, column = span.position(start)
    end_line, end_column = span.position(end - 1) if end > start else (line, column - 1)
    lines = [page.source_line(number, span.cell) for number in range(line, end_line + 1)]
    standing = "\n".join([*lines[:-1], lines[-1][:end_column]])[column - 1 :]
    own = span.latex[span.latex.rfind("\n", 0, start) + 1 :].partition("\n")[0].strip()
    if standing != span.latex[start:end] or (own not in lines[0] and any(it in text for it in "\\<>_")):
        return None
    return Fix(line, column, end_line, end_column + 1, text)


class Fixer:
    """For one link of a page. Its first `shift` formulas are not its own."""

    def __init__(self, page: Page, shift: int, readings: Readings, chain: Chain, link: Link) -> None:
        self.page, self.shift, self.readings, self.chain, self.link = page, shift, readings, chain, link

    def _span_of(self, side: Formula) -> MathSpan | None:
        """A side may stand in another display than its sign."""
        spans, place = self.page.spans, self.link.span
        near = (place, *range(place - 1, self.shift - 1, -1), *range(place + 1, len(spans)))
        span = next((spans[at] for at in near if at < len(spans) and spans[at].latex is side.text), None)
        return span if span and span.cell == self.link.cell else None

    def _found(
        self,
        span: MathSpan,
        is_it: Callable[[list[Token]], bool],
        terms: tuple[Term, Term],
        is_right: Callable[[Formula], bool],
    ) -> Rewording | None:
        """The change to the part of `span` that `is_it`, with which it `is_right` and the others stay."""
        macros = find_macros("\n".join(self.page.macros[: span.macro_count]))
        has_points = has_decimal_points(it.latex for it in self.page.spans)
        parts = _parts(span.latex, macros, has_points)
        if (place := next((at for at, part in enumerate(parts) if part and is_it(part)), None)) is None:
            return None

        def others(parts: Parts) -> list[list[str]]:
            return [[token.text for token in part] for at, part in enumerate(parts) if at != place]

        def reads_right(guess: Rewording) -> bool:
            if not _fix(self.page, span, guess.whole):
                return False
            edited = _parts(latex := guess.result, macros, has_points)
            is_apart = len(edited) == len(parts) and others(edited) == others(parts)
            return is_apart and is_right(Formula(edited[place], latex))

        return reworded(span.latex, parts[place], *terms, reads_right)

    def _of_sign(self, op: str) -> tuple[MathSpan, Rewording | None]:
        link, span = self.link, self.page.spans[self.link.span]
        before, after = (Rel(it, Sym(""), Sym("")) for it in (COMPARISONS[link.sign], op))
        return span, self._found(
            span,
            lambda part: span.position(part[0].start) == (link.line, link.column),
            (before, after),
            lambda sign: [COMPARISONS.get(token.text) for token in sign.tokens] == [op],
        )

    def _of_side(self, reading: Reading, wanted: Rel) -> tuple[MathSpan | None, Rewording | None]:
        link, is_left = self.link, wanted.left is not reading.terms[0]
        side = link.left if is_left else link.right
        is_usual = reading.terms == self.readings.terms(self.chain, link)
        picks = None if is_usual else {choice.topic: choice.taken.name for choice in reading.choices}

        def is_right(new: Formula) -> bool:
            sides = (new, link.right) if is_left else (link.left, new)
            found = self.readings.sides(self.chain, *sides, picks).terms
            is_same = [*map(tidied, found)] == [tidied(wanted.left), tidied(wanted.right)]
            return is_same and new.has_constant == side.has_constant

        terms = (reading.terms[0], wanted.left) if is_left else (reading.terms[1], wanted.right)
        if not (span := self._span_of(side)):
            return None, None
        return span, self._found(span, lambda part: part == list(side.tokens), terms, is_right)

    def _offer(self, reading: Reading, mending: Mending) -> Offer | None:
        if not isinstance(wanted := mending.written, Rel):
            return None
        is_of_sign = (wanted.left, wanted.right) == reading.terms
        span, found = self._of_sign(wanted.op) if is_of_sign else self._of_side(reading, wanted)
        if not (span and found and (fix := _fix(self.page, span, found.whole))):
            return None
        where = "here" if fix.line == self.link.line else f"on line {fix.line}"
        return Offer(f"{found.words(where)}, {mending.outcome}", fix)

    def offers(self, finding: Finding) -> list[Offer]:
        found = (self._offer(finding.reading, it) for it in finding.mendings if finding.reading)
        return [*filter(None, found)]
