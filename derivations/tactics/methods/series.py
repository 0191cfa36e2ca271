"""Series that run through one sequence from different places, as the returns at t and at t + 1 do."""

from collections import defaultdict
from fractions import Fraction

from derivations.kernel.core.polynomials import offset_of
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.sums.reindexing import first_term
from derivations.tactics.attempt import Search, step, tactic, then
from derivations.terms.build import INFINITY
from derivations.terms.nodes import Big, Call, Range, Sym
from derivations.terms.traverse import children, free_symbols, substitute, subterms

_MOST_TERMS = 6


def _earliest(goal: Goal) -> Big | None:
    """A series that starts at an earlier member of its sequence than another does."""
    starts: dict[str, list[tuple[int | Fraction, Big]]] = defaultdict(list)
    for total in subterms(goal.term):
        match total:
            case Big("sum", k, Range(low, high), _, body) if high is INFINITY:
                reads = (p for p in subterms(body) if isinstance(p, Sym | Call) and k in free_symbols(p))
                if read := min(filter(children, reads), key=lambda p: len([*subterms(p)]), default=None):
                    place = next(child for child in children(read) if k in free_symbols(child))
                    offset = offset_of(goal.scope.normal(substitute(place, {k: low})))
                    starts[read.name].append((offset, total))
    for found in starts.values():
        offset, total = min(found, key=lambda start: start[0])
        if any(offset < other for other, _ in found):
            return total
    return None


@tactic(rank=1750)
def from_one_term(goal: Goal, search: Search) -> Proof | None:
    def peeled(goal: Goal, left: int) -> Proof | None:
        if left and (total := _earliest(goal)) and (reduction := step(first_term, goal, total)):
            return then(reduction, lambda subgoal: peeled(subgoal, left - 1))
        return search.without(from_one_term)(goal) if left < _MOST_TERMS else None

    return peeled(goal, _MOST_TERMS) if INFINITY in subterms(goal.term) else None
