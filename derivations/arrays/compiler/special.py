"""The functions that NumPy lacks, by a call of mpmath for each entry."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from derivations.arrays.compiler.tensors import Tensor, Tensors

SPECIAL = {name: name for name in ("gamma", "digamma", "factorial", "erf", "beta")} | {"binom": "binomial"}
SPECIAL |= {"trigamma": "psi"}
_OF_VALUE = {"sign of": "mpmath.sign({})", "log of modulus": "mpmath.log(mpmath.fabs({}))"}
"""What is taken of a value before it becomes a float, which it may be too large for."""
_HIGHEST_POLE = {"gamma": 0, "digamma": 0, "trigamma": 0, "factorial": -1}


def special(program: Tensors, name: str, arguments: Sequence[Tensor], outer: str = "") -> Tensor:
    last, function = arguments[-1], f"mpmath.{SPECIAL[name]}"
    if outer or name == "trigamma":
        value_at = f"{function}({'1, ' * (name == 'trigamma')}*_x)"
        function = f"lambda *_x: {_OF_VALUE.get(outer, '{}').format(value_at)}"
    call = f"np.vectorize({function}, otypes=[float])({', '.join(['{}'] * len(arguments))})"
    if name in _HIGHEST_POLE:
        # mpmath raises at a pole, even at one that a condition leaves out.
        pole = program.apply(f"~np.isfinite({{0}}) | {_whole_up_to(_HIGHEST_POLE[name])}", last)
        value = program.apply(call, program.apply("np.where({}, 1.0, {})", pole, last))
        return program.apply("np.where({}, np.nan, {})", pole, value, finite=False)
    value = program.apply(call, *arguments, finite=False)
    if name != "binom":
        return value
    zero = "-np.inf" if outer == "log of modulus" else "0"
    return program.apply(f"np.where({_whole_up_to(-1)}, {zero}, {{1}})", last, value)


class Watchful:
    """mpmath, with NumPy told of each value that no float can hold, as it is of its own."""

    def __init__(self, mpmath: Any) -> None:
        self._mpmath = mpmath

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function, floats = getattr(self._mpmath, name), np.finfo(float)

        def watched(*arguments: Any) -> Any:
            value = function(*arguments)
            if value and not floats.tiny <= abs(float(value)) <= floats.max:
                np.multiply(floats.max, 2)
            return value

        return watched


def _whole_up_to(highest: int) -> str:
    return f"({{0}} <= {highest}) & ({{0}} % 1 == 0)"
