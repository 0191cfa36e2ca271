"""Superscripts: exponents, degrees and the positive part."""

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.registry import FALLBACK
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_bold, is_capital, letters, walk
from derivations.terms.build import EULER, MINUS_ONE, PI, ZERO, div, fn, mul, num
from derivations.terms.claim import Option
from derivations.terms.nodes import Pow, Term


def looks_like_array(reader: Reader, name: str) -> bool:
    return (
        is_bold(name) or is_capital(name) or any(name + mark in reader.survey.axes for mark in ("", "_", "^"))
    )


def raised(reader: Reader, node: Node, term: Term, above: Node) -> Term:
    """`term`, which `node` means, with the superscript `above`."""
    if not above:
        return term
    if whole := hooks.superscript.first(above.text, reader, node, term, above):
        return whole
    raise not_understood(node)


@hooks.superscript(r"\circ")
def degrees(reader: Reader, node: Node, term: Term, _above: Node) -> Term:
    """In x · 180/π = 30°, the left side is the number of degrees."""
    others = [{part.text for part in walk(tree)} for tree in reader.trees if tree is not node]
    if (
        len(reader.trees) == 2
        and len(others) == 1
        and {"180", r"\pi"} <= others[0]
        and r"\circ" not in others[0]
    ):
        options = Option("angle", "a degree is π/180"), Option("label", "both sides are in degrees")
        if reader.choose("degrees", *options) == "label":
            return term
    return mul(term, div(PI, num(180)))


@hooks.superscript("+")
def positive_part(reader: Reader, node: Node, term: Term, _above: Node) -> Term | None:
    is_side = node.kind == "script" and node.parts[0].kind == "number"  # as in f(0⁺)
    if is_side or any(looks_like_array(reader, name) for name in letters(node)):
        return None
    return fn("max", term, ZERO)


@hooks.superscript(precedence=FALLBACK)
def exponentiated(reader: Reader, _node: Node, term: Term, above: Node) -> Term | None:
    if above.kind == "sign" and above.text != r"\infty":
        return None
    exponent = reader.value(above)
    if term is not EULER:
        return drafts.inverse(term) if exponent is MINUS_ONE else Pow(term, exponent)
    return fn("exp", exponent)
