r"""Momentum and its bias.

The moving average of Adam starts at 0, so its weights add up to $1 - \beta^t$. That is the factor which the
method divides by.
"""

from derivations import Derivation
from derivations.catalog.numeric import optimisation

average = Derivation("Unrolling a moving average")
average.assume(r"m_k = \beta m_{k-1} + (1 - \beta) g_k \text{ for } k \ge 1")
average.assume("m_0 = 0")
average.assume(r"0 < \beta < 1")
average.start("m_t")
average.equals(
    r"(1 - \beta) \sum_{i=1}^t \beta^{t-i} g_i", "by induction on $t$", code=optimisation.moving_average
)

weights = Derivation("The weights fall short of 1")
weights.assume(r"0 < \beta < 1")
weights.start(r"(1 - \beta) \sum_{i=1}^t \beta^{t-i}")
weights.equals(r"1 - \beta^t", "a geometric sum", label="bias")
