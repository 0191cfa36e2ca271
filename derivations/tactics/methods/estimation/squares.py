"""Completing the square in one scalar or vector, whatever its coefficients are."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from derivations.kernel.core import signs
from derivations.kernel.core.polynomials import Poly, atoms_of, term_of
from derivations.kernel.core.scope import Scope
from derivations.kernel.proof.goals import Goal
from derivations.kernel.theories.matrices.letters import letters, rotations
from derivations.tactics.attempt import Search
from derivations.tactics.candidates import Candidate, lemma_candidate
from derivations.tactics.methods.estimation.sources import ROUTINE, coefficient, estimates, is_parameter
from derivations.terms.build import ONE, TWO, add, div, fn, is_fn, mul, neg, power, sub
from derivations.terms.nodes import Add, Fn, Term
from derivations.terms.shapes import shape_of, sides

SQUARE = "a square is not negative"


class Parabola(NamedTuple):
    """a ‖x‖² + ⟨b, x⟩."""

    a: Term
    b: Term

    @property
    def vertex(self) -> Term:
        return mul(div(neg(ONE), mul(TWO, self.a)), self.b)


def _partner(atom: Fn, x: Term) -> Term | None:
    """The b of a trace that is ⟨b, x⟩."""
    for *others, last in rotations(letters(atom.args[0])):
        if last is x or last is fn("transpose", x):
            return fn("transpose", mul(*others)) if last is x else mul(*others)
    return None


def parabola(scope: Scope, poly: Poly, x: Term) -> Parabola | None:
    """The part of `poly` that is quadratic in x."""
    if not shape_of(x):
        a, b = (term_of(coefficient(poly, (x, e))) for e in (2, 1))
        return Parabola(a, b) if coefficient(poly, (x, 2)) else None
    square, linear = None, [mul(neg(ONE), x), x]
    for atom in atoms_of(poly):
        if is_fn(atom, "tr") and (factor := coefficient(poly, (atom, 1))) and (other := _partner(atom, x)):
            if scope.normal(other) == scope.normal(x):
                square = term_of(factor)
            else:
                linear.append(mul(term_of(factor), other))
    return Parabola(square, add(*linear[2:] or linear)) if square else None


def _vectors(poly: Poly) -> list[Term]:
    words = (letters(atom.args[0]) for atom in atoms_of(poly) if is_fn(atom, "tr"))
    ends = (letter.args[0] if is_fn(letter, "transpose") else letter for own in words for letter in own)
    return [letter for letter in dict.fromkeys(ends) if sides(letter)[1] is ONE]


@estimates(ROUTINE, rank=200)
def _completed(goal: Goal, search: Search) -> Iterator[Candidate]:
    scope, poly = goal.scope, goal.residual
    scalars = [atom for atom in atoms_of(poly) if not is_parameter(atom) and not isinstance(atom, Add)]
    for x in (*_vectors(poly), *scalars):
        if (own := parabola(scope, poly, x)) and signs.has(scope, scope.normal(own.a), signs.POSITIVE):
            base = add(mul(TWO, own.a, x), own.b)
            yield lemma_candidate(search, SQUARE, fn("norm", base) if shape_of(x) else base)


@estimates(ROUTINE, rank=300)
def _of_roots(goal: Goal, search: Search) -> Iterator[Candidate]:
    """The tangent of one root, taken at another."""
    half = Fraction(1, 2)
    roots = dict.fromkeys(
        atom for m in goal.residual for atom, e in m if is_fn(atom, "abs") and e % 1 == half
    )
    for one, other in combinations(list(roots)[:3], 2):
        yield lemma_candidate(search, SQUARE, sub(power(one, half), power(other, half)))
