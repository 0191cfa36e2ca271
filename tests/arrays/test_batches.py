"""A batch that the test does not ask for is tried only on code that is written for one."""

import numpy as np
import pytest

from derivations.arrays.implements import compare

SHARES = r"\frac{x_i}{\sum_{j=1}^n x_j} - \max_j x_j"


def test_code_that_keeps_the_last_axis_must_keep_samples_apart():
    def shares(x):
        return x / x.sum() - x.max(axis=-1, keepdims=True)

    failure = compare(shares, SHARES)
    assert failure.sizes.endswith("batch = 2") and "batch=False" in str(failure)
    assert compare(shares, SHARES, batch=False).passed


@pytest.mark.parametrize(
    "right",
    [
        lambda x: x / x.sum(-1, keepdims=True) - x.max(-1, keepdims=True),
        lambda x: x / x.sum() - x.max(),
        lambda x: x / x.sum() - x.max(axis=-1),
        lambda x: x / x.sum(keepdims=True) - x.max(keepdims=True),
        lambda x: x / x.sum(0, keepdims=True) - np.sort(x, axis=0)[-1],
        lambda x: x / (x @ np.ones(len(x))) - x.max(-1, keepdims=True),
    ],
    ids=["rows", "one vector", "habit", "no axis", "columns", "refuses"],
)
def test_code_for_rows_columns_or_one_vector_passes(right):
    found = compare(right, SHARES)
    assert found.passed, str(found)


def test_only_the_samples_get_the_axis():
    formula = r"(x_i - \max_j x_j) \frac{w_i}{\sum_{j=1}^n w_j}"
    assert compare(lambda x, w: (x - x.max(-1, keepdims=True)) * w / w.sum(), formula).passed
    assert compare(lambda w, x: (x - x.max(-1, keepdims=True)) * w / w.sum(), formula).passed
    assert not compare(lambda x, w: (x - x.max()) * w / w.sum(-1, keepdims=True), formula).passed
