"""What a reader hands to the prover and to the evaluator."""

from dataclasses import dataclass

from derivations.terms.nodes import Term


@dataclass(frozen=True)
class Premise:
    """`label` is how a result names it. An implicit premise comes from a convention, such as n ≥ 1."""

    statement: Term
    label: str
    implicit: bool = False


@dataclass(frozen=True)
class Claim:
    """A statement with all that it may rest on. No convention is left unsaid.

    `conditions` are what the reading took for granted ("a is constant"), and belong to a `proved` verdict.
    `notes` say which way an ambiguous notation was read. Both are text, with mathematics between dollar
    signs.
    """

    statement: Term
    premises: tuple[Premise, ...] = ()
    conditions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
