"""`assert_implements`: a regression test that holds a function on arrays against its formula."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from derivations.arrays.comparison import Comparison
from derivations.arrays.layout.quantities import read_layout
from derivations.arrays.layout.undeclared import Undeclared, missing_shapes
from derivations.arrays.testing.experiment import Experiment
from derivations.arrays.testing.parameters import name_of
from derivations.read.inputs import as_premises


def assert_implements(
    function: Callable[..., Any],
    formula: Any,
    assume: Any = (),
    *,
    inputs: Mapping[str, str] | None = None,
    dtype: Any = np.float64,
    extremes: bool = True,
) -> Comparison:
    r"""Fail, with the smallest input that shows it, unless `function` computes `formula`.

    Parameters are matched to symbols by name, or by `inputs`, such as `{"weights": "w"}`. The arguments
    satisfy the premises and have the given `dtype`. `extremes=False` leaves out the large values that find
    overflows.

    >>> assert_implements(lambda x: x.mean(), r"\frac{1}{n} \sum_{i=1}^n x_i").passed
    True
    """
    __tracebackhide__ = True
    comparison = compare(function, formula, assume, inputs=inputs, dtype=dtype, extremes=extremes)
    if not comparison.passed:
        raise AssertionError(str(comparison))
    return comparison


def compare(
    function: Callable[..., Any],
    formula: Any,
    assume: Any = (),
    *,
    inputs: Mapping[str, str] | None = None,
    dtype: Any = np.float64,
    extremes: bool = True,
) -> Comparison:
    if not callable(function):
        raise TypeError(f"expected a function and then its formula, not {function!r}")
    if np.dtype(dtype).kind != "f":
        raise ValueError(f"dtype must be a floating-point type, not {np.dtype(dtype)}")
    premises = as_premises(assume)
    layout = read_layout(formula, premises)
    undeclared = Undeclared(formula, premises, layout)
    if letters := undeclared.written_as_matrices():
        raise missing_shapes("a capital before a small letter may be a matrix times a vector", letters)
    experiment = Experiment(function, layout, inputs or {}, np.dtype(dtype), extremes)
    letters = undeclared.ambiguous({quantity.symbol: 2 for quantity in layout.inputs})
    if letters and experiment.takes_matrices(undeclared.letters):
        raise missing_shapes(f"{name_of(function)} computes with matrices", letters)
    return experiment.run()
