"""The Euclidean norm of a vector, and the Frobenius norm of a matrix."""

from derivations.kernel.core import hypotheses, signs
from derivations.kernel.core.domains import defined_where
from derivations.kernel.core.extensions import decides, learns
from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.scope import Quantifier, Scope, lowers
from derivations.kernel.theories.matrices.letters import squared_norm
from derivations.terms.build import HALF, ONE, ZERO, power
from derivations.terms.nodes import Fn, Property, Rel, Term
from derivations.terms.shapes import shape_of

SQUARED_NORM = "of a squared norm that is not negative"
"""Always true. As a condition it reaches the scope, under the same binders as its norm."""


@lowers("norm")
def _norm(scope: Scope, term: Fn) -> Poly:
    return scope.normal(power(squared_norm(term.args[0]), HALF.value))


@defined_where("norm")
def _domain(term: Fn) -> list[Term]:
    """A norm is always defined, and tells the scope that its square is not negative."""
    return [Property(SQUARED_NORM, term.args)]


@decides((Property, SQUARED_NORM))
def _is_always_true(scope: Scope, statement: Property) -> bool:
    """Always."""
    return True


@learns((Property, SQUARED_NORM))
def _learn_square(scope: Scope, at: Quantifier, statement: Property, light: bool) -> bool:
    """tr(Aᵀ A) ≥ 0."""
    hypotheses.learn_sign(scope, at, at.inner.normal(squared_norm(*statement.args)), signs.NONNEGATIVE)
    return True


@learns(Rel)
def _learn_nonzero(scope: Scope, at: Quantifier, statement: Rel, light: bool) -> bool | None:
    """xᵀ x > 0 for a vector x ≠ 0."""
    vector = statement.left
    if statement.op != "!=" or statement.right is not ZERO or ONE not in (shape_of(vector) or ()):
        return None
    hypotheses.learn_sign(scope, at, at.inner.normal(squared_norm(vector)), signs.POSITIVE)
    return True
