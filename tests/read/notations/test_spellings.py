"""What a formula is read as: each case pairs a spelling with the plain one that it must agree with."""

import pytest

from ..formulas import VECTORS, term

SAME = [
    (r"\dfrac12 \left( a \right)", r"\frac{1}{2} (a)"),
    (r"{a + b \over c}", r"\frac{a + b}{c}"),
    (r"{n \choose k}", r"\binom{n}{k}"),
    (r"0.25", r"\frac{1}{4}"),
    (r"\overline{x} + \widehat{\beta_1}", r"\bar x + \hat\beta_1"),
    (r"\boldsymbol{x} + \bm{\hat\beta}", r"{\bf x} + \hat{\boldsymbol\beta}"),
    ("∑_{i=1}^n α·x̄ᵢ²", r"\sum_{i=1}^n \alpha \cdot \bar{x}_i^2"),
    (r"s_{i,j}", r"s_{ij}"),
    (r"\mathbf{PQ}^\top", r"\mathbf{P} \mathbf{Q}^\top"),
    (r"E(X - EX)^2 + DX", r"\mathbb{E}[(X - \mathbb{E}[X])^2] + \mathrm{Var}(X)"),
    (r"\Sigma_{i=1}^n x_i", r"\sum_{i=1}^n x_i"),
    (r"\mid\mid u \mid\mid", r"\|u\|"),
    (r"b^2 （展开） \qquad ①", r"b^2"),
    (r"\|w\|^2 + w \cdot x_1", r"\|w\|^2 + \langle w, x_1 \rangle"),
    (r"\|u + v\| (u \cdot v)^2", r"\|u + v\| \langle u, v \rangle^2"),
    (r"\|c \cdot w\| + \|w \cdot \eta\| + \|w\|", r"\|c w\| + \|w \eta\| + \|w\|"),
    (r"logx + dist_1^2", r"\log x + \mathrm{dist}_1^2"),
    (r"x^23", r"x^2 \cdot 3"),
    (r"12,000 + \text{常数}", r"12000 + \mathrm{const}"),
    (r"\bar y_{i\cdot}", r"\bar y_{i.}"),
    (r"(x)^+", r"\max(x, 0)"),
    (r"a \bmod b", r"a - b \lfloor a/b \rfloor"),
    (r"\sin 30^\circ + 5\%", r"\sin(30 \frac{\pi}{180}) + 5 \cdot \frac{1}{100}"),
    (r"a {\color{red} + b} - {c + d}", r"a + b - c + d"),
    (r"\abs{x^{\prime 2}} \mkern-3mu", r"|x'^2|"),
    (r"x^2_i", r"x_i^2"),
    (r"\underbrace{a b}_{\text{first}} + c", r"a b + c"),
    (r"\Bigsum_{k=1,k{\neq}i}^nx_k", r"\sum_{\substack{k=1 \\ k \ne i}}^{n} x_k"),
    (r"\sum_{i,j=1}^n a_{ij}", r"\sum_{i=1}^n \sum_{j=1}^n a_{ij}"),
    (r"\sum_{1 \le i, j \le n} a_{ij}", r"\sum_{i=1}^n \sum_{j=1}^n a_{ij}"),
    (r"\sum_{1 \le i < j \le n} a_{ij}", r"\sum_{i=1}^n \sum_{j=1, i<j}^n a_{ij}"),
    (r"\sum_{0 < k < n} a_k", r"\sum_{k=1}^{n-1} a_k"),
    (r"\sum_{k \ge 0} a_k", r"\sum_{k=0}^\infty a_k"),
    (r"\sum_{s = \pm 1} e^s", r"\sum_{s \in \{-1, 1\}} \exp s"),
    (r"\sum_i x_i + \sum_{k=0}^m x_k", r"\sum_{i=0}^m x_i + \sum_{k=0}^m x_k"),
    (r"\sum_{i<j} x_i x_j + \sum_{i=1}^m x_i", r"\sum_{i=1}^m \sum_{j=1,i<j}^m x_i x_j + \sum_{i=1}^m x_i"),
    (r"\sum_{j \ne i} x_j + \sum_{k=1}^m x_k", r"\sum_{j=1, j \ne i}^m x_j + \sum_{k=1}^m x_k"),
    (
        r"\prod_{i=1}^n a_i \prod_{i=1}^n b_i",
        r"\left(\prod_{i=1}^n a_i\right) \left(\prod_{i=1}^n b_i\right)",
    ),
    (r"\sum_{k \ne i, j}^n x_k", r"\sum_{k=1, k \ne i, k \ne j}^n x_k"),
    (r"\sum_{k \in [n] \setminus \{i\}} x_k", r"\sum_{k=1, k \notin \{i\}}^n x_k"),
    (r"\sum_{k' \le k}^n x_{k'} y_k + y_k", r"\sum_{k'=1, k' \le k}^n x_{k'} y_k + y_k"),
    (r"1{,}000 {} + f{\left(x\right)}!", r"1000 + (f(x))!"),
    (r"\dot{r} + \frac{d}{dt} t", r"\frac{dr}{dt} + \frac{dt}{dt}"),
    (r"x_1 + x_2 + \cdots + x_n", r"\sum_{k=1}^n x_k"),
    (r"b + w_1 x_1 + \dots + w_n x_n", r"b + \sum_{k=1}^n w_k x_k"),
    (r"1 + 3 + \dots + (2n - 1)", r"\sum_{k=1}^n (2k - 1)"),
    (r"1 + r + r^2 + \dots + r^n", r"\sum_{k=0}^n r^k"),
    (r"1 + x + x^2 + \cdots", r"\sum_{k=0}^\infty x^k"),
    (r"\frac{x_1}{n} + \dots + \frac{x_n}{n}", r"\sum_{k=1}^n \frac{x_k}{n}"),
    (r"n (n - 1) \cdots 1", r"\prod_{k=1}^n k"),
    (r"\max(x_1, \ldots, x_n)", r"\max_{k=1}^n x_k"),
    (r"\log 2\pi\sigma^2", r"\ln(2 \pi \sigma^2)"),
    (r"\sin x \cos y", r"\sin(x) \cos(y)"),
    (r"\sin^2 x", r"(\sin x)^2"),
    (r"\tan^{-1} x", r"\arctan x"),
    (r"\sec x", r"\frac{1}{\cos x}"),
    (r"\log_2 x", r"\frac{\ln x}{\ln 2}"),
    (r"a^{\log b}", r"a^{(\ln(b))}"),
    (r"\sqrt[3]{x}", r"\operatorname{sgn}(x) |x|^{1/3}"),
    (r"||a| - |b||", r"\left| \lvert a \rvert - \lvert b \rvert \right|"),
    (r"\mathbb{1}[x > 0]", r"\begin{cases} 1 & \text{if $x > 0$} \\ 0, & \text{otherwise.} \end{cases}"),
    (
        r"\mathbf{1}_{\{x > 0\}}",
        r"\left\{ \begin{array}{ll} 1 & (x \gt 0) \\ 0 & \mbox{else} \end{array} \right.",
    ),
    (r"\int_0^1 dx\, x^2", r"\int_0^1 x^2 \,\mathrm{d}x"),
    (r"\int_1^t \frac{dx}{x}", r"\int_1^t \frac{1}{x} dx"),
    (r"\int_{\mathbb{R}} f(x) dx", r"\int_{-\infty}^{+\infty} f(x) dx"),
    (r"[x^2]_0^1", r"\left. x^2 \right|_{x=1} - x^2 \Big|_{x=0}"),
    (r"\lim_{x \downarrow 0} x", r"\lim_{x \to 0^+} x"),
    (r"\partial_x^2 x^3", r"\frac{d^2}{dx^2} x^3"),
    (r"d\sin(x)/dx", r"\frac{\partial}{\partial x} \sin x"),
    (r"\langle X \rangle + E[Y] + \mathbb{E} Z", r"\mathrm{E}(X) + \operatorname{E}\{Y\} + \mathbb{E}[Z]"),
    (r"Var(X) + \mathbb{V}[Y]", r"\text{Var}[X] + \mathrm{Cov}(Y)"),
    (r"E[X \mid Y = 1]", r"\mathbb{E}(X | Y = 1)"),
    (r"p(x|y)", r"\mathrm{p}(x \vert y)"),
    (r"p(x \mid y)", r"p\left(x \,\middle|\, y\right)"),
]
DIFFERENT = [
    (r"s_{ij}", r"s_{ji}"),
    (r"x", r"\mathbf{x}"),
    (r"x'", r"x"),
    (r"x^{(i)}", r"x^i"),
    (r"E_i^+", r"E_i^-"),
    (r"\sin x^2", r"\sin^2 x"),
    (r"\log(a) b", r"\log ab"),
    (r"p(x|y)", r"p(x,y)"),
    (r"\sum_{0 \le k < n} a_k", r"\sum_{k=0}^n a_k"),
    (r"2 + 4 + \dots + 2n", r"2 + 3 + \dots + 2n"),
]
SAME_FOR_ARRAYS = [
    (r"x \cdot y", r"x^\top y"),
    (r"\langle x, y \rangle", r"x^{\mathsf{T}} y"),
    (r"\langle A, B \rangle", r"\operatorname{Tr}(A^T B)"),
    (r"|A|", r"\det A"),
    (r"||x||_2", r"\lVert x \rVert"),
    (r"\|x\|_1", r"\sum_{k=1}^n |x_k|"),
    (r"A'", r"A^\intercal"),
    (r"A^{-T}", r"(A^{-1})^T"),
    (r"\sum_i x_i", r"\sum_{i=1}^n x_i"),
    (r"A^{-1}_{ij}", r"(A^{-1})_{ij}"),
    (r"A 0 + x", r"0 + x"),
    (r"1 - x", r"\mathbf{1} - x"),
    (r"\frac{\partial^2 f(x)}{\partial x \partial x^T}", r"\nabla^2 f(x)"),
    (r"\nabla_x (x - y)^T A (x - y)", r"\frac{\partial}{\partial x} \left[ (x - y)^T A (x - y) \right]"),
    (r"\nabla_x \frac12 \|x\|^2", r"\nabla_x \left( \frac12 \|x\|^2 \right)"),
]


@pytest.mark.parametrize(("text", "plain"), SAME)
def test_spellings_agree(text, plain):
    assert term(text) is term(plain)


@pytest.mark.parametrize(("text", "other"), DIFFERENT)
def test_what_differs_is_kept_apart(text, other):
    assert term(text) is not term(other)


@pytest.mark.parametrize(("text", "plain"), SAME_FOR_ARRAYS)
def test_spellings_of_arrays_agree(text, plain):
    assert term(text, *VECTORS) is term(plain, *VECTORS)
