"""Compiled code loses no digits that the formula keeps, and no pole leaks from a term that is left out."""

import math
import random
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from derivations import assert_implements, to_numpy

DISTANCES = r"D_{ij} = \sqrt{\sum_{k=1}^d (x_{ik} - x_{jk})^2}"


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("shape", [(1, 1), (40, 7), (3, 1000)])
def test_distances_are_right_on_the_diagonal_and_far_from_zero(shape, offset):
    x = offset + np.random.default_rng(0).normal(size=shape)
    np.testing.assert_allclose(to_numpy(DISTANCES)(x), np.linalg.norm(x[:, None] - x, axis=2), rtol=1e-13)


def exact(array):
    return np.vectorize(Fraction)(array)


@pytest.mark.parametrize(
    ("formula", "reference"),
    [
        (r"\sum_{i=1}^n \sum_{j=1}^n (x_i - y_j)", lambda x, y: (x[:, None] - y).sum()),
        (r"\sum_{i=1}^n \sum_{j=1}^n (x_i - y_j)^2", lambda x, y: ((x[:, None] - y) ** 2).sum()),
        (r"\sum_{i=1}^n \sum_{j=1}^i y_j (x_i - x_j)", lambda x, y: np.tril(y * (x[:, None] - x)).sum()),
        (r"\sum_{i=1}^n y_i \sum_{j=1}^n (x_i - x_j)^3", lambda x, y: y @ ((x[:, None] - x) ** 3).sum(1)),
    ],
)
def test_a_difference_is_taken_before_it_is_summed(formula, reference):
    x, y = 1e12 + np.random.default_rng(0).normal(size=(2, 60))
    y = y - 1e12 if "y_j)" not in formula else y
    assert to_numpy(formula)(x, y) == pytest.approx(float(reference(exact(x), exact(y))), rel=1e-11)


def test_a_term_that_is_left_out_is_never_added():
    assert to_numpy(r"\sum_{j=1, j \ne i}^n x_j")([1, 1e30, 2])[1] == 3
    assert to_numpy(r"c_i = \sum_{j=i}^n x_j", [r"1 \le i \le n"])([1e30, 1, 2])[1] == 3


def test_an_inner_sum_is_taken_first():
    shapes = [r"A \in \mathbb{R}^{n \times m}", r"B \in \mathbb{R}^{m \times p}"]
    A, B = [[1e8, 1e8 + 1], [1e8 + 2, 1e8]], [[1, 1], [-1, -1]]
    assert to_numpy(r"\|2 A B\|^2", shapes)(A, B) == 40


@pytest.mark.parametrize(
    ("formula", "share", "arguments"),
    [
        (r"\log p", r"\frac{e^a}{e^a + e^b}", (630, 600)),
        (r"\log(1 - p)", r"\frac{e^a}{e^a + e^b}", (600, 630)),
        (r"\log(1 - p)", r"\frac{1}{1 + e^{-z}}", (-30,)),
    ],
)
def test_the_logarithm_of_a_share_near_one_keeps_its_digits(formula, share, arguments):
    assert to_numpy(formula, [f"p := {share}"])(*arguments) == pytest.approx(-math.exp(-30), rel=1e-12, abs=0)


def test_log_softmax_does_not_depend_on_an_offset():
    function = to_numpy(r"\log p_i", [r"p_i := \frac{e^{z_i}}{\sum_{k=1}^n e^{z_k}}"])
    np.testing.assert_allclose(function([1e12, 1e12 + 1]), function([0, 1]), rtol=1e-14)


