"""Arithmetic with whole numerals: other bases, and common divisors and multiples."""

from collections.abc import Callable
from math import gcd, lcm, perm

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.registry import PARTICULAR
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, items
from derivations.read.usage import bare_word, head
from derivations.terms.build import num
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Num, Term
from derivations.terms.shapes import dimension

_OF_INTEGERS: dict[str, Callable[..., int]] = {"gcd": gcd, "lcm": lcm}
_BASES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "16")
_MOST_DIGITS = 200


@hooks.scripted(precedence=PARTICULAR)
def in_another_base(reader: Reader, node: Node) -> Term | None:
    """1011₂ and (1011)₂. The second may also be a falling factorial."""
    written, base, above = node.parts
    digits = written.parts[0] if written.text == "()" else written
    if digits.kind != "number" or not digits.text.isdigit() or above or base.text not in _BASES:
        return None
    is_numeral = 1 < len(digits.text) <= _MOST_DIGITS and int(max(digits.text)) < int(base.text)
    if not is_numeral:
        return None
    options = (
        Option("numeral", f"${spelled(node)}$ is a numeral to base {base.text}"),
        Option("falling", f"${spelled(node)}$ is a falling factorial", Weight.REMOTE),
    )
    if written is not digits and reader.choose("numeral in brackets", *options) == "falling":
        return num(perm(int(digits.text), int(base.text)))
    return num(int(digits.text, int(base.text)))


@hooks.call(*(rf"\mathrm{{{name}}}" for name in _OF_INTEGERS))
def common(reader: Reader, letter: Node, argument: Node) -> Term | None:
    if not all(part.kind in ("number", "sum", "product") for part in items(argument)):
        return None
    values = [dimension(reader.value(part)) for part in items(argument)]
    wholes = [int(it.value) for it in values if isinstance(it, Num) and it.value.denominator == 1]
    return num(_OF_INTEGERS[bare_word(head(letter))](*wholes)) if len(wholes) == len(values) > 1 else None
