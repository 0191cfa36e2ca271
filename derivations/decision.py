"""What is known about one claim. Plain data, which every report renders."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    TESTED = "tested"
    OPEN = "open"
    GIVEN = "given"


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
    """`uses` has the labels of the stated premises that the proof needs. `reason` says why there is none."""

    verdict: Verdict
    reason: str = ""
    uses: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    proof: ProofStep | None = None
    counterexample: Counterexample | None = None
    timed_out: bool = False
