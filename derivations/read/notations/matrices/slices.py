"""Subscripts on a declared matrix that pick a row, a column, or an entry of its transpose or inverse."""

from derivations.read import hooks
from derivations.read.drafts import unit_vector
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.registry import GENERAL
from derivations.read.templates import spelled
from derivations.read.tex.marks import DOT
from derivations.read.tex.syntax import Node
from derivations.read.usage import is_transposing, subscript_parts
from derivations.terms.build import fn, mul
from derivations.terms.nodes import Entry, Sym, Term


def _row_or_column(reader: Reader, node: Node) -> Term | None:
    """A_{:,j} is A times the j-th unit vector."""
    parts = subscript_parts(node.parts[1])
    picked = [part for part in parts if part.text not in (DOT, "*")]
    if len(parts) != 2 or len(picked) != 1:
        return None
    unit, matrix = unit_vector(reader.index(picked[0]), reader.unknown_size()), Sym(node.parts[0].text)
    return mul(matrix, unit) if picked[0] is parts[1] else mul(fn("transpose", unit), matrix)


def _acts_on_matrix(node: Node) -> bool:
    """Aᵀ_{ij} and A⁻¹_{ij} are entries of the transpose and of the inverse."""
    _, below, above = node.parts
    return is_transposing(above) or (bool(above) and spelled(above) == "-1" and above.start < below.start)


@hooks.letter(precedence=GENERAL)
def part_of_matrix(reader: Reader, node: Node) -> Term | None:
    if node.kind != "script" or reader.survey.axes.get(node.parts[0].text) != 2:
        return None
    base, below, above = node.parts
    if len(subscript_parts(below)) == 2 and _acts_on_matrix(node):
        row, column = map(reader.index, subscript_parts(below))
        return Entry(raised(reader, node, Sym(base.text), above), row, column)
    line = _row_or_column(reader, node)
    return line and raised(reader, node, line, above)
