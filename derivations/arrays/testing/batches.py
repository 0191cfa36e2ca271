"""Whether code mixes the samples of a batch that the test has not asked for.

`x / x.sum()` is right for a vector and wrong for a batch, and no run can tell which was meant. So a batch is
tried only where the code itself says that the formula's axis is the last of several.
"""

import inspect
from dataclasses import replace
from typing import Any

import numpy as np

from derivations.arrays.layout.quantities import Quantity
from derivations.arrays.testing.caller import Caller
from derivations.arrays.testing.judge import DIFFERS, Trial
from derivations.arrays.testing.question.wiring import Wiring, is_module

_SAMPLES = ("x", "X", "z", "h", "input", "inputs", "logits", "hidden_states")


def _keeps_the_last_axis(function: Any) -> bool:
    """`axis=-1` alone is a habit, and PyTorch demands it. With `keepdims` it has no use on a vector."""
    function = inspect.unwrap(getattr(function, "forward", function))
    if not hasattr(function, "__code__"):
        return False
    held = [*function.__code__.co_consts, *(function.__defaults__ or ())]
    keywords = {word for it in function.__code__.co_consts if isinstance(it, tuple) for word in it}
    return bool(keywords & {"keepdim", "keepdims"}) and any(isinstance(it, int) and it == -1 for it in held)


def written_for_batches(wiring: Wiring) -> Quantity | None:
    """The vector that is one sample. A module with a weight for each entry takes those for features."""
    arrays = [(it.name, quantity) for it in wiring.parameters for quantity in it.quantities if quantity.axes]
    if wiring.options.batch is not None or not arrays:
        return None
    name, first = arrays[0]
    if len(first.axes) != 1 or first.is_defined or (len(arrays) > 1 and name not in _SAMPLES):
        return None
    is_layer = is_module(wiring.owner) and any(first.axes[0] in it.axes for it in wiring.attributes.values())
    return first if is_layer or _keeps_the_last_axis(wiring.target(wiring.owner)) else None


def mixes_samples(caller: Caller, trial: Trial, batched: Quantity) -> bool:
    """Code that refuses the batch, or takes the samples for columns, does not."""
    if trial.fault != DIFFERS or len({*trial.case.arguments[batched.name].shape}) < 2:
        return False
    arguments = {**trial.case.arguments, batched.name: trial.case.arguments[batched.name].T}
    columns = caller.run(replace(trial.case, arguments=arguments)).results.get(trial.key)
    expected = trial.case.expected[trial.key].value
    closeness = np.sqrt(caller.points.precision.eps) * abs(expected).max()
    return not any(
        it.shape == expected.shape and abs(it - expected).max() <= closeness
        for it in (() if columns is None else (columns, columns.T))
    )
