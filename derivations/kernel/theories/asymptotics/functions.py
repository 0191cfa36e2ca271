"""Taylor's theorem, and what the special functions do at ∞."""

from fractions import Fraction
from functools import cache
from math import factorial, prod

from flint import fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import hypotheses
from derivations.kernel.core.domains import conditions, is_unbounded
from derivations.kernel.core.hooks import USUAL
from derivations.kernel.core.polynomials import Poly, constant, exact, scaled, term_of
from derivations.kernel.core.record import Proviso
from derivations.kernel.theories.asymptotics import scales
from derivations.kernel.theories.asymptotics.expansion import Expansion, expands
from derivations.kernel.theories.asymptotics.scales import CONSTANT, Scale
from derivations.kernel.theories.asymptotics.series import Algebra, Bound, Series
from derivations.kernel.theories.calculus.derivatives import Along
from derivations.kernel.theories.calculus.theorems import is_rough
from derivations.terms.build import (
    HALF,
    ONE,
    PI,
    REALS,
    TRUE,
    TWO,
    ZERO,
    add,
    div,
    fn,
    is_fn,
    mul,
    neg,
    num,
    power,
    sub,
)
from derivations.terms.fields.asymptotics import Growth, Tends, has_growth
from derivations.terms.nodes import Big, Blocks, Call, Fn, Interval, Num, Pow, Rel, Sym, Table, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, map_children, substitute, subterms

SMOOTH = Proviso("the unknown functions are smooth enough for Taylor's theorem", "convergence")
_HIGHEST_MIXED_ORDER = 5


def _places(expansion: Expansion, arguments: list[Term]) -> list[Sym]:
    names = expansion.scope.fresh(len(arguments))
    return [name.but(shape=shape_of(own)) for name, own in zip(names, arguments, strict=True)]


def _taylor(expansion: Expansion, function: Term, arguments: dict[Sym, Term]) -> Series:
    """`function` is smooth in the symbols wherever its derivatives have values. The arguments have limits."""
    point: dict[Sym, Term] = {}
    steps: dict[Sym, Series] = {}
    for place, argument in arguments.items():
        large, value, steps[place] = expansion.split(expansion.of(argument))
        if large.terms:
            raise UnsupportedError("an argument has no limit at which to expand")
        point[place] = (
            Table(Sym("r"), Sym("c"), ZERO, place.shape) if place.shape and not value else term_of(value)
        )
    if any(isinstance(part, Call) for part in subterms(function)):
        expansion.scope.trail.append(SMOOTH)
    (place, step), *others = steps.items()
    if others or place.shape or shape_of(function):
        return _in_several(expansion, function, point, steps)
    inner = hypotheses.under(expansion.scope, ((place, REALS),), ())
    values: list[Poly] = []
    for order in range(expansion.length + 1 if step.terms else 2):
        value = expansion.constant(substitute(function, point))
        values.append(scaled(value, fmpq(1, factorial(order))))
        if order and any(
            is_fn(part, "digamma") for part in subterms(function)
        ):  # ψ is smooth, but ψ′ has no name
            return Algebra(expansion.scope, order + 1).composed(values.__getitem__, step)
        function = Along(place, ONE, inner.trail, inner.meter).of(inner.tidy(function) if order else function)
    return expansion.composed(values.__getitem__, step)


def _in_several(
    expansion: Expansion, function: Term, point: dict[Sym, Term], steps: dict[Sym, Series]
) -> Series:
    """Σ Dᵏf / k!, where D is the derivative along the step. It ends where a derivative is no matrix."""
    scope, size = expansion.scope, expansion.joined(*(step.bound for step in steps.values()))
    count = min(expansion.length, _HIGHEST_MIXED_ORDER)
    rests = (step.rest for step in steps.values())
    rest = expansion.joined(expansion.bound_of_power(size, constant(count)), *rests)
    moves = [
        (scale, Along(place, term_of(own), scope.trail, scope.meter))
        for place, step in steps.items()
        for scale, own in step.terms
    ]
    for place in steps:  # it has a slope, even if no term of the step is known
        expansion.constant(substitute(Along(place, place, scope.trail, scope.meter).of(function), point))
    level: dict[Scale, Term] = {CONSTANT: function}
    terms: list[tuple[Scale, Poly]] = []
    for order in range(count):
        weight, following = fmpq(1, factorial(order)), dict[Scale, Term]()
        terms += [(m, scaled(expansion.constant(substitute(own, point)), weight)) for m, own in level.items()]
        try:
            for scale, own in level.items():
                for step, along in moves:
                    joint = scales.product(scope, scale, step)
                    if not rest or not expansion.is_within(Bound(joint), rest):
                        following[joint] = add(following.get(joint, ZERO), along.of(own))
        except UnsupportedError:
            return expansion.collected(terms, rest, expansion.bound_of_power(size, constant(order + 1)))
        level = following
    return expansion.collected(terms, rest)


@expands(
    Call,
    Pow,
    Blocks,
    "sin",
    "cos",
    "asin",
    "acos",
    "atan",
    "erf",
    "gamma",
    "digamma",
    "det",
    rank=USUAL + 1,
)
def _smooth(expansion: Expansion, term: Term) -> Series | None:
    """Taylor's theorem, at a point where the function and its derivatives have values.

    That an unknown function is smooth is a condition.
    """
    if isinstance(term, Pow) and expansion.varies(term.exponent):
        return None
    names, arguments = iter(expansion.scope.fresh(len(children(term)))), dict[Sym, Term]()

    def named(child: Term) -> Term:
        if not expansion.varies(child):
            return child
        # A class stands for another function at each occurrence.
        same = (place for place, own in arguments.items() if own is child and not has_growth(child))
        place = next(same, None) or next(names).but(shape=shape_of(child))
        arguments[place] = child
        return place

    return _taylor(expansion, map_children(term, named), arguments)


