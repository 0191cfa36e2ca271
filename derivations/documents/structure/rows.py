"""From the tokens of a formula to its statements: which rows and pieces belong together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate, groupby

from derivations.documents.structure.layout import (
    GAPS,
    OPERATORS,
    Item,
    PrintedRow,
    items_of,
    printed_rows,
)
from derivations.documents.structure.margins import (
    CONDITIONAL,
    LAYS_DOWN,
    REASON,
    as_words,
    is_remark,
    is_words,
    with_margin_set_off,
)
from derivations.documents.structure.tables import CASES, without_layout
from derivations.read.tex.tokens import Token, is_letter
from derivations.read.tex.vocabulary import IMPLICATIONS, RELATIONS

_PUNCTUATION = frozenset((",", ";", "."))
_CONNECTIVES = frozenset((":", r"\forall", r"\because", r"\mathrm{s.t.}"))
_ARROWS = {r"\to": r"\Rightarrow", r"\leadsto": r"\Rightarrow", r"\rightsquigarrow": r"\Rightarrow"}
_ARROWS |= {r"\leftrightarrow": ";", r"\longleftrightarrow": ";"}  # They join a transform to its original.
_LABEL = re.compile(r"\((?:\d\d?|[a-h]|[ivx]{1,3})\)")
_PERIODS = (r"\overline", r"\bar", r"\dot")


class Joint(Enum):
    """How a statement hangs on the one before it."""

    ROW = auto()
    BESIDE = auto()
    IMPLIED = auto()
    CONDITION = auto()


@dataclass
class Row:
    """A statement, over one printed row or more: `sides[k]`, `signs[k]`, `sides[k + 1]` are a step.

    The first side is empty if the statement continues an earlier display. `names[k]` holds the tags and then
    the labels of the printed row with `signs[k]`. `conditions` are the statements after its "if" or "for".
    A statement that `is_reason` follows "since" or the like. One that `is_marginal` is no part of its row.
    One that `is_label` stands at a brace.
    """

    joint: Joint
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    names: list[tuple[str, ...]] = field(default_factory=list)
    conditions: list["Row"] = field(default_factory=list)
    is_reason: bool = False
    is_marginal: bool = False
    is_label: bool = False

    @property
    def tokens(self) -> list[Token]:
        rest = (
            token for sign, side in zip(self.signs, self.sides[1:], strict=True) for token in (sign, *side)
        )
        return [*self.sides[0], *rest]

    @property
    def is_unfinished(self) -> bool:
        last = self.sides[-1]
        is_mark = len(last) > 1 and last[-2].text in ("^", "_")  # the star of z^*
        return last[-1].text in OPERATORS and not is_mark if last else bool(self.signs)

    def extend(self, piece: "_Piece", names: tuple[str, ...]) -> None:
        if self.names and not any(map(_is_sign, piece.items)):
            self.names[-1] += names
        is_broken = self.is_unfinished and GAPS.issuperset(piece.gap)
        if is_broken and self.sides[-1] and self.sides[-1][-1].text == piece.first:
            self.sides[-1].pop()  # A sign is repeated across the break.
        for item in piece.items:
            is_repeated = not self.sides[-1] and (item is piece.items[0] or item[0].text == "=")
            is_skip = is_repeated or [token.text for token in self.sides[-1][:2]] == [r"\ldots"]
            if _is_sign(item) and is_skip and self.signs and self.signs[-1].text == item[0].text:
                self.signs[-1], self.names[-1], self.sides[-1] = item[0], names, []  # a = ... = b
            elif _is_sign(item):
                self.signs.append(item[0])
                self.names.append(names)
                self.sides.append([])
            else:
                self.sides[-1] += item


@dataclass
class _Piece:
    """A run of items between two separators. `gap` is the text of the separators before it."""

    gap: list[str]
    items: list[Item]
    is_aligned: bool = False
    is_item: bool = False
    """A label such as (2) stood before it."""
    column: int = 0
    """How many `&` of its printed row stand before it, or before its sign if that is aligned."""

    @property
    def first(self) -> str:
        return self.items[0][0].text

    @property
    def has_sign(self) -> bool:
        return any(map(_is_sign, self.items))


def _is_sign(item: Item) -> bool:
    return len(item) == 1 and item[0].text in RELATIONS


def _joins_statements(items: list[Item]) -> bool:
    """Whether ∧ means "and". In a ∧ b = b ∧ a it stands between values."""
    runs = groupby(items, lambda item: item[0].text == r"\land")
    parts = ([token.text for item in run for token in item] for is_wedge, run in runs if not is_wedge)
    return all(GAPS.issuperset(part) or not RELATIONS.isdisjoint(part) for part in parts)


def _is_inside_numeral(items: list[Item], place: int) -> bool:
    """Whether it is the point of .524 or the comma of 11,700."""
    if place == len(items) - 1:
        return False
    before, mark, after = items[place - 1][-1], items[place][0], items[place + 1][0]
    if not after.text.isdigit() or mark.end != after.start:
        return False
    if mark.text == "." or not place:
        return mark.text == "." and (not place or before.text in OPERATORS | RELATIONS | GAPS)
    return mark.text == "," and before.text.isdigit() and before.end == mark.start and len(after.text) == 3


def _is_separator(items: list[Item], place: int) -> bool:
    text = items[place][0].text
    if text == r"\land":
        return _joins_statements(items)
    if _is_inside_numeral(items, place):
        return False
    if text == "." and 0 < place < len(items) - 1 and _is_numeral(items[place - 1]):
        return items[place + 1][0].text not in _PERIODS  # Else it is the point of 0.\overline{3}.
    if is_words(text) and not text.startswith((r"\text{(", r"\text{（", r"\text{[")):
        # Words next to a sign or an operator name a quantity, unless a space sets them apart.
        before = [item[0].text for item in items[max(place - 2, 0) : place] if item[0].text != "&"][-1:]
        after = [item[0].text for item in items[place + 1 : place + 3] if item[0].text != "&"][:1]
        return RELATIONS.union(OPERATORS, "_^").isdisjoint(before + after)
    return (
        is_words(text) or text in GAPS or text in _PUNCTUATION or text in IMPLICATIONS or text in _CONNECTIVES
    )


def _with_arrows(items: list[Item]) -> Iterator[Item]:
    """A plain arrow that is set apart before an equation is no limit."""
    texts = [item[0].text for item in items]
    for place, item in enumerate(items):
        if texts[place] in _ARROWS and "=" in texts[place:]:
            is_apart = texts[place - 1 : place] == [r"\quad"] and "=" in texts[:place]
            heads_row = {r"\quad"}.issuperset(texts[:place]) and "&" in texts[place + 2 :]
            if is_apart or heads_row:
                yield [item[0]._replace(text=_ARROWS[texts[place]])]
                continue
        yield item


def _pieces(written: list[Item]) -> list[_Piece]:
    pieces, items = [_Piece([], [])], list(_with_arrows(with_margin_set_off(written)))
    for place, item in enumerate(items):
        if not _is_separator(items, place):
            pieces[-1].items.append(item)
        elif pieces[-1].items:
            pieces.append(_Piece([item[0].text], []))
        else:
            pieces[-1].gap.append(item[0].text)
    for piece, column in zip(pieces, accumulate(piece.gap.count("&") for piece in pieces), strict=True):
        piece.column = column
    return _without_label(_with_lists_joined([piece for piece in pieces if piece.items]))


def _without_label(pieces: list[_Piece]) -> list[_Piece]:
    if len(pieces) < 2 or not _LABEL.fullmatch("".join(t.text for item in pieces[0].items for t in item)):
        return pieces
    item = pieces[1]
    item.is_item = r"\quad" in item.gap and item.has_sign and item.first not in OPERATORS - {"-"}
    return pieces[1:] if item.is_item else pieces


def _share_bounds(first: _Piece, second: _Piece) -> bool:
    """Whether they are the halves of `0 ≤ x, y ≤ 1`."""
    texts = [item[0].text for item in (*first.items, *second.items)]
    is_order = len(first.items) == len(second.items) == 3 and {"<", r"\le"}.issuperset(texts[1::3])
    return is_order and texts[0].isdigit() and texts[5].isdigit() and all(map(is_letter, texts[2:4]))


def _meet_at_an_operator(first: _Piece, second: _Piece) -> bool:
    """As the terms of a system do that stand in columns: `a &+& b &= c`."""
    is_lone = len(second.items) == 1 and second.first in ("+", "-")
    return is_lone or (len(first.items) > 1 and first.items[-1][0].text in ("+", "-"))


def _with_lists_joined(pieces: list[_Piece]) -> list[_Piece]:
    """The commas of `x, y > 0` and of `i = 1, ..., n` separate nothing, nor does the `&` of `a &= b`."""
    joined = pieces[:1]
    for piece in pieces[1:]:
        last = joined[-1]
        goes_on = not piece.has_sign and (
            piece.first == r"\ldots" or last.items[-1][0].text == r"\ldots" or _is_numeral(last.items[-1])
        )
        if piece.gap == [","] and (goes_on or not last.has_sign or _share_bounds(last, piece)):
            last.items += [[piece.items[0][0]._replace(text=",")], *piece.items]
        elif set(piece.gap) == {"&"} and not last.has_sign and _meet_at_an_operator(last, piece):
            last.items += piece.items
        elif set(piece.gap) <= GAPS and not last.has_sign and _is_sign(piece.items[0]):
            last.items += piece.items
            last.is_aligned, last.column = "&" in piece.gap, piece.column
        else:
            joined.append(piece)
    return joined


def _is_numeral(item: Item) -> bool:
    return item[0].text.isdigit()


def _joint(piece: _Piece, opens_row: bool) -> Joint:
    if not IMPLICATIONS.isdisjoint(piece.gap):
        return Joint.IMPLIED
    if any(CONDITIONAL.search(text) for text in piece.gap):
        return Joint.CONDITION
    return Joint.ROW if opens_row and not (piece.is_item or any(map(is_words, piece.gap))) else Joint.BESIDE


def _is_aside(piece: _Piece) -> bool:
    """Whether the piece is one bracket that is set apart, as in `\\quad (i \\ne j)` and `& (c > 1)`."""
    if len(piece.items) != 1 or piece.first not in ("(", "["):
        return False
    is_statement = any(map(_is_sign, items_of(piece.items[0][1:-1])))
    if piece.first == "[" and not is_statement:
        return False
    return r"\quad" in piece.gap or piece.gap.count("&") > (0 if is_statement else 1)


class _Splitter:
    """Reads printed rows in order. `anchor` is the statement that a row beginning with a sign continues.

    Behind a brace, which `has_cases` tells of, the second column holds the condition of the first.
    """

    def __init__(self, has_cases: bool) -> None:
        self.has_cases = has_cases
        self.rows: list[Row] = []
        self.anchor: Row | None = None
        self.columns: dict[int, Row] = {}
        """The statements that stand side by side, by the columns of their signs."""

    def _continues(self, piece: _Piece, row: Row, opens_row: bool, heads_chain: bool) -> bool:
        if row.is_unfinished or _is_sign(piece.items[0]):
            return True
        if piece.is_item or not GAPS.issuperset(piece.gap):
            return False
        if piece.first in OPERATORS:
            return piece.first != "-" or not piece.has_sign or "&" in piece.gap or not opens_row
        if opens_row:
            is_new_head = heads_chain and "&" not in piece.gap and bool(row.signs)
            return not piece.has_sign and not is_new_head
        return not row.signs or (not piece.has_sign and not _is_aside(piece) and piece.gap.count("&") < 2)

    def _start(self, piece: _Piece, joint: Joint) -> Row:
        row = Row(joint, is_reason=joint is Joint.BESIDE and any(map(REASON.search, piece.gap)))
        is_aside = bool(self.rows) and _is_aside(piece)
        if is_aside:
            remark, piece.items = is_remark(piece.items[0]), list(items_of(piece.items[0][1:-1]))
            words = as_words(piece.items[0][0]).text if remark else ""
            is_equation = any(item[0].text == "=" for item in piece.items)
            if (REASON.search(words) and piece.has_sign) or (LAYS_DOWN.search(words) and is_equation):
                row = Row(Joint.BESIDE, is_reason=True, is_marginal=True)
            if len(piece.items) > 1 and (row.is_marginal or CONDITIONAL.search(words)):
                del piece.items[0]
        if self.rows and (joint is Joint.CONDITION or is_aside) and not row.is_marginal:
            self.rows[-1].conditions.append(row)
        else:
            self.rows.append(row)
        return row

    def read(self, pieces: list[_Piece], names: tuple[str, ...], next_has_sign: bool) -> None:
        row, is_aligned = self.anchor, False
        for place, piece in enumerate(pieces):
            if len(self.columns) > 1 and _is_sign(piece.items[0]) and "&" in piece.gap:
                row = self.columns.get(piece.column, row)
            if row is None or not self._continues(piece, row, place == 0, next_has_sign):
                is_case = self.has_cases and place > 0 and "&" in piece.gap and piece.has_sign
                row = self._start(piece, Joint.CONDITION if is_case else _joint(piece, place == 0))
            row.extend(piece, names)
            if piece.is_aligned and row is self.rows[-1] and not row.is_reason:
                self.columns = (self.columns if place else {}) | {piece.column: row}
            is_beside = row.is_reason and place > 0
            if not is_aligned and not is_beside and (row is self.rows[-1] or row is self.anchor):
                self.anchor = row
                is_aligned = bool(row.signs) and (piece.is_aligned or "&" in piece.gap)


def _names(row: PrintedRow) -> tuple[str, ...]:
    return tuple(name.strip("()$") for name in (*row.tags, *row.labels))


def split(tokens: Sequence[Token]) -> list[Row]:
    """The statements of one formula, in order. One without a sign is a bare expression."""
    bare = without_layout(tokens)
    rows = printed_rows(items_of(bare))
    printed = [(_pieces(row.items), _names(row)) for row in rows]
    printed = [(pieces, names) for pieces, names in printed if pieces]
    splitter = _Splitter(has_cases=any(t.text == CASES for t in set(tokens).difference(bare)))
    for place, (pieces, names) in enumerate(printed):
        following = [later[0] for later, _ in printed[place + 1 : place + 2]]
        splitter.read(pieces, names, any(_is_sign(piece.items[0]) for piece in following))
    return splitter.rows
