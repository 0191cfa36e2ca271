"""From a claim to its verdict. The kernel proves, the evaluator refutes, and each proof must satisfy both."""

from dataclasses import replace
from functools import partial

from derivations.decision import Decision, ProofStep, Verdict
from derivations.errors import OutOfBudgetError, OutOfTimeError, ShapeError, UnsupportedError
from derivations.evaluate import Effort, Evidence, examine
from derivations.kernel.verdict.judge import NO_MODEL, Judgement, judge
from derivations.tactics.candidates import evident
from derivations.tactics.presentation import outline
from derivations.tactics.side_conditions import find_proofs
from derivations.terms.build import conjuncts
from derivations.terms.claim import Claim
from derivations.terms.nodes import Rel
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of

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
        return Decision(Verdict.OPEN, evidence.reason or NO_MODEL)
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
    search = partial(find_proofs, assume_signs=assume_signs, with_sympy=with_sympy, search_work=search_work)
    try:
        found = judge(claim, work, search, evident, lambda checked: examine(checked, Effort.CONFIRM))
        if show_proof and found.decision.verdict is Verdict.PROVED:
            return replace(found.decision, proof=_outline(claim, found))
        return found.decision
    except (UnsupportedError, ShapeError) as error:
        return Decision(Verdict.OPEN, str(error))
    except (OutOfBudgetError, RecursionError):
        return Decision(Verdict.OPEN, "the budget for a proof ran out")
    except OutOfTimeError:
        return Decision(Verdict.OPEN, "the time for a proof ran out", timed_out=True)


def _outline(claim: Claim, found: Judgement) -> ProofStep:
    parts = tuple(outline(proof, claim.premises, found.earlier) for proof in found.proofs)
    return parts[0] if len(parts) == 1 else ProofStep("each link", latex(claim.statement), parts=parts)
