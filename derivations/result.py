"""What `verify` returns."""

from dataclasses import dataclass

from derivations.decision import Condition, Counterexample, Decision, ProofStep, Verdict
from derivations.terms.claim import Claim


@dataclass(frozen=True)
class Result:
    """`claim` is None if it could not be read."""

    claim: Claim | None
    decision: Decision

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict

    @property
    def uses(self) -> tuple[str, ...]:
        return self.decision.uses

    @property
    def unused(self) -> tuple[str, ...]:
        stated = (p.label for p in (self.claim.premises if self.claim else ()) if not p.implicit)
        return tuple(label for label in dict.fromkeys(stated) if label not in self.uses)

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.decision.conditions

    @property
    def reason(self) -> str:
        return self.decision.reason

    @property
    def proof(self) -> ProofStep | None:
        return self.decision.proof

    @property
    def counterexample(self) -> Counterexample | None:
        return self.decision.counterexample

    @property
    def hints(self) -> tuple[str, ...]:
        return ()

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED
