"""Induction, floors and remainders, and products of series."""
