"""Numerals, ∞ and %."""

from fractions import Fraction

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.registry import FALLBACK, PARTICULAR
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, walk
from derivations.read.tex.units import is_unit
from derivations.terms.build import INFINITY, ONE
from derivations.terms.claim import Option
from derivations.terms.nodes import Num, Term

_SIGNS = {r"\infty": INFINITY, r"\%": Num(Fraction(1, 100))}
_MOST_DIGITS = 1000


@hooks.number(precedence=FALLBACK)
def number(_: Reader, node: Node) -> Term:
    if len(node.text) > _MOST_DIGITS:
        raise UnsupportedError(f"a number has more than {_MOST_DIGITS} digits")
    return Num(Fraction(node.text) if "." in node.text else Fraction(int(node.text)))


@hooks.sign(r"\%", precedence=PARTICULAR)
def percent_as_a_label(reader: Reader, node: Node) -> Term | None:
    """In 0.05 × 100 = 5%, the left side is the number of percent."""
    plain = [tree for tree in reader.trees if all(part.text != node.text for part in walk(tree))]
    if not any(tree.kind == "product" and any(it.text == "100" for it in tree.parts) for tree in plain):
        return None
    options = Option("hundredth", "% is a hundredth"), Option("label", "both sides are in percent")
    return ONE if reader.choose("percent", *options) == "label" else None


@hooks.sign(*_SIGNS)
def numeric_sign(_: Reader, node: Node) -> Term:
    return _SIGNS[node.text]


@hooks.factors()
def doubt_unit(reader: Reader, first: Node, rest: list[Node], gap: str) -> None:
    """What looks like a unit, but has more factors after it."""
    if first.kind == "number" and gap and rest[0].kind == "letter" and is_unit(rest[0].text):
        reader.doubt(f"${first.text}$ is read as multiplying ${spelled(rest[0])}$")


@hooks.factors()
def doubt_base(reader: Reader, first: Node, rest: list[Node], _gap: str) -> None:
    if first.text == "0" and rest[1:] and rest[0].text in ("x", "b") and rest[0].start == first.end:
        reader.doubt(f"$0{rest[0].text}$ may begin a number in another base")


@hooks.factors()
def mixed_number(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    """A whole number before a proper fraction: 3½."""
    if first.kind != "number" or rest[0].text != r"\frac":
        return None
    numerals = (first, *rest[0].parts)
    if not all(part.kind == "number" and part.text.isdigit() and len(part.text) < 9 for part in numerals):
        return None
    whole, top, bottom = (int(part.text) for part in numerals)
    spelling = f"${first.text}{spelled(rest[0])}$"
    options = Option("mixed", f"{spelling} is a mixed number"), Option("product", f"{spelling} is a product")
    is_mixed = top < bottom and reader.choose("number before a fraction", *options) == "mixed"
    return Taken(Num(whole + Fraction(top, bottom)), 2) if is_mixed else None
