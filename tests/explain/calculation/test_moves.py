"""Each family of moves explains its steps with no leap, and the block to paste is proved by `check`."""

import pytest

from derivations import verify
from derivations.documents.check import check_page
from derivations.runner.discovery import read_paths

MEAN = r"m := \frac{1}{n} \sum_{i=1}^n x_i"
SQUARE = r"A, B \in \mathbb{R}^{n \times n}"
VARIANCE = r"v := \frac{1}{n} \sum_{i=1}^n (x_i - m)^2"
LOGISTIC = [
    r"\sigma(z) := \frac{1}{1 + e^{-z}}",
    r"p_i := \sigma(\sum_{j=1}^d w_j x_{ij})",
    r"L := -\sum_{i=1}^n (y_i \log p_i + (1 - y_i) \log(1 - p_i))",
]
STEPS = [
    (r"(a + b)^2 - (a - b)^2 = 4 a b", [], "collect like terms"),
    (r"\frac{x^2 - 1}{x - 1} = x + 1", [], "cancel $x - 1$"),
    (r"\frac{1}{k} - \frac{1}{k + 1} = \frac{1}{k (k + 1)}", [], "common denominator"),
    (r"\frac{a - b}{b - a} = -1", [], "take out the minus sign"),
    (r"\frac{1}{2} \cdot \frac{3}{10} = \frac{3}{20}", [], "arithmetic"),
    (r"(x^a)^b x = x^{a b + 1}", ["x > 0"], "power of a power"),
    (r"\log \frac{x^2}{y} = 2 \log x - \log y", ["x > 0"], "logarithm of a quotient"),
    (r"\log \prod_{i=1}^n e^{x_i} = \sum_{i=1}^n x_i", [], "undo each other"),
    (r"\sum_{i=1}^n (x_i - m) = 0", [MEAN], "all terms of the sum are equal"),
    (r"\sum_{i=1}^n (x_i - m)^2 = \sum_{i=1}^n x_i^2 - n m^2", [MEAN], "split the sum"),
    (r"\sum_{k=0}^n a_k = a_0 + \sum_{k=1}^n a_k", [], "split off $k = 0$"),
    (r"\sum_{k=1}^n a_{k-1} = \sum_{k=0}^{n-1} a_k", [], "shift the index $k$ by 1"),
    (r"\sum_{k=1}^n a_k = \sum_{j=1}^n a_j", [], "rename $k$ to $j$"),
    (r"\sum_{i=1}^n \sum_{j=1}^m a_{ij} = \sum_{j=1}^m \sum_{i=1}^n a_{ij}", [], "swap the sums"),
    (r"\sum_{k=1}^n (2 k - 1) = n^2", [], "sum of the first integers"),
    (r"\sum_{k=0}^n q^k = \frac{1 - q^{n+1}}{1 - q}", [], "geometric series"),
    (r"\sum_{k=1}^n \delta_{ik} a_k = a_i", [], "only the term $k = i$"),
    (r"\int_0^1 3 x^2 \, dx = 1", [], "antiderivative"),
    (r"\frac{d}{dx} (x \sin x) = \sin x + x \cos x", [], "product rule"),
    (r"\frac{d}{dx} \frac{x}{1 + x} = \frac{1}{(1 + x)^2}", [], "quotient rule"),
    (r"\frac{d}{dx} e^{-x^2} = -2 x e^{-x^2}", [], "chain rule"),
    (r"\nabla_x (x^\top A x) = (A + A^\top) x", [], "gradient of a quadratic form"),
    (r"(A B)^{-1} A = B^{-1}", [SQUARE], "inverse of a product"),
    (r"(A B + B)^\top = B^\top A^\top + B^\top", [SQUARE], "transpose of a sum"),
    (r"\operatorname{tr}(A B A^{-1}) = \operatorname{tr}(B)", [SQUARE], "the trace is cyclic"),
    (r"\det(A B A^{-1}) = \det(B)", [SQUARE], "determinant of a product"),
    (r"\operatorname{Var}(a X + b) = a^2 \operatorname{Var}(X)", ["X \\text{ random}"], "squared"),
    (r"E[(X - E[X])^2] = E[X^2] - E[X]^2", [], "linearity of the expectation"),
    (r"E[X Y] - E[X] E[Y] = 0", [r"X \perp Y"], "independence"),
    (r"\sin(x + y) + \sin(x - y) = 2 \sin x \cos y", [], "addition formula"),
    (r"\sin^2 x + \cos^2 x = 1", [], r"\sin^2 + \cos^2"),
    (r"\frac{\Gamma(a + 1)}{\Gamma(a)} = a", [], r"\Gamma(x + 1)"),
    (r"(s x)^2 = x^2", [r"s \in \{-1, 1\}"], "s^2 = 1"),
    (r"\left[ 2 x^3 \right]_{x=0}^{x=a} = 2 a^3", [], "insert the value"),
    (r"\begin{pmatrix} 1 & 2 \end{pmatrix} \begin{pmatrix} a \\ b \end{pmatrix} = a + 2 b", [], "matrices"),
    (r"I(X; Y) = H(X) + H(Y) - H(X, Y)", [], "chain rule for entropy"),
    (r"x = \frac{c - b}{a}", ["a x + b = c"], "both sides"),
    (r"\frac{d}{dt} (A + t B)^{-1} = -(A + t B)^{-1} B (A + t B)^{-1}", [SQUARE], "an inverse matrix"),
    (r"(A^{-1} + B^\top C^{-1} B)^{-1} = A - A B^\top (B A B^\top + C)^{-1} B A", [], "Woodbury"),
    (r"(A^\top A + c I)^{-1} A^\top = A^\top (A A^\top + c I)^{-1}", [SQUARE, "c > 0"], "both sides by"),
    (
        r"\operatorname{Var}(Y) = E[\operatorname{Var}(Y | X)] + \operatorname{Var}(E[Y | X])",
        [],
        "tower rule",
    ),
    (r"E[X Y] = 0", [r"E[Y \mid X] = 0"], "take out what is known"),
    (r"E[X (X - 1)] = c^2", [r"X \sim \operatorname{Poisson}(c)"], "variance of the Poisson law"),
    (
        r"E[X^2] = \int_0^\infty x^2 c e^{-c x} dx",
        [r"X \sim \operatorname{Exp}(c)"],
        "definition of the expect",
    ),
    (r"\int_0^\infty e^{-x^2} dx = \int_0^\infty e^{-z} \frac{1}{2} z^{-1/2} dz", [], r"x^2 \to z"),
    (r"(A B)^\dagger = B^\dagger A^\dagger", [r"A, B \in \mathbb{C}^{n \times n}"], "adjoint of a product"),
    (r"\max_{i=1}^n (a_i + c) = c + \max_{i=1}^n a_i", [], "leaves the extremum"),
    (r"2 x + y \le 4", [r"x \le 1", r"y \le 2"], "by its bound"),
    (r"\ln (x y) = \ln x + \ln y", ["x > 0", "y > 0"], "logarithm of a product"),
    (r"\lim_{h \to 0} \frac{(x + h)^2 - x^2}{h} = 2 x", [], "by continuity"),
    (r"\int_0^1 (x - c)^2 dx = \frac{(1 - c)^3}{3} - \frac{(0 - c)^3}{3}", [], "antiderivative"),
    (r"p(x \mid y) p(y) = p(y \mid x) p(x)", [], "definition of conditional probability"),
]


