"""Declarations that an author makes in words, as in "an $n \\times p$ matrix $X$"."""

import re

from derivations.documents.sources.page import MathSpan, Page
from derivations.documents.structure.chains import Chain, Formula
from derivations.read.tex.syntax import Node
from derivations.read.tex.tokens import Token, is_letter

_KINDS = {
    "random": "random|随机",
    "constant": "constants?|常数|常量",
    "matrix": "matri(?:x|ces)|矩阵|方阵|行列(?!式)",
    "vector": "vectors?|向量|ベクトル",
    "scalar": "scalars?|标量",
    "symmetric": "(?<!skew.)(?<!anti.)symmetric|(?:covariance|precision) matri(?:x|ces)"
    "|(?<![反非])对称|(?<!互)协方差矩阵",
    "positive definite": "(?<!non.)positive.definite|(?<!半)正定",
}
_PATTERNS = {kind: re.compile(rf"(?<![a-z-])(?:{words})(?![a-z-])", re.I) for kind, words in _KINDS.items()}
_MARKUP = re.compile(r"\]\([^)]*\)|\\[a-z]+|[\[\]*_{}]")
# A noun phrase ends at a preposition, a relative pronoun, a conjunction or a punctuation mark.
_BREAK = re.compile(
    r"\b(?:of|with|for|in|on|to|from|by|that|which|whose|where|and|or|if|then|is|are|be|not|as|over|\w{3,}ing)\b"
    r"|[.,;:()，。；：、]|的(?![\u4e00-\u9fff]{0,4}(?:矩阵|向量))|\n\n|[和与及对](?!称)",
    re.I,
)
_COPULA = re.compile(r"\s*(?:(?:is|are|be|denotes?)\b|[均都]?[是为]|表示)")
_AND = re.compile(r"\s*(?:[,，、和与及]|,? ?and)\s*")
_PLURAL = re.compile(r"s\s*\Z|[\u4e00-\u9fff]")
_OBJECT = re.compile(r"\b(of|in|for)\s*\Z")
_COUNTS = re.compile(r"\s*[阶维]|-dimensional")
_LONGEST_LIST = 5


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
    if last > place and copula[0].strip() in ("is", "denotes"):
        return "", None
    if later or last + 1 == len(page.spans):
        return phrase, None
    size = page.spans[last + 1]
    if _is_size(size) or _COUNTS.match(size.after):
        phrase += _BREAK.split(_plain(size.after[:120]))[0]
    return phrase, size if _is_size(size) else None


def _subject(chain: Chain) -> list[Token]:
    """The symbol that the formula is, or that it begins with: `X`, `X \\in ...`, `X = ...`."""
    tokens = list(chain.links[0].left.tokens if chain.links else chain.whole.tokens)
    texts = [token.text for token in tokens if token.text not in "{}"]
    is_symbol = (
        bool(texts) and is_letter(texts[0]) and (len(texts) == 1 or (texts[1] == "_" and len(texts) < 5))
    )
    return tokens if is_symbol else []


def declarations(page: Page, chain: Chain) -> list[Node]:
    """What the words beside an inline symbol declare it to be."""
    if chain.is_display or chain.is_assumed or not (subject := _subject(chain)):
        return []
    said = []
    for phrase, size in (_phrase_before(page, chain.span), _phrase_after(page, chain.span)):
        kinds = [kind for kind, pattern in _PATTERNS.items() if pattern.search(phrase)]
        said += [[rf"\text{{{kind}}}"] for kind in kinds if not (size and kind in ("matrix", "vector"))]
        if size and not {"matrix", "vector"}.isdisjoint(kinds):
            rows, columns = (part.strip() for part in size.latex.split(r"\times"))
            said.append([r"\in", r"\mathbb{R}", "^", "{", rows, r"\times", columns, "}"])
    text = chain.whole.text
    formulas = (
        Formula([*subject, *(subject[-1]._replace(text=word) for word in words)], text) for words in said
    )
    return [formula.tree for formula in formulas if formula.is_parsed]
