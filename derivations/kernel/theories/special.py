"""Factorials, binomial coefficients, Γ, B, ψ, and rounding."""

from fractions import Fraction
from math import factorial

from flint import fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, brackets, facts
from derivations.kernel.core.lifting import entrywise
from derivations.kernel.core.polynomials import (
    Poly,
    constant,
    minus,
    offset_of,
    plus,
    shifted,
    term_of,
    value_of,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.terms.build import HALF, ONE, PI, ZERO, add, div, fn, mul, neg, num, power, sub
from derivations.terms.nodes import Fn, Rel

_LONGEST_RECURRENCE = 64
_LARGEST_FACTORIAL = 5000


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
        if facts.is_regular(scope, shifted(x, -1)):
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
    a, b = term.args
    return scope.normal(div(mul(fn("gamma", a), fn("gamma", b)), fn("gamma", add(a, b))))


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
