r"""Hopfield energy descent.

A Hopfield network sets one neuron at a time to the sign of its input. No such update raises the energy.
"""

from sympy import Abs, Contains, Eq, Expr, FiniteSet, IndexedBase, Piecewise, Sum, symbols

from derivations import Derivation
from derivations.catalog.numeric import hopfield

s, x, y = map(IndexedBase, "sxy")
i, j, k, n = symbols("i j k n", integer=True)
h, u = symbols("h u")


def energy(state: IndexedBase) -> Expr:
    return -Sum(s[k, j] * state[k] * state[j], (j, 1, n), (k, 1, n)) / 2


descent = Derivation("An update never raises the energy")
descent.assume(Eq(s[k, j], s[j, k]), Eq(s[k, k], 0), Contains(x[k], FiniteSet(-1, 1), evaluate=False))
descent.define(h, Sum(s[i, j] * x[j], (j, 1, n)), "the input of neuron $i$")
descent.define(u, Piecewise((1, h >= 0), (-1, True)), "its new value")
descent.define(y[k], Piecewise((u, Eq(k, i)), (x[k], True)), "the new state", code=hopfield.update)
descent.start(energy(y) - energy(x))
descent.equals((x[i] - u) * h, "only row and column $i$ change, and they are equal")
descent.equals(x[i] * h - Abs(h), "$u$ has the sign of $h$", label="change", code=hopfield.energy_change)
descent.at_most(0, r"$x_i = \pm 1$", label="descent")
