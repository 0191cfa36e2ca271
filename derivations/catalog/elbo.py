r"""The ELBO.

A latent cause $k$ has the prior $p_k$ and gives the data the likelihood $L_k$. Any guess $q$ at the posterior
yields a lower bound on the log evidence, and misses by its divergence from the true posterior.
"""

from sympy import Eq, IndexedBase, Sum, log, symbols

from derivations import Derivation
from derivations.catalog.numeric import elbo

L, p, q, r = map(IndexedBase, "Lpqr")
k, n = symbols("k n", integer=True)
Z, F, D = symbols("Z F D")

bound = Derivation("The evidence lower bound")
bound.assume(p[k] > 0, L[k] > 0, q[k] > 0, Eq(Sum(q[k], (k, 1, n)), 1))
bound.define(Z, Sum(p[k] * L[k], (k, 1, n)), "the evidence")
bound.define(r[k], p[k] * L[k] / Z, "the posterior")
bound.define(F, Sum(q[k] * log(p[k] * L[k] / q[k]), (k, 1, n)), "the ELBO")
bound.define(D, Sum(q[k] * log(q[k] / r[k]), (k, 1, n)), "the divergence", code=elbo.divergence)
bound.claim(
    Eq(F, Sum(q[k] * log(L[k]), (k, 1, n)) - Sum(q[k] * log(q[k] / p[k]), (k, 1, n))),
    "the fit to the data, less the divergence from the prior",
    code=elbo.lower_bound,
)

bound.start(D)
bound.at_least(Sum(q[k] - r[k], (k, 1, n)), r"$\log t \le t - 1$ at $t = r_k / q_k$")
bound.equals(0, "both add up to 1", label="gibbs")

bound.start(log(Z))
bound.equals(F + D, "the logarithms add up to $\\log Z$, whatever $k$ is", label="gap")
bound.at_least(F, "the divergence is not negative", label="bound")
