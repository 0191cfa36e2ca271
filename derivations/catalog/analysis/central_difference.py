"""The central difference.

A difference quotient that looks both ways has an error of second order, because the even terms of Taylor's
series cancel.
"""

from sympy import Derivative, Eq, Function, O, cos, sin, symbols

from derivations import Derivation
from derivations.catalog.numeric import analysis

f = Function("f")
x, h = symbols("x h")

orders = Derivation("The error of a difference quotient")
orders.claim(Eq((f(x + h) - f(x)) / h, Derivative(f(x), x) + O(h, h)), "Taylor's theorem to first order")
orders.claim(
    Eq((f(x + h) - f(x - h)) / (2 * h), Derivative(f(x), x) + O(h**2, h)), "the terms in $h^2$ cancel"
)

sine = Derivation("The slope of the sine")
sine.assume(h > 0)
sine.start((sin(x + h) - sin(x - h)) / (2 * h), code=analysis.central_difference_of_sine)
sine.equals(cos(x) * sin(h) / h, "the angle sums")
sine.equals(cos(x) - h**2 * cos(x) / 6 + O(h**4, h), "the series of the sine")
