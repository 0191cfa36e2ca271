"""A script on empty braces: LyX's `(u+v){}^{2}` is a square, while `{}_nC_k` and `{}^tA` have prescripts."""

import re

from derivations.read.tex.vocabulary import CLOSERS

_SCRIPTS = re.compile(r"(?:\s*[_^]\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\S))++\s*")
_POWER = re.compile(r"\s*\^\s*(?:\d|\{\s*-?[\d./]+\s*\})\s*")
_NO_OPERAND = re.compile(
    r"$|[-+=<>&/,.;:)\]}|]|\\(?:[\\}]|right|cdot|times|[lgn]e|approx|q?quad|end|label|tag|pm|nonumber)"
)


def belongs_to_the_left(before: list[str], rest: str) -> bool:
    """Whether the scripts at the start of `rest` can only be those of the operand that `before` ends in.

    After a subscript, any script but a number is a staggered index of a tensor.
    """
    scripts, earlier = _SCRIPTS.match(rest), _before_last_atom(before)
    if not scripts or earlier == "^":
        return False
    after_bracket, after_subscript = before[-1] in CLOSERS - {"}"}, earlier == "_"
    is_power, following = bool(_POWER.fullmatch(scripts[0])), rest[scripts.end() :]
    if _NO_OPERAND.match(following):
        return is_power or not after_subscript
    # A number may also stand above and before a capital: `{}^5C_2`, or the isotope `{}^{14}C`.
    return is_power and not re.match(
        r"[CP]\s*_" if after_bracket else r"(?:\\(?:math|text)[a-z]*\{)?[A-Z]", following
    )


def _before_last_atom(words: list[str]) -> str:
    depth = 0
    for place in range(len(words) - 1, 0, -1):
        depth += (words[place] == "}") - (words[place] == "{")
        if depth <= 0:
            return words[place - 1]
    return ""
