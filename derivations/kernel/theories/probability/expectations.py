"""Expectations: a linear binder of mass 1, which factors over independent variables."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations

from flint import fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, brackets, facts, hypotheses, matching, signs
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.extensions import sign_of
from derivations.kernel.core.polynomials import (
    Monomial,
    Poly,
    atoms_of,
    brackets_of,
    monomial_of,
    plus,
    poly_of,
    product_term,
    scaled,
    single,
    without,
)
from derivations.kernel.core.randomness import variables
from derivations.kernel.core.record import Proviso, rewrite
from derivations.kernel.core.scope import Fact, Scope, lowers, remembered
from derivations.kernel.theories.matrices import words
from derivations.kernel.theories.matrices.letters import (
    letters,
    letters_of,
    rotations,
    scalars_of,
    varying_part,
)
from derivations.kernel.theories.probability.comparisons import doubt_orders
from derivations.kernel.theories.probability.conditioning import (
    Mean,
    essential,
    through_premise,
    through_projection,
    without_irrelevant,
)
from derivations.kernel.theories.probability.events import with_plainer_brackets
from derivations.kernel.theories.probability.independence import are_independent
from derivations.kernel.theories.probability.laws.closure import law_of
from derivations.kernel.theories.probability.laws.means import under_law
from derivations.kernel.theories.probability.laws.stated import has_laws
from derivations.kernel.theories.sums import ranges, totals
from derivations.terms.build import INTEGERS, ONE, TRUE, all_of, conjuncts, fn, is_fn, mul, num, power, sub
from derivations.terms.fields.probability import CONDITIONALLY_INDEPENDENT, Conditional
from derivations.terms.nodes import Big, Call, Cases, Entry, Expect, Fn, Pow, Property, Range, Rel, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, plainness, replace, subterms

_FUBINI = Proviso("the expectation of a series or integral converges absolutely", "convergence")
_EXISTS = Proviso("each part has an expectation", "convergence")


@lowers("Var", "Cov")
@rewrite("covariance")
def _covariance(scope: Scope, term: Fn) -> Poly:
    """Cov(X, Y) = E[X Yᵀ] - E[X] E[Y]ᵀ, and Var(X) = Cov(X, X)."""
    first, second = term.args[0], fn("transpose", term.args[-1])
    return scope.normal(sub(Expect(mul(first, second)), mul(Expect(first), Expect(second))))


@lowers(Expect)
def _expectation(scope: Scope, term: Expect) -> Poly:
    parts = [scaled(_mean(scope, m, Mean(term.law)), c) for m, c in scope.normal(term.body).items()]
    whole = plus(*parts)
    if has_laws(scope) and (cancelled := [a for a in _atoms(*parts) - _atoms(whole) if isinstance(a, Big)]):
        _assume_means(scope, cancelled)
    return whole


def _assume_means(scope: Scope, means: Iterable[Term]) -> None:
    """Of a function that is written out, under a named law, convergence is a fact and not ours to assume."""
    for mean in (mean for mean in means if isinstance(mean, Big | Expect)):
        is_infinite = isinstance(mean, Big) and totals.is_infinite(mean.domain)
        own = variables(scope.random, mean.body) if isinstance(mean, Expect) else []
        is_lawful = bool(own) and all(law_of(scope, variable) for variable in own)
        if (is_infinite or is_lawful) and not any(isinstance(part, Call) for part in subterms(mean)):
            raise UnsupportedError("a part of the expectation may have no mean")
    scope.trail.append(_EXISTS)


def _atoms(*parts: Poly) -> set[Term]:
    return {atom for part in parts for atom in atoms_of(part)}


@lowers(Conditional)
def _conditional(scope: Scope, term: Conditional) -> Poly | None:
    if term.kind != "E" or term.event is not ONE:
        return None
    mean, body = Mean(term.law, essential(scope, term.given, term.law)), scope.normal(term.args[0])
    if mean.knows(scope, arithmetic.canonical(scope, body)):
        return body
    return plus(*(scaled(_mean(scope, m, mean), c) for m, c in body.items()))


@remembered
@rewrite("linear expectation")
def _mean(scope: Scope, monomial: Monomial, mean: Mean) -> Poly:
    """Factors and bounds of sums that are constant or given, and traces, leave an expectation."""

    def varies(term: Term) -> bool:
        return not mean.knows(scope, term)

    fixed = tuple(factor for factor in monomial if not varies(factor[0]))
    before, middle, after = varying_part(monomial, varies)
    random = without(monomial, *dict(fixed))
    if not random:
        return {monomial: fmpq(1)}
    if brackets_of(random) and not all(
        facts.is_defined(scope, part) for part in (product_term(fixed), *before, *after)
    ):
        return _atom(scope, monomial, mean)  # behind a random bracket, a constant needs no value
    if before or after:
        random = monomial_of(dict(scalars_of(random)) | {mul(*middle): 1})
        return arithmetic.times(
            scope, {fixed: fmpq(1)}, words.spliced(scope, before, _mean(scope, random, mean), after)
        )
    if fixed:
        return arithmetic.times(scope, {fixed: fmpq(1)}, _mean(scope, random, mean))
    if scope.style.switches and (plainer := with_plainer_brackets(scope, random)) is not None:
        return scope.normal(mean.of(plainer))
    steps = (
        through_projection,
        without_irrelevant,
        _through_product,
        _independent,
        _apart_given,
        through_premise,
        under_law,
    )
    for step in (_through_sum, _through_trace, *steps):
        if (result := step(scope, random, mean)) is not None:
            if not result and (wild := _may_diverge(scope, random)):
                means = [_mean(scope, (factor,), mean) for factor in wild if (factor,) != random]
                _assume_means(scope, _atoms(*means))
            return result
    return _atom(scope, random, mean)


def _may_diverge(scope: Scope, monomial: Monomial) -> Monomial:
    """The factors that may have no mean under a named law, which a factor of mean 0 would hide."""
    wild = tuple((atom, e) for atom, e in monomial if e < 0 or isinstance(atom, Pow) or is_fn(atom, "exp"))
    is_hidden = wild and has_laws(scope) and len(variables(scope.random, product_term(monomial))) > 1
    return wild if is_hidden else ()


def _atom(scope: Scope, monomial: Monomial, mean: Mean) -> Poly:
    body = product_term(monomial)
    doubt_orders(scope, monomial)
    if shape_of(body):
        match list(words.transposed(scope, {monomial: fmpq(1)}).items()):
            case [(mirror, sign)] if sign == 1 and plainness(product_term(mirror)) < plainness(body):
                letter = mean.of(product_term(mirror))
                value = words.word(scope, (letter,))
                if value == single(letter):
                    return words.word(scope, (fn("transpose", letter),))
                return words.transposed(scope, value)
    return arithmetic.atom(scope, mean.of(body))


def _through_sum(scope: Scope, monomial: Monomial, mean: Mean) -> Poly | None:
    for atom, exponent in monomial:
        own = letters(atom)
        for place, letter in enumerate(own):
            if exponent > 0 and totals.is_total(letter):
                binders, guards, body = totals.opened(scope, letter)
                if any(not mean.knows(scope, part) for part in (*guards, *(domain for _, domain in binders))):
                    continue
                if any(totals.is_infinite(domain) for _, domain in binders):
                    scope.trail.append(_FUBINI)
                rest = product_term(monomial_of(dict(monomial) | {atom: exponent - 1}))
                return totals.total(
                    scope, binders, guards, mean.of(mul(rest, mul(*own[:place], body, *own[place + 1 :])))
                )
    return None


def _through_trace(scope: Scope, monomial: Monomial, mean: Mean) -> Poly | None:
    match monomial:
        case ((Fn("tr", (inner,)), 1),):
            turns = rotations(letters(inner))
            fixed = [
                next(n for n, letter in enumerate(turn) if not mean.knows(scope, letter)) for turn in turns
            ]
            count, turn = max(
                zip(fixed, turns, strict=True), key=lambda pair: (pair[0], bool(shape_of(mul(*pair[1]))))
            )
            if shape_of(rest := mul(*turn[count:])) and scope.normal(rest) == single(rest):
                return scope.normal(fn("tr", mul(*turn[:count], mean.of(rest))))
    return None


def _independences(scope: Scope) -> list[Fact]:
    return [f for f in scope.statements if isinstance(f.content, Property) and f.content.is_independence]


def _as_product(scope: Scope, monomial: Monomial) -> Big | None:
    match monomial:
        case ((Big("product", _, Range() as domain) as product, 1),) if not is_unbounded(domain):
            return product
        case ((Fn("exp", (exponent,)), count),):
            (parts,) = poly_of(exponent)
            for atom in (atom for atom, e in parts if e == 1 and totals.is_total(atom)):
                binders, guards, body = totals.opened(scope, atom)
                (var, kind), bare = binders[0], hypotheses.under(scope, binders, ())
                ends = ranges.bounds(tuple(brackets.tidied(bare, guard) for guard in guards), var)
                if len(binders) == 1 and kind is INTEGERS and ends and [*map(len, ends)] == [1, 1, 0]:
                    factor = fn("exp", mul(num(count), product_term(without(parts, atom)), body))
                    return Big("product", var, Range(ends[0][0], ends[1][0]), TRUE, factor)
    return None


@rewrite("product of independent factors")
def _through_product(scope: Scope, monomial: Monomial, mean: Mean) -> Poly | None:
    """E[Π f(X_i)] = Π E[f(X_i)] if the X_i are mutually independent. The same holds for exp Σ f(X_i)."""
    known = [fact for fact in _independences(scope) if fact.content.name == "independent entries"]
    product = _as_product(scope, monomial) if known and mean == Mean() else None
    if product is None or scope.is_random(product.domain) or scope.is_random(product.where):
        return None
    own = variables(scope.random, product.body)
    for fact in known if len(own) == 1 and product.var in children(own[0]) else ():
        if _among_entries(fact, own, own) and free_symbols(own[0]) <= free_symbols(product.body):
            scope.trail.extend(fact.sources)
            return scope.normal(
                Big("product", product.var, product.domain, product.where, Expect(product.body))
            )
    return None


def _parts(monomial: Monomial) -> list[tuple[list[Term], list[Term]]]:
    """Ways to split a monomial in two: some scalars and a prefix of the word, against the rest."""
    scalars = [power(*factor) for factor in scalars_of(monomial)]
    own = letters_of(monomial)
    return [
        ([*chosen, *own[:cut]], [*(s for s in scalars if s not in chosen), *own[cut:]])
        for count in range(min(len(scalars), 3) + 1)
        for chosen in combinations(scalars, count)
        for cut in range(len(own) + 1)
    ]


@rewrite("independence")
def _independent(scope: Scope, monomial: Monomial, mean: Mean) -> Poly | None:
    """E[f g] = E[f] E[g] if f and g depend on independent variables. X_i and X_j are so only where i ≠ j."""
    known = _independences(scope)
    for left, right in _parts(monomial) if known and mean == Mean() else ():
        first, second = (variables(scope.random, mul(*side)) for side in (left, right))
        closed = all(free_symbols(v) <= free_symbols(product_term(monomial)) for v in first + second)
        for fact in known if first and second and not set(first) & set(second) else ():
            apart = mul(Expect(mul(*left)), Expect(mul(*right)))
            if _in_other_blocks(scope, fact, first, second):
                scope.trail.extend(fact.sources)
                return scope.normal(apart)
            if closed and _among_entries(fact, first, second):
                scope.trail.extend(fact.sources)
                return _by_indices(scope, product_term(monomial), first[0], second, apart)
    return None


@rewrite("conditional independence")
def _apart_given(scope: Scope, monomial: Monomial, mean: Mean) -> Poly | None:
    """E[f g | Z] = E[f | Z] E[g | Z] if the other variables of f and of g are independent given Z."""
    is_new = mean.given or any(
        fact.content.name == CONDITIONALLY_INDEPENDENT for fact in _independences(scope)
    )
    for left, right in _parts(monomial) if is_new and not mean.law else ():
        first, second = (mean.unknowns(scope, mul(*side)) for side in (left, right))
        if first and second and are_independent(scope, first, second, mean.given):
            if all(facts.is_defined(scope, mul(*side)) for side in (left, right)):
                return scope.normal(mul(mean.of(mul(*left)), mean.of(mul(*right))))
    return None


def _covers(scope: Scope, fact: Fact, member: Term, variable: Term) -> bool:
    """Whether `variable` is the member of an independence, or belongs to the family or the vector that is."""
    whole = variable.matrix if isinstance(variable, Entry) and not isinstance(member, Entry) else variable
    return matching.fits(fact.vars, member if fact.vars else scope.tidy(member), whole)


def _in_other_blocks(scope: Scope, fact: Fact, first: list[Term], second: list[Term]) -> bool:
    members = fact.content.args
    if fact.content.name != "independent" or not _is_unrestricted(fact):
        return False
    blocks = [[[m for m in members if _covers(scope, fact, m, v)] for v in side] for side in (first, second)]
    if any(len(found) != 1 for side in blocks for found in side):
        return False
    return {found[0] for found in blocks[0]}.isdisjoint(found[0] for found in blocks[1])


def _is_unrestricted(fact: Fact) -> bool:
    return all(not isinstance(part, Rel) for part in conjuncts(fact.where))


def _among_entries(fact: Fact, first: list[Term], second: list[Term]) -> bool:
    stated, (member, *_) = fact.content, fact.content.args
    if not stated.is_of_entries or len(first) > 1 or (stated.is_pairwise and len(second) > 1):
        return False
    if not _is_unrestricted(fact):
        return False
    if not fact.vars:
        return all(isinstance(v, Entry) and v.matrix is member for v in first + second)
    return all(matching.fits(fact.vars, member, variable) for variable in first + second)


def _by_indices(scope: Scope, body: Term, one: Term, others: list[Term], apart: Term) -> Poly:
    """Either `one` is the same variable as one of `others`, or it is independent of them all."""
    branches = []
    for other in others:
        same = all_of(
            *(Rel("=", a, b) for a, b in zip(children(one), children(other), strict=True) if a is not b)
        )
        branches.append((Expect(replace(body, one, other)), same))
    return scope.normal(Cases((*branches, (apart, TRUE))))


@sign_of(Expect, Conditional)
def _sign(scope: Scope, atom: Expect | Conditional) -> int:
    """An expectation has the signs that a sum of values of its body can have."""
    own = signs.sign(scope, scope.normal(children(atom)[0]))
    return signs.of_sum(own, own)
