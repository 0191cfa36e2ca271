"""The smallest change to an author's LaTeX that turns one term into another.

Terms do not know where they were written. So the two are printed, the difference is looked for in the source,
and each guess is put to the caller, who reads the changed text.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import chain, islice, pairwise, product
from typing import NamedTuple

from derivations.errors import DerivationsError
from derivations.explain.tidying import gathered
from derivations.read.tex.macros import pieces
from derivations.read.tex.parser import parse
from derivations.read.tex.syntax import walk
from derivations.read.tex.tokens import Token, is_letter, tokenize
from derivations.read.tex.vocabulary import RELATIONS
from derivations.terms.nodes import Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children
from derivations.wording import excerpt, listed, printable

_MOST_GUESSES, _NEAREST, _MOST_NODES, _MOST_DIFFERENCES, _WIDEST = 40, 8, 4, 4, 20
_BRACES, _FLIPPED = ("{", "}"), {"+": "-", "-": "+"}
_PAIRS = (("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end"))
_KEPT = re.compile(r"\\(label|tag|nonumber|notag)\b")
_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")


class Splice(NamedTuple):
    """`text` in place of the characters from `start` to just before `end`."""

    start: int
    end: int
    text: str


class Rewording(NamedTuple):
    """Changes to `source`, in order and apart."""

    source: str
    splices: tuple[Splice, ...]

    @property
    def whole(self) -> Splice:
        """All the changes as one."""
        start, end = self.splices[0].start, self.splices[-1].end
        result = self.result
        return Splice(start, end, result[start : len(result) - len(self.source) + end])

    @property
    def result(self) -> str:
        text = self.source
        for start, end, new in reversed(self.splices):
            text = text[:start] + new + text[end:]
        return text

    def shown(self) -> tuple[str, str]:
        """The source as one line, and under it carets at the changes, with what to do there."""
        columns = [at + 1 for start, end, _ in self.splices for at in range(start, max(end, start + 1))]
        line, carets = excerpt(self.source, columns)
        return line, f"{carets} {printable(self.words(''))}"

    def words(self, where: str) -> str:
        """What is to be done, with the source's LaTeX between backquotes."""
        pairs = [(self.source[it.start : it.end].strip(), it.text.strip()) for it in self.splices]
        if not all(any(pair) and all(map(_stands_alone, pair)) for pair in pairs):
            pairs = [self._enclosed()]
        changes = Counter(_change(*(" ".join(text.split()) for text in pair)) for pair in pairs)
        places = ", in both places" if changes.total() == 2 else f", in {changes.total()} places"
        return f"{listed(changes)} {where}".rstrip() + places * (len(changes) < changes.total())

    def _enclosed(self) -> tuple[str, str]:
        """The shortest part with all the changes whose brackets close, before and after."""
        source, (start, end, text) = self.source, self.whole
        words = [*pieces(source)]
        # An argument is shown with its command.
        starts = [at for word, at, _ in words if at < start and word != "{"][::-1][:_WIDEST]
        ends = [to for _, _, to in words if to > end][:_WIDEST]
        for low, high in sorted(product([start, *starts], [end, *ends]), key=lambda it: it[1] - it[0]):
            pair = source[low:high], source[low:start] + text + source[end:high]
            if all(map(_stands_alone, pair)):
                return pair
        return source[start:end], text


def _change(old: str, new: str) -> str:
    if old and new:
        return f"with `{new}` in place of `{old}`"
    return f"with `{new}` added" if new else f"without `{old}`"


def _texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]


def _differences(old: Sequence[Token], new: Sequence[Token]) -> list[tuple[int, int, int, int]]:
    """The runs of tokens that differ. What both begin and end with is never part of one."""
    ours, theirs = _texts(old), _texts(new)
    start, end = _shared_ends(ours, theirs)
    middle = SequenceMatcher(None, ours[start : len(ours) - end], theirs[start : len(theirs) - end], False)
    runs = (run for kind, *run in middle.get_opcodes() if kind != "equal")
    return [(a + start, b + start, c + start, d + start) for a, b, c, d in runs]


def _shared_ends(ours: Sequence[str], theirs: Sequence[str]) -> tuple[int, int]:
    most = min(len(ours), len(theirs))
    start = next((place for place in range(most) if ours[place] != theirs[place]), most)
    return start, next((n for n in range(most - start) if ours[-1 - n] != theirs[-1 - n]), most - start)


def keystrokes(before: Term, after: Term) -> float:
    """How much has to be typed anew. To mistype a token is easier than to leave one out."""
    with suppress(DerivationsError):
        old, new = (
            [it for it in tokenize(latex(gathered(term))) if it.text not in _BRACES]
            for term in (before, after)
        )
        return sum(max(b - a, 1.5 * (d - c) - 0.5 * (b - a)) for a, b, c, d in _differences(old, new))
    return len(latex(after))


def _stands_alone(text: str) -> bool:
    return _is_balanced(text, (*_PAIRS, ("(", ")")))


