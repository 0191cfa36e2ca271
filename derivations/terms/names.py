"""The parts of a symbol's name. Its spelling is for the reader and the printer, and all else asks here."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

_ACCENT = re.compile(r"\\(bar|hat|tilde|vec|dd?ot|check|breve|acute|grave|mathring|underline)")
_FONT = re.compile(r"\\(math[a-z]+|boldsymbol)")
_PIECE = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)


class Name(NamedTuple):
    r"""`\hat{\boldsymbol{\beta}}_{0}'` is the letter `\beta` in a font, with an accent, a label and a prime.

    The letter of an upright word is the whole word. `accents` run from the outermost. `label` and `upper`
    are what stands below and above, and `rest` is whatever follows, such as the brackets of a function.
    """

    letter: str
    font: str = ""
    accents: tuple[str, ...] = ()
    label: str = ""
    upper: str = ""
    primes: int = 0
    rest: str = ""

    @property
    def spelling(self) -> str:
        text = self.letter
        for command in filter(None, (self.font, *reversed(self.accents))):
            text = rf"\{command}{{{text}}}"
        scripts = f"_{{{self.label}}}" * bool(self.label) + f"^{{{self.upper}}}" * bool(self.upper)
        return text + scripts + "'" * self.primes + self.rest

    @property
    def is_word(self) -> bool:
        return self.font == "mathrm" and len(self.letter) > 1 and self.letter.isalnum()

    @property
    def is_capital(self) -> bool:
        return self.letter.removeprefix(r"\var").lstrip("\\")[:1].isupper() and not self.is_word

    @property
    def is_bare(self) -> bool:
        """Whether it is one letter or word, in any font, with nothing on or beside it."""
        return self == Name(self.letter, self.font) and " " not in self.letter

    @property
    def labels(self) -> tuple[str, ...]:
        """The letters, digits and signs of the label: X and Y for Σ_XY, and for Σ_{X,Y} too."""
        return tuple(piece for piece in _PIECE.findall(self.label) if piece not in ", ")

    def with_accent(self, accent: str) -> "Name":
        return self._replace(accents=(accent, *self.accents))


def _group(pieces: list[str]) -> list[str]:
    """Take what is between a pair of braces, or else one piece, off the front."""
    depth = 0
    for count, piece in enumerate(pieces, 1):
        depth += (piece == "{") - (piece == "}")
        if not depth:
            taken, pieces[:] = pieces[:count], pieces[count:]
            return taken[1:-1] if count > 1 else taken
    taken, pieces[:] = pieces[:], []
    return taken


@lru_cache(maxsize=8192)
def parts_of(spelling: str) -> Name:
    """The name that the reader spells so."""
    after = _PIECE.findall(spelling)
    pieces, font, accents = after, "", []
    while pieces[1:2] == ["{"] and (mark := _ACCENT.fullmatch(pieces[0]) or _FONT.fullmatch(pieces[0])):
        if mark.re is _ACCENT:
            accents.append(mark[1])
        else:
            font = mark[1]
        del pieces[0]
        pieces = _group(pieces)
    if pieces is after:
        # ΔE is one symbol.
        length = 3 if after[:2] == [r"\Delta", " "] else 1
        pieces, after = after[:length], after[length:]
    scripts = {"_": "", "^": "", "'": ""}
    while after and after[0] in scripts:
        mark = after.pop(0)
        scripts[mark] += mark if mark == "'" else "".join(_group(after))
    label, upper, primes = scripts.values()
    return Name("".join(pieces), font, tuple(accents), label, upper, len(primes), "".join(after))


def outermost(text: str) -> str:
    """What stands outside all brackets and braces."""
    depths = accumulate((sign in "{([") - (sign in "})]") for sign in text)
    return "".join(sign for sign, depth in zip(text, depths, strict=True) if not depth and sign not in "})]")


def unbraced(spelling: str) -> str:
    """Without the braces around all of it."""
    while spelling.startswith("{") and not outermost(spelling):
        spelling = spelling[1:-1]
    return spelling
