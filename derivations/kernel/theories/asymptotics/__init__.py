"""Expansions near a limit, and the classes of growth that they decide."""
