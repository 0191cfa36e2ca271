"""The repairs of a step that is found wrong, the likeliest first, as changes to what its author wrote."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from derivations.decision import Verdict
from derivations.documents.context.equations.rules import with_names
from derivations.documents.context.finding import Mending
from derivations.documents.context.readings import is_equality
from derivations.documents.policy.failure import Failure
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import work_for
from derivations.errors import DerivationsError
from derivations.explain.edits import Editor, Place, places
from derivations.explain.needs import holds_up
from derivations.explain.repair import Frame, Repair, likeliest_repairs
from derivations.explain.tidying import tidied
from derivations.explain.vocabulary import Vocabulary
from derivations.terms.claim import Claim
from derivations.terms.nodes import Rel, Term
from derivations.terms.traverse import size
from derivations.wording import listed

_MOST_TRIED = 24


def frame_of(attempt: Attempt) -> Frame | None:
    goal = attempt.goal
    return Frame(with_names(goal.written, attempt.rules), goal.framed) if goal.variables else None


def plain_claim(attempt: Attempt) -> Claim:
    """An equation that an edit does not need may be too hard to satisfy, or to prove with."""
    laws = tuple(law for law in attempt.laws if not law.ties or law is attempt.goal.follows)
    return replace(attempt, laws=laws).claim


def _with(attempt: Attempt, written: Rel) -> Attempt:
    goal = attempt.goal
    reading = replace(goal.reading, terms=(written.left, written.right))
    return replace(attempt, goal=replace(goal, op=goal.op if goal.variables else written.op, reading=reading))


def _doubted_side(failure: Failure, attempt: Attempt) -> str:
    """The side whose repair spoils no neighbour that holds. If any repair mends the next, that does."""
    step = failure.step
    if not step.earlier or step.earlier[-1][1].verdict in (Verdict.PROVED, Verdict.GIVEN):
        return "right"
    for link in step.chain.links[step.step.place + 1 :][:1]:
        with suppress(DerivationsError):
            sides = step.context.readings.terms(step.chain, link) if is_equality(link) else None
            if sides and _with(attempt, Rel("=", *sides)).agrees:
                return "left"
    return "right"


def _edited(attempt: Attempt, repair: Repair) -> Iterator[Term]:
    """What the author may have to write for the repair."""
    written = attempt.goal.written
    if (repair.place.enclosing or (repair.place.term,))[-1] is written:
        yield repair.place.put(repair.new)
    # Names and conventions have put the claim in other words, so the edit is looked for among its kind.
    spots = [place for place in places(Place(written)) if place.side == repair.place.side]
    yield from (place.put(repair.new) for place in spots if place.term is repair.old)
    words = Vocabulary(Claim(written))
    editor = Editor(words.atoms, words.indices, words.sizes)
    for place in sorted(spots, key=lambda place: abs(size(place.term) - size(repair.old))):
        yield from (place.put(new) for slip, new in editor.changes(place) if slip is repair.slip)


def _as_written(attempt: Attempt, repair: Repair) -> Term | None:
    wanted = tidied(repair.claim.statement)
    for edited in islice(_edited(attempt, repair), _MOST_TRIED):
        with suppress(DerivationsError):
            if (
                not isinstance(edited, Rel)
                or tidied((claim := _with(attempt, edited).claim).statement) is not wanted
            ):
                continue
            # An edit may change what is left unsaid, such as the range of an index.
            if claim.premises == attempt.claim.premises or holds_up(claim, tame=True):
                return edited
    return None


def mending(attempt: Attempt, repair: Repair) -> Mending:
    if not repair.is_proved:
        return Mending(repair.text, "the step seems to hold")
    stated = {fact.label: fact.citation for fact in attempt.facts if fact.chain}
    used = [stated[label] for label in dict.fromkeys(repair.decision.uses) if label in stated]
    outcome = "the step is proved" + (f" from {listed(used)}" if used else "")
    return Mending(repair.text, outcome, _as_written(attempt, repair))


def mendings(failure: Failure, attempt: Attempt, witness: Repair | None) -> tuple[Mending, ...]:
    """The `witness` has shown that there is a slip. It need not be the slip that was made."""
    found: list[Repair] = []
    with suppress(DerivationsError):
        found = likeliest_repairs(
            attempt.claim,
            witness,
            work=work_for(attempt),
            side=_doubted_side(failure, attempt),
            assume_signs=True,
            frame=frame_of(attempt),
            plain=plain_claim(attempt),
        )
    return tuple(mending(attempt, repair) for repair in found or filter(None, [witness]))
