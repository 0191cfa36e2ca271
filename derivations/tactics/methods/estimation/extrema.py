"""Maxima and suprema: their terms, their least bounds, and the places where they are taken."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from derivations.errors import ShapeError, UnsupportedError
from derivations.kernel.core import arithmetic, facts, signs
from derivations.kernel.core.domains import within
from derivations.kernel.core.polynomials import Poly, atoms_of, poly_of, term_of
from derivations.kernel.core.scope import Scope
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.bounds.extrema import at_most_supremum, is_maximum
from derivations.kernel.theories.bounds.slopes import by_slope, continuity
from derivations.kernel.theories.calculus.derivatives import derivative
from derivations.kernel.theories.optima import best_place, same_order
from derivations.tactics.attempt import Search, each_term, first, plainly, step, tactic, then
from derivations.tactics.candidates import Candidate, evident
from derivations.tactics.methods.analysis import by_mean_value
from derivations.tactics.methods.estimation.chaining import by_estimates
from derivations.tactics.methods.estimation.instances import admitted, matches, targets
from derivations.tactics.methods.estimation.sources import (
    OF_MEANS,
    by_least_bound,
    coefficient,
    comparisons,
    estimates,
    is_parameter,
    limited,
    written_parts,
)
from derivations.tactics.methods.inequalities import by_certificate, by_factors, by_monotone_function
from derivations.terms.build import (
    ONE,
    REALS,
    ZERO,
    add,
    all_of,
    conjuncts,
    div,
    fn,
    is_fn,
    mul,
    neg,
    power,
    sub,
)
from derivations.terms.fields.bounds import PLACES
from derivations.terms.nodes import Big, Call, Entry, Range, Rel, Sym, Table, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, sort_key, substitute, subterms

_MOST_PLACES, _WORK_FOR_A_PLACE = 4, 2_000


def _roots(scope: Scope, poly: Poly, x: Sym) -> Iterator[Term]:
    """The solutions of an equation in which x has one power, or one exponential or logarithm."""
    powers = {factor for monomial in poly for factor in monomial if x in free_symbols(factor[0])}
    if len(powers) == 2 and all(is_fn(atom, "logabs") and e == 1 for atom, e in powers):
        yield from _equal_logarithms(scope, poly, sorted((atom for atom, _ in powers), key=sort_key), x)
    if len(powers) != 1:
        return
    ((atom, exponent),) = powers
    rest = term_of({m: -c for m, c in poly.items() if (atom, exponent) not in m})
    value = power(div(rest, term_of(coefficient(poly, (atom, exponent)))), 1 / Fraction(exponent))
    if is_fn(atom, "exp", "logabs", "abs") and (scale := coefficient(poly_of(atom.args[0]), (x, 1))):
        if len(poly_of(atom.args[0])) == 1:
            inverse = {"exp": fn("log", value), "logabs": fn("exp", value), "abs": value}[atom.name]
            yield div(inverse, term_of(scale))
    elif atom is x:
        yield from (value, neg(value))[: 2 - int(exponent % 2 != 0)]


def _equal_logarithms(scope: Scope, poly: Poly, logarithms: list[Term], x: Sym) -> Iterator[Term]:
    """The solutions of c log|a| - c log|b| + d = 0."""
    a, b = (children(atom)[0] for atom in logarithms)
    weight = term_of(coefficient(poly, (logarithms[0], 1)))
    rest = scope.tidy(sub(div(term_of(poly), weight), sub(*logarithms)))
    for join in (add, sub) if x not in free_symbols(rest) else ():
        yield from _roots(scope, scope.normal(join(mul(fn("exp", rest), a), b)), x)


def turning_points(goal: Goal, x: Sym, body: Term) -> Iterator[Term]:
    """Where the derivative of `body`, which is defined under the goal's hypotheses, seems to be 0."""
    scope = goal.scope
    with suppress(UnsupportedError, ShapeError):
        if not x.shape:
            rate = scope.normal(derivative(body, x, [], goal.workspace.meter))
            for base, exponent in arithmetic.factored(scope, rate)[1]:
                yield from _roots(scope, poly_of(base), x) if exponent > 0 else ()
            return
        slope = scope.tidy(derivative(body, x, [], goal.workspace.meter))
        bend = scope.tidy(derivative(slope, x, [], goal.workspace.meter))
        if x not in free_symbols(bend):
            offset = scope.tidy(sub(mul(bend, x), slope))
            yield from (mul(power(bend, -1), offset), mul(power(neg(bend), -1), neg(offset)))