@pytest.mark.parametrize(("claim", "premises", "reason"), STEPS)
def test_moves_lead_from_one_side_to_the_other(claim, premises, reason, tmp_path):
    calculation = verify(claim, premises).calculation
    assert any(reason in line.reason for line in calculation.unfolded())
    assert not any(line.is_leap or line.conditions for line in calculation.unfolded())

    (paper := tmp_path / "paper.tex").write_text(calculation.align())
    verdicts = [step.verdict for step in check_page(*read_paths([paper]))]
    assert set(verdicts) <= {"proved", "given"}
    assert verdicts.count("proved") >= len(calculation.lines) - 1


@pytest.mark.parametrize(
    ("claim", "premises", "reason"),
    [
        (r"\frac{\partial L}{\partial w_j} = \sum_{i=1}^n (p_i - y_i) x_{ij}", LOGISTIC, r"\sigma' = \sigma"),
        (
            r"\frac{\partial}{\partial x_j} (v + m) = \frac{2}{n} (x_j - m) + \frac{1}{n}",
            [MEAN, VARIANCE],
            "deviations from a mean",
        ),
    ],
)
def test_a_derivative_goes_through_one_name_at_a_time(claim, premises, reason):
    lines = list(verify(claim, premises).calculation.unfolded())
    assert any(reason in line.reason for line in lines)
    assert not any(line.is_leap or line.conditions or "e^" in line.latex for line in lines)
