r"""The forward process of a diffusion model.

Each step shrinks the signal and adds normal noise. Two steps are one step with the product of their factors,
so any time can be sampled at once.
"""

from sympy import Symbol, symbols

from derivations import Derivation
from derivations.catalog.numeric import diffusion

steps = Derivation("Two steps are one", r"$u$ is the signal, and $a$ and $b$ are the shares that are kept.")
steps.assume(r"\epsilon, \eta \overset{\text{iid}}{\sim} \mathcal{N}(0, 1)", "0 < a < 1", "0 < b < 1")
steps.claim(
    r"\sqrt{b} (\sqrt{a} u + \sqrt{1 - a} \epsilon) + \sqrt{1 - b} \eta"
    r" \sim \mathcal{N}(\sqrt{a b} u, 1 - a b)",
    "independent normal variables add up to a normal one",
    label="marginal",
)
steps.claim(
    r"D_{\mathrm{KL}}(\mathcal{N}(\sqrt{a} u, 1 - a) \,\|\, \mathcal{N}(0, 1))"
    r" = \frac{a u^2 - a - \log(1 - a)}{2}",
    "what is left of the signal vanishes with $a$",
)

a, b = symbols("a b")
v = Symbol("v")

noise = Derivation("The variance of the noise")
noise.define(v, 1 - a, "after the first step")
noise.start(b * v + (1 - b), code=diffusion.stepwise_variance)
noise.equals(1 - a * b, "the shares multiply", code=diffusion.variance)
