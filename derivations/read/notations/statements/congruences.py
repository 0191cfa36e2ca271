"""Congruences, divisibility and parity."""

from collections.abc import Sequence

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.rounding import modulo
from derivations.read.registry import PARTICULAR
from derivations.read.tex.syntax import Node, joined
from derivations.read.usage import said
from derivations.terms.build import ONE, TWO, ZERO, all_of, is_integer, sub
from derivations.terms.nodes import Rel, Term


def _modulus(node: Node) -> Node | None:
    r"""The m of `\pmod m` or `(mod m)`."""
    if node.kind == "command" and node.text == r"\pmod":
        return node.parts[0]
    inside = node.parts[0] if node.kind == "group" and node.text == "()" else node
    if (
        inside is not node
        and inside.kind == "list"
        and [*map(said, inside.ops)] == ["mod"]
        and not inside.parts[0]
    ):
        return inside.parts[1]
    return None


def _without_modulus(node: Node) -> tuple[Node, Node] | None:
    """A side that ends in a modulus, as the rest and that modulus."""
    if node.kind == "infix" and node.ops == (r"\mod",):
        return node.parts[0], node.parts[1]
    if node.kind == "product" and (modulus := _modulus(node.parts[-1])):
        return joined("product", node.parts[:-1], node.ops[:-1]), modulus
    if node.kind == "sum" and (found := _without_modulus(node.parts[-1])):
        return node._replace(parts=(*node.parts[:-1], found[0])), found[1]
    return None


@hooks.statement(r"\equiv", "=", precedence=PARTICULAR)
def congruence(reader: Reader, node: Node) -> Term | None:
    """The modulus at the end of a chain is that of all its links."""
    if node.kind != "chain" or not {r"\equiv", "="}.issuperset(node.ops):
        return None
    last = node.parts[-1]
    if last.kind == "infix" and r"\equiv" in node.ops and last.ops == (r"\bmod",):
        last = last._replace(ops=(r"\mod",))
    if (last.kind == "infix" and r"\equiv" not in node.ops) or not (found := _without_modulus(last)):
        return None
    first, *others = map(reader.value, (*node.parts[:-1], found[0]))
    modulus = reader.value(found[1])
    pairs = zip((first, *others), others, strict=False)
    return all_of(*(Rel("=", modulo(sub(left, right), modulus), ZERO) for left, right in pairs))


@hooks.words("even", "odd")
def parity(reader: Reader, subjects: Sequence[Node], phrase: str) -> Term | None:
    if any(node.text in reader.survey.called or node.text in reader.survey.functions for node in subjects):
        return None
    numbers, rest = [*map(reader.value, subjects)], ONE if phrase == "odd" else ZERO
    return all_of(*(all_of(is_integer(n), Rel("=", modulo(sub(n, rest), TWO), ZERO)) for n in numbers))
