"""A proof as a calculation: the lines that a textbook skipped, each with its reason, each verified.

Small human `moves` rewrite the terms as their author wrote them. `search` makes them from both ends until
they meet, and `composing` has the kernel verify each line. None of this is trusted.
"""

from derivations.decision import Decision, Verdict
from derivations.explain.calculation.model import IMPLIES, Calculation, Line

__all__ = ["IMPLIES", "Calculation", "Line", "calculate"]


def calculate(decision: Decision) -> Calculation | None:
    """The calculation for a proved step, and None for any other."""
    if decision.verdict is not Verdict.PROVED or not decision.basis:
        return None
    # The moves are loaded only for those who ask.
    from derivations.explain.calculation.whole import calculation_of

    return calculation_of(decision)
