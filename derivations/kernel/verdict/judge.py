"""The only maker of the verdict `proved`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Protocol

from derivations.decision import Condition, Decision, Verdict
from derivations.errors import IllegalRuleError, ShapeError, UnsupportedError
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.record import Applied, Event, Meter, Proviso, Unchecked, Used
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Proof, Prover
from derivations.kernel.proof.obligations import Attempt, Obligation
from derivations.kernel.verdict.notation import ordinary
from derivations.kernel.verdict.reported import described, domain_conditions, labels
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Call, Rel, Term
from derivations.terms.traverse import subterms

CONTRADICTION = "the premises contradict each other, or leave a side without a value"
NO_MODEL = "the premises may contradict each other: no values satisfy them and give both sides a value"


class Findings(Protocol):
    """What the evaluator saw of a claim at the points that it tried."""

    @property
    def has_model(self) -> bool: ...
    @property
    def agreed(self) -> int: ...
    @property
    def disagreed(self) -> bool: ...
    @property
    def reason(self) -> str: ...


class Judgement(NamedTuple):
    """With `proved` come the checked proofs, what was applied to the claim before them, and the claim with
    its side conditions as premises."""

    decision: Decision
    proofs: tuple[Proof, ...] = ()
    earlier: tuple[Event, ...] = ()
    checked: Claim | None = None


def judge(
    claim: Claim,
    work: int,
    search: Callable[[Obligation], Attempt | None],
    prove_sign: Prover,
    examine: Callable[[Claim], Findings],
) -> Judgement:
    """`proved` takes a proof that the kernel has checked, and a point where the evaluator finds the premises
    and the side conditions to hold. The evaluator must agree with the claim, and with each value that a rule
    took on trust.
    """
    obligation = Obligation(claim, Meter(work))
    if obligation.is_void:
        return _open(CONTRADICTION)
    if (attempt := _by_normal_form(obligation)) is None:
        if (found := search(obligation)) is None:
            return _open("no proof was found")
        obligation = Obligation(claim, Meter(work))  # no tactic has touched its scopes
        try:
            attempt = obligation.checked(found)
        except IllegalRuleError as error:
            return _open(f"internal error: the proof does not check, as {error}")
    events = [*obligation.events, *(event for proof in attempt.proofs for event in proof.events())]
    signs = [sign for place, sign in enumerate(attempt.signs) if Used(-1 - place) in events]
    checked = _with(claim, signs + _corners(claim, obligation, events))
    if (objection := _objection(checked, events, examine)) is not None:
        return _open(objection)
    provided = (
        *(Condition(text, "reading") for text in claim.conditions),
        *(Condition(described(sign), "sign") for sign in signs),
        *(Condition(*event) for event in dict.fromkeys(events) if isinstance(event, Proviso)),
        *(Condition(text, "defined") for text in domain_conditions(obligation, tuple(signs), prove_sign)),
    )
    decision = Decision(Verdict.PROVED, uses=labels(events, claim.premises), conditions=provided)
    return Judgement(decision, attempt.proofs, obligation.events, checked)


def _open(reason: str) -> Judgement:
    return Judgement(Decision(Verdict.OPEN, reason))


def _by_normal_form(obligation: Obligation) -> Attempt | None:
    """Most claims need no tactic, and so no second check."""
    goals = obligation.goals()
    for goal in goals:
        if goal.scope.absurd is None:
            goal.scope.normal(goal.term)  # what has no normal form is reported with its cause
    with suppress(IllegalRuleError, UnsupportedError, ShapeError):
        return Attempt(tuple(Proof(rules.by_normal_form(goal)) for goal in goals), ())
    return None


def _with(claim: Claim, statements: Sequence[Term]) -> Claim:
    return replace(
        claim, premises=claim.premises + tuple(Premise(ordinary(s), "", implicit=True) for s in statements)
    )


def _corners(claim: Claim, obligation: Obligation, events: list[Event]) -> list[Term]:
    """A derivative can exist where the rules for it do not apply, so the model must meet their conditions."""
    slopes = Applied("derivative") in events or any(
        isinstance(part, Call) and part.orders for part in subterms(claim.statement)
    )
    return [
        condition
        for condition in (obligation.conditions if slopes else ())
        if isinstance(condition, Rel) and condition.op in ("!=", ">")
        if condition not in conditions(claim.statement)
    ]


def _objection(claim: Claim, events: list[Event], examine: Callable[[Claim], Findings]) -> str | None:
    findings = examine(claim)
    if not findings.has_model:
        return findings.reason or NO_MODEL
    if findings.disagreed:
        return "internal error: the kernel has a proof, but the evaluator disagrees with it"
    for event in events:
        if isinstance(event, Unchecked):
            findings = examine(replace(_with(claim, event.cases), statement=ordinary(event.statement)))
            if findings.disagreed or not findings.agreed:
                return event.complaint
    return None
