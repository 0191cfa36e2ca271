"""Estimates of norms, inner products, quadratic forms and eigenvalues."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from derivations.kernel.core.polynomials import atoms_of, term_of
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.bounds.spectra import form, semidefinite
from derivations.kernel.theories.matrices.definiteness import DEFINITE, SEMIDEFINITE
from derivations.kernel.theories.matrices.letters import letters, rotations
from derivations.tactics.attempt import Search, step, tactic, then
from derivations.tactics.candidates import Candidate, lemma_candidate
from derivations.tactics.methods.estimation.sources import (
    ROUTINE,
    by_least_bound,
    comparisons,
    estimates,
    is_parameter,
    parts_in_view,
    written_parts,
)
from derivations.tactics.methods.inequalities import by_certificate
from derivations.tactics.methods.splitting import on_doubts
from derivations.terms.build import ONE, add, factors_of, fn, is_fn, mul, neg, num, sub
from derivations.terms.fields.bounds import GREATEST_EIGENVALUE, SPECTRAL, SPECTRAL_NORM
from derivations.terms.nodes import Add, Big, Expect, Identity, Pow, Property, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import subterms

_MOST_LENGTHS, _MOST_VECTORS = 5, 4


def _measured(goal: Goal, name: str) -> list[Term]:
    """What the goal and its hypotheses take a norm of."""
    parts = [*written_parts(goal.term), *(part for fact in comparisons(goal) for part in written_parts(fact))]
    left = {*subterms(term_of(goal.residual))}
    stated = {part for fact in comparisons(goal) for part in written_parts(fact)}
    norms = (part for part in parts if is_fn(part, name))
    live = (own for own in norms if own in stated or not left.isdisjoint(atoms_of(goal.scope.normal(own))))
    own = {goal.scope.tidy(part.args[0]): part.args[0] for part in live}
    return list(own.values())[:_MOST_LENGTHS]


def _has_root(goal: Goal) -> bool:
    return any(is_fn(atom, "abs") and not is_parameter(atom) for atom in atoms_of(goal.residual))


def _triangles(goal: Goal, search: Search, lemma: str, sides: list[Term]) -> Iterator[Candidate]:
    """Of each side that is written as a sum, and of each two sides."""
    for side in sides:
        if isinstance(side, Add):
            yield lemma_candidate(search, lemma, add(*side.args[:-1]), side.args[-1])
    for a, b in combinations(sides, 2):
        for c in (b, neg(b)) if shape_of(a) == shape_of(b) else ():
            third = goal.scope.normal(sub(a, c))
            if len(third) < len(goal.scope.normal(a)) + len(goal.scope.normal(c)) or len(sides) < 4:
                pairs = (a, neg(c)), (sub(a, c), c), (sub(c, a), a)
                yield from (lemma_candidate(search, lemma, *pair) for pair in pairs)


@estimates(rank=200)
def _of_lengths(goal: Goal, search: Search) -> Iterator[Candidate]:
    if not _has_root(goal):
        return
    vectors = _measured(goal, "norm")
    yield from _triangles(goal, search, "norm of a sum", vectors)
    for a, b in combinations(vectors, 2):
        if shape_of(a) == shape_of(b):
            yield from (lemma_candidate(search, "inner product", a, c) for c in (b, neg(b)))
    for vector in vectors:
        for part in factors_of(vector):
            if isinstance(part, Expect) or (isinstance(part, Big) and part.op in ("sum", "integral")):
                yield lemma_candidate(search, "norm of a mean", part, part.body)


@estimates(ROUTINE, rank=400)
def _of_moduli(goal: Goal, search: Search) -> Iterator[Candidate]:
    """Only where an estimate has been made already, as a certificate decides moduli alone."""
    moduli = [atom.args[0] for m in goal.residual for atom, e in m if is_fn(atom, "abs") and e == 1]
    yield from _triangles(goal, search, "norm of a sum", list(dict.fromkeys(moduli))[:3])
    for x, join in product(dict.fromkeys(moduli), (add, sub)):
        yield Candidate(join(fn("abs", x), x), ">=", search.only(by_certificate, on_doubts))


def _halves(matrix: Term) -> Iterator[tuple[Term, Term]]:
    """A product, as its first matrix and the rest, and as its last and the rest."""
    if isinstance(matrix, Pow) and matrix.exponent is num(2):
        yield matrix.base, matrix.base
    own = [factor for factor in factors_of(matrix) if shape_of(factor)]
    for cut in dict.fromkeys((1, len(own) - 1)) if len(own) > 1 else ():
        if shape_of(left := mul(*own[:cut])) and shape_of(right := mul(*own[cut:])):
            yield left, right


@estimates(rank=210)
def _of_operators(goal: Goal, search: Search) -> Iterator[Candidate]:
    matrices, arrays = _measured(goal, SPECTRAL_NORM), _measured(goal, "norm")
    if not matrices and all(ONE in sides(array) for array in arrays):
        return
    yield from _triangles(goal, search, "spectral norm of a sum", matrices)
    for matrix in matrices:
        yield lemma_candidate(search, "spectral and Frobenius norm", matrix)
        yield from (lemma_candidate(search, "spectral norm of a product", *pair) for pair in _halves(matrix))
    for left, right in (pair for array in arrays for pair in _halves(array)):
        yield lemma_candidate(search, "norm of a product", left, right)
        yield lemma_candidate(search, "norm of a product", fn("transpose", right), fn("transpose", left))
    for vector in (array for array in arrays if ONE in sides(array)):
        for matrix in (matrix for matrix in matrices if sides(matrix)[1] is sides(vector)[0]):
            yield lemma_candidate(search, "norm of a product", matrix, vector)


def _vectors(goal: Goal, size: Term) -> list[Term]:
    """The columns in which the goal's quadratic forms end, the shortest first."""
    inside = (part for atom in atoms_of(goal.residual) for part in written_parts(atom) if is_fn(part, "tr"))
    words = [
        turn for atom in inside for turn in rotations(letters(atom.args[0])) if sides(turn[-1])[1] is ONE
    ]
    ends = [
        mul(*own[-length:])
        for length in (1, 2, 3)
        for own in words
        if len(own) >= 2 * length - 1 + (length == 1)
    ]
    return [end for end in dict.fromkeys(ends) if sides(end) == (size, ONE)][:_MOST_VECTORS]


