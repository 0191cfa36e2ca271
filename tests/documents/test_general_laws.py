"""Steps that need a fact of the page at more than one value."""

import pytest

TOWERS = r"Let $T_n = 2T_{n-1}+1$ with $T_0 = 0$. Solving, $$ T_n = %s $$"
AVERAGE = r"Let $v_t = \beta v_{t-1}+(1-\beta)g_t$ with $v_0 = 0$. Unrolling, $$ v_t = %s $$"
SUMMED = r"""
Let $\eta>0$. Suppose that for all $k$
\begin{equation}\label{eq:d}
f_{k+1}\le f_k-\frac\eta2 g_k^2 .
\end{equation}
Summing \cref{eq:d} over $k$,
\[ \sum_{k=0}^{K-1}g_k^2 \le \frac{%s}{\eta}\sum_{k=0}^{K-1}(f_k-f_{k+1}) \]
"""
SMOOTH = r"""
Assume that for %s $x, y \in \mathbb{R}^d$
\begin{equation}\label{eq:smooth}
f(y) \le f(x) + \langle\nabla f(x), y-x\rangle + \frac{L}{2}\|y-x\|^2 .
\end{equation}
Let $x_k \in \mathbb{R}^d$ and $L>0$. Then
\[ f(x_{k+1}) \overset{\eqref{eq:smooth}}{\le}
f(x_k)+\langle\nabla f(x_k), x_{k+1}-x_k\rangle+\frac L2\|x_{k+1}-x_k\|^2 \]
"""


@pytest.mark.parametrize(
    ("page", "format", "verdict"),
    [
        (TOWERS % "2^n - 1", "markdown", "proved"),
        (TOWERS % "2^n + 1", "markdown", "refuted"),
        (AVERAGE % r"(1-\beta)\sum_{i=1}^t\beta^{t-i}g_i", "markdown", "proved"),
        (AVERAGE % r"(1+\beta)\sum_{i=1}^t\beta^{t-i}g_i", "markdown", "refuted"),
        (SUMMED % 2, "latex", "proved"),
        (SUMMED % 1, "latex", "refuted"),
        (SMOOTH % "all", "latex", "proved"),
        (SMOOTH % "some", "latex", "open"),
    ],
)
def test_a_recurrence_or_a_bound_is_taken_for_all_values(check, page, format, verdict):
    assert check(page, format)[-1].verdict == verdict


def test_induction_says_where_it_starts(check):
    assert r"$n \ge 0$" in check(TOWERS % "2^n - 1").conditions(-1)
