"""A d before letters and brackets, which may be a differential or a number."""

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.letters.variables import prefixed
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, is_capital, joined, scripts
from derivations.terms.claim import Option, Weight

_AFTER_D = "after d"
_NO_VARIABLES = (*"abdijkn", r"\pi")
_FUNCTIONS = tuple(rf"\mathrm{{{name}}}" for name in ("log", "ln", "sin", "cos", "tan"))


@hooks.usage("")
def note_operands(survey: Survey, node: Node) -> None:
    for part, op, after in zip(node.parts, node.ops, node.parts[1:], strict=False):
        if node.kind == "product" and part.text == "d" and not op:
            if after.text == "()":
                survey.marked[_AFTER_D].add("bracket")
            elif after.kind == "letter" and is_capital(after.text):
                survey.marked[_AFTER_D].add("capital")


@hooks.factors("d")
def differential(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    """A text with both d(XY) and dX takes differentials, unless it says what number d is."""
    survey = reader.survey
    is_number = "d" in survey.declared | survey.defined | survey.lone_sizes
    if first.kind != "letter" or is_number or len(survey.marked[_AFTER_D]) < 2:
        return None
    options = (
        Option("differential", "$d$ is a differential"),
        Option("factor", "$d$ is a number", Weight.REMOTE),
    )
    if reader.choose("d", *options) == "factor":
        return None
    applied = joined("product", [first, rest[0]], [""])
    if not reader.context.unknown_becomes_atom:
        reader.doubt(f"${spelled(applied)}$ is not understood")
    return Taken(reader.atom(applied), 2)


def _may_vary(node: Node) -> bool:
    base = scripts(node)[0]
    return node.text in ("()", *_FUNCTIONS) or (base.kind == "letter" and base.text not in _NO_VARIABLES)


def _looks_like_a_sign(reader: Reader) -> bool:
    """Whether each d here stands before a variable or a bracket, not all alike, and no c goes with it."""
    survey = reader.survey
    if any("d" in own for own in (survey.declared, survey.defined, survey.lone_sizes, survey.differentials)):
        return False
    nodes = list(reader.nodes())
    products = (node for node in nodes if node.kind == "product")
    triples = (each for node in products for each in zip(node.parts, node.ops, node.parts[1:], strict=False))
    operands = [after for part, op, after in triples if part.text == "d" and not op and _may_vary(after)]
    written = [node.text for node in nodes if node.kind == "letter"]
    return len(operands) == written.count("d") and len({*map(spelled, operands)}) > 1 and "c" not in written


def _is_differential(reader: Reader, sign: Node) -> bool:
    """In dx/x = dy/y the d must not cancel unseen."""
    if sign.kind != "letter" or len(reader.survey.marked[_AFTER_D]) > 1 or not _looks_like_a_sign(reader):
        return False
    options = Option("factor", "$d$ is a number"), Option("sign", "$d$ is a differential", is_wider=True)
    return reader.choose("d before a variable", *options) == "sign"


@hooks.compound("d")
def of_a_letter(reader: Reader, sign: Node, following: Node) -> Node | None:
    is_letter = scripts(following)[0].kind == "letter" and following.text not in _FUNCTIONS
    return prefixed(sign, following) if is_letter and _is_differential(reader, sign) else None


@hooks.factors("d")
def of_an_expression(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Taken | None:
    if not (_may_vary(rest[0]) and reader.context.unknown_becomes_atom and _is_differential(reader, sign)):
        return None
    return Taken(reader.atom(joined("product", [sign, rest[0]], [""])), 2)
