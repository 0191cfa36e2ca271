"""Goals about functions that obey equations at all times."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import dropwhile, islice
from operator import is_not

from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.polynomials import term_of, without
from derivations.kernel.proof.goals import Goal, Proof, Prover, Reduction
from derivations.kernel.proof.rules import instantiate
from derivations.kernel.theories.calculus import differential_equations as rules
from derivations.kernel.theories.matrices.letters import letters
from derivations.tactics.attempt import Search, first, plainly, step, tactic, then
from derivations.terms.build import ONE, ZERO, add, div, is_integer, mul, neg, sub
from derivations.terms.nodes import Call, ForAll, Interval, Rel, Sym, Term
from derivations.terms.traverse import family, free_symbols, substitute, subterms

_MOST_DERIVATIVES, _MOST_STARTS = 40, 6


def _calls(term: Term) -> list[Call]:
    return [part for part in subterms(term) if isinstance(part, Call)]


def _order(term: Term) -> int:
    return max((sum(call.orders) for call in _calls(term)), default=0)


def _variables(law: ForAll) -> list[Sym]:
    """Those that are arguments of functions, and need not be integers."""
    arguments = {argument for call in _calls(law.body) for argument in free_symbols(call)}
    return [var for var in law.vars if var in arguments and is_integer(var) not in subterms(law.where)]


def _laws(goal: Goal) -> list[ForAll]:
    """The equations between functions that hold for all values of real variables."""
    general = (h.statement for h in goal.hypotheses if isinstance(h.statement, ForAll))
    return [law for law in general if isinstance(law.body, Rel) and law.body.op == "=" and _variables(law)]


def _at_instances(goal: Goal, prove: Prover, values: Mapping[Sym, Term]) -> Proof | None:
    """A law may be of use only at the goal's point, where more is known."""
    reductions = []
    for law in _laws(goal):
        point = tuple(values.get(var, var) for var in law.vars)
        if all(map(free_symbols(goal.term).__contains__, point)) and (
            found := step(instantiate, goal, law, point)
        ):
            reductions.append(found)
            (goal,) = found.subgoals
    return _after(reductions, prove(goal)) if reductions else None


def _after(reductions: list[Reduction], proof: Proof | None) -> Proof | None:
    for reduction in reversed(reductions):
        proof = proof and Proof(reduction, (proof,))
    return proof


@tactic(rank=2450)
def by_differentiating_premises(goal: Goal, search: Search) -> Proof | None:
    """Each law is differentiated until it reaches the order of the goal."""
    if not (laws := _laws(goal)) or not (highest := _order(goal.term)):
        return None
    pending = [(law, var) for law in laws if _order(law) < highest for var in _variables(law)]
    reductions = []
    for law, var in islice(pending, _MOST_DERIVATIVES):
        if (reduction := step(rules.differentiated, goal, law, var)) is None:
            continue
        reductions.append(reduction)
        new = (goal := reduction.subgoals[0]).hypotheses[-1].statement
        if isinstance(new, ForAll) and _order(law) < _order(new) < highest:
            pending += [(new, other) for other in dropwhile(partial(is_not, var), _variables(new))]
    return _after(reductions, plainly(goal) or _at_instances(goal, plainly, {})) if reductions else None


def _coefficients(goal: Goal, law: ForAll, s: Sym) -> Iterator[tuple[Term, ...]]:
    """The cᵢ of a law y⁽ᵏ⁾ = Σ cᵢ y⁽ⁱ⁾ + ⋯, for each function y of which it has a derivative."""
    left, right = substitute(law.body, {_variables(law)[0]: s}).fields[1:]
    poly = replace(goal, hypotheses=()).scope.normal(sub(left, right))
    for top in (call for call in _calls(term_of(poly)) if call.args == (s,) and call.orders):
        factors: list[list[Term]] = [[] for _ in range(top.orders[0] + 1)]
        for monomial, scale in poly.items():
            for atom, exponent in monomial:
                *before, last = letters(atom)
                if isinstance(last, Call) and family(last) == family(top) and exponent == 1:
                    own = mul(term_of({without(monomial, atom): scale}), *before)
                    factors[min(sum(last.orders), top.orders[0])].append(own)
        lead = add(*factors.pop())
        yield tuple(mul(div(neg(ONE), lead), add(*own)) if own else ZERO for own in factors)


@tactic(rank=2650)
def by_uniqueness(goal: Goal, search: Search) -> Proof | None:
    """Both sides start alike, and their difference is constant or obeys the linear part of a law."""
    laws = [law for law in _laws(goal) if len(_variables(law)) == 1 and _order(law)]
    if goal.op != "=" or not laws:
        return None
    stated = (goal.term, *(h.statement for h in goal.hypotheses if isinstance(h.statement, Rel)))
    points = list(
        dict.fromkeys(call.args[0] for term in stated for call in _calls(term) if len(call.args) == 1)
    )
    points = [point for point in points if free_symbols(point) <= free_symbols(goal.term)]
    pairs = [
        (t, start) for t in points if isinstance(t, Sym) for start in points if t not in free_symbols(start)
    ]

    def attempts(t: Sym, start: Term) -> Iterator[Proof | None]:
        s, prove = next(goal.new_symbols(start, t)), search.without(by_uniqueness)

        def at_one_time(own: Goal) -> Proof | None:
            times: dict[Sym, Term] = {_variables(law)[0]: s for law in laws}
            return plainly(own) or _at_instances(own, plainly, times) or prove(own)

        for coefficients in dict.fromkeys(
            [*(c for law in laws for c in _coefficients(goal, law, s)), (ZERO,)]
        ):
            yield then(step(rules.unique_solution, goal, t, start, s, coefficients), at_one_time)

    return first(proof for pair in pairs[:_MOST_STARTS] for proof in attempts(*pair))


@tactic(rank=2980)
def by_moving_the_bound(goal: Goal, search: Search) -> Proof | None:
    """Both sides agree where a path has no length, and have the same derivative by its end."""
    paths = [part for part in subterms(goal.term) if isinstance(part, Interval) and not is_unbounded(part)]
    for path in paths[:2] if goal.op == "=" else ():
        t, start = path.high, path.low
        if (
            isinstance(t, Sym)
            and t not in free_symbols(start)
            and free_symbols(path) <= free_symbols(goal.term)
        ):
            reduction = step(rules.unique_solution, goal, t, start, next(goal.new_symbols(start, t)), (ZERO,))
            if proof := then(reduction, plainly):
                return proof
    return None
