"""Prove each step of a derivation for every size, or show the smallest counterexample."""
