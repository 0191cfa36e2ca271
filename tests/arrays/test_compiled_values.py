"""Derivatives, complex numbers and values at the edge of the floats, against values from elsewhere."""

import math

import array_api_strict as strict
import mpmath
import numpy as np
import pytest

from derivations import DerivationsError, to_numpy

RNG = np.random.default_rng(0)
X, Y, A, W = RNG.normal(size=4), RNG.normal(size=4), RNG.normal(size=(4, 4)), RNG.normal(size=(4, 4))
Z, C = X + 1j * Y, A + 1j * W
SHAPES = [r"A \in \mathbb{R}^{n \times n}", r"x, y \in \mathbb{R}^n"]
COMPLEX = [r"C \in \mathbb{C}^{n \times n}", r"z \in \mathbb{C}^n"]
P = np.exp(X) / np.exp(X).sum()
SOFTMAX = r"p_i := \frac{e^{x_i}}{\sum_{k=1}^n e^{x_k}}"
BY_X = r"\frac{\partial}{\partial x_j}"

DERIVATIVES = [
    (r"\frac{d}{dt} t^3 \sin t", [], [X], 3 * X**2 * np.sin(X) + X**3 * np.cos(X)),
    (r"\frac{d^2}{dt^2} e^{a t}", [], [2.0, X], 4 * np.exp(2 * X)),
    (r"\nabla_x (x^\top A x)", SHAPES, [A, X], (A + A.T) @ X),
    (r"\nabla_A \|A x - y\|^2", SHAPES, [A, X, Y], 2 * np.outer(A @ X - Y, X)),
    (r"\nabla_A \log \det (A^\top A)", SHAPES, [A], 2 * np.linalg.inv(A).T),
    (
        r"\nabla_A (x^\top A^{-1} y)",
        SHAPES,
        [A, X, Y],
        -np.outer(np.linalg.solve(A.T, X), np.linalg.solve(A, Y)),
    ),
    (r"\frac{\partial (A x)}{\partial x}", SHAPES, [A, X], A),
    (r"\frac{\partial p_i}{\partial x_j}", [SOFTMAX], [X], np.diag(P) - np.outer(P, P)),
    (BY_X + r"\sum_{i=1}^n y_i \log p_i", [SOFTMAX], [X, Y], Y - P * Y.sum()),
    (BY_X + r"\sum_{i=1}^n \max(0, x_i)", [], [[-1, 0, 2]], [0, np.nan, 1]),
    (BY_X + r"\prod_{i=1}^n x_i", [], [[2, 0, 3]], [0, 6, 0]),
    (BY_X + r"\max_{1 \le i \le n} x_i", [], [[1, 5, 2]], [0, 1, 0]),
    (BY_X + r"\max_{1 \le i \le n} x_i", [], [[1, 5, 5]], [np.nan] * 3),
    (r"f'(t)", [r"f(u) := u^3"], [2.0], 12),
    (r"\frac{d}{da} f'(t)", [r"f(u) := a u^3"], [5.0, 2.0], 12),
    (r"\frac{d}{dt} f(2t)", [r"f(u) := u^3"], [1.0], 24),
]
COMPLEXES = [
    (r"z \bar{z} + \operatorname{Im} z", [r"z \in \mathbb{C}"], [Z], abs(Z) ** 2 + Y),
    (r"\sqrt{z} + \arg z", [r"z \in \mathbb{C}"], [-4.0], 2j + np.pi),
    (r"z^H C z", COMPLEX, [C, Z], Z.conj() @ C @ Z),
    (r"\|C z\|^2", COMPLEX, [C, Z], np.linalg.norm(C @ Z) ** 2),
    (r"\prod_{k=1}^n (x_k + \mathrm{i} y_k)", [], [X, Y], Z.prod()),
    (r"\log e^{z}", [r"z \in \mathbb{C}"], [4j], (4 - 2 * np.pi) * 1j),
    (r"F_k = \sum_{m=0}^{N-1} x_m e^{-2 \pi i k m / N}", [r"0 \le k \le N - 1"], [X], np.fft.fft(X)),
    (r"\frac{d}{dt} |1 + e^{i t}|", [], [1.0], -math.sin(0.5)),
]
EXPONENTIALS = [
    (r"\frac{e^x - e^{-x}}{e^x + e^{-x}}", [], [[-1000, 0.5, 1000]], [-1, math.tanh(0.5), 1]),
    (r"\frac{e^x}{1 + e^y}", [], [700, 720], math.exp(-20)),
    (r"\frac{e^x}{e^y}", [], [-740, -741], math.e),
    (r"\log(1 + e^x + e^{2x})", [], [1000], 2000),
    (r"\log \cosh x", [], [-1000], 1000 - math.log(2)),
    (r"\frac{\sinh x}{\cosh y}", [], [-1000, 1001], -1 / math.e),
    (r"\log \sum_{k=1}^n w_k e^{z_k}", [], [[1, 2], [1000, 1000]], 1000 + math.log(3)),
    (r"\frac{\sum_{k=1}^n v_k e^{z_k}}{\sum_{k=1}^n e^{z_k}}", [], [[1, 3], [-2000, -2000]], 2),
    (r"\frac{a_i}{S}", [r"a_i := e^{z_i}", r"S := \sum_{k=1}^n a_k"], [[900, 900]], [0.5, 0.5]),
    (r"\frac{d}{dx} \frac{1}{1 + e^{-x}}", [], [[-600, 0, -1000]], [math.exp(-600), 0.25, 0]),
    (r"\frac{d}{dx} \log(1 + e^x)", [], [1000], 1),
    (BY_X + r"\log \sum_{k=1}^n e^{x_k}", [], [[1000, 1000]], [0.5, 0.5]),
    (r"\log \prod_{k=1}^n p_k", [], [[0.1] * 1000], -1000 * math.log(10)),
    (r"\frac{e^z}{1 + e^z}", [r"z \in \mathbb{C}"], [1000 + 1j], 1),
]
FACTORS = [
    (r"\log \sum_{k=1}^n w_k e^{z_k}", [], [[0, 2], [1000, 0]], math.log(2)),
    (r"\frac{a b}{c d}", [], [1e200, -1e200, 1e300, 1e99], -10),
    (r"a b c", [], [1e-200, 1e-200, 1e300], 1e-100),
    (r"a e^x", [], [[0, 1e-300], 1000], [0, float(mpmath.exp(1000) / 10**300)]),
    (r"\sqrt{a^2 + b^2}", [], [3e200, 4e200], 5e200),
    (r"\frac{x^\top y}{\|x\| \|y\|}", SHAPES, [[3e-200, 4e-200], [1e200, 0]], 0.6),
    (r"\prod_{k=1}^n x_k", [], [[1e200, -1e200, 1e-200, 1e-200]], -1),
    (r"\left(\prod_{k=1}^n x_k\right)^{1/n}", [], [[50.0] * 1000], 50),
    (r"\frac{a!}{b!}", [], [170, 171], 1 / 171),
    (r"\frac{\Gamma(a)}{\Gamma(b)}", [], [-200.5, -201.5], -201.5),
    (
        r"\frac{\lambda^k e^{-\lambda}}{k!}",
        [],
        [1000, 1000],
        float(mpmath.mpf(1000) ** 1000 / mpmath.e**1000 / mpmath.factorial(1000)),
    ),
    (r"\binom{a}{b} p^b (1-p)^{a-b}", [], [2000, 1000, 0.5], math.comb(2000, 1000) / 2**2000),
    (r"e^{-x} \sum_{k=0}^n \frac{x^k}{k!}", [], [1200, 800], 1),
    (r"\frac{e^x}{y}", [], [1000, [1, 0, -1]], [np.inf, np.inf, -np.inf]),
    (r"\log(e^x - e^y)", [], [1000, 1001], np.nan),
]


