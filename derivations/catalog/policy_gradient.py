r"""The policy gradient.

The gradient of an expected reward is the expectation of the reward times the score, so samples can estimate
it. A baseline adds no bias, since the score has the mean 0.
"""

from sympy import Derivative, IndexedBase, KroneckerDelta, Sum, Symbol, exp, symbols

from derivations import Derivation
from derivations.catalog.numeric import policy_gradient

score = Derivation("The score function", r"$p_\theta$ is any density, and $f$ a reward.")
score.assume(r"p_\theta \text{ density}", r"p_\theta(x) > 0 \text{ for all } x, \theta")
score.claim(
    r"\mathbb{E}_{x \sim p_\theta}[\nabla_\theta \log p_\theta(x)] = 0", "the mass is 1 for every parameter"
)
score.claim(
    r"\nabla_\theta \mathbb{E}_{x \sim p_\theta}[f(x)]"
    r" = \mathbb{E}_{x \sim p_\theta}[(f(x) - b) \nabla_\theta \log p_\theta(x)]",
    "differentiate under the integral",
    label="reinforce",
)

z, p, r = map(IndexedBase, "zpr")
a, i, k, n = symbols("a i k n", integer=True)
J, b = Symbol("J"), Symbol("b")

bandit = Derivation("A softmax policy")
bandit.define(p[a], exp(z[a]) / Sum(exp(z[k]), (k, 1, n)), "the policy")
bandit.define(J, Sum(p[a] * r[a], (a, 1, n)), "the expected reward", code=policy_gradient.expected_reward)
bandit.start(Derivative(J, z[i]))
bandit.equals(p[i] * (r[i] - J), "the probability times the advantage")
bandit.equals(
    Sum(p[a] * (r[a] - b) * (KroneckerDelta(a, i) - p[i]), (a, 1, n)),
    r"the score of $a$ is $\delta_{ai} - p_i$",
    code=policy_gradient.gradient,
)
