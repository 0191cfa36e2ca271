"""What is known about one claim. Plain data, which every report renders."""

from dataclasses import dataclass, field
from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    TESTED = "tested"
    OPEN = "open"
    GIVEN = "given"


CONDITIONAL = "conditional"
"""What a proof that is not outright is counted and marked as."""


@dataclass(frozen=True)
class ProofStep:
    """A step of a proof for a person to read: `rule` turns `goal` (LaTeX) into the goals of `parts`.

    `rewrites` names the rules that brought the goal to normal form, and `uses` the labels of their premises.
    """

    rule: str
    goal: str
    note: str = ""
    rewrites: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    parts: tuple["ProofStep", ...] = ()


@dataclass(frozen=True)
class Counterexample:
    """Pairs of a symbol (LaTeX) and its value (plain text), sizes first, and the values of the two sides."""

    values: tuple[tuple[str, str], ...]
    left: str
    right: str


@dataclass(frozen=True)
class Condition:
    """A side condition, as text with mathematics between dollar signs.

    `kind` is `defined` (else a side has no value), `sign`, `convergence` or `reading`.
    """

    text: str
    kind: str


@dataclass(frozen=True)
class Decision:
    """`uses` has the labels of the stated premises that the proof needs. `reason` says why there is none.

    `rests_on` has the undecided steps behind the proof, each by its label or else as `line 12`. `basis`
    is the claim that was proved, with its side conditions as premises, packed for `explain.calculation`.
    """

    verdict: Verdict
    reason: str = ""
    uses: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    proof: ProofStep | None = None
    counterexample: Counterexample | None = None
    timed_out: bool = False
    rests_on: tuple[str, ...] = ()
    basis: str = field(default="", repr=False, compare=False)

    @property
    def outright(self) -> bool:
        """Proved with no condition but that both sides are defined, and from no undecided step."""
        is_hedged = self.rests_on or any(condition.kind != "defined" for condition in self.conditions)
        return self.verdict is Verdict.PROVED and not is_hedged

    @property
    def status(self) -> str:
        """The verdict, with the proofs that are not outright set apart as `CONDITIONAL`."""
        return CONDITIONAL if self.verdict is Verdict.PROVED and not self.outright else self.verdict.value
