"""Rows, alignment marks and closing punctuation, which the parser should not see."""

from collections.abc import Sequence

from derivations.read.tex import vocabulary as words
from derivations.read.tex.tokens import Token, is_letter
from derivations.read.tex.vocabulary import CLOSERS, OPENERS, RELATIONS

TABLES = frozenset(rf"\begin{{{name}}}" for name in (*words.MATRICES, "cases"))
_PUNCTUATION = (".", ",", ";")
_REPEATED = ("+", "-", r"\cdot", r"\times")
_STARTS = words.ACCENTS | words.BIG_OPERATORS | words.commands("frac sqrt int nabla") | OPENERS
_LOOK_AHEAD = 500


def without_layout(tokens: Sequence[Token]) -> list[Token]:
    """Where a row or a wide space ends one statement and begins another, a comma takes its place."""
    kept: list[Token] = []
    in_table, braces = [False], [""]
    is_broken = has_relation = False
    for place, token in enumerate(tokens):
        word = token.text
        if word == "{":
            braces.append(kept[-1].text if kept else "")
        elif word == "}" and len(braces) > 1:
            braces.pop()
        elif word == ")" and len(kept) > 2 and _is_remark(kept[-3:]):
            del kept[-2:]
            continue
        elif word in RELATIONS:
            has_relation = True
        elif word.startswith(r"\begin{"):
            in_table.append(word in TABLES)
            if not in_table[-1]:
                continue
        elif word.startswith(r"\end{"):
            if not (len(in_table) > 1 and in_table.pop()):
                continue
            _drop_punctuation(kept)
        elif word in ("&", "\\\\") and (in_table[-1] or braces[-1] == r"\substack"):
            _drop_punctuation(kept)
        elif word in ("&", "\\\\", r"\quad"):
            if (
                has_relation
                and word != "&"
                and _ends_value(kept[-1].text)
                and _begins_statement(tokens, place)
            ):
                kept.append(token._replace(text=","))
            is_broken = True
            continue
        elif word.startswith((r"\label{", r"\tag{", r"\eqref{")):
            continue
        if not (is_broken and kept and word in _REPEATED and kept[-1].text == word):
            kept.append(token._replace(spaced=True) if is_broken else token)
        is_broken = False
    _drop_punctuation(kept)
    return kept


def is_quantity(prose: str, following: str) -> bool:
    """Words that begin a formula stand for a value if a sign follows them, unless they are such as "if"."""
    is_signed = following in ("+", "-") and prose[len(r"\text{") : -1].lower() not in words.KEYWORDS | {
        "如果",
        "若",
        "当",
    }
    return is_signed or following in RELATIONS or following in ("/", r"\cdot", r"\times", "^")


def _drop_punctuation(tokens: list[Token]) -> None:
    while tokens and tokens[-1].text in _PUNCTUATION:
        tokens.pop()


def _is_remark(last: list[Token]) -> bool:
    """Words in brackets, unless a function such as P is applied to them."""
    before, bracket, inside = (token.text for token in last)
    return bracket == "(" and inside.startswith(r"\text{") and _ends_value(before) and not is_letter(before)


def _ends_value(word: str) -> bool:
    return (
        is_letter(word) or word[0].isdigit() or word in CLOSERS or word in ("|", "!", "'", r"\infty", r"\top")
    )


def _begins_statement(tokens: Sequence[Token], place: int) -> bool:
    row: list[str] = []
    for token in tokens[place + 1 : place + _LOOK_AHEAD]:
        if token.text == "\\\\" or token.text.startswith(r"\text{"):
            break
        if token.text not in ("&", r"\quad"):
            row.append(token.text)
    if not row or not (is_letter(row[0]) or row[0][0].isdigit() or row[0] in _STARTS):
        return False
    braces = 0
    for word in row:
        braces += (word == "{") - (word == "}")
        if word in RELATIONS and not braces:
            return True
    return False
