r"""Least squares and ridge.

Where the gradient of the squared error vanishes, the weights solve a linear system. A penalty on their
length adds $\lambda$ to its diagonal.
"""

from derivations import Derivation
from derivations.catalog.numeric import least_squares

SHAPES = r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d"

plain = Derivation("Least squares")
plain.assume(*SHAPES)
plain.start(r"\nabla_w \|y - Xw\|^2")
plain.equals(r"\nabla_w (y^\top y - 2 w^\top X^\top y + w^\top X^\top X w)", "multiply out")
plain.equals(r"2 X^\top (X w - y)", label="gradient", code=least_squares.gradient)
plain.define(r"\hat{w}", r"(X^\top X)^{-1} X^\top y", label="solution", code=least_squares.solution)
plain.claim(r"X^\top (X \hat{w} - y) = 0", r"the gradient vanishes at $\hat{w}$", label="normal equations")
plain.start(r"\|y - Xw\|^2")
plain.equals(r"\|y - X\hat{w}\|^2 + \|X(w - \hat{w})\|^2", "the cross term vanishes with it")
plain.at_least(r"\|y - X\hat{w}\|^2", "so no weights do better", label="minimum")

ridge = Derivation("Ridge regression")
ridge.assume(*SHAPES, r"\lambda > 0")
ridge.start(r"\nabla_w (\|y - Xw\|^2 + \lambda \|w\|^2)")
ridge.equals(r"2 (X^\top X + \lambda I) w - 2 X^\top y", label="gradient")
ridge.define(r"\hat{w}", r"(X^\top X + \lambda I)^{-1} X^\top y", label="solution", code=least_squares.ridge)
ridge.claim(r"X^\top (y - X \hat{w}) = \lambda \hat{w}", r"the gradient vanishes at $\hat{w}$")
ridge.claim(
    r"\hat{w} = X^\top (X X^\top + \lambda I)^{-1} y",
    "the smaller system, if there are fewer examples than features",
    label="dual",
    code=least_squares.dual_ridge,
)
