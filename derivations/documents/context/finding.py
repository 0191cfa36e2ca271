"""What checking one step finds."""

from dataclasses import dataclass, field

from derivations.decision import Decision, Verdict
from derivations.documents.structure.chains import Link
from derivations.read.pages import Reading
from derivations.terms.claim import Picks
from derivations.terms.nodes import Term


@dataclass(frozen=True)
class Mending:
    """An `edit` and its `outcome`, in words. If that is a proof, `written` is the step as it should read."""

    edit: str
    outcome: str
    written: Term | None = None


@dataclass(frozen=True)
class Finding:
    """`doubts` are the lines of the undecided steps that a proof rests on.

    `reading` is the one that decided, if the link has several, and `needs` are the options that
    the proofs of its chain have taken so far. `bypass` is the finding on its left side and
    the next link's right side, if that was looked into. For the other fields, see `CheckedStep`.
    """

    decision: Decision
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    title: str = ""
    reading: Reading | None = None
    needs: Picks = field(default_factory=dict)
    is_rearrangement: bool = False
    bypass: "Finding | None" = None
    mendings: tuple[Mending, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict


Judged = tuple[Link, Finding]

GIVEN = Finding(Decision(Verdict.GIVEN))


def undecided(reason: str) -> Finding:
    return Finding(Decision(Verdict.OPEN, reason))
