"""Matrices, as words and by their entries."""
