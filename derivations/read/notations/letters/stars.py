"""In a superscript such as that of x^{*T} or a^{†2}, what follows the mark applies to the marked letter."""

from derivations.read.tex.parser import respelling
from derivations.read.tex.tokens import Token, depths, is_letter

_STARS = ("*", r"\star", r"\dagger")
_AFTER = ("T", r"\top", r"\mathrm{T}", "2", "3")


@respelling(*_STARS)
def star_then_power(tokens: list[Token]) -> list[Token] | None:
    texts = [token.text for token in tokens]
    for place in range(1, len(texts) - 4):
        mark, opener, star, power, closer = texts[place : place + 5]
        if (mark, opener, closer) != ("^", "{", "}") or star not in _STARS or power not in _AFTER:
            continue
        start = place - 1
        if texts[start] == "}" and (levels := depths(tokens)):
            start = max(
                (k for k in range(start) if texts[k] == "{" and levels[k] == levels[start]), default=0
            )
        start -= 2 * (start > 1 and texts[start - 1] == "_")
        # The F^{*2} of a distribution function is a convolution.
        if is_letter(texts[start]) and not (texts[start] in "FGf" and power.isdigit()):
            left, right = (tokens[start]._replace(text="("), tokens[place + 2]._replace(text=")"))
            inner = [left, *tokens[start : place + 1], tokens[place + 2], right]
            own = [
                left._replace(text="{"),
                *inner,
                *tokens[place : place + 2],
                *tokens[place + 3 : place + 5],
            ]
            changed = [*tokens[:start], *own, right._replace(text="}"), *tokens[place + 5 :]]
            return star_then_power(changed) or changed
    return None
