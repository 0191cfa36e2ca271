"""For which letters a statement is about one value, and for which it is said to be about all."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from derivations.documents.structure.chains import Chain, Formula
from derivations.documents.structure.introductions import is_local, such
from derivations.documents.structure.languages import REMARKS
from derivations.documents.structure.outline import Kind, Place
from derivations.documents.structure.prose import Quantifier, Status
from derivations.read.tex.tokens import is_letter

_EVERY = re.compile(
    r"(?:\\forall|for (?:all|any|every)\s*\})(?:\s|\\[ ,;])*"
    r"((?:\\?[A-Za-z]+\s*,\s*)*\\?[A-Za-z]+)\s*(?P<rest>.*)",
    re.S,
)
_UNRESTRICTED = re.compile(r"(?:\\in\s*\\mathbb\s*\{?R\}?(?:\^\{?[a-z]\}?)?)?[\s.,]*")
_BOUNDED = re.compile(
    r"(?:\\forall )?(?:\S+ (?:<|\\le) )?(?P<letters>(?:\| )?\S+(?: , \S+)*(?: \|)?) "
    r"(?P<rest>(?:[=<>]|\\(?:in|notin|le|ge|ne|equiv|gg|ll)) .*)"
)
_SPACE = re.compile(r"\\in\\mathbb\{?[RC]\}?(?:\^(?![+-]|\{[+-]).*)?")
_COUNTING = re.compile(
    r"\\in(?:\\mathbb|\[[A-Za-z]\])|(?:=|\\in\\\{)(?:0,1,|1,2,|[01],(?=\\ldots))(?:\d,)*\\ldots|\\le[A-Za-z]"
    rf"|(?:{REMARKS['whole']})$"
)
_LIST = re.compile(r"(?:=|\\in\\\{)(-?\d+(?:,-?\d+)+)(?:\\\})?")
_COUNT = re.compile(
    r"(?:=|\\in\\\{)(?P<low>\d),(?:\d,)*\\ldots,?(?:(?P<size>[A-Za-z])?(?P<offset>[-+]?\d+)?)(?:\\\})?"
    r"|(?:\\le|\\in\[)(?P<last>[A-Za-z])\]?"
)
_TWO_VALUES = re.compile(r"\S+ (?:' )*\( (\S+) \) = \S+ (?:' )*\( \1 \)")
_MARGIN = re.compile(r"(?:[\s,&~]|\\[ ,;]|\\q?quad)*\\(?:text\w*|mbox)\{(?P<words>[^}]*)\}")
_TIE = re.compile(r"(?:\\forall )?(?:(?:[A-Za-z\d+|,<>=-]|\\(?:ne|le|ge|ell))(?: |$))+")
# These are variables again once the sentence that singles them out is over.
_VARIABLES = frozenset("xtz")
POINTS = frozenset("abc")
"""These are more often one point than a variable."""
_ENDS = frozenset("KLMNT")
_FOR_ALL = re.compile(r"\\forall|\ball\b")
_FOR_SOME = re.compile(r"\bfor some\b")
# What a proof supposes of x_i it supposes of every i, and what it supposes of S_k it may of one k.
_STAGES = frozenset("klmnrtN")


class Count(NamedTuple):
    """`letter` runs from `low` to `size` + `offset`. What is None or empty is not said."""

    letter: str
    low: int | None
    size: str
    offset: int | None


class Quantifiers(NamedTuple):
    fixed: frozenset[str]
    general: frozenset[str]
    arguments: frozenset[str]
    """The letters that the sentence restricts, if they are arguments."""
    subscripts: frozenset[str]
    """Those that it restricts even if they are subscripts, which are whole and have a range anyway."""
    lists: frozenset[tuple[str, str]]
    """The letters that it gives a few numbers, as "for n = 2, 3" does, each with those."""
    counts: frozenset[Count]
    """The letters that it counts through, as "for i = 1, …, n" does."""
    ties: tuple[tuple[Chain, Formula], ...]
    """The relations between bare letters that may say where it holds, as "for i ≠ j" does."""


def _letters(chain: Chain) -> set[str]:
    return {token.text for token in chain.whole.tokens if is_letter(token.text)}


def _quantified(chains: Sequence[Chain], quantifier: Quantifier) -> Iterator[str]:
    """The letters of `k`, `j, k` and `c \\in (a, b)`, where the words before them say `quantifier`."""
    for chain in (chain for chain in chains if chain.setting.quantifier is quantifier):
        texts = [token.text for token in (chain.links[0].left if chain.links else chain.whole).tokens]
        is_value = bool(chain.links) and chain.links[0].sign == "="
        if not is_value and all(is_letter(text) or text == "," for text in texts):
            yield from texts


def _own(chain: Chain) -> set[str]:
    """The letters that a statement holds still by being what it is."""
    setting, texts = chain.setting, [token.text for token in chain.whole.tokens]
    match texts:
        case [_, "(", point, ")", "=", value] if point == value and point not in _VARIABLES:
            return {point}  # No one defines the identity as g(c) = c.
        case [_, *primes, "(", point, ")", "=", "0"] if point in POINTS and set(primes) <= {"'"}:
            return {point}  # Nor the zero function as f(a) = 0.
    match [text for text in texts if text not in ("{", "}")]:
        case [_, "_", end, "=", value] if end in _ENDS and value != end:
            return {end}  # x_N = 4 is about the last entry, and not about all.
    if meeting := _TWO_VALUES.fullmatch(" ".join(texts)):
        if meeting[1] in POINTS or setting.is_locus:
            return {meeting[1]}  # Two functions agree at a point, in "where f(x) = g(x)" and in f(a) = g(a).
    if setting.status is Status.POSED:
        return {letter for before, letter in pairwise(texts) if before == "(" and is_letter(letter)}
    is_running = r"\sum" in texts[3:] and ("^", texts[2]) in pairwise(texts)  # s_j is a sum up to j.
    if setting.quantifier is Quantifier.ONE and texts[1:2] == ["_"] and not is_running:
        return _letters(chain) - {texts[0]}
    if setting.status is Status.CONDITION and setting.place.kind is Kind.CASE and len(texts) <= 3:
        return _letters(chain)
    return _letters(chain) & _STAGES if setting.is_inductive else set()


def _is_unrestricted(chain: Chain) -> bool:
    """Whether "for all" has only letters after it, or letters in a real space."""
    rest = f"{chain.links[0].sign} {chain.links[0].right.source}" if chain.links else ""
    return bool(_UNRESTRICTED.fullmatch(rest))


def _said_in_display(chain: Chain) -> list[str]:
    found = _EVERY.search(chain.whole.text)
    return re.split(r"\s*,\s*", found[1]) if found and _UNRESTRICTED.fullmatch(found["rest"]) else []


def _restrictions(sentence: Sequence[Chain]) -> Iterator[tuple[set[str], str]]:
    """Letters, with what the sentence says of their values: the rest of a formula, or words."""
    for chain in sentence:
        setting = chain.setting
        for formula in (chain.whole, *chain.conditions):
            if found := _BOUNDED.fullmatch(" ".join(token.text for token in formula.tokens)):
                is_value = found["rest"].startswith("=") and "," not in found["rest"]
                letters = set(filter(is_letter, found["letters"].split()))
                sign, *others = found["rest"].split()
                letters.update(filter(is_letter, others if sign == r"\ne" else ()))
                if not is_value or setting.status is Status.CONDITION or formula is not chain.whole:
                    yield letters, found["rest"].replace(" ", "")
        if not chain.links and (setting.such or (setting.status is Status.CONDITION and setting.is_case)):
            yield _letters(chain), setting.such or "in words"


def _restricted(chain: Chain, said: Sequence[tuple[set[str], str]]) -> tuple[frozenset[str], frozenset[str]]:
    """The letters that are restricted as arguments, and as subscripts."""
    margin = _MARGIN.match(chain.whole.text, chain.whole.tokens[-1].end) if chain.whole.tokens else None
    is_event = chain.setting.is_locus and chain.setting.status is Status.CONDITION
    if (
        chain.setting.is_local
        or is_event
        or (margin and (is_local(margin["words"]) or such(margin["words"])))
    ):
        return frozenset(_letters(chain)), frozenset(_letters(chain))
    narrow = [(letters, rest) for letters, rest in said if not _SPACE.fullmatch(rest)]
    return (
        frozenset(letter for letters, _ in narrow for letter in letters),
        frozenset(letter for letters, rest in narrow if not _COUNTING.match(rest) for letter in letters),
    )


def _counts(said: Sequence[tuple[set[str], str]]) -> Iterator[Count]:
    for letters, rest in said:
        if ends := _COUNT.fullmatch(rest):
            low, offset = (int(text) if text else None for text in ends.group("low", "offset"))
            yield from (Count(letter, low, ends["size"] or ends["last"] or "", offset) for letter in letters)


def _is_tie(formula: Formula) -> bool:
    texts = [token.text for token in formula.tokens]
    is_relation = not {"<", ">", "=", r"\ne", r"\le", r"\ge"}.isdisjoint(texts)
    return is_relation and len(set(filter(is_letter, texts))) > 1 and bool(_TIE.fullmatch(" ".join(texts)))


def _ties(sentence: Sequence[Chain]) -> Iterator[tuple[tuple[Chain, Formula], ...]]:
    """For each chain, those that follow it at once, or else all that its sentence has."""
    places = [place for place, chain in enumerate(sentence) if _is_tie(chain.whole)]
    for place, chain in enumerate(sentence):
        others = [other for other in places if other != place]
        next_ones = [
            other for count, other in enumerate(o for o in others if o > place) if other == place + count + 1
        ]
        own = [(chain, condition) for condition in chain.conditions if _is_tie(condition)]
        yield tuple(own or [(sentence[other], sentence[other].whole) for other in next_ones or others])


def quantifiers(chains: Sequence[Chain]) -> dict[Chain, Quantifiers]:
    """A letter that is singled out stays so in its place, until the page speaks of all its values."""
    singled: dict[str, Place] = {}
    found = {}
    for _, group in groupby(chains, lambda chain: chain.setting.sentence):
        sentence = list(group)
        place, general = sentence[-1].setting.place, set(_quantified(sentence, Quantifier.EVERY))
        singled = {
            letter: its for letter, its in singled.items() if its in place.path and letter not in _VARIABLES
        }
        home = next(outer for outer in reversed(place.path) if outer.kind is not Kind.RANGE)
        singled |= dict.fromkeys(_quantified(sentence, Quantifier.ONE), home)
        conditions = [c for c in sentence if c.setting.status is Status.CONDITION and not _is_unrestricted(c)]
        free = set(_quantified(list(filter(_is_unrestricted, sentence)), Quantifier.EVERY))
        picked = [c for c in sentence if c.setting.such and not c.links]
        free = free.difference(*map(_letters, (*conditions, *picked)))
        for letter in general:
            singled.pop(letter, None)
        said = list(_restrictions(sentence))
        lists = frozenset(
            (letter, few[1]) for letters, rest in said if (few := _LIST.fullmatch(rest)) for letter in letters
        )
        counts = frozenset(_counts(said))
        for chain, ties in zip(sentence, _ties(sentence), strict=True):
            own = _own(chain) - general
            if chain.setting.place.kind is Kind.CASE:
                singled |= dict.fromkeys(own, chain.setting.place)
            is_general = chain.is_assumed or _FOR_ALL.search(chain.whole.text)
            fixed = frozenset(() if is_general else (*singled, *own))
            fixed |= _letters(chain) if _FOR_SOME.search(chain.whole.text) else set()
            for_all = frozenset((*free, *_said_in_display(chain)))
            found[chain] = Quantifiers(fixed, for_all, *_restricted(chain, said), lists, counts, ties)
    return found
