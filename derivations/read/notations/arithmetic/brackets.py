"""Brackets that only group, and the scripts that follow any bracket."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import looks_like_array, raised
from derivations.read.notations.calculus.primes import differentiated, is_never_transpose
from derivations.read.registry import FALLBACK, GENERAL
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, core, letters, scripts, unbraced
from derivations.read.usage import subscript_parts
from derivations.terms.build import ONE, ZERO, fn, sub
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Add, Call, Derivative, Entry, Mul, Sym, Term
from derivations.terms.traverse import subterms


@hooks.group("()", "[]", "{}", r"\{\}", precedence=GENERAL)
def grouped(reader: Reader, node: Node) -> Term | None:
    (content,) = node.parts
    return None if content.kind in ("list", "chain", "empty") else reader.value(content)


def _terms(node: Node) -> list[Node]:
    """The sides of a statement, or their terms without numerical factors."""
    is_multiple = node.kind == "product" and all(part.kind == "number" for part in node.parts[:-1])
    is_open = is_multiple or node.kind in ("list", "chain", "sum")
    return [term for part in node.parts for term in _terms(part)] if is_open else [node]


@hooks.group(r"\{\}", precedence=GENERAL - 1)
def fractional_part(reader: Reader, node: Node) -> Term | None:
    """Braces around a whole side or a lone letter group nothing, so they may mean something."""
    braces = [term for tree in reader.trees for term in _terms(tree) if term.text == node.text]
    if not any(node is each for each in braces) or node.parts[0].kind in ("list", "chain", "empty"):
        return None
    sides = [side for tree in reader.trees for side in (tree.parts if tree.kind == "chain" else [tree])]
    is_lone = any(each.parts[0].kind in ("letter", "number") for each in braces)
    if not is_lone and all(side.text != node.text for side in sides):
        return None
    weight = Weight.PLAUSIBLE if is_lone else Weight.REMOTE
    fraction = Option("fraction", "braces mean the fractional part", weight)
    if reader.choose("braces", Option("group", "braces only group"), fraction) == "group":
        return None
    inner = reader.value(node.parts[0])
    return sub(inner, fn("floor", inner))


@hooks.scripted(precedence=FALLBACK)
def with_scripts(reader: Reader, node: Node) -> Term | None:
    base, below, _ = node.parts
    if base.kind == "sign" or (below and base.text not in ("()", "[]", "{}")):
        return None
    inner = entry(reader, node, reader.value(base)) if below else reader.value(base)
    term = with_superscript(reader, node, inner)
    # The braces of {ab}^2 do not show.
    if base.text != "{}" or base.parts[0].kind not in ("sum", "product") or not isinstance(inner, Add | Mul):
        return term
    *before, last = base.parts[0].parts
    seen = base.parts[0]._replace(parts=(*before, node._replace(parts=(_bracketed(last), *node.parts[1:]))))
    return reader.either(
        "unseen braces", node, lambda: term, lambda: reader.value(seen), rivals=Weight.REMOTE
    )


def _bracketed(node: Node) -> Node:
    return Node("group", "()", (node,), (), node.start, node.end)


def after_bracket(reader: Reader, bracket: Node, term: Term) -> Term:
    """Apply the scripts that follow the bracket of a call."""
    if scripts(bracket)[1]:
        term = entry(reader, bracket, term)
    return with_superscript(reader, bracket, term)


def _is_held(reader: Reader, below: Node, derivative: Derivative) -> bool:
    """In (∂P/∂V)_T, the T is held constant anyway if P is defined by a formula and T is not."""
    defined, body = reader.survey.defined, derivative.body
    is_held = all(name not in defined and not reader.survey.is_index(name) for name in letters(below))
    return is_held and isinstance(body, Sym) and body.name in defined


def entry(reader: Reader, node: Node, matrix: Term) -> Term:
    below = node.parts[1]
    if (
        isinstance(matrix, Derivative)
        and reader.context.premises_are_complete
        and _is_held(reader, below, matrix)
    ):
        return matrix
    if below.text == "+":
        return fn("max", matrix, ZERO)
    parts = subscript_parts(below)
    if below.kind == "number" and len(below.text) == 2:
        parts = tuple(below._replace(text=digit) for digit in below.text)
    is_index = all(
        part.kind in ("number", "sum") or reader.survey.is_index(core(part.text)) for part in parts
    )
    if len(parts) > 2 or not is_index:
        raise not_understood(node)
    row, column = (*map(reader.index, parts), ONE)[:2]
    return Entry(matrix, row, column)


def with_superscript(reader: Reader, node: Node, term: Term) -> Term:
    """Apply the primes and the superscript of `node`, a bracket or the like, to its meaning `term`."""
    if node.kind != "script":
        return term
    if node.text:
        inside = letters(unbraced(node.parts[0]))
        has_call = any(isinstance(part, Call) for part in subterms(term))
        is_matrix = reader.survey.primes_transpose or any(looks_like_array(reader, name) for name in inside)
        if node.text != "'" or has_call or not is_matrix or is_never_transpose(reader.survey, node):
            return differentiated(reader, node, term)
        term = fn("transpose", term)
    return raised(reader, node, term, node.parts[2])
