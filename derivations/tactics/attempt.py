"""What all tactics share: applying a rule that may be refused, and proving the goals that it leaves."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

from derivations.errors import IllegalRuleError, ShapeError, UnsupportedError
from derivations.kernel.core.hooks import Hook
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Prover, Reduction
from derivations.kernel.theories.sums import comparison


class Search(Protocol):
    """How a tactic has its subgoals proved."""

    def onward(self, goal: Goal) -> Proof | None:
        """With the tactics that come after this one."""

    def again(self, goal: Goal) -> Proof | None:
        """With all tactics, a limited number of times."""

    def case(self, goal: Goal) -> Proof | None:
        """With the same tactics, for a goal that has only become more specific."""

    def only(self, *wanted: "Tactic") -> Prover:
        """As `again`, with no other tactics than these."""

    def without(self, *unwanted: "Tactic") -> Prover:
        """As `again`, but never with `unwanted`."""


Tactic = Callable[[Goal, Search], Proof | None]

tactic: Hook[Tactic] = Hook()
"""Registers a tactic. Low ranks are tried first; at the top each may spend half of the work that is left."""

WITH_SYMPY = "with SymPy"
"""The kind of the tactics that come last, and only where the caller allows SymPy."""


def step(rule: Callable[..., Reduction], goal: Goal, *arguments: Any) -> Reduction | None:
    try:
        return rule(goal, *arguments)
    except (IllegalRuleError, UnsupportedError, ShapeError):
        return None


def then(reduction: Reduction | None, *provers: Prover) -> Proof | None:
    """Prove the subgoals in order. The last provers serve the last subgoals, and the first all others."""
    if reduction is None:
        return None
    parts = []
    for place, subgoal in enumerate(reduction.subgoals):
        proof = provers[max(0, place + len(provers) - len(reduction.subgoals))](subgoal)
        if proof is None:
            return None
        parts.append(proof)
    return Proof(reduction, tuple(parts))


def plainly(goal: Goal) -> Proof | None:
    return then(step(rules.by_normal_form, goal))


def first(proofs: Iterable[Proof | None]) -> Proof | None:
    return next(filter(None, proofs), None)


def each_term(prove: Prover) -> Prover:
    return lambda goal: then(step(comparison.termwise, goal), prove)
