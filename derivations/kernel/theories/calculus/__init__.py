"""Derivatives, limits, and the rules that move them past integrals."""
