"""Names printed as Python: `theta` for `\\theta`, `x_bar` for `\\bar{x}`."""

import keyword
import re
from collections.abc import Container

_FONT = re.compile(r"\\(math[a-z]+|bold[a-z]*|text[a-z]*|operatorname|bm|left|right)(?![a-zA-Z])|#\d+")
_ACCENT = re.compile(r"\\(?:wide)?(bar|hat|tilde|dot|ddot|vec|check)\s*\{([^{}]*)\}")
_MARKS = str.maketrans({"'": " prime ", "+": " plus ", "-": " minus ", "*": " star "})
_USED_BY_SOURCE = ("np", "mpmath", "functools", "len", "max", "min", "sum", "map", "range", "int", "float")


def python_name(symbol: str, taken: Container[str] = ()) -> str:
    """Only ASCII letters and digits survive, so no text of a formula can become code."""
    spelled = _ACCENT.sub(r"\2 \1 ", _FONT.sub("", symbol).replace(r"\overline", r"\bar"))
    name = "_".join(re.findall(r"[A-Za-z0-9]+", spelled.replace(r"\var", "\\").translate(_MARKS)))
    return unused(name if name[:1].isalpha() else f"v{name}", taken)


def function_name(symbol: str, taken: Container[str]) -> str:
    """The name without the brackets that hold its arguments: `p` for `p(x | y)`."""
    return python_name(symbol.partition("(#")[0], taken)


def unused(name: str, taken: Container[str]) -> str:
    while name in taken or keyword.iskeyword(name) or name in _USED_BY_SOURCE:
        name += "_"
    return name
