"""LaTeX as tokens: one spelling for each sign, and no trace of what only changes the look."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import MappingProxyType

from derivations.errors import UnsupportedError
from derivations.read.tex import vocabulary as words
from derivations.read.tex.brackets import Brackets
from derivations.read.tex.characters import as_commands
from derivations.read.tex.lettering import Lettering
from derivations.read.tex.macros import Macro, Piece, expand, pieces, skip_blanks, take_argument, take_until
from derivations.read.tex.stream import Token, is_letter, joined
from derivations.read.tex.vocabulary import SYNONYMS

__all__ = ["MAX_DEPTH", "MAX_LENGTH", "Token", "depths", "is_letter", "tokenize", "within_stack"]

MAX_LENGTH = 50_000
"""The most characters in one formula."""
MAX_DEPTH = 50
"""How deeply the brackets and operators of one formula may nest."""

_ASCII_SIGNS = {"<=": r"\le", ">=": r"\ge"}
_NEGATED = {"=": r"\ne", r"\in": r"\notin"}
_WIDTH = re.compile(r"\s*-?\s*[\d.]+\s*[a-z]{2}")
_IID = re.compile(r"\s*(?:iid\b|\\(?:text|mathrm)\s*\{\s*i\.?i\.?d\.?\s*\})", re.I)
_RUNS_FROM = re.compile(r"\s*_\s*\{\s*[i-nt]\s*=")
# Sides that are equal in distribution are not equal, so the sign is read as the weaker ≈.
_IN_LAW = re.compile(r"[\s{]*(?:\\(?:math|text)[a-z]*|\\rm)?[\s{]*(?:[dDL]|law|dist\w*)[.\s}]*")
_ARROW = re.compile(r"[\s{]*(?:\\(?:boldsymbol|scriptstyle)[\s{]*)*\\(?:rightharpoonup|rightarrow|to)[\s}]*")
_DEFINING = re.compile(r"def|\\Delta$|\\triangle")


def tokenize(text: str, macros: Mapping[str, Macro] = MappingProxyType({})) -> list[Token]:
    r"""The tokens of a formula, with their offsets in `text`.

    >>> [token.text for token in tokenize(r"\operatorname{Var}\left(α\right) \leq 10")]
    ['\\mathrm{Var}', '(', '\\alpha', ')', '\\le', '10']
    """
    if len(text) > MAX_LENGTH:
        raise UnsupportedError(f"the formula is longer than {MAX_LENGTH:,} characters")
    found = expand(text, macros)
    return _Tokeniser(text, found if text.isascii() else as_commands(found)).run()


@contextmanager
def within_stack() -> Iterator[None]:
    """Long chains of signs nest without brackets, so Python's own limit backs up `MAX_DEPTH`."""
    try:
        yield
    except RecursionError:
        raise UnsupportedError("the formula is nested too deeply") from None


def depths(tokens: Sequence[Token]) -> list[int]:
    """How deep each token lies in brackets and environments. A bracket has the depth of its surroundings."""
    found, depth = [], 0
    for token in tokens:
        if token.text in words.CLOSERS or token.text.startswith(r"\end{"):
            depth -= 1
        found.append(depth)
        if token.text in words.OPENERS or token.text.startswith(r"\begin{"):
            depth += 1
    return found


