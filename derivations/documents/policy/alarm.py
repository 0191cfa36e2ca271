"""The finding for a step whose cheapest explanation is an error."""

from collections.abc import Iterator
from dataclasses import replace

from derivations.decision import Counterexample, Decision, Verdict
from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.facts import Facts
from derivations.documents.context.finding import Finding
from derivations.documents.policy.ingredients import rounded_counts
from derivations.documents.policy.plain_numbers import in_numbers
from derivations.documents.search.goal import Attempt
from derivations.explain.repair import Repair
from derivations.refutation import counterexample
from derivations.terms.build import is_integer
from derivations.terms.claim import Premise
from derivations.terms.fields.laws import Distributed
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


def _plainer(attempt: Attempt) -> Iterator[Attempt]:
    """The attempt with ever fewer facts. The step has failed with all of them, and one edit proves it: those
    that are left out only make it hard to be sure of a point."""
    laws, bare = attempt.laws, Attempt(attempt.goal)
    stated = tuple(law for law in laws if law.is_laid_down or law.doubts or not (law.chain and law.sides))
    signs = tuple(law for law in stated if not law.sides and not isinstance(law.core, Distributed))
    yield from (
        Attempt(attempt.goal, attempt.uses, fewer)
        for fewer in dict.fromkeys((stated, signs))
        if fewer != laws
    )
    if attempt.uses and quantities(bare.sides[0]) == quantities(bare.sides[1]):
        yield bare.with_laws(signs)


def alarm(facts: Facts, attempt: Attempt, repair: Repair | None = None) -> Finding:
    hints = (_mending(repair, attempt),) if repair else ()
    bounded = attempt.with_laws([bound for bound in facts.bounds_on(attempt.present) if not bound.is_remote])
    # Bounds that contradict the step's own facts, as μ ≠ 0 does under μ = 0, belong to another case.
    attempt = bounded if bounded.glance.has_model or bounded.glance.disagreed else attempt
    tried = (attempt, *(_plainer(attempt) if repair else ()))
    examples = ((each, _tame_counterexample(each)) for each in tried)
    attempt, example = next((found for found in examples if found[1]), (attempt, None))
    if example is None:
        decision = Decision(Verdict.OPEN, "the sides seem to differ, but no sure counterexample was found")
    else:
        decision = Decision(Verdict.REFUTED, uses=attempt.stated, counterexample=example)
    return Finding(decision, hints=hints, reading=attempt.goal.reading)
