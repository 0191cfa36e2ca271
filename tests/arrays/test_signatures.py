"""How arguments reach the code, and what a test is told when they cannot."""

from dataclasses import dataclass
from functools import partial

import array_api_strict as xp
import numpy as np
import pytest

from derivations import DerivationsError, to_numpy
from derivations.arrays.implements import compare

SQUARES = r"\sum_{i=1}^n x_i^2"
LAYER = "W x + b", [r"W \in \mathbb{R}^{m \times n}"]


@pytest.mark.parametrize("arrays", [None, xp, "array_api_strict"])
@pytest.mark.parametrize("dtype", [None, "float32"])
def test_the_array_api_is_named_or_found_by_trying(arrays, dtype):
    options = {"arrays": arrays, "dtype": dtype, "batch": True}
    assert compare(lambda x: xp.sum(x * x, axis=-1), SQUARES, **options).passed
    failure = compare(lambda x: xp.sum(x * x, axis=0), SQUARES, **options)
    assert not failure.passed and "xp.asarray" in failure.call


def test_a_condition_gets_a_mask_of_booleans_by_trying():
    formula = r"\sum_{i=1}^n k_i x_i", [r"k_i \in \{0, 1\}"]
    assert compare(lambda k, x: xp.sum(xp.where(k, x, xp.zeros_like(x))), *formula).passed
    assert compare(lambda k, x: x[k].sum(), *formula, types={"k": bool}).passed
    assert not compare(lambda k, x: x[k].sum(), *formula, types={"k": int}).passed


def test_an_annotation_makes_an_integer():
    def repeated(x, times: int):
        return x * (times // 1)

    assert compare(repeated, "c x").passed
    assert not compare(lambda x, times: x * (times // 1), "c x").passed


@dataclass
class Dense:
    weight: np.ndarray
    bias: np.ndarray

    def __call__(self, x):
        return x @ self.weight.T + self.bias

    def without_bias(self, x):
        return x @ self.weight.T


def test_an_object_is_tested_with_what_it_holds():
    layer = Dense(np.arange(6.0).reshape(2, 3), np.ones(2))
    assert compare(layer, *LAYER, batch=True).sizes.startswith("m = 2, n = 3")
    assert not compare(layer.without_bias, *LAYER).passed


def test_a_class_or_a_factory_is_built_for_each_case():
    assert "m = 1 to 1031" in compare(Dense, *LAYER, batch=True).sizes
    assert compare(lambda m, n: Dense(np.zeros((m, n)), np.zeros(m)), *LAYER).passed
    assert compare(lambda a: lambda x: a * x, r"a \cdot x", ["a > 0"]).passed
    assert not compare(lambda a: lambda x: a + x, r"a \cdot x", ["a > 0"]).passed


def test_a_keyword_that_is_bound_keeps_its_value():
    def scaled(x, c=1):
        return x * (c if c == 3 else 0)

    assert compare(partial(scaled, c=3), "c x").passed
    assert not compare(scaled, "c x").passed


@pytest.mark.parametrize("premise", [r"x_i \le x_{i+1}", "x_{i-1} > x_i"])
def test_a_sorted_array_is_drawn_at_every_size(premise):
    found = compare(lambda x: abs(x[-1] - x[0]), r"\max_i x_i - \min_i x_i", [premise])
    assert found.passed and found.sizes == "n = 1 to 1031"


def test_sizes_can_be_set():
    assert not compare(lambda x: x[:4] @ x[:4], SQUARES).passed
    assert compare(lambda x: x[:4] @ x[:4], SQUARES, sizes={"n": range(1, 5)}).sizes == "n = 1 to 4"


def test_a_seed_gives_other_inputs_and_the_same_ones_again():
    first, again, other = (compare(lambda x: x @ x, SQUARES, seed=seed) for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("f(x)", {}, "unknown function"),
        (r"x - \mathbb{E}[x]", {}, "expectation"),
        ("x", {"inputs": {"y": "x"}}, "inputs names y"),
        ("x", {"inputs": {"x": "q"}}, "q does not exist"),
        ("x", {"batch": "q"}, "q does not exist"),
        ("x", {"sizes": {"n": 3}}, "the sizes are none"),
        ("x", {"arrays": "no_such_library"}, "arrays must be"),
        ("x", {"arrays": "numpy", "gradient": True}, "PyTorch or JAX"),
        ("x", {"arrays": "numpy", "dtype": "bfloat16"}, "no bfloat16"),
        ("x", {"dtype": int}, "floating-point"),
        ("x", {"reduction": "max"}, "reduction must be"),
        ((), {}, "no formula"),
    ],
)
def test_a_test_that_makes_no_sense_is_refused(formula, options, message):
    with pytest.raises((DerivationsError, ValueError), match=message):
        compare(lambda x: x, formula, **options)


def test_to_numpy_refuses_labels():
    with pytest.raises(DerivationsError, match="array as a subscript"):
        to_numpy(r"\sum_{i=1}^n z_{i, y_i}")
