"""Polynomials, guards, hypotheses and the normaliser. It imports no theory."""
