"""Worked derivations with bounds and recurrences."""
