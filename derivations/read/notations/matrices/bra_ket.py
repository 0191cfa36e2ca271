"""Dirac's ⟨u|A|v⟩."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.templates import Template
from derivations.read.tex.syntax import Node, factors
from derivations.terms.nodes import Call, Sym, Term


@hooks.group(r"\langle\rangle")
def bra_ket(reader: Reader, node: Node) -> Term | None:
    """The operators of ⟨u|AB|v⟩ do not commute, so each letter is an argument of its own."""
    if not any(part.text == r"\lvert\rvert" for part in factors(node.parts[0])[1:-1]):
        return None
    template = Template(lambda part: Sym(part.text) if part.kind == "letter" else None)
    return reader.unknown(node, Call(template.whole(node), tuple(template.args)))
