"""The remarks of a display: those in its margin, in its tags, between its rows, at its signs and braces."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from derivations.documents.structure.languages import INLINE
from derivations.documents.structure.layout import GAPS
from derivations.documents.structure.margins import CONDITIONAL, REASON, as_words, is_words
from derivations.documents.structure.typography import arguments, mathematics
from derivations.errors import DerivationsError
from derivations.read.tex.macro_syntax import TexText
from derivations.read.tex.macros import Macro
from derivations.read.tex.tokens import Token, is_letter
from derivations.read.tex.vocabulary import ACCENTS

_IN_WORDS = re.compile(r"\\(?:(?:short)?intertext|(?P<tag>tag)\*?)\s*\{")
_OVER_SIGN = re.compile(r"\\(?:overset|underset|stackrel|xlongequal)\s*\{")
_SIGN = re.compile(r"\s*\{?\s*(?:=|\\[lg]eq?\b)")
_INLINE = re.compile(r"([^$]*)\$([^$]+)\$")
_BRACE = re.compile(r"\\(?:under|over)brace\s*\{")
_LABEL = re.compile(r"\s*[_^]\s*(\\[A-Za-z]+|[{\w])")
_EQUAL, _BOUNDS = ("=", ":=", "=:", r"\equiv"), ("<", ">", r"\le", r"\ge")
# Other labels with no sign may be numbers, as a Roman I is.
_UNSIGNED = re.compile(r".* = 0|.* \^ (?:\{ )?(?:T|\\top|\\dagger) .* = (?:I|\\mathbf\{I\})")
_HAS_A_SIGN = re.compile(r"\^ (?:\{ )?[24]|\||[vV]ert|e \^|\{(?:exp|[Vv]ar)\}|sqrt")
_NAME = re.compile(
    rf"(?<!\S)(?:(?:{'|'.join(map(re.escape, sorted(ACCENTS)))}) (?:\{{ \S+ \}}|\S+)|[^\s{{}}_^]+)"
    r"(?: _ (?:\{(?: \S+){1,3}? \}|\S+))?(?: '| \^ (?:\*|\{ \* \}))?(?!\S)"
)


def _tokens(latex: str, start: int, end: int, macros: Mapping[str, Macro]) -> list[Token]:
    """Those of a part of the formula, with their offsets in the whole."""
    with suppress(DerivationsError):
        return mathematics(" " * start + latex[start:end], macros)
    return []


def _spelt(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens)


def _braces(latex: str, macros: Mapping[str, Macro]) -> Iterator[tuple[list[Token], list[Token]]]:
    """What each brace spans, with its label."""
    for brace, end in arguments(latex, _BRACE):
        if found := _LABEL.match(latex, end):
            start, stop = found.span(1)
            if found[1] == "{":
                start, stop = stop, TexText(latex).closing.get(start, stop + 1) - 1
            yield _tokens(latex, brace.end(), end - 1, macros), _tokens(latex, start, stop, macros)


def _has(tokens: Sequence[Token], name: Sequence[Token]) -> bool:
    """Whether `name` occurs just so, with no further accent or subscript."""
    return _spelt(name).replace("{ ", "").replace(" }", "") in (
        found.replace("{ ", "").replace(" }", "") for found in _NAME.findall(_spelt(tokens))
    )


def _is_taken_up(name: Sequence[Token], formula: Sequence[Token]) -> bool:
    """Whether a label is a letter that only later sides have. Any other may be a count or a mere mark."""
    signs = (p for p, t in enumerate(formula) if t.start > name[-1].end and t.text in _EQUAL + _BOUNDS)
    end = next(signs, len(formula))
    return _has(formula[end:], name) and not _has(formula[:end], name)


def labels(latex: str, formula: Sequence[Token], macros: Mapping[str, Macro]) -> Iterator[list[Token]]:
    """What the braces of a formula say: that a part has a name, a value or a bound."""
    for part, label in _braces(latex, macros):
        texts = [token.text for token in (*part, *label)]
        if not (part and label) or r"\ldots" in texts or any(map(is_words, texts)):
            continue
        has_sign = label[0].text in _EQUAL + _BOUNDS
        sign, value = label[0] if has_sign else label[0]._replace(text="="), label[has_sign:]
        # The value of a sum and the sign of a square are worked out. As premises they would hide a slip.
        is_worked_out = any(token.text in "+-" for token in part) or (
            sign.text in _BOUNDS and _HAS_A_SIGN.search(_spelt(part))
        )
        is_name = _NAME.fullmatch(_spelt(value)) and any(is_letter(token.text) for token in value)
        if sign.text in _EQUAL and is_name and _is_taken_up(value, formula):
            yield [*value, sign._replace(text="="), *part]
        elif value and not is_worked_out and (has_sign or _UNSIGNED.fullmatch(_spelt((*part, sign, *value)))):
            yield [*part, sign, *value]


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
