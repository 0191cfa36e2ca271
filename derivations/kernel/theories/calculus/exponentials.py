"""The derivative of the exponential of a matrix."""

from derivations.errors import UnsupportedError
from derivations.kernel.core.scope import Scope, Style
from derivations.kernel.theories.calculus.derivatives import Along, differentiates
from derivations.kernel.theories.matrices.exponentials import commute
from derivations.terms.build import ZERO, mul
from derivations.terms.nodes import Fn, Term


@differentiates("expm")
def _slope(along: Along, term: Fn) -> Term:
    """It is X′ exp X, if X′ commutes with X whatever the premises."""
    slope = along.of(term.args[0])
    if slope is not ZERO and not commute(Scope(Style(), along.meter), slope, term.args[0]):
        raise UnsupportedError("the exponent may not commute with its derivative")
    return slope if slope is ZERO else mul(slope, term)
