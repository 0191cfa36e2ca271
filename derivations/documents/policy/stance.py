"""What an author means by a link: a premise, a statement on its own, or a step from something earlier."""

from enum import Enum, auto


class Stance(Enum):
    PREMISE = auto()
    """It is laid down."""
    STATEMENT = auto()
    """It stands alone: a condition, a cited result or an identity."""
    CONCLUSION = auto()
    """It is said to follow from something on the page."""
    RESULT = auto()
    """The page derives it elsewhere."""
    REARRANGEMENT = auto()
    """It follows from the equation in the row above."""
    RESUMPTION = auto()
    """It takes up an earlier left side again, after words that may bring in more."""
    STEP = auto()
    """Its right side is a rewriting of the one just before."""
