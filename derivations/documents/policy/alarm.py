"""The finding for a step whose cheapest explanation is an error."""

from derivations.decision import Decision, Verdict
from derivations.documents.context.facts import Facts
from derivations.documents.context.finding import Finding
from derivations.documents.search.goal import Attempt
from derivations.explain.repair import Repair
from derivations.refutation import counterexample
from derivations.wording import listed


def _mending(repair: Repair, attempt: Attempt) -> str:
    stated = {fact.label: fact.citation for fact in attempt.facts if fact.chain}
    used = [stated[label] for label in repair.decision.uses if label in stated]
    return f"{repair.text}, the step is proved" + (f" from {listed(used)}" if used else "")


def alarm(facts: Facts, attempt: Attempt, repair: Repair | None = None) -> Finding:
    """The counterexample is tame, so that no unstated sign and no unstated symmetry explains it."""
    hints = (_mending(repair, attempt),) if repair else ()
    bounded = attempt.with_laws([bound for bound in facts.bounds_on(attempt.present) if not bound.is_remote])
    # Bounds that contradict the step's own facts, as μ ≠ 0 does under μ = 0, belong to another case.
    attempt = bounded if bounded.glance.has_model or bounded.glance.disagreed else attempt
    example = counterexample(attempt.claim, tame=True)
    stated = tuple(
        law for law in attempt.laws if law.is_laid_down or law.doubts or not (law.chain and law.sides)
    )
    if example is None and repair and stated != attempt.laws:
        # The step has failed with the derived equations too. They only make it hard to be sure of a point.
        attempt = Attempt(attempt.goal, attempt.uses, stated)
        example = counterexample(attempt.claim, tame=True)
    if example is None:
        decision = Decision(Verdict.OPEN, "the sides seem to differ, but no sure counterexample was found")
    else:
        decision = Decision(Verdict.REFUTED, uses=attempt.stated, counterexample=example)
    return Finding(decision, hints=hints, reading=attempt.goal.reading)
