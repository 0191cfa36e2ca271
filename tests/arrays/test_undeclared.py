import numpy as np
import pytest

from derivations import DerivationsError, assert_implements, to_numpy

M, v = np.array([[1.0, 2.0], [3.0, 5.0]]), np.array([1.0, -2.0])
LAYER = "y = W x + b"


@pytest.mark.parametrize(
    ("formula", "assume", "arguments"),
    [
        (LAYER, [], {"W": M, "x": v, "b": v}),
        ("w x", [], {"w": M, "x": M}),
        (r"\frac{1}{1 + e^{-z}}", ["z := W x"], {"W": M, "x": v}),
        (r"W \tanh(x)", [], {"W": M, "x": v}),
        ("A^{-1} b", [], {"A": M, "b": v}),
        ("A^2", [], {"A": M}),
        (r"|\Sigma|", [], {"Sigma": M}),
        (r"w \cdot x + b", [], {"w": v, "x": v, "b": 1}),
    ],
)
def test_arrays_that_may_be_matrices_need_shapes(formula, assume, arguments):
    with pytest.raises(DerivationsError, match="Add shapes to assume"):
        to_numpy(formula, assume)(**arguments)


@pytest.mark.parametrize(
    ("formula", "assume", "arguments", "expected"),
    [
        (LAYER, [r"W \in \mathbb{R}^{m \times n}"], {"W": M, "x": v, "b": v}, M @ v + v),
        (LAYER, [r"W \in \mathbb{R}"], {"W": M, "x": v, "b": v}, M * v + v),
        (LAYER, [], {"W": 2, "x": M, "b": v}, 2 * M + v),
        (r"\max(0, 1 - y z)", [], {"y": v, "z": -v}, 1 + v * v),
        (r"x \tanh x + x^2", [], {"x": M}, M * np.tanh(M) + M**2),
        (r"T^2 x", ["T > 0"], {"T": M, "x": v}, M**2 * v),
    ],
)
def test_arrays_with_one_meaning_are_taken(formula, assume, arguments, expected):
    np.testing.assert_allclose(to_numpy(formula, assume)(**arguments), expected)


@pytest.mark.parametrize(
    ("function", "formula"),
    [
        (lambda W, x, b: W @ x + b, LAYER),
        (lambda W, x, b: W * x + b, LAYER),
        (lambda A, B: np.dot(B, A), "A B"),
        (lambda w, x: w @ x, r"w \cdot x"),
        (np.linalg.solve, "A^{-1} b"),
    ],
)
def test_a_function_of_matrices_is_not_tested_on_numbers(function, formula):
    with pytest.raises(DerivationsError, match="Add shapes to assume"):
        assert_implements(function, formula)


def test_numbers_and_declared_matrices_are_tested():
    shapes = [r"W \in \mathbb{R}^{n \times n}"]
    assert assert_implements(lambda V, R: V**2 / R, r"\frac{V^2}{R}").passed
    assert assert_implements(lambda W, x, b: W * x + b, LAYER, [r"W \in \mathbb{R}"]).passed
    assert assert_implements(lambda W, x, b: W @ x + b, LAYER, shapes).passed
    with pytest.raises(AssertionError):
        assert_implements(lambda W, x, b: x @ W + b, LAYER, shapes)