@expands((Big, "integral"), rank=USUAL + 1)
def _integral(expansion: Expansion, term: Big) -> Series | None:
    """Taylor's theorem, if the integrand is smooth everywhere, or is fixed and its path shrinks."""
    path, body = term.domain, term.body
    if (
        not isinstance(path, Interval)
        or is_unbounded(path)
        or term.where is not TRUE
        or term.var is expansion.var
    ):
        return None
    if is_rough(body, term.var) or is_rough(body, expansion.var):
        return None
    arguments = [path.low, path.high, expansion.var]
    low, high, var = _places(expansion, arguments)
    function = term.but(domain=Interval(low, high), body=substitute(body, {expansion.var: var}))
    if needed := [c for c in conditions(body) if not free_symbols(c).isdisjoint((term.var, expansion.var))]:
        if not all(isinstance(c, Rel) and c.op in ("!=", ">") for c in needed):
            return None  # at the edge of its domain, a root has only some of its derivatives
        if expansion.varies(body) or not expansion.is_small(expansion.of(sub(path.high, path.low)).bound):
            return None
    places = dict(zip((low, high, var), arguments, strict=True))
    return _taylor(expansion, function, {p: own for p, own in places.items() if p in free_symbols(function)})


def _direction(expansion: Expansion, term: Fn) -> int:
    """1 or -1 if the argument goes to ∞ or -∞, and else 0."""
    inner = expansion.of(term.args[0])
    is_large = not shape_of(term) and inner.terms and expansion.compare(inner.terms[0][0], CONSTANT) > 0
    return expansion.sign(inner) if is_large else 0


def _remainder(expansion: Expansion, size: Term) -> Term:
    return Growth("O", size, Tends(expansion.var, ZERO))


@expands("sin", "cos")
def _wave(expansion: Expansion, term: Fn) -> Series | None:
    """Where its argument has no limit, it is bounded."""
    inner = expansion.of(term.args[0])
    is_bounded = expansion.is_within(inner.bound, Bound(CONSTANT))
    return None if is_bounded and expansion.is_small(inner.rest) else Series((), Bound(CONSTANT))


@expands("atan", "erf")
def _saturating(expansion: Expansion, term: Fn) -> Series | None:
    """At ∞, arctan x = π/2 - arctan(1/x), and erf x = 1 - e^(-x²) (1 - 1/(2x²) + ⋯) / (x √π)."""
    if not (side := _direction(expansion, term)):
        return None
    x, count = term.args[0], expansion.length
    if term.name == "atan":
        return expansion.of(sub(mul(num(side), HALF, PI), fn("atan", power(x, -1))))
    factors = (Fraction(prod(range(1, 2 * k, 2)), (-2) ** k) for k in range(count))
    terms = (mul(num(factor), power(x, -2 * k - 1)) for k, factor in enumerate(factors))
    tail = add(*terms, _remainder(expansion, power(x, -2 * count - 1)))
    return expansion.of(sub(num(side), mul(fn("exp", neg(power(x, 2))), power(PI, -HALF.value), tail)))


@cache
def bernoulli(count: int) -> Fraction:
    return Fraction(exact(fmpq.bernoulli(count)))


@expands("gamma", "digamma")
def _stirling(expansion: Expansion, term: Fn) -> Series | None:
    """At ∞, log Γ(x) = (x - ½) log x - x + ½ log 2π + Σ B₂ₖ / (2k (2k - 1) x²ᵏ⁻¹), with the slope ψ."""
    if _direction(expansion, term) != 1:
        return None
    x, orders = term.args[0], range(2, expansion.length + 1, 2)
    rest = _remainder(expansion, power(x, -orders[-1] - 1))
    if term.name == "digamma":
        terms = (mul(num(-bernoulli(k) / k), power(x, -k)) for k in orders)
        return expansion.of(add(fn("log", x), neg(div(HALF, x)), *terms, rest))
    terms = (mul(num(bernoulli(k) / (k * (k - 1))), power(x, 1 - k)) for k in orders)
    main = mul(sub(x, HALF), fn("log", x)), neg(x), mul(HALF, fn("log", mul(TWO, PI)))
    return expansion.of(fn("exp", add(*main, *terms, rest)))


@expands("gamma")
def _at_zero(expansion: Expansion, term: Fn) -> Series | None:
    """Near its pole at 0, Γ(x) = Γ(x + 1) / x."""
    (x,) = term.args
    return (
        expansion.of(div(fn("gamma", add(x, ONE)), x)) if expansion.is_small(expansion.of(x).bound) else None
    )


@expands("factorial", "binom", "beta")
def _by_gammas(expansion: Expansion, term: Fn) -> Series:
    """As a quotient of values of Γ, none of which is at a pole, or as a falling product."""
    x, y = term.args[0], term.args[-1]
    if term.name == "factorial":
        return expansion.of(fn("gamma", add(x, ONE)))
    if term.name == "beta":
        return expansion.of(div(mul(fn("gamma", x), fn("gamma", y)), fn("gamma", add(x, y))))
    if isinstance(y, Num) and y.value in range(20):
        return expansion.of(mul(*(div(sub(x, num(k)), num(k + 1)) for k in range(int(y.value)))))
    return expansion.of(div(fn("factorial", x), mul(fn("factorial", y), fn("factorial", sub(x, y)))))