def places(goal: Goal, binder: Big) -> list[Term]:
    """Where a formula may have its maximum: at a turning point, or at an end."""
    x = next(goal.new_symbols(binder)).but(shape=binder.var.shape)
    body, where = (substitute(part, {binder.var: x}) for part in (binder.body, binder.where))
    if binder.domain is not REALS or any(
        isinstance(p, Call) and x in free_symbols(p) for p in subterms(body)
    ):
        return []
    bounds = (part for part in conjuncts(where) if isinstance(part, Rel) and part.op in ("<=", ">="))
    ends = [end for part in bounds if x in children(part) for end in children(part) if end is not x]
    found = [*turning_points(goal.assuming(*conjuncts(where)), x, body), *ends, *([] if x.shape else [ZERO])]
    return [place for place in dict.fromkeys(found) if facts.is_defined(goal.scope, place)][:_MOST_PLACES]


def _term(search: Search, maximum: Big, value: Term) -> Candidate:
    term = sub(maximum, substitute(maximum.body, {maximum.var: value}))
    return Candidate(
        term, ">=", lambda goal: then(step(at_most_supremum, goal, maximum, value), search.again)
    )


def _squared(goal: Goal, maximum: Big, own: Candidate, value: Term) -> Candidate:
    lower = substitute(maximum.body, {maximum.var: value})

    def prove(subgoal: Goal) -> Proof | None:
        reduction = step(rules.factors, subgoal, sub(maximum, neg(lower)), own.term)
        return then(reduction, evident, own.prove)

    return Candidate(sub(power(maximum, 2), power(lower, 2)), ">=", prove)


def _maxima(goal: Goal) -> list[Big]:
    """Those of the goal, and those that its hypotheses bound."""
    stated = (
        fact for fact in comparisons(goal) if any(isinstance(p, Big) and p.op in _OPS for p in subterms(fact))
    )
    terms = [term_of(goal.residual), *(goal.scope.tidy(sub(fact.left, fact.right)) for fact in stated)]
    return list(
        dict.fromkeys(
            p for term in terms for p in written_parts(term) if isinstance(p, Big) and is_maximum(p)
        )
    )


_OPS = ("max", "min", "sup", "inf")


@estimates(rank=300)
def _of_terms(goal: Goal, search: Search) -> Iterator[Candidate]:
    for maximum in _maxima(goal):
        var, where = maximum.var, all_of(within(maximum.var, maximum.domain), maximum.where)
        matched = matches(goal, (var,), maximum.body, targets(goal))[var]
        if maximum.domain is REALS:
            letters = [] if matched or var.shape else filter(is_parameter, free_symbols(goal.term))
            matched = [*places(goal, maximum), *matched, *sorted(letters, key=sort_key)]
        for value in matched:
            if maximum.domain is REALS or admitted(goal, where, {var: value}):
                yield (own := _term(search, maximum, value))
                if coefficient(goal.residual, (maximum, 2)):
                    yield _squared(goal, maximum, own, value)


@estimates(OF_MEANS, rank=300)
def _of_averages(goal: Goal, search: Search) -> Iterator[Candidate]:
    """A maximum is at least the mean of its terms."""
    for maximum in _maxima(goal):
        if isinstance(maximum.domain, Range):
            var = next(goal.new_symbols())
            where, body = (substitute(part, {maximum.var: var}) for part in (maximum.where, maximum.body))
            yield Candidate(
                Big("sum", var, maximum.domain, where, sub(maximum, body)),
                ">=",
                each_term(search.only(by_estimates)),
            )


@tactic(rank=775)
def by_each_term(goal: Goal, search: Search) -> Proof | None:
    """A maximum that is subtracted is bounded term by term."""
    maxima = [atom for atom in atoms_of(goal.residual) if is_maximum(atom)] if goal.op == ">=" else []
    return first(by_least_bound(goal, search, own, "a maximum is the least bound", own) for own in maxima)


@tactic(rank=765)
def by_coordinates(goal: Goal, search: Search) -> Proof | None:
    """Beside the 1-norm or the ∞-norm, an inner product is a sum."""
    parts = [*subterms(term_of(goal.residual))] if goal.op in (">=", ">") else []
    is_mixed = any(isinstance(part, Entry) for part in parts) and any(is_fn(part, "tr") for part in parts)
    if goal.style.entries or not is_mixed:
        return None
    return then(step(rules.restyle, goal, goal.style._replace(entries=True)), search.case)


@tactic(rank=770)
def by_sign_of_modulus(goal: Goal, search: Search) -> Proof | None:
    """A modulus of maxima, of norms or of an inner product is bounded on each side."""
    for atom in atoms_of(goal.residual) if goal.op in (">=", ">") else ():
        if is_fn(atom, "abs") and (factor := coefficient(goal.residual, (atom, 1))):
            inside = atoms_of(poly_of(atom.args[0]))
            is_compound = any(isinstance(own, Big) or is_fn(own, "tr", "abs") for own in inside)
            if (
                is_compound
                and any(_maxima(goal) or map(_is_norm, written_parts(goal.term)))
                and signs.has(goal.scope, factor, signs.NEGATIVE)
            ):
                return then(step(rules.cases, goal, Rel(">=", atom.args[0], ZERO)), search.case)
    return None


