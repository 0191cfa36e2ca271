"""The functions that NumPy lacks, by a call of mpmath for each entry."""

from collections.abc import Sequence

from derivations.arrays.compiler.tensors import Tensor, Tensors

SPECIAL = {name: name for name in ("gamma", "digamma", "factorial", "erf", "beta")} | {"binom": "binomial"}
_HIGHEST_POLE = {"gamma": 0, "digamma": 0, "factorial": -1}


def special(program: Tensors, name: str, arguments: Sequence[Tensor]) -> Tensor:
    last = arguments[-1]
    call = f"np.vectorize(mpmath.{SPECIAL[name]}, otypes=[float])({', '.join(['{}'] * len(arguments))})"
    if name in _HIGHEST_POLE:
        # mpmath raises at a pole, even at one that a condition leaves out.
        pole = program.apply(f"~np.isfinite({{0}}) | {_whole_up_to(_HIGHEST_POLE[name])}", last)
        value = program.apply(call, program.apply("np.where({}, 1.0, {})", pole, last))
        return program.apply("np.where({}, np.nan, {})", pole, value, finite=False)
    value = program.apply(call, *arguments, finite=False)
    return program.apply(f"np.where({_whole_up_to(-1)}, 0, {{1}})", last, value) if name == "binom" else value


def _whole_up_to(highest: int) -> str:
    return f"({{0}} <= {highest}) & ({{0}} % 1 == 0)"
