"""The multinomial and the Dirichlet law of listed variables, as one law for each given those before it."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.probability.laws import HAS_LAW
from derivations.read.registry import PARTICULAR
from derivations.read.survey import Survey
from derivations.read.tex.syntax import Node, core, factors, is_bracket, is_ellipsis, items
from derivations.read.usage import head
from derivations.terms.build import ONE, ZERO, add, all_of, div, sub
from derivations.terms.fields.laws import Distributed, law
from derivations.terms.nodes import Property, Rel, Term

_MULTINOMIAL, _DIRICHLET = ("Mult", "Multi", "Multinomial"), ("Dir", "Dirichlet")


def _listed(node: Node) -> list[Node]:
    """The items of a list, with those of any brackets in it."""
    if is_bracket(node):
        return _listed(node.parts[0])
    if node.kind == "list" and set(node.ops) <= {",", ";"}:
        return [item for part in node.parts for item in _listed(part)]
    return [node]


def _written(subject: Node, written: Node) -> tuple[str, list[Node], list[Node]] | None:
    name, *rest = factors(written)
    if core(head(name)) not in _MULTINOMIAL + _DIRICHLET or len(rest) != 1 or not is_bracket(subject):
        return None
    variables, parameters = [*items(subject.parts[0])], _listed(rest[0])
    is_counted = len(parameters) == len(variables) + (core(head(name)) in _MULTINOMIAL)
    is_plain = all(map(head, variables)) and not any(map(is_ellipsis, parameters))
    return (core(head(name)), variables, parameters) if is_counted and is_plain and variables[1:] else None


@hooks.relation(r"\sim", precedence=PARTICULAR - 1)
def in_shares(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    if not reader.context.premises_are_complete or not (found := _written(left, right)):
        return None
    variables, shares = ([*map(reader.value, nodes)] for nodes in found[1:])
    whole = shares.pop(0) if found[0] in _MULTINOMIAL else ONE
    said: list[Term] = [Property("random", (variable,)) for variable in variables]
    said += [Rel(">", share, ZERO) for share in shares]
    if found[0] in _MULTINOMIAL:
        said.append(Rel("=", add(*shares), ONE))
    for place, variable in enumerate(variables[:-1]):
        left_over = sub(whole, add(*variables[:place]))
        if found[0] in _MULTINOMIAL:
            own = law("binomial", left_over, div(shares[place], add(*shares[place:])))
        else:
            own = law("stretched beta", shares[place], add(*shares[place + 1 :]), 0, left_over)
        said.append(Distributed(variable, own))
    return all_of(*said, Rel("=", variables[-1], sub(whole, add(*variables[:-1]))))


@hooks.declaration(r"\sim")
def note_shares(survey: Survey, subject: Node, _relation: str, written: Node) -> None:
    if found := _written(subject, written):
        survey.marked[HAS_LAW].update(map(head, found[1]))
