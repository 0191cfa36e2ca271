r"""Logistic gradient and Hessian.

The loss of logistic regression has a Hessian that is nowhere negative, so it is convex.
"""

from sympy import Derivative, Eq, Function, IndexedBase, Sum, exp, log, symbols

from derivations import Derivation
from derivations.catalog.numeric import logistic

H, p, v, w, x, y = map(IndexedBase, "Hpvwxy")
i, j, k, d, n = symbols("i j k d n", integer=True)
L, z = symbols("L z")
sigma = Function("sigma")

regression = Derivation("Logistic regression")
regression.define(sigma(z), 1 / (1 + exp(-z)), code=logistic.sigmoid)
regression.claim(Eq(Derivative(sigma(z), z), sigma(z) * (1 - sigma(z))), label="slope")
regression.define(p[i], sigma(Sum(x[i, j] * w[j], (j, 1, d))), "the prediction for example $i$")
regression.define(L, -Sum(y[i] * log(p[i]) + (1 - y[i]) * log(1 - p[i]), (i, 1, n)), code=logistic.loss)
regression.claim(
    Eq(Derivative(L, w[j]), Sum((p[i] - y[i]) * x[i, j], (i, 1, n))),
    "the slope cancels both denominators",
    label="gradient",
    code=logistic.gradient,
)
regression.define(H[j, k], Sum(p[i] * (1 - p[i]) * x[i, j] * x[i, k], (i, 1, n)))
regression.claim(
    Eq(Derivative(L, w[j], w[k]), H[j, k]), "the labels drop out", label="hessian", code=logistic.hessian
)

regression.start(Sum(v[j] * H[j, k] * v[k], (k, 1, d), (j, 1, d)), "the curvature along any $v$")
regression.equals(Sum(p[i] * (1 - p[i]) * Sum(x[i, j] * v[j], (j, 1, d)) ** 2, (i, 1, n)), "swap the sums")
regression.at_least(0, "$0 < p_i < 1$", label="convex")
