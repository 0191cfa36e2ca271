"""Repeating decimals, and powers of ten as programs write them."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.registry import PARTICULAR
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import EMPTY, Node, joined
from derivations.read.tex.tokens import Token
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Term

_REPEATING = re.compile(r"(\d+)\.(\d*)(\\bar(?:\{\d+\}|\d)|\\dot(?:\{\d\}|\d)(?:\d*\\dot(?:\{\d\}|\d))?)")


@respelling(r"\bar", r"\dot")
def repeating_decimals(tokens: list[Token]) -> list[Token]:
    r"""0.1\bar{6} is 1/6. A dot marks the first and the last of the digits that repeat."""
    texts = [token.text for token in tokens]
    for start in reversed(range(len(tokens))):
        is_first = start == 0 or texts[start - 1] != "."
        if not (is_first and texts[start][:1].isdigit()):
            continue
        spelling = "".join(texts[start : start + 16])
        found = _REPEATING.match(spelling)
        if not found or len(found[0]) > 60:
            continue
        whole, lead, period = found[1], found[2], re.sub(r"\D", "", found[3])
        end = start + [*accumulate(map(len, texts[start : start + 16])), len(found[0])].index(len(found[0]))
        if end >= len(tokens):
            continue
        value = (int(whole + lead) + Fraction(int(period), 10 ** len(period) - 1)) / 10 ** len(lead)
        parts = ["{", r"\frac", "{", str(value.numerator), "}", "{", str(value.denominator), "}", "}"]
        whole_token = tokens[start]._replace(end=tokens[end].end)
        tokens = [*tokens[:start], *(whole_token._replace(text=part) for part in parts), *tokens[end + 1 :]]
    return tokens


def _is_mantissa(parts: Sequence[Node]) -> bool:
    """The 5e of 5e-4, with no space in it."""
    return (
        len(parts) == 2
        and parts[0].kind == "number"
        and parts[1].text in ("e", "E")
        and parts[0].end == parts[1].start
    )


def _scientific(mantissa: Node, sign: str, exponent: Node) -> Node:
    power = Node("script", "", (Node("number", "10"), EMPTY, Node("sum", "", (exponent,), (sign,))))
    return Node(
        "group", "()", (joined("product", [mantissa, power], [r"\cdot"]),), (), mantissa.start, exponent.end
    )


def _is_exponent(node: Node, start: int) -> bool:
    return node.kind == "number" and node.start == start and node.text.isdigit() and len(node.text) < 4


@hooks.addition("+", "-", precedence=PARTICULAR)
def signed_exponent(reader: Reader, node: Node) -> Term | None:
    """1e-3 is a thousandth. Beside powers of e, 2e-1 is more likely a difference."""
    for place, (first, second) in enumerate(pairwise(node.parts)):
        if first.kind != "product" or not _is_mantissa(first.parts[-2:]):
            continue
        exponent, *rest = second.parts if second.kind == "product" else [second]
        signs = second.ops if rest else ()
        if not _is_exponent(exponent, first.end + 1) or node.ops[place + 1] not in "+-":
            continue
        mantissa, letter = first.parts[-2:]
        is_euler = mantissa.text != "1" and (
            letter.text == "E" or "e" in reader.survey.powered or mantissa.text.isdigit()
        )
        number = _scientific(mantissa, node.ops[place + 1], exponent)
        term = joined("product", [*first.parts[:-2], number, *rest], [*first.ops[:-1], *signs])
        parts, ops = (
            (*node.parts[:place], term, *node.parts[place + 2 :]),
            (*node.ops[: place + 1], *node.ops[place + 2 :]),
        )
        spelling = f"${mantissa.text}{letter.text}{node.ops[place + 1]}{exponent.text}$"
        meaning = reader.choose(
            "e between digits",
            Option(
                "letter",
                f"the {letter.text} of {spelling} is a factor",
                Weight.PLAUSIBLE if is_euler else Weight.NONE,
            ),
            Option(
                "exponent", f"{spelling} has a power of ten", Weight.REMOTE if is_euler else Weight.PLAUSIBLE
            ),
        )
        return reader.value(node._replace(parts=parts, ops=ops)) if meaning == "exponent" else None
    return None


@hooks.factors(precedence=PARTICULAR)
def unsigned_exponent(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    if (
        first.kind == "number"
        and rest[1:]
        and _is_mantissa([first, rest[0]])
        and _is_exponent(rest[1], rest[0].end)
    ):
        return Taken(reader.value(_scientific(first, "+", rest[1])), 3)
    return None
