"""What a reader hands to the prover and to the evaluator."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from derivations.terms.nodes import Term


class Weight(IntEnum):
    """How much speaks for one way to read a notation."""

    NONE = 0
    """It is offered only in case the text speaks for it."""
    FAINT = 1
    """If it makes the claim true, it bars a refutation. It never gives a proof."""
    REMOTE = 2
    """It counts if it may make the claim true: a proof can take it, but need not cover it."""
    PLAUSIBLE = 3
    """The claim, the page or the field's custom gives a reason for it."""
    STATED = 4
    """The text says so, which rules out the other options."""


class Option(NamedTuple):
    """`condition` is what a proof that needs this option says of it: "$i$ is the imaginary unit".

    `is_wider` if the usual option is a special case of it, as a scalar is of a matrix. It then mends nothing.
    """

    name: str
    condition: str
    weight: Weight = Weight.PLAUSIBLE
    is_wider: bool = False


class Choice(NamedTuple):
    """An ambiguity that the reader met. All that share a `topic` are read alike."""

    topic: str
    taken: Option
    rivals: tuple[Option, ...]


Picks = Mapping[str, str]
"""For some topics, the name of the option to take."""


@dataclass(frozen=True)
class Premise:
    """`label` is how a result names it. An implicit premise comes from a convention, such as n ≥ 1."""

    statement: Term
    label: str
    implicit: bool = False
    fixed: frozenset[str] = frozenset()
    """The letters that stand for one value in it, though they be subscripts."""


@dataclass(frozen=True)
class Claim:
    """A statement with all that it may rest on. No convention is left unsaid.

    `conditions` are what the reading took for granted ("a is constant"), and belong to a `proved` verdict.
    `notes` say what was understood only in part: a proof holds whatever it means, but a counterexample may
    not. Both are text, with mathematics between dollar signs. `choices` lead to the other readings.

    If a convention has put the statement in other words, `wordings` are the author's and those.
    """

    statement: Term
    premises: tuple[Premise, ...] = ()
    conditions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = field(default=(), compare=False)
    wordings: tuple[Term, ...] = ()
