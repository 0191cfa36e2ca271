"""A formula on a real interval or a complex box, as Arb's rigorous integration asks for it.

Outside its real domain it has no value. With `analytic`, it has none on a box that may hold a branch point, a
kink or a jump either.
"""

from collections.abc import Callable
from functools import partial

from flint import acb, acb_poly, arb

from derivations.evaluate.numbers.formulas import Formula, polynomials
from derivations.evaluate.numbers.jets import Value

_NOTHING, _EITHER = acb(arb.nan(), arb.nan()), acb(arb(0).union(arb(1)))
_MEROMORPHIC = ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "gamma", "digamma")
_CLEAR_OF_CUTS: dict[str, Callable[[acb], bool]] = {
    **dict.fromkeys(_MEROMORPHIC, acb.is_finite),
    **dict.fromkeys(("asin", "acos", "atanh"), lambda z: -1 < z.real < 1),
    **dict.fromkeys(("atan", "asinh"), lambda z: -1 < z.imag < 1 or not z.real.contains(0)),
    "log": lambda z: z.real > 0,
    "acosh": lambda z: z.real > 1,
}


def _centred(polynomial: acb_poly, analytic: bool, box: acb) -> acb:
    """Expanded around the middle of the box, its terms cancel before they are widened."""
    return polynomial(acb_poly([middle := box.mid(), 1]))(box - middle)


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
    "whole": lambda analytic, base, count: base**count if count > 0 else (1 / base) ** -count,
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
        (variable,) = formula.variables
        self._polynomials = polynomials(formula, variable)
        self._slots, self._values = {variable: 0}, list[object]([None])
        self._program: list[tuple[int, Callable[..., acb], list[int]]] = []
        self._result, self.work = self._slot(formula), 0

    def _constant(self, value: object) -> int:
        self._values.append(value)
        return len(self._values) - 1

    def _slot(self, node: Value) -> int:
        if type(node) is not Formula:
            return self._constant(acb(node))
        if node not in self._slots:
            operation: Callable[..., acb]
            # A power of a sum is tighter as it stands.
            if node.op == "add" and len(coefficients := self._polynomials.get(node, ())) > 2:
                operation, places = partial(_centred, acb_poly([*map(acb, coefficients)])), [0]
            elif node.op in ("whole", "test"):
                operation, places = (
                    _operation(node.op),
                    [self._slot(node.args[0]), self._constant(node.args[1])],
                )
            else:
                operation, places = _operation(node.op), [*map(self._slot, node.args)]
            self._slots[node] = self._constant(None)
            self._program.append((self._slots[node], operation, places))
        return self._slots[node]

    def __call__(self, box: acb, analytic: bool) -> acb:
        values = self._values
        values[0] = box
        self.work += len(self._program) + 2
        for slot, operation, places in self._program:
            values[slot] = operation(analytic, *[values[place] for place in places])
        return values[self._result]
