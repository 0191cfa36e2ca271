"""Differential operators in brackets, such as (d²/dt² + ω²), which act on all the factors after them."""

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.registry import PARTICULAR
from derivations.read.templates import NoAtomError, spelled
from derivations.read.tex.syntax import EMPTY, Node, factors, is_derivative, joined, scripts, walk
from derivations.terms.build import add, mul, neg
from derivations.terms.nodes import Term

_POWERS = {"": 1, "2": 2, "3": 3, "4": 4}


def _applied(sign: Node, operand: Node) -> Node | None:
    """The derivative of `operand`, if `sign` is one that has nothing to act on."""
    base, below, above = scripts(sign)
    if base.kind == "sign" and base.text in (r"\nabla", r"\partial"):
        return Node("operator", base.text, (below, above, operand), (), sign.start, operand.end)
    if is_derivative(sign) and len(factors(sign.parts[0])) == 1:
        return Node("operator", r"\frac", (sign, EMPTY, operand), (), sign.start, operand.end)
    return None


def _acting(reader: Reader, term: Node, operand: Node) -> Term:
    *coefficients, last = factors(term)
    if not (slope := _applied(last, operand)):
        coefficients, slope = [term], operand
    if any(_applied(part, operand) for coefficient in coefficients for part in walk(coefficient)):
        raise NoAtomError(f"the operator ${spelled(term)}$ is not understood")
    before = (
        [reader.value(joined("product", coefficients, term.ops[: len(coefficients) - 1]))]
        if coefficients
        else []
    )
    return mul(*before, reader.value(slope))


@hooks.factors("()", "[]", precedence=PARTICULAR)
def operator_in_brackets(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    bracket, below, above = scripts(first)
    content = bracket.parts[0]
    terms = list(zip(content.ops, content.parts, strict=True)) if content.kind == "sum" else [("", content)]
    if not any(_applied(factors(term)[-1], EMPTY) for _, term in terms):
        return None
    if below or spelled(above) not in _POWERS or not {"", "+", "-"}.issuperset(sign for sign, _ in terms):
        raise NoAtomError(f"the operator ${spelled(first)}$ is not understood")
    parts = [*[bracket] * (_POWERS[spelled(above)] - 1), *rest]
    operand = joined("product", parts, [""] * (len(parts) - 1))
    if operand.kind == "product":
        operand = Node("group", "()", (operand,), (), operand.start, operand.end)
    values = ((sign, _acting(reader, term, operand)) for sign, term in terms)
    return Taken(add(*(neg(value) if sign == "-" else value for sign, value in values)), 1 + len(rest))
