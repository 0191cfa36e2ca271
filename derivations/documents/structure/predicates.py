"""What a sentence says of its formulas, where every word of the phrase is known: "f is convex and L-smooth".

A phrase with one unknown word says nothing, since that word may be "locally" or "non".
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations.documents.structure.languages import (
    CLAUSES,
    DISPLAY,
    INLINE,
    PHRASES,
    PREDICATES,
    any_of,
    key_of,
    whole,
)
from derivations.read.tex.tokens import Token, tokenize

_KINDS = ("function", "matrix", "vector", "chance")
_AND = rf"(?:{CLAUSES['conjunction']})"
_LIST = re.compile(rf"{INLINE}(?:\s*(?:[,，]\s*{_AND}?|{_AND})\s*{INLINE}(?!\s*-))*")
_PREDICATE = any_of(PREDICATES)
_FILLER = any_of({key: CLAUSES[key] for key in (*_KINDS, "article", "plain")})
_SEPARATOR, _PLURAL = whole(rf"[,，]\s*{_AND}?|{_AND}"), whole(PHRASES["plural"])
_PAIRED = whole(rf"(?:{CLAUSES['paired']})[^,;]{{0,40}}{INLINE}\s*{_AND}[^,;{INLINE}]*\Z")
_SINGULAR, _COPULA, _OWN = (whole(rf"\s*(?:{CLAUSES[key]})") for key in ("singular", "copula", "own"))
_OPENING = whole(rf"(?P<opening>{CLAUSES['opening']}|[,;:(，；：（{DISPLAY}]|\A)|{CLAUSES['governing']}")
_USING, _OF = whole(rf"{CLAUSES['using']}"), whole(rf"(?:{CLAUSES['of']})\s*\Z")
_ENDING = whole(rf"{CLAUSES['ending']}|[;:)；：）{DISPLAY}]|\(|\Z")
_LIMITING, _CONDITIONED, _DOUBTING = (whole(CLAUSES[key]) for key in ("limiting", "conditioned", "doubting"))
_NEW_PHRASE = whole(rf"{CLAUSES['article']}|(?<!sample),\s*\Z")
_LOCAL = whole(rf"(?!{INLINE})[^,;:{INLINE}{DISPLAY}]*?\s(?:{CLAUSES['local']})")
_BY_INDEPENDENCE = whole(CLAUSES["by independence"])
# "Thus X and Y are uncorrelated" is what the formulas beside it show, and no premise of theirs.
_CONCLUDING = whole(
    rf"(?:{CLAUSES['concluding']})[,，]?\s*"
    rf"(?:(?:{CLAUSES['definite']})(?:\s+\w+){{0,2}}\s*)?\Z"
)
_IN_TURN, _AND_ANOTHER = (
    whole(CLAUSES["in turn"]),
    re.compile(rf"(?<={INLINE})\s*{_AND}\s*{INLINE}(?!\s*[\w-])"),
)
_MARKUP = re.compile(r"\]\([^)]*\)|\\(?:begin|end|label)\{[^}]*\}|\\[a-z]+|[\[\]*_{}]")
_NUMBERS = {"zero": "0", "one": "1", "unit": "1"}
_RELATION = frozenset(("=", "<", ">", r"\le", r"\ge", r"\ne"))
_NEAR, _LONGEST = 100, 1000

Tokens = Sequence[Token]


class Predicate(NamedTuple):
    """A key of `PREDICATES`, with the formulas that it is said of and those in its own words.

    `kinds` are what the nouns beside it show the subjects to be.
    """

    key: str
    subjects: tuple[Tokens, ...]
    objects: tuple[Tokens, ...]
    kinds: frozenset[str]


class _Phrase(NamedTuple):
    """The words are known up to `end`. `said` lacks what an unknown word may go on to change."""

    said: list[re.Match[str]]
    kinds: set[str]
    end: int


class _Sentence:
    def __init__(self, text: str, formulas: Sequence[Tokens]) -> None:
        self.text, self.formulas = text, formulas

    def _formula(self, offset: int) -> Tokens:
        return self.formulas[self.text.count(INLINE, 0, offset)]

    def _is_size(self, offset: int) -> bool:
        return self.text[offset] == INLINE and [t.text for t in self._formula(offset)[1::2]] == [r"\times"]

    def _phrase(self, at: int, end: int, has_nouns: bool = True) -> _Phrase:
        text, said, pending, kinds = self.text, list[re.Match[str]](), list[re.Match[str]](), set[str]()
        while at < end:
            if text[at].isspace():
                word = None
            elif word := _PREDICATE.match(text, at, end):
                pending.append(word)
            elif word := _SEPARATOR.match(text, at, end):
                said, pending = said + pending, []
            elif has_nouns and (word := _FILLER.match(text, at, end)):
                kinds.add(key_of(word))
            elif not (has_nouns and self._is_size(at)):
                break
            at = word.end() if word else at + 1
        is_whole = at == end or _ENDING.match(text, at)
        return _Phrase(said + pending if is_whole else said, kinds, at)

    def _lead(self, pattern: re.Pattern[str], end: int) -> tuple[re.Match[str], _Phrase] | None:
        """The earliest match from which a known phrase reaches `end`."""
        for start in pattern.finditer(self.text, max(end - _NEAR, 0), end):
            if (phrase := self._phrase(start.end(), end)).end == end:
                # The words before an article or a last comma belong to another phrase.
                cuts = [cut.start() for cut in _NEW_PHRASE.finditer(self.text, start.end(), end)]
                return start, phrase._replace(
                    said=[w for w in phrase.said if w.start() > max(cuts, default=-1)]
                )
        return None

    def _subjects(self, run: re.Match[str], is_singular: bool) -> list[int]:
        """The offsets of the formulas. A clause may end at a comma: "since a = b, X and Y are ..."."""
        offsets = [run.start() + place for place, sign in enumerate(run[0]) if sign == INLINE]
        for place in range(len(offsets) - 1, 0, -1):
            is_statement = not _RELATION.isdisjoint(t.text for t in self._formula(offsets[place - 1]))
            if is_singular or (is_statement and "," in self.text[offsets[place - 1] : offsets[place]]):
                return offsets[place:]
        return offsets

    def _phrases(self, run: re.Match[str], start: int, copula: re.Match[str] | None) -> list[_Phrase]:
        """Those of "the symmetry of A", or else those of "a convex f" and of "f is smooth"."""
        text, end = self.text, len(self.text)
        near = max(start - _NEAR, 0)
        if of := _OF.search(text, near, start):
            lead = self._lead(_USING, of.start())
            lead = lead or (self._lead(_OPENING, of.start()) if run.end() == end else None)
            limit = _LIMITING.match(text, self._phrase(run.end(), end, has_nouns=False).end)
            is_list = run.end() == start + 1 or re.search(_AND, run[0])
            return [lead[1]] if lead and is_list and not limit else []
        is_owner = _OWN.match(text, run.end())
        if not (lead := self._lead(_OPENING, start) or (is_owner and self._lead(_USING, start))):
            return []
        opening, before = lead
        noun = text[opening.end() : start]
        if run.end() > start + 1 and not _PLURAL.search(noun):
            before = before._replace(said=[])
        has_nouns = bool(copula or is_owner or noun.strip())
        after = self._phrase(copula.end() if copula else run.end(), end, has_nouns)
        is_subject = (opening.lastgroup or noun.strip() or is_owner) and not _PAIRED.search(text, near, start)
        is_limited = _LIMITING.match(text, after.end) or (
            not _ENDING.match(text, after.end) and _LOCAL.match(text, after.end)
        )
        return [before, after] if is_subject and not is_limited else [before]

    def _objects(self, word: re.Match[str]) -> Iterator[Tokens]:
        for group, value in enumerate(word.groups(), 1):
            if value and group != word.lastindex:
                yield (
                    self._formula(word.start(group))
                    if value == INLINE
                    else tokenize(_NUMBERS.get(value.lower(), value))
                )

    def predicates(self) -> Iterator[tuple[int, Predicate]]:
        for run in _LIST.finditer(self.text):
            singular = _SINGULAR.match(self.text, run.end())
            offsets = self._subjects(run, bool(singular))
            phrases = self._phrases(run, offsets[0], singular or _COPULA.match(self.text, run.end()))
            said = [word for phrase in phrases for word in phrase.said]
            if not said or any(words.search(self.text, 0, offsets[0]) for words in (_DOUBTING, _CONCLUDING)):
                continue
            kinds = frozenset(_KINDS).intersection(kind for phrase in phrases for kind in phrase.kinds)
            if _CONDITIONED.search(self.text, 0, offsets[0]):
                kinds |= {"conditioned"}
            subjects = tuple(map(self._formula, offsets))
            # In "X and Y have mean a and b" each subject has its own.
            if len(offsets) > 1 and any(
                _IN_TURN.search(self.text, word.end()) or _AND_ANOTHER.match(self.text, word.end())
                for word in said
            ):
                continue
            for word in said:
                predicate = Predicate(key_of(word), subjects, tuple(self._objects(word)), kinds)
                yield self.text.count(INLINE, 0, offsets[-1]), predicate


def invokes_independence(words: str) -> bool:
    found = _BY_INDEPENDENCE.search(words, 0, _LONGEST)
    return bool(found and not _DOUBTING.search(words, 0, found.start()) and not _CONDITIONED.search(words))


def predicates(sentence: str, formulas: Sequence[Tokens]) -> Iterator[tuple[int, Predicate]]:
    """Each with the place of its last subject in `formulas`, which are the sentence's inline formulas."""
    text = _MARKUP.sub("", sentence[:_LONGEST].replace("~", " ")).strip()
    if INLINE in text and text.count(INLINE) == sentence[:_LONGEST].count(INLINE):
        yield from _Sentence(text, formulas).predicates()
