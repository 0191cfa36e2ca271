"""Sines and cosines as polynomials in those of single angles."""

from fractions import Fraction

from flint import arb, fmpq

from derivations.kernel.core import arithmetic, brackets, facts, signs
from derivations.kernel.core.domains import defined_where, of_scalars
from derivations.kernel.core.extensions import (
    ball_of,
    bounds_of,
    reduces_power,
    reduces_product,
    sign_of,
    slope_of,
    tied,
)
from derivations.kernel.core.lifting import entrywise
from derivations.kernel.core.polynomials import (
    UNIT,
    Exponent,
    Monomial,
    Poly,
    content,
    exact,
    lone_atom,
    merged,
    minus,
    monomial_of,
    plus,
    poly_of,
    product_term,
    scaled,
    shifted,
    single,
    term_of,
    value_of,
    without,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.terms.build import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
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
from derivations.terms.nodes import Const, Fn, Pow, Rel, Term
from derivations.terms.traverse import children, families, plainness

Angle = tuple[Poly, Poly]
"""A sine and a cosine."""

_LARGEST_MULTIPLE = 24
_SQUARED_SINES = {Fraction(1, n): Fraction(quarters, 4) for n, quarters in ((2, 4), (3, 3), (4, 2), (6, 1))}

tied.add("sin", "cos")
bounds_of("sin", "cos", "erf")(brackets.within_one)


def _added(scope: Scope, first: Angle, second: Angle) -> Angle:
    (a, b), (c, d), times = first, second, arithmetic.times
    return plus(times(scope, a, d), times(scope, b, c)), minus(times(scope, b, d), times(scope, a, c))


def _basic(monomial: Monomial, share: Exponent, whole: bool) -> tuple[Term, Term] | None:
    """The sine and cosine of `share` · `monomial`, where they have a closed form."""
    match monomial:
        case ((atom, 1),) if atom is PI and share in _SQUARED_SINES:
            square = _SQUARED_SINES[Fraction(share)]
            return power(num(square), HALF.value), power(num(1 - square), HALF.value)
        case ((Fn("asin", (x,)), 1),) if share == 1:
            return x, power(sub(ONE, power(x, 2)), HALF.value)
        case ((Fn("atan", (x,)), 1),) if share == 1:
            cosine = power(add(ONE, power(x, 2)), -HALF.value)
            return mul(x, cosine), cosine
    return (ZERO, Pow(MINUS_ONE, product_term(without(monomial, PI)))) if whole and share == 1 else None


def _multiple(scope: Scope, monomial: Monomial, factor: Exponent) -> Angle:
    of_pi = (PI, 1) in monomial and facts.is_integral(scope, without(monomial, PI))
    parts = factor.denominator
    if not of_pi and scope.style.angle_parts % parts == 0:
        parts = scope.style.angle_parts
    count, share = abs(int(factor * parts)), Fraction(1, parts)
    if of_pi and len(monomial) == 1:
        count %= 2 * parts
    if count > _LARGEST_MULTIPLE:
        count, share = 1, abs(Fraction(factor))
    if (known := _basic(monomial, share, of_pi)) is not None:
        unit = scope.normal(known[0]), scope.normal(known[1])
    else:
        angle = scope.tidy(mul(num(share), product_term(monomial)))
        unit = arithmetic.atom(scope, fn("sin", angle)), arithmetic.atom(scope, fn("cos", angle))
    result: Angle = ({}, UNIT)
    for _ in range(count):
        result = _added(scope, result, unit)
    return result if factor > 0 else (scaled(result[0], -1), result[1])


@lowers("sin", "cos")
@entrywise
@rewrite("angle sum")
def _circular(scope: Scope, term: Fn) -> Poly:
    """The addition formulas, with the exact values at multiples of π/4 and π/6, and at arcsin and arctan."""
    result: Angle = ({}, UNIT)
    for monomial, coefficient in scope.normal(term.args[0]).items():
        result = _added(scope, result, _multiple(scope, monomial, exact(coefficient)))
    return result[term.name == "cos"]


@reduces_power("cos")
@rewrite("Pythagoras")
def _pythagoras(scope: Scope, cosine: Fn, exponent: Exponent) -> Poly | None:
    """cos² = 1 - sin²."""
    if exponent <= 1:
        return None
    pairs, odd = divmod(int(exponent), 2)
    square = minus(UNIT, arithmetic.to_power(scope, arithmetic.atom(scope, fn("sin", *cosine.args)), 2))
    return arithmetic.times(scope, *[square] * pairs, *[single(cosine)] * odd)


@reduces_product(rank=190)
@rewrite("root of a squared cosine")
def _root_of_cosine(scope: Scope, monomial: Monomial) -> Poly | None:
    """|1 - sin|^q |1 + sin|^q = |cos|^(2q)."""
    roots = {atom: exponent for atom, exponent in monomial if is_fn(atom, "abs")}
    for atom, exponent in roots.items() if len(roots) > 1 else ():
        inside = poly_of(children(atom)[0])
        sine = lone_atom(shifted(inside, -1))
        if sine is None or not is_fn(sine, "sin"):
            continue
        gaps = shifted(single(sine), -1), minus(UNIT, single(sine))
        for other in (fn("abs", term_of(gap)) for gap in gaps):
            if roots.get(other) == exponent:
                cosine = monomial_of({fn("abs", fn("cos", *sine.args)): 2 * exponent})
                return arithmetic.settled(scope, {merged(without(monomial, atom, other), cosine): fmpq(1)})
    return None


@lowers("tan", "acos")
@entrywise
def _derived(scope: Scope, term: Fn) -> Poly:
    (x,) = term.args
    return scope.normal(
        div(fn("sin", x), fn("cos", x)) if term.name == "tan" else sub(mul(HALF, PI), fn("asin", x))
    )


_SHARES_OF_PI: dict[tuple[str, Exponent | None], Fraction] = {
    **{("asin", square): share for share, square in _SQUARED_SINES.items()},
    **{("atan", square / (1 - square)): share for share, square in _SQUARED_SINES.items() if square < 1},
}
"""By a function and the square of its positive argument."""


@lowers("asin", "atan", "erf")
@entrywise
@rewrite("odd function")
def _odd(scope: Scope, term: Fn) -> Poly:
    """f(-x) = -f(x) for arcsin, arctan and erf, and arctan(1/x) = π/2 - arctan x for x > 0."""
    inside = scope.normal(arithmetic.canonical(scope, scope.normal(term.args[0])))
    if not inside:
        return {}
    known = signs.sign(scope, inside)
    side = -1 if known == signs.NEGATIVE or (known != signs.POSITIVE and content(inside) < 0) else 1
    inside = scaled(inside, side)
    is_known = len(inside) == 1 and not families(term_of(inside)) and not signs.is_mixed(known)
    square = value_of(arithmetic.to_power(scope, inside, 2)) if is_known else None
    if (share := _SHARES_OF_PI.get((term.name, square))) is not None:
        return scope.normal(mul(num(side * share), PI))
    if term.name == "atan" and signs.has(scope, inside, signs.POSITIVE):
        reciprocal = arithmetic.canonical(scope, arithmetic.to_power(scope, inside, -1))
        if plainness(reciprocal) < plainness(term_of(inside)):
            return scope.normal(mul(num(side), sub(mul(HALF, PI), fn("atan", reciprocal))))
    return scaled(arithmetic.atom(scope, fn(term.name, arithmetic.canonical(scope, inside))), side)


@defined_where("tan")
@of_scalars
def _domain_of_tan(x: Term) -> list[Term]:
    """cos x ≠ 0."""
    return [Rel("!=", fn("cos", x), ZERO)]


@defined_where("asin", "acos")
@of_scalars
def _domain_of_arc(x: Term) -> list[Term]:
    """-1 ≤ x ≤ 1."""
    return [Rel("<=", MINUS_ONE, x), Rel("<=", x, ONE)]


@bounds_of(Const)
def _bounds_of_pi(scope: Scope, atom: Const) -> list[Poly]:
    """3.14 ≤ π ≤ 3.15."""
    ends = num(Fraction(314, 100)), num(Fraction(315, 100))
    return [scope.normal(sub(PI, ends[0])), scope.normal(sub(ends[1], PI))] if atom is PI else []


@sign_of("sin", "cos")
def _sign_on_a_half_turn(scope: Scope, atom: Fn) -> int:
    """sin is positive between 0 and π, and negative on the half turns beside that. cos x is sin(x + π/2)."""
    bounded = {variable for row in scope.rows for variable in row.coefficients}
    if not bounded.issuperset(m for m in poly_of(atom.args[0]) if m and m != ((PI, 1),)):
        return signs.ANY
    angle = add(atom.args[0], mul(HALF, PI)) if atom.name == "cos" else atom.args[0]
    for turn in (0, -1, 1):
        gaps = sub(angle, mul(num(turn), PI)), sub(mul(num(turn + 1), PI), angle)
        known = signs.POSITIVE
        for gap in gaps:
            known |= signs.NEGATIVE if known & signs.NEGATIVE else signs.sign(scope, scope.normal(gap))
        if not known & signs.NEGATIVE:
            return signs.flipped(known) if turn else known
    return signs.ANY


@sign_of("atan", "asin", "erf")
def _sign(scope: Scope, atom: Fn) -> int:
    """An odd, increasing function has the sign of its argument."""
    return signs.sign(scope, scope.normal(atom.args[0]))


@ball_of("sin", "cos", "atan", "asin", "erf")
def _ball(atom: Fn) -> arb:
    """By FLINT's ball arithmetic."""
    return getattr(signs.ball(poly_of(atom.args[0])), atom.name)()


@slope_of("sin")
def _slope_of_sin(x: Term) -> Term:
    """cos x."""
    return fn("cos", x)


@slope_of("cos")
def _slope_of_cos(x: Term) -> Term:
    """-sin x."""
    return neg(fn("sin", x))


@slope_of("tan")
def _slope_of_tan(x: Term) -> Term:
    """1 / cos² x."""
    return power(fn("cos", x), -2)


@slope_of("asin")
def _slope_of_asin(x: Term) -> Term:
    """1 / √(1 - x²)."""
    return power(sub(ONE, power(x, 2)), -HALF.value)


@slope_of("acos")
def _slope_of_acos(x: Term) -> Term:
    """-1 / √(1 - x²)."""
    return neg(power(sub(ONE, power(x, 2)), -HALF.value))


@slope_of("atan")
def _slope_of_atan(x: Term) -> Term:
    """1 / (1 + x²)."""
    return power(add(ONE, power(x, 2)), -1)


@slope_of("erf")
def _slope_of_erf(x: Term) -> Term:
    """2 exp(-x²) / √π."""
    return mul(TWO, power(PI, -HALF.value), fn("exp", neg(power(x, 2))))


@trusted_lemma("|sin x| ≤ |x|")
def _sine(x: Term) -> Statement:
    """For every real x."""
    return [], ">=", sub(fn("abs", x), fn("abs", fn("sin", x)))
