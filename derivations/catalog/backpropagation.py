r"""Backpropagation through a layer.

One vector $\delta$, the error at the layer's weighted sums, gives the gradient for the biases, for the
weights and for the layer below.
"""

from sympy import Derivative, Eq, IndexedBase, Sum, Symbol, symbols, tanh

from derivations import Derivation
from derivations.catalog.numeric import backpropagation

W, a, b, x, y, z, delta = map(IndexedBase, [*"Wabxyz", "delta"])
i, j, m, n = symbols("i j m n", integer=True)
L = Symbol("L")

layer = Derivation("A tanh layer under a squared loss")
layer.define(z[i], Sum(W[i, j] * x[j], (j, 1, n)) + b[i])
layer.define(a[i], tanh(z[i]))
layer.define(L, Sum((a[i] - y[i]) ** 2, (i, 1, m)) / 2, code=backpropagation.loss)
layer.define(delta[i], (a[i] - y[i]) * (1 - a[i] ** 2), r"since $\tanh' = 1 - \tanh^2$")
layer.claim(
    Eq(Derivative(L, b[i]), delta[i]), "$b_i$ moves $z_i$ alone", label="bias", code=backpropagation.error
)
layer.claim(
    Eq(Derivative(L, W[i, j]), delta[i] * x[j]),
    "an outer product",
    label="weights",
    code=backpropagation.weight_gradient,
)
layer.claim(
    Eq(Derivative(L, x[j]), Sum(W[i, j] * delta[i], (i, 1, m))),
    "the error flows back through the transposed weights",
    label="input",
    code=backpropagation.input_gradient,
)
