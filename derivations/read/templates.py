"""One spelling for notation that is not understood, with holes for the parts that are."""

import re
from collections.abc import Callable

from derivations.errors import UnsupportedError
from derivations.read.tex.syntax import Node, is_word
from derivations.read.tex.vocabulary import CLOSER_OF
from derivations.terms.nodes import Term

_OPEN_END = re.compile(r"(\\[A-Za-z]+|#\d+)$")


def _glued(*texts: str) -> str:
    """Joined, with a space only where a command, a number or a hole would run into what follows."""
    joined = ""
    for text in texts:
        is_run_on = (text[:1].isalpha() and _OPEN_END.search(joined[-30:])) or (
            text[:1] in tuple("#0123456789") and joined[-1:].isdigit()
        )
        joined += " " + text if is_run_on else text
    return joined


def _sign(op: str) -> str:
    if op.startswith(r"\text{"):
        return rf"\text{{ {op[6:-1]} }}"
    return "" if op == " " else op


class Template:
    """`understand` gives the term for a part that is to be a hole, or None to have it spelled out."""

    def __init__(self, understand: Callable[[Node], Term | None]) -> None:
        self._understand = understand
        self.args: list[Term] = []

    def hole(self, term: Term) -> str:
        self.args.append(term)
        return f"#{len(self.args)}"

    def part(self, node: Node) -> str:
        term = self._understand(node) if node else None
        return self.whole(node) if term is None else self.hole(term)

    def _factor(self, node: Node) -> str:
        return self.whole(node) if node.kind == "group" and node.text in ("()", "[]") else self.part(node)

    def _side(self, node: Node) -> str:
        """The brackets of X ≤ (a + b) say nothing."""
        return self.part(node) if node.text == "()" and node.parts[0].kind == "sum" else self._factor(node)

    def _scripts(self, below: Node, above: Node) -> str:
        return "".join(
            f"{mark}{{{self.part(part)}}}" for mark, part in zip("_^", (below, above), strict=True) if part
        )

    def whole(self, node: Node) -> str:
        """The spelling of `node` itself, with holes only inside it."""
        match node.kind:
            case "list" | "chain" | "infix" | "product" | "sum":
                signs = node.ops if node.kind == "sum" else ("", *node.ops)
                pairs = zip(signs, node.parts, strict=True)
                spell = self._side if node.kind == "chain" else self._factor
                return _glued(*(text for op, part in pairs for text in (_sign(op), spell(part))))
            case "group":
                opener = next(opener for opener in CLOSER_OF if node.text.startswith(opener))
                closer = "}|" if node.text == "{|" else node.text[len(opener) :]
                return _glued(opener, self.part(node.parts[0]), closer)
            case "script":
                base = self._factor(node.parts[0])
                return (
                    (f"{{{base}}}" if base[:1] == "#" else base) + node.text + self._scripts(*node.parts[1:])
                )
            case "operator":
                below, above, body, *variables = node.parts
                sign = self.whole(below) if node.text == r"\frac" else node.text + self._scripts(below, above)
                operand = self.part(body)
                ending = "".join(rf"\,\mathrm{{d}}{self.part(variable)}" for variable in variables)
                is_bare = is_word(node.text) and body.kind != "group"
                return sign + (f"({operand})" if is_bare or operand[:1] == "#" else f" {operand}") + ending
            case "command" if node.text.startswith("!"):
                return f"({self.part(node.parts[0])}){node.text}"
            case "command":
                return node.text + "".join(f"{{{self.part(part)}}}" for part in node.parts)
            case "table":
                name = "cases" if node.text == "cases" else "matrix"
                rows = r" \\ ".join(self.whole(row) for row in node.parts)
                return rf"\begin{{{name}}}{rows}\end{{{name}}}"
        return node.text.replace("#", r"\sharp ")


def spelled(node: Node) -> str:
    return Template(lambda _: None).whole(node)


class NoAtomError(UnsupportedError):
    """Notation that cannot even be an atom, since two copies of it need not be equal."""


def not_understood(node: Node) -> UnsupportedError:
    return UnsupportedError(f"${spelled(node)}$ is not understood")
