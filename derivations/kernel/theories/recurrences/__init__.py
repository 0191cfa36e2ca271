"""Induction, division with a remainder, and the product of two series."""
