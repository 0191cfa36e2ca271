"""Why a step is not decided, as one of a few causes, each with the one thing to do next."""

import re
from enum import Enum

from derivations.decision import Verdict
from derivations.documents.step import CheckedStep
from derivations.read.tex.vocabulary import STANDARD

_NOT_UNDERSTOOD = re.compile(r"\$(\\[A-Za-z]+)[^$]*\$ is not understood")


class Cause(Enum):
    """`pattern` finds it in a step's reason. The first that fits counts."""

    def __init__(self, words: str, action: str, pattern: str = "$^") -> None:
        self.words, self.action, self.pattern = words, action, re.compile(pattern)

    OFFERED = "a premise would close the step", "paste the `assume:` comment that is offered"
    COMMAND = "a command is not known", "define it on the page, or under `macros` in [tool.derivations]"
    CRASH = "the checker failed", "report the formula as a bug", "^internal error"
    TIME = (
        "the time ran out",
        "raise `--timeout`, or split the step",
        "the time for|ran out of time|timed out",
    )
    EARLIER = (
        "an earlier step is refuted or open",
        "settle that step first",
        "a refuted step|^its derivation is not proved",
    )
    WORDS = (
        "it may rest on words that are not understood",
        "say what the words mean as a formula, in an `assume:` comment",
        "^it may rest on|^it may hold modulo|but the page says",
    )
    PREMISE = (
        "a premise seems to be missing",
        "cite the equation that the step uses, or state it in an `assume:` comment",
        "^a premise seems|nothing on the page implies|^it seems to hold if|^nothing tells",
    )
    UNMEANT = (
        "it is no exact claim",
        "mark it `no-check` if that is meant",
        "^the relation .* not checked|left out|rounding|to solve|(a|by) contradiction|limit or deny",
    )
    READING = (
        "it depends on how it is read",
        "say which reading is meant, in the sentence before it",
        "^it fails as it was read|^it seems to hold only|taken to depend",
    )
    SHAPES = (
        "the shapes do not fit",
        r"declare the shapes, as in `assume: A \in \mathbb{R}^{m \times n}`",
        "shapes do not match|matrix is needed|a dimension such as",
    )
    CONFLICT = (
        "its premises cannot all hold",
        "check the conditions that the page gives its letters",
        "contradict each other|^the proof needs|no values were|no constant here|varies with|said only of",
    )
    PROOF = (
        "no proof was found",
        "add a line between the two sides",
        "^no proof was found|^the budget|it holds at (all|the one)",
    )
    DOUBT = "the sides seem to differ", "check the step by hand", "^the sides seem to differ"
    NOTATION = (
        "its notation is not understood",
        "write that part in plainer notation, or mark it `no-check`",
        "",
    )


def undefined_commands(step: CheckedStep) -> list[str]:
    """Those that keep a part of it from being understood."""
    doubts = step.decision.reason, *step.notes
    commands = (command for text in doubts for command in _NOT_UNDERSTOOD.findall(text))
    return [it for it in dict.fromkeys(commands) if it not in STANDARD and it in step.source]


def cause_of(step: CheckedStep) -> Cause | None:
    if step.verdict not in (Verdict.OPEN, Verdict.TESTED):
        return None
    if step.assume:
        return Cause.OFFERED
    if step.decision.timed_out:
        return Cause.TIME
    if undefined_commands(step):
        return Cause.COMMAND
    return next(cause for cause in Cause if cause.pattern.search(step.decision.reason))
