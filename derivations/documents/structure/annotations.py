"""The remarks of a display: those in its margin, in its tags, between its rows and over its signs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from derivations.documents.structure.languages import INLINE
from derivations.documents.structure.layout import GAPS
from derivations.documents.structure.margins import CONDITIONAL, REASON, as_words, is_words
from derivations.documents.structure.typography import arguments, mathematics
from derivations.errors import DerivationsError
from derivations.read.tex.macros import Macro
from derivations.read.tex.tokens import Token

_IN_WORDS = re.compile(r"\\(?:(?:short)?intertext|(?P<tag>tag)\*?)\s*\{")
_OVER_SIGN = re.compile(r"\\(?:overset|underset|stackrel|xlongequal)\s*\{")
_SIGN = re.compile(r"\s*\{?\s*(?:=|\\[lg]eq?\b)")
_INLINE = re.compile(r"([^$]*)\$([^$]+)\$")


def _tokens(latex: str, start: int, end: int, macros: Mapping[str, Macro]) -> list[Token]:
    """Those of a part of the formula, with their offsets in the whole."""
    with suppress(DerivationsError):
        return mathematics(" " * start + latex[start:end], macros)
    return []


def reasons(latex: str, macros: Mapping[str, Macro]) -> Iterator[list[Token]]:
    """The equations that are given as a reason outside the margin, as in "(use x = 6/n)"."""
    for remark, end in arguments(latex, _IN_WORDS):
        for found in _INLINE.finditer(latex, remark.end(), end):
            if "=" in found[2] and (REASON.search(found[1]) or (remark["tag"] and not found[1].strip())):
                yield _tokens(latex, *found.span(2), macros)
    for remark, end in arguments(latex, _OVER_SIGN):
        is_over_sign = "xlong" in remark[0] or _SIGN.match(latex, end)
        if is_over_sign and re.fullmatch(r"[^=,$]+=[^=,$]+", latex[remark.end() : end - 1]):
            yield _tokens(latex, remark.end(), end - 1, macros)


def _in_margin(tokens: Sequence[Token]) -> Iterator[tuple[str, list[Sequence[Token]]]]:
    if any(token.text == r"\begin{cases}" for token in tokens):
        return
    for _, run in groupby(tokens, lambda token: token.text in GAPS or token.text.startswith(r"\end{")):
        cell = [token for token in map(as_words, run) if token.text not in (".", ",") or token.spaced]
        cell = cell[1:-1] if cell and cell[0].text + cell[-1].text in ("()", "[]") else cell
        parts = [(words, list(part)) for words, part in groupby(cell, lambda token: is_words(token.text))]
        if any(words for words, _ in parts):
            texts = (" ".join(t.text[6:-1] for t in part) if words else INLINE for words, part in parts)
            yield " ".join(texts), [part for words, part in parts if not words]


def spoken(
    latex: str, tokens: Sequence[Token], macros: Mapping[str, Macro]
) -> list[tuple[str, list[Sequence[Token]]]]:
    """Each remark as a sentence with its formulas. One that opens a case says nothing of the others."""
    remarks = list(_in_margin(tokens)) if any(is_words(as_words(token).text) for token in tokens) else []
    for remark, end in arguments(latex, _IN_WORDS):
        formulas = [_tokens(latex, *f.span(2), macros) for f in _INLINE.finditer(latex, remark.end(), end)]
        remarks.append((_INLINE.sub(rf"\1{INLINE}", latex[remark.end() : end - 1]), [*formulas]))
    return [(words.strip("(). "), formulas) for words, formulas in remarks if not CONDITIONAL.search(words)]
