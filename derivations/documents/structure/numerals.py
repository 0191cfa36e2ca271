"""The commas inside numbers, which may mark decimals or thousands."""

import re
from collections.abc import Iterable, Sequence

from derivations.documents.structure.layout import ALIGNMENTS, OPERATORS
from derivations.read.tex.tokens import Token, depths

_ROWS = re.compile(rf"\\(?:begin|end)\{{({ALIGNMENTS})\}}")
_POINT = re.compile(r"\d\.\d|\d,000|\d,\d{3},\d{3}")
_COMMA = re.compile(r"(?<![\d,(\[{.])0,\d\d|\d\{,\}\d\d?(?!\d)")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!,?\d)")
_LISTING = frozenset(("(", "[", r"\{", r"\langle", ","))


def has_decimal_points(formulas: Iterable[str]) -> bool:
    """Whether a page shows that its commas mark no decimals."""
    text = " ".join(formulas)
    return bool(_POINT.search(text)) and not _COMMA.search(text)


def _levels(tokens: Sequence[Token]) -> list[int]:
    return depths([token._replace(text="") if _ROWS.match(token.text) else token for token in tokens])


def with_thousands(tokens: list[Token], latex: str) -> list[Token]:
    """600,467 is one number, unless it may be a pair: in a script, a list or a bracket of its own."""
    for found in reversed(list(_THOUSANDS.finditer(latex))):
        places = [place for place, token in enumerate(tokens) if found.start() <= token.start < found.end()]
        if len(places) < 3 or tokens[places[-1]].end != found.end():
            continue
        texts = ["", "", *(token.text for token in tokens), ""]
        before, after = texts[places[0] : places[0] + 2], texts[places[-1] + 3]
        is_listed = before[1] in _LISTING and after not in OPERATORS
        if not (is_listed or after == "," or before[0] in ("_", "^") or before[1] in ("_", "^")):
            number = tokens[places[0]]._replace(text=found[0].replace(",", ""), end=found.end())
            tokens = [*tokens[: places[0]], number, *tokens[places[-1] + 1 :]]
    return tokens


def with_decimal_commas(tokens: list[Token]) -> list[Token]:
    """Where 0,5 is an operand, each such comma outside brackets is a decimal point."""
    texts = [token.text for token in tokens]
    if "," not in texts or r"\ldots" in texts:
        return tokens
    levels = _levels(tokens)
    commas = [
        place
        for place in range(1, len(tokens) - 1)
        if texts[place] == ","
        and (texts[place - 1] + texts[place + 1]).isdigit()
        and tokens[place - 1].end + 1 == tokens[place + 1].start
        and (not levels[place] or texts[place - 3 : place - 1] in ([r"\frac", "{"], ["}", "{"]))
    ]
    is_operand = (texts[p - 1] == "0" and not OPERATORS.isdisjoint(texts[p - 2 : p + 3]) for p in commas)
    if not any(is_operand) or any(place + 2 in commas for place in commas):
        return tokens
    for place in reversed(commas):
        number = Token(
            f"{texts[place - 1]}.{texts[place + 1]}", tokens[place - 1].start, tokens[place + 1].end
        )
        tokens = [*tokens[: place - 1], number, *tokens[place + 2 :]]
    return tokens
