"""The evaluator: it tries claims at concrete points, and shares nothing with the prover."""

from derivations.evaluate.examination import Effort, Evidence, examine
from derivations.evaluate.sampling import Grid, samples, smallest_failure
from derivations.evaluate.screen import Screen

__all__ = ["Effort", "Evidence", "Grid", "Screen", "examine", "samples", "smallest_failure"]
