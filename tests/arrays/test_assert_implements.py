import math

import numpy as np
import pytest
import sympy as sp

from derivations import DerivationsError, assert_implements
from derivations.arrays.implements import compare

PRODUCT = r"y_i = \sum_{j=1}^n W_{ij} x_j", [r"1 \le i \le n"]
DIFFERENCES = r"\sum_{i=1}^{n-1} (x_{i+1} - x_i)^2", []
VARIANCE = r"\frac{1}{n-1} \sum_{i=1}^n (x_i - \bar{x})^2", [r"\bar{x} := \frac1n \sum_{i=1}^n x_i"]
ROW_SUMS = r"\sum_{j=1}^n A_{ij}", []
SOFTMAX = r"\frac{e^{z_i}}{\sum_{k=1}^n e^{z_k}}", []
STEP = r"\begin{cases} 1 & a > 0 \\ 0 & a \le 0 \end{cases}", []
FIELD = r"\sum_{j=1}^n s_{ij} x_j", ["s_{ij} = s_{ji}"]
GRADIENT = r"\nabla_x (x^\top A x)", [r"A \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"]
SOLVE = r"A^{-1} b", [r"A \in \mathbb{R}^{n \times n}", r"b \in \mathbb{R}^n"]
ENTROPY = r"-\sum_{i=1}^n p_i \log p_i", ["p_i > 0", r"\sum_{i=1}^n p_i = 1"]
NORMAL = r"(X^\top X)^{-1} X^\top y", [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n"]
HINGE = r"\max(0, 1 - y z)", [r"y \in \{-1, 1\}"]


def softmax(z):
    weights = np.exp(z - z.max())
    return weights / weights.sum()


CASES = {
    "transpose": (PRODUCT, lambda W, x: W @ x, lambda W, x: W.T @ x),
    "off by one": (DIFFERENCES, lambda x: np.sum(np.diff(x) ** 2), lambda x: np.sum(np.diff(x[:-1]) ** 2)),
    "n for n - 1": (VARIANCE, lambda x: x.var(ddof=1), lambda x: x.var()),
    "axis": (ROW_SUMS, lambda A: A.sum(axis=1), lambda A: A.sum(axis=0)),
    "overflow": (SOFTMAX, softmax, lambda z: np.exp(z) / np.exp(z).sum()),
    "tie": (STEP, lambda a: a > 0, lambda a: a >= 0),
    "index from 1": (FIELD, lambda s, x, i: s[:, i] @ x, lambda s, x, i: s[i - 1] @ x),
    "gradient": (GRADIENT, lambda A, x: (A + A.T) @ x, lambda A, x: 2 * A @ x),
    "inverse": (SOLVE, np.linalg.solve, lambda A, b: np.linalg.solve(A.T, b)),
    "base": (ENTROPY, lambda p: -p @ np.log(p / p.sum()), lambda p: -p @ np.log2(p)),
    "label": (
        HINGE,
        lambda y, z: max(0, 1 - z if y == 1 else 1 + z),
        lambda y, z: 1 - z if y == 1 else 1 + z,
    ),
    "named": (
        (r"\operatorname{softmax}(z)_i = \frac{e^{z_i}}{\sum_j e^{z_j}}", []),
        softmax,
        lambda z: softmax(-z),
    ),
    "option": ((r"d_i = x_{i+1} - x_i", []), np.diff, lambda x: -np.diff(x)),
    "integers": ((r"\binom{n}{k}", [r"n, k \in \mathbb{N}"]), math.comb, math.perm),
    "ill-conditioned": (NORMAL, lambda X, y: np.linalg.solve(X.T @ X, y @ X), lambda X, y: y @ X),
    "tiny": ((r"10^{-12} x", []), lambda x: x / 1e12, lambda x: x / 2e12),
}


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("name", CASES)
def test_right_code_passes_and_the_planted_bug_is_caught(name, dtype):
    (formula, assume), right, wrong = CASES[name]
    assert assert_implements(right, formula, assume, dtype=dtype).cases > 5
    with pytest.raises(AssertionError, match="expected"):
        assert_implements(wrong, formula, assume, dtype=dtype)


def test_the_tolerance_follows_the_type_of_the_result():
    assert compare(lambda z: softmax(z.astype(np.float32)), *SOFTMAX).passed
    assert not compare(lambda z: softmax(z) * (1 + 1e-8), *SOFTMAX).passed


def test_a_failure_is_small_and_can_be_pasted():
    def variance(x):
        return x.var()

    failure = compare(variance, *VARIANCE)
    assert failure.sizes == "n = 2"
    x = eval(failure.call, {"np": np, "variance": lambda x: x})
    assert set(np.abs(x)) <= {0, 1, 2}
    assert (failure.got, failure.expected) == (str(x.var()), str(x.var(ddof=1)))
    assert failure.call in str(failure)


def test_large_inputs_can_be_left_out():
    naive = CASES["overflow"][2]
    assert "extremes=False" in str(compare(naive, *SOFTMAX))
    assert compare(naive, *SOFTMAX, extremes=False).passed


def test_all_sizes_from_1_up_are_tried_on_each_axis():
    shapes = set()
    assert_implements(lambda A: shapes.add(A.shape) or A.sum(axis=1), *ROW_SUMS)
    assert {rows for rows, _ in shapes} >= set(range(1, 8)) <= {columns for _, columns in shapes}
    assert any(rows != columns for rows, columns in shapes)


def test_parameters_are_matched_to_symbols():
    formula = r"\lambda \sum_{k=1}^n w_k x_k^2"
    assert compare(lambda X, lam, weights: lam * weights @ X**2, formula).passed
    assert compare(lambda a, b, c: a * b @ c**2, formula, inputs={"a": r"\lambda", "b": "w", "c": "x"}).passed
    assert compare(np.tanh, r"\tanh z").passed
    with pytest.raises(
        DerivationsError, match="expects for a, b, c: the formula's symbols are lambda_, n, w, x"
    ):
        compare(lambda a, b, c: 0, formula)


def test_a_sympy_formula_is_held_in_the_same_way():
    x, (k, n) = sp.IndexedBase("x"), sp.symbols("k n")
    assert compare(lambda x: np.arange(len(x)) @ x, sp.Sum(k * x[k], (k, 0, n))).passed
    assert not compare(lambda x: np.arange(len(x)) @ x, sp.Sum(k * x[k], (k, 1, n))).passed


def test_writing_into_an_argument_must_be_allowed():
    def doubled(x):
        x *= 2
        return x

    def doubling(x):
        x *= 2

    assert "changes its argument x" in compare(doubled, "2 x_i").message
    assert compare(doubled, "2 x_i", in_place="x").passed
    assert compare(doubling, "2 x_i", in_place="x").passed
    assert not compare(doubling, "3 x_i", in_place="x").passed


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x[1], "IndexError"),
        (lambda x: None, "does not return real numbers"),
        (lambda x: x, r"returns the shape (2,), not ()"),
        (lambda: 0, "also holds x"),
    ],
)
def test_other_faults_are_explained(function, message):
    assert message in str(compare(function, r"\sum_{i=1}^n x_i"))


def test_contradictory_premises_pass_nothing():
    with pytest.raises(DerivationsError):
        assert_implements(lambda a: a, "a", ["a > 0", "a < 0"])
