"""One pass over the prose of a page, which gives each formula its setting."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from heapq import merge

from derivations.documents.sources.page import MathSpan, Page
from derivations.documents.structure.cases import RELATION, Cases
from derivations.documents.structure.introductions import (
    NEAR,
    introduces,
    is_a_point,
    is_local,
    is_locus,
    is_of_some,
    quantifier,
    such,
)
from derivations.documents.structure.languages import (
    DISPLAY,
    INLINE,
    PHRASES,
    PROPERTIES,
    SENSES,
    any_of,
    key_of,
    whole,
)
from derivations.documents.structure.markup import Markup
from derivations.documents.structure.outline import Kind, Place
from derivations.documents.structure.prose import (
    CITATION,
    Cue,
    Setting,
    Status,
    Zone,
    citations,
    is_disowned,
)
from derivations.documents.structure.remarks import with_remarks

_ENDED = "\ue002"
"""It follows a display that ends its sentence."""
_FORMULA = re.compile(f"[{INLINE}{DISPLAY}]")
_STOP = re.compile(
    rf"[.!?](?=[\s}}*]|\[\^|\\footnote|[)\"”]\s|\Z)(?<!i\.e\.)(?<!e\.g\.)(?<!eq\.)(?<!i\.d\.)"
    rf"|[。！？{_ENDED}]",
    re.I,
)
_COMMA = re.compile("[,，:：]")
_PAUSE = re.compile(r"(?:\s*in\b[^:]*)?\s*[:：,，]\s*")
_LISTED = whole(rf"(?:[\s~,{INLINE}]|{PHRASES['and']})*")
_SENSE, _PROPERTY = any_of(SENSES), any_of(PROPERTIES)
_GOING_ON, _THEN, _AND = (whole(PHRASES[key]) for key in ("going on", "then", "and"))
_LIFTING, _OTHERS = whole(PHRASES["lifting"]), whole(PHRASES["others"])
_TAKING = whole(PHRASES["taking"])
_NEW_CLAUSE = re.compile(rf"\s*[,;]\s*(?:{PHRASES['and']})(?:\s+\w+){{4}}")
_OR = whole(rf" *(?:{PHRASES['or']})\s*")

_BLANK = re.compile(rf"[\s*_,.{_ENDED}]*")
# The mark of a list item separates formulas as words do.
_WORDS = re.compile(r"[^\W\d]|^[ \t]*(?:\d+[.)]|[-*+]) ", re.M)
_CAPITAL = re.compile(r"\s*[A-Z]")
_FULL_STOP = re.compile(r"(?<!\\right)(?<!\.)[.。](?:\s|\\[\\,;]|\\end\{\w+\*?\})*\Z")


_UNKNOWNS = re.compile(r"\\?[A-Za-z]+(?:_\w)?(?:\s*(?:,|>|\\in|\\ge).*)?")
# Words take a supposition back only within so many sentences, unless it stands in a proof.
_RECALL = 6
_MOST_CITED = 8
_LONGEST_SENTENCE = 400

_CUES = {"premise": Cue.PREMISE, "notation": Cue.PREMISE, "goal": Cue.GOAL}
_STATUSES = {"denied": Status.DENIED, "guessed": Status.GUESSED, "asked": Status.ASKED}
_BASES = {"binary": "2", "decimal": "10", "natural": "e"}


def _text(page: Page) -> str:
    """The prose, with one character for each formula."""

    def sign(span: MathSpan) -> str:
        is_last = _FULL_STOP.search(span.latex[-80:]) or (span.display and _CAPITAL.match(span.after))
        return (DISPLAY if span.display else INLINE) + _ENDED * bool(is_last)

    prose = [*(span.before for span in page.spans), page.spans[-1].after]
    signs = [*map(sign, page.spans), ""]
    return "".join(_FORMULA.sub(" ", words) + sign for words, sign in zip(prose, signs, strict=True))


class _Narration(Cases):
    """An `on_` method acts on the sense of its name."""

    def __init__(self, page: Page) -> None:
        super().__init__(page.spans, _text(page))
        self.markup = Markup(self.text, page.format, self.outline)
        self.mentions: dict[int, set[str]] = defaultdict(set)
        self.quiz: Place | None = None
        self.title_end = self.premise_end = self.cue_end = 0

    def _past_blanks(self, start: int, end: int) -> int:
        return blank.end() if (blank := _BLANK.match(self.text, start, end)) else start

    def _events(self) -> Iterator[tuple[int, int, Callable[[re.Match[str]], None], re.Match[str]]]:
        streams = [
            (self.markup.marks(), self._mark),
            (_STOP.finditer(self.text), self._stop),
            (_PROPERTY.finditer(self.text), self._property),
            (_SENSE.finditer(self.text), self._sense),
            (_LIFTING.finditer(self.text), self._lifting),
            (CITATION.finditer(self.text), self._citation),
            (_COMMA.finditer(self.text), self._comma),
            (_FORMULA.finditer(self.text), self._formula),
        ]
        # "Here, ..." takes in the stop before it, and acts after it.
        return merge(
            *(
                [(self._past_blanks(mark.start(), mark.end() - 1), rank, act, mark) for mark in marks]
                for rank, (marks, act) in enumerate(streams)
            )
        )

    def settings(self) -> list[Setting]:
        for offset, _, act, mark in self._events():
            if self.outline.advance(offset):
                self._new_sentence()
            act(mark)
        return list(map(self._finished, self.found))

    def _finished(self, setting: Setting) -> Setting:
        near = frozenset[str]().union(*(self.mentions[setting.sentence + step] for step in (-1, 0, 1)))
        is_supposed = setting.is_claim and not self.supposed.isdisjoint(setting.place.path)
        return replace(setting, mentions=near, status=Status.SUPPOSED if is_supposed else setting.status)

    def _new_sentence(self, goes_on: bool = False) -> None:
        if not goes_on:
            self.outline.close("sentence")
        now, self.is_task, last = self.now, False, self.outline.stack[-1]
        if (
            last.closer == "supposition"
            and last.place.kind is Kind.BLOCK
            and now.sentence - last.level > _RECALL
        ):
            self.outline.stack.pop()
        self.now = Setting(
            place=now.place,
            sentence=now.sentence + 1,
            log_base=now.log_base,
            modulus=now.modulus,
            lifted=now.lifted,
        )

    def _mark(self, mark: re.Match[str]) -> None:
        part = self.outline.here.part
        lead = Kind.ASIDE if self.now.is_listed else Kind.BLOCK if self.now.cue is Cue.PREMISE else Kind.ITEM
        if self.markup.act(mark, lead):
            self._new_sentence()
            self.title_end = mark.end()
        if part not in self.outline.here.path:
            self._say(modulus="", lifted=0)

    def _stop(self, mark: re.Match[str]) -> None:
        if mark.start() < self.title_end:
            return
        for place in range(len(self.found) - 1, -1, -1) if mark[0] in "?？" else ():
            setting = self.found[place]
            if setting.sentence != self.now.sentence:
                break
            # "What is the slope of y = x²?" asks nothing about its formula.
            if setting.is_claim and setting.cue is not Cue.PREMISE and not self.is_task:
                self.found[place] = replace(setting, status=Status.ASKED)
        start = self._past_blanks(mark.end(), len(self.text))
        self._new_sentence(
            goes_on=self.text.startswith(DISPLAY, start) or bool(_GOING_ON.match(self.text, start))
        )

    def _property(self, mark: re.Match[str]) -> None:
        self.mentions[self.now.sentence].add(key_of(mark))

    def _lifting(self, _: re.Match[str]) -> None:
        self._say(lifted=self.now.sentence + 1)

    def _citation(self, mark: re.Match[str]) -> None:
        if not is_disowned(self.text, mark.start()):
            self._say(cites=(*self.now.cites[-_MOST_CITED:], *citations(mark[0])))

    def _is_before_then(self, offset: int) -> bool:
        stop = _STOP.search(self.text, offset, offset + _LONGEST_SENTENCE)
        return bool(_THEN.search(self.text, offset, stop.start() if stop else offset + _LONGEST_SENTENCE))

    def _comma(self, mark: re.Match[str]) -> None:
        """The condition of "If ..., ..." ends, unless a "then" will end it."""
        is_listing = _AND.match(self.text, mark.end() + 1) or self.text.startswith(
            INLINE + ",", mark.end() + 1
        )
        has_formula = bool(self.found) and self.found[-1].sentence == self.now.sentence
        is_open = self.now.status is Status.CONDITION and mark.start() > self.title_end
        if is_open and not (is_listing and has_formula) and not self._is_before_then(mark.end()):
            self._say(status=Status.STATED, cue=Cue.NONE)

    def _has_set_value(self) -> bool:
        """Whether a word such as "take" is spent on the inline relation just before, which is its object."""
        if not self.found or self.now.cue is not Cue.PREMISE or self.found[-1].sentence != self.now.sentence:
            return False
        last, between = self.spans[len(self.found) - 1], self.text[self.premise_end : self.formula_end - 1]
        return not last.display and bool(_LISTED.fullmatch(between)) and bool(RELATION.search(last.latex))

    def _is_quizzed(self) -> bool:
        """A quiz lasts for its exercise, up to the solution. Outside one it lasts for its list."""
        here = self.outline.here
        is_listed = here.part.kind is Kind.EXAMPLE or here.nearest(Kind.ITEM, Kind.ASIDE)
        is_on = here.part is self.quiz and not here.nearest(Kind.SOLUTION)
        if not (is_on and (is_listed or self.now.status is Status.ASKED)):
            self.quiz = None
        return self.quiz is not None and self.now.cue is not Cue.PREMISE

    def on_quiz(self, _: re.Match[str]) -> None:
        self.quiz = self.outline.here.part
        self._say(status=Status.ASKED)

    def _formula(self, mark: re.Match[str]) -> None:
        span = self.spans[len(self.found)]
        before, after = (
            self.text[max(mark.start() - NEAR, 0) : mark.start()],
            self.text[mark.end() : mark.end() + NEAR],
        )
        follows_condition = self.found and self.found[-1].status is Status.CONDITION
        if span.display and follows_condition and not _AND.search(span.before):
            self._comma(mark)
        is_new_clause = _NEW_CLAUSE.match(span.before) and self.cue_end < self.formula_end
        if span.display and self._has_set_value() and (is_new_clause or _PAUSE.fullmatch(span.before)):
            self._say(cue=Cue.NONE)
        self.found.append(
            replace(
                self.now,
                status=Status.OFFERED if self._is_quizzed() else self.now.status,
                place=self.outline.here,
                quantifier=quantifier(before, after),
                introduces=introduces(before, span.latex, after),
                is_local=is_local(after),
                is_locus=is_locus(before),
                is_a_point=is_a_point(before),
                is_of_some=is_of_some(before),
                such=such(before),
                adjoins=not _WORDS.search(span.before),
            )
        )
        if len(self.found) > 1 and not span.display and _OR.fullmatch(span.before):
            self.found[-2:] = [replace(setting, status=Status.ASKED) for setting in self.found[-2:]]
        self.formula_end = mark.end()

    def _sense(self, mark: re.Match[str]) -> None:
        sense = key_of(mark)
        if sense in ("induction", "hypothesis"):
            self.induction = self.outline.here.part
        if (mark.end() <= self.title_end and sense != "notation") or sense in ("idiom", "induction"):
            return
        if sense in ("premise", "explanation", "posed"):
            self.cue_end = mark.end()
        if sense == "premise" and self.now.cue is not Cue.PREMISE:
            self.premise_end = mark.end()
        if sense == "premise" and self.now.status is Status.CONDITION and _TAKING.fullmatch(mark[0]):
            self._say(status=Status.STATED)  # In "for n = 2 take x = 1", the condition is over.
        if sense in _CUES:
            self._say(cue=_CUES[sense])
        elif sense in _STATUSES:
            self._say(status=_STATUSES[sense])
        elif sense in _BASES:
            self._base(mark)
        else:
            getattr(self, f"on_{mark.lastgroup}")(mark)

    def _base(self, mark: re.Match[str]) -> None:
        lead = _STOP.split(self.text[max(mark.start() - _LONGEST_SENTENCE, 0) : mark.start()])[-1]
        words = lead + self.text[mark.start() : mark.end() + 2]
        # That "ln is the natural logarithm" says nothing of log.
        is_unsure = key_of(mark) == "natural" and (INLINE in words or "log" not in words.lower())
        if not _OTHERS.search(lead):
            self._say(log_base="" if is_unsure else _BASES[key_of(mark)])

    def on_modulus(self, mark: re.Match[str]) -> None:
        number = re.search(r"\d+", mark[0])
        self._say(modulus=number[0] if number else self._next_latex())
        if self.found and self.found[-1].sentence == self.now.sentence:
            self._say_of_last(modulus=self.now.modulus)

    def on_variable(self, _: re.Match[str]) -> None:
        self._say(variable=self._next_latex())

    def on_posed(self, _: re.Match[str]) -> None:
        self._say(cue=Cue.PREMISE, status=Status.POSED)

    def on_find(self, mark: re.Match[str]) -> None:
        """To "find x" poses an equation, and to "find f'(x)" does not."""
        if _UNKNOWNS.fullmatch(self._next_latex()):
            self.on_posed(mark)
        self.on_task(mark)

    def on_hypothesis(self, _: re.Match[str]) -> None:
        self._say(is_inductive=True)

    def on_holding(self, _: re.Match[str]) -> None:
        """To suppose that a claim "holds for n = k" is to argue by induction."""
        self._say(is_inductive=self.now.cue is Cue.PREMISE)

    def on_omission(self, _: re.Match[str]) -> None:
        self._say(is_loose=True)

    def on_hedge(self, _: re.Match[str]) -> None:
        self._say(is_hedged=True)
        if self.found and self.found[-1].sentence == self.now.sentence:
            self._say_of_last(is_hedged=True)

    def on_listing(self, _: re.Match[str]) -> None:
        self._say(is_listed=True)

    def on_explanation(self, _: re.Match[str]) -> None:
        status = self.now.status if self.now.status.gives_facts else Status.STATED
        self._say(cue=Cue.PREMISE, explains=True, status=status)

    def on_consequence(self, mark: re.Match[str]) -> None:
        if (
            self.now.status is not Status.CONDITION
            or _THEN.match(mark[0])
            or not self._is_before_then(mark.end())
        ):
            status = Status.STATED if self.now.status is Status.CONDITION else self.now.status
            self._say(cue=Cue.CONSEQUENCE, status=status)

    def on_clause(self, _: re.Match[str]) -> None:
        """What a theorem says after "given ...," is its conclusion."""
        if self._zone is Zone.THEOREM:
            self._say(cue=Cue.NONE)

    def on_contrast(self, _: re.Match[str]) -> None:
        """What follows is asserted, against what was just denied."""
        is_after_denial = bool(self.found) and not self.found[-1].status.gives_facts
        if not self.now.status.gives_facts or is_after_denial:
            self._say(status=Status.STATED, cue=Cue.CONSEQUENCE)

    def on_discussed(self, _: re.Match[str]) -> None:
        if self.found[-1].is_claim:
            self._say_of_last(status=Status.DISCUSSED)

    def on_retracted(self, _: re.Match[str]) -> None:
        self._say_of_last(status=Status.DENIED)


def sentences(page: Page) -> list[str]:
    """The prose, with `INLINE` or `DISPLAY` for each formula."""
    return _STOP.split(_text(page)) if page.spans else []


def settings(page: Page) -> list[Setting]:
    """The setting of each span, in order."""
    if not page.spans:
        return []
    narration = _Narration(page)
    return with_remarks(narration.settings(), page.spans, sentences(page))
