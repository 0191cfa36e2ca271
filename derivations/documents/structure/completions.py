"""What belongs to a side, and is written elsewhere: its unit, its "and 0 otherwise", or its modulus."""

import re
from collections.abc import Sequence

from derivations.documents.sources.page import MathSpan
from derivations.documents.structure.languages import PHRASES
from derivations.documents.structure.tables import CASES
from derivations.read.tex.tokens import Token
from derivations.read.tex.units import unit_of_word

_WORD = re.compile(r"(?:[ ~]|\\[, ])([A-Za-z]{2,}(?:/[a-z]+)?)(?![\w$^²³/-]|\\[(t])")
_RANGE = re.compile(rf"[\s,]*(?:{PHRASES['in a range']})\s*")
_AND = rf"[\s,;(]*(?:(?:{PHRASES['and']})\s+)?(?:(?:{PHRASES['copula']})\s+)?"
_ELSEWHERE = rf"\s*(?:{PHRASES['out of the range']})"
_ZERO_ELSEWHERE = re.compile(rf"{_AND}(?:0|{PHRASES['zero']}){_ELSEWHERE}")
_WHOLE = re.compile(r"(?:[-+\d^(){}!]|\\cdot|\\times)+")
_MODULUS = re.compile(r"(?:\( )?(?P<sign>\\p?mod|\\(?:text|mathrm)\{mod\}) (?:\{ )?(?P<m>[1-9]\d*)[ })]*\Z")


def _spelt(place: Token, *texts: str) -> list[Token]:
    return [place._replace(text=text, start=place.end, spaced=False) for text in texts]


def with_unit(tokens: list[Token], span: MathSpan) -> list[Token]:
    """The cm of "$x = 5$ cm"."""
    word = not span.display and tokens and tokens[-1].text[0].isdigit() and _WORD.match(span.after)
    unit = word and tokens[-2:-1] and tokens[-2].text not in "^_" and unit_of_word(word[1])
    return [*tokens, *_spelt(tokens[-1], unit)] if unit else tokens


def leads_to_a_range(span: MathSpan) -> bool:
    return bool(_RANGE.fullmatch(span.after))


def formulas_for_zero(spans: Sequence[MathSpan], name: str) -> int | None:
    """How many formulas it takes to say "and 0 otherwise" after the first of `spans`, if that is said."""
    if _ZERO_ELSEWHERE.match(spans[0].after):
        return 0
    is_zero = spans[1:] and "".join(spans[1].latex.split()) in ("0", f"{name}=0")
    return (
        1 if is_zero and re.fullmatch(_AND, spans[0].after) and re.match(_ELSEWHERE, spans[1].after) else None
    )


def or_else_zero(value: Sequence[Token], where: Sequence[Token]) -> list[Token]:
    """The cases, in the place of `value`. With no range, it has to be made of cases already."""
    texts, last = [token.text for token in value], (r"\\", "0", "&", r"\text{otherwise}", r"\end{cases}")
    if value and where:
        opener = value[0]._replace(text=CASES, end=value[0].start)
        return [opener, *value, *_spelt(value[-1], "&", *(token.text for token in where), *last)]
    is_cases = texts[:1] == [CASES] and texts.count(last[-1]) == 1 and texts[-1] == last[-1]
    is_open = is_cases and not any(re.search(_ELSEWHERE, text) for text in texts)
    return [*value[:-1], *_spelt(value[-1], *last)] if is_open else []


def modulus_of(tokens: Sequence[Token], sign: str) -> tuple[str, int]:
    r"""The numeral of a `\pmod{7}` at the end of a side, and how many tokens come before that."""
    found = _MODULUS.search(" ".join(token.text for token in tokens[-7:]))
    if not found or (found["sign"] == r"\mod" and sign == "="):
        return "", len(tokens)
    return found["m"], len(tokens) - len(found[0].split())


def remainder(tokens: Sequence[Token], modulus: str) -> list[Token] | None:
    """That of a side which is a calculation with numbers."""
    side = tokens[: modulus_of(tokens, "")[1]]
    # Division and negative powers are by a modular inverse.
    if not side or not _WHOLE.fullmatch(text := "".join(token.text for token in side)) or "^{-" in text:
        return None
    return [side[0]._replace(text="("), *side, *_spelt(tokens[-1], ")", r"\bmod", modulus)]
