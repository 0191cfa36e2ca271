"""Complex numbers and matrices that satisfy their premises by construction: Hermitian, unitary, normal."""

from collections.abc import Callable
from functools import partial

from derivations.evaluate import hooks
from derivations.evaluate.closures.findings import TESTS
from derivations.evaluate.numbers import complexes
from derivations.evaluate.numbers.complexes import Complex
from derivations.evaluate.points.rules import RuleWriter
from derivations.evaluate.theories.complex_numbers.values import IS_COMPLEX, is_complex
from derivations.terms.build import MINUS_ONE, ONE, TWO, fn, mul, neg
from derivations.terms.fields.complex_numbers import adjoint, conjugate, is_source
from derivations.terms.nodes import Identity, Member, Pow, Property, Rel, Sym, Term
from derivations.terms.traverse import children, subterms

_EIGENVALUES: dict[str, Callable[[Complex], Complex]] = {
    "idempotent": lambda z: Complex(int(z.re > z.im)),
    "involution": lambda z: Complex(1 if z.re > z.im else -1),
    "normal": lambda z: z,
}


def _property(a: Sym, left: Term, right: Term) -> str | None:
    mirror = adjoint(a) if a.shape else conjugate(a)
    squares, grams = (mul(a, a), Pow(a, TWO)), (mul(mirror, a), mul(a, mirror))
    sizes = fn("norm" if a.shape else "abs", a) if not a.shape or ONE in a.shape else None
    if right is ONE or isinstance(right, Identity):
        is_isometry = left in grams or (sizes and left in (sizes, Pow(sizes, TWO)))
        return "isometry" if is_isometry else "involution" if left in squares and a.shape else None
    if left in (mirror, adjoint(a)):
        return {a: "Hermitian", neg(a): "skew", Pow(a, MINUS_ONE): "isometry"}.get(right)
    if left in squares and right is a and a.shape:
        return "idempotent"
    return "normal" if {left, right} == set(grams) and a.shape else None


def _structure(properties: set[str]) -> Callable[[Complex], Complex]:
    if properties >= {"Hermitian", "isometry"}:
        properties = {"involution"}
    for name in ("idempotent", "involution"):
        if name in properties:
            return partial(complexes.with_spectrum, eigenvalue=_EIGENVALUES[name])
    if "Gram" in properties:
        return lambda seed: seed.adjoint * seed
    if "isometry" in properties:
        return complexes.isometry
    if "skew" in properties:
        return lambda seed: seed - seed.adjoint
    if "Hermitian" in properties:
        return complexes.hermitian
    return partial(complexes.with_spectrum, eigenvalue=_EIGENVALUES["normal"])


@hooks.constructs(Property, "positive definite", "positive semidefinite")
def _definite(writer: RuleWriter, stated: Property) -> bool:
    """Such a matrix is a Gram matrix. A drawn one may be singular, so the premise is checked as well."""
    match stated.args:
        case (Sym() as a,) if is_source(a):
            (unknown := writer.survey.unknown(a)).traits.add("complex Gram")
            writer.survey.notes[IS_COMPLEX, unknown] = _structure({"Gram"})
            return True
    return False


@hooks.constructs(Rel, *TESTS)
@hooks.constructs(Member)
def _constructed(writer: RuleWriter, stated: Term) -> bool:
    """No rule for real unknowns may be made of a premise on complex ones. The solver meets the rest."""
    survey = writer.survey
    if IS_COMPLEX not in survey.notes:
        return False
    is_equation, found = isinstance(stated, Rel) and stated.op == "=", False
    for a in (part for part in subterms(stated) if is_equation and isinstance(part, Sym) and is_source(part)):
        sides = children(stated)
        name = _property(a, *sides) or _property(a, *sides[::-1])
        if name and set(a.indices) <= set(writer.fact.variables):
            (unknown := survey.unknown(a)).traits.add(f"complex {name}")
            names = {
                trait.removeprefix("complex ") for trait in unknown.traits if trait.startswith("complex ")
            }
            survey.notes[IS_COMPLEX, unknown], found = _structure(names), True
    return found or any(is_complex(survey, side) for side in children(stated))
