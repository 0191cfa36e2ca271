"""The Loewner order, and the greatest eigenvalue, by which the other ends of a spectrum are written."""

from derivations.kernel.core import arithmetic, facts, signs
from derivations.kernel.core.elaboration import Elaborator, restates
from derivations.kernel.core.extensions import sign_of
from derivations.kernel.core.polynomials import Poly, plus, term_of
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.proof.goals import Goal, require, require_defined, require_equal, rule
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.kernel.theories.matrices.definiteness import DEFINITE, SEMIDEFINITE, has_property
from derivations.kernel.theories.matrices.letters import Word, by_word, is_square, squared_norm
from derivations.terms.build import HALF, ONE, TRUE, ZERO, all_of, conjuncts, fn, mul, neg, power, sub
from derivations.terms.fields.bounds import (
    GREATEST_EIGENVALUE,
    LEAST_EIGENVALUE,
    LEAST_SINGULAR_VALUE,
    SPECTRAL_NORM,
)
from derivations.terms.nodes import Cases, Fn, ForAll, Identity, Property, Rel, Sym, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import free_symbols, fresh, plainness


def form(matrix: Term, vector: Term) -> Term:
    return fn("tr", mul(fn("transpose", vector), matrix, vector))


def _gram(matrix: Term) -> Term:
    return mul(fn("transpose", matrix), matrix)


def _is_symmetric(matrix: Term) -> Term:
    return Rel("=", fn("transpose", matrix), matrix)


def _by_forms(matrix: Term, op: str) -> list[Term]:
    """What it means that `matrix` is positive definite, or with ≥ semidefinite."""
    if not shape_of(matrix):
        return [Rel(op, matrix, ZERO)]
    v = fresh(Sym("v", (), (sides(matrix)[0], ONE)), free_symbols(matrix))
    where = Rel("!=", v, ZERO) if op == ">" else TRUE
    return [_is_symmetric(matrix), ForAll((v,), where, Rel(op, form(matrix, v), ZERO))]


@restates()
def _definite_claim(elaborator: Elaborator, statement: Term, is_claim: bool) -> Term | None:
    """A ⪰ 0 is claimed as Aᵀ = A with vᵀ A v ≥ 0 for all v, and A ≻ 0 with > for all v ≠ 0."""

    def spelled(part: Term) -> list[Term]:
        if isinstance(part, Property) and part.name in (DEFINITE, SEMIDEFINITE):
            return _by_forms(part.args[0], ">" if part.name == DEFINITE else ">=")
        return [part]

    return all_of(*(own for part in conjuncts(statement) for own in spelled(part))) if is_claim else None


@rule("semidefinite matrices")
def semidefinite(goal: Goal, first: Term, second: Term, vector: Term) -> list[Goal]:
    """For semidefinite A and B, tr(A B) ≥ 0. If they commute, tr(Vᵀ A B V) ≥ 0 for every V."""
    require_defined(goal, first, second, vector)
    require(goal.op == ">=", "the form may be 0")
    for matrix in (first, second):
        require(shape_of(matrix) and is_square(matrix), "no square matrix")
        require(facts.holds(goal.scope, Property(SEMIDEFINITE, (matrix,))), "it may be indefinite")
    require_equal(goal, form(mul(first, second), vector))
    commute = goal.about(sub(mul(first, second), mul(second, first)), "=")
    return [] if isinstance(vector, Identity) else [commute]


@lowers(LEAST_EIGENVALUE, SPECTRAL_NORM, LEAST_SINGULAR_VALUE)
def _by_greatest(scope: Scope, term: Fn) -> Poly:
    (matrix,) = term.args
    if term.name == LEAST_EIGENVALUE:
        return scope.normal(neg(fn(GREATEST_EIGENVALUE, neg(matrix))))
    if term.name == SPECTRAL_NORM:
        return scope.normal(power(fn(GREATEST_EIGENVALUE, _gram(matrix)), HALF.value))
    tall, wide = (
        power(fn(LEAST_EIGENVALUE, _gram(m)), HALF.value) for m in (matrix, fn("transpose", matrix))
    )
    return scope.normal(Cases(((tall, Rel(">=", *sides(matrix))), (wide, TRUE))))


def _turned(scope: Scope, own: Word) -> Term:
    """The plainer of Bᵀ B and B Bᵀ."""
    half = len(own) // 2
    first, second = mul(*own[:half]), mul(*own[half:])
    if len(own) % 2 or scope.normal(fn("transpose", first)) != scope.normal(second):
        return mul(*own)
    return min(mul(*own), scope.tidy(mul(second, first)), key=plainness)


@lowers(GREATEST_EIGENVALUE)
@rewrite("greatest eigenvalue")
def _greatest(scope: Scope, term: Fn) -> Poly:
    """λ(A + c I) = λ(A) + c, λ(c A) = c λ(A) for c ≥ 0, and λ(Bᵀ B) = λ(B Bᵀ)."""
    grouped = by_word(scope.normal(term.args[0]))
    shift = plus(*(grouped.pop(own) for own in list(grouped) if not own or isinstance(own[0], Identity)))
    if not grouped:
        return shift
    scale: Term = ONE
    rest = term_of(plus(*(scope.normal(mul(term_of(c), *own)) for own, c in grouped.items())))
    if len(grouped) == 1:
        ((own, factor),) = grouped.items()
        if signs.has(scope, factor, signs.NONNEGATIVE):
            scale, rest = term_of(factor), _turned(scope, own)
        elif signs.has(scope, factor, signs.NONPOSITIVE):
            scale, rest = neg(term_of(factor)), scope.tidy(neg(mul(*own)))
    atom = arithmetic.atom(scope, fn(GREATEST_EIGENVALUE, rest)) if shape_of(rest) else scope.normal(rest)
    return plus(shift, arithmetic.times(scope, scope.normal(scale), atom))


@sign_of(GREATEST_EIGENVALUE)
def _sign(scope: Scope, atom: Fn) -> int:
    """The eigenvalues of a definite or semidefinite matrix have its sign."""
    for matrix, side in ((atom.args[0], signs.POSITIVE), (neg(atom.args[0]), signs.NEGATIVE)):
        if has_property(scope, SEMIDEFINITE, poly := scope.normal(matrix)):
            return side if has_property(scope, DEFINITE, poly) else side | signs.NIL
    return signs.ANY


@trusted_lemma("Rayleigh quotient", scalars=False)
def _rayleigh(matrix: Term, vector: Term) -> Statement:
    """tr(Vᵀ A V) ≤ λ_max(A) ‖V‖², if A is symmetric."""
    bound = mul(fn(GREATEST_EIGENVALUE, matrix), squared_norm(vector))
    return [_is_symmetric(matrix)], ">=", sub(bound, form(matrix, vector))


@trusted_lemma("a bound on all eigenvalues", scalars=False)
def _least_bound(matrix: Term, bound: Term) -> Statement:
    """λ_max(A) ≤ c, if c I - A is semidefinite."""
    require(shape_of(matrix) and not shape_of(bound), "no matrix, or no scalar")
    needed = _by_forms(sub(mul(bound, Identity(sides(matrix)[0])), matrix), ">=")
    return needed, ">=", sub(bound, fn(GREATEST_EIGENVALUE, matrix))
