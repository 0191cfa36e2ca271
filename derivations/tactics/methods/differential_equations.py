"""Goals about functions that obey equations at all times."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from derivations.kernel.core.polynomials import term_of, without
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.calculus import differential_equations as rules
from derivations.kernel.theories.matrices.letters import letters
from derivations.tactics.attempt import Search, first, plainly, step, tactic, then
from derivations.terms.build import ONE, ZERO, add, div, is_integer, mul, neg, sub
from derivations.terms.nodes import Call, ForAll, Rel, Sym, Term
from derivations.terms.traverse import family, free_symbols, substitute, subterms

_MOST_DERIVATIVES, _MOST_STARTS = 40, 6


def _calls(term: Term) -> list[Call]:
    return [part for part in subterms(term) if isinstance(part, Call)]


def _order(term: Term) -> int:
    return max((sum(call.orders) for call in _calls(term)), default=0)


def _laws(goal: Goal) -> list[ForAll]:
    """The equations between functions that hold for all values of real variables."""
    general = (h.statement for h in goal.hypotheses if isinstance(h.statement, ForAll))
    laws = (law for law in general if isinstance(law.body, Rel) and law.body.op == "=" and _calls(law.body))
    return [
        law for law in laws if law.vars and not any(is_integer(v) in subterms(law.where) for v in law.vars)
    ]


@tactic(rank=2450)
def by_differentiating_premises(goal: Goal, search: Search) -> Proof | None:
    """Each law is differentiated until it reaches the order of the goal."""
    if not (laws := _laws(goal)) or not (highest := _order(goal.term)):
        return None
    pending = [(law, var) for law in laws if _order(law) < highest for var in law.vars]
    reductions = []
    for law, var in islice(pending, _MOST_DERIVATIVES):
        if (reduction := step(rules.differentiated, goal, law, var)) is None:
            continue
        reductions.append(reduction)
        new = (goal := reduction.subgoals[0]).hypotheses[-1].statement
        if isinstance(new, ForAll) and _order(law) < _order(new) < highest:
            pending += [(new, other) for other in new.vars[new.vars.index(var) :]]
    proof = plainly(goal) if reductions else None
    for reduction in reversed(reductions):
        proof = proof and Proof(reduction, (proof,))
    return proof


def _coefficients(goal: Goal, law: ForAll, s: Sym) -> Iterator[tuple[Term, ...]]:
    """The cᵢ of a law y⁽ᵏ⁾ = Σ cᵢ y⁽ⁱ⁾ + ⋯, for each function y of which it has a derivative."""
    left, right = substitute(law.body, {law.vars[0]: s}).fields[1:]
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
    laws = [law for law in _laws(goal) if len(law.vars) == 1 and _order(law)]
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
        s = next(goal.new_symbols(start, t))
        for coefficients in dict.fromkeys(
            [*(c for law in laws for c in _coefficients(goal, law, s)), (ZERO,)]
        ):
            yield then(
                step(rules.unique_solution, goal, t, start, s, coefficients), search.without(by_uniqueness)
            )

    return first(proof for pair in pairs[:_MOST_STARTS] for proof in attempts(*pair))
