"""Antiderivatives, fields in space, and `expm`, the exponential of a square matrix."""

from derivations.terms.nodes import Call, Derivative, Fn, Shape, Term
from derivations.terms.printing import OPEN, POWER, SUM, at_level, latex
from derivations.terms.registry import has_shape, prints
from derivations.terms.shapes import shape_of


class Antiderivative(Term):
    """∫ `body` d`at`: a function whose derivative is `body` times that of `at`. No more is known."""

    body: Term
    at: Term


class UpToConstant(Term):
    """A side of an equation between antiderivatives. Its value is `slope`, the derivative of what is written.

    The `others` are further variables of integration, which have to be functions of that of `slope`.
    """

    slope: Term
    others: tuple[Term, ...] = ()


class Field(Call):
    """A function of position, or one component of it, that is written without its arguments."""


@has_shape("expm")
def _square(term: Fn) -> Shape | None:
    return shape_of(term.args[0])


@prints("expm")
def _exponential(term: Fn) -> tuple[str, int]:
    return f"e^{{{latex(term.args[0])}}}", POWER


@prints(Antiderivative)
def _integral(term: Antiderivative) -> tuple[str, int]:
    return rf"\int {at_level(term.body, OPEN)} \, \mathrm{{d}}{at_level(term.at, POWER)}", OPEN


@prints(UpToConstant)
def _side(term: UpToConstant) -> tuple[str, int]:
    return latex(term.slope.body if isinstance(term.slope, Derivative) else term.slope), SUM
