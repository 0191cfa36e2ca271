"""Tables and braces that only lay out statements, where they are no matrix and no value given by cases."""

import re
from collections.abc import Sequence

from derivations.documents.structure.layout import ALIGNMENTS, GAPS, OPERATORS, Item, is_name, items_of
from derivations.documents.structure.margins import is_words
from derivations.read.tex.tokens import Token
from derivations.read.tex.vocabulary import IMPLICATIONS, RELATIONS

CASES = r"\begin{cases}"
_ALIGNING = re.compile(rf"\\(begin|end)\{{({ALIGNMENTS}|multlined|subequations|prompt)\}}")
_TABLE = re.compile(r"\\begin\{(?:d?array|matrix|d?r?cases|IEEEeqnarraybox|tabular)\}")
_PLAIN_TEX = frozenset((r"\eqalign", r"\eqalignno", r"\displaylines"))
_APART = GAPS | IMPLICATIONS | _PLAIN_TEX | {"", ",", ".", ";", ":"}


def _is_apart(text: str) -> bool:
    return text in _APART or is_words(text)


def _content(item: Item) -> list[Token] | None:
    """What a table or a group holds, if that is statements."""
    if item[0].text != "{" and not _TABLE.fullmatch(item[0].text):
        return None
    inside = list(item[1:-1])
    inner = list(items_of(inside))
    if any(each[0].text in RELATIONS for each in inner):
        return inside if item[0].text != "{" or any(each[0].text == r"\\" for each in inner) else None
    return inside if any(map(_content, inner)) else None


def _without_tables(tokens: Sequence[Token]) -> list[Token]:
    """Each table of statements is replaced by its rows."""
    items = list(items_of(tokens))
    texts = ["", *("" if is_name(item[0]) else item[0].text for item in items), ""]
    kept: list[Token] = []
    for place, item in enumerate(items):
        before, after = texts[place], texts[place + 2]
        is_operand = is_words(before) and texts[place - 1] in RELATIONS | OPERATORS
        if _is_apart(before) and _is_apart(after) and not is_operand and (content := _content(item)):
            kept = kept[:-1] if before in _PLAIN_TEX else kept
            opens_row = before not in IMPLICATIONS and not is_words(before)
            kept += [item[0]._replace(text=r"\\")] * opens_row + _without_tables(content)
            kept.append(item[-1]._replace(text=r"\\"))
        else:
            kept += item
    return kept


def without_layout(tokens: Sequence[Token]) -> list[Token]:
    """The rows alone, without what aligns them and without a lone brace that gathers them."""
    texts = ["", *(token.text for token in tokens)]
    is_lone = r"\{" not in texts
    return _without_tables(
        [
            token
            for before, token in zip(texts, tokens, strict=False)
            if not _ALIGNING.fullmatch(token.text)
            if not (is_lone and token.text == r"\}" and before.startswith(r"\end{"))
        ]
    )
