r"""The perceptron.

A model neuron weighs its inputs and fires when their sum exceeds a threshold. With one more input, fixed
at 1, the threshold becomes a weight like any other, and the sum a matrix product.
"""

from typing import Any

import numpy as np
from sympy import Eq, Expr, IndexedBase, Matrix, MatrixSymbol, Piecewise, Sum, Transpose, symbols

from derivations import Derivation
from derivations.catalog.numeric import perceptron

x, w = IndexedBase("x"), IndexedBase("w")
k, m, n, p = symbols("k m n p", integer=True)
a, y, theta, a_prime = symbols("a y theta a'")
potential = Sum(w[k] * x[k], (k, 0, n))


def step(value: Expr) -> Expr:
    return Piecewise((1, value > 0), (0, value <= 0))


def draw_step(axes: Any) -> None:
    for side in (np.linspace(-3, 0, 2), np.linspace(1e-9, 3, 2)):
        axes.plot(side, perceptron.step(side), color="C0")
    axes.plot(0, 0, "o", color="C0")
    axes.plot(0, 1, "o", color="C0", fillstyle="none")
    axes.set(xlabel="$a'$", ylabel="$y$", yticks=[0, 1])


bias = Derivation("The threshold becomes a weight")
bias.define(a, Sum(w[k] * x[k], (k, 1, n)), "the weighted sum", label="2.1-1", code=perceptron.weighted_sum)
bias.define(
    y,
    Piecewise((1, a > theta), (0, a <= theta)),
    "the output",
    label="2.1-2",
    code=perceptron.threshold_output,
)
bias.define(a_prime, a - theta, "the potential, measured from the threshold")
bias.assume(Eq(x[0], 1), Eq(w[0], -theta))

bias.start(a_prime)
bias.equals(Sum(w[k] * x[k], (k, 1, n)) - theta, "by (2.1-1)", code=perceptron.shifted_potential)
bias.equals(potential, r"the $k = 0$ term is $-\theta$", label="bias", code=perceptron.potential)

bias.start(y)
bias.equals(step(a_prime), r"$a > \theta$ just when $a' > 0$", label="2.3-1", code=perceptron.step)
bias.equals(step(potential), "no threshold is left", code=perceptron.step_output)
bias.claim(Eq(y, 0), "at the threshold, (2.1-2) does not fire", assume=[Eq(a, theta)])
bias.claim(Eq(step(a_prime), 0), "and neither does (2.3-1)", assume=[Eq(a, theta)])
bias.figure(draw_step, "The step function. At $a' = 0$ the output is 0.")


A, B = MatrixSymbol("A", m, n), MatrixSymbol("B", n, p)
wide = Matrix([[w[1, 1], w[1, 2], w[1, 3]], [w[2, 1], w[2, 2], w[2, 3]]])
tall = Matrix([[w[1, 1], w[2, 1]], [w[1, 2], w[2, 2]], [w[1, 3], w[2, 3]]])

matrices = Derivation("Transposes and products")
matrices.start(Transpose(wide))
matrices.equals(tall, "rows become columns")
matrices.assume(r"A \in \mathbb{R}^{m \times n}", r"B \in \mathbb{R}^{n \times p}")
matrices.claim(r"(A^\top)_{ji} = A_{ij}", "and so for every size")
matrices.claim(
    r"(AB)_{ij} = \sum_{k=1}^n A_{ik} B_{kj}",
    "$A$ needs as many columns as $B$ has rows. The product has the rows of $A$ and the columns of $B$",
)
matrices.start(Transpose(A * B))
matrices.equals(B.T * A.T, r"only in this order do the shapes fit: $p \times n$ times $n \times m$")


product = Derivation("The potential as a matrix product")
product.define("a'", r"\sum_{k=0}^n w_k x_k")
product.define("X", r"(x_0, x_1, \cdots, x_n)")
product.define("W", r"\begin{pmatrix} w_0 \\ w_1 \\ \vdots \\ w_n \end{pmatrix}")
product.claim(
    "a' = X W",
    "these are the shapes as printed, but $X$ and $W$ have $n + 1$ entries each",
    label="2.1-4 as printed",
    assume=[r"X \in \mathbb{R}^{1 \times n}", r"W \in \mathbb{R}^{n \times 1}"],
    erratum=True,
)
product.claim(
    "a' = X W",
    "a row times a column is a scalar",
    label="2.1-4",
    assume=[r"X \in \mathbb{R}^{1 \times (n+1)}", r"W \in \mathbb{R}^{(n+1) \times 1}"],
    code=perceptron.matrix_potential,
)