def _is_balanced(text: str, pairs: Sequence[tuple[str, str]] = _PAIRS) -> bool:
    words = [word for word, _, _ in pieces(text)]
    for opener, closer in pairs:
        depth = 0
        for word in words:
            if (depth := depth + (word == opener) - (word == closer)) < 0:
                return False
        if depth:
            return False
    return True


def _nested(before: Term, after: Term) -> Iterator[tuple[Term, Term]]:
    """The parts that hold all of the difference, the smallest first."""
    ours, theirs = children(before), children(after)
    if type(before) is type(after) and len(ours) == len(theirs):
        differing = [(old, new) for old, new in zip(ours, theirs, strict=True) if old is not new]
        if len(differing) == 1:
            yield from _nested(*differing[0])
    yield before, after


class _Guesser:
    def __init__(self, source: str, tokens: Sequence[Token], before: Term, after: Term) -> None:
        self.source, self.tokens, self.terms = source, tokens, (before, after)
        self.printed = latex(after)
        self.old, self.new = tokenize(latex(before)), tokenize(self.printed)
        self.differences = _differences(self.old, self.new)
        self.blocks = SequenceMatcher(None, _texts(self.old), _texts(tokens), False).get_matching_blocks()
        start, end = min(it.start for it in tokens), max(it.end for it in tokens)
        self.pieces = [Splice(at, to, word) for word, at, to in pieces(source) if start <= at < end]
        shared = Counter((it.start, it.end) for it in tokens)
        self.spellings = {
            it.text: source[it.start : it.end]
            for it in tokens
            if shared[it.start, it.end] == 1 and (is_letter(it.text) or it.text in RELATIONS)
            if _is_balanced(source[it.start : it.end])
        }

    def _offset(self, place: int) -> int:
        """About where the printed token at `place` stands in the source."""
        old, own, _ = min(self.blocks, key=lambda it: max(it.a - place, place - it.a - it.size + 1, 0))
        own += place - old
        return self.tokens[max(own, 0)].start if own < len(self.tokens) else self.tokens[-1].end

    def _respelled(self, printed: str) -> str:
        """With the author's macros for letters."""
        with suppress(DerivationsError):
            for token in reversed(tokenize(printed)):
                if token.text == printed[token.start : token.end] and token.text in self.spellings:
                    spelling = self.spellings[token.text]
                    printed = Rewording(printed, (_spaced(printed, token.start, token.end, spelling),)).result
        return printed

    def _occurrences(self, words: list[str]) -> Iterator[tuple[int, int]]:
        """Where the source has these tokens, with whatever braces."""
        bare = [it for it in self.tokens if it.text not in _BRACES]
        for place in range(len(bare)):
            if _texts(run := bare[place : place + len(words)]) == words:
                start, end = min(it.start for it in run), max(it.end for it in run)
                unclosed = self.source.count("{", start, end) - self.source.count("}", start, end)
                closing = re.compile(rf"(\s*\}}){{{max(unclosed, 0)}}}").match(self.source, end)
                yield start, closing.end() if closing else end

    def _options(self, first: int, last: int, begin: int, stop: int) -> list[Splice]:
        """The ways to make one change of the print in the source, the nearest first."""
        removed = [it.text for it in self.old[first:last] if it.text not in _BRACES]
        text = self.printed[self.new[begin].start : self.new[stop - 1].end] if stop > begin else ""
        text, offset = self._respelled(text), self._offset(first)
        found: list[Splice] = []
        if _FLIPPED.keys() >= {*removed, *_texts(self.new[begin:stop])}:
            found += [it._replace(text=_FLIPPED[it.text]) for it in self.pieces if it.text in _FLIPPED]
        flips = _nearest(found, offset)[: 0 if removed == ["-"] and not text else _NEAREST]
        if removed:
            places = [*self._occurrences(removed)]
        else:
            is_after = text.startswith(("^", "_", "+", "- "))
            text = " " * (is_after and text[0] in _FLIPPED) + text + " " * (not is_after and text != "-")
            ends = {it.end if is_after else it.start for it in self.tokens}
            places = [(at, at) for at in sorted(ends | {self.tokens[-1].end})]
        texts = [text[1:-1]] * (text[:1] + text[-1:] == "{}") + [text]
        others = [_spaced(self.source, *place, new) for place in places for new in texts]
        return [*dict.fromkeys([*flips, *_nearest(others, offset)[:_NEAREST], *_nearest(found, offset)[:2]])]

    def _numerals(self) -> list[Splice]:
        """The print gathers numbers that the source has apart, as in x/(2 · 2)."""
        changed = [it.text for a, b, c, d in self.differences for it in (*self.old[a:b], *self.new[c:d])]
        if "^" in changed or not any(text.isdigit() for text in changed):
            return []
        numerals = [it for it in self.pieces if it.text.isdigit() and len(it.text) < 10]
        # TeX takes \frac12 digit by digit.
        numerals += [
            Splice(it.start + n, it.start + n + 1, it.text[n])
            for it in numerals
            if len(it.text) == 2
            for n in (0, 1)
        ]
        found = []
        numerals = _nearest(numerals, self._offset(self.differences[0][0]))
        for it in sorted(numerals, key=lambda it: it.text not in changed)[:_MOST_NODES]:
            value = Fraction(it.text)
            others = (value / 2, value * 2, value - 1, value + 1)
            found += [
                it._replace(text=str(other)) for other in others if other.denominator == 1 and other > 0
            ]
        return found

    def small(self) -> Iterator[tuple[Splice, ...]]:
        if not 0 < len(self.differences) <= _MOST_DIFFERENCES:
            return
        options = [self._options(*difference) for difference in self.differences]
        ranks = sorted(
            product(*(range(len(each[: _NEAREST if options[1:] else None])) for each in options)), key=sum
        )
        guesses = [tuple(sorted(own[n] for own, n in zip(options, rank, strict=True))) for rank in ranks]
        numerals = [(it,) for it in self._numerals()]
        is_typo = len(options) == 1 and all(b - a == d - c for a, b, c, d in self.differences)
        guesses = guesses[:_MOST_GUESSES]
        yield from guesses + numerals if is_typo else numerals + guesses

    def _ranges(self) -> Iterator[tuple[int, int]]:
        """Those of the parts of the formula, also with the whole of each macro that they reach into."""
        with suppress(DerivationsError):
            for node in walk(parse(self.tokens, self.source)):
                if near := [it for it in self.tokens if it.start < node.end and node.start < it.end]:
                    yield node.start, node.end
                    yield min(it.start for it in near), max(it.end for it in near)
        yield self.pieces[0].start, self.pieces[-1].end

    def large(self) -> Iterator[tuple[Splice, ...]]:
        """A part is written anew, and at last the whole."""
        ranges = [*dict.fromkeys(self._ranges())]
        words = {at: Counter(it.text for it in self.tokens if at[0] <= it.start < at[1]) for at in ranges}
        offset = self._offset(self.differences[0][0]) if self.differences else 0
        for old, new in _nested(*self.terms):
            wanted = Counter(_texts(tokenize(latex(old))))
            unlike = {at: (words[at] - wanted).total() + (wanted - words[at]).total() for at in ranges}
            likeliest = sorted(ranges, key=lambda at: (unlike[at], max(at[0] - offset, offset - at[1], 0)))
            for start, end in likeliest[:_MOST_NODES]:
                own = self.source[start:end]
                kept = own.join(map(self._respelled, latex(new).split(latex(old), 1)))
                is_script = self.source[:start].rstrip().endswith(("^", "_"))
                forms = (f"{{{kept}}}",) if is_script else (kept, f"+ {kept}", f"({kept})", latex(new))
                for text in dict.fromkeys(forms):
                    yield (_narrowed(self.source, _spaced(self.source, start, end, text)),)


