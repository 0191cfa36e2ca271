import ast
import inspect
import random
import re
import tracemalloc

import array_api_strict as strict
import numpy as np
import pytest
import sympy as sp

from derivations import DerivationsError, SumExcept, assert_implements, to_numpy

MATRICES = [
    r"A \in \mathbb{R}^{n \times n}",
    r"B \in \mathbb{R}^{n \times m}",
    r"x \in \mathbb{R}^n",
    r"y \in \mathbb{R}^m",
]
INDEXED = [
    r"\sum_{i=1}^n \sum_{j=1}^m s_{ij} x_i y_j",
    r"\sum_{j=1}^n s_{ji} x_j",
    r"\sum_{k=0}^n w_k x_k",
    r"\sum_{i=1}^{n-1} (x_{i+1} - x_i)^2",
    r"\sum_{i=2}^n x_i",
    r"\sum_{i=1}^n x_i y_{n+1-i}",
    r"\sum_{i=1}^n s_{ii}",
    r"\sum_{i=1}^n i^2 x_i + x_1 - x_n",
    r"\sum_{i=1}^n a",
    r"\sum_{i=1}^n \sum_{j=1}^m (x_i + y_j)",
    r"\sum_{i=1}^n \sum_{j=1}^n (x_i - x_j)^2",
    r"\sum_{i=1}^n \sum_{j=i+1}^n x_i y_j",
    r"\sum_{i=1}^n \sum_{j=1}^i s_{ij}",
    r"\sum_{i=1}^n \sum_{j=1}^n \delta_{ij} s_{ij}",
    r"\sum_{j=1, j \ne i}^n x_j",
    r"\sum_{j=1, j \ne i}^n s_{ij} x_j",
    r"\sum_{j=1, j \ne i}^n \frac{1}{x_i - x_j}",
    r"h = \sum_{j=1, j \ne i}^n s_{ij} x_j",
    r"c_i = \sum_{j=1}^i x_j",
    r"c_i = \sum_{j=1}^i w_j x_{i-j+1}",
    r"c_i = \sum_{j=i}^n x_j",
    r"c_i = \sum_{j=1}^{i-1} \frac{x_j}{i-1}",
    r"x_2 + \sum_{i=1}^n x_i",
    r"D_{ij} = \sum_{k=1}^d (x_{ik} - y_{jk})^2",
    r"C_{bij} = \sum_{k=1}^n P_{bik} Q_{bkj}",
    r"T_{ji} = x_i y_j",
    r"\prod_{j=1, j \ne i}^n x_j",
    r"\max_{1 \le i \le n} x_i",
    r"\max_{1 \le k \le d} |x_{ik} - y_{jk}|",
    r"\max_{1 \le i \le n} \min_{1 \le j \le m} x_i y_j",
    r"\frac{e^{z_i}}{\sum_{k=1}^n e^{z_k}}",
    r"\log \sum_{k=1}^n \exp(z_k)",
    r"\log(1 + e^{z})",
    r"\frac{1}{1 + e^{-z}}",
    r"r_i = \begin{cases} x_i & x_i > 0 \\ a x_i & \text{otherwise} \end{cases}",
    r"\max(0, 1 - y z) + \sqrt{|z|} - \frac{2}{3}",
]
MATRIX = [
    r"x^\top A x",
    r"A B y + 2 x",
    r"B^\top A B",
    r"x y^\top - B",
    r"x^\top B",
    r"\operatorname{tr}(B^\top A B)",
    r"\|A x\|^2 + \|y\|",
    r"A^{-1} x",
    r"B^\top (A + 3 I)^{-1}",
    r"A^{-1} + A^2 + A^5",
    r"\det(A)",
    r"\log \det (A A^\top + I)",
    r"B^\top \operatorname{diag}(x) B",
    r"(A \odot A) x",
    r"(x^\top x) B",
    r"\begin{pmatrix} A & B \\ B^\top & 0 \end{pmatrix}",
    r"A \otimes B",
    r"\sum_{i=1}^n A_{ii} x_i",
]


@pytest.mark.parametrize(
    ("formula", "assume"), [(each, []) for each in INDEXED] + [(each, MATRICES) for each in MATRIX]
)
def test_compiled_code_agrees_with_the_evaluator_and_has_no_loop_over_entries(formula, assume):
    function = to_numpy(formula, assume)
    assert assert_implements(function, formula, assume).cases > 5
    assert not any(
        isinstance(node, ast.For | ast.comprehension) for node in ast.walk(ast.parse(function.source))
    )


