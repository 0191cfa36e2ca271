"""≈ before a number that is rounded at its last digit."""

from fractions import Fraction

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, scripts
from derivations.terms.build import fn, mul, num, sub
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Rel, Term
from derivations.terms.traverse import free_symbols


def _last_place(reader: Reader, node: Node) -> Term | None:
    """The unit of the last digit of -1.25, 3%, 6.02 × 10²³ or 2500."""
    if node.kind == "sum" and node.ops in (("-",), ("+",)):
        return _last_place(reader, node.parts[0])
    if node.kind == "product" and len(node.parts) == 2 and node.ops != ("/",):
        is_scale = node.parts[1].text == r"\%" or scripts(node.parts[1])[0].text == "10"
        unit = _last_place(reader, node.parts[0]) if is_scale else None
        return unit and mul(unit, reader.value(node.parts[1]))
    if node.kind != "number" or node.text == "0":
        return None
    whole, _, decimals = node.text.partition(".")
    return num(Fraction(10) ** (-len(decimals) or len(whole) - len(whole.rstrip("0"))))


@hooks.relation(r"\approx")
def rounded(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    if not reader.context.premises_are_complete:
        return None
    if not _last_place(reader, right):
        left, right = right, left
    if not (unit := _last_place(reader, right)):
        return None
    value, shown, half = reader.value(left), reader.value(right), mul(num(Fraction(1, 2)), unit)
    if any(var.name not in reader.survey.defined for var in free_symbols(value)):
        reader.doubt(rf"$\approx {spelled(right)}$ is read as rounding, at every value of the letters")
    options = (
        Option("rounded", "the number is rounded"),
        Option("cut", "the digits are cut off", Weight.REMOTE),
    )
    if reader.choose("last digit", *options) == "cut":
        shown = sub(shown, mul(num(1 if right.ops == ("-",) else -1), half))
    return Rel("<=", fn("abs", sub(value, shown)), half)
