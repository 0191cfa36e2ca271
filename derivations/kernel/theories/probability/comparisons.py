"""Comparisons of random variables that are one event, as e^X ≤ y and X ≤ log y are."""

from dataclasses import replace as with_fields
from itertools import combinations

from derivations.kernel.core import arithmetic, brackets, facts, signs
from derivations.kernel.core.polynomials import (
    Monomial,
    Poly,
    atoms_of,
    brackets_of,
    minus,
    plus,
    poly_of,
    product_term,
    term_of,
    without,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope
from derivations.kernel.proof.goals import Goal, require, rule
from derivations.terms.build import (
    HALF,
    ONE,
    TWO,
    ZERO,
    add,
    div,
    fn,
    is_fn,
    mul,
    neg,
    negation,
    num,
    power,
    sub,
)
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Fn, Pow, Property, Rel, Sym, Term
from derivations.terms.traverse import replace, sort_key, subterms


@rule("at any outcome")
def at_any_outcome(goal: Goal) -> list[Goal]:
    """What holds of all numbers holds at each outcome. Hypotheses about laws and moments are dropped."""

    def is_about_chance(term: Term) -> bool:
        return any(is_moment(p) or (isinstance(p, Property) and p.makes_random) for p in subterms(term))

    require(goal.op in ("=", ">=") and not is_about_chance(goal.term), "it is about several outcomes")
    return [
        with_fields(goal, hypotheses=tuple(h for h in goal.hypotheses if not is_about_chance(h.statement)))
    ]


def _leading_coefficient(scope: Scope, side: Poly) -> Term | None:
    """The constant factors of the first random term, unless another term has the same random factors."""
    parts = [(tuple(factor for factor in m if scope.is_random(factor[0])), m) for m in side]
    own, monomial = min((p for p in parts if p[0]), key=lambda part: sort_key(product_term(part[0])))
    is_alone = sum(other == own for other, _ in parts) == 1
    return product_term(without(monomial, *dict(own))) if is_alone else None


def _without_positive_factors(scope: Scope, side: Poly) -> Term | None:
    coefficient = _leading_coefficient(scope, side)
    if coefficient and coefficient is not ONE and facts.holds(scope, Rel(">", coefficient, ZERO)):
        return div(term_of(side), coefficient)
    scale, factors = arithmetic.factored(scope, side)
    kept = [
        (factor, exponent)
        for factor, exponent in factors
        if (coefficient is ONE and not scope.is_random(factor))
        or not signs.has(scope, scope.normal(power(factor, exponent)), signs.POSITIVE)
    ]
    rest = mul(term_of({(): scale}), *(power(*factor) for factor in kept))
    return rest if len(kept) < len(factors) else None


def _by_logarithms(scope: Scope, side: Poly) -> Term | None:
    """A - B has the sign of log A - log B, if both are positive."""
    is_exponential = any(is_fn(atom, "exp") and scope.is_random(atom) for atom in atoms_of(side))
    varying = {m: c for m, c in side.items() if scope.is_random(product_term(m))}
    first = dict([next(iter(varying.items()))]) if is_exponential else {}
    second = minus(side, first)
    for larger, smaller in ((first, second), (second, first)) if first and len(varying) < 3 else ():
        if signs.has(scope, larger, signs.POSITIVE) and signs.has(scope, smaller, signs.NEGATIVE):
            if len(varying) == 1 or len(side) == 2:
                return sub(fn("log", term_of(larger)), fn("log", neg(term_of(smaller))))
    return None


def _by_root(scope: Scope, side: Poly) -> Term | None:
    """a X² + b X + c has the sign of a (|X + b/2a| - r), if r² = (b/2a)² - c/a is not negative."""
    random = [atom for atom in atoms_of(side) if scope.is_random(atom)]
    if len(random) != 1 or {dict(m).get(random[0], 0) for m in side} - {0, 1} != {2}:
        return None
    c, b, a = (
        term_of({without(m, *random): v for m, v in side.items() if dict(m).get(random[0], 0) == degree})
        for degree in range(3)
    )
    is_rising = facts.holds(scope, Rel(">", a, ZERO))
    if not is_rising and not facts.holds(scope, Rel("<", a, ZERO)):
        return None
    centre = div(b, mul(TWO, a))
    square = scope.tidy(sub(power(centre, 2), div(c, a)))
    if not facts.holds(scope, Rel(">=", square, ZERO)):
        return None
    return mul(num(1 if is_rising else -1), sub(fn("abs", add(*random, centre)), Pow(square, HALF)))


def _without_modulus(scope: Scope, condition: Rel) -> Term | None:
    """|u| ≤ c is -c ≤ u ≤ c, and |u| > c is its complement."""
    side = brackets.side_of(condition)
    random = [monomial for monomial in side if scope.is_random(product_term(monomial))]
    match random:
        case [((Fn("abs", (inner,)), 1),) as own] if condition.op in (">", ">="):
            if side[own] > 0:
                return sub(ONE, brackets.when(negation(condition)))
            halves = (replace(condition, own[0][0], value) for value in (inner, neg(inner)))
            return mul(*map(brackets.when, halves))
    return None


@rewrite("same event")
def same_event(scope: Scope, condition: Rel) -> Term | None:
    """A comparison with 0 keeps its truth without a positive factor, under a logarithm of both its positive
    sides, and under the root of a square. A bound on a modulus is two bounds. It must have a value at
    every outcome."""
    side = brackets.side_of(condition)
    ways = (_without_positive_factors, _by_logarithms, _by_root)
    plainer = next(filter(None, (way(scope, side) for way in ways)), None)
    if plainer is None or not facts.is_defined(scope, plainer):
        return _without_modulus(scope, condition)
    found = brackets.tidied(scope, Rel(condition.op, plainer, ZERO))
    return None if found is condition else brackets.when(found)


def doubt_orders(scope: Scope, monomial: Monomial) -> None:
    """Authors take a scale and the bound of a modulus as positive, and a range as not empty."""
    sides = [brackets.side_of(c) for c in brackets_of(monomial) if isinstance(c, Rel) and c.op in (">", ">=")]
    for side in (side for side in sides if scope.is_random(term_of(side))):
        exponents = (poly_of(atom.args[0]) for atom in atoms_of(side) if is_fn(atom, "exp"))
        is_modulus = any(is_fn(atom, "abs") for atom in atoms_of(side))
        for part in (m for poly in (side, *exponents) for m in poly):
            if is_modulus or scope.is_random(product_term(part)):
                for atom in (a for a, e in part if isinstance(a, Sym) and e % 2 and not scope.is_random(a)):
                    scope.doubt(Rel(">", atom, ZERO), customary=True)
    for first, second in combinations(sides, 2):
        if not scope.is_random(width := term_of(plus(first, second))):
            scope.doubt(Rel(">=", width, ZERO), customary=True)
        elif len(gap := minus(first, second)) == 1 and not scope.is_random(term_of(gap)):
            scope.doubt_signs(gap)
