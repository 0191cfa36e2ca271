"""Tactics and candidate inequalities. Every file here is loaded, and registers its own."""
