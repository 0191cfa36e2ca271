"""The evaluator's numbers against SymPy's and NumPy's, and its samples against their premises."""

import random

import numpy as np
import pytest
import sympy

from derivations.errors import UnsupportedError
from derivations.evaluate import Grid, samples, smallest_failure
from derivations.read.claims import read_claim, read_expression
from derivations.terms.build import ONE, TRUE, add, fn, mul, num, power
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Derivative, Rel, Sym

X, I, N = Sym("x"), Sym("i"), Sym("n")  # noqa: E741
FUNCTIONS = ["exp", "sin", "cos", "atan", "tanh", "sinh", "cosh", "erf", "asinh", "log", "gamma", "tan"]


def random_formula(rng, depth):
    """The same function of x as a term and in SymPy."""
    if not depth:
        constant = rng.randint(1, 3)
        return mul(num(constant), X), constant * sympy.Symbol("x")
    (a, p), (b, q) = random_formula(rng, depth - 1), random_formula(rng, 0)
    name, exponent = rng.choice(FUNCTIONS), rng.choice([-2, -1, 2, 3])
    applied = fn(name, a), getattr(sympy, name)(p)
    return rng.choice(
        [applied, applied, (add(a, b), p + q), (mul(a, b), p * q), (power(a, exponent), p**exponent)]
    )


@pytest.mark.parametrize("seed", range(20))
def test_derivatives_agree_with_sympy(seed):
    term, formula = random_formula(random.Random(seed), 2)
    x = sympy.Symbol("x")
    premises = (Premise(Rel(">", X, num(0)), ""), Premise(Rel("<", mul(num(4), X), ONE), ""))
    grids = [Grid(X), Grid(term), Grid(Derivative(term, X)), Grid(Derivative(Derivative(term, X), X))]
    for at, *values in samples(Claim(TRUE, premises), grids, extremes=False)[:3]:
        expected = [formula.diff(x, k).evalf(30, subs={x: sympy.Rational(at)}) for k in range(3)]
        assert values == pytest.approx([float(value) for value in expected], rel=1e-9)


def matrix_samples(formula, *assume):
    term, claim = read_expression(formula, [r"A \in \mathbb{R}^{n \times n}", *assume])
    points = samples(claim, [Grid(Sym("A", (), (N, N))), Grid(term)], extremes=False)
    assert {len(a) for a, _ in points} == set(range(1, 8))
    return [(np.array(a, float), np.array(value, float)) for a, value in points]


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        (r"A^{-2} A^\top", lambda a: np.linalg.matrix_power(a, -2) @ a.T),
        (r"\det(A) + \operatorname{tr}(A^3)", lambda a: np.linalg.det(a) + np.trace(a @ a @ a)),
        (r"A \otimes A^\top", lambda a: np.kron(a, a.T)),
        (r"\nabla_A \operatorname{tr}(A^{-1})", lambda a: -np.linalg.inv(a @ a).T),
    ],
)
def test_matrices_agree_with_numpy(formula, code):
    for a, value in matrix_samples(formula):
        np.testing.assert_allclose(value, code(a), rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize(
    ("premise", "holds"),
    [
        (r"A^\top = -A", lambda a: np.allclose(a.T, -a)),
        (r"A^\top A = I", lambda a: np.allclose(a.T @ a, np.eye(len(a)))),
        (r"A^2 = A", lambda a: np.allclose(a @ a, a)),
        (r"A^2 = I", lambda a: np.allclose(a @ a, np.eye(len(a)))),
        (r"A \succ 0", lambda a: np.allclose(a.T, a) and np.linalg.eigvalsh(a).min() > 0),
    ],
)
def test_structured_matrices_have_their_structure(premise, holds):
    matrices = [a for a, _ in matrix_samples("A", premise)]
    assert all(map(holds, matrices))
    assert any(np.abs(np.triu(a, 1)).sum() > 0 for a in matrices)


def vector(name):
    return Grid(Sym(name, (I,)), ((I, ONE, N),))


def test_samples_satisfy_their_premises():
    claim = read_claim(r"\sum_{i=1}^n p_i = 1", ["p_i > 0", r"\sum_{i=1}^n p_i = 1"])
    points = [p for (p,) in samples(claim, [vector("p")])]
    assert {len(p) for p in points} == set(range(1, 8))
    assert all(min(p) > 0 and sum(p) == pytest.approx(1) for p in points)


def test_a_failure_shrinks_to_the_smallest_input():
    term, claim = read_expression(r"\sum_{i=1}^n x_i")
    grids = [vector("x"), Grid(term)]
    assert smallest_failure(claim, grids, lambda point: sum(point[0][:2]) != point[1]) == [[0, 0, 1], 1]
    assert smallest_failure(claim, grids, lambda point: sum(point[0]) != point[1]) is None


def test_conflicting_premises_give_no_samples():
    with pytest.raises(UnsupportedError, match="contradict"):
        samples(read_claim("x = x", ["x > 1", "x < 0"]), [Grid(X)])
