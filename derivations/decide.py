"""From a claim to its verdict. The kernel proves, the evaluator refutes, and each proof must satisfy both."""

from derivations.decision import Decision, Verdict
from derivations.errors import OutOfTimeError, ShapeError
from derivations.evaluate import Effort, Evidence, examine
from derivations.kernel.verdict.judge import NO_MODEL
from derivations.proving import WORK, prove
from derivations.refutation import counterexample
from derivations.terms.build import conjuncts
from derivations.terms.claim import Claim
from derivations.terms.nodes import Rel
from derivations.terms.shapes import shape_of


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
    # A difference at a point that may be no model leaves room for a proof, but a refutation is likelier.
    is_doubtful = evidence.suspect is not None and not evidence.suspect.is_model
    if is_doubtful and glance.disagreed:
        attempt = prove(claim, work=work // 20, with_sympy=False)
        if attempt.verdict is Verdict.PROVED:
            return attempt
    if is_doubtful and (refutation := _refutation(claim, evidence)):
        return refutation
    if evidence.has_model and (is_doubtful or not evidence.disagreed):
        attempt = prove(claim, work=work, with_sympy=True)
        if attempt.verdict is Verdict.PROVED or attempt.timed_out:
            return attempt
    if not is_doubtful and (refutation := _refutation(claim, evidence)):
        return refutation
    if attempt is None or evidence.disagreed or not evidence.has_model:
        return Decision(Verdict.OPEN, evidence.reason or NO_MODEL)
    return without_proof(claim, attempt.reason, evidence) if evidence.agreed else attempt


def _refutation(claim: Claim, evidence: Evidence) -> Decision | None:
    try:
        found = counterexample(claim, evidence=evidence)
    except OutOfTimeError:
        return Decision(Verdict.OPEN, "the time for a proof ran out", timed_out=True)
    if found and claim.notes:
        reason = "it fails as it was read, but that may not be what is meant: " + "; ".join(claim.notes)
        return Decision(Verdict.OPEN, reason)
    return Decision(Verdict.REFUTED, counterexample=found) if found else None


def without_proof(claim: Claim, reason: str, evidence: Evidence) -> Decision:
    """The verdict on a claim that has no proof, for `reason`, and that held wherever it could be decided."""
    links = conjuncts(claim.statement)
    if evidence.tied and any(isinstance(link, Rel) and link.op in _STRICT for link in links):
        return Decision(Verdict.OPEN, f"{reason}; at one point the sides seem to be equal")
    points = f"all {evidence.agreed} points" if evidence.agreed > 1 else "the one point"
    return Decision(Verdict.TESTED, f"{reason}; it holds at {points} tried")


_STRICT = ("<", ">", "!=")