@pytest.mark.parametrize(
    "formula",
    [
        DISTANCES,
        r"\sum_{k=1}^d |x_{ik} - x_{jk}|",
        r"\sum_{i=1}^n \sum_{j=1}^n e^{-\sum_{k=1}^d (x_{ik} - x_{jk})^2}",
    ],
)
def test_no_array_of_three_axes_is_held(formula):
    function, x = to_numpy(formula), np.ones((100, 100), "f")
    assert function(x).dtype == "f"
    tracemalloc.start()
    function(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * x.nbytes


@pytest.mark.parametrize(
    "formula",
    [
        r"\sum_{i=1}^n x_i + \sum_{i=1}^n \sum_{j=1}^{i-1} \frac{x_j}{i-1}",
        r"\sum_{i=1}^n \sum_{j=1, j \ne i}^n \frac{x_j}{n-1}",
        r"\sum_{i=1}^n \sum_{j=2}^n \frac{x_j}{x_i - x_1 + n - 1}",
        r"x_1 + \sum_{i=2}^n (x_i + \frac{1}{n-1} + (n-1)^{-3} + (n-2)^{1/3})",
        r"c_i = \sum_{j=1}^i \frac{x_j}{(i-j)!}",
        r"\sum_{i=1}^n x_i + \sum_{i=2}^n \max_{2 \le j \le n} x_j",
        r"\sum_{i=1}^n \binom{1-i}{1-i} x_i",
        r"\log(30^{20 n}) \sum_{i=1}^n x_i + \log 100000000000000000000",
    ],
)
def test_a_pole_that_is_left_out_does_no_harm(formula):
    assert assert_implements(to_numpy(formula), formula, extremes=False).cases > 5


def test_a_pole_that_is_summed_still_shows():
    assert not np.isfinite(to_numpy(r"\sum_{i=1}^n \sum_{j=1}^{i} \frac{x_j}{i-1}")([1, 2]))


def random_sum(rng, scope, depth):
    """Nested sums and products, whose summands have poles just where the ranges and gaps leave them out."""
    new, old = "ijkl"[len(scope)], rng.choice(scope or ["1"])
    limits, distance = rng.choice(
        [
            (f"_{{{new}=1}}^n", "n"),
            (f"_{{{new}=2}}^n", "n-1"),
            (f"_{{{new}=1}}^{{{old}}}", f"{old}-{new}+1"),
            (f"_{{{new}=2}}^{{{old}}}", f"{old}-1"),
            (f"_{{{new}={old}+1}}^n", f"n-{old}"),
            (rf"_{{{new}=1, {new} \ne {old}}}^n", rng.choice(["n-1", f"({new}-{old})^2"])),
        ]
    )
    scope = [*scope, new]
    a, b, c = (rng.choice(scope) for _ in range(3))
    plain = [f"x_{a}", f"(x_{new} - x_{a})^2", f"|s_{{{a}{new}}} - s_{{{b}{c}}}|", rf"\delta_{{{a}{b}}}", "a"]
    poles = [rf"\frac{{1}}{{{distance}}}", rf"\log({distance})", rf"\Gamma({distance})"]
    factors = [rng.choice(plain), rng.choice(poles + plain)]
    if depth:
        inner = random_sum(rng, scope, depth - 1)
        factors[rng.randrange(2) :] = rng.choice([[inner], [factors[1], inner], [f"({inner})^2"]])
    body = rng.choice([r" \cdot ", r" \cdot ", " + "]).join(factors)
    return rf"\{'prod' if not depth and rng.random() < 0.15 else 'sum'}{limits} ({body})"


@pytest.mark.parametrize("seed", range(40))
def test_random_sums_with_hidden_poles_agree_with_the_evaluator(seed, monkeypatch):
    monkeypatch.setattr("derivations.arrays.compiler.blocks._ENTRIES", 6)
    rng, free = random.Random(seed), ["i"] * (seed % 2)
    formula = "c_i = " * len(free) + r"\sum_{m=1}^n x_m + " + random_sum(rng, free, rng.choice([1, 1, 2]))
    assume = [r"1 \le i \le n"] * len(free)
    assert assert_implements(to_numpy(formula, assume), formula, assume, extremes=False).cases > 5
