"""Classes of growth and limits, by their series."""

from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.asymptotics import classes
from derivations.kernel.theories.asymptotics.statements import Failure
from derivations.tactics.attempt import Search, step, tactic, then
from derivations.terms.nodes import Limit
from derivations.terms.traverse import free_symbols, subterms


@tactic(rank=10)
def by_expansion(goal: Goal, search: Search) -> Proof | None:
    return then(step(classes.expansion, goal), search.again) if isinstance(goal.term, Failure) else None


@tactic(rank=2550)
def by_series(goal: Goal, search: Search) -> Proof | None:
    limits = (
        p for p in subterms(goal.term) if isinstance(p, Limit) and free_symbols(p) <= free_symbols(goal.term)
    )
    reductions = filter(None, (step(classes.limit_of_series, goal, limit) for limit in limits))
    return then(next(reductions, None), search.case)
