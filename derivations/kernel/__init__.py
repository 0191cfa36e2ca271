"""The trusted part: a normaliser of named rewrites, and the rules that alone can make a proof."""

# These register their normalisers, which nothing else calls by name.
from derivations.kernel import determinants, expectations, gradients, limits, products, special

__all__ = ["determinants", "expectations", "gradients", "limits", "products", "special"]
