"""The domains, signs, values and derivatives of powers, exponentials and logarithms."""

from flint import arb

from derivations.kernel.core import facts, signs
from derivations.kernel.core.domains import defined_where, of_scalars
from derivations.kernel.core.extensions import (
    always_positive,
    ball_of,
    integer_valued,
    sign_of,
    sign_of_sum,
    slope_of,
    written_as,
)
from derivations.kernel.core.polynomials import Poly, atoms_of, minus, poly_of, scaled, shifted
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.powers import laws
from derivations.terms.build import MINUS_ONE, ONE, ZERO, div, fn, is_fn
from derivations.terms.nodes import Fn, Pow, Rel, Term

always_positive.add("exp")


@defined_where("log")
@of_scalars
def _domain_of_log(x: Term) -> list[Term]:
    """x > 0."""
    return [Rel(">", x, ZERO)]


@defined_where("logabs")
@of_scalars
def _domain_of_logabs(x: Term) -> list[Term]:
    """x ≠ 0, for log|x|."""
    return [Rel("!=", x, ZERO)]


@defined_where("atanh")
@of_scalars
def _domain_of_atanh(x: Term) -> list[Term]:
    """-1 < x < 1."""
    return [Rel("<", MINUS_ONE, x), Rel("<", x, ONE)]


@defined_where("acosh")
@of_scalars
def _domain_of_acosh(x: Term) -> list[Term]:
    """x ≥ 1."""
    return [Rel(">=", x, ONE)]


@sign_of("abs")
def _sign_of_modulus(scope: Scope, atom: Fn) -> int:
    """|x| has the sign of x²."""
    return signs.of_power(signs.sign(scope, scope.normal(atom.args[0])), 2)


@sign_of("logabs")
def _sign_of_logarithm(scope: Scope, atom: Fn) -> int:
    """log|x| has the sign of |x| - 1."""
    inside = scope.normal(atom.args[0])
    inside = scaled(inside, -1) if signs.has(scope, inside, signs.NONPOSITIVE) else inside
    return (
        signs.sign(scope, shifted(inside, -1)) if signs.has(scope, inside, signs.NONNEGATIVE) else signs.ANY
    )


@sign_of(Pow)
def _sign_of_power(scope: Scope, atom: Pow) -> int:
    """A power is negative only if its base is, and 0 only if its base is."""
    base = signs.sign(scope, scope.normal(atom.base))
    allowed = signs.ANY if base & signs.NEGATIVE else signs.NONNEGATIVE
    return allowed if base & signs.NIL else allowed & signs.NONZERO


@sign_of_sum()
def _by_logarithms(scope: Scope, poly: Poly) -> int:
    """The larger of two positive products has the larger logarithm."""
    if len(poly) != 2 or not any(is_fn(atom, "exp", "abs") for atom in atoms_of(poly)):
        return signs.ANY
    parts = {signs.sign(scope, {monomial: c}): {monomial: c} for monomial, c in poly.items()}
    if parts.keys() != {signs.NEGATIVE, signs.POSITIVE}:
        return signs.ANY
    above, below = (laws.logarithm(scope, parts[side]) for side in (signs.POSITIVE, signs.NEGATIVE))
    return signs.sign(scope, minus(above, below))


@ball_of("abs", "logabs", "exp")
def _ball(atom: Fn) -> arb:
    """By FLINT's ball arithmetic."""
    inside = signs.ball(poly_of(atom.args[0]))
    return inside.exp() if atom.name == "exp" else abs(inside) if atom.name == "abs" else abs(inside).log()


@integer_valued("abs")
def of_integers(scope: Scope, atom: Fn) -> bool:
    """It is an integer if its arguments are."""
    return all(facts.is_integer(scope, scope.normal(argument)) for argument in atom.args)


@integer_valued(Pow)
def _is_whole_power(scope: Scope, atom: Pow) -> bool:
    """An integer to an integer power that is not negative."""
    whole = all(facts.is_integer(scope, scope.normal(part)) for part in (atom.base, atom.exponent))
    return whole and signs.has(scope, scope.normal(atom.exponent), signs.NONNEGATIVE)


@slope_of("exp")
def _slope_of_exp(x: Term) -> Term:
    """exp x."""
    return fn("exp", x)


@slope_of("abs")
def _slope_of_modulus(x: Term) -> Term:
    """|x| / x."""
    return div(fn("abs", x), x)


@written_as("logabs")
def _written(term: Fn) -> Term:
    """log|x|."""
    return fn("log", fn("abs", *term.args))
