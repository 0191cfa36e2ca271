r"""Bias and variance.

The expected squared error of a prediction has three parts: a systematic miss, the prediction's own
scatter, and noise that nothing can predict.
"""

from sympy import Eq, IndexedBase, Sum, Symbol, symbols
from sympy.stats import Expectation, Variance
from sympy.stats.rv import RandomSymbol

from derivations import Derivation
from derivations.catalog.numeric import moments

f, g_bar = symbols("f gbar")
G, noise = RandomSymbol(Symbol("G")), RandomSymbol(Symbol("varepsilon"))

error = Derivation(
    "The expected error", r"$G$ predicts the observation $f + \varepsilon$ of a true value $f$."
)
error.assume(Eq(Expectation(noise), 0), r"G \perp \varepsilon")
error.start(Expectation((f + noise - G) ** 2))
error.equals(
    Expectation((f - G) ** 2) + 2 * Expectation(noise * (f - G)) + Expectation(noise**2), "multiply out"
)
error.equals(Expectation((f - G) ** 2) + Variance(noise), "the noise is independent and has the mean 0")
error.equals(
    (Expectation(G) - f) ** 2 + Variance(G) + Variance(noise),
    "squared bias, variance and noise",
    label="split",
)

g = IndexedBase("g")
i, n = symbols("i n", integer=True)

ensemble = Derivation("The same split for an ensemble of predictions")
ensemble.define(g_bar, Sum(g[i], (i, 1, n)) / n)
ensemble.start(Sum((g[i] - f) ** 2, (i, 1, n)) / n, code=moments.mean_squared_error)
ensemble.equals(
    (g_bar - f) ** 2 + Sum((g[i] - g_bar) ** 2, (i, 1, n)) / n,
    r"the deviations from $\bar{g}$ add up to 0",
    label="split",
    code=moments.bias_and_variance,
)
ensemble.at_least((g_bar - f) ** 2, "so the average prediction beats the average member")
