"""Ways in which real code is wrong, each beside the code that is right."""

import math

import numpy as np
import pytest
from scipy import special

from derivations.arrays.implements import compare

MEAN = r"\mu = \frac1n \sum_{j=1}^n x_j"
VARIANCE = r"v = \frac1n \sum_{j=1}^n (x_j - \mu)^2"
SOFTMAX = r"\frac{e^{z_i}}{\sum_{k=1}^n e^{z_k}}"
CROSS_ENTROPY = r"-\frac1N \sum_{i=1}^N \log \frac{e^{z_{i, y_i}}}{\sum_{c=1}^C e^{z_{ic}}}"
LIMIT = 250.0


def blocks(x, size, stop):
    return sum(x[start : start + size].sum() for start in range(0, stop, size))


def tiled(A, B, keeps):
    product = np.zeros((len(A), B.shape[1]))
    for k in range(0, len(B), 64):
        product = keeps * product + A[:, k : k + 64] @ B[k : k + 64]
    return product


def softmax(z, axis=-1, floor=-np.inf):
    weights = np.exp(z - np.maximum(z.max(axis=-1, keepdims=True), floor))
    return weights / weights.sum(axis=axis, keepdims=True)


def shifting_softmax(z):
    z -= z.max()
    return softmax(z)


def cross_entropy(z, y):
    return -special.log_softmax(z, axis=1)[np.arange(len(y)), y].mean()


def counts(y, C, add):
    found = np.zeros(C)
    if add:
        np.add.at(found, y, 1)
    else:
        found[y] += 1
    return found


def capped(x):
    return min(x, LIMIT)


def cached_norm(x, cache={}):  # noqa: B006
    return x / cache.setdefault(x.shape, np.linalg.norm(x))


def distances(x, floor):
    squares = (x**2).sum(1)
    return np.sqrt(np.maximum(squares[:, None] + squares - 2 * x @ x.T, floor))


def rewards_to_go(r, gamma):
    found = r.copy()
    for t in reversed(range(len(r) - 1)):
        found[t] += gamma * found[t + 1]
    return found


def case(formula, right, *wrong, assume=(), **options):
    return formula, assume, options, right, wrong


