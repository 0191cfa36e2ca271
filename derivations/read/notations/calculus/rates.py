"""Newton's dot, in a text that differentiates by t."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.registry import USUAL
from derivations.read.tex.syntax import EMPTY, Node, core, scripts
from derivations.terms.nodes import Derivative, Sym, Term


def _is_rate(reader: Reader, name: str) -> bool:
    survey = reader.survey
    return "t" in survey.differentiated_by or ("t" in survey.values and core(name) in survey.defined)


# The dot is read before the letter under it is looked for among the dummies.
@hooks.letter(precedence=USUAL - 1)
def rate(reader: Reader, node: Node) -> Term | None:
    base, below, above = scripts(node)
    if not base.text.startswith((r"\dot{", r"\ddot{")) or not _is_rate(reader, base.text):
        return None
    if node.kind == "script" and node.text:
        return None
    dots, _, inner = base.text[:-1].partition("{")
    letter = base._replace(text=inner)
    under = hooks.letter.first(
        inner, reader, node._replace(parts=(letter, below, EMPTY)) if below else letter
    )
    if not under:
        return None
    term = Derivative(under, Sym("t"))
    return raised(reader, node, Derivative(term, Sym("t")) if dots == r"\ddot" else term, above)
