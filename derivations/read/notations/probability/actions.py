"""The best action: max_a Q(s, a) runs through the same set as Σ_a does."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.sums import bind_factors
from derivations.read.registry import PARTICULAR
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, is_bracket, letters, walk
from derivations.read.usage import bare_word
from derivations.terms.nodes import Term


@hooks.operator(r"\mathrm{max}", r"\mathrm{min}", precedence=PARTICULAR - 1)
def over_actions(reader: Reader, node: Node) -> Term | None:
    below, above, body = node.parts
    if not reader.context.follows_customs or above or spelled(below).rstrip("'") != "a":
        return None
    # The s of Q(s, a) shows that a is an action, and no real number.
    lists = (part.parts[0] for part in walk(body) if is_bracket(part) and part.parts[0].kind == "list")
    if not any("a" in letters(each) and {"s", "S"} & {*letters(each)} for each in lists):
        return None
    reader.doubt(f"${spelled(below)}$ is read as one of finitely many actions")
    return bind_factors(reader, bare_word(node.text), node)
