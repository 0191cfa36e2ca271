"""Sums, products and integrals."""
