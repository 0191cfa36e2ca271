"""The harmonic oscillator.

A mass on a spring moves along a sum of a sine and a cosine, and keeps its energy.
"""

from sympy import Derivative, Eq, cos, sin, symbols

from derivations import Derivation
from derivations.catalog.numeric import analysis

t, x, a, b, w = symbols("t x a b w")

motion = Derivation("A mass of 1 on a spring of stiffness $w^2$")
motion.define(x, a * cos(w * t) + b * sin(w * t), "the position")
motion.claim(Eq(Derivative(x, t, 2), -(w**2) * x), "differentiate twice", label="Newton")
motion.start((Derivative(x, t) ** 2 + w**2 * x**2) / 2)
motion.equals(
    ((b * w * cos(w * t) - a * w * sin(w * t)) ** 2 + w**2 * (a * cos(w * t) + b * sin(w * t)) ** 2) / 2,
    "put in the velocity",
    code=analysis.oscillator_energy,
)
motion.equals(w**2 * (a**2 + b**2) / 2, r"$\sin^2 + \cos^2 = 1$, so the time drops out", label="energy")
