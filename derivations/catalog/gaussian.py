r"""Gaussian maximum likelihood.

Among all normal distributions, the one with the sample's mean and variance makes the sample most likely.
"""

from sympy import Derivative, Eq, IndexedBase, Sum, UnevaluatedExpr, exp, log, pi, sqrt, symbols

from derivations import Derivation
from derivations.catalog.numeric import moments

x = IndexedBase("x")
i, n = symbols("i n", integer=True)
L, mu, v, x_bar, v_hat = symbols("L mu v xbar vhat")
squares = Sum((x[i] - mu) ** 2, (i, 1, n))

fit = Derivation("The best mean and variance")
fit.assume(v > 0)
fit.define(
    L,
    Sum(log(exp(-((x[i] - mu) ** 2) / (2 * v)) / sqrt(UnevaluatedExpr(2 * pi * v))), (i, 1, n)),
    "the log-likelihood",
)
fit.define(x_bar, Sum(x[i], (i, 1, n)) / n)
fit.define(v_hat, Sum((x[i] - x_bar) ** 2, (i, 1, n)) / n, code=moments.variance)
fit.claim(Eq(Derivative(L, mu), n * (x_bar - mu) / v), r"zero at $\mu = \bar{x}$", label="mean")
fit.claim(
    Eq(Derivative(L, v), n * (v_hat + (x_bar - mu) ** 2 - v) / (2 * v**2)),
    r"there, zero at $v = \hat{v}$",
    label="variance",
)

fit.start(L)
fit.equals(-n * log(2 * pi * v) / 2 - squares / (2 * v), "split the logarithm", code=moments.log_likelihood)
fit.equals(-n * log(2 * pi * v) / 2 - n * (v_hat + (x_bar - mu) ** 2) / (2 * v), r"measure from $\bar{x}$")
fit.at_most(-n * log(2 * pi * v) / 2 - n * v_hat / (2 * v), r"with equality at $\mu = \bar{x}$")
fit.at_most(
    -n * log(2 * pi * v_hat) / 2 - n / 2,
    r"$\log t \le t - 1$, with equality at $t = \hat{v} / v = 1$",
    label="maximum",
    assume=[v_hat > 0],
)
