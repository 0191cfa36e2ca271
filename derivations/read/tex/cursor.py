"""The parser's place in the tokens."""

from collections.abc import Sequence
from typing import NoReturn

from derivations.errors import LatexError, UnsupportedError
from derivations.read.tex.syntax import Node
from derivations.read.tex.tokens import MAX_DEPTH, Token, depths
from derivations.read.tex.vocabulary import CLOSERS, OPENERS, RELATIONS

_LOOK_AHEAD = 1000


class Cursor:
    """`word` is the text of the next token, and empty at the end."""

    def __init__(self, tokens: list[Token], text: str) -> None:
        end = tokens[-1].end if tokens else 0
        self.tokens, self.text = [*tokens, *[Token("", end, end)] * 4], text
        self.place, self.word = 0, self.tokens[0].text
        self.depth = 0
        self.levels: list[int] = []

    def fail(self, message: str, token: Token | None = None) -> NoReturn:
        raise LatexError(message, self.text, (token or self.tokens[self.place]).start)

    def take(self) -> Token:
        token = self.tokens[self.place]
        self.place += bool(self.word)
        self.word = self.tokens[self.place].text
        return token

    def peek(self, ahead: int = 1) -> str:
        return self.tokens[self.place + ahead].text

    def node(self, kind: str, text: str, parts: Sequence[Node], start: int, ops: Sequence[str] = ()) -> Node:
        return Node(kind, text, tuple(parts), tuple(ops), start, self.tokens[self.place - 1].end)

    def ahead(self) -> list[int]:
        """The places of the tokens that follow at this level of brackets, within this side of a relation."""
        self.levels = self.levels or depths(self.tokens)
        level, found = self.levels[self.place], []
        for place in range(self.place, min(len(self.tokens), self.place + _LOOK_AHEAD)):
            if self.levels[place] == level:
                found.append(place)
            word = self.tokens[place].text
            if self.levels[place] < level or (
                self.levels[place] == level and (word in RELATIONS or word == "&")
            ):
                break
        return found

    def flat_group(self) -> list[Token] | None:
        """The tokens between the next braces, unless there are more braces among them."""
        for place in range(self.place + 1, len(self.tokens)):
            if (word := self.tokens[place].text) in ("{", "}"):
                return self.tokens[self.place + 1 : place] if word == "}" else None
        return None

    def drop_idle_braces(self) -> None:
        r"""Braces do not show: a - {\color{red} b + c} is a - b + c."""
        depth, has_sign, is_doubled = 0, False, self.peek() == "{"
        for place in range(self.place, min(len(self.tokens), self.place + _LOOK_AHEAD)):
            word = self.tokens[place].text
            depth += (word in OPENERS) - (word in CLOSERS)
            has_sign |= depth <= 1 + is_doubled and word in ("+", "-")
            if depth == 1 and word in (r"\over", r"\choose"):
                return
            if not depth:
                if has_sign and word == "}" and self.tokens[place + 1].text not in ("_", "^", "'", "!", "|"):
                    del self.tokens[place], self.tokens[self.place]
                    self.word, self.levels = self.tokens[self.place].text, []
                    if is_doubled:
                        self.drop_idle_braces()
                return

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise UnsupportedError(f"the formula is nested more than {MAX_DEPTH} deep")
