"""Declarations that an author makes in words, as in "an $n \\times p$ matrix $X$"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from derivations.documents.context.worded import Spelling, Wording, filled
from derivations.documents.sources.page import MathSpan, Page
from derivations.documents.structure.chains import Chain, Formula
from derivations.documents.structure.languages import PHRASES, PROPERTIES, whole
from derivations.documents.structure.prose import Cue, Zone
from derivations.read.tex.syntax import Node
from derivations.read.tex.tokens import Token, is_letter

# These words hold in any noun phrase: "the design matrix", "a random sample".
_KINDS = ("random", "constant", "matrix", "vector", "scalar", "symmetric", "positive definite")
# These need all the words of the key, and no unknown one: "negative samples" has no sign.
_MEANINGS = {
    ("positive",): "@ > 0",
    ("negative",): "@ < 0",
    ("nonnegative",): r"@ \ge 0",
    ("nonpositive",): r"@ \le 0",
    ("nonzero",): r"@ \ne 0",
    ("integer",): r"@ \in \mathbb{Z}",
    ("natural",): r"@ \in \mathbb{N}",
    ("complex",): r"@ \in \mathbb{C}",
    ("probability",): r"0 \le @ \le 1",
    ("odd", "integer"): "(-1)^{@} = -1",
    ("even", "integer"): "(-1)^{@} = 1",
    ("logistic",): r"@(x) := \frac{1}{1 + \exp(-x)}",
}
_OF_NUMBERS = frozenset(
    ("positive", "negative", "nonnegative", "nonpositive", "nonzero", "complex", "probability")
)
_COUNTERS = frozenset("ijklmnKMN")

_WORDS = {name: whole(f"(?<![a-z]-)(?:{words})(?!-)") for name, words in PROPERTIES.items()}
_KNOWN = whole("|".join([*PROPERTIES.values(), PHRASES["plain"]]))
_MARKUP = re.compile(r"\]\([^)]*\)|\\[a-z]+|[\[\]*_{}~]")
_BREAK = whole(rf"{PHRASES['break']}|[.,;:()，。；：、]|\n\n")
_COPULA, _SINGULAR = (whole(rf"\s*(?:{PHRASES[key]})") for key in ("copula", "singular copula"))
_AND = whole(rf"\s*(?:[,，、]|,? ?(?:{PHRASES['and']}))\s*")
_OBJECT = whole(rf"(?:{PHRASES['of']})\s*\Z")
_PAIRING = whole(rf"(?:{PHRASES['pairing']})\s*\Z")
_OWNED = whole(rf"(?:{PHRASES['owned']})\s*\Z")
_COUNTS = re.compile(rf"\s*(?:{PHRASES['counts']})")
_FUNCTION_OF = whole(rf"\s*(?:{PHRASES['function of']})\s*")
_PLURAL, _NEGATION = (whole(PHRASES[key]) for key in ("plural", "negation"))
_LIMITED = whole(f"{PHRASES['or']}|{PHRASES['if']}")
_PASSIVE = re.compile(PHRASES["passive"])
_OTHERWISE = re.compile(rf"[\s,]*(?:{PHRASES['elsewhere']})(?=\s*(?:[.,;:)]|and\b|\Z))")
_LONGEST_LIST = 5


class Declaration(NamedTuple):
    """What the words beside a symbol say: as keys of `PROPERTIES`, and as formulas for the reader."""

    words: frozenset[str] = frozenset()
    trees: tuple[Node, ...] = ()
    size: str = ""
    denied: frozenset[str] = frozenset()
    is_described: bool = False
    """The words go on with "is" or the like."""
    is_otherwise: bool = False
    """The formula holds only where the earlier ones of its sentence do not."""
    is_altered: bool = False
    """They end in a passive, which may say that the letter is no longer what it was."""


def _plain(prose: str) -> str:
    return _MARKUP.sub("", prose)


def _is_size(span: MathSpan) -> bool:
    return not span.display and bool(re.fullmatch(r"\s*\w+\s*\\times\s*\w+\s*", span.latex))


def _end_of_list(page: Page, place: int, step: int) -> int:
    """The first (`step` -1) or the last (1) of the symbols in "$A$, $B$ and $C$"."""
    for _ in range(_LONGEST_LIST):
        between = page.spans[place].after if step > 0 else page.spans[place].before
        if (
            not (0 <= place + step < len(page.spans) and _AND.fullmatch(between))
            or page.spans[place + step].display
        ):
            break
        place += step
    return place


def _phrase_before(page: Page, place: int) -> tuple[str, MathSpan | None]:
    """The words of "an $n \\times p$ design matrix" before a symbol, and the size among them."""
    first = _end_of_list(page, place, -1)
    *earlier, phrase = _BREAK.split(_plain(page.spans[first].before[-120:]))
    if first < place and not _PLURAL.search(phrase):
        return "", None
    has_size = not earlier and first > 0 and _is_size(page.spans[first - 1])
    return phrase, page.spans[first - 1] if has_size else None


def _phrase_after(page: Page, place: int) -> tuple[str, MathSpan | None]:
    """The words of "is an $n \\times p$ design matrix" after a symbol, and the size among them."""
    last = _end_of_list(page, place, 1)
    after = _plain(page.spans[last].after[:160])
    if not (copula := _COPULA.match(after)) or _OBJECT.search(page.spans[place].before[-8:]):
        return "", None
    first = _end_of_list(page, place, -1)
    if _OWNED.search(page.spans[first].before[-60:]) and (first == last or _SINGULAR.match(after)):
        return "", None
    if _PAIRING.search(page.spans[first].before[-40:]) and "," not in page.spans[place].before:
        return "", None
    phrase, *later = _BREAK.split(after[copula.end() :])
    if (last > place and _SINGULAR.match(after)) or _LIMITED.match(after, copula.end() + len(phrase)):
        return "", None
    if later or last + 1 == len(page.spans):
        return phrase, None
    size = page.spans[last + 1]
    if _is_size(size) or _COUNTS.match(size.after):
        phrase += _BREAK.split(_plain(size.after[:120]))[0]
    return phrase, size if _is_size(size) else None


def _variables(page: Page, place: int) -> list[str]:
    """The x and t of "are functions of $x$ and $t$"."""
    last = _end_of_list(page, place, 1)
    if last + 1 == len(page.spans) or not _FUNCTION_OF.fullmatch(_plain(page.spans[last].after[:80])):
        return []
    spans = page.spans[last + 1 : _end_of_list(page, last + 1, 1) + 1]
    return [name for span in spans for name in map(str.strip, span.latex.split(",")) if is_letter(name)]


def _is_symbol(tokens: list[Token]) -> bool:
    texts = [token.text for token in tokens if token.text not in ("{", "}", r"\bar")]
    return bool(texts) and is_letter(texts[0]) and (len(texts) == 1 or (texts[1] == "_" and len(texts) < 5))


def subjects(chain: Chain) -> list[list[Token]]:
    """The symbols that the formula is, or that it begins with: `X`, `X, Y \\in ...`, `X = ...`."""
    tokens = list(chain.links[0].left.tokens if chain.links else chain.whole.tokens)
    if _is_symbol(tokens):
        return [tokens]
    is_list = all(token.text == "," for token in tokens[1::2]) and all(is_letter(t.text) for t in tokens[::2])
    return [[token] for token in tokens[::2]] if is_list else []


def _templates(phrase: str, words: set[str], size: MathSpan | None) -> Iterator[str]:
    kinds = [kind for kind in _KINDS if kind in words]
    yield from (rf"@ \text{{ {kind}}}" for kind in kinds if not (size and kind in ("matrix", "vector")))
    if words >= {"continuous", "random"}:
        yield r"@ \text{ continuous}"
    is_array = not {"matrix", "vector"}.isdisjoint(words)
    if size and is_array:
        yield rf"@ \in \mathbb{{{'C' if 'complex' in words else 'R'}}}^{{{size.latex}}}"
    if "complex" in words and not (size and is_array):
        # "The complex impedance" is a complex number.
        yield r"@ \text{ complex}" if is_array or "function" in words else _MEANINGS["complex",]
    if not re.search(r"\w", _KNOWN.sub("", phrase)):
        meant = words - _OF_NUMBERS if is_array or "function" in words else words
        yield from (template for key, template in _MEANINGS.items() if meant.issuperset(key))


def _trees(chain: Chain, spellings: Iterable[Spelling]) -> tuple[Node, ...]:
    anchor = chain.whole.tokens[0]._replace(spaced=False) if chain.whole.tokens else Token("", 0, 0)
    formulas = (
        Formula([anchor._replace(text=text) for text in spelling], chain.whole.text)
        for spelling in dict.fromkeys(spellings)
    )
    return tuple(formula.tree for formula in formulas if formula.is_parsed)


def _complex_call(page: Page, chain: Chain) -> list[Spelling]:
    """The f of "let $f(t)$ be a complex signal"."""
    texts = [token.text for token in (chain.links[0].left if chain.links else chain.whole).tokens]
    if chain.is_display or chain.is_assumed or texts[1:2] not in (["("], ["["]) or not is_letter(texts[0]):
        return []
    phrases = (_phrase_before(page, chain.span)[0], _phrase_after(page, chain.span)[0])
    is_said = any(_WORDS["complex"].search(phrase) and not _NEGATION.search(phrase) for phrase in phrases)
    return [filled(r"@ \text{ complex}", [(texts[0],)])] if is_said else []


def _is_yet_to_show(chain: Chain) -> bool:
    """A proof that f is convex does not rest on the claim that it is."""
    setting = chain.setting
    return setting.cue is Cue.GOAL or (setting.zone is Zone.THEOREM and not chain.is_premise)


def is_meant(chain: Chain) -> bool:
    """Whether the page takes for granted what the words beside `chain` say."""
    return not (chain.is_assumed or chain.setting.is_hedged or _is_yet_to_show(chain))


def _declaration(page: Page, chain: Chain, wording: Wording) -> Declaration:
    sentence = chain.setting.sentence
    meant = [said for said in chain.predicates if is_meant(chain) and sentence not in wording.opposed(said)]
    premises = [premise for said in meant for premise in wording.premises(said)]
    # "Now let f be odd" ends that it was even.
    denied = {
        said.key
        for said in chain.predicates
        if said.key == "lacking" or min(wording.opposed(said), default=sentence) < sentence
    }
    if chain.is_display or chain.is_assumed or not (symbols := subjects(chain)):
        premises += _complex_call(page, chain)
        is_otherwise = not chain.is_display and bool(_OTHERWISE.match(page.spans[chain.span].after))
        return Declaration(trees=_trees(chain, premises), is_otherwise=is_otherwise)
    said, extent = set[str](), ""
    # A function of x is what has a derivative by x.
    templates = [rf"\frac{{\partial @}}{{\partial {name}}}" for name in _variables(page, chain.span)]
    description = _phrase_after(page, chain.span)
    for phrase, size in (_phrase_before(page, chain.span), description):
        if negation := _NEGATION.search(phrase):
            rest = phrase[negation.end() :].lstrip("-")
            denied |= {name for name, pattern in _WORDS.items() if pattern.search(rest)}
        elif phrase.strip():
            words = {name for name, pattern in _WORDS.items() if pattern.search(phrase)}
            if words & {"odd", "even"} and "function" not in words and symbols[0][0].text in _COUNTERS:
                words.add("integer")
            templates += _templates(phrase, words, size)
            said, extent = said | words, "".join(size.latex.split()) if size else extent
    spellings = [tuple(token.text for token in symbol) for symbol in symbols]
    trees = _trees(
        chain, [*(filled(each, [symbol]) for symbol in spellings for each in templates), *premises]
    )
    is_described = bool(description[0].strip())
    is_altered = not chain.links and bool(_PASSIVE.match(_plain(page.spans[chain.span].after[:80])))
    return Declaration(frozenset(said), trees, extent, frozenset(denied), is_described, is_altered=is_altered)


def declarations(page: Page, chains: Sequence[Chain]) -> dict[Chain, Declaration]:
    """What the words beside each chain declare its symbols to be."""
    wording = Wording(chains)
    return {chain: _declaration(page, chain, wording) for chain in chains}
