"""Factorials, binomial coefficients, Γ, B, ψ, and rounding."""

from fractions import Fraction
from math import factorial

from flint import arb, fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, brackets, facts, hypotheses, signs
from derivations.kernel.core.domains import defined_where, of_scalars
from derivations.kernel.core.extensions import ball_of, decides, integer_valued, learns, sign_of, slope_of
from derivations.kernel.core.lifting import entrywise
from derivations.kernel.core.polynomials import (
    Poly,
    constant,
    minus,
    offset_of,
    plus,
    poly_of,
    shifted,
    term_of,
    value_of,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Quantifier, Scope, lowers
from derivations.kernel.theories.calculus.derivatives import Along, differentiates
from derivations.kernel.theories.powers.properties import of_integers
from derivations.terms.build import (
    HALF,
    ONE,
    PI,
    ZERO,
    add,
    any_of,
    div,
    fn,
    is_integer,
    mul,
    neg,
    num,
    power,
    sub,
)
from derivations.terms.nodes import Fn, Property, Rel, Term
from derivations.terms.shapes import shape_of

_LONGEST_RECURRENCE = 64
_LARGEST_FACTORIAL = 5000
_FARTHEST_POLE = 6
REGULAR = "no pole of the gamma function"

integer_valued("gamma", "binom")(of_integers)


@lowers("gamma", "digamma")
@entrywise
@rewrite("gamma recurrence")
def _gamma(scope: Scope, term: Fn) -> Poly:
    """Γ(x + 1) = x Γ(x) and ψ(x + 1) = ψ(x) + 1/x, where x is no pole. Γ(1) = 1 and Γ(1/2) = √π."""
    x = scope.normal(term.args[0])
    value, is_gamma = value_of(x), term.name == "gamma"
    if isinstance(value, int) and value <= 0:
        raise UnsupportedError("Γ is taken at a pole")
    if is_gamma and isinstance(value, int) and value <= _LARGEST_FACTORIAL:
        return constant(factorial(value - 1))
    if is_gamma and value == Fraction(1, 2):
        return scope.normal(power(PI, HALF.value))
    offset, here = offset_of(x), term_of(x)
    if -_LONGEST_RECURRENCE < offset <= 0:
        above = fn(term.name, add(here, ONE))
        return scope.normal(div(above, here) if is_gamma else sub(above, power(here, -1)))
    if 1 < offset < _LONGEST_RECURRENCE:
        below = term_of(shifted(x, -1))
        if is_regular(scope, shifted(x, -1)):
            lower = fn(term.name, below)
            return scope.normal(mul(below, lower) if is_gamma else add(lower, power(below, -1)))
        scope.doubt(Rel(">", below, ZERO), customary=True)
    return arithmetic.atom(scope, fn(term.name, arithmetic.canonical(scope, x)))


@lowers("factorial")
@entrywise
def _factorial(scope: Scope, term: Fn) -> Poly:
    return scope.normal(fn("gamma", add(term.args[0], ONE)))


@lowers("beta")
@rewrite("beta function")
def _beta(scope: Scope, term: Fn) -> Poly:
    """B(a, b) = Γ(a) Γ(b) / Γ(a + b), which is where B counts as defined."""
    return scope.normal(_by_gammas(*term.args))


def _by_gammas(a: Term, b: Term) -> Term:
    return div(mul(fn("gamma", a), fn("gamma", b)), fn("gamma", add(a, b)))


@lowers("binom")
@rewrite("binomial coefficient")
def _binomial(scope: Scope, term: Fn) -> Poly:
    """C(n, k) = n! / (k! (n - k)!) if 0 ≤ k ≤ n. For integers it is 0 if k < 0 or k > n ≥ 0."""
    n, k = map(scope.tidy, term.args)
    count = value_of(scope.normal(k))
    if isinstance(count, int) and 0 <= count <= _LONGEST_RECURRENCE:
        return scope.normal(mul(*(div(sub(n, num(step)), num(step + 1)) for step in range(count))))
    needed = [Rel(">=", k, ZERO), Rel(">=", n, k)]
    if all(facts.holds(scope, part) for part in needed):
        return scope.normal(div(fn("factorial", n), mul(fn("factorial", k), fn("factorial", sub(n, k)))))
    if facts.is_integer(scope, scope.normal(k)):
        beyond = facts.holds(scope, Rel(">", k, n)) and facts.holds(scope, Rel(">=", n, ZERO))
        if facts.holds(scope, Rel("<", k, ZERO)) or (beyond and facts.is_integer(scope, scope.normal(n))):
            return {}
    for part in needed:
        scope.doubt(brackets.tidied(scope, part), customary=True)
    return arithmetic.atom(scope, fn("binom", n, k))


@lowers("floor")
@entrywise
@rewrite("floor")
def _floor(scope: Scope, term: Fn) -> Poly:
    """⌊x + k⌋ = ⌊x⌋ + k for an integer k, and ⌈x⌉ = -⌊-x⌋."""
    x = scope.normal(term.args[0])
    whole = {m: fmpq(c.floor()) for m, c in x.items() if c.floor() and facts.is_integral(scope, m)}
    rest = minus(x, whole)
    if value_of(rest) is not None:
        return whole
    return plus(whole, arithmetic.atom(scope, fn("floor", arithmetic.canonical(scope, rest))))


@lowers("ceil")
@entrywise
def _ceiling(scope: Scope, term: Fn) -> Poly:
    return scope.normal(neg(fn("floor", neg(term.args[0]))))


@integer_valued("floor")
def _is_whole(scope: Scope, atom: Fn) -> bool:
    """Always."""
    return True


@defined_where("gamma", "digamma", "beta")
@of_scalars
def _domain_of_gamma(*arguments: Term) -> list[Term]:
    """No argument is a pole of Γ, nor is their sum."""
    return [Property(REGULAR, (argument,)) for argument in (*arguments, add(*arguments))]


@defined_where("factorial")
@of_scalars
def _domain_of_factorial(x: Term) -> list[Term]:
    """x + 1 is no pole of Γ."""
    return [Property(REGULAR, (add(x, ONE),))]


@defined_where("binom")
@of_scalars
def _domain_of_binomial(n: Term, k: Term) -> list[Term]:
    """k is an integer, or n + 1 is no pole of Γ."""
    return [any_of(is_integer(k), Property(REGULAR, (add(n, ONE),)))]


def is_regular(scope: Scope, argument: Poly) -> bool:
    """Whether `argument` is certainly no pole of Γ. What lies an integer above a regular point is none."""
    if signs.has(scope, argument, signs.POSITIVE):
        return True
    if offset_of(argument).denominator > 1 and facts.is_integer(scope, minus(argument, {(): argument[()]})):
        return True
    below = (term_of(shifted(argument, -step)) for step in range(_FARTHEST_POLE))
    return any(facts.is_listed(scope, Property(REGULAR, (point,))) for point in below)


@decides((Property, REGULAR))
def _is_no_pole(scope: Scope, statement: Property) -> bool:
    """Γ has no pole at a positive number, off the integers, or an integer above a point that is none."""
    return is_regular(scope, scope.normal(*statement.args))


@learns((Property, REGULAR))
def _learn_no_pole(scope: Scope, at: Quantifier, statement: Property, light: bool) -> bool:
    """It is kept, unless it is known."""
    if light or not facts.holds(at.inner, statement):
        hypotheses.note(scope, at, statement)
    return True


@sign_of("gamma")
def _sign(scope: Scope, atom: Fn) -> int:
    """Γ is never 0, and is positive at a positive number."""
    return (
        signs.POSITIVE if signs.has(scope, scope.normal(atom.args[0]), signs.NONNEGATIVE) else signs.NONZERO
    )


@ball_of("gamma", "digamma")
def _ball(atom: Fn) -> arb:
    """By FLINT's ball arithmetic."""
    inside = signs.ball(poly_of(atom.args[0]))
    return inside.gamma() if atom.name == "gamma" else inside.digamma()


@slope_of("gamma")
def _slope_of_gamma(x: Term) -> Term:
    """Γ(x) ψ(x)."""
    return mul(fn("gamma", x), fn("digamma", x))


@slope_of("factorial")
def _slope_of_factorial(x: Term) -> Term:
    """x! ψ(x + 1)."""
    return mul(fn("factorial", x), fn("digamma", add(x, ONE)))


@differentiates("beta")
def _slope_of_beta(along: Along, term: Fn) -> Term | None:
    """That of Γ(a) Γ(b) / Γ(a + b)."""
    return None if shape_of(term) else along.of(_by_gammas(*term.args))
