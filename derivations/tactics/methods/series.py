"""Sums that run through one sequence from different places, as the returns at t and at t + 1 do."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations

from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.polynomials import offset_of, term_of
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.sums.reindexing import first_term, slide
from derivations.tactics.attempt import Search, step, tactic, then
from derivations.terms.build import INFINITY, sub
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


@tactic(rank=1760)
def from_one_start(goal: Goal, search: Search) -> Proof | None:
    """Finite sums of one length. The normal form aligns them by their entries, and these may have none."""
    if not any(isinstance(part, Big) for part in subterms(term_of(goal.residual))):
        return None
    sums = (part for part in subterms(goal.term) if isinstance(part, Big) and part.op == "sum")
    finite = (total for total in sums if isinstance(total.domain, Range) and not is_unbounded(total.domain))
    # The later start moves down, so that xⁿ becomes x xⁿ and needs nothing of x.
    own = list(dict.fromkeys(finite))[:_MOST_TERMS]
    own.sort(key=lambda total: offset_of(goal.scope.normal(children(total.domain)[0])))
    for first, second in combinations(own, 2):
        ends = zip(children(first.domain), children(second.domain), strict=True)
        low, high = (goal.scope.normal(sub(*pair)) for pair in ends)
        if low and low == high and (reduction := step(slide, goal, second, term_of(low))):
            return then(reduction, search.without(from_one_start))
    return None