def _nearest(splices: list[Splice], offset: int) -> list[Splice]:
    return sorted(splices, key=lambda it: abs(it.start - offset))


def _spaced(source: str, start: int, end: int, text: str) -> Splice:
    """No letter may run into a command, and a deletion takes one of two spaces along."""
    if not text and source[start - 1 : start] == " " and source[end : end + 1] in (" ", ""):
        start -= 1
    if (text or source[end:])[:1].isalpha() and _COMMAND_AT_END.search(source, max(start - 40, 0), start):
        text = f" {text}"
    return Splice(
        start, end, text + " " * bool(_COMMAND_AT_END.search(text) and source[end : end + 1].isalpha())
    )


def _narrowed(source: str, splice: Splice) -> Splice:
    """Without the pieces at its ends that stay as they are, if what is left is whole."""
    ours, theirs = (
        [word for word, _, _ in pieces(it)] for it in (source[splice.start : splice.end], splice.text)
    )
    first, last = _shared_ends(ours, theirs)
    old, new = ("".join(words[first : len(words) - last]) for words in (ours, theirs))
    start = splice.start + len("".join(ours[:first]))
    return Splice(start, start + len(old), new) if _is_balanced(old) and _is_balanced(new) else splice


def _is_sound(rewording: Rewording) -> bool:
    """The reader forgives a lost brace or label, and TeX does not."""
    source, splices = rewording
    if any(first.end > second.start or first == second for first, second in pairwise(splices)):
        return False
    is_spoilt = _is_balanced(source) and not _is_balanced(rewording.result)
    return not is_spoilt and _KEPT.findall(source) == _KEPT.findall(rewording.result)


def reworded(
    source: str, tokens: Sequence[Token], before: Term, after: Term, is_right: Callable[[Rewording], bool]
) -> Rewording | None:
    """The first guess that `is_right`. The `tokens` are those of `source` that read as `before`."""
    with suppress(DerivationsError):
        guesser, seen = _Guesser(source, tokens, gathered(before), gathered(after)), {source}
        for splices in chain(guesser.small(), islice(guesser.large(), 3 * _MOST_GUESSES)):
            if (guess := Rewording(source, splices)).result not in seen and _is_sound(guess):
                seen.add(guess.result)
                with suppress(DerivationsError):
                    if is_right(guess):
                        return guess
    return None
