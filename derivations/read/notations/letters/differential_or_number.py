"""A d before capitals and brackets, which may be a differential or a number."""

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, is_capital, joined
from derivations.terms.claim import Option, Weight

_AFTER_D = "after d"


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