class _Tokeniser(Brackets, Lettering):
    def run(self) -> list[Token]:
        stack = self.stack
        while stack:
            piece = stack.pop()
            word = SYNONYMS.get(piece[0], piece[0])
            if handler := _HANDLERS.get(word):
                handler(self, (word, piece[1], piece[2]))
            elif word.isspace():
                continue
            elif len(word) == 1 and word.isascii():
                self.letters(piece) if word.isalpha() and word == piece[0] else self.emit(word, piece)
            else:
                self.other((word, piece[1], piece[2]))
        return self.tokens

    def other(self, piece: Piece) -> None:
        word = piece[0]
        if word.startswith("\\\\"):
            self.emit("\\\\", piece)
        elif word[0] == ":" and word[-1] == "=":
            self.emit(":=", piece)
        elif word[0] == "\\" and word[1:] in words.NAMED_OPERATORS and word != r"\vec":
            self.name(word[1:], piece, piece[2])
        else:
            self.emit(word.replace(",", "") if word[0].isdigit() else _ASCII_SIGNS.get(word, word), piece)

    def space(self, piece: Piece) -> None:
        self.spaced = True
        if piece[0] == r"\quad":
            self.emit(r"\quad", piece)
            self.spaced = True

    def nothing(self, piece: Piece) -> None:
        if piece[0] in words.SILENT_WITH_ARGUMENT:
            self.argument(piece)

    def wrapper(self, piece: Piece) -> None:
        group, end = self.argument(piece)
        if piece[0] in (r"\boxed", r"\mathop", r"\ensuremath", r"\lefteqn", r"\mathrel", r"\mathclap"):
            self.push(group)
        else:
            self.push_group(group, piece, end)

    def numbered(self, piece: Piece) -> None:
        """All that follows plain TeX's eqno is the number of the equation."""
        rest, self.stack[:] = self.stack[::-1], []
        self.emit(rf"\tag{{{joined(rest).strip(' (){}')}}}", piece, rest[-1][2] if rest else 0)

    def choice(self, piece: Piece) -> None:
        (group, end), *_ = (self.argument(piece) for _ in range(4))
        self.push_group(group, piece, end)

    def labelled(self, piece: Piece) -> None:
        group, end = self.argument(piece)
        name = joined(group).strip()
        if piece[0] in (r"\begin", r"\end"):
            name = name.removesuffix("*").replace("dcases", "cases")
        if piece[0] == r"\begin" and name in ("array", "aligned") and skip_blanks(self.stack) == "[":
            if len(self.stack) > 2 and self.stack[-2][0] in "tbc" and self.stack[-3][0] == "]":
                take_until(self.stack, "]", self.text)
        while piece[0] == r"\begin" and name == "multlined" and skip_blanks(self.stack) == "[":
            take_until(self.stack, "]", self.text)
        if piece[0] == r"\begin" and name in words.WITH_COLUMNS:
            _, end = self.argument(piece)
        self.emit(f"{piece[0]}{{{name}}}", piece, end)

    def stacked(self, piece: Piece) -> None:
        r"""\overset{(1)}{=} is the relation, and \underset{x}{\max} is \max_{x}."""
        remark, _ = self.argument(piece)
        main, end = self.argument(piece)
        signs = [SYNONYMS.get(word, word) for word, _, _ in main if not word.isspace()]
        if len(signs) == 1 and signs[0] in words.RELATIONS | words.IMPLICATIONS:
            self.remarked(signs[0], remark, piece, end)
        elif piece[0] == r"\overset" and _ARROW.fullmatch(joined(remark)):
            self.push_group(main, piece, end)
            self.push([(r"\vec", piece[1], piece[2])])
        else:
            self.push_group(remark, piece, end)
            self.push([*main, ("_" if piece[0] == r"\underset" else "^", end - 1, end)])

    def remarked(self, sign: str, remark: list[Piece], piece: Piece, end: int) -> None:
        is_definition = sign == "=" and "ref" not in joined(remark) and _DEFINING.search(joined(remark))
        if sign == r"\sim" and re.search(r"i\W*i\W*d|ind", joined(remark), re.IGNORECASE):
            sign = words.SAMPLED
        is_in_law = sign == "=" and _IN_LAW.fullmatch(joined(remark))
        self.emit(r"\approx" if is_in_law else ":=" if is_definition else sign, piece, end)

    def stretched(self, piece: Piece) -> None:
        if skip_blanks(self.stack) == "[":
            take_until(self.stack, "]", self.text)
        remark, end = self.argument(piece)
        self.remarked(words.STRETCHED[piece[0]], remark, piece, end)

    def script(self, piece: Piece) -> None:
        """A script on a relation is a remark."""
        if self.tokens and self.tokens[-1].text in words.RELATIONS:
            relation, (remark, end) = self.tokens.pop(), take_argument(self.stack, piece, self.text)
            self.remarked(relation.text, remark, relation[:3], end)
        else:
            self.emit(piece[0], piece)

    def capital(self, piece: Piece) -> None:
        """With i = 1 below it, a capital sigma or pi is a sum or a product."""
        is_big = _RUNS_FROM.match(joined(self.stack[:-10:-1]))
        self.emit({r"\Sigma": r"\sum", r"\Pi": r"\prod"}[piece[0]] if is_big else piece[0], piece)

    def mid(self, piece: Piece) -> None:
        is_double = skip_blanks(self.stack) == r"\mid"
        self.emit(r"\|" if is_double else r"\mid", piece, self.stack.pop()[2] if is_double else 0)

    def skips(self, pattern: re.Pattern[str]) -> bool:
        """Drop the few pieces ahead that match `pattern`, if there are any."""
        if found := pattern.match(joined(self.stack[:-16:-1])):
            del self.stack[-len(pieces(found[0])) :]
        return bool(found)

    def kern(self, piece: Piece) -> None:
        self.skips(_WIDTH)

    def distributed(self, piece: Piece) -> None:
        self.emit(words.SAMPLED if self.skips(_IID) else piece[0], piece)

    def annotated(self, piece: Piece) -> None:
        r"""What stands under an \underbrace is a remark."""
        group, end = self.argument(piece)
        while skip_blanks(self.stack) in ("_", "^"):
            _, end = self.argument(self.stack.pop())
            while self.stack and self.stack[-1][0] == "{" and self.text[end - 1].isalpha():
                _, end = self.argument(piece)
        self.push_group(group, piece, end)

    def negated(self, piece: Piece) -> None:
        word, piece = self.delimiter(piece)
        self.emit(_NEGATED.get(word, r"\not" + word), piece)


