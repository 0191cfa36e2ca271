"""Sums that the normal form leaves apart."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations

from derivations.kernel.core import arithmetic, brackets, facts, hypotheses
from derivations.kernel.core.domains import SERIES
from derivations.kernel.core.dummies import is_closed, is_lasting_dummy
from derivations.kernel.core.polynomials import (
    Poly,
    minus,
    offset_of,
    poly_of,
    shifted,
    term_of,
    value_of,
    without,
)
from derivations.kernel.core.scope import Binders, Scope
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.sums import comparison, naming, ranges, totals
from derivations.kernel.theories.sums.comparison import with_body
from derivations.tactics.attempt import Search, each_term, first, step, tactic, then
from derivations.tactics.methods.atoms import simplified
from derivations.terms.build import ONE, TRUE, ZERO, add, all_of, conjuncts, div, inside, is_fn, mul, neg, num
from derivations.terms.nodes import Add, Big, Expect, Fn, ForAll, Num, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, size, sort_key, substitute, subterms

_MOST_SYMMETRISED = 3


@dataclass
class Region:
    """The sums of a goal that run over one range, as a single sum. `over` lends the range, as in a lemma."""

    over: Term
    binders: Binders
    guards: tuple[Term, ...]
    inner: Scope
    bodies: list[Term]
    parts: list[Term] = field(default_factory=list)

    @property
    def summand(self) -> Term:
        return add(*self.parts)

    def total(self, body: Term) -> Term:
        return with_body(self.over, body)


def region_of(scope: Scope, atom: Term) -> Region:
    if isinstance(atom, Expect):
        return Region(Expect(ONE, atom.law), (), (), scope, [atom.body])
    binders, guards, body = totals.opened(scope, atom)
    bare = hypotheses.under(scope, binders, ())
    guards = tuple(sorted((brackets.tidied(bare, guard) for guard in guards), key=sort_key))
    over = naming.nested(binders, all_of(*guards), ONE)
    return Region(over, binders, guards, hypotheses.under(scope, binders, guards), [body])


def is_mean(atom: Term) -> bool:
    return totals.is_total(atom) or isinstance(atom, Expect)


def regions(scope: Scope, poly: Poly) -> list[Region]:
    """Each monomial goes to the range of its largest sum."""
    found: dict[Term, Region] = {}
    for monomial, coefficient in poly.items():
        if means := [atom for atom, exponent in monomial if is_mean(atom) and exponent == 1]:
            own = region_of(scope, atom := max(means, key=size))
            (body,) = own.bodies
            region = found.setdefault(own.over, own)
            if region is not own:
                region.bodies.append(body)
            region.parts.append(mul(term_of({without(monomial, atom): coefficient}), body))
    return list(found.values())


def symmetrised(region: Region) -> list[Term]:
    """The mean of the summand over the permutations of the dummies that keep the range, as its addends."""
    variables, images = [var for var, _ in region.binders], []
    bare = hypotheses.under(region.inner.parent or region.inner, region.binders, ())
    for order in permutations(region.binders) if len(variables) <= _MOST_SYMMETRISED else [region.binders]:
        change: dict[Sym, Term] = dict(zip(variables, (var for var, _ in order), strict=True))
        guards = {brackets.tidied(bare, substitute(guard, change)) for guard in region.guards}
        if guards == set(region.guards) and all(
            a[1] is b[1] for a, b in zip(order, region.binders, strict=True)
        ):
            images.append([substitute(part, change) for part in region.parts])
    return [div(part, num(len(images))) for image in images for part in image] or region.parts


def is_awkward(term: Term) -> bool:
    """Whether it holds what has more than one normal form: a denominator, a sign, a bracket, a function."""
    return any(
        isinstance(part, Add | Fn)
        or (isinstance(part, Pow) and not shape_of(part) and not isinstance(part.exponent, Num))
        for part in subterms(term)
    )


def _values(goal: Goal, region: Region, summand: Term) -> Iterator[Term]:
    """What each term might be equal to."""
    if not shape_of(summand):
        simpler = arithmetic.canonical(region.inner, region.inner.normal(summand))
        if len(poly_of(simpler)) < len(region.parts) or not is_awkward(simpler):
            yield simpler
        if (share := share_of_the_rest(goal, region)) is not None:
            yield neg(share)
    yield ZERO


def share_of_the_rest(goal: Goal, region: Region) -> Term | None:
    """What the goal has beside the sum over `region`, spread evenly over its terms."""
    rest = term_of(minus(goal.residual, goal.scope.normal(add(*map(region.total, region.parts)))))
    if (
        rest is ZERO
        or any(map(is_mean, subterms(rest)))
        or not facts.holds(goal.scope, Rel(">", region.total(ONE), ZERO))
    ):
        return None
    return goal.scope.tidy(div(rest, region.total(ONE)))


@tactic(rank=1400)
def termwise(goal: Goal, search: Search) -> Proof | None:
    """Bring the sums over one range together, and compare their terms."""
    if goal.op != "=" or not any(any(map(is_awkward, r.bodies)) for r in regions(goal.scope, goal.residual)):
        return None

    def compared(goal: Goal) -> Proof | None:
        for region in sorted(regions(goal.scope, goal.residual), key=lambda region: -len(region.binders)):
            parts = symmetrised(region)
            for value in _values(goal, region, add(*parts)) if any(map(is_awkward, region.bodies)) else ():
                reduction = step(comparison.gather, goal, region.over, (*parts, neg(value)))
                if reduction and (zero := each_term(search.again)(reduction.subgoals[0])):
                    rest = search.case(reduction.subgoals[1])
                    return rest and Proof(reduction, (zero, rest))
        return None

    return simplified(goal, compared)


@tactic(rank=1500)
def factorwise(goal: Goal, search: Search) -> Proof | None:
    products = [part for part in subterms(goal.term) if isinstance(part, Big) and part.op == "product"]
    return first(
        then(step(comparison.factorwise, goal, *pair), search.again) for pair in permutations(products[:3], 2)
    )


def _dummies(term: Term) -> list[Sym]:
    return [var for var in free_symbols(term) if is_lasting_dummy(var)]


def _ends(goal: Goal) -> tuple[list[Poly], list[Poly]]:
    """The lower and the upper bounds that hold no dummy, of the sums and products of the residual."""
    lows, highs = [], []
    for part in subterms(term_of(goal.residual)):
        if isinstance(part, Big) and isinstance(part.domain, Range) and part.op == "product":
            lows.append(poly_of(part.domain.low))
            highs.append(poly_of(part.domain.high))
        elif isinstance(part, Big):
            for side in (brackets.side_of(guard) for guard in conjuncts(part.where)):
                own = _dummies(term_of(side))
                if len(own) == 1 and (found := ranges.solved(side, own[0])):
                    (lows if found[0] > 0 else highs).append(found[1])
    return lows, highs


@tactic(rank=1700)
def narrower(goal: Goal, search: Search) -> Proof | None:
    """Peel all sums and products down to the range that they share."""
    lows, highs = _ends(goal)
    start = max([1, *(value for low in lows if (value := value_of(low)) is not None)])
    trim = max([0, *(-offset_of(high) for high in highs if value_of(high) is None)])
    if (start, trim) == (1, 0) or (goal.style.first, goal.style.trim) != (1, 0) or max(start, trim) > 6:
        return None
    return then(
        step(rules.restyle, goal, goal.style._replace(first=int(start), trim=int(trim))), search.again
    )


@tactic(rank=1800)
def aligned(goal: Goal, search: Search) -> Proof | None:
    if goal.style.aligned or SERIES not in subterms(term_of(goal.residual)):
        return None
    styles = (goal.style._replace(aligned=True, first=start) for start in (1, 0))
    return first(then(step(rules.restyle, goal, style), search.onward) for style in styles)


def _one_hot_premises(goal: Goal) -> Iterator[tuple[Big, Term]]:
    """Sums that the premises set to 1, of terms that they confine to a finite set."""
    for statement, _ in goal.hypotheses:
        match statement:
            case Rel("=", Big("sum", var, Range() as domain, where, body) as total, right) if (
                right is ONE and where is TRUE
            ):
                if facts.holds(
                    goal.scope, ForAll((var,), inside(var, domain), Rel("=", mul(body, body), body))
                ):
                    yield total, body


def _with_one_hot(goal: Goal, premises: list[tuple[Big, Term]], search: Search) -> Proof | None:
    if not premises:
        return search.onward(goal)
    (total, body), symbols = premises[0], goal.new_symbols()
    i, j = next(symbols), next(symbols)
    where = all_of(inside(i, total.domain), inside(j, total.domain), Rel("!=", i, j))
    statement = ForAll(
        (i, j), where, Rel("=", mul(*(substitute(body, {total.var: x}) for x in (i, j))), ZERO)
    )

    def by_lemma(subgoal: Goal) -> Proof | None:
        indices = sorted(free_symbols(subgoal.term) - free_symbols(total), key=sort_key)
        return then(step(rules.lemma, subgoal, "one-hot", total, body, *indices), search.again)

    return then(
        step(rules.have, goal, statement), by_lemma, lambda rest: _with_one_hot(rest, premises[1:], search)
    )


@tactic(rank=1900)
def in_chambers(goal: Goal, search: Search) -> Proof | None:
    """Order all dummies of one axis, among themselves and among the bounds that lie on it."""
    if goal.style.axes:
        return None
    scope, (lows, highs) = goal.scope, _ends(goal)
    ends = list(
        dict.fromkeys(term_of(shifted(end, -offset_of(end))) for end in highs + lows if value_of(end) is None)
    )
    ends = list(filter(is_closed, ends))
    axes = [
        end
        for end in ends
        if not any(other is not end and facts.holds(scope, Rel("<=", end, other)) for other in ends)
    ]
    marks = tuple(end for end in ends if end not in axes)
    guards = [
        g for part in subterms(term_of(goal.residual)) if isinstance(part, Big) for g in conjuncts(part.where)
    ]
    linked, one_hot = any(len(_dummies(guard)) > 1 for guard in guards), list(_one_hot_premises(goal))
    if len(axes) > 1 and not marks and any(value_of(low) is None for low in lows):
        return then(step(rules.cases, goal, Rel("<=", *axes[:2])), search.case)
    if not axes or not (marks or linked or one_hot):
        return None
    style = goal.style._replace(axes=tuple(axes), marks=marks)
    return then(step(rules.restyle, goal, style), lambda subgoal: _with_one_hot(subgoal, one_hot, search))


def _starts(goal: Goal, n: Sym) -> Iterator[Term]:
    """Lower bounds of n: the greatest small number, then those that the hypotheses name."""
    small = [start for start in map(num, range(6, -2, -1)) if facts.holds(goal.scope, Rel(">=", n, start))]
    yield from small[:1]
    for statement in (part for hypothesis in goal.hypotheses for part in conjuncts(hypothesis.statement)):
        if isinstance(statement, Rel) and statement.op not in ("=", "!=") and n in free_symbols(statement):
            found = ranges.solved(brackets.side_of(brackets.tidied(goal.scope, statement)), n)
            if found and found[0] > 0 and value_of(found[1]) is None:
                yield term_of(found[1])


@tactic(rank=2400)
def by_induction(goal: Goal, search: Search) -> Proof | None:
    residual = term_of(goal.residual)
    places = [term_of(high) for high in _ends(goal)[1]]
    gammas = [part for part in subterms(residual) if is_fn(part, "gamma")]
    places += [gamma for gamma in gammas if any(abs(c) > 1 for c in poly_of(gamma.args[0]).values())]
    if goal.op != "=":
        places += [
            part for part in subterms(residual) if isinstance(part, Pow) or is_fn(part, "exp", "gamma")
        ]
    sizes = [
        part
        for place in places
        for part in subterms(place)
        if isinstance(part, Sym) and part in goal.scope.integers
    ]
    attempts = ((n, start) for n in list(dict.fromkeys(sizes))[:2] for start in _starts(goal, n))
    return first(
        then(step(rules.induction, goal, *attempt), search.without(by_induction)) for attempt in attempts
    )
