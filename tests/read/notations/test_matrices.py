"""Matrices that are written out, their parts and their products."""

from derivations.terms.build import ONE
from derivations.terms.nodes import Sym
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of

from ..formulas import term

n = Sym("n")


def test_a_matrix_with_ellipses_has_its_general_entry():
    rows = r"a_{11} & \cdots & a_{1n} \\ \vdots & \ddots & \vdots \\ a_{m1} & \cdots & a_{mn}"
    table = term(rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}")
    assert (table.body, table.shape) == (Sym("a", (table.row, table.column)), (Sym("m"), n))


def test_a_column_and_a_row_have_their_shapes():
    matrix = r"A \in \mathbb{R}^{m \times n}"
    assert shape_of(term("A_{:,j}", matrix)) == (Sym("m"), ONE)
    assert shape_of(term(r"A_{i \cdot}", matrix)) == (ONE, n)


def test_a_cross_product_has_three_entries():
    product = term(r"a \times b", r"a, b \in \mathbb{R}^3")
    assert latex(product.rows[0][0]) == "a_2 b_3 - a_3 b_2"
