"""Which premises a proof cannot do without."""

from dataclasses import replace

from derivations.decision import Decision, Verdict
from derivations.evaluate import Effort, examine
from derivations.kernel.theories.calculus.theorems import is_analytic
from derivations.proving import WORK, prove
from derivations.terms.claim import Claim
from derivations.terms.traverse import subterms

PROOF_WORK = WORK // 10
"""The budget for each of the many proofs that an explanation may try."""


def without(claim: Claim, *labels: str) -> Claim:
    """The claim without the stated premises that go by these labels."""
    kept = tuple(premise for premise in claim.premises if premise.implicit or premise.label not in labels)
    return replace(claim, premises=kept)


def holds_up(claim: Claim, tame: bool = False) -> bool:
    """Whether a claim that may well be false is worth a search for a proof."""
    evidence = examine(claim, Effort.CONFIRM, tame)
    return evidence.has_model and not evidence.disagreed


def proof_of(claim: Claim, work: int, assume_signs: bool = False) -> Decision | None:
    # Only documents assume signs, and they have no time for SymPy.
    with_sympy = not assume_signs and any(map(is_analytic, subterms(claim.statement)))
    decision = prove(claim, work=work, assume_signs=assume_signs, with_sympy=with_sympy)
    return decision if decision.verdict is Verdict.PROVED else None


def with_fewest_premises(claim: Claim, decision: Decision) -> Decision:
    """The decision, with a proof that can lose no premise without gaining a side condition."""
    stated = dict.fromkeys(premise.label for premise in claim.premises if not premise.implicit)
    allowed, best = set(decision.conditions), decision
    assume_signs = any(condition.kind == "sign" for condition in allowed)
    for label in reversed(decision.uses if decision.verdict is Verdict.PROVED else ()):
        if label not in best.uses:
            continue
        dropped = [
            other for other in stated if other == label or (other in decision.uses and other not in best.uses)
        ]
        fewer = without(claim, *dropped)
        found = proof_of(fewer, PROOF_WORK, assume_signs) if holds_up(fewer, assume_signs) else None
        if found and set(found.uses) < set(best.uses):
            if all(condition in allowed or condition.kind == "defined" for condition in found.conditions):
                best = found
    return replace(decision, uses=best.uses, proof=best.proof, basis=best.basis)
