"""Limits, from both sides or from one."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.integrals import bound_variable
from derivations.read.survey import Survey
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import EMPTY, Node, factors, letters, scripts, walk
from derivations.terms.nodes import Limit, Term


@hooks.usage(r"\mathrm{lim}")
def note_sequence(survey: Survey, node: Node) -> None:
    """The n of lim a_n is an index."""
    if node.kind == "operator" and node.parts[0].ops == (r"\to",):
        name = node.parts[0].parts[0].text
        if name in ("m", "n", "M", "N") and any(name in letters(scripts(p)[1]) for p in walk(node.parts[2])):
            survey.integers.add(name)


@hooks.operator(r"\mathrm{lim}")
def limit(reader: Reader, node: Node) -> Term:
    below, _, body = node.parts
    sides = {r"\to": "", r"\downarrow": "+", r"\uparrow": "-"}
    if below.kind != "chain" or len(below.ops) != 1 or below.ops[0] not in sides:
        raise not_understood(node)
    point, side = below.parts[1], sides[below.ops[0]]
    if scripts(point)[2].text in ("+", "-"):
        point, side = point._replace(text="", parts=(*point.parts[:2], EMPTY)), point.parts[2].text
        point = point if point.parts[1] else point.parts[0]
    name, *rest = factors(below.parts[0])
    increment = len(rest) == 1 and hooks.compound.first(name.text, reader, name, rest[0])
    variable = bound_variable(reader, increment or below.parts[0], node)
    if not reader.context.letters_are_reused and reader.is_free(variable.name):
        reader.doubt(f"${variable.name}$ also stands outside its limit, which ends at the next + or -")
    return Limit(variable, reader.value(point), side, reader.varying(body, [variable.name]))
