"""lg, which is to base 2 in computer science and to base 10 elsewhere."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.tex.syntax import Node
from derivations.terms.build import div, fn, num
from derivations.terms.claim import Option
from derivations.terms.nodes import Term


@hooks.function("lg")
def binary_or_common(reader: Reader, node: Node, _name: str, argument: Term) -> Term | None:
    if node.parts[1].kind == "sign":
        return None  # The iterated logarithm.
    base = reader.choose("lg", *(Option(base, rf"$\lg$ is to base {base}") for base in ("2", "10")))
    return div(fn("log", argument), fn("log", num(int(base))))
