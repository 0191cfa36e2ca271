"""Sized delimiters, and braces that mean nothing."""

from derivations.read.tex import vocabulary as words
from derivations.read.tex.empty_base import belongs_to_the_left
from derivations.read.tex.macros import Piece, skip_blanks, take_argument
from derivations.read.tex.stream import Stream, Token, is_letter, joined
from derivations.read.tex.vocabulary import SYNONYMS

_SIDES = {"|": "vert", r"\mid": "vert", r"\|": "Vert", "<": "angle", ">": "angle"}
_LONE_SIGNS = words.RELATIONS | {"+", "-", r"\cdot", r"\times", "|", r"\mid", ",", r"\ldots"}


class Brackets(Stream):
    def size(self, piece: Piece) -> None:
        if skip_blanks(self.stack) == ".":
            self.stack.pop()
        elif [piece[0] for piece in self.stack[-3::2]] == ["}", "{"]:
            del self.stack[-3::2]  # \big{(}

    def delimiter(self, piece: Piece) -> tuple[str, Piece]:
        group, end = take_argument(self.stack, piece, self.text)
        word = joined(group)
        return SYNONYMS.get(word, word), (word, piece[1], end)

    def left(self, piece: Piece) -> None:
        word, piece = self.delimiter(piece)
        self.lefts.append((word, len(self.tokens)))
        if word != ".":
            self.emit(rf"\l{_SIDES[word]}" if word in _SIDES else word, piece)

    def right(self, piece: Piece) -> None:
        word, piece = self.delimiter(piece)
        opener, place = self.lefts.pop() if self.lefts else (".", len(self.tokens))
        if word == "|" and opener == ".":
            # \left. F(x) \right|_a^b is a group with a bar after it.
            if place < len(self.tokens) and skip_blanks(self.stack) in ("_", "^"):
                start = self.tokens[place].start
                self.tokens.insert(place, Token("{", start, start))
                self.emit("}", piece)
            self.emit("|", piece)
        elif word == "." and opener in ("|", r"\|") and place < len(self.tokens):
            self.tokens[place] = self.tokens[place]._replace(text=opener)
        elif word == "." and opener == r"\{" and place < len(self.tokens):
            self.one_sided_brace(place, piece)
        elif word != ".":
            self.emit(rf"\r{_SIDES[word]}" if word in _SIDES else word, piece)

    def one_sided_brace(self, place: int, piece: Piece) -> None:
        r"""An array after \left\{ with nothing on its right is a list of cases."""
        inner = self.tokens[place + 1 :]
        while len(inner) > 2 and (inner[0].text, inner[-1].text) == ("{", "}"):
            inner = inner[1:-1]
        if inner and inner[0].text.startswith(r"\begin{") and inner[-1].text.startswith(r"\end{"):
            self.tokens[place:] = [self.tokens[place]._replace(text=r"\begin{cases}"), *inner[1:-1]]
            self.emit(r"\end{cases}", piece)

    def middle(self, piece: Piece) -> None:
        word, piece = self.delimiter(piece)
        self.emit(r"\mid" if word == "|" else word, piece)

    def brace(self, piece: Piece) -> None:
        r"""Empty braces mean nothing, and neither do those around a lone sign, as in {\neq}."""
        tokens, following = self.tokens, skip_blanks(self.stack)
        earlier, before, last = ["", "", "", *(token.text for token in tokens[-3:])][-3:]
        if last == "{" and following not in ("_", "^", "{"):
            del tokens[-2 if before in ("_", "^") else -1 :]
        elif last == "{" and self.has_base():
            del tokens[-1]
        elif (before, last) == ("{", ",") and earlier.isdigit() and following[:1].isdigit():
            # 1{,}000 has a thousands mark, and 0{,}5 a decimal comma.
            mark = "" if len(following.partition(".")[0]) == 3 and earlier != "0" else "."
            tokens[-3:] = [tokens[-3]._replace(text=earlier + mark + following, end=self.stack.pop()[2])]
        elif before == "{" and last in _LONE_SIGNS and earlier not in ("_", "^"):
            del tokens[-2]
        else:
            self.emit("}", piece)

    def has_base(self) -> bool:
        """Whether the braces that are being closed only carry a script of the operand before them."""
        *before, opener = self.tokens[-60:]
        base = before[-1].text if before and not opener.spaced else ""
        is_operand = base in words.CLOSERS or is_letter(base) or base[:1].isdigit()
        return is_operand and belongs_to_the_left([it.text for it in before], joined(self.stack[:-60:-1]))
