"""The order in which tactics are tried."""

from contextlib import suppress
from dataclasses import dataclass, replace

from derivations.errors import UnsupportedError
from derivations.kernel.proof.goals import Goal, Proof, Prover
from derivations.loading import load_folder
from derivations.tactics.attempt import WITH_SYMPY, Tactic, plainly, tactic, then
from derivations.tactics.methods import splitting

load_folder("derivations.tactics.methods")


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
                if proof := self.tactics[place](goal, self._inside(place)):
                    return proof
        return None

    def _inside(self, place: int) -> "Search":
        return Search(self.tactics, self.start, place, self.restarts, self.splits, is_top=False)

    def onward(self, goal: Goal) -> Proof | None:
        return replace(self, start=self.current + 1).prove(goal)

    def again(self, goal: Goal) -> Proof | None:
        start = 0 if self.restarts > 0 else len(self.tactics)
        return replace(self, start=start, restarts=self.restarts - 1).prove(goal)

    def case(self, goal: Goal) -> Proof | None:
        return replace(self, splits=self.splits - 1).prove(goal) if self.splits else None

    def only(self, *wanted: Tactic) -> Prover:
        return replace(self, tactics=wanted, restarts=2).again

    def without(self, *unwanted: Tactic) -> Prover:
        return replace(self, tactics=tuple(other for other in self.tactics if other not in unwanted)).again


def find_proof(goal: Goal, *, with_sympy: bool) -> Proof | None:
    return Search(tactic.of() + tactic.of(WITH_SYMPY) * with_sympy).prove(goal)
