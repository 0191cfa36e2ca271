r"""How a formula is laid out: its printed rows, its alignment, its tags and its labels.

The checker lays out normalised tokens (`rows`). A page that is shown again keeps the author's spelling, and
must still typeset: there a row ends only outside TeX's own groups, whatever brackets are open.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from derivations.read.tex import kets
from derivations.read.tex.tokens import Token
from derivations.read.tex.vocabulary import CLOSERS, OPENERS, RELATIONS

ALIGNMENTS = r"split|align\w*|flalign|gather\w*|eqnarray|equation|multline"
"""A pattern for the environments that only align rows."""

_ALIGNMENT = (
    rf"\\(?:begin|end)\s*\{{(?:{ALIGNMENTS})\*?\}}(?:(?<=at\}})\{{\d+\}}|(?<=at\*\}})\{{\d+\}}|\[[tbc]\])?"
)
_NAME = re.compile(r"\\(label|tag)\*?\s*\{\s*(.*?)\s*\}", re.S)
_NUMBERING = r"\\(?:label|tag)\*?\s*\{(?:[^{}]|\{[^{}]*\})*\}|\\no(?:number|tag)\b"
_WRITTEN = re.compile(
    rf"{_ALIGNMENT}|{_NUMBERING}|\\(?:begin|end)\s*\{{[^{{}}]*\}}"
    r"|\\\\\*?(?:\[[-\d. ]+[a-z]{2}\])?|\\[A-Za-z]+|\\.|[:<>!]=|\S"
)

GAPS = frozenset(("&", r"\\", r"\quad"))
OPERATORS = frozenset(("+", "-", "/", "*", r"\cdot", r"\times", r"\pm", r"\mp", r"\otimes", r"\odot"))

Item = list[Token]
"""One token at the top level, or a whole bracket, group or environment."""


@dataclass
class PrintedRow:
    r"""What stands between two `\\`, from the offset `start` up to `end`. The last row has no `end`."""

    start: int = 0
    end: int | None = None
    items: list[Item] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


def is_name(token: Token) -> bool:
    return bool(_NAME.fullmatch(token.text))


def is_break(token: Token) -> bool:
    return token.text.startswith("\\\\")


def _starts_with_sign(tokens: Sequence[Token], place: int) -> bool:
    following = (token.text for token in tokens[place : place + 4] if token.text not in GAPS)
    return next(following, "") in RELATIONS


def _partners(tokens: Sequence[Token]) -> dict[int, int]:
    """Where each bracket closes. One that an author left open hides nothing past the next step."""
    partners = kets.spans([token.text for token in tokens])
    angles = {place for span in partners.items() for place in span}
    stack: list[tuple[int, bool]] = []
    for place, (text, *_) in enumerate(tokens):
        if place in angles:
            continue
        is_firm = text in ("{", "}") or text.startswith((r"\begin{", r"\end{"))
        if text == "{" or text in OPENERS or text.startswith(r"\begin{"):
            stack.append((place, is_firm))
        elif is_firm or (text == r"\\" and _starts_with_sign(tokens, place)):
            while stack and not stack[-1][1]:
                stack.pop()
            if is_firm and stack:
                partners[stack.pop()[0]] = place
        elif text in CLOSERS and stack and not stack[-1][1]:
            partners[stack.pop()[0]] = place
    return partners


def items_of(tokens: Sequence[Token]) -> Iterator[Item]:
    partners, place = _partners(tokens), 0
    while place < len(tokens):
        is_mark = tokens[place].text in ("^", "_") and _starts_with_sign(tokens[place + 1 : place + 2], 0)
        end = partners.get(place, place) + 1 + is_mark  # The ⊥ of F_⊥ is no relation.
        yield list(tokens[place:end])
        place = end


def printed_rows(items: Iterable[Item]) -> list[PrintedRow]:
    """The items row by row. A tag or a label names its row, however deep it stands, and is no item."""
    rows = [PrintedRow()]
    for item in items:
        row = rows[-1]
        if is_break(item[0]):
            row.end = item[0].start
            rows.append(PrintedRow(item[0].end))
            continue
        for found in filter(None, (_NAME.fullmatch(token.text) for token in item)):
            (row.tags if found[1] == "tag" else row.labels).append(found[2])
        if not is_name(item[0]):
            row.items.append(item)
    return rows


def _written(latex: str) -> list[Token]:
    return [Token(found[0], found.start(), found.end(), False) for found in _WRITTEN.finditer(latex)]


def _groups(latex: str, brackets: bool = False) -> Iterator[tuple[Item, bool]]:
    """The items as they are written, each with whether it is a group. An alignment is none."""
    opening = {"{", r"\left", *(["(", "[", r"\{"] if brackets else [])}
    closing = {"}", r"\right", *([")", "]", r"\}"] if brackets else [])}
    item, depth = [], 0
    for token in _written(latex):
        item.append(token)
        may_nest = not re.match(_ALIGNMENT, token.text)
        opens = may_nest and (token.text in opening or token.text.startswith(r"\begin"))
        closes = may_nest and (token.text in closing or bool(re.match(r"\\end\b", token.text)))
        if not (depth := max(depth + opens - closes, 0)):
            yield item, closes
            item = []
    if item:
        yield item, True


def outermost(latex: str, *, brackets: bool = False) -> list[Token]:
    """The tokens outside every group, as they are written."""
    return [item[0] for item, is_group in _groups(latex, brackets) if not is_group]


def _blanked(latex: str, tokens: Iterable[Token]) -> str:
    characters = list(latex)
    for token in tokens:
        characters[token.start : token.end] = " " * (token.end - token.start)
    return "".join(characters)


def without_tabs(latex: str) -> str:
    """A single row without the `&` that aligned it with others."""
    return _blanked(latex, (token for token in outermost(latex) if token.text == "&")).strip()


@dataclass(frozen=True)
class WrittenRow:
    r"""`latex` has lost its `\tag` and `\label`. `start` and `end` are offsets in the whole formula."""

    latex: str
    start: int
    end: int
    tag: str = ""
    labels: tuple[str, ...] = ()


def _as_written(latex: str, row: PrintedRow) -> WrittenRow:
    end = len(latex) if row.end is None else row.end
    text = re.sub(_NUMBERING, " ", latex[row.start : end]).strip()
    return WrittenRow(text, row.start, end, next(iter(row.tags), ""), tuple(row.labels))


def as_one_row(latex: str) -> WrittenRow:
    [row] = printed_rows([token] for token in _written(latex) if not is_break(token))
    return _as_written(latex, row)


def written_rows(latex: str) -> list[WrittenRow]:
    """The rows that hold anything, without the environments that align them."""
    bare = _blanked(latex, (token for token in outermost(latex) if re.match(_ALIGNMENT, token.text)))
    rows = (_as_written(bare, row) for row in printed_rows(item for item, _ in _groups(bare)))
    return [row for row in rows if row.latex or row.tag or row.labels]
