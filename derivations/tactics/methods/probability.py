"""Complements of events, and the terms of probability that are never negative."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product

from derivations.errors import IllegalRuleError
from derivations.kernel.core.polynomials import atoms_of, product_term, term_of, without
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.probability.comparisons import at_any_outcome
from derivations.kernel.theories.probability.conditioning import Mean
from derivations.kernel.theories.probability.events import BY_COMPLEMENTS
from derivations.kernel.theories.probability.information import most_entropy
from derivations.kernel.theories.probability.marginals import over
from derivations.kernel.theories.sums import totals
from derivations.tactics.attempt import Search, each_term, first, plainly, step, tactic, then
from derivations.tactics.candidates import PLAIN, Candidate, evident, lemma_candidate, suggests
from derivations.tactics.methods.splitting import on_choices, on_doubts, on_small_sizes
from derivations.terms.build import ONE, TRUE, TWO, add, factors_of, fn, is_fn, mul, power, sub
from derivations.terms.fields.probability import (
    Axis,
    Conditional,
    Information,
    Joint,
    Marginal,
    is_event,
    is_moment,
)
from derivations.terms.nodes import Big, Expect, Measure, Member, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import substitute, subterms

_MOST_VARIABLES = 5


def _parts(goal: Goal) -> list[Term]:
    return [*subterms(term_of(goal.residual))]


@tactic(rank=150)
def by_complements(goal: Goal, search: Search) -> Proof | None:
    means = (part for part in _parts(goal) if is_moment(part))
    if BY_COMPLEMENTS in goal.style.switches or not any(
        is_fn(p, "when") for mean in means for p in subterms(mean)
    ):
        return None
    atoms = (atom for atom in atoms_of(goal.residual) if isinstance(atom, Expect))
    if goal.op != "=" and any(isinstance(atom.body, Pow) for atom in atoms):
        return None  # a bound by a higher moment, which needs its budget
    style = goal.style._replace(switches=(*goal.style.switches, BY_COMPLEMENTS))
    by_outcomes = search.only(outcome_by_outcome)
    return then(step(rules.restyle, goal, style), search.again if goal.op == "=" else by_outcomes)


def _under_one_mean(goal: Goal) -> Term | None:
    """What the goal is the expectation of, if it is linear in probabilities."""
    bodies, laws = [], set[Measure | None]()
    for monomial, coefficient in goal.residual.items():
        means = [atom for atom, exponent in monomial if isinstance(atom, Expect) and exponent == 1][:1]
        laws.update(mean.law for mean in means)
        bodies.append(mul(term_of({without(monomial, *means): coefficient}), *(mean.body for mean in means)))
    parts = [*subterms(add(*bodies))]
    is_linear = len(laws) == 1 and not any(map(is_moment, parts)) and any(is_fn(p, "when") for p in parts)
    return Expect(add(*bodies), laws.pop()) if is_linear else None


@tactic(rank=160)
def outcome_by_outcome(goal: Goal, search: Search) -> Proof | None:
    """Compare the events at one outcome, where cases can be told apart."""
    if goal.op not in ("=", ">=") or (mean := _under_one_mean(goal)) is None or shape_of(mean):
        return None

    def pointwise(subgoal: Goal) -> Proof | None:
        return then(step(at_any_outcome, subgoal), search.only(on_small_sizes, on_choices, on_doubts))

    return then(step(rules.split, goal, mean, goal.op), each_term(pointwise), plainly)


@suggests(PLAIN)
def conditional_squares(goal: Goal, search: Search) -> Iterator[Candidate]:
    """The mean squares of what a projection leaves, and of what it keeps."""
    inner = [part for part in _parts(goal) if isinstance(part, Conditional) and not shape_of(part)]
    written = [part.base for part in subterms(goal.term) if isinstance(part, Pow) and part.exponent is TWO]
    for projection in inner:
        body, mean = projection.args[0], Mean(projection.law, projection.given)
        if not mean.law:
            yield lemma_candidate(search, "a conditional variance is not negative", body, *mean.given)
        others = [other for other in inner if other.args == projection.args and other is not projection]
        gaps = [sub(projection, other) for other in (body, Expect(body, mean.law), *others)]
        for gap in gaps + [mean.of(base) for base in written if not shape_of(base)]:
            yield Candidate(Expect(power(gap, 2), mean.law), ">=", evident)


@suggests(PLAIN)
def cells_of_events(goal: Goal, search: Search) -> Iterator[Candidate]:
    """The probability of each way in which a few events can occur or fail."""
    means = [atom for atom in atoms_of(goal.residual) if isinstance(atom, Expect) and not atom.law]
    events = dict.fromkeys(
        p for mean in means for p in factors_of(mean.body) if isinstance(p, Sym) and is_event(p)
    )
    for ways in (
        product(*((event, sub(ONE, event)) for event in events)) if 0 < len(events) < _MOST_VARIABLES else ()
    ):
        yield Candidate(Expect(mul(*ways)), ">=", evident)


def _counted_values(goal: Goal, variable: Term) -> Iterator[Term]:
    stated = [hypothesis.statement for hypothesis in goal.hypotheses]
    yield from (fact.set for fact in stated if isinstance(fact, Member) and fact.element is variable)
    bounds = [fact for fact in stated if isinstance(fact, Rel) and fact.op == "<="]
    for low in (fact.left for fact in bounds if fact.right is variable):
        yield from (Range(low, fact.right) for fact in bounds if fact.left is variable)


@tactic(rank=2950)
def by_counting_values(goal: Goal, search: Search) -> Proof | None:
    atoms = [atom for atom in atoms_of(goal.residual) if isinstance(atom, Information) and goal.op == ">="]
    members = dict.fromkeys(member for atom in atoms for member in atom.groups[0].members)
    steps = (step(most_entropy, goal, x, values) for x in members for values in _counted_values(goal, x))
    return first(then(reduction, search.without(by_counting_values)) for reduction in steps)


def _elemental(kind: str, event: Term, members: list[Term]) -> Iterator[Information]:
    for member in members if kind == "H" else ():
        yield Information(
            kind, (Joint((member,)),), event, Joint(tuple(m for m in members if m is not member))
        )
    for pair in combinations(members, 2):
        rest = [member for member in members if member not in pair]
        for given in (some for size in range(len(rest) + 1) for some in combinations(rest, size)):
            yield Information(kind, tuple(Joint((member,)) for member in pair), event, Joint(given))


@suggests(PLAIN)
def shannon_inequalities(goal: Goal, search: Search) -> Iterator[Candidate]:
    """The elemental ones, of which all of Shannon's are sums."""
    atoms = [atom for atom in atoms_of(goal.residual) if isinstance(atom, Information)]
    for kind, event in dict.fromkeys((atom.kind, atom.event) for atom in atoms):
        written = [part for part in (*atoms, *subterms(goal.term)) if isinstance(part, Information)]
        members = [*dict.fromkeys(m for part in written for m in part.groups[0].members)][:_MOST_VARIABLES]
        for term in _elemental(kind, event, members):
            yield lemma_candidate(search, "information is not negative", term)


