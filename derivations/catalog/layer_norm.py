r"""The layer-norm Jacobian.

Every output of a layer norm depends on every input, through the mean and the variance. The backward pass
still needs only two sums.
"""

from sympy import Derivative, Eq, IndexedBase, KroneckerDelta, Sum, sqrt, symbols

from derivations import Derivation
from derivations.catalog.numeric import layer_norm

g, x, y = map(IndexedBase, "gxy")
i, j, k, n = symbols("i j k n", integer=True)
mu, v, sigma, epsilon = symbols("mu v sigma epsilon")

norm = Derivation("Through the mean and the variance")
norm.assume(epsilon > 0)
norm.define(mu, Sum(x[k], (k, 1, n)) / n)
norm.define(v, Sum((x[k] - mu) ** 2, (k, 1, n)) / n)
norm.define(sigma, sqrt(v + epsilon))
norm.define(y[i], (x[i] - mu) / sigma, code=layer_norm.normalise)
norm.claim(Eq(Derivative(mu, x[j]), 1 / n))
norm.claim(Eq(Derivative(v, x[j]), 2 * (x[j] - mu) / n), "the deviations add up to 0")
norm.claim(Eq(Derivative(sigma, x[j]), y[j] / n))
norm.claim(
    Eq(Derivative(y[i], x[j]), (KroneckerDelta(i, j) - 1 / n - y[i] * y[j] / n) / sigma),
    "by the quotient rule",
    label="jacobian",
    code=layer_norm.jacobian,
)
norm.start(Sum(g[i] * Derivative(y[i], x[j]), (i, 1, n)), "the backward pass of a gradient $g$")
norm.equals(
    (g[j] - Sum(g[i], (i, 1, n)) / n - y[j] * Sum(g[i] * y[i], (i, 1, n)) / n) / sigma,
    "the Jacobian is never formed",
    label="backward",
    code=layer_norm.backward,
)
