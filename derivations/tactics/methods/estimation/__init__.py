"""Proving an inequality as people do: by one known estimate after another."""
