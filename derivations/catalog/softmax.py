r"""Softmax with cross-entropy.

The Jacobian of the softmax is a full matrix. Behind a cross-entropy loss it collapses to prediction
minus target.
"""

from sympy import Derivative, Eq, IndexedBase, KroneckerDelta, Sum, Symbol, exp, log, symbols

from derivations import Derivation
from derivations.catalog.numeric import softmax

p, y, z = map(IndexedBase, "pyz")
i, j, k, n = symbols("i j k n", integer=True)
L, total = Symbol("L"), Sum(exp(z[k]), (k, 1, n))

gradient = Derivation("The gradient of the loss")
gradient.define(p[i], exp(z[i]) / total, label="softmax", code=softmax.softmax)
gradient.claim(Eq(Sum(p[i], (i, 1, n)), 1), "these are probabilities")
gradient.claim(
    Eq(Derivative(p[i], z[j]), p[i] * (KroneckerDelta(i, j) - p[j])),
    "by the quotient rule",
    label="jacobian",
    code=softmax.jacobian,
)

gradient.assume(Eq(Sum(y[i], (i, 1, n)), 1), why="the targets are probabilities too")
gradient.define(L, -Sum(y[i] * log(p[i]), (i, 1, n)))
gradient.start(L)
gradient.equals(
    log(total) - Sum(y[i] * z[i], (i, 1, n)), "split the logarithm", label="loss", code=softmax.cross_entropy
)
gradient.start(Derivative(L, z[j]))
gradient.equals(-Sum(y[i] * (KroneckerDelta(i, j) - p[j]), (i, 1, n)), "by the chain rule, $p_i$ cancels")
gradient.equals(p[j] - y[j], "the targets add up to 1", label="gradient", code=softmax.gradient)
