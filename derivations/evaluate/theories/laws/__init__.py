"""The named laws, with densities and moments of the evaluator's own."""

from derivations.evaluate.theories.laws import variables

__all__ = ["variables"]
