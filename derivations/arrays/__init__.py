"""Formulas as functions on arrays: `to_numpy` writes one, and `assert_implements` tests yours."""
