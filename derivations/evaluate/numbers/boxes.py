"""A formula on a real interval or a complex box, as Arb's rigorous integration asks for it.

Outside its real domain it has no value. With `analytic`, it has none on a box that may hold a branch point, a
kink or a jump either.
"""

import math
from collections.abc import Callable
from functools import partial

from flint import acb, acb_poly, arb

from derivations.evaluate.numbers.formulas import Formula, polynomials
from derivations.evaluate.numbers.jets import Value

TOLERANCE, _EVALUATIONS, _ROUGH_EVALUATIONS = arb(2) ** -36, 2_000, 24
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
    """A formula as a function of a box for `variable`, of `analytic`, and of boxes for the `outer` ones."""

    def __init__(self, formula: Formula, variable: Formula, *outer: Formula) -> None:
        self._variables = variable, *outer
        self._polynomials = polynomials(formula, variable)
        self._slots = {name: slot for slot, name in enumerate(self._variables)}
        self._values: list[Value] = [None] * len(self._variables)
        self._program: list[tuple[int, Callable[..., acb], list[int]]] = []
        self._result, self.work, self.allowance = self._slot(formula), 0, math.inf

    def _constant(self, value: object) -> int:
        self._values.append(value)
        return len(self._values) - 1

    def _slot(self, node: Value) -> int:
        if type(node) is not Formula:
            return self._constant(acb(node))
        if node not in self._slots:
            operation, places = self._step(node)
            self._slots[node] = self._constant(None)
            self._program.append((self._slots[node], operation, places))
        return self._slots[node]

    def _step(self, node: Formula) -> tuple[Callable[..., acb], list[int]]:
        # A power of a sum is tighter as it stands.
        if node.op == "add" and len(node.variables) == 1 and len(self._polynomials.get(node, ())) > 2:
            return partial(_centred, acb_poly([*map(acb, self._polynomials[node])])), [0]
        if node.op in ("whole", "test"):
            return _operation(node.op), [self._slot(node.args[0]), self._constant(node.args[1])]
        if node.op == "integral":
            body, variable, low, high = node.args
            inner = OnBoxes(body, variable, *self._variables)
            return partial(self._inner_integral, inner, low, high), [*range(len(self._variables))]
        return _operation(node.op), [*map(self._slot, node.args)]

    def _inner_integral(self, inner: "OnBoxes", low: Value, high: Value, analytic: bool, *outer: acb) -> acb:
        """It is analytic in the outer variables if its integrand is. Wide boxes allow only a rough value."""
        is_rough, inner.work = any(box.rad() > TOLERANCE for box in outer), 0
        found = inner.integral(low, high, _ROUGH_EVALUATIONS if is_rough else _EVALUATIONS, analytic, *outer)
        self.work += inner.work
        return found

    def integral(
        self, low: Value, high: Value, evaluations: int = _EVALUATIONS, analytic: bool = False, *outer: acb
    ) -> acb:
        return acb.integral(
            lambda box, asked: self(box, asked or analytic, *outer),
            acb(low),
            acb(high),
            rel_tol=TOLERANCE,
            abs_tol=TOLERANCE / 4_096,
            eval_limit=evaluations,
            use_heap=True,
        )

    def __call__(self, box: acb, analytic: bool, *outer: acb) -> acb:
        self.work += len(self._program) + 2
        if self.work > self.allowance:
            return _NOTHING
        values = self._values
        values[: len(self._variables)] = box, *outer
        for slot, operation, places in self._program:
            values[slot] = operation(analytic, *[values[place] for place in places])
        return values[self._result]
