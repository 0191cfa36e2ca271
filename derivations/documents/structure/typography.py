"""What stands in a formula and is no mathematics: words between rows, code, an exclamation mark."""

import re
from collections.abc import Iterator, Mapping, Sequence

from derivations.read.tex.macro_syntax import TexText
from derivations.read.tex.macros import Macro
from derivations.read.tex.tokens import Token, tokenize

_BETWEEN_ROWS = re.compile(r"\\(?:short)?intertext\s*\{")
_CODE = re.compile(r"(?<!\\)#([^#\n]{1,80})(?<!\\)#")
_IDENTIFIER = re.compile(r"(?<![\\\w])([A-Za-z](?:\w|\.(?=[A-Za-z]))+)(?:\(\))?")


def _without_asides(latex: str) -> str:
    """Words between rows only end a row, whatever formulas they hold. Every offset stays as it is."""
    closing = TexText(latex).closing if "intertext" in latex else {}
    for aside in _BETWEEN_ROWS.finditer(latex):
        end = closing.get(aside.end() - 1, aside.start())
        latex = latex[: aside.start()] + r"\\".ljust(end - aside.start())[: end - aside.start()] + latex[end:]
    return latex


def _tokens_with_code(latex: str, macros: Mapping[str, Macro]) -> list[Token]:
    """A bare # means nothing to TeX, so a pair of them sets off code. There `a.size()` is one name."""
    names = []
    for code in _CODE.finditer(latex):
        found = list(_IDENTIFIER.finditer(latex, *code.span(1)))
        names += [Token(rf"\mathrm{{{name[1]}}}", *name.span()) for name in found]
        inside = _IDENTIFIER.sub(lambda name: "x".ljust(len(name[0])), code[1])
        latex = f"{latex[: code.start()]} {inside} {latex[code.end() :]}"
    named = {name.start: name for name in names}
    return [named.get(token.start, token) for token in tokenize(latex, macros)]


def _without_exclamations(tokens: Sequence[Token]) -> Iterator[Token]:
    """A factorial sign is never set off by a space."""
    for place, token in enumerate(tokens):
        is_last = all(
            later.text.startswith(("\\\\", r"\end", "!")) for later in tokens[place + 1 : place + 2]
        )
        if not (token.text == "!" and token.spaced and is_last):
            yield token


def mathematics(latex: str, macros: Mapping[str, Macro]) -> list[Token]:
    """The tokens of a formula on a page."""
    return list(_without_exclamations(_tokens_with_code(_without_asides(latex), macros)))
