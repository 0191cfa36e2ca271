"""Numerals, ∞ and %."""

from fractions import Fraction

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.registry import FALLBACK
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node
from derivations.read.tex.vocabulary import UNITS
from derivations.terms.build import INFINITY
from derivations.terms.nodes import Num, Term

_SIGNS = {r"\infty": INFINITY, r"\%": Num(Fraction(1, 100))}
_MOST_DIGITS = 1000


@hooks.number(precedence=FALLBACK)
def number(_: Reader, node: Node) -> Term:
    if len(node.text) > _MOST_DIGITS:
        raise UnsupportedError(f"a number has more than {_MOST_DIGITS} digits")
    return Num(Fraction(node.text) if "." in node.text else Fraction(int(node.text)))


@hooks.sign(*_SIGNS)
def numeric_sign(_: Reader, node: Node) -> Term:
    return _SIGNS[node.text]


def _may_be_quantity(following: Node, gap: str) -> bool:
    """After a number: the fraction of 3½, or a unit."""
    if following.text == r"\frac":
        return all(part.kind == "number" for part in following.parts)
    return bool(gap) and following.kind == "letter" and following.text in UNITS


@hooks.factors()
def doubt_quantity(reader: Reader, first: Node, rest: list[Node], gap: str) -> None:
    if first.kind == "number" and _may_be_quantity(rest[0], gap):
        reader.doubt(f"${first.text}$ is read as multiplying ${spelled(rest[0])}$")
