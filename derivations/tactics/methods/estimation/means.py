"""Estimates under a sum or an expectation, products, and the bounds of Markov and Jensen."""

from collections.abc import Callable, Iterator

from derivations.kernel.core import signs
from derivations.kernel.core.domains import conditions, domain_of, within
from derivations.kernel.core.polynomials import (
    atoms_of,
    lone_atom,
    product_term,
    scaled,
    term_of,
)
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Prover
from derivations.kernel.theories.bounds.functions import inner_product
from derivations.kernel.theories.bounds.outcomes import at_an_outcome
from derivations.kernel.theories.calculus.derivatives import derivative
from derivations.kernel.theories.sums.totals import is_joint
from derivations.tactics.attempt import Search, each_term, plainly, step, tactic, then
from derivations.tactics.candidates import Candidate, lemma_candidate
from derivations.tactics.methods.estimation.chaining import by_estimates
from derivations.tactics.methods.estimation.instances import general_inequalities
from derivations.tactics.methods.estimation.sources import (
    OF_MEANS,
    ROUTINE,
    coefficient,
    comparisons,
    estimates,
    found,
    parts_in_view,
    quotient,
    written_parts,
)
from derivations.tactics.methods.inequalities import by_certificate
from derivations.terms.build import (
    ONE,
    TWO,
    add,
    all_of,
    conjuncts,
    div,
    factors_of,
    fn,
    is_fn,
    mul,
    neg,
    power,
    sub,
)
from derivations.terms.nodes import (
    Add,
    Big,
    Cases,
    Expect,
    Mul,
    Num,
    Pow,
    Range,
    Rel,
    Sort,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, map_children, replace, substitute, subterms

_MOST_MEANS = 3


def _is_mean(term: Term) -> bool:
    return isinstance(term, Expect) or (
        isinstance(term, Big) and term.op in ("sum", "total", "integral") and not is_joint(term.body)
    )


def _means(goal: Goal) -> list[Big | Expect]:
    """The sums and expectations that are left in the goal, over their ranges as they were written."""
    left = set(atoms_of(goal.residual))
    written = [part for part in written_parts(goal.term) if _is_mean(part) and not shape_of(part)]
    live = [
        part
        for part in written
        if any(_is_mean(atom) and atom in left for atom in atoms_of(goal.scope.normal(part)))
    ]
    covered = {atom for part in live for atom in atoms_of(goal.scope.normal(part))}
    others = [atom for atom in atoms_of(goal.residual) if _is_mean(atom) and atom not in covered]
    return [mean for mean in (*live, *others) if isinstance(mean, Big | Expect)][:_MOST_MEANS]


def _opened(goal: Goal, mean: Big | Expect) -> tuple[Big | Expect, Goal] | None:
    """The mean in a new dummy, and a goal about one of its terms."""
    if isinstance(mean, Expect):
        return mean, goal.about(mean.body, ">=")
    var = next(goal.new_symbols()).but(shape=mean.var.shape)
    own = Big(
        mean.op, var, mean.domain, *(substitute(part, {mean.var: var}) for part in (mean.where, mean.body))
    )
    inside = conjuncts(all_of(within(var, domain_of(own)), own.where))
    return own, goal.assuming(*inside, *conditions(own.body)).about(own.body, ">=")


def _weights(inner: Goal, estimate: Candidate, varies: Callable[[Term], bool]) -> Iterator[Term]:
    """The factors with which the estimate takes a quantity out of the summand."""
    scope, own = inner.scope, inner.scope.normal(estimate.term)
    for factor in dict.fromkeys(factor for monomial in own for factor in monomial if varies(factor[0])):
        wanted = coefficient(inner.residual, factor)
        if not wanted and is_fn(factor[0], "abs") and factor[1] == 1:  # x² is |x| |x|
            wanted = scope.normal(
                mul(factor[0], term_of(coefficient(inner.residual, (factor[0].args[0], 2))))
            )
        if wanted and (ratio := quotient(scope, wanted, coefficient(own, factor))) is not None:
            if not signs.is_mixed(known := signs.sign(scope, scope.normal(ratio))):
                yield scope.tidy(neg(ratio)) if known & signs.NEGATIVE else ratio


@estimates(OF_MEANS, rank=100)
def _summed(goal: Goal, search: Search) -> Iterator[Candidate]:
    """An estimate that holds for each term holds for the sum."""
    if not any(general_inequalities(goal)) and not any(
        isinstance(p, Big) and p.op == "max" for p in parts_in_view(goal)
    ):
        return
    for mean, inner in filter(None, (_opened(goal, mean) for mean in _means(goal))):

        def varies(atom: Term, mean: Big | Expect = mean) -> bool:
            return goal.scope.is_random(atom) if isinstance(mean, Expect) else mean.var in free_symbols(atom)

        for estimate in found(inner.about(add(inner.term, goal.term)), search, None):
            for weight in dict.fromkeys(_weights(inner, estimate, varies)):
                yield Candidate(
                    mean.but(body=mul(weight, estimate.term)), ">=", each_term(search.only(by_estimates))
                )


@estimates(ROUTINE, rank=500)
def _by_moduli(goal: Goal, search: Search) -> Iterator[Candidate]:
    if any(is_fn(part, "abs") for part in subterms(goal.term)):
        for mean in (mean for mean in _means(goal) if isinstance(mean, Big)):
            for join in (add, sub) if not any(is_fn(part, "abs") for part in subterms(mean.body)) else ():
                yield Candidate(
                    mean.but(body=join(fn("abs", mean.body), mean.body)), ">=", each_term(search.again)
                )


@estimates(ROUTINE, rank=510)
def _by_the_whole(goal: Goal, search: Search) -> Iterator[Candidate]:
    """The square of a sum of positive terms is at least the sum of their squares."""
    for mean in (mean for mean in _means(goal) if isinstance(mean, Big) and mean.op == "sum"):
        if (whole := lone_atom(goal.scope.normal(mean))) and coefficient(goal.residual, (whole, 2)):
            yield Candidate(
                mean.but(body=mul(mean.body, sub(whole, mean.body))), ">=", each_term(_by_both(search))
            )


def _by_both(search: Search) -> Prover:
    return lambda goal: then(step(rules.factors, goal, *children(goal.term)), search.only(by_certificate))


def _curves(term: Term) -> Iterator[tuple[Term, Term]]:
    """The functions in `term` that are taken at a mean, each with that argument."""
    for part in written_parts(term):
        inner = part.base.args[0] if isinstance(part, Pow) and is_fn(part.base, "norm") else None
        if inner is None and (isinstance(part, Pow) or is_fn(part, "exp", "log")):
            inner = children(part)[0]
        if inner is not None and any(map(_is_mean, (inner, *factors_of(inner)))):
            yield part, inner


@estimates(OF_MEANS, rank=200)
def _tangents(goal: Goal, search: Search) -> Iterator[Candidate]:
    """Jensen's inequality: a function is compared with its tangent at the mean, for each term."""
    for curve, centre in _curves(goal.term):
        mean = next(part for part in factors_of(centre) if isinstance(part, Big | Expect))
        x = next(goal.new_symbols()).but(shape=shape_of(centre))
        shape = replace(curve, centre, x)
        if isinstance(curve, Pow) and curve.exponent is TWO and not x.shape:
            continue  # Cauchy and Schwarz see to squares
        for point, weight in _points(mean):
            if shape_of(point) != x.shape or not any(
                substitute(shape, {x: point}) in subterms(m) for m in written_parts(goal.term) if _is_mean(m)
            ):
                continue
            slope = substitute(derivative(shape, x, [], goal.workspace.meter), {x: centre})
            gap = sub(substitute(shape, {x: point}), add(curve, inner_product(slope, sub(point, centre))))
            if x.shape:
                gap = power(fn("norm", sub(point, centre)), 2)
            for side in (gap,) if x.shape else (gap, neg(gap)):
                yield Candidate(mean.but(body=mul(weight, side)), ">=", each_term(search.again))


def _points(mean: Big | Expect) -> Iterator[tuple[Term, Term]]:
    """What may be averaged, and with which weights."""
    yield mean.body, ONE
    *weights, last = factors_of(mean.body)
    if weights and not any(map(shape_of, weights)):
        yield last, mul(*weights)


@estimates(rank=400)
def _of_products(goal: Goal, search: Search) -> Iterator[Candidate]:
    """A product is bounded by those that the goal has over the same range, by 1, and as Weierstrass does."""
    products = [part for part in parts_in_view(goal) if isinstance(part, Big) and part.op == "product"]
    for own in (own for own in products if isinstance(own.domain, Range) and not shape_of(own)):
        others = [
            substitute(o.body, {o.var: own.var}) for o in products if o is not own and o.domain is own.domain
        ]
        larger = [*others, ONE, *_exponentials(own.body)]
        yield from (lemma_candidate(search, "smaller factors", own, body) for body in larger)
        yield lemma_candidate(search, "Weierstrass's product inequality", own)


def _exponentials(factor: Term) -> Iterator[Term]:
    """The bound by 1 + x ≤ exp x."""
    if isinstance(factor, Pow) and isinstance(factor.exponent, Num) and factor.exponent.value > 0:
        yield fn("exp", mul(factor.exponent, sub(factor.base, ONE)))
    else:
        yield fn("exp", sub(factor, ONE))


def _thresholds(goal: Goal) -> Iterator[tuple[Expect, Term, Term]]:
    """Each probability that a random side is at least a constant one."""
    for part in written_parts(goal.term):
        match part:
            case Expect(Cases(((_, Rel("<" | "<=", low, high) | Rel(">" | ">=", high, low)), _))):
                is_turned = goal.scope.is_random(low)
                if is_turned != goal.scope.is_random(high):
                    yield (part, neg(low), neg(high)) if is_turned else (part, high, low)


@estimates(OF_MEANS, rank=400)
def _markov(goal: Goal, search: Search) -> Iterator[Candidate]:
    """P(X ≥ a) ≤ E[g(X)] / g(a), for the powers and exponentials g that the goal has."""
    parts = [*subterms(goal.term), *(part for fact in comparisons(goal) for part in subterms(fact))]
    for chance, high, low in _thresholds(goal):
        degrees = (
            part.exponent for part in parts if isinstance(part, Pow) and goal.scope.is_random(part.base)
        )
        pairs: list[tuple[Term, ...]] = [
            (Pow(high, degree), Pow(low, degree)) for degree in dict.fromkeys((ONE, TWO, *degrees))
        ]
        centre = Expect(high, chance.law)
        pairs.append((power(sub(high, centre), 2), power(sub(low, centre), 2)))
        for part in parts:
            if is_fn(part, "exp") and goal.scope.is_random(term_of(poly := goal.scope.normal(high))):
                monomial, c = next((m, c) for m, c in poly.items() if goal.scope.is_random(product_term(m)))
                if len(monomial) == 1 and (rate := coefficient(goal.scope.normal(part.args[0]), monomial[0])):
                    pairs.append(
                        tuple(fn("exp", mul(term_of(scaled(rate, 1 / c)), side)) for side in (high, low))
                    )
        for top, bottom in pairs:
            yield Candidate(
                chance.but(body=sub(div(top, bottom), chance.body)), ">=", each_term(search.again)
            )


def _without_expectations(goal: Goal, term: Term) -> Term:
    """The term whose expectation `term` is, if it is linear in expectations. Others are constants."""
    match term:
        case Expect(body, None):
            return body
        case Add() | Big("sum" | "total"):
            return map_children(term, lambda child: _without_expectations(goal, child))
        case Mul(factors):
            opened = [_without_expectations(goal, factor) for factor in factors]
            is_linear = sum(new is not old for new, old in zip(opened, factors, strict=True)) == 1
            return mul(*opened) if is_linear else term
    return term


@tactic(rank=790)
def under_one_expectation(goal: Goal, search: Search) -> Proof | None:
    """Chances and maxima are compared outcome by outcome."""
    means = [part for part in subterms(term_of(goal.residual)) if isinstance(part, Expect)]
    is_rough = any(
        is_fn(part, "when") or isinstance(part, Big) or getattr(part, "sort", None) is Sort.EVENT
        for mean in means
        for part in subterms(mean)
    )
    if goal.op != ">=" or not is_rough or (body := _without_expectations(goal, goal.term)) is goal.term:
        return None
    return then(step(rules.split, goal, Expect(body), ">="), each_term(search.again), plainly)


@tactic(rank=90)
def outcome_by_outcome(goal: Goal, search: Search) -> Proof | None:
    """Cases are made only on what is not random."""
    if (
        goal.op not in (">=", ">")
        or not goal.scope.random
        or not goal.scope.is_random(term_of(goal.residual))
    ):
        return None
    return then(step(at_an_outcome, goal), search.case)