def _is_norm(term: Term) -> bool:
    return is_fn(term, "norm")


def from_both_sides(goal: Goal, search: Search) -> Proof | None:
    above, below = (Rel(op, goal.term, ZERO) for op in (">=", "<="))

    def finish(rest: Goal) -> Proof | None:
        return plainly(rest) or then(step(rules.have, rest, below), lambda own: search.again(own), plainly)

    return then(step(rules.have, goal, above), search.again, finish)


@tactic(rank=760)
def by_two_bounds(goal: Goal, search: Search) -> Proof | None:
    """The value of a supremum is that of one of its terms, and bounds them all."""
    maxima = (
        [own for own in _maxima(goal) if own in subterms(term_of(goal.residual))] if goal.op == "=" else []
    )
    if len(maxima) == 1 and not coefficient(goal.residual, (maxima[0], 1)):
        return None
    return from_both_sides(goal, search) if maxima and not shape_of(goal.term) else None


def rising(goal: Goal, search: Search, x: Sym, anchor: Term) -> Proof | None:
    """By the sign of the derivative on each side of `anchor`."""
    start = goal.about(substitute(goal.term, {x: anchor}), ">=")
    if not facts.is_defined(goal.scope, start.term) or not limited(evident, _WORK_FOR_A_PLACE)(start):
        return None
    is_strict = goal.op == ">" and not plainly(start.about(start.term, ">"))
    slope = search.only(by_certificate, by_factors, by_monotone_function, by_mean_value)

    def beyond_a_root(own: Goal) -> Proof | None:
        sides = [fact for fact in comparisons(own) if fact.op == "<" and anchor in children(fact)][-1:]
        if not sides or not any(e % 1 for m in own.scope.normal(anchor) for _, e in m):
            return slope(own)
        low, high = children(sides[0])
        reduction = step(rules.have, own, Rel("<", power(low, 2), power(high, 2)))
        return then(
            reduction,
            lambda gap: then(step(rules.factors, gap, sub(high, low), add(high, low)), evident),
            slope,
        ) or slope(own)

    return then(step(by_slope, goal, x, anchor, is_strict), beyond_a_root)


@tactic(rank=2350)
def by_calculus(goal: Goal, search: Search) -> Proof | None:
    """An inequality in one real variable holds if it does where the difference of its sides is least."""
    atoms = atoms_of(goal.residual) if goal.op in (">=", ">") else []
    curved = [atom for atom in atoms if is_fn(atom, "exp", "logabs", "sin", "cos", "atan", "abs")]
    letters = sorted(
        frozenset[Sym]().union(*map(free_symbols, curved)) & free_symbols(goal.term), key=sort_key
    )
    is_plain = [
        x
        for x in letters
        if x not in goal.scope.integers and not x.shape and continuity(goal.term, x) is not None
    ]
    for x in is_plain[:2]:
        bounds = [
            end for fact in comparisons(goal) if x in children(fact) for end in children(fact) if end is not x
        ]
        for anchor in list(dict.fromkeys([*turning_points(goal, x, goal.term), *bounds, ZERO, ONE]))[:6]:
            if x not in free_symbols(anchor) and (proof := rising(goal, search, x, anchor)):
                return proof
    return None


@tactic(rank=755)
def by_best_place(goal: Goal, search: Search) -> Proof | None:
    """The objective is smaller at each other point, or two objectives are in one order."""
    found = [part for part in written_parts(goal.term) if isinstance(part, Big) and part.op in PLACES]
    if goal.op != "=" or not found:
        return None
    if len(found) == 2:
        return first(then(step(same_order, goal, *pair), search.again) for pair in (found, found[::-1]))
    place = found[0]

    def smaller(own: Goal) -> Proof | None:
        others = (
            [] if place.var.shape else sorted(free_symbols(own.term) - free_symbols(goal.term), key=sort_key)
        )
        by_slopes = (rising(own, search, x, value) for x in others if x not in own.scope.integers)
        return evident(own) or first(by_slopes) or search.again(own)

    sides = map(goal.scope.tidy, (sub(place, goal.term), add(place, goal.term)))
    values = [
        side for side in sides if not any(isinstance(p, Big) and p.op in PLACES for p in subterms(side))
    ]
    if not values:
        return None
    shape = place.var.shape
    value = Table(Sym("r"), Sym("c"), ZERO, shape) if values[0] is ZERO and shape else values[0]

    def is_best(own: Goal) -> Proof | None:
        return then(step(best_place, own, place, value), search.again, smaller)

    return then(step(rules.have, goal, Rel("=", place, value)), is_best, plainly)
