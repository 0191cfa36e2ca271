"""A regression test that holds a function on arrays against its formula."""

from collections.abc import Callable
from typing import Any

import numpy as np

from derivations.arrays.comparison import Comparison
from derivations.arrays.layout.undeclared import Undeclared, missing_shapes
from derivations.arrays.testing.experiment import Experiment
from derivations.arrays.testing.question.options import Options
from derivations.arrays.testing.question.parameters import name_of
from derivations.arrays.testing.question.specification import Equation, Specification
from derivations.read.inputs import as_premises


def compare(function: Callable[..., Any], formula: Any, assume: Any = (), **options: Any) -> Comparison:
    """What `assert_implements` finds, whether the function passes or not."""
    settings = Options(**options)
    if not callable(function) and not isinstance(settings.step, str):
        raise TypeError(f"expected a function and then its formula, not {function!r}")
    premises = as_premises(assume)
    specification = Specification(formula, premises, settings)
    layout = specification.layout
    # A document has settled its shapes, and a recurrence has other letters than were written.
    is_typed = not specification.recurrence and not any(isinstance(it, Equation) for it in premises)
    undeclared = Undeclared(formula if is_typed else None, premises, layout)
    if letters := undeclared.written_as_matrices():
        raise missing_shapes("a capital before a small letter may be a matrix times a vector", letters)
    with np.errstate(all="ignore"):
        experiment = Experiment(function, specification, settings)
        letters = undeclared.ambiguous({quantity.symbol: 2 for quantity in layout.inputs})
        if letters and experiment.takes_matrices(undeclared.letters):
            raise missing_shapes(f"{name_of(function)} computes with matrices", letters)
        return experiment.run()
