"""The order in which tactics are tried."""

from contextlib import suppress
from dataclasses import dataclass, replace

from derivations.errors import UnsupportedError
from derivations.kernel.proof.goals import Goal, Proof
from derivations.tactics import analysis, atoms, inequalities, matrices, splitting, summation
from derivations.tactics.attempt import Prover, Tactic, plainly, then

_TACTICS: tuple[Tactic, ...] = (
    splitting.on_small_sizes,
    atoms.instances,
    analysis.by_table,
    atoms.finer_angles,
    atoms.related_exponentials,
    matrices.cancel_inverses,
    matrices.by_woodbury,
    atoms.equal_arguments,
    atoms.other_direction,
    inequalities.either_side,
    inequalities.by_certificate,
    inequalities.by_bounded_terms,
    inequalities.by_maximum,
    summation.termwise,
    summation.factorwise,
    matrices.by_entries,
    summation.narrower,
    summation.aligned,
    summation.in_chambers,
    splitting.on_choices,
    splitting.on_doubts,
    inequalities.by_factors,
    inequalities.by_monotone_function,
    summation.by_induction,
    analysis.by_taylor,
    analysis.by_mean_value,
    analysis.by_adjacent_paths,
    analysis.by_parts,
    analysis.by_substitution,
)


@dataclass(frozen=True)
class Search:
    tactics: tuple[Tactic, ...]
    start: int = 0
    current: int = 0
    restarts: int = 3
    splits: int = 14
    is_top: bool = True

    def prove(self, goal: Goal) -> Proof | None:
        if (proof := plainly(goal)) is not None:
            return proof
        try:
            if (reduction := splitting.on_brackets(goal)) is not None:
                return then(reduction, self.case)  # nothing is lost by this split, so it is never undone
        except UnsupportedError:
            return None
        meter = goal.workspace.meter
        for place in range(self.start, len(self.tactics)):
            # At the top, no one tactic may use up the budget of those after it.
            with (
                meter.allowing(meter.left // 2 if self.is_top else meter.left),
                suppress(UnsupportedError, RecursionError),
            ):
                if proof := self.tactics[place](goal, replace(self, current=place, is_top=False)):
                    return proof
        return None

    def onward(self, goal: Goal) -> Proof | None:
        return replace(self, start=self.current + 1).prove(goal)

    def again(self, goal: Goal) -> Proof | None:
        start = 0 if self.restarts > 0 else len(self.tactics)
        return replace(self, start=start, restarts=self.restarts - 1).prove(goal)

    def case(self, goal: Goal) -> Proof | None:
        return replace(self, splits=self.splits - 1).prove(goal) if self.splits else None

    def without(self, tactic: Tactic) -> Prover:
        return replace(self, tactics=tuple(other for other in self.tactics if other is not tactic)).again


def find_proof(goal: Goal, *, with_sympy: bool) -> Proof | None:
    return Search(_TACTICS + (analysis.by_sympy,) * with_sympy).prove(goal)
