"""Ways to lay out a whole calculation, for the steps that moves from both ends do not explain.

Each takes the composer and a statement, and gives its chains, or None. They are audited like any other.
"""