@pytest.mark.parametrize(
    ("formula", "assume"),
    [
        (r"-y \log p - (1 - y) \log(1 - p)", [r"p := \frac{1}{1 + e^{-z}}"]),
        (r"\log(1 - p)", [r"p := \frac{e^a}{e^a + e^b}"]),
        (r"-\sum_{i=1}^n y_i \log p_i", [r"p_i := \frac{e^{z_i}}{\sum_{k=1}^n e^{z_k}}"]),
        (r"x_i h", [r"h := \sum_{j=1}^n s_{ij} x_j"]),
        (r"\sum_{i=1}^n x_i h", [r"h := x_i"]),
    ],
)
def test_definitions_neither_overflow_nor_get_captured(formula, assume):
    assert assert_implements(to_numpy(formula, assume), formula, assume).cases > 5


def arguments_for(function, size, rng):
    """With every size equal to `size`, as the comments in the source describe them."""
    found = []
    for name in function.__signature__.parameters:
        spans = re.search(rf"# {name} holds the entries (.*)", function.source)
        ends = re.findall(r"([^ ,]+)\.\.([^ ,]+)", re.sub("[a-z]", str(size), spans[1]) if spans else "")
        shape = [eval(f"{high} - ({low}) + 1") for low, high in ends]
        is_index = f"# {name} is an index" in function.source
        found.append(1 if is_index else size if name in "nm" else np.asarray(rng.normal(size=shape)))
    return found


@pytest.mark.parametrize(
    ("formula", "assume"), [(each, []) for each in INDEXED] + [(each, MATRICES) for each in MATRIX]
)
def test_the_scaled_source_and_the_array_api_agree_with_numpy(formula, assume):
    plain, portable, rng = (
        to_numpy(formula, assume),
        to_numpy(formula, assume, target="array_api"),
        np.random.default_rng(0),
    )
    exec(plain.scaled_source, namespace := {})
    scaled = namespace.popitem()[1]
    for size in (2, 4):
        arguments = arguments_for(plain, size, rng)
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(scaled(*arguments), plain(*arguments), rtol=1e-9, atol=1e-12)
        found = portable(*(each if isinstance(each, int) else strict.asarray(each) for each in arguments))
        assert found.__array_namespace__() is strict
        np.testing.assert_allclose(np.from_dlpack(found), plain(*arguments), rtol=1e-9, atol=1e-12)


def body(function):
    return [
        line.strip() for line in function.source.splitlines() if line.startswith("    ") and "#" not in line
    ]


def test_the_source_is_what_one_would_write():
    assert body(to_numpy(r"y_i = \sum_{j=1}^n W_{ij} x_j + b_i")) == ["return W @ x + b"]
    assert body(to_numpy(r"(B^\top B)^{-1} B^\top x", MATRICES)) == ["return np.linalg.solve(B.T @ B, x @ B)"]
    variance = to_numpy(
        r"v = \frac1n \sum_{i=1}^n (x_i - \bar{x})^2", [r"\bar{x} := \frac1n \sum_{i=1}^n x_i"]
    )
    assert body(variance) == ["n = len(x)", "x_bar = np.sum(x) / n", "t1 = x - x_bar", "return t1 @ t1 / n"]


def test_the_source_stands_alone():
    function, namespace = to_numpy(r"E = \sum_{i=1}^n \lambda x_i"), {}
    exec(function.source, namespace)
    assert namespace["E"](lambda_=2, x=np.arange(4)) == function(2, [0, 1, 2, 3]) == 12
    assert inspect.getsource(function) in function.source


def test_an_index_is_an_axis_or_an_argument():
    x, (i, j, n) = sp.IndexedBase("x"), sp.symbols("i j n")
    others = SumExcept(x[j], (j, 1, n), i)
    assert to_numpy(others)([1, 10, 100]).tolist() == [110, 101, 11]
    assert to_numpy(others, arguments=["x", "i"])([1, 10, 100], 0) == 110


def test_the_traps_of_lambdify_are_avoided():
    assert to_numpy(r"\sum_{k=1}^n k^{20}")(50) == pytest.approx(sum(k**20 for k in range(1, 51)))
    assert to_numpy(r"\sum_{k=3}^n x_k")([5]) == 0
    assert to_numpy(r"\sum_{k=1}^n x_k^2")([2**40]) == 2.0**80


def test_single_precision_stays_single():
    assert to_numpy(r"\frac12 \sum_{j=1}^n s_{ij} x_j")(*(np.ones(s, "f") for s in ((2, 2), 2))).dtype == "f"


