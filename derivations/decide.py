"""From a claim to its verdict. The kernel proves, the evaluator refutes, and each proof must satisfy both."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.decision import Condition, Decision, ProofStep, Verdict
from derivations.errors import OutOfBudgetError, OutOfTimeError, ShapeError, UnsupportedError
from derivations.evaluate import Effort, Evidence, examine
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.record import Applied, Event, Meter, Proviso, Used
from derivations.kernel.proof.goals import Proof
from derivations.kernel.proof.obligations import Obligation
from derivations.tactics.presentation import labels, ordinary, outline
from derivations.tactics.side_conditions import Attempt, described, domain_conditions, find_proofs
from derivations.terms.build import conjuncts
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Call, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import subterms

WORK = 200_000
"""The kernel operations allowed for one claim, at about 20 microseconds each."""


def decide(claim: Claim, *, work: int = WORK) -> Decision:
    """Decide a claim whose premises are complete, so that a counterexample refutes it."""
    try:
        shape_of(claim.statement)
    except ShapeError as error:
        return Decision(Verdict.REFUTED, str(error))
    glance = examine(claim, Effort.GLANCE)
    attempt = None if glance.disagreed else prove(claim, work=work // 20, with_sympy=False)
    if attempt and attempt.verdict is Verdict.PROVED:
        return attempt
    evidence = examine(claim, Effort.SEARCH)
    if evidence.counterexample is not None and claim.notes:
        return Decision(
            Verdict.OPEN,
            "it fails as it was read, but that may not be what is meant: " + "; ".join(claim.notes),
        )
    if evidence.counterexample is not None:
        return Decision(Verdict.REFUTED, counterexample=evidence.counterexample)
    if not evidence.has_model:
        return Decision(Verdict.OPEN, evidence.reason or _NO_MODEL)
    if evidence.disagreed:
        return Decision(
            Verdict.OPEN, evidence.reason or "the sides seem to differ, but no counterexample is certain"
        )
    attempt = prove(claim, work=work, with_sympy=True)
    if attempt.verdict is Verdict.PROVED or attempt.timed_out or not evidence.agreed:
        return attempt
    return without_proof(claim, attempt.reason, evidence)


def without_proof(claim: Claim, reason: str, evidence: Evidence) -> Decision:
    """The verdict on a claim that has no proof, for `reason`, and that held wherever it could be decided."""
    links = conjuncts(claim.statement)
    if evidence.tied and any(isinstance(link, Rel) and link.op in _STRICT for link in links):
        return Decision(Verdict.OPEN, f"{reason}; at one point the sides seem to be equal")
    points = f"all {evidence.agreed} points" if evidence.agreed > 1 else "the one point"
    return Decision(Verdict.TESTED, f"{reason}; it holds at {points} tried")


_STRICT = ("<", ">", "!=")
_NO_MODEL = "the premises may contradict each other: no values satisfy them and give both sides a value"


def prove(
    claim: Claim,
    *,
    work: int = WORK,
    search_work: int | None = None,
    assume_signs: bool = False,
    show_proof: bool = True,
    with_sympy: bool = False,
) -> Decision:
    """`proved` or `open`, with no search for a counterexample.

    `assume_signs` allows side conditions that authors take for granted, such as σ > 0.
    `search_work` is the most of `work` that may be spent on tactics, once the normal form has failed.
    """
    try:
        obligation = Obligation(claim, Meter(work))
        if obligation.is_void:
            return Decision(
                Verdict.OPEN, "the premises contradict each other, or leave a side without a value"
            )
        attempt = find_proofs(
            obligation, assume_signs=assume_signs, with_sympy=with_sympy, search_work=search_work
        )
        return (
            _confirmed(claim, obligation, attempt, show_proof)
            if attempt
            else Decision(Verdict.OPEN, "no proof was found")
        )
    except (UnsupportedError, ShapeError) as error:
        return Decision(Verdict.OPEN, str(error))
    except (OutOfBudgetError, RecursionError):
        return Decision(Verdict.OPEN, "the budget for a proof ran out")
    except OutOfTimeError:
        return Decision(Verdict.OPEN, "the time for a proof ran out", timed_out=True)


def _with(claim: Claim, statements: Sequence[Term]) -> Claim:
    return replace(
        claim, premises=claim.premises + tuple(Premise(ordinary(s), "", implicit=True) for s in statements)
    )


def _unconfirmed_closed_form(claim: Claim, proofs: tuple[Proof, ...]) -> bool:
    for step in (step for proof in proofs for step in proof.steps() if step.rule == "closed form from SymPy"):
        cases = [h.statement for h in step.goal.hypotheses if not h.sources and isinstance(h.statement, Rel)]
        term, value = (part for part in step.about if isinstance(part, Term))
        equation = replace(_with(claim, cases), statement=ordinary(Rel("=", term, value)))
        evidence = examine(equation, Effort.CONFIRM)
        if evidence.disagreed or not evidence.agreed:
            return True
    return False


def _excludes_a_corner(condition: Term, claim: Claim) -> bool:
    return (
        isinstance(condition, Rel)
        and condition.op in ("!=", ">")
        and condition not in conditions(claim.statement)
    )


def _confirmed(claim: Claim, obligation: Obligation, attempt: Attempt, show_proof: bool) -> Decision:
    events: list[Event] = [
        *obligation.events,
        *(e for proof in attempt.proofs for step in proof.steps() for e in step.events),
    ]
    signs = [sign for place, sign in enumerate(attempt.signs) if Used(-1 - place) in events]
    if not obligation.accepts(attempt.proofs, attempt.signs):
        return Decision(Verdict.OPEN, "internal error: the proof is of another goal")
    # A derivative can exist where the rules for it do not apply, so the model must meet their conditions.
    slopes = Applied("derivative") in events or any(
        isinstance(p, Call) and p.orders for p in subterms(claim.statement)
    )
    checked = _with(
        claim, signs + [c for c in obligation.conditions if slopes and _excludes_a_corner(c, claim)]
    )
    evidence = examine(checked, Effort.CONFIRM)
    if not evidence.has_model:
        return Decision(Verdict.OPEN, evidence.reason or _NO_MODEL)
    if evidence.disagreed:
        return Decision(
            Verdict.OPEN, "internal error: the kernel has a proof, but the evaluator disagrees with it"
        )
    if _unconfirmed_closed_form(checked, attempt.proofs):
        return Decision(Verdict.OPEN, "SymPy gives a closed form, but the evaluator cannot confirm it")
    provided = (
        *(Condition(text, "reading") for text in claim.conditions),
        *(Condition(described(sign), "sign") for sign in signs),
        *(Condition(*event) for event in dict.fromkeys(events) if isinstance(event, Proviso)),
        *(Condition(text, "defined") for text in domain_conditions(obligation, tuple(signs))),
    )
    proof = _outline(claim, obligation, attempt.proofs) if show_proof else None
    return Decision(Verdict.PROVED, uses=labels(events, claim.premises), conditions=provided, proof=proof)


def _outline(claim: Claim, obligation: Obligation, proofs: tuple[Proof, ...]) -> ProofStep:
    parts = tuple(outline(proof, claim.premises, obligation.events) for proof in proofs)
    return parts[0] if len(parts) == 1 else ProofStep("each link", latex(claim.statement), parts=parts)
