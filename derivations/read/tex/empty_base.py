"""A script on empty braces: LyX's `(u+v){}^{2}` is a square, while `{}_nC_k` and `{}^tA` have prescripts."""

import re

_SCRIPTS = re.compile(r"(?:\s*[_^]\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\S))++\s*")
_POWER = re.compile(r"\s*\^\s*(?:\d|\{\s*-?[\d./]+\s*\})\s*")
_NO_OPERAND = re.compile(
    r"$|[-+=<>&/,.;:)\]}|]|\\(?:[\\}]|right|cdot|times|[lgn]e|approx|q?quad|end|label|tag|pm|nonumber)"
)


def belongs_to_the_left(rest: str, *, after_bracket: bool, after_subscript: bool) -> bool:
    """Whether the scripts at the start of `rest` can only be those of what stands before the braces.

    After a subscript, any script but a number is a staggered index of a tensor.
    """
    if not (scripts := _SCRIPTS.match(rest)):
        return False
    is_power, following = bool(_POWER.fullmatch(scripts[0])), rest[scripts.end() :]
    if _NO_OPERAND.match(following):
        return is_power or not after_subscript
    # A number may also stand above and before a capital: `{}^5C_2`, or the isotope `{}^{14}C`.
    return is_power and not re.match(
        r"[CP]\s*_" if after_bracket else r"(?:\\(?:math|text)[a-z]*\{)?[A-Z]", following
    )