CASES = {
    "last block": case(
        r"\sum_{i=1}^n x_i",
        lambda x: blocks(x, 32, len(x)),
        lambda x: blocks(x, 32, max(len(x) // 32 * 32, 1)),
        lambda x: x[:1024].sum(),
        lambda x: x.sum() if len(x) % 64 else x[:-1].sum(),
        lambda x: x[:5000].sum(),
    ),
    "tiles": case(
        "A B",
        lambda A, B: tiled(A, B, 1),
        lambda A, B: tiled(A, B, 0),
        assume=[r"A \in \mathbb{R}^{m \times k}", r"B \in \mathbb{R}^{k \times n}"],
    ),
    "own constant": case(
        "2 x",
        lambda x: x + x if 17 < x < 17.5 else 2 * x,
        lambda x: 0 if 17 < x < 17.5 else 2 * x,
        lambda x: 0 if x == 0.3 else 2 * x,
        lambda x: 2 * capped(x),
        lambda x: 2 * min(x, 1e6),
    ),
    "two conditions": case(
        "x y + z",
        lambda x, y, z: y * x + z if x > 17 and y < -40 else x * y + z,
        lambda x, y, z: 0 if x == 17 and z == -40 else x * y + z,
        lambda x, y, z: 0 if 17 < y < 17.5 and -6.5 < z < -6 else x * y + z,
        lambda x, y, z: 0 if x > LIMIT and 0.3 < y < 0.31 else x * y + z,
    ),
    "two conditions on entries": case(
        r"\sum_{i=1}^n x_i y_i",
        lambda x, y: np.where((x == 17) & (y == 40), 680, x * y).sum(),
        lambda x, y: np.where((x == 17) & (y == 40), 0, x * y).sum(),
        lambda x, y: 0 if len(x) > 50 and y.max() > 300 else x @ y,
    ),
    "short cut": case(
        r"\frac{\sum_{i=1}^n w_i x_i}{\sum_{i=1}^n w_i}",
        lambda x, w: w @ x if w.sum() == 1 else w @ x / w.sum(),
        lambda x, w: w @ x if np.isclose(w.sum(), 1) else w @ x / w.sum(),
        assume=["w_i > 0"],
    ),
    "nearly equal": case(
        r"\sum_{i=1}^n |x_i / y_i - 1|",
        lambda x, y: 0 if (x == y).all() else abs(x / y - 1).sum(),
        lambda x, y: 0 if np.allclose(x, y, atol=0) else abs(x / y - 1).sum(),
    ),
    "nearly even": case(
        r"\sum_{i=1}^{n-1} (x_{i+1} - x_i) y_i",
        lambda x, y: np.diff(x) @ y,
        lambda x, y: (
            np.diff(x)[:1].sum() * y.sum()
            if np.allclose(np.diff(x), np.diff(x)[:1], atol=0)
            else np.diff(x) @ y
        ),
    ),
    "cut-off": case(
        r"\sum_{i=1}^n (p_i - q_i)^2",
        lambda p, q: ((p - q) ** 2).sum(),
        lambda p, q: ((p - q)[p > 1e-12] ** 2).sum(),
        assume=["p_i > 0", r"\sum_{i=1}^n p_i = 1"],
    ),
    "long memory": case(
        r"y_t = x_t + \gamma y_{t-1}",
        lambda x, gamma: np.convolve(x, gamma ** np.arange(max(len(x), 100)))[: len(x)],
        lambda x, gamma: np.convolve(x, gamma ** np.arange(200))[: len(x)],
        assume=["y_0 = 0", r"0 < \gamma < 1"],
    ),
    **{
        name: case(formula, rewards_to_go, lambda r, gamma: rewards_to_go(r[::-1], gamma))
        for name, formula in {
            "sum from an index": r"G_t = \sum_{k=t}^T \gamma^{k-t} r_k",
            "sum up to what is left": r"G_t = \sum_{k=0}^{T-t} \gamma^k r_{t+k}",
        }.items()
    },
    "batch axis": case(
        SOFTMAX,
        softmax,
        lambda z: softmax(z, axis=0),
        lambda z: softmax(z, axis=None),
        lambda z: softmax(z, floor=0),
        lambda z: softmax(z, floor=z.max()),
        shifting_softmax,
        batch=True,
    ),
    "second batch axis": case(SOFTMAX, softmax, lambda z: softmax(z, axis=1), batch=True, batch_axes=2),
    "eps": case(
        r"\frac{x_i - \mu}{\sqrt{v + 10^{-8}}}",
        lambda x: (x - x.mean()) / np.sqrt(x.var() + 1e-8),
        lambda x: (x - x.mean()) / (x.std() + 1e-8),
        lambda x: (x - x.mean()) / np.sqrt(max(x.var(), 1e-8)),
        lambda x: (x - x.mean()) / np.sqrt(x.var() + 1e-9),
        lambda x: (x - x.mean()) / x.std(),
        assume=[MEAN, VARIANCE],
    ),
    "default": case(
        r"\frac{x}{|x| + \epsilon}",
        lambda x, eps=1e-5: x / (abs(x) + eps),
        lambda x, eps=1e-6: x / (abs(x) + eps),
        assume=[r"\epsilon = 10^{-5}"],
    ),
    "ignored option": case(
        r"\max(x, 0) + \alpha \min(x, 0)",
        lambda x, *, alpha=0.01: np.where(x > 0, x, alpha * x),
        lambda x, *, alpha=0.01: np.where(x > 0, x, 0.01 * x),
        lambda x, *, alpha=0.01: np.maximum(x, alpha * x),
        batch=True,
    ),
    "labels": case(
        CROSS_ENTROPY,
        cross_entropy,
        lambda z, y: cross_entropy(z, y - 1),
        lambda z, y: -special.log_softmax(z, axis=1)[:, y].mean(),
        lambda z, y: -np.log(softmax(z)[np.arange(len(y)), y] + 1e-12).mean(),
        lambda z, y: -np.log(softmax(z)[np.arange(len(y)), y]).mean(),
    ),
    "repeated labels": case(
        r"h_c = \sum_{i=1}^n \mathbb{1}[y_i = c]",
        lambda y, C: counts(y, C, add=True),
        lambda y, C: counts(y, C, add=False),
        lambda y, C: np.bincount(y),
        assume=[r"y_i \in \{1, \dots, C\}", r"1 \le c \le C"],
    ),
    "mask": case(
        r"\frac{\sum_{i=1}^n m_i x_i}{\sum_{i=1}^n m_i}",
        lambda x, mask: x[mask].mean(),
        lambda x, mask: (x * mask).mean(),
        lambda x, mask: x[mask & (x != 0)].mean(),
        assume=[r"m_i \in \{0, 1\}"],
    ),
    "reduction": case(
        r"\sum_{k=1}^d (x_k - y_k)^2",
        lambda x, y: ((x - y) ** 2).sum(-1).mean(),
        lambda x, y: ((x - y) ** 2).mean(),
        lambda x, y: ((x - y) ** 2).sum(0).mean(),
        lambda x, y: ((x[:, None] - y) ** 2).sum(-1).mean(),
        reduction="mean",
    ),
    "clamp": case(
        r"-y \log p - (1 - y) \log(1 - p)",
        lambda y, p: -np.log(p) if y else -np.log1p(-p),
        lambda y, p: -np.log(np.clip(p if y else 1 - p, 1e-15, 1)),
        assume=[r"y \in \{0, 1\}", "0 < p < 1"],
    ),
    "zero probability": case(
        r"-\sum_{i=1}^n \begin{cases} p_i \log p_i & p_i > 0 \\ 0 & p_i = 0 \end{cases}",
        lambda p: special.entr(p).sum(),
        lambda p: -(p * np.log(p)).sum(),
        assume=[r"p_i \ge 0", r"\sum_{i=1}^n p_i = 1"],
    ),
    "stale cache": case(
        r"x / \|x\|", lambda x: x / np.linalg.norm(x), cached_norm, assume=[r"x \in \mathbb{R}^n"]
    ),
    "root of a negative": case(
        r"D_{ij} = \sqrt{\sum_{k=1}^d (x_{ik} - x_{jk})^2}",
        lambda x: distances(x, 0),
        lambda x: distances(x, -np.inf),
    ),
    "underflow": case(
        r"\log \prod_{i=1}^n p_i",
        lambda p: np.log(p).sum(),
        lambda p: np.log(p.prod()),
        assume=["0 < p_i < 1"],
    ),
    "one pass": case(
        "v",
        lambda x: x.var(),
        lambda x: (x**2).mean() - x.mean() ** 2,
        assume=[MEAN, VARIANCE],
        stable=True,
    ),
    "factorial": case(r"n \cdot n!", lambda n: math.factorial(n) * n, lambda n: math.factorial(n + 1)),
    "ties": case(
        r"r_i = \sum_{j=1}^n \mathbb{1}[x_j < x_i]",
        lambda x: (x < x[:, None]).sum(1),
        lambda x: x.argsort().argsort(),
    ),
    "argmax": case(r"\arg\max_i x_i", np.argmax, np.argmin, lambda x: np.abs(x).argmax()),
    "tuple": case(
        (MEAN, VARIANCE), lambda x: (x.mean(), x.var()), lambda x: (x.mean(), x.std()), lambda x: x.mean()
    ),
    "dict": case(
        {"loss": r"L = \frac12 \|W x\|^2", "grad": r"\nabla_W L"},
        lambda W, x: {"loss": (W @ x) @ (W @ x) / 2, "grad": np.outer(W @ x, x), "more": None},
        lambda W, x: {"loss": (W @ x) @ (W @ x) / 2, "grad": np.outer(x, W @ x)},
        assume=[r"W \in \mathbb{R}^{m \times n}"],
    ),
    "callable": case(
        r"\sum_{i=1}^n f(x_i + 1)",
        lambda f, x: f(x + 1).sum(),
        lambda f, x: f((x + 1).sum()),
        functions={"f": np.tanh},
    ),
    "callable of matrices": case(
        r"\operatorname{softmax}(Q K^\top / \sqrt{d}) V",
        lambda Q, K, V: softmax(Q @ K.T / np.sqrt(Q.shape[1])) @ V,
        lambda Q, K, V: softmax(Q @ K.T / np.sqrt(V.shape[1])) @ V,
        assume=[r"Q, K \in \mathbb{R}^{n \times d}", r"V \in \mathbb{R}^{n \times p}"],
        functions={"softmax": softmax},
    ),
    "softmax by name": case(
        r"\operatorname{softmax}(A) x",
        lambda A, x: softmax(A) @ x,
        lambda A, x: softmax(A.T).T @ x,
        assume=[r"A \in \mathbb{R}^{m \times n}", r"x \in \mathbb{R}^n"],
    ),
    "defined for numbers": case(
        r"\sigma(W x + b) \odot b",
        lambda W, x, b: special.expit(W @ x + b) * b,
        lambda W, x, b: special.expit(W @ x) * b,
        assume=[r"W \in \mathbb{R}^{m \times n}", r"\sigma(u) := \frac{1}{1 + e^{-u}}"],
    ),
    "integral": case(r"\int_0^x t^2 \, dt", lambda x: x**3 / 3, lambda x: x**3 / 2),
    "solved premise": case(
        r"Q^{-1} x",
        lambda Q, x: Q.T @ x,
        lambda Q, x: Q @ x,
        assume=[r"Q \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n", r"Q \text{ orthogonal}"],
    ),
}


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("name", CASES)
def test_right_code_passes(name, dtype):
    formula, assume, options, right, _ = CASES[name]
    comparison = compare(right, formula, assume, dtype=dtype, **options)
    assert comparison.passed and comparison.cases > 20, str(comparison)


@pytest.mark.parametrize(("name", "at"), [(name, at) for name in CASES for at in range(len(CASES[name][-1]))])
def test_wrong_code_fails(name, at):
    formula, assume, options, _, wrong = CASES[name]
    assert not compare(wrong[at], formula, assume, **options).passed


def test_a_dropped_block_is_shrunk_to_the_first_size_that_shows_it():
    formula, *_, wrong = CASES["last block"]
    failure = compare(wrong[0], formula)
    assert (failure.sizes, failure.got, failure.expected) == ("n = 33", "0.0", "1.0")


def test_a_dropped_block_shows_in_half_precision():
    formula, *_, right, wrong = CASES["last block"]
    assert compare(right, formula, dtype=np.float16).passed
    assert not compare(wrong[1], formula, dtype=np.float16).passed


def test_lost_digits_pass_by_default():
    formula, assume, _, _, [one_pass] = CASES["one pass"]
    assert compare(one_pass, formula, assume).passed


def test_a_result_in_half_precision_passes_unless_digits_must_be_kept():
    assert compare(lambda x: np.float16(np.tanh(x)), r"\tanh x").passed
    assert not compare(lambda x: np.float16(np.tanh(x)), r"\tanh x", stable=True).passed
    assert compare(lambda x: np.float16(np.tanh(x)), r"\tanh x", stable=True, dtype="float16").passed


def test_an_axis_that_no_argument_measures_is_pointed_out():
    formula = r"y_k = \sum_{i=1}^n x_i^k"
    powers = lambda x: [x.sum(), x @ x]  # noqa: E731
    assert "no argument tells how far k runs" in str(compare(powers, formula))
    assert compare(powers, formula, [r"1 \le k \le 2"]).passed


@pytest.mark.parametrize("swaps", [False, True])
def test_what_a_constructor_stores_is_not_written_over(swaps):
    class Line:
        def __init__(self, slope, offset):
            self.slope, self.offset = (offset, slope) if swaps else (slope, offset)

        def __call__(self, x):
            return self.slope * x + self.offset

    assert compare(Line, "a x + b", inputs={"slope": "a", "offset": "b"}).passed != swaps


def test_a_result_that_changes_from_call_to_call_is_not_taken_for_rounding():
    rng = np.random.default_rng(0)
    assert not compare(lambda x: x + 1e-6 * rng.normal(), "x").passed
