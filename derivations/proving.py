"""The search for a proof, which the kernel checks and the evaluator must agree with."""

from dataclasses import replace
from functools import partial

from derivations.decision import Decision, ProofStep, Verdict
from derivations.errors import OutOfBudgetError, OutOfTimeError, ShapeError, UnsupportedError
from derivations.evaluate import Effort, Evidence, examine
from derivations.kernel.verdict.judge import Judgement, judge
from derivations.recall import recalled
from derivations.tactics.candidates import evident
from derivations.tactics.presentation import outline
from derivations.tactics.side_conditions import find_proofs
from derivations.terms.claim import Claim, Premise
from derivations.terms.packing import packed
from derivations.terms.printing import latex

WORK = 200_000
"""The kernel operations allowed for one claim, at about 20 microseconds each."""


@recalled
def prove(
    claim: Claim,
    *,
    work: int = WORK,
    search_work: int | None = None,
    assume_signs: bool = False,
    show_proof: bool = True,
    with_sympy: bool = False,
    known: tuple[Premise, ...] = (),
) -> Decision:
    """`proved` or `open`, with no search for a counterexample.

    `assume_signs` allows side conditions that authors take for granted, such as σ > 0.
    `search_work` is the most of `work` that may be spent on tactics, once the normal form has failed.
    `known` are consequences of the premises. The kernel may use them, and the evaluator is not told of them.
    """
    search = partial(find_proofs, assume_signs=assume_signs, with_sympy=with_sympy, search_work=search_work)
    claim = replace(claim, premises=claim.premises + known) if known else claim
    try:
        found = judge(claim, work, search, evident, partial(_findings, known=known))
        if show_proof and found.decision.verdict is Verdict.PROVED:
            return replace(found.decision, proof=_outline(claim, found), basis=packed(found.checked or claim))
        return found.decision
    except (UnsupportedError, ShapeError) as error:
        return Decision(Verdict.OPEN, str(error))
    except (OutOfBudgetError, RecursionError):
        return Decision(Verdict.OPEN, "the budget for a proof ran out")
    except OutOfTimeError:
        return Decision(Verdict.OPEN, "the time for a proof ran out", timed_out=True)


def _findings(claim: Claim, known: tuple[Premise, ...] = ()) -> Evidence:
    """A difference at a point that may break a premise says nothing against a proof."""
    if known:
        claim = replace(claim, premises=tuple(each for each in claim.premises if each not in known))
    evidence = examine(claim, Effort.CONFIRM)
    return (
        replace(evidence, disagreed=False) if evidence.suspect and not evidence.suspect.is_model else evidence
    )


def _outline(claim: Claim, found: Judgement) -> ProofStep:
    parts = tuple(outline(proof, claim.premises, found.earlier) for proof in found.proofs)
    return parts[0] if len(parts) == 1 else ProofStep("each link", latex(claim.statement), parts=parts)