@pytest.mark.parametrize(
    ("formula", "assume", "given", "wanted"), DERIVATIVES + COMPLEXES + EXPONENTIALS + FACTORS
)
def test_numpy(formula, assume, given, wanted):
    np.testing.assert_allclose(to_numpy(formula, assume)(*given), wanted, rtol=1e-10)


@pytest.mark.parametrize(("formula", "assume", "given", "wanted"), DERIVATIVES + COMPLEXES + EXPONENTIALS)
def test_the_array_api(formula, assume, given, wanted):
    found = to_numpy(formula, assume, target="array_api")(*map(strict.asarray, given))
    np.testing.assert_allclose(np.from_dlpack(found), wanted, rtol=1e-10)


def test_ordinary_inputs_run_only_the_plain_source():
    function = to_numpy(r"\frac{e^x - e^{-x}}{e^x + e^{-x}}")
    ordinary = function(X)
    assert "scaled_source" not in vars(function)
    assert function([*X, 1000]).tolist() == [*ordinary, 1]


def test_the_precision_and_the_device_are_the_arguments():
    formula = r"\frac{\sqrt{2} e^{x_i}}{1 + \sum_{k=1}^n k e^{x_k}}"
    assert to_numpy(r"\frac{e^x}{1 + e^x}")(np.float32([100])).dtype == "f"
    x = strict.asarray([100, 100], dtype=strict.float32, device=strict.Device("device1"))
    found = to_numpy(formula, target="array_api")(x)
    assert (found.dtype, found.device) == (x.dtype, x.device)
    assert float(found[0]) == pytest.approx(2**0.5 / 3, rel=1e-4)


def test_what_cannot_be_done_is_said():
    with pytest.raises(TypeError, match="declare it"):
        to_numpy("x^2")(1j)
    with pytest.raises(DerivationsError, match="the array API has no"):
        to_numpy("x!", target="array_api")
    with pytest.raises(ValueError, match="the target must be"):
        to_numpy("x", target="torch")
