"""The named laws, with densities and moments of the evaluator's own."""

from derivations.evaluate.theories.laws import statistics, variables

__all__ = ["statistics", "variables"]
