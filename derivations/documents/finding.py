"""What judging one link finds, and what the words of the page let it conclude."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from derivations.decision import Condition, Decision, Verdict
from derivations.documents.goal import Attempt
from derivations.documents.rules import is_generalised
from derivations.read.scope import Reading
from derivations.terms.printing import latex


class Stance(Enum):
    """What the author means by a link."""

    PREMISE = auto()
    """It is laid down."""
    STATEMENT = auto()
    """It stands alone: a condition, a cited result or an identity."""
    CONCLUSION = auto()
    """It is said to follow from something on the page."""
    REARRANGEMENT = auto()
    """It follows from the equation in the row above."""
    RESULT = auto()
    """The page derives it elsewhere."""
    RESUMPTION = auto()
    """It takes up an earlier left side again, after words that may bring in more."""
    STEP = auto()
    """Its right side is a rewriting of the one before."""


@dataclass(frozen=True)
class Finding:
    """`doubts` are the labels of the undecided steps that a proof rests on. For the rest, see `CheckedStep`."""

    decision: Decision
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    title: str = ""
    reading: Reading | None = None

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict


GIVEN = Finding(Decision(Verdict.GIVEN))


def undecided(reason: str) -> Finding:
    return Finding(Decision(Verdict.OPEN, reason))


def proved(attempt: Attempt, decision: Decision) -> Finding:
    """A proof, with the customs that it uses as side conditions and with the doubts of its facts."""
    used = [fact for fact in attempt.facts if fact.label in decision.uses]
    customs = [fact.label for fact in used if fact.chain is None]
    inherited = [text for fact in used for text in fact.conditions]
    conditions = dict.fromkeys(
        [*(Condition(text, "reading") for text in customs + inherited), *decision.conditions]
    )
    uses = tuple(label for label in decision.uses if label not in customs)
    notes = [
        f"${latex(rule.pattern)}$ is read as defined for all arguments"
        for rule, fact in attempt.uses
        if fact in used and fact.chain and is_generalised(rule, attempt.goal.statement)
    ]
    doubts = tuple(dict.fromkeys(doubt for fact in used for doubt in fact.doubts))
    return Finding(
        replace(decision, uses=uses, conditions=tuple(conditions)),
        doubts,
        tuple(notes),
        reading=attempt.goal.reading,
    )
