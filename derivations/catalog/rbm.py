r"""RBM conditionals.

A restricted Boltzmann machine joins visible units $v$ to hidden units $h$, and no two units of one layer.
So the chance that a unit is on depends on the other layer alone.
"""

from sympy import Eq, Expr, Function, IndexedBase, Piecewise, Sum, exp, symbols

from derivations import Derivation
from derivations.catalog.numeric import rbm

a, b, v, h, W = map(IndexedBase, "abvhW")
v_on, v_off, h_on, h_off = map(IndexedBase, ["v^+", "v^-", "h^+", "h^-"])
i, j, k, m, n = symbols("i j k m n", integer=True)
z, E_on, E_off = symbols("z E^+ E^-")
sigma = Function("sigma")
chance_on = exp(-E_on) / (exp(-E_on) + exp(-E_off))


def energy(v: IndexedBase, h: IndexedBase) -> Expr:
    coupling = Sum(v[i] * W[i, j] * h[j], (j, 1, n), (i, 1, m))
    return -Sum(a[i] * v[i], (i, 1, m)) - Sum(b[j] * h[j], (j, 1, n)) - coupling


hidden = Derivation("A hidden unit, given the visible ones")
hidden.define(sigma(z), 1 / (1 + exp(-z)))
hidden.define(h_on[j], Piecewise((1, Eq(j, k)), (h[j], True)), "unit $k$ on")
hidden.define(h_off[j], Piecewise((0, Eq(j, k)), (h[j], True)), "unit $k$ off")
hidden.define(E_on, energy(v, h_on))
hidden.define(E_off, energy(v, h_off))
hidden.assume(k >= 1, k <= n)
hidden.start(chance_on, "the probability that $h_k = 1$, given all other units")
hidden.equals(sigma(E_off - E_on), "divide by the numerator")
hidden.equals(
    sigma(b[k] + Sum(v[i] * W[i, k], (i, 1, m))),
    "every other hidden unit cancels",
    label="hidden",
    code=rbm.hidden_probability,
)

visible = Derivation("A visible unit, given the hidden ones")
visible.define(sigma(z), 1 / (1 + exp(-z)))
visible.define(v_on[i], Piecewise((1, Eq(i, k)), (v[i], True)), "unit $k$ on")
visible.define(v_off[i], Piecewise((0, Eq(i, k)), (v[i], True)), "unit $k$ off")
visible.define(E_on, energy(v_on, h))
visible.define(E_off, energy(v_off, h))
visible.assume(k >= 1, k <= m)
visible.start(chance_on, "the probability that $v_k = 1$, given all other units")
visible.equals(
    sigma(a[k] + Sum(W[k, j] * h[j], (j, 1, n))),
    "in the same way",
    label="visible",
    code=rbm.visible_probability,
)