def _semidefinite(search: Search, a: Term, b: Term, vector: Term) -> Candidate:
    return Candidate(
        form(mul(a, b), vector), ">=", lambda goal: then(step(semidefinite, goal, a, b, vector), search.again)
    )


@estimates(rank=220)
def _of_forms(goal: Goal, search: Search) -> Iterator[Candidate]:
    if not any(is_fn(atom, "tr") for atom in atoms_of(goal.residual)):
        return
    stated = (h.statement for h in goal.hypotheses)
    matrices = [
        own.args[0] for own in stated if isinstance(own, Property) and own.name in (DEFINITE, SEMIDEFINITE)
    ]
    matrices = [matrix for matrix in matrices if shape_of(matrix)]
    for matrix in matrices:
        unit, vectors = Identity(sides(matrix)[0]), _vectors(goal, sides(matrix)[0])
        mixed = [join(a, b) for a, b in combinations(vectors, 2) for join in (sub, add)]
        yield from (_semidefinite(search, matrix, unit, vector) for vector in (*vectors, *mixed, unit))
    for a, b in combinations(matrices, 2):
        if shape_of(a) == shape_of(b):
            yield _semidefinite(search, a, b, Identity(sides(a)[0]))
            if not goal.scope.normal(sub(mul(a, b), mul(b, a))):
                yield from (_semidefinite(search, a, b, vector) for vector in _vectors(goal, sides(a)[0])[:1])


@estimates(rank=230)
def _of_eigenvalues(goal: Goal, search: Search) -> Iterator[Candidate]:
    stated = (part for fact in comparisons(goal) for part in written_parts(fact) if is_fn(part, *SPECTRAL))
    parts = [*parts_in_view(goal), *(own for part in stated for own in subterms(_plainly(goal, part)))]
    for matrix in dict.fromkeys(part.args[0] for part in parts if is_fn(part, GREATEST_EIGENVALUE)):
        for vector in (*_vectors(goal, sides(matrix)[0]), Identity(sides(matrix)[0])):
            yield lemma_candidate(search, "Rayleigh quotient", matrix, vector)


def _plainly(goal: Goal, term: Term) -> Term:
    """The normal form of a term, without the value that a premise may give it."""
    return replace(goal, hypotheses=()).scope.tidy(term)


@tactic(rank=787)
def by_quadratic_forms(goal: Goal, search: Search) -> Proof | None:
    """A greatest eigenvalue that is subtracted is bounded through its quadratic form."""
    for atom in atoms_of(goal.residual) if goal.op == ">=" else ():
        if is_fn(atom, GREATEST_EIGENVALUE):
            if proof := by_least_bound(goal, search, atom, "a bound on all eigenvalues", atom.args[0]):
                return proof
    return None
