"""Floors, ceilings and remainders."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.tex.syntax import Node
from derivations.terms.build import div, fn, mul, sub
from derivations.terms.nodes import Term


@hooks.group(r"\lfloor\rfloor", r"\lceil\rceil")
def rounded(reader: Reader, node: Node) -> Term:
    return fn("floor" if "floor" in node.text else "ceil", reader.value(node.parts[0]))


def modulo(value: Term, modulus: Term) -> Term:
    return sub(value, mul(modulus, fn("floor", div(value, modulus))))


@hooks.infix(r"\bmod", r"\mod")
def remainder(reader: Reader, node: Node) -> Term | None:
    if len(node.ops) > 1 or any(part.kind == "sum" for part in node.parts):
        return None
    return modulo(*map(reader.value, node.parts))