def _logarithms(goal: Goal) -> Iterator[tuple[dict[Axis, Sym], Term, Term, Fraction]]:
    """Each term c Σ q log r of the goal, with one dummy for each variable: the dummies, q, r and c."""
    names: dict[Axis, Sym] = {}
    symbols = goal.new_symbols()
    for monomial, coefficient in goal.residual.items():
        for atom in (atom for atom, exponent in monomial if exponent == 1 and totals.is_total(atom)):
            binders, guards, body = totals.opened(goal.scope, atom)
            logs = [factor for factor in factors_of(body) if is_fn(factor, "log", "logabs")]
            axes = {
                v: a for call in subterms(body) if isinstance(call, Marginal) for a, v in call.values.items()
            }
            if len(logs) == 1 and not guards and all(var in axes for var, _ in binders):
                own = {
                    axes[var]: names.setdefault(axes[var], Sym(next(symbols).name, (), var.shape))
                    for var, _ in binders
                }
                change: dict[Sym, Term] = {var: own[axes[var]] for var, _ in binders}
                weight = mul(
                    product_term(without(monomial, atom)), *(f for f in factors_of(body) if f is not logs[0])
                )
                ratio = substitute(logs[0].args[0], change)
                yield own, substitute(weight, change), ratio, Fraction(int(coefficient.p), int(coefficient.q))


@suggests(PLAIN)
def gibbs_inequality(goal: Goal, search: Search) -> Iterator[Candidate]:
    """All the means of logarithms are taken as one, under the weight that has the most variables."""
    if not any(isinstance(part, Marginal) for part in _parts(goal)) or not (found := [*_logarithms(goal)]):
        return
    dummies, weight, _, _ = max(found, key=lambda each: len(each[0]))
    scale = min(abs(coefficient) for _, _, _, coefficient in found)
    pattern: Term = ONE
    for axis, var in dummies.items():
        pattern = Big(axis.op, var, axis.domain, TRUE, pattern)
    ratio = mul(*(power(ratio, c / scale) for own, _, ratio, c in found if own.keys() <= dummies.keys()))
    yield lemma_candidate(search, "Gibbs' inequality", pattern, weight, fn("abs", ratio))


@suggests(PLAIN)
def written_divergences(goal: Goal, search: Search) -> Iterator[Candidate]:
    """Each Σ q log(q / p) as it is written, where its ratio is known to be positive."""
    totals_of_goal = [part for part in subterms(goal.term) if isinstance(part, Big)]
    for total in totals_of_goal if any(isinstance(part, Marginal) for part in subterms(goal.term)) else ():
        body: Term = total
        pattern: Term = ONE
        while isinstance(body, Big) and body.op in ("sum", "integral") and isinstance(body.domain, Sym):
            pattern, body = over(pattern, body.but(body=ONE)), body.body
        *weight, last = factors_of(body)
        if is_fn(last, "log") and weight and all(total is not other.body for other in totals_of_goal):
            with suppress(IllegalRuleError):
                yield lemma_candidate(search, "Gibbs' inequality", pattern, mul(*weight), last.args[0])
