"""The places that words open and close: cases, ranges and suppositions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from derivations.documents.sources.page import MathSpan
from derivations.documents.structure.languages import (
    PHRASES,
    SENSES,
    whole,
)
from derivations.documents.structure.outline import Kind, Outline, Place
from derivations.documents.structure.prose import (
    Cue,
    Setting,
    Status,
    Zone,
    zone_of,
)

RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|neq?|equiv|approx|sim)(?![a-z])")
_BOUND = re.compile(r"[<>]|\\(?:[lg][et]q?|neq?)(?![a-z])")
_STEP_HOLDS = re.compile(rf"\W*(?:{PHRASES['step holds']})\s*", re.I)
_SUPPOSITION = whole(SENSES["supposition"])


class Progress:
    """How far the prose has been read. `now` is the setting that a formula would get here."""

    def __init__(self, spans: Sequence[MathSpan], text: str) -> None:
        self.spans, self.text, self.outline = spans, text, Outline()
        self.now = Setting()
        self.found: list[Setting] = []
        self.formula_end = 0

    @property
    def _zone(self) -> Zone:
        return zone_of(self.outline.here)

    def _say(self, **changes: Any) -> None:
        self.now = replace(self.now, **changes)

    def _say_of_last(self, **changes: Any) -> None:
        """Words may speak of the last relation, in this sentence or the one before."""
        for place in range(len(self.found) - 1, -1, -1):
            if self.found[place].sentence < self.now.sentence - 1:
                return
            if RELATION.search(self.spans[place].latex):
                self.found[place] = replace(self.found[place], **changes)
                return

    def _next_latex(self) -> str:
        return self.spans[len(self.found)].latex.strip()


class Cases(Progress):
    """`supposed` are the places that end in a contradiction, and `induction` is a part that speaks of it."""

    def __init__(self, spans: Sequence[MathSpan], text: str) -> None:
        super().__init__(spans, text)
        self.supposed: set[Place] = set()
        self.induction: Place | None = None
        self.is_task = False

    def on_equivalent(self, _: re.Match[str]) -> None:
        if (
            self.found
            and self.found[-1].sentence == self.now.sentence
            and self.found[-1].cue is not Cue.PREMISE
        ):
            self._say_of_last(status=Status.ASKED)
        if self._zone is Zone.THEOREM:
            self._say(status=Status.ASKED)
        else:
            self._open_case(Kind.CASE, takes_last=False)

    def on_task(self, _: re.Match[str]) -> None:
        """The "if" of a task holds for its solution."""
        self.is_task = True
        if self.outline.here.kind is Kind.ITEM:
            self.outline.here.kind = Kind.ASIDE
        if opening := self.outline.find("sentence"):
            opening.place.kind, opening.closer = Kind.BLOCK, "supposition"

    def _open_case(self, kind: Kind, takes_last: bool) -> None:
        """In "A if B" the case takes in the formula before it. A theorem's "if" holds for its proof too."""
        outline = self.outline
        if self._zone is not Zone.THEOREM and not self.is_task:
            # A second "if" is another case, and what it speaks of leaves the first.
            if kind is Kind.CASE and self.now.status is not Status.CONDITION:
                outline.close("sentence", level=1)
            place = outline.open(kind, "sentence", level=kind is Kind.CASE)
            if takes_last:
                self.found[-1] = replace(self.found[-1], place=place)
        if self.now.status.gives_facts:
            self._say(cue=Cue.PREMISE, status=Status.CONDITION)

    def _follows_formula(self, mark: re.Match[str]) -> bool:
        is_in_sentence = bool(self.found) and self.found[-1].sentence == self.now.sentence
        between = self.text[self.formula_end : mark.start()]
        if self.found and self.now.explains and _STEP_HOLDS.fullmatch(between):
            return True
        return is_in_sentence and bool(re.fullmatch(r"[\s,(]*(?:holds\s*)?", between))

    def on_case(self, mark: re.Match[str]) -> None:
        self._open_case(Kind.CASE, self._follows_formula(mark))
        self._say(is_case=True)

    def on_was_case(self, mark: re.Match[str]) -> None:
        if self._follows_formula(mark):
            self._open_case(Kind.CASE, takes_last=True)
            self.found[-1] = replace(self.found[-1], cue=Cue.PREMISE, status=Status.CONDITION, is_case=True)
            self._say(cue=Cue.NONE, status=Status.STATED, is_case=True)

    def on_range(self, mark: re.Match[str]) -> None:
        self._open_case(Kind.RANGE, self._follows_formula(mark))

    def on_for(self, mark: re.Match[str]) -> None:
        """A series "diverges for x > 1", but in "the formula for x" there is no range."""
        opens_clause = self.text[max(mark.start() - 3, 0) : mark.start()].rstrip().endswith((",", ";"))
        if (RELATION if opens_clause else _BOUND).search(self._next_latex()):
            self.on_range(mark)

    def on_aside(self, _: re.Match[str]) -> None:
        """In "if we set b = 0" the value is only tried, and a definition may stay."""
        if self._zone is not Zone.THEOREM:
            self.outline.open(Kind.RANGE, "sentence")
        self._say(is_case=True)

    def on_supposition(self, _: re.Match[str]) -> None:
        """What a proof supposes is no fact for its theorem. Elsewhere it stays, until it is taken back."""
        outline = self.outline
        is_proof = self._zone is Zone.PROOF
        if not outline.find("sentence"):
            if outline.stack[-1].closer == "supposition" and outline.here.kind is Kind.BLOCK:
                outline.stack.pop()
            is_inductive = self.induction is outline.here.part
            outline.open(
                Kind.CASE if is_proof or is_inductive else Kind.BLOCK, "supposition", level=self.now.sentence
            )
        self._say(cue=Cue.PREMISE, is_inductive=is_proof or self.induction is outline.here.part)

    def _last_supposition(self) -> Place | None:
        """It is a case from now on."""
        place = next((o.place for o in reversed(self.outline.stack) if o.closer == "supposition"), None)
        if place:
            place.kind = Kind.CASE
        return place

    def on_indirect(self, mark: re.Match[str]) -> None:
        if self.outline.stack[-1].closer != "supposition" or self.now.cue is not Cue.PREMISE:
            self.on_supposition(mark)
        self.supposed.add(self._last_supposition() or self.outline.here)

    def on_absurd(self, _: re.Match[str]) -> None:
        self._say_of_last(status=Status.ABSURD)
        if opening := self.outline.find("sentence"):
            self.supposed.add(opening.place)
        elif place := self._last_supposition():
            self.supposed.add(place)
            self.outline.close_firm("supposition")

    def on_otherwise(self, mark: re.Match[str]) -> None:
        if self._last_supposition():
            self.outline.close_firm("supposition")
        if _SUPPOSITION.match(mark[0]):
            self.on_supposition(mark)

    def on_in_general(self, _: re.Match[str]) -> None:
        self.outline.close("case", "sentence")
        if self.outline.stack[-1].closer == "supposition":
            self.outline.stack.pop().place.kind = Kind.ASIDE

    def on_all_cases(self, mark: re.Match[str]) -> None:
        self.on_in_general(mark)
        self._say(cue=Cue.CONSEQUENCE)
