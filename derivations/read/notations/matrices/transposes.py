"""Transposes and inverses."""

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import looks_like_array
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import Outline, takes_arrays
from derivations.read.shapes.shaping import Shaper
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, letters, scripts
from derivations.read.usage import TRANSPOSE_MARKS, is_transposing
from derivations.terms.build import EULER, MINUS_ONE, fn
from derivations.terms.nodes import Add, Call, Fn, Pow, Shape, Sym, Term

takes_arrays("transpose")


def _transposes(reader: Reader, base: Node, above: Node) -> bool:
    """A raised T is an exponent only where T is a number, as the last step of a sum over time is."""
    survey, inside = reader.survey, letters(scripts(base)[0])
    if above.text == "t":
        return "t" not in survey.values and any(looks_like_array(reader, letter) for letter in inside)
    if (
        above.text != "T"
        or "T" not in survey.values
        or any(looks_like_array(reader, name) for name in inside)
    ):
        return is_transposing(above)
    if survey.powered.issuperset(inside):
        return False
    if not reader.context.follows_customs and not survey.axes:
        reader.doubt(f"the $T$ of ${spelled(base)}$ is read as an exponent")
    return reader.context.follows_customs or bool(survey.axes)


@hooks.superscript(*TRANSPOSE_MARKS, "t")
def transposed(reader: Reader, node: Node, term: Term, above: Node) -> Term | None:
    return fn("transpose", term) if term is not EULER and _transposes(reader, node, above) else None


@hooks.superscript("")
def inverse_transposed(reader: Reader, node: Node, term: Term, above: Node) -> Term | None:
    is_negated = above.kind == "sum" and above.ops == ("-",)
    if is_negated and term is not EULER and _transposes(reader, node, above.parts[0]):
        return fn("transpose", drafts.inverse(term))
    return None


@shape_hooks.evidence("transpose")
def note_transposed(kinds: Kinds, term: Fn) -> None:
    match term.args[0]:
        case Call(_, args, orders) if any(orders):
            kinds.demand(args[-1])
        case Sym() | Call() as name:
            kinds.insist(name)
        case Add(args):
            for arg in args:
                if isinstance(arg, Sym):
                    kinds.insist(arg)


@shape_hooks.outline("transpose")
def transposed_outline(kinds: Kinds, term: Fn) -> Outline:
    rows, columns = kinds.as_array(term.args[0])
    return columns, rows


@shape_hooks.sizes("transpose")
def transposed_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    rows, columns = dimensions.shape(term.args[0])
    return columns, rows


@shape_hooks.finish("inverse")
def finish_inverse(_: Shaper, term: Fn) -> Term:
    return Pow(term.args[0], MINUS_ONE)
