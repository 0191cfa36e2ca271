"""The evaluator: it tries claims at concrete points, and shares nothing with the prover."""

from derivations.refute.examination import Effort, Evidence, examine
from derivations.refute.sampling import Grid, samples, smallest_failure
from derivations.refute.screen import Screen

__all__ = ["Effort", "Evidence", "Grid", "Screen", "examine", "samples", "smallest_failure"]
