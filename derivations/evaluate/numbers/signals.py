"""The ways in which an evaluation ends without a value."""

from derivations.terms.nodes import Term

MISFITS = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
"""What Python and flint raise on values that make no sense together, such as a set in a product."""


class NoValueError(Exception):
    """A term has no known value at the current point."""


class UndefinedError(NoValueError):
    """There is no value, as for 1/0. `culprit` is the innermost term that was outside its domain."""

    culprit: Term | None = None


class OutsideError(UndefinedError):
    """An entry outside the shape of its matrix."""


class DegenerateError(UndefinedError):
    """The free cells give no value to an unknown itself, as when a constant is to be scaled to a variance."""


class UnsureError(NoValueError):
    """The balls are too wide to tell. More precision may help."""


class TooCloseError(UnsureError):
    """Both sides have a value, but the balls do not decide the relation between them."""


class GiveUpError(Exception):
    """There may be a value, but it is out of the evaluator's reach."""


class ExhaustedError(GiveUpError):
    """The work allowed for one point is used up."""


class UnboundedError(GiveUpError):
    """No rigorous bound was found."""


class DivergentError(GiveUpError):
    """An integral, a series or a limit surely has no value, whatever an estimate says."""


class NoModelError(Exception):
    """The current point could not be made to satisfy the premises. The message says why."""
