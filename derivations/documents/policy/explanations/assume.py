"""Assume: the step holds with a premise of a usual kind, which the page does not state."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derivations.documents.context.finding import Finding, undecided
from derivations.documents.context.patterns import quantities
from derivations.documents.context.similarity import spelling
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.weighing import Lead, given
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import WORK
from derivations.explain.missing import Kind, MissingPremise, likely_premise
from derivations.terms.build import unquantified
from derivations.terms.traverse import children

_COSTS = {
    Cost.INDEPENDENCE: frozenset([Kind.INDEPENDENCE]),
    Cost.KIND_OF_NUMBER: frozenset([Kind.WHOLE, Kind.NEGATIVE]),
    Cost.USUAL_PREMISE: frozenset(Kind) - {Kind.WHOLE, Kind.NEGATIVE, Kind.TWO_VALUES, Kind.EQUAL_INDICES},
    Cost.UNUSUAL_PREMISE: frozenset([Kind.TWO_VALUES, Kind.EQUAL_INDICES]),
}


def _is_the_step(missing: MissingPremise, attempt: Attempt) -> bool:
    offered = {frozenset(map(spelling, children(unquantified(p.statement)))) for p in missing.premises}
    return any(
        frozenset(map(spelling, sides)) in offered for sides in (attempt.sides, attempt.goal.reading.terms)
    )


def _closed(attempt: Attempt, kinds: frozenset[Kind]) -> Finding | None:
    if not (missing := likely_premise(attempt.claim, kinds, WORK)):
        return None
    if _is_the_step(missing, attempt):
        return undecided("it does not hold for all values, and nothing on the page implies it")
    hint = f"the step {'is proved' if missing.decision else 'seems to hold'} if {missing.text}"
    return replace(undecided("a premise seems to be missing"), hints=(hint,), assume=missing.latex)


def leads(failure: Failure) -> Iterator[Lead]:
    for attempt in failure.candidates[:1]:
        left, right = map(quantities, attempt.sides)
        is_one_sided = left != right and not attempt.goal.follows
        for cost, kinds in _COSTS.items():
            is_uneven = given((Cost.LEAVES_A_QUANTITY, is_one_sided and cost is not Cost.KIND_OF_NUMBER))
            yield Lead((cost, *is_uneven), partial(_closed, attempt, kinds))
