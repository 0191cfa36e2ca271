"""None: nothing explains the failure. It is an error if the quantities are free, and otherwise open."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.equations.rules import can_join
from derivations.documents.context.facts import Use
from derivations.documents.context.finding import Finding, undecided
from derivations.documents.policy.alarm import alarm
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.offers import can_be_closed, closing_premises
from derivations.documents.policy.remarks import excuses
from derivations.documents.policy.weighing import Lead
from derivations.documents.search.goal import Attempt
from derivations.terms.nodes import Call, Sym
from derivations.terms.printing import latex
from derivations.terms.traverse import family, subterms
from derivations.wording import listed

_MOST_NAMED, _MOST_RETRIED = 4, 2


def _one_sided(attempt: Attempt) -> list[str]:
    """The quantities that only one side has."""
    left, right = attempt.sides
    lone = quantities(left) ^ quantities(right)
    parts = (part for side in (left, right) for part in subterms(side) if isinstance(part, Sym | Call))
    examples = {family(part): part for part in parts if family(part) in lone}
    return [*dict.fromkeys(f"${latex(part)}$" for part in examples.values())]


def unsaid(failure: Failure) -> Finding:
    """Why the step stays open, with the definitions that would close it."""
    closest, searched = failure.closest, failure.outcome.decision
    if not failure.outcome.attempts or not failure.step.chain.is_display:
        return undecided(searched.reason)
    lone, notes = _one_sided(closest), closest.goal.reading.notes
    if unread := [doubt for name in lone if (doubt := f"{name} is not understood") in notes]:
        reason = unread[0]
    elif remark := next((remark for _, remark in excuses(failure.step, closest)), None):
        reason = f'it may rest on words that are not understood: "{remark.words}"'
    elif lone:
        reason = f"a premise seems to be missing: only one side has {', '.join(lone[:_MOST_NAMED])}"
    elif closest.glance.disagreed:
        reason = "a premise seems to be missing: it does not hold for all values"
    else:
        reason = searched.reason or closest.glance.reason
    premises = closing_premises(closest) if can_be_closed(failure.step.step, closest) else ()
    hints = ("the step is proved if " + " and ".join(f"${text}$" for text in premises),) if premises else ()
    return replace(undecided(reason), hints=hints, assume=premises)


def _blunder(failure: Failure, attempt: Attempt) -> Lead:
    return Lead(
        (Cost.BLUNDER, *failure.against_large(attempt)),
        partial(alarm, failure, attempt),
        is_alarm=True,
    )


def _from_a_slip(failure: Failure) -> Finding | None:
    """Whether the step holds with the values that refuted lines have given its names."""
    slips, wrong = failure.step.context.slips, list[Use]()
    for rule, fact in slips.rules_in(failure.goal.written):
        if rule is fact.rules[0] and can_join(rule, [known for known, _ in wrong]):
            wrong.append((rule, fact))
    for attempt in failure.candidates[:_MOST_RETRIED] if wrong else ():
        misled = Attempt(failure.goal, tuple(wrong))
        for use in attempt.uses:
            misled = misled.with_use(use) if can_join(use[0], misled.rules) else misled
        if misled.agrees:
            lines = listed([*dict.fromkeys(fact.citation for _, fact in wrong)])
            return undecided(f"it goes on from a refuted step: {lines}")
    return None


def leads(failure: Failure) -> Iterator[Lead]:
    step, context = failure.step, failure.step.context
    sequel = undecided("it goes on from a refuted step")
    if step.earlier:
        yield Lead((Cost.SAME_SLIP,), lambda: sequel if step.undoes_a_slip else None)
    elif context.is_after_slip or step.head in context.spoiled:
        yield Lead((Cost.SEQUEL,), lambda: sequel)
    yield Lead((Cost.SEQUEL,), partial(_from_a_slip, failure))
    for attempt in failure.candidates:
        yield Lead((Cost.NUMBER_OR_BOUND,), partial(_blunder, failure, attempt), is_alarm=True)
    yield Lead((Cost.UNSAID,), partial(unsaid, failure))
