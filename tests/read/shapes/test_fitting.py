"""The shapes that the letters of a claim get."""

import pytest

from derivations.errors import ShapeError
from derivations.read.claims import read_claim
from derivations.terms.build import TWO, ZERO
from derivations.terms.nodes import Identity, Sym

from ..formulas import VECTORS, term

n = Sym("n")


def test_undeclared_matrices_get_the_most_general_shapes():
    a, b = read_claim(r"\operatorname{tr}(AB) = 0").statement.left.args[0].args
    assert a.shape == b.shape[::-1]
    assert a.shape[0] is not a.shape[1]


def test_a_lower_case_coefficient_of_a_matrix_is_a_scalar_on_condition():
    assert read_claim(r"\det(cA) = 0", VECTORS).conditions == ("$c$ is a scalar",)
    assert read_claim(r"\det(cA) = 0", [*VECTORS, "c > 0"]).conditions == ()
    assert read_claim(r"\det(CA) = 0", VECTORS).statement.left.args[0].args[0].shape == (n, n)


def test_the_parameter_of_a_function_is_not_the_vector_of_that_name():
    claim = read_claim(r"\sigma(x^T y) > 0", [*VECTORS, r"\sigma(x) := \frac{1}{1 + e^{-x}}"])
    assert claim.premises[0].statement.name.args[0].shape is None


def test_stated_shapes_that_do_not_fit_are_named():
    with pytest.raises(ShapeError, match=r"\$A\$ is m×n, but \$B\$ is n×m"):
        read_claim("A + B = 0", [r"A \in \mathbb{R}^{m \times n}", r"B \in \mathbb{R}^{n \times m}"])
    with pytest.raises(ShapeError, match=r"n \+ 1"):
        read_claim(r"(x_0, x_1, \ldots, x_n) \in \mathbb{R}^{1 \times n}")


def test_zero_fits_every_shape():
    assert read_claim(r"Ax = \mathbf{0}", VECTORS).statement.right is ZERO


def test_the_blocks_of_an_identity_take_their_sizes_from_the_other_side():
    left, right = (rf"\begin{{bmatrix}} {a} & 0 \\ 0 & {d} \end{{bmatrix}}" for a, d in ("AD", "II"))
    claim = read_claim(f"{left} = {right}", [*VECTORS, r"D \in \mathbb{R}^{m \times m}"])
    assert claim.statement.right.rows == ((Identity(n), ZERO), (ZERO, Identity(Sym("m"))))


def test_a_function_has_the_shape_of_its_definition():
    assert term("R(a)", r"R(t) := \begin{pmatrix} \cos t & 0 \\ 0 & 1 \end{pmatrix}").shape == (TWO, TWO)
