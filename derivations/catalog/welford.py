r"""Welford's update.

The mean and the sum of squared deviations can follow a stream of data, one value at a time, without
subtracting two large sums of squares.
"""

from sympy import Eq, IndexedBase, Sum, symbols

from derivations import Derivation
from derivations.catalog.numeric import moments

x = IndexedBase("x")
i, n = symbols("i n", integer=True)
m, M, new_m, new_M = symbols("m M m' M'")

stream = Derivation("One more value")
stream.define(m, Sum(x[i], (i, 1, n)) / n, "the mean so far")
stream.define(M, Sum((x[i] - m) ** 2, (i, 1, n)), "the squared deviations so far")
stream.define(new_m, Sum(x[i], (i, 1, n + 1)) / (n + 1))
stream.define(new_M, Sum((x[i] - new_m) ** 2, (i, 1, n + 1)))
stream.claim(
    Eq(new_m, m + (x[n + 1] - m) / (n + 1)),
    "split off the new value",
    label="mean",
    code=moments.running_mean,
)

stream.start(new_M)
stream.equals(Sum((x[i] - new_m) ** 2, (i, 1, n)) + (x[n + 1] - new_m) ** 2, "split off the new value")
stream.equals(M + n * (m - new_m) ** 2 + (x[n + 1] - new_m) ** 2, "the deviations from $m$ add up to 0")
stream.equals(
    M + (x[n + 1] - m) * (x[n + 1] - new_m),
    "by the update of the mean",
    label="spread",
    code=moments.running_spread,
)
