r"""The Boltzmann machine.

Each neuron is $+1$ or $-1$ at random, and leans towards the state of lower energy. This page finds how far
the energy falls when one neuron fires, and where the rule for firing comes from.
"""

from typing import Any

import numpy as np
from sympy import (
    Eq,
    Expr,
    Gt,
    IndexedBase,
    Limit,
    Lt,
    Piecewise,
    Rational,
    Sum,
    Symbol,
    UnevaluatedExpr,
    exp,
    oo,
    symbols,
)

from derivations import Derivation, SumExcept
from derivations.catalog.numeric import boltzmann

s, x, x_on, x_off = map(IndexedBase, ["s", "x", "x^+", "x^-"])
i, j, k, n = symbols("i j k n", integer=True)
T, Z, E_on, E_off = symbols("T Z E_i^+ E_i^-")
P, gap = Symbol("P(x_{i}=1)"), Symbol(r"\Delta E_i")
half = Rational(1, 2)
minus_half = UnevaluatedExpr(-half)  # or SymPy would multiply it into the bracket
firing_rule = 1 / (1 + exp(-gap / T))


def others(term: Expr, index: Symbol) -> Expr:
    return SumExcept(term, (index, 1, n), i)


def energy_of(state: IndexedBase) -> Expr:
    return -half * Sum(s[k, j] * state[k] * state[j], (j, 1, n), (k, 1, n))


def draw_firing(axes: Any) -> None:
    gaps = np.linspace(-10, 10, 401)
    for temperature, style in ((0.2, "-"), (1, "--"), (5, ":")):
        axes.plot(gaps, boltzmann.firing_probability(gaps, temperature), style, label=f"$T = {temperature}$")
    axes.set(xlabel=r"$\Delta E_i$", ylabel="$P(x_i = 1)$")
    axes.legend()


firing = Derivation("What the firing probability means")
firing.assume(T > 0)
firing.define(P, firing_rule, label="11", code=boltzmann.firing_probability)
firing.claim(Eq(P, half), "with nothing to gain, both states are as likely", assume=[Eq(gap, 0)])
firing.claim(Gt(P, half), "firing lowers the energy", assume=[gap > 0])
firing.claim(Lt(P, half), "firing raises the energy", assume=[gap < 0])
firing.claim(Eq(Limit(P, T, oo), half), "heat leaves only chance")
firing.claim(Eq(Limit(P, T, 0, "+"), 1), "cold leaves a threshold rule", assume=[gap > 0])
firing.claim(Eq(Limit(P, T, 0, "+"), 0), "on either side", assume=[gap < 0])
firing.figure(draw_firing, "The probability (11) at three temperatures.")


row_k = others(s[k, j] * x[k] * x[j], j) + s[k, i] * x[k] * x[i]
row_i = others(s[i, j] * x[i] * x[j], j)
column_i = others(s[k, i] * x[k] * x[i], k)
rest = others(others(s[k, j] * x[k] * x[j], j), k)
field = others(s[i, j] * x[j], j)

energy = Derivation("One neuron's share of the energy")
energy.assume(Eq(s[i, j], s[j, i]), label="15", why="the weights are symmetric")
energy.assume(Eq(s[i, i], 0), label="16", why="no neuron feeds itself")
energy.start(-half * Sum(s[i, j] * x[i] * x[j], (j, 1, n), (i, 1, n)), "the energy $E(x)$", label="14")
energy.equals(energy_of(x), "rename $i$, to free it for one neuron", label="17", code=boltzmann.energy)
energy.equals(-half * Sum(row_k, (k, 1, n)), "split off $j = i$", label="17a")
energy.equals(minus_half * (others(row_k, k) + row_i + s[i, i] * x[i] ** 2), "split off $k = i$", label="18")
energy.equals(minus_half * (others(row_k, k) + row_i), "the last term is zero", label="18a")
energy.equals(minus_half * (rest + column_i + row_i), "split the outer sum", label="18b")
energy.equals(minus_half * (rest + 2 * row_i), "the two single sums are equal", label="18c")
energy.equals(-half * rest - row_i, "multiply out", label="19", code=boltzmann.split_energy)

energy.note("Only the last sum of (19) holds $x_i$. Set $x_i$ to each of its two values, and compare.")
energy.define(x_on[k], Piecewise((1, Eq(k, i)), (x[k], True)))
energy.define(x_off[k], Piecewise((-1, Eq(k, i)), (x[k], True)))
energy.define(E_on, energy_of(x_on))
energy.define(E_off, energy_of(x_off))
energy.claim(Eq(E_on, -half * rest - field), "(19) at $x_i = 1$", label="on")
energy.claim(Eq(E_off, -half * rest + field), "(19) at $x_i = -1$", label="off")
energy.define(gap, E_off - E_on)
energy.claim(Eq(gap, 2 * field), "the double sums cancel", label="gap", code=boltzmann.energy_gap)


on, off = (UnevaluatedExpr(exp(-E / T) / Z) for E in (E_on, E_off))

distribution = Derivation(
    "The firing rule follows from the Boltzmann distribution",
    "A state of energy $E$ has the probability $e^{-E/T} / Z$. Given all other neurons, two states remain.",
)
distribution.assume(T > 0, Z > 0)
distribution.define(gap, E_off - E_on)
distribution.start(on / (on + off), "the probability that $x_i = 1$")
distribution.equals(exp(-E_on / T) / (exp(-E_on / T) + exp(-E_off / T)), "$Z$ cancels")
distribution.equals(firing_rule, "divide by the numerator: this is (11)")
