"""Chains of relations: equations, inequalities and definitions."""

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.conventions.completion import definition
from derivations.read.interpreter import Reader
from derivations.read.notations.statements.sets import collection
from derivations.read.registry import FALLBACK, GENERAL
from derivations.read.survey import Survey
from derivations.read.tex.syntax import (
    Node,
    braced,
    core,
    factors,
    is_bracket,
    is_capital,
    letters,
    scripts,
    walk,
)
from derivations.read.usage import ORDERS, has_counter, head, is_transposing, subscript_parts
from derivations.terms.build import all_of
from derivations.terms.nodes import Member, Rel, Term

_SIGNS = {"=": "=", r"\equiv": "=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!="}


@hooks.statement(precedence=FALLBACK)
def linked(reader: Reader, node: Node) -> Term | None:
    if node.kind != "chain":
        return None
    links = []
    for left, op, right in zip(node.parts, node.ops, node.parts[1:], strict=False):
        if not (link := hooks.relation.first(op, reader, left, op, right)):
            raise UnsupportedError(f"the relation ${op}$ is not understood")
        links.append(link)
    if node.ops == (r"\ne", r"\ne"):
        reader.doubt(r"in $a \ne b \ne c$, $a$ may equal $c$")
    return all_of(*links)


@hooks.relation("=")
def either_sign(reader: Reader, left: Node, _op: str, right: Node) -> Term | None:
    """x = ±1 lists the values of x."""
    if head(left) and right.kind == "sum" and right.ops == (r"\pm",):
        return Member(reader.value(left), collection(reader, braced([right])))
    return None


@hooks.relation(*_SIGNS, precedence=GENERAL)
def compared(reader: Reader, left: Node, op: str, right: Node) -> Term:
    return Rel(_SIGNS[op], reader.side(left), reader.side(right))


@hooks.relation(":=", "=:")
def defined_as(reader: Reader, left: Node, op: str, right: Node) -> Term:
    name, value = map(reader.value, (left, right) if op == ":=" else (right, left))
    return definition(name, value) or Rel("=", name, value)


@hooks.declaration(*ORDERS)
def note_bounded(survey: Survey, subject: Node, _relation: str, bound: Node) -> None:
    """In π < x, it is x that is bounded."""
    if not scripts(subject)[2] and not (subject.text in (r"\pi", "e") and letters(bound)):
        survey.declared.add(head(subject))


@hooks.declaration("=", ":=", r"\in")
def note_named_array(survey: Survey, subject: Node, relation: str, _other: Node) -> None:
    base, below, _ = scripts(subject)
    if not below:
        return
    names, places = letters(below), len(subscript_parts(below))
    survey.named_arrays.add((base.text, places))
    # A text that defines both v_a and v_b does not mean a and b as indices.
    if relation == ":=" and len(names) == places and set(names).isdisjoint("ijk"):
        if survey.defined_with.setdefault((base.text, places), names) != names:
            survey.labelled.add(base.text)


def _is_update(subject: Node, other: Node) -> bool:
    """x^{k+1} = x^k - … counts steps."""
    first = other.parts[0] if other.kind == "sum" else other
    return (
        other.kind == "sum" and head(first) == head(subject) and has_counter(first) and len(other.parts) > 1
    )


def _is_matrix_product(node: Node) -> bool:
    """In I = A A⁻¹, I is the identity and is not being defined."""
    if node.kind == "product" and all(is_capital(scripts(part)[0].text) for part in node.parts):
        return True
    return any(
        part.kind == "table"
        or is_transposing(scripts(part)[2])
        or (scripts(part)[2].ops == ("-",) and is_capital(head(part)))
        for part in walk(node)
    )


@hooks.declaration("=", ":=", r"\equiv")
def note_defined(survey: Survey, subject: Node, relation: str, other: Node) -> None:
    first, *rest = factors(subject)
    base, _, above = scripts(subject)
    if relation == "=" and core(base.text) == "I" and _is_matrix_product(other):
        return
    if survey.context.follows_customs and has_counter(subject) and _is_update(subject, other):
        survey.plainly_raised.add(base.text)
    if not rest and not above and (relation != "=" or head(subject) != head(other)):
        survey.defined.add(head(subject) + (subject.text if subject.kind == "script" else ""))
    elif len(rest) == 1 and is_bracket(rest[0]) and relation == ":=":
        survey.functions.add(head(first))
