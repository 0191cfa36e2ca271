"""Pieces going in and tokens coming out: what the handlers of all commands work on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from derivations.errors import UnsupportedError
from derivations.read.tex import vocabulary as words
from derivations.read.tex.macros import Piece, pieces, skip_blanks, take_argument


class Token(NamedTuple):
    """`spaced` says that an explicit space, such as a thin one, stands before the token."""

    text: str
    start: int
    end: int
    spaced: bool = False


def is_letter(text: str) -> bool:
    """A Latin or Greek letter, in any font."""
    return (
        (len(text) == 1 and text.isascii() and text.isalpha())
        or text in words.LETTERS
        or (text.startswith((r"\math", r"\boldsymbol{")) and text.endswith("}"))
    )


def joined(group: Iterable[Piece]) -> str:
    return "".join(piece[0] for piece in group)


class Stream:
    def __init__(self, text: str, source: list[Piece]) -> None:
        self.text, self.stack = text, source[::-1]
        self.tokens: list[Token] = []
        self.spaced = False
        self.lefts: list[tuple[str, int]] = []
        self.work = 20 * len(source) + 1000

    def emit(self, word: str, piece: Piece, end: int = 0) -> None:
        self.tokens.append(Token(word, piece[1], end or piece[2], self.spaced))
        self.spaced = False

    def push(self, group: Sequence[Piece]) -> None:
        """Have `group` read next. Nested commands read it once for each level, so this is rationed."""
        self.work -= len(group)
        if self.work < 0:
            raise UnsupportedError("the commands of the formula are nested too deeply")
        self.stack += reversed(group)

    def push_group(self, group: Sequence[Piece], piece: Piece, end: int) -> None:
        self.push([("{", piece[1], piece[2]), *group, ("}", end - 1, end)])

    def argument(self, piece: Piece) -> tuple[list[Piece], int]:
        if skip_blanks(self.stack) == "*":
            self.stack.pop()
        return take_argument(self.stack, piece, self.text)

    def respell(self, latex: str, start: int, end: int) -> None:
        self.push([(word, start, end) for word, _, _ in pieces(latex)])