_GROUPS: list[tuple[Iterable[str], Callable[[_Tokeniser, Piece], None]]] = [
    (words.SPACES | {r"\quad"}, _Tokeniser.space),
    (words.SILENT | words.SILENT_WITH_ARGUMENT, _Tokeniser.nothing),
    (words.SIZES, _Tokeniser.size),
    (words.OPENING_SIZES, _Tokeniser.left),
    (words.CLOSING_SIZES, _Tokeniser.right),
    ([r"\middle"], _Tokeniser.middle),
    (["}"], _Tokeniser.brace),
    (words.WRAPPERS, _Tokeniser.wrapper),
    (words.FONTS, _Tokeniser.font),
    (words.SWITCHES, _Tokeniser.switch),
    (words.UPRIGHT, _Tokeniser.upright),
    (words.PROSE, _Tokeniser.prose),
    (words.commands("begin end label tag eqref"), _Tokeniser.labelled),
    (words.commands("overset underset stackrel"), _Tokeniser.stacked),
    (words.commands("underbrace overbrace underbracket overbracket"), _Tokeniser.annotated),
    ([r"\mathchoice"], _Tokeniser.choice),
    (words.commands("eqno leqno"), _Tokeniser.numbered),
    (words.STRETCHED, _Tokeniser.stretched),
    (["_", "^"], _Tokeniser.script),
    (words.commands("kern mkern hskip mskip"), _Tokeniser.kern),
    ([r"\Sigma", r"\Pi"], _Tokeniser.capital),
    ([r"\sim"], _Tokeniser.distributed),
    ([r"\mid"], _Tokeniser.mid),
    ([r"\not"], _Tokeniser.negated),
]
_HANDLERS = {name: handler for names, handler in _GROUPS for name in names}
