"""The finding for a step whose cheapest explanation is an error."""

from dataclasses import replace

from derivations.decision import Counterexample, Decision, Verdict
from derivations.documents.context.facts import Facts
from derivations.documents.context.finding import Finding
from derivations.documents.policy.ingredients import rounded_counts
from derivations.documents.policy.plain_numbers import in_numbers
from derivations.documents.search.goal import Attempt
from derivations.explain.repair import Repair
from derivations.refutation import counterexample
from derivations.terms.build import is_integer
from derivations.terms.claim import Premise
from derivations.wording import listed


def _mending(repair: Repair, attempt: Attempt) -> str:
    stated = {fact.label: fact.citation for fact in attempt.facts if fact.chain}
    used = [stated[label] for label in repair.decision.uses if label in stated]
    return f"{repair.text}, the step is proved" + (f" from {listed(used)}" if used else "")


def _tame_counterexample(attempt: Attempt) -> Counterexample | None:
    """No unstated sign or symmetry explains it, and no count is a fraction in it."""
    claim = attempt.claim
    whole = (Premise(is_integer(count), "", implicit=True) for count in rounded_counts(claim.statement))
    claim = replace(claim, premises=(*claim.premises, *whole))
    example = counterexample(claim, tame=True)
    return example and (in_numbers(claim) or example)


def alarm(facts: Facts, attempt: Attempt, repair: Repair | None = None) -> Finding:
    hints = (_mending(repair, attempt),) if repair else ()
    bounded = attempt.with_laws([bound for bound in facts.bounds_on(attempt.present) if not bound.is_remote])
    # Bounds that contradict the step's own facts, as μ ≠ 0 does under μ = 0, belong to another case.
    attempt = bounded if bounded.glance.has_model or bounded.glance.disagreed else attempt
    example = _tame_counterexample(attempt)
    stated = tuple(
        law for law in attempt.laws if law.is_laid_down or law.doubts or not (law.chain and law.sides)
    )
    if example is None and repair and stated != attempt.laws:
        # The step has failed with the derived equations too. They only make it hard to be sure of a point.
        attempt = Attempt(attempt.goal, attempt.uses, stated)
        example = _tame_counterexample(attempt)
    if example is None:
        decision = Decision(Verdict.OPEN, "the sides seem to differ, but no sure counterexample was found")
    else:
        decision = Decision(Verdict.REFUTED, uses=attempt.stated, counterexample=example)
    return Finding(decision, hints=hints, reading=attempt.goal.reading)