@pytest.mark.parametrize(
    ("formula", "shapes", "entries"),
    [
        (r"\sum_{i=1}^n \sum_{j=1}^n s_{ij} x_i x_j", [(600, 600), 600], 600),
        (r"\sum_{i=1}^n \sum_{j=i+1}^n x_i x_j", [600], 600),
        (r"\sum_{i=1}^n \sum_{j=1}^n (x_i + y_j)", [600, 600], 600),
        (r"\sum_{j=1, j \ne i}^n x_j", [600], 600),
        (r"\sum_{k=1}^d (x_{ik} - y_{jk})^2", [(100, 100), (100, 100)], 100 * 100),
        (r"\max_{1 \le k \le d} |x_{ik} - y_{jk}|", [(100, 100), (100, 100)], 100 * 100),
        (r"\min_{1 \le j \le m} (x_i - y_j)^2", [600, 600], 600),
        (r"\prod_{j=1, j \ne i}^n (x_i - x_j)", [600], 600),
        (r"\frac{\partial}{\partial x_k} \sum_{i=1}^n \sum_{j=1}^n s_{ij} x_i x_j", [(600, 600), 600], 600),
    ],
)
def test_no_intermediate_is_larger_than_the_job_needs(formula, shapes, entries):
    function, arrays = to_numpy(formula), [np.ones(shape) for shape in shapes]
    function(*arrays)
    tracemalloc.start()
    function(*arrays)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * 8 * entries


def test_wrong_arguments_get_a_clear_error():
    field = to_numpy(r"h = \sum_{j=1}^n s_{ij} x_j", [r"1 \le i \le n"])
    assert field(1, np.eye(2), [3, 4]) == 4
    with pytest.raises(ValueError, match=r"x has the shape \(1,\), but x holds the entries 1..n, n = 2"):
        field(0, np.eye(2), [3])
    with pytest.raises(ValueError, match=r"must lie in 0..1, not at -1"):
        field(-1, np.eye(2), [3, 4])
    with pytest.raises(ValueError, match="the arguments lack b"):
        to_numpy("a + b", arguments=["a"])


@pytest.mark.parametrize(
    ("formula", "assume", "message"),
    [
        (r"\int_0^1 a t \, dt", [], "an integral"),
        (r"\sum_{k=0}^\infty a^k", [], "a series"),
        (r"\frac{d}{dz} |z|", [r"z \in \mathbb{C}"], "no derivative by a complex number"),
        ("f(t)", [], "without a definition"),
        ("a", ["a := b + 1", "b := 2 a"], "itself"),
    ],
)
def test_what_has_no_closed_form_is_refused(formula, assume, message):
    with pytest.raises(DerivationsError, match=message):
        to_numpy(formula, assume)


def test_the_name_of_a_symbol_cannot_become_code():
    function = to_numpy(sp.Symbol("x):\n raise SystemExit #") + sp.Symbol("np"))
    assert function(1, 2) == 3


def random_formula(rng, scope, depth):
    """Nested sums with ragged bounds, gaps, deltas and shifted or reversed subscripts."""

    def index():
        letter = rng.choice(scope)
        return rng.choice([letter, letter, letter, f"{letter}+1", f"n+1-{letter}"])

    if depth == 0:
        leaves = [f"x_{{{index()}}}", f"s_{{{index()},{index()}}}", rf"\delta_{{{index()},{index()}}}", "a"]
        return rng.choice([*leaves, scope[-1]])
    if len(scope) < 3 and rng.random() < 0.5:
        new, old = "ijk"[len(scope)], rng.choice(scope)
        low, high = rng.choice([("1", "n"), ("1", "n"), ("1", old), (f"{old}+1", "n"), ("2", "n-1")])
        gap = rng.choice(["", rf", {new} \ne {old}"])
        return rf"(\sum_{{{new}={low}{gap}}}^{{{high}}} {random_formula(rng, [*scope, new], depth - 1)})"
    first, second = (random_formula(rng, scope, depth - 1) for _ in range(2))
    return rng.choice([rf"{first} \cdot {second}", f"({first} - {second})", f"({first})^2"])


@pytest.mark.parametrize("seed", range(30))
def test_random_sums_agree_with_the_evaluator(seed):
    formula = ("c_i = " if seed % 2 else "c = ") + random_formula(random.Random(seed), ["i"], 3)
    assume = [r"1 \le i \le n"]
    assert assert_implements(to_numpy(formula, assume), formula, assume, extremes=False).cases > 5
