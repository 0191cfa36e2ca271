"""Powers of a matrix whose exponent is a letter."""

from derivations.kernel.core import facts
from derivations.kernel.core.hooks import EARLY
from derivations.kernel.core.polynomials import Poly, offset_of, value_of
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.terms.build import ONE, mul, sub
from derivations.terms.nodes import Num, Pow, Rel
from derivations.terms.shapes import shape_of

_MOST_FACTORS = 8


@lowers(Pow, rank=EARLY - 1)
def _of_matrix(scope: Scope, term: Pow) -> Poly | None:
    return None if isinstance(term.exponent, Num) or not shape_of(term.base) else _peeled(scope, term)


@rewrite("first factor of a matrix power")
def _peeled(scope: Scope, term: Pow) -> Poly | None:
    """A^k = A A^(k - 1) for an integer k ≥ 1."""
    count = scope.normal(term.exponent)
    if (
        value_of(count) is not None
        or offset_of(count) < -_MOST_FACTORS
        or offset_of(count) > _MOST_FACTORS
        or not facts.is_integer(scope, count)
    ):
        return None
    if not facts.holds(scope, Rel(">=", term.exponent, ONE)):
        return None
    return scope.normal(mul(term.base, Pow(term.base, scope.tidy(sub(term.exponent, ONE)))))
