"""A proof as a calculation: the lines that a textbook skipped, each with its reason, each verified.

Small human `moves` rewrite the terms as their author wrote them. `search` makes them from both ends until
they meet, and `strategies` lay out what that cannot reach. None of this is trusted: `auditing` passes a line
only on the word of the kernel.
"""

from derivations.decision import Decision, Verdict
from derivations.explain.calculation.model import IMPLIES, Calculation, Line
from derivations.explain.calculation.notation import in_notation_of

__all__ = ["IMPLIES", "Calculation", "Line", "calculate", "in_notation_of"]


def calculate(decision: Decision, source: str = "") -> Calculation | None:
    """The calculation for a proved step, and None for any other. It takes the signs of the LaTeX `source`."""
    if decision.verdict is not Verdict.PROVED or not decision.basis:
        return None
    # The moves are loaded only for those who ask.
    from derivations.explain.calculation.whole import calculation_of

    return in_notation_of(source, calculation_of(decision))
