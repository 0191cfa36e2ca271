"""The sets that a sum runs over, or that a value is a member of."""

from collections.abc import Sequence

from derivations.read import hooks
from derivations.read.ellipsis import whole_run
from derivations.read.interpreter import Reader
from derivations.read.notations.matrices.arrays import listed_terms
from derivations.read.registry import FALLBACK
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_capital, items, joined, scripts
from derivations.read.usage import head
from derivations.terms.build import INFINITY, INTEGERS, ONE, REALS, ZERO
from derivations.terms.nodes import Finite, Range, Sym, Term

_NUMBERS = {r"\mathbb{N}": Range(ZERO, INFINITY), r"\mathbb{Z}": INTEGERS, r"\mathbb{R}": REALS}


def collection(reader: Reader, node: Node) -> Term:
    if term := hooks.collection.first(scripts(node)[0].text, reader, node):
        return term
    if not reader.context.unknown_becomes_atom:
        raise not_understood(node)
    return reader.atom(node)


def enumerated(reader: Reader, nodes: Sequence[Node]) -> Term:
    """The set of the listed values: 1, …, n is a range."""
    terms = listed_terms(reader, nodes)
    if None not in terms:
        return Finite(tuple(term for term in terms if term))
    run = whole_run(terms)
    if run.body is not run.var:
        raise not_understood(joined("list", list(nodes), [","] * (len(nodes) - 1)))
    return run.domain


@hooks.collection(r"\{\}")
def listed_set(reader: Reader, node: Node) -> Term | None:
    content = node.parts[0]
    if node.kind != "group" or not content or any(item.kind in ("list", "chain") for item in items(content)):
        return None
    if content.kind == "sum" and content.ops == (r"\pm",):
        return enumerated(reader, [content._replace(ops=(sign,)) for sign in "-+"])
    return enumerated(reader, items(content))


@hooks.collection("[]")
def first_integers(reader: Reader, node: Node) -> Term | None:
    """[n] is 1, …, n."""
    return Range(ONE, reader.value(node.parts[0])) if node.parts[0].kind == "letter" else None


@hooks.collection(*_NUMBERS)
def number_system(_: Reader, node: Node) -> Term | None:
    return _NUMBERS.get(node.text)


@hooks.collection(precedence=FALLBACK)
def named_set(reader: Reader, node: Node) -> Term | None:
    base, _, above = scripts(node)
    if base.kind == "letter" and not above and r"\mathbb" not in base.text:
        return reader.value(node) if node is not base else Sym(node.text)
    is_call = node.kind == "product" and node.ops == ("",) and node.parts[1].text == "()"
    if is_call and (is_capital(scripts(node.parts[0])[0].text) or r"\mathrm" in node.parts[0].text):
        return reader.value(node)
    return None


def shared_bounds(parts: list[Node]) -> list[Node]:
    """1 ≤ i, j ≤ n bounds both letters on both sides."""
    first, *middle, last = parts
    if first.kind == "chain" == last.kind and len(first.ops) == 1 == len(last.ops):
        names, ops = [first.parts[1], *middle, last.parts[0]], first.ops + last.ops
        is_order = {"<", r"\le"}.issuperset(ops) and first.parts[0].kind in ("number", "sum")
        if is_order and all(map(head, names)) and head(names[0]) != head(last.parts[1]):
            return [Node("chain", "", (first.parts[0], name, last.parts[1]), ops) for name in names]
    return parts
