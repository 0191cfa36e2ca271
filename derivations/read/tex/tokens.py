"""LaTeX as tokens: one spelling for each sign, and no trace of what only changes the look."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import MappingProxyType
from typing import NamedTuple

from derivations.errors import UnsupportedError
from derivations.read.tex import vocabulary as words
from derivations.read.tex.characters import as_commands
from derivations.read.tex.empty_base import belongs_to_the_left
from derivations.read.tex.macros import Macro, Piece, expand, pieces, skip_blanks, take_argument, take_until
from derivations.read.tex.vocabulary import SYNONYMS

MAX_LENGTH = 50_000
"""The most characters in one formula."""
MAX_DEPTH = 50
"""How deeply the brackets and operators of one formula may nest."""

_ASCII_SIGNS = {"<=": r"\le", ">=": r"\ge"}
_NEGATED = {"=": r"\ne", r"\in": r"\notin"}
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.\-]*")
_WORD = re.compile(r"(?=.*[aeiou])[A-Za-z][a-z]{3,}")
_WIDTH = re.compile(r"\s*-?\s*[\d.]+\s*[a-z]{2}")
_RUNS_FROM = re.compile(r"\s*_\s*\{\s*[i-nt]\s*=")
_SIDES = {"|": "vert", r"\mid": "vert", r"\|": "Vert", "<": "angle", ">": "angle"}
_DEFINING = re.compile(r"def|\\Delta$|\\triangle")


class Token(NamedTuple):
    """`spaced` says that an explicit space, such as a thin one, stands before the token."""

    text: str
    start: int
    end: int
    spaced: bool = False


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


def is_letter(text: str) -> bool:
    """A Latin or Greek letter, in any font."""
    return (
        (len(text) == 1 and text.isascii() and text.isalpha())
        or text in words.LETTERS
        or (text.startswith((r"\math", r"\boldsymbol{")) and text.endswith("}"))
    )


def _joined(group: Iterable[Piece]) -> str:
    return "".join(piece[0] for piece in group)


def _styled(font: str, letter: str) -> str:
    if font == r"\mathbf" and letter in words.LETTERS:
        return rf"\boldsymbol{{{letter}}}"
    return "P" if (font, letter) == (r"\mathbb", "P") else f"{font}{{{letter}}}"


def _upright(name: str) -> str:
    """One spelling for the names of a density and of a probability."""
    return {"p": "p", "P": "P", "Pr": "P", "Prob": "P"}.get(name) or rf"\mathrm{{{name}}}"


class _Tokeniser:
    def __init__(self, text: str, source: list[Piece]) -> None:
        self.text, self.stack = text, source[::-1]
        self.tokens: list[Token] = []
        self.spaced = False
        self.lefts: list[tuple[str, int]] = []
        self.work = 20 * len(source) + 1000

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

    def letters(self, piece: Piece) -> None:
        """A run of letters is a product, unless it spells a name such as Var."""
        run, stack = [piece], self.stack
        while stack and len(following := stack[-1][0]) == 1 and following.isalpha() and following.isascii():
            run.append(stack.pop())
        name = _joined(run) if len(run) > 1 else ""
        is_argument = bool(name and self.tokens) and self.tokens[-1].text in ("_", "^")
        is_call = name in words.BARE_CALLS or bool(_WORD.fullmatch(name))
        is_call = is_call and skip_blanks(stack) in ("(", "[", r"\left")
        if (name in words.BARE_WORDS or is_call) and not is_argument:
            self.name(name, piece, run[-1][2])
        elif name[:3] in ("log", "sin", "cos", "tan") and name[3:] in ("x", "y", "p") and not is_argument:
            self.name(name[:3], piece, run[2][2])
            stack.append(run[3])
        else:
            for letter in run:
                self.emit(letter[0], letter)

    def name(self, name: str, piece: Piece, end: int) -> None:
        if name in ("max", "min") and self.tokens and self.tokens[-1].text == r"\mathrm{arg}":
            name, piece = "arg" + name, ("", self.tokens.pop().start, end)
        self.emit(_upright(words.FUNCTION_NAMES.get(name, name)), piece, end)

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

    def respell(self, latex: str, start: int, end: int) -> None:
        self.push([(word, start, end) for word, _, _ in pieces(latex)])

    def space(self, piece: Piece) -> None:
        self.spaced = True
        if piece[0] == r"\quad":
            self.emit(r"\quad", piece)
            self.spaced = True

    def nothing(self, piece: Piece) -> None:
        if piece[0] in words.SILENT_WITH_ARGUMENT:
            self.argument(piece)

    def size(self, piece: Piece) -> None:
        if skip_blanks(self.stack) == ".":
            self.stack.pop()

    def delimiter(self, piece: Piece) -> tuple[str, Piece]:
        group, end = take_argument(self.stack, piece, self.text)
        word = _joined(group)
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
            mark = "" if len(following) == 3 and earlier != "0" else "."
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
        return is_operand and belongs_to_the_left([it.text for it in before], _joined(self.stack[:-60:-1]))

    def wrapper(self, piece: Piece) -> None:
        group, end = self.argument(piece)
        if piece[0] in (r"\boxed", r"\mathop", r"\ensuremath", r"\lefteqn", r"\mathrel", r"\mathclap"):
            self.push(group)
        else:
            self.push_group(group, piece, end)

    def numbered(self, piece: Piece) -> None:
        """All that follows plain TeX's eqno is the number of the equation."""
        rest, self.stack[:] = self.stack[::-1], []
        self.emit(rf"\tag{{{_joined(rest).strip(' (){}')}}}", piece, rest[-1][2] if rest else 0)

    def choice(self, piece: Piece) -> None:
        (group, end), *_ = (self.argument(piece) for _ in range(4))
        self.push_group(group, piece, end)

    def font(self, piece: Piece) -> None:
        group, end = self.argument(piece)
        styled, depth, script_depth = [], 0, None
        for word, start, stop in group:
            letter = SYNONYMS.get(word, word)
            depth += (word == "{") - (word == "}")
            if script_depth is not None:
                script_depth = script_depth if depth > script_depth or word.isspace() else None
            elif word in ("_", "^"):
                script_depth = depth
            elif (is_letter(letter) and not letter.endswith("}")) or word in ("0", "1"):
                word = _styled(piece[0], letter)
            styled.append((word, start, stop))
        name = _joined(group).strip()
        if name in words.KEYWORDS - {"as", "at"}:
            self.emit(rf"\text{{{name}}}", piece, end)
        elif (
            len(name) > 1 and name.isalpha() and (piece[0] != r"\mathbf" or name in words.BARE_WORDS | {"tr"})
        ):
            self.emit(_upright(name) if piece[0] != r"\mathcal" else _styled(piece[0], name), piece, end)
        elif len(styled) == 1:
            self.push([(styled[0][0], piece[1], end)])
        elif name.isalpha() and skip_blanks(self.stack) in ("^", "_", "'"):
            self.push(styled)
        else:
            self.push_group(styled, piece, end)

    def switch(self, piece: Piece) -> None:
        r"""{\rm d} is \mathrm{d}."""
        group, depth = [], 0
        while self.stack and (depth or self.stack[-1][0] not in ("}", "&", "=")):
            group.append(self.stack.pop())
            depth += (group[-1][0] == "{") - (group[-1][0] == "}")
        self.push_group(
            [part for part in group if not part[0].isspace()], piece, group[-1][2] if group else piece[2]
        )
        self.push([(words.SWITCHES[piece[0]], piece[1], piece[2])])

    def upright(self, piece: Piece) -> None:
        group, end = self.argument(piece)
        name = _joined(part for part in group if part[0] not in words.SPACES).strip()
        if piece[0] == r"\operatorname" or name.startswith("arg"):
            name = "".join(name.split())
        if name in words.KEYWORDS or re.fullmatch("[A-Za-z]{2,}( [A-Za-z]{2,})+", name):
            self.emit(rf"\text{{{name}}}", piece, end)
        elif re.fullmatch("d[a-z]", name) and name not in ("df", "do"):
            self.respell(rf"\mathrm{{d}}{name[1]}", piece[1], end)
        elif _NAME.fullmatch(name):
            self.name(name.removesuffix(".") if name.count(".") == 1 else name, piece, end)
        else:
            self.push_group(group, piece, end)

    def prose(self, piece: Piece) -> None:
        group, end = self.argument(piece)
        switches = [place for place, part in enumerate(group) if part[0] in ("$", r"\(", r"\)")]
        if len(switches) > 1:
            self.push_group(group[switches[1] + 1 :], piece, end)
            group, formula = group[: switches[0]], group[switches[0] + 1 : switches[1]]
            if _joined(group).strip() == r"\boldmath":
                group, formula = (
                    [],
                    [(r"\mathbf", *piece[1:]), ("{", *piece[1:]), *formula, ("}", *piece[1:])],
                )
            self.push([*formula, piece])
        written = _joined((" ", 0, 0) if part[0] in words.SPACES else part for part in group)
        written = written if written.isascii() else re.sub(r"\\text\{(.*?)\}", r"\1", written)
        written = "const" if written.strip() in ("常数", "常量", "定数") else written
        text = " ".join(written.split())
        is_name = _NAME.fullmatch(text) and (written == text or text in words.NAMED_OPERATORS or text == "d")
        if is_name and text.lower().removesuffix(".") not in words.KEYWORDS:
            self.name(text.removesuffix(".") if text.count(".") == 1 else text, piece, end)
        elif text in (",", ".", ";") or text.isdigit():
            self.respell(text, piece[1], end)
        elif text:
            self.emit(rf"\text{{{text}}}", piece, end)
        else:
            self.spaced = True

    def labelled(self, piece: Piece) -> None:
        group, end = self.argument(piece)
        name = _joined(group).strip()
        if piece[0] in (r"\begin", r"\end"):
            name = name.removesuffix("*").replace("dcases", "cases")
        if piece[0] == r"\begin" and name in ("array", "aligned") and skip_blanks(self.stack) == "[":
            if len(self.stack) > 2 and self.stack[-2][0] in "tbc" and self.stack[-3][0] == "]":
                take_until(self.stack, "]", self.text)
        while piece[0] == r"\begin" and name == "multlined" and skip_blanks(self.stack) == "[":
            take_until(self.stack, "]", self.text)
        if piece[0] == r"\begin" and name in ("array", "subarray", "alignat", "alignedat"):
            _, end = self.argument(piece)
        self.emit(f"{piece[0]}{{{name}}}", piece, end)

    def stacked(self, piece: Piece) -> None:
        r"""\overset{(1)}{=} is the relation, and \underset{x}{\max} is \max_{x}."""
        remark, _ = self.argument(piece)
        main, end = self.argument(piece)
        signs = [SYNONYMS.get(word, word) for word, _, _ in main if not word.isspace()]
        if len(signs) == 1 and signs[0] in words.RELATIONS | words.IMPLICATIONS:
            self.remarked(signs[0], remark, piece, end)
        else:
            self.push_group(remark, piece, end)
            self.push([*main, ("_" if piece[0] == r"\underset" else "^", end - 1, end)])

    def remarked(self, sign: str, remark: list[Piece], piece: Piece, end: int) -> None:
        is_definition = sign == "=" and "ref" not in _joined(remark) and _DEFINING.search(_joined(remark))
        self.emit(":=" if is_definition else sign, piece, end)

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
        is_big = _RUNS_FROM.match(_joined(self.stack[:-10:-1]))
        self.emit({r"\Sigma": r"\sum", r"\Pi": r"\prod"}[piece[0]] if is_big else piece[0], piece)

    def mid(self, piece: Piece) -> None:
        is_double = skip_blanks(self.stack) == r"\mid"
        self.emit(r"\|" if is_double else r"\mid", piece, self.stack.pop()[2] if is_double else 0)

    def kern(self, piece: Piece) -> None:
        width = _WIDTH.match(_joined(self.stack[:-12:-1]))
        count = len(pieces(width[0])) if width else 0
        del self.stack[len(self.stack) - count :]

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


_LONE_SIGNS = words.RELATIONS | {"+", "-", r"\cdot", r"\times", "|", r"\mid", ",", r"\ldots"}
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
    ([r"\mid"], _Tokeniser.mid),
    ([r"\not"], _Tokeniser.negated),
]
_HANDLERS = {name: handler for names, handler in _GROUPS for name in names}
