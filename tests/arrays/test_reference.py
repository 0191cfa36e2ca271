"""The values on arrays lie within their own bounds of the evaluator's exact ones."""

import numpy as np
import pytest

from derivations.arrays.reference.interpreter import Program
from derivations.arrays.testing.inputs.expectation import Expectation
from derivations.arrays.testing.inputs.points import Point, Points
from derivations.arrays.testing.inputs.solved import Solved
from derivations.arrays.testing.question.options import Options
from derivations.arrays.testing.question.precision import DOUBLE
from derivations.arrays.testing.question.specification import Specification
from derivations.arrays.testing.question.wiring import Wiring

SHAPES = [r"A \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"]
UNARY = ["sin", "cos", "tan", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan", "log", "exp"]
FORMULAS = [
    *((rf"\frac{{d}}{{dx}} (x \{name}(x / 4))", []) for name in UNARY),
    (r"\frac{d}{dx} (\Gamma(x) + \operatorname{erf}(x) + x^x + |x - 1| + \max(x, 2, x^2))", []),
    (r"\mathrm{B}(x, y) + \binom{x}{3} + \lfloor x / 3 \rfloor + \operatorname{sign}(x - y) + x^y", []),
    (r"\log \sum_{i=1}^n e^{x_i} + \log(1 + e^{-x_1}) + \frac{\sinh x_1}{\cosh x_1}", []),
    (r"\frac{\partial}{\partial x_k} (\prod_{i=1}^n x_i + \max_{1 \le i \le n} x_i^3)", []),
    (r"c_i = \sum_{j=1, j \ne 2}^i (-1)^j \frac{x_j}{i - j + 1} + \sum_{i=2}^n \sqrt[3]{x_i}", []),
    (r"\begin{cases} x & x > y \text{ and } y \ge 0 \\ y^2 & \text{otherwise} \end{cases}", []),
    (r"A^{-1} x \det A + \operatorname{tr}(A^2) x", SHAPES),
    (r"\nabla_A (x^\top A^{-1} x + \det A)", SHAPES),
    (r"\nabla_x^2 \|A x\|^4", SHAPES),
    (r"\frac{\partial}{\partial x} \tanh(z)", [*SHAPES, "z := A x"]),
]


@pytest.mark.parametrize(("formula", "assume"), FORMULAS)
def test_the_bound_holds_the_exact_value(formula, assume):
    specification = Specification(formula, assume, Options())
    wiring = Wiring(lambda: 0, specification, Options(), builds=False)
    points = Points(wiring, Program(specification.layout, {}), DOUBLE, (), ())
    expectation, tight = Expectation(points, ()), 0
    with np.errstate(all="ignore"):
        for point in Solved(points, with_outputs=True).points():
            case, [exact] = expectation.case(Point(point.sizes, point.values)), point.known
            if case:
                found = case.expected[0, 0]
                assert (abs(found.value - exact) <= found.error + 1e-14 * abs(exact) + 1e-300).all(), point
                tight += (found.error <= 1e-11 * (1 + abs(exact))).all()
    assert tight > 10
