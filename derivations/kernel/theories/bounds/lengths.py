"""The triangle inequality, and its kin, for moduli, Euclid's and Frobenius's norm and the spectral norm."""

from derivations.kernel.proof.goals import require
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.kernel.theories.bounds.functions import inner_product, length
from derivations.kernel.theories.sums.comparison import with_body
from derivations.kernel.theories.sums.inequalities import weighs
from derivations.terms.build import ONE, add, fn, mul, sub
from derivations.terms.fields.bounds import SPECTRAL_NORM
from derivations.terms.nodes import Term
from derivations.terms.shapes import shape_of


@trusted_lemma("norm of a sum", scalars=False)
def _triangle(first: Term, second: Term) -> Statement:
    """‖a + b‖ ≤ ‖a‖ + ‖b‖."""
    return [], ">=", sub(add(length(first), length(second)), length(add(first, second)))


@trusted_lemma("spectral norm of a sum", scalars=False)
def _spectral_triangle(first: Term, second: Term) -> Statement:
    """‖A + B‖₂ ≤ ‖A‖₂ + ‖B‖₂."""
    a, b, whole = (fn(SPECTRAL_NORM, matrix) for matrix in (first, second, add(first, second)))
    return [], ">=", sub(add(a, b), whole)


@trusted_lemma("norm of a mean", scalars=False)
def _long_triangle(over: Term, term: Term) -> Statement:
    """‖Σ v‖ ≤ Σ ‖v‖, for a sum, a forward integral or an expectation."""
    return weighs(over, ONE), ">=", sub(with_body(over, length(term)), length(with_body(over, term)))


@trusted_lemma("inner product", scalars=False)
def _cauchy_schwarz(first: Term, second: Term) -> Statement:
    """⟨a, b⟩ ≤ ‖a‖ ‖b‖."""
    require(shape_of(first) == shape_of(second), "the shapes differ")
    return [], ">=", sub(mul(length(first), length(second)), inner_product(first, second))


@trusted_lemma("norm of a product", scalars=False)
def _image(first: Term, second: Term) -> Statement:
    """‖A B‖ ≤ ‖A‖₂ ‖B‖, in Euclid's or Frobenius's norm."""
    return [], ">=", sub(mul(fn(SPECTRAL_NORM, first), length(second)), length(mul(first, second)))


@trusted_lemma("spectral norm of a product", scalars=False)
def _submultiplicative(first: Term, second: Term) -> Statement:
    """‖A B‖₂ ≤ ‖A‖₂ ‖B‖₂."""
    a, b, whole = (fn(SPECTRAL_NORM, matrix) for matrix in (first, second, mul(first, second)))
    return [], ">=", sub(mul(a, b), whole)


@trusted_lemma("spectral and Frobenius norm", scalars=False)
def _at_most_frobenius(matrix: Term) -> Statement:
    """‖A‖₂ ≤ ‖A‖_F."""
    return [], ">=", sub(length(matrix), fn(SPECTRAL_NORM, matrix))
