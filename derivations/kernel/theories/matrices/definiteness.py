"""Invertible and positive definite matrices, and the signs of traces and determinants."""

from flint import fmpq

from derivations.kernel.core import equations, facts, hypotheses, signs
from derivations.kernel.core.extensions import decides, entails, learns, rewriting, sign_of
from derivations.kernel.core.polynomials import Poly, matrix_shape, term_of
from derivations.kernel.core.scope import Quantifier, Scope
from derivations.kernel.theories.matrices import inverses
from derivations.kernel.theories.matrices.letters import Word, by_word, letters, rotations, squared_norm
from derivations.terms.build import ONE, ZERO, fn, mul
from derivations.terms.nodes import Expect, Fn, Identity, Pow, Property, Rel, Term
from derivations.terms.shapes import shape_of, sides

INVERTIBLE, DEFINITE, SEMIDEFINITE = "invertible", "positive definite", "positive semidefinite"
_IMPLYING = {
    INVERTIBLE: (INVERTIBLE, DEFINITE),
    DEFINITE: (DEFINITE,),
    SEMIDEFINITE: (SEMIDEFINITE, DEFINITE),
}
_OF_A_SCALAR = {INVERTIBLE: "!=", DEFINITE: ">", SEMIDEFINITE: ">="}
_KINDS = [(Property, name) for name in _IMPLYING]

rewriting.add((Property, DEFINITE), (Property, SEMIDEFINITE))


@entails((Property, DEFINITE))
def _consequences(statement: Property) -> list[Term]:
    """A positive definite matrix is invertible."""
    return [Property(INVERTIBLE, statement.args)]


@learns(*_KINDS)
def _learn_property(scope: Scope, at: Quantifier, statement: Property, light: bool) -> bool:
    """A semidefinite matrix is symmetric. An invertible one has invertible square factors."""
    if light or statement.name != INVERTIBLE or not facts.holds(at.inner, statement):
        _learn(scope, at, statement.name, *statement.args)
    return True


@decides(*_KINDS)
def _has(scope: Scope, statement: Property) -> bool:
    """By a premise, by invertible square factors, or as a sum of forms Bᵀ A B with a semidefinite A."""
    return has_property(scope, statement.name, scope.normal(*statement.args))


def _learn(scope: Scope, at: Quantifier, name: str, matrix: Term) -> None:
    poly = at.inner.normal(matrix)
    if not shape_of(matrix):
        hypotheses.learn_sign(scope, at, poly, signs.SIGNS[_OF_A_SCALAR[name]])
        return
    scope.statements += (at.fact(Property(name, (term_of(poly),))),)
    if name != INVERTIBLE:
        equations.learn(scope, at, fn("transpose", matrix), matrix)
    elif poly:
        factor, parts = inverses.square_factors(at.inner, poly)
        hypotheses.learn_sign(scope, at, factor, signs.NONZERO)
        for part in parts:
            mirror = at.inner.tidy(fn("transpose", part))
            scope.statements += tuple(
                at.fact(Property(name, (own,))) for own in dict.fromkeys((part, mirror))
            )


def _is_listed(scope: Scope, name: str, matrix: Term) -> bool:
    return any(facts.is_listed(scope, Property(stronger, (matrix,))) for stronger in _IMPLYING[name])


def has_property(scope: Scope, name: str, poly: Poly) -> bool:
    if not matrix_shape(poly):
        return signs.has(scope, poly, signs.SIGNS[_OF_A_SCALAR[name]])
    if _is_listed(scope, name, term_of(poly)):
        return True
    if name != INVERTIBLE:
        return not _of_form(scope, poly) & ~signs.SIGNS[_OF_A_SCALAR[name]]
    if _of_form(scope, poly) == signs.POSITIVE:
        return True
    factor, parts = inverses.square_factors(scope, poly)
    return signs.has(scope, factor, signs.NONZERO) and all(_is_invertible(scope, part) for part in parts)


def _is_invertible(scope: Scope, part: Term) -> bool:
    if isinstance(part, Identity) or inverses.is_inverse(part) or _is_listed(scope, INVERTIBLE, part):
        return True
    determinant = fn("det", part)
    scope.trail.extend(scope.nonzero.get(determinant, ()))
    return determinant in scope.nonzero or _is_signed(scope, determinant)


def _is_signed(scope: Scope, determinant: Term) -> bool:
    return signs.excludes(scope, signs.rows(scope, {((determinant, 1),): fmpq(1)}, signs.NIL))


def _of_form(scope: Scope, poly: Poly) -> int:
    """The signs of xᵀ P x over all x ≠ 0, for a P that is symmetric. ANY if P is not known to be."""
    found = signs.NIL
    for own, factor in by_word(poly).items():
        of_word = _of_word(scope, own)
        found = signs.of_sum(
            found, signs.ANY if of_word == signs.ANY else signs.of_product(signs.sign(scope, factor), of_word)
        )
    return found


def _are_mirrored(scope: Scope, first: Term, second: Term) -> bool:
    return scope.normal(fn("transpose", first)) == scope.normal(second)


def _of_word(scope: Scope, own: Word) -> int:
    """Bᵀ A B is as A is, but may be singular unless B is invertible."""
    if not own or isinstance(own[0], Identity):
        return signs.POSITIVE
    if _is_listed(scope, SEMIDEFINITE, matrix := mul(*own)):
        return signs.POSITIVE if _is_listed(scope, INVERTIBLE, matrix) else signs.NONNEGATIVE
    if len(own) > 1:
        if not _are_mirrored(scope, own[0], own[-1]):
            return signs.ANY
        regular = _is_listed(scope, INVERTIBLE, matrix) or _is_invertible(scope, own[0])
        if len(own) > 2 and sides(own[-1])[1] is ONE:
            regular = signs.has(scope, scope.normal(squared_norm(own[-1])), signs.POSITIVE)
        middle = _of_word(scope, own[1:-1])
        return middle if regular and middle == signs.POSITIVE else middle | signs.NIL
    match own[0]:
        case Pow(base) if inverses.is_inverse(own[0]):
            inner = has_property(scope, SEMIDEFINITE, scope.normal(base))
            return signs.POSITIVE if inner else signs.ANY
        case Expect(body):
            return _of_form(scope, scope.normal(body)) | signs.NIL
    if scope.word_rules and _are_mirrored(scope, own[0], own[0]):
        return signs.NONNEGATIVE if scope.normal(mul(*own, *own)) == scope.normal(own[0]) else signs.ANY
    return signs.ANY


@sign_of("tr", "det")
def _scalar_sign(scope: Scope, atom: Fn) -> int:
    """Neither is negative for a semidefinite matrix. The determinant of an invertible one is not 0."""
    (matrix,) = atom.args
    if atom.name == "det":
        poly = scope.normal(matrix)
        known = signs.NONNEGATIVE if has_property(scope, SEMIDEFINITE, poly) else signs.ANY
        return known & (signs.NONZERO if has_property(scope, INVERTIBLE, poly) else signs.ANY)
    own = letters(matrix)
    turns = rotations(own)
    found = next((found for turn in turns if (found := _of_word(scope, turn)) != signs.ANY), signs.ANY)
    empty = found == signs.POSITIVE and not all(facts.holds(scope, Rel(">", sides(x)[0], ZERO)) for x in own)
    return signs.NONNEGATIVE if empty else found
