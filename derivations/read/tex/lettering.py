"""Letters, names and words, in their fonts."""

import re

from derivations.read.tex import vocabulary as words
from derivations.read.tex.macros import Piece, skip_blanks
from derivations.read.tex.stream import Stream, is_letter, joined
from derivations.read.tex.vocabulary import SYNONYMS

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.\-]*")
_NUMERAL = re.compile(r"[-+]?\d+(?:,\d{3})*(?:\.\d+)?")
_WORD = re.compile(r"(?=.*[aeiou])[A-Za-z][a-z]{3,}")


def _styled(font: str, letter: str) -> str:
    if font == r"\mathbf" and letter in words.LETTERS:
        return rf"\boldsymbol{{{letter}}}"
    return "P" if (font, letter) == (r"\mathbb", "P") else f"{font}{{{letter}}}"


def _upright(name: str) -> str:
    """One spelling for the names of a density and of a probability."""
    return {"p": "p", "P": "P", "Pr": "P", "Prob": "P"}.get(name) or rf"\mathrm{{{name}}}"


class Lettering(Stream):
    def letters(self, piece: Piece) -> None:
        """A run of letters is a product, unless it spells a name such as Var."""
        run, stack = [piece], self.stack
        while stack and len(following := stack[-1][0]) == 1 and following.isalpha() and following.isascii():
            run.append(stack.pop())
        name = joined(run) if len(run) > 1 else ""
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
        name = joined(group).strip()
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
        name = joined(part for part in group if part[0] not in words.SPACES).strip()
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
            if joined(group).strip() == r"\boldmath":
                group, formula = (
                    [],
                    [(r"\mathbf", *piece[1:]), ("{", *piece[1:]), *formula, ("}", *piece[1:])],
                )
            self.push([*formula, piece])
        written = joined((" ", 0, 0) if part[0] in words.SPACES else part for part in group)
        written = written if written.isascii() else re.sub(r"\\text\{(.*?)\}", r"\1", written)
        written = "const" if written.strip() in ("常数", "常量", "定数") else written
        text = " ".join(written.split())
        is_name = _NAME.fullmatch(text) and (written == text or text in words.NAMED_OPERATORS or text == "d")
        if is_name and text.lower().removesuffix(".") not in words.KEYWORDS:
            self.name(text.removesuffix(".") if text.count(".") == 1 else text, piece, end)
        elif text in (",", ".", ";") or _NUMERAL.fullmatch(text):
            self.respell(text, piece[1], end)
        elif text:
            self.emit(rf"\text{{{text}}}", piece, end)
        else:
            self.spaced = True
