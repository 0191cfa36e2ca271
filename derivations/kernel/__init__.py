"""The trusted part: a normaliser of named rewrites, and the rules that alone can make a proof."""

# These register their normalisers, which nothing else calls by name.
from derivations.kernel.theories import special
from derivations.kernel.theories.calculus import gradients, limits
from derivations.kernel.theories.matrices import determinants
from derivations.kernel.theories.probability import expectations
from derivations.kernel.theories.sums import products

__all__ = ["determinants", "expectations", "gradients", "limits", "products", "special"]
