"""Antiderivatives. An equation between them is one between the derivatives of its sides."""

from derivations.errors import UnsupportedError
from derivations.kernel.core.elaboration import Elaborator, elaborates
from derivations.kernel.core.polynomials import Poly, single
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories.calculus.derivatives import Along, differentiates
from derivations.kernel.theories.calculus.theorems import JUMPING
from derivations.terms.build import is_fn, mul
from derivations.terms.fields.calculus import Antiderivative, UpToConstant
from derivations.terms.fields.complex_numbers import is_complex
from derivations.terms.nodes import Cases, Derivative, Num, Pow, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import Family, children, families, family


def _is_whole(exponent: Term) -> bool:
    return isinstance(exponent, Num) and exponent.value.denominator == 1


def _may_jump(term: Term, var: Family) -> bool:
    if isinstance(term, Antiderivative) or var not in families(term):
        return False
    tests = [test for _, test in term.branches] if isinstance(term, Cases) else []
    is_step = is_fn(term, "arg", *JUMPING) or any(var in families(test) for test in tests)
    has_cut = (is_fn(term, "log") or (isinstance(term, Pow) and not _is_whole(term.exponent))) and is_complex(
        children(term)[0]
    )
    return is_step or has_cut or any(_may_jump(child, var) for child in children(term))


@elaborates(UpToConstant)
def _slope(elaborator: Elaborator, term: UpToConstant, held: frozenset[Family]) -> Term:
    """The derivative by the one variable on which all variables of integration depend."""
    if not isinstance(term.slope, Derivative) or not isinstance(var := term.slope.by, Sym):
        raise UnsupportedError("an antiderivative is taken at a point")
    for other in term.others:
        if family(var) not in families(elaborator.written_out(other, held | {family(var)})):
            raise UnsupportedError("nothing ties the variables of the integrals to each other")
    if _may_jump(elaborator.written_out(term.slope.body, held | {family(var)}), family(var)):
        raise UnsupportedError("a side may jump, and then differs from an antiderivative by no one constant")
    return elaborator.written_out(term.slope, held)


@differentiates(Antiderivative)
def _integrand(along: Along, term: Antiderivative) -> Term:
    """The derivative of ∫ f du is f times that of u. A parameter of f may not vary in its place."""
    if not along.varies(term.at) or shape_of(term.body) or shape_of(along.by):
        raise UnsupportedError("an antiderivative is differentiated by a parameter")
    return mul(term.body, along.of(term.at))


@lowers(Antiderivative)
def _unknown(scope: Scope, term: Antiderivative) -> Poly:
    """One that is left over is an unknown function of its variable, the same wherever it is spelled alike."""
    if not isinstance(term.at, Sym) or shape_of(term.body):
        raise UnsupportedError("an antiderivative is taken at a point")
    return single(term)
