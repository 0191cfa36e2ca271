"""Classes of growth and limits, by their series."""

from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Prover
from derivations.kernel.theories.asymptotics import classes
from derivations.kernel.theories.asymptotics.statements import Failure
from derivations.kernel.theories.sums.totals import is_total
from derivations.kernel.verdict.notation import ordinary
from derivations.tactics.attempt import Search, plainly, step, tactic, then
from derivations.terms.nodes import Call, Limit
from derivations.terms.traverse import free_symbols, subterms


def _as_written(search: Search) -> Prover:
    """A coefficient is a normal form, and the tactics for integrals and series know only written ones."""

    def prove(goal: Goal) -> Proof | None:
        if not any(map(is_total, subterms(goal.term))):
            return search.again(goal)
        return plainly(goal) or then(step(rules.split, goal, ordinary(goal.term), "="), search.again, plainly)

    return prove


@tactic(rank=10)
def by_expansion(goal: Goal, search: Search) -> Proof | None:
    return (
        then(step(classes.expansion, goal), _as_written(search)) if isinstance(goal.term, Failure) else None
    )


def _by_series(goal: Goal, search: Search, is_explicit: bool) -> Proof | None:
    limits = (
        p for p in subterms(goal.term) if isinstance(p, Limit) and free_symbols(p) <= free_symbols(goal.term)
    )
    chosen = (p for p in limits if is_explicit != any(isinstance(part, Call) for part in subterms(p)))
    reductions = filter(None, (step(classes.limit_of_series, goal, limit) for limit in chosen))
    return then(next(reductions, None), _as_written(search))


@tactic(rank=350)
def by_series(goal: Goal, search: Search) -> Proof | None:
    return _by_series(goal, search, is_explicit=True)


@tactic(rank=2550)
def by_series_of_unknowns(goal: Goal, search: Search) -> Proof | None:
    """It comes after the rules that ask less of the functions."""
    return _by_series(goal, search, is_explicit=False)
