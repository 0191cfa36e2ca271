"""Expectations, densities and conditioning."""
