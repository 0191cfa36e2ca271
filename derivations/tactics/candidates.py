"""Terms that are likely to be non-negative and to bear on a goal, each with the way to prove that it is."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from derivations.errors import IllegalRuleError
from derivations.kernel.core.hooks import Hook
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Prover
from derivations.kernel.proof.lemmas import LEMMAS
from derivations.tactics.attempt import Search, each_term, plainly, step, then
from derivations.terms.build import ZERO, mul, power
from derivations.terms.nodes import Add, Big, Expect, Mul, Num, Pow, Rel, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children


class Candidate(NamedTuple):
    term: Term
    op: str
    prove: Prover


PLAIN, CLASSICAL, COMBINED = _BATCHES = "plain", "classical", "combined"

suggests: Hook[Callable[[Goal, Search], Iterable[Candidate]]] = Hook()
"""Registers a source of candidates for a batch. A batch is made only if those before it were not enough."""


def candidates(goal: Goal, search: Search) -> Iterator[list[Candidate]]:
    for batch in _BATCHES:
        found: list[Candidate] = []
        for source in suggests.of(batch):
            with suppress(IllegalRuleError):  # A source may guess at a lemma that does not fit.
                found += source(goal, search)
        yield found


def evident(goal: Goal) -> Proof | None:
    """A sign that shows in how the term is written: a square, or a sum of products of such terms."""
    if proof := plainly(goal):
        return proof
    match goal.term:
        case Pow(base, Num(value)) if value % 2 == 0 and value > 0 and not shape_of(base):
            return then(step(rules.lemma, goal, "a square is not negative", power(base, value / 2)))
        case Pow(base, Num()) if not shape_of(base):
            return then(step(rules.have, goal, Rel(">", base, ZERO)), evident, plainly)
        case Mul((left, *rest)) if not any(map(shape_of, goal.term.args)):
            return then(step(rules.factors, goal, left, mul(*rest)), evident)
        case Add(addends) if goal.op in (">=", ">") and not shape_of(goal.term):
            return _addend_by_addend(goal, [addend for addend in addends if children(addend)[1:]])
        case Big() | Expect():
            return each_term(evident)(goal)
    return None


def _addend_by_addend(goal: Goal, addends: list[Term]) -> Proof | None:
    """Take off the addends that are evidently not negative, until the rest is plain."""
    for place, addend in enumerate(addends):
        reduction = step(rules.split, goal, addend, ">=")
        if reduction and (own := evident(reduction.subgoals[0])):
            rest = plainly(reduction.subgoals[1]) or _addend_by_addend(
                reduction.subgoals[1], addends[place + 1 :]
            )
            return rest and Proof(reduction, (own, rest))
    return None


def lemma_candidate(search: Search, name: str, *arguments: Term) -> Candidate:
    _, op, term = LEMMAS[name](*arguments)
    return Candidate(term, op, lambda goal: then(step(rules.lemma, goal, name, *arguments), search.again))


def product_of(first: Candidate, second: Candidate) -> Candidate:
    op = ">" if first.op == second.op == ">" else ">="
    provers = first.prove, second.prove
    return Candidate(
        mul(first.term, second.term),
        op,
        lambda goal: then(step(rules.factors, goal, first.term, second.term), *provers),
    )
