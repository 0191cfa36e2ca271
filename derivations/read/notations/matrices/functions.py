"""tr, det, diag and vec."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import ONE_BY_ONE, Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import COLUMN, MATRIX, SCALAR, Outline, takes_arrays
from derivations.read.shapes.shaping import Shaper
from derivations.read.tex.syntax import Node
from derivations.terms.build import ONE, fn, mul
from derivations.terms.nodes import Call, Fn, Shape, Sym, Term
from derivations.terms.shapes import sides

takes_arrays("tr", "det", "diag", "diagonal", "vec")


@hooks.function("tr", "det", "diag", "vec")
def of_matrix(_: Reader, _node: Node, name: str, argument: Term) -> Term:
    return fn(name, argument)


@shape_hooks.evidence("tr", "det")
def note_square(kinds: Kinds, term: Fn) -> None:
    if isinstance(name := term.args[0], Sym | Call):
        kinds.insist(name, MATRIX)


@shape_hooks.outline("tr", "det")
def scalar_outline(kinds: Kinds, term: Fn) -> Outline:
    kinds.as_array(term.args[0], MATRIX)
    return SCALAR


@shape_hooks.outline("diag", "diagonal", "vec")
def rearranged_outline(kinds: Kinds, term: Fn) -> Outline:
    inside = kinds.as_array(term.args[0])
    return MATRIX if term.name == "diag" and inside != MATRIX else COLUMN


@shape_hooks.sizes("tr", "det", "diagonal")
def square_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    size, _ = dimensions.square(term.args[0])
    return (size, ONE) if term.name == "diagonal" else ONE_BY_ONE


@shape_hooks.sizes("vec")
def vec_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    return mul(*dimensions.shape(term.args[0])), ONE


@shape_hooks.sizes("diag")
def diag_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    rows, columns = dimensions.shape(term.args[0])
    if dimensions.is_one(rows) or dimensions.is_one(columns):
        return mul(rows, columns), mul(rows, columns)
    dimensions.unify(rows, columns)
    return rows, ONE


@shape_hooks.finish("diag")
def finish_diag(shaper: Shaper, term: Fn) -> Term | None:
    if ONE in sides(term.args[0]):
        return None
    shaper.notes.append("diag of a matrix is read as the vector of its diagonal")
    return fn("diagonal", term.args[0])
