"""The refutation of a suspect step, unless a premise of a usual kind, such as a symmetry, would close it."""

from derivations.decision import Decision, Verdict
from derivations.documents.context.finding import Finding
from derivations.documents.policy.gaps import closed_by
from derivations.documents.policy.suspects import Suspect, Suspicion
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import WORK
from derivations.evaluate import Effort, examine
from derivations.explain import missing_premises
from derivations.explain.edits import Slip
from derivations.explain.repair import Repair
from derivations.read.conventions.randomness import has_moment
from derivations.terms.nodes import Big, Property
from derivations.terms.traverse import subterms
from derivations.wording import listed


def _is_plainly_a_slip(repair: Repair | None) -> bool:
    """Whether no symmetry or zero diagonal could have the same effect as the edit."""
    if repair and isinstance(repair.old, Big) and isinstance(repair.new, Big):
        return repair.old.domain is not repair.new.domain
    return repair is not None and repair.slip in (Slip.SIGN, Slip.EXPONENT, Slip.FACTOR)


def _excuse(suspect: Suspect) -> Finding | None:
    claim, is_slip = suspect.attempt.claim, _is_plainly_a_slip(suspect.repair)
    if is_slip and not has_moment(claim.statement):
        return None
    for missing in missing_premises(claim, work=WORK, assume_signs=True):
        parts = (part for premise in missing.premises for part in subterms(premise.statement))
        if not is_slip or any(isinstance(part, Property) for part in parts):
            return closed_by(missing)
    return None


def _mending(repair: Repair, attempt: Attempt) -> str:
    stated = {fact.label: fact.citation for fact in attempt.facts if fact.chain}
    used = [stated[label] for label in repair.decision.uses if label in stated]
    return f"{repair.text}, the step is proved" + (f" from {listed(used)}" if used else "")


def alarm(suspicion: Suspicion) -> Finding | None:
    """What there is to say against a step that no choice of facts closes. None if it is no suspect."""
    if not (suspect := suspicion.suspect()):
        return None
    attempt, repair = suspect
    if excuse := _excuse(suspect):
        return excuse
    hints = (_mending(repair, attempt),) if repair else ()
    # At a tame point, no unstated sign and no unstated symmetry of a matrix explains the failure.
    counterexample = examine(attempt.claim, Effort.SEARCH, tame=True).counterexample
    if counterexample is None and repair and _is_plainly_a_slip(repair):
        # The step has failed with the derived equations too. They only make it hard to be sure of a point.
        stated = (
            law for law in attempt.laws if law.is_laid_down or law.doubts or not (law.chain and law.sides)
        )
        attempt = Attempt(attempt.goal, attempt.uses, tuple(stated))
        counterexample = examine(attempt.claim, Effort.SEARCH, tame=True).counterexample
    if counterexample is None:
        decision = Decision(Verdict.OPEN, "the sides seem to differ, but no sure counterexample was found")
    else:
        uses = tuple(dict.fromkeys(fact.label for fact in attempt.facts if fact.chain))
        decision = Decision(Verdict.REFUTED, uses=uses, counterexample=counterexample)
    return Finding(decision, hints=hints, reading=attempt.goal.reading)
