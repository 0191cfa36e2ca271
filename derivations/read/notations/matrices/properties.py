"""Properties of a matrix: in words such as "symmetric", and by the signs ≻ and ⪰."""

from collections.abc import Callable, Sequence

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.tex.syntax import Node
from derivations.terms.build import TRUE, all_of, fn, mul, neg, sub
from derivations.terms.nodes import Identity, Member, Property, Rel, Sym, Term

_OF_MATRIX: dict[str, Callable[[Term], Term]] = {
    "symmetric": lambda a: Rel("=", fn("transpose", a), a),
    "antisymmetric": lambda a: Rel("=", fn("transpose", a), neg(a)),
    "idempotent": lambda a: Rel("=", mul(a, a), a),
    "diagonal": lambda a: Rel("=", a, fn("diag", fn("diagonal", a))),
    "square": lambda _: TRUE,
}
_OF_SQUARE = {"positive definite", "positive semidefinite", "invertible"}


def _of_matrix(reader: Reader, node: Node, phrase: str) -> Term:
    survey, matrix = reader.survey, reader.value(node)
    is_bare = node.kind == "letter" and node.text not in survey.values and node.text not in survey.axes
    if is_bare and (node.text, 2) in survey.indexed and phrase.endswith("symmetric"):
        entry, mirrored = (Sym(node.text, (Sym(row), Sym(column))) for row, column in ("ij", "ji"))
        return Rel("=", entry, mirrored if phrase == "symmetric" else neg(mirrored))
    size = reader.unknown_size()
    if phrase == "orthogonal":
        pair = fn("transpose", matrix), matrix
        said = all_of(*(Rel("=", mul(*order), Identity(size)) for order in (pair, pair[::-1])))
    else:
        said = _OF_MATRIX[phrase](matrix) if phrase in _OF_MATRIX else Property(phrase, (matrix,))
    return all_of(Member(matrix, drafts.space(size, size)), said)


@hooks.words(*_OF_MATRIX, *_OF_SQUARE, "orthogonal")
def matrix_property(reader: Reader, subjects: Sequence[Node], phrase: str) -> Term:
    return all_of(*(_of_matrix(reader, node, phrase) for node in subjects))


@hooks.relation(r"\succ", r"\succeq", r"\prec", r"\preceq")
def loewner_order(reader: Reader, left: Node, op: str, right: Node) -> Term:
    larger, smaller = map(reader.value, (left, right) if "succ" in op else (right, left))
    matrix, size = sub(larger, smaller), reader.unknown_size()
    name = "positive semidefinite" if op.endswith("eq") else "positive definite"
    return all_of(Member(matrix, drafts.space(size, size)), Property(name, (matrix,)))
