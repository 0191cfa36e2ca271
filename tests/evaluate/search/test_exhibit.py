"""A counterexample is the smallest and simplest, in the author's symbols."""

import pytest

from derivations.evaluate import Effort, examine
from derivations.read.claims import read_claim

ENERGY = (
    r"-\frac{1}{2} \sum_{k=1}^n \sum_{j=1}^n s_{kj} x_k x_j"
    r" = -\frac{1}{2} \sum_{k=1,k \neq i}^n \sum_{j=1,j \neq i}^n s_{kj} x_k x_j"
    r" + \sum_{j=1,j \neq i}^n s_{ij} x_i x_j"
)


def example(claim, *assume):
    found = examine(read_claim(claim, assume), Effort.SEARCH).counterexample
    return dict(found.values), found.left, found.right


def test_sizes_come_first_and_arrays_are_tuples():
    values, left, right = example(ENERGY, r"1 \le i \le n", "s_{ij} = s_{ji}", "s_{ii} = 0")
    assert [*values.items()] == [("n", "2"), ("i", "1"), ("x", "(1, 1)"), ("s", "((0, 1), (1, 0))")]
    assert (left, right) == ("-1", "1")


@pytest.mark.parametrize(
    ("claim", "size"),
    [
        (r"\left( \sum_{i=1}^n a_i \right)^2 \le 2 \sum_{i=1}^n a_i^2", "3"),
        (r"\sum_{i=1}^n \min(i, 5) = \frac{n (n + 1)}{2}", "6"),
        (r"\sum_{i=1}^n \min(i, 50) = \frac{n (n + 1)}{2}", "51"),
    ],
)
def test_the_size_is_the_least_that_fails(claim, size):
    assert example(claim)[0]["n"] == size


def test_a_threshold_is_hit_exactly():
    step = r"\begin{cases} 1 & 7 x %s 3 \\ 0 & \text{otherwise} \end{cases}"
    assert example(step % ">" + " = " + step % r"\ge") == ({"x": "3/7"}, "0", "1")


def test_a_matrix_is_shown_by_rows():
    values, left, right = example(r"A^\top = A", r"A \in \mathbb{R}^{n \times n}")
    assert values["n"] == "2"
    assert {left, right} == {"((0, 0), (1, 0))", "((0, 1), (0, 0))"}
    assert values["A"] == right


def test_a_distribution_is_explicit():
    found = example(r"\mathrm{E}[Z^2] = \mathrm{Var}(Z)", r"Z \text{ random}")
    assert found == ({"Z": "0 or 1 with equal probability"}, "1/2", "1/4")


def test_close_sides_get_the_digits_that_tell_them_apart():
    _, left, right = example(r"\frac{w}{10^{-12} + w} = 1", r"w \ge 1")
    assert (left, right) == ("0.999999999999", "1")
