"""Sums over an index, limits, derivatives and integrals."""
