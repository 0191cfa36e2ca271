"""Declarations that an author makes in words, as in "an $n \\times p$ matrix $X$"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from derivations.documents.sources.page import MathSpan, Page
from derivations.documents.structure.chains import Chain, Formula
from derivations.documents.structure.languages import PHRASES, PROPERTIES, whole
from derivations.read.tex.syntax import Node
from derivations.read.tex.tokens import Token, is_letter, tokenize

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
    ("odd", "function"): r"@(-x) = -@(x) \text{ for all } x",
    ("even", "function"): r"@(-x) = @(x) \text{ for all } x",
    ("logistic",): r"@(x) := \frac{1}{1 + \exp(-x)}",
    ("normalised", "vector"): r"\|@\| = 1",
    ("idempotent",): r"@ \text{ idempotent}",
    ("antisymmetric",): r"@ \text{ antisymmetric}",
    ("positive semidefinite",): r"@ \text{ positive semidefinite}",
    ("diagonal", "matrix"): r"@ \text{ diagonal}",
    ("orthogonal", "matrix"): r"@ \text{ orthogonal}",
    ("hermitian", "matrix"): r"@ \text{ Hermitian}",
    ("unitary", "matrix"): r"@ \text{ unitary}",
    ("invertible", "matrix"): r"@ \text{ invertible}",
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
_COUNTS = re.compile(rf"\s*(?:{PHRASES['counts']})")
_FUNCTION_OF = whole(rf"\s*(?:{PHRASES['function of']})\s*")
_PLURAL, _NEGATION, _OR = (whole(PHRASES[key]) for key in ("plural", "negation", "or"))
_INDEPENDENT = whole(
    rf"\s*(?:{PHRASES['copula']})?\s*(?:{PHRASES['independent']})"
    rf"(?=\s*(?:[.:，。]|,(?!\s*(?:{PHRASES['conditioned']}))|{PHRASES['then']}|\Z))"
)
_SAMPLE = re.compile(
    rf"\s*(?:{PHRASES['copula']})?\s*(?:(?:{PHRASES['sample']})(?!\s*,?\s*(?:{PHRASES['conditioned']}))"
    rf"|{_INDEPENDENT.pattern})"
)
_GIVEN = whole(rf"(?:{PHRASES['conditioned']})(?:\s+\w+){{0,3}}\s*\Z")
_PASSIVE = re.compile(PHRASES["passive"])
_SENTENCE_END = re.compile(r"[.。]|\n\n")
_LONGEST_LIST = 5


class Declaration(NamedTuple):
    """What the words beside a symbol say: as keys of `PROPERTIES`, and as formulas for the reader."""

    words: frozenset[str] = frozenset()
    trees: tuple[Node, ...] = ()
    size: str = ""
    denied: frozenset[str] = frozenset()
    is_described: bool = False
    """The words go on with "is" or the like."""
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
    phrase, *later = _BREAK.split(after[copula.end() :])
    if (last > place and _SINGULAR.match(after)) or _OR.match(after, copula.end() + len(phrase)):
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


def _is_conditioned(page: Page, place: int) -> bool:
    """Whether "given $Z$" comes earlier in the sentence."""
    while place > 0 and not _SENTENCE_END.search(page.spans[place].before):
        place -= 1
        if _GIVEN.search(_plain(page.spans[place].before[-60:])):
            return True
    return False


def _independence(page: Page, place: int) -> list[str]:
    """What "$X$ and $Y$ are independent" says, at the last of its capitals."""
    first, after = _end_of_list(page, place, -1), _plain(page.spans[place].after[:160])
    names = [name.strip() for span in page.spans[first : place + 1] for name in span.latex.split(",")]
    are_capitals = len(set(names)) > 1 and all(re.fullmatch("[A-Z]", name) for name in names)
    is_said = are_capitals and _INDEPENDENT.match(after) and not _OBJECT.search(page.spans[first].before[-8:])
    return (
        [", ".join(names) + r" \text{ independent}"] if is_said and not _is_conditioned(page, first) else []
    )


def _sample(page: Page, chain: Chain) -> Declaration:
    """What "let $X_1, …, X_n$ be i.i.d." says."""
    tokens, span = chain.whole.tokens, page.spans[chain.span]
    texts = [token.text for token in tokens]
    if texts[1:2] != ["_"] or r"\ldots" not in texts or texts.count(texts[0]) < 2:
        return Declaration()
    if (
        not is_letter(texts[0])
        or not _SAMPLE.match(_plain(span.after[:160]))
        or _is_conditioned(page, chain.span)
    ):
        return Declaration()
    return Declaration(trees=(_filled(r"@_i \text{ independent}", [tokens[0]], chain.whole.text).tree,))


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
    if "complex" in words and not is_array and "function" not in words:
        yield _MEANINGS["complex",]  # "The complex impedance" is a complex number.
    if not re.search(r"\w", _KNOWN.sub("", phrase)):
        meant = words - _OF_NUMBERS if is_array or "function" in words else words
        yield from (template for key, template in _MEANINGS.items() if meant.issuperset(key))


def _filled(template: str, subject: list[Token], text: str) -> Formula:
    parts = ([*subject] if t.text == "@" else [subject[-1]._replace(text=t.text)] for t in tokenize(template))
    return Formula([token for part in parts for token in part], text)


def declaration(page: Page, chain: Chain) -> Declaration:
    """What the words beside an inline symbol declare it to be."""
    if chain.is_display or chain.is_assumed:
        return Declaration()
    if not (symbols := subjects(chain)):
        return _sample(page, chain)
    said, denied, extent = set[str](), set[str](), ""
    # A function of x is what has a derivative by x.
    templates = [rf"\frac{{\partial @}}{{\partial {name}}}" for name in _variables(page, chain.span)]
    templates += _independence(page, chain.span)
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
    formulas = (_filled(template, symbol, chain.whole.text) for symbol in symbols for template in templates)
    trees = tuple(formula.tree for formula in formulas if formula.is_parsed)
    is_described = bool(description[0].strip())
    is_altered = not chain.links and bool(_PASSIVE.match(_plain(page.spans[chain.span].after[:80])))
    return Declaration(frozenset(said), trees, extent, frozenset(denied), is_described, is_altered)
