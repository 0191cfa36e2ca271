"""A sum or an integral over z^{(i)}, the hidden variable of one sample."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.registry import PARTICULAR
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, scripts
from derivations.read.usage import head, upper_index
from derivations.terms.nodes import Term


def _as_letter(node: Node, name: str) -> Node:
    if node.kind == "script" and spelled(node) == name:
        return Node("letter", name, (), (), node.start, node.end)
    return node._replace(parts=tuple(_as_letter(part, name) for part in node.parts))


@hooks.operator(r"\sum", r"\int", precedence=PARTICULAR)
def over_one_sample(reader: Reader, node: Node) -> Term | None:
    below = node.parts[0]
    for dummy in node.parts[3:] or [below.parts[0] if below.ops in (("=",), (r"\in",)) else below]:
        if head(dummy) and not dummy.text and upper_index(scripts(dummy)[2]) and not scripts(dummy)[1]:
            reader.doubt(f"as a dummy, ${spelled(dummy)}$ is read as unrelated to the other samples")
            return reader.value(_as_letter(node, spelled(dummy)))
    return None
