"""A formula on a real interval or a complex box, as Arb's rigorous integration asks for it.

Outside its real domain it has no value. With `analytic`, it has none on a box that may hold a branch point, a
kink or a jump either.
"""

from collections.abc import Callable

from flint import acb, arb

from derivations.evaluate.numbers.formulas import Formula, steps

_NOTHING, _EITHER = acb(arb.nan(), arb.nan()), acb(arb(0).union(arb(1)))
_MEROMORPHIC = ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "gamma", "digamma")
_CLEAR_OF_CUTS: dict[str, Callable[[acb], bool]] = {
    **dict.fromkeys(_MEROMORPHIC, acb.is_finite),
    **dict.fromkeys(("asin", "acos", "atanh"), lambda z: -1 < z.real < 1),
    **dict.fromkeys(("atan", "asinh"), lambda z: -1 < z.imag < 1 or not z.real.contains(0)),
    "log": lambda z: z.real > 0,
    "acosh": lambda z: z.real > 1,
}


def _whole_power(base: acb, count: int) -> acb:
    if count < 0:
        return _whole_power(1 / base, -count)
    return base**count


def _test(analytic: bool, gap: acb, signs: tuple[int, ...]) -> acb:
    if gap.real > 0 or gap.real < 0:
        return acb(int((1 if gap.real > 0 else -1) in signs))
    return _EITHER if gap.is_finite() and not analytic else _NOTHING


def _choose(analytic: bool, condition: acb, first: acb, second: acb) -> acb:
    if condition == 1 or condition == 0:
        return first if condition == 1 else second
    is_known = not analytic and condition.is_finite() and first.is_finite() and second.is_finite()
    return acb(first.real.union(second.real)) if is_known else _NOTHING


_OPERATIONS: dict[str, Callable[..., acb]] = {
    "add": lambda analytic, a, b: a + b,
    "mul": lambda analytic, a, b: a * b,
    "whole": lambda analytic, base, count: _whole_power(base, count),
    "power": lambda analytic, base, exponent: base**exponent if base.real > 0 else _NOTHING,
    "abs": lambda analytic, z: z.real_abs(analytic=analytic) if z.is_finite() else _NOTHING,
    "floor": lambda analytic, z: z.real_floor(analytic=analytic) if z.is_finite() else _NOTHING,
    "test": _test,
    "choose": _choose,
}


def _operation(op: str) -> Callable[..., acb]:
    if op in _CLEAR_OF_CUTS:
        is_clear, function = _CLEAR_OF_CUTS[op], getattr(acb, op)
        return lambda analytic, z: function(z) if z.is_finite() and is_clear(z) else _NOTHING
    return _OPERATIONS.get(op, lambda *_: _NOTHING)


class OnBoxes:
    """A formula in one variable, as a function of a box and of `analytic`. It counts its `work`."""

    def __init__(self, formula: Formula) -> None:
        nodes = steps(formula)
        slots = {node: k for k, node in enumerate(nodes)}
        (self._variable,) = (slots[variable] for variable in formula.variables)
        self._result, self.work = slots[formula], 0
        self._values: list[object] = [None] * len(nodes)
        self._program = []
        for node in (node for node in nodes if node.op != "variable"):
            places = []
            for position, arg in enumerate(node.args):
                if type(arg) is not Formula:
                    self._values.append(arg if position and node.op in ("whole", "test") else acb(arg))
                places.append(slots[arg] if type(arg) is Formula else len(self._values) - 1)
            self._program.append((slots[node], _operation(node.op), places))

    def __call__(self, box: acb, analytic: bool) -> acb:
        values = self._values
        values[self._variable] = box
        self.work += len(self._program) + 2
        for slot, operation, places in self._program:
            values[slot] = operation(analytic, *[values[place] for place in places])
        return values[self._result]
