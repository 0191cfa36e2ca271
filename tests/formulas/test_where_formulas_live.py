import numpy as np
import pytest

from derivations import DerivationsError, assert_implements, implements

PAPER = r"""
\documentclass{article}
\newcommand{\R}{\mathbb{R}}
\begin{document}
\section{Method}
Let $\tau > 0$ be the temperature. The weights are
\begin{equation} \label{eq:weights} w_i = \frac{e^{z_i / \tau}}{\sum_{k=1}^n e^{z_k / \tau}} \end{equation}
and the loss is
\begin{equation} \label{eq:loss} L = \sum_{i=1}^n w_i r_i^2, \end{equation}
where $r_i = z_i - y_i$.
\section{Layer}
For $W \in \R^{m \times n}$ and $x \in \R^n$,
\begin{equation} \label{eq:layer} h = \tanh(W x) \end{equation}
\section{Training}
Starting from $v_0 = 0$, we iterate
\begin{align}
v_t &= \beta v_{t-1} + g_t \label{eq:velocity} \\
\theta_t &= \theta_{t-1} - \eta v_t \label{eq:step}
\end{align}
\end{document}
"""


def loss(z, y, tau):
    assert tau > 0
    weights = np.exp((z - z.max()) / tau)
    return weights @ (z - y) ** 2 / weights.sum()


def test_an_equation_brings_its_definitions_and_premises(project):
    project({"paper.tex": PAPER})
    assert_implements(loss, "paper.tex#eq:loss")
    project({"paper.tex": PAPER.replace("z_i - y_i", "z_i + y_i")})
    with pytest.raises(AssertionError, match="differs"):
        assert_implements(loss, "paper.tex#eq:loss")


def test_an_equation_brings_its_shapes(project):
    project({"paper.tex": PAPER})
    assert_implements(lambda W, x: np.tanh(W @ x), "paper.tex#eq:layer")
    with pytest.raises(AssertionError):
        assert_implements(lambda W, x: np.tanh(x @ W), "paper.tex#eq:layer")


def test_an_update_brings_the_other_recurrences_and_their_start(project):
    class Momentum:
        def __init__(self, theta, beta, eta, start=0):
            self.theta, self.velocity, self.beta, self.eta = theta, start, beta, eta

        def __call__(self, g):
            self.velocity = self.beta * self.velocity + g
            self.theta = self.theta - self.eta * self.velocity

    project({"paper.tex": PAPER})
    assert_implements(Momentum, "paper.tex#eq:step", step=True)
    with pytest.raises(AssertionError, match="step 1"):
        assert_implements(
            lambda theta, beta, eta: Momentum(theta, beta, eta, 1), "paper.tex#eq:step", step=True
        )


@pytest.mark.parametrize(
    ("citation", "message"),
    [("paper.tex#eq:none", "its labels are eq:weights, eq:loss"), ("other.md#1", "there is no other.md")],
)
def test_a_citation_that_leads_nowhere_is_explained(project, citation, message):
    project({"paper.tex": PAPER})
    with pytest.raises(DerivationsError, match=message):
        assert_implements(loss, citation)


@pytest.mark.parametrize(
    "docstring",
    [
        "RMS.\n\n    .. math::\n        r = \\sqrt{s / n}\n\n    where :math:`s = \\sum_{i=1}^n x_i^2`.",
        r"Root mean square: $$ \sqrt{\frac1n \sum_{i=1}^n x_i^2} $$",
        "$$ s = \\sum_{i=1}^n x_i^2 $$\n\n$$ \\operatorname{rms}(x) = \\sqrt{s / n} $$",
    ],
)
def test_the_formula_of_a_docstring(docstring):
    right, wrong = (lambda x: np.sqrt(np.mean(x**2))), (lambda x: x.std())
    right.__doc__ = wrong.__doc__ = docstring
    assert_implements(right)
    with pytest.raises(AssertionError):
        assert_implements(wrong)


def test_a_test_may_give_the_shapes_that_a_docstring_lacks():
    def layer(W, x):
        """$$ y = W x $$"""
        return W @ x

    assert "m = 1 to" in assert_implements(layer, assume=[r"W \in \mathbb{R}^{m \times n}"]).sizes


@pytest.mark.parametrize(
    ("docstring", "message"), [(None, "displays no formula"), ("$$ \frac{x}{2} $$", "backslashes")]
)
def test_a_docstring_without_a_formula_is_explained(docstring, message):
    def half(x):
        return x / 2

    half.__doc__ = docstring
    with pytest.raises(DerivationsError, match=message):
        assert_implements(half)


def test_the_decorator_leaves_the_function_as_it_is():
    def double(x):
        return 2 * x

    assert implements("3 x")(double) is double is implements(double)


def test_the_decorator_refuses_a_method_that_no_test_would_run():
    with pytest.raises(TypeError, match="on the class"):
        implements("x")(lambda self, x: x)
