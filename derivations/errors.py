"""The errors that cross from one layer to another."""


class DerivationsError(Exception):
    """A fault in the input, with a message that is fit to show."""


class LatexError(DerivationsError, ValueError):
    """Malformed LaTeX. `position` is the offset in `text` at which reading stopped."""

    def __init__(self, message: str, text: str, position: int) -> None:
        super().__init__(message, text, position)
        self.message, self.text, self.position = message, text, position

    def __str__(self) -> str:
        start = max(self.text.rfind("\n", 0, self.position) + 1, self.position - 60)
        line = self.text[start : self.position + 40].partition("\n")[0]
        return f"{self.message}\n    {line}\n    {' ' * (self.position - start)}^"


class UnsupportedError(DerivationsError):
    """Valid mathematics that is not handled, or input past a stated limit. The verdict is `open`."""


class ShapeError(DerivationsError):
    """Shapes that cannot match. The message names both."""


class LemmaError(DerivationsError, ValueError):
    """What was given as a lemma is not proved."""


class IllegalRuleError(Exception):
    """A kernel rule was applied where its side conditions do not hold."""


class OutOfBudgetError(Exception):
    """The work allowed for one claim is used up."""


class OutOfTimeError(Exception):
    """The wall-clock backstop ran out. Unlike the budget, this depends on the machine."""
