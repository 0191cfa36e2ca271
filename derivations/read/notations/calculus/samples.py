"""The sums of school statistics, which write no index: Σx², Σxy and Σ(x - x̄)²."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.binders import bind
from derivations.read.notations.matrices.products import joined_by
from derivations.read.registry import PARTICULAR
from derivations.read.tex.syntax import EMPTY, Node, cut_at, letters, scripts, walk
from derivations.terms.nodes import Term

_DATA = frozenset((*"xyXYfw", r"\hat{y}", r"\hat{Y}"))
_CONSTANTS = frozenset((*"abcknN", r"\mu", *(rf"\bar{{{name}}}" for name in "xyXY")))
_INDEX = Node("letter", "i")


def _indexed(node: Node) -> Node:
    base, _, above = scripts(node)
    if base.kind == "letter" and base.text in _DATA:
        return Node("script", "", (base, _INDEX, above), (), node.start, node.end)
    return node._replace(parts=tuple(map(_indexed, node.parts)))


def _is_plain(reader: Reader, body: Node) -> bool:
    names, survey = set(letters(body)), reader.survey
    is_marked = any(part.kind == "script" and (part.text or part.parts[1]) for part in walk(body))
    is_other = not names.isdisjoint({*survey.called, *survey.dummies, *survey.variables, *survey.axes})
    return names <= _DATA | _CONSTANTS and not (names.isdisjoint(_DATA) or is_marked or is_other)


@hooks.operator(r"\sum", precedence=PARTICULAR)
def over_a_sample(reader: Reader, node: Node) -> Term | None:
    below, above, body = node.parts
    if below or above or not reader.context.follows_customs or "i" in reader.bound:
        return None
    inside, sign, rest = body, "", EMPTY
    signs = [place for place, part in enumerate(body.parts) if place and part.text == node.text]
    if body.kind == "product" and signs:
        inside, sign, rest = cut_at(body, signs[0])
    if not _is_plain(reader, inside) or any(part.text == node.text for part in walk(inside)):
        return None
    total = bind(reader, "sum", node._replace(parts=(_INDEX, EMPTY, _indexed(inside))))
    return joined_by(reader, node, total, sign, reader.value(rest)) if rest else total
