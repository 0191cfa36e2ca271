"""Sums over all integers, as convolutions and transforms of sequences are."""

from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.sums.reindexing import EVERY_INTEGER, shift
from derivations.tactics.attempt import Search, plainly, step, tactic, then
from derivations.terms.build import MINUS_ONE, ONE, ZERO, mul, neg, sub
from derivations.terms.nodes import Big, Call, Sym, Term
from derivations.terms.traverse import children, free_symbols, substitute, subterms

_MOST_SHIFTS = 12


def _centring(goal: Goal, total: Big) -> tuple[int, Term] | None:
    """The shift after which the first sequence by name is read at the dummy itself."""
    k, tidy = total.var, goal.scope.tidy
    reads = [
        p for p in subterms(total.body) if isinstance(p, Sym | Call) and children(p) and k in free_symbols(p)
    ]
    if not reads:
        return None
    place = next(p for p in children(min(reads, key=lambda read: read.name[::-1])) if k in free_symbols(p))
    start = tidy(substitute(place, {k: ZERO}))
    slope = tidy(sub(substitute(place, {k: ONE}), start))
    if slope not in (ONE, MINUS_ONE) or (slope, start) == (ONE, ZERO):
        return None
    return (1 if slope is ONE else -1), tidy(neg(mul(slope, start)))


@tactic(rank=1850)
def centred(goal: Goal, search: Search) -> Proof | None:
    def shifted(goal: Goal, left: int) -> Proof | None:
        for total in subterms(goal.term) if left else ():
            if isinstance(total, Big) and total.domain is EVERY_INTEGER:
                if (found := _centring(goal, total)) and (reduction := step(shift, goal, total, *found)):
                    return then(reduction, lambda subgoal: shifted(subgoal, left - 1))
        return plainly(goal) if left < _MOST_SHIFTS else None

    return shifted(goal, _MOST_SHIFTS) if goal.op == "=" else None
