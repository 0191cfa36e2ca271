"""The finding for a proved step: what its proof took for granted, and what it rests on."""

from dataclasses import replace

from derivations.decision import Condition, Verdict
from derivations.documents.context.dependence import held_still
from derivations.documents.context.equations.rules import is_generalised
from derivations.documents.context.facts import Fact
from derivations.documents.context.finding import Finding
from derivations.documents.context.quantifiers import POINTS
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import Outcome, proof_of
from derivations.terms.printing import latex


def _generalised(attempt: Attempt, used: list[Fact]) -> list[str]:
    """An f(a) = ... that no words define, and whose argument is no usual variable, may be about one point."""
    return [
        f"{fact.citation} holds for all ${latex(letter)}$"
        for rule, fact in attempt.uses
        if fact in used and fact.chain and fact.grounds is None and not fact.chain.is_premise
        if not fact.chain.is_display and is_generalised(rule, attempt.goal.statement)
        for letter in rule.parameters
        if letter.name in POINTS and letter.name not in fact.general
    ]


def proved(outcome: Outcome) -> Finding:
    """A proof, with the customs that it uses as side conditions and with the doubts of its facts."""
    attempt, decision = outcome.attempts[-1], outcome.decision
    used = [fact for fact in attempt.facts if fact.label in decision.uses]
    customs = [fact.label for fact in used if fact.chain is None]
    inherited = [text for fact in used for text in fact.conditions]
    inherited += _generalised(attempt, used)
    still = held_still([rule for rule, fact in attempt.uses if fact in used], attempt.goal.written)
    inherited += [f"${latex(letter)}$ does not depend on ${latex(variable)}$" for letter, variable in still]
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


def proved_if(attempt: Attempt, *readings: str) -> Finding | None:
    """The proof of a step that is taken another way, with the words for that way as a condition."""
    decision = proof_of(attempt)
    if decision.verdict is not Verdict.PROVED:
        return None
    taken = (Condition(reading, "reading") for reading in readings)
    decision = replace(decision, conditions=(*taken, *decision.conditions))
    return proved(Outcome(attempt.goal, [attempt], decision=decision))
