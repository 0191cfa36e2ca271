"""None: nothing explains the failure. It is an error if the quantities are free, and otherwise open."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derivations.decision import Verdict
from derivations.documents.context.equations.patterns import is_name, quantities
from derivations.documents.context.equations.rules import can_join
from derivations.documents.context.equations.similarity import differences
from derivations.documents.context.facts import Fact
from derivations.documents.context.finding import Finding, undecided
from derivations.documents.policy.alarm import alarm
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.remarks import excuses
from derivations.documents.policy.weighing import Lead
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import WORK
from derivations.errors import DerivationsError
from derivations.proving import prove
from derivations.terms.nodes import Call, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import family, size, subterms

_MOST_PREMISES = 3
_MOST_NAMED = 4


def _closing_premises(attempt: Attempt) -> list[Term]:
    """Definitions of names, read off from where the sides differ, with which the step is proved."""
    goal, uses = attempt.goal, list(attempt.uses)
    pairs = list(dict.fromkeys(differences(*attempt.sides)))
    if len(pairs) > _MOST_PREMISES or goal.op != "=":
        return []
    for pair in pairs:
        name, value = sorted(pair, key=lambda term: (not isinstance(term, Sym | Call), size(term)))
        fact = Fact(Rel("=", name, value), "")
        mentioned = quantities(fact.statement)
        is_the_step = any(
            quantities(Rel("=", *sides)) <= mentioned for sides in (attempt.sides, (goal.left, goal.right))
        )
        if is_the_step or not (is_name(name) and fact.rules and fact.rules[0].pattern is name):
            return []
        if not can_join(fact.rules[0], [rule for rule, _ in uses]):
            return []
        uses.append((fact.rules[0], fact))
    closed = Attempt(goal, tuple(uses), attempt.laws)
    if not closed.agrees or prove(closed.claim, work=WORK // 4, show_proof=False).verdict is Verdict.OPEN:
        return []
    return [fact.statement for _, fact in uses[len(attempt.uses) :]]


def _one_sided(attempt: Attempt) -> str:
    """The quantities that only one side has."""
    left, right = attempt.sides
    lone = quantities(left) ^ quantities(right)
    parts = (part for side in (left, right) for part in subterms(side) if isinstance(part, Sym | Call))
    examples = {family(part): part for part in parts if family(part) in lone}
    return ", ".join(f"${latex(part)}$" for part in list(examples.values())[:_MOST_NAMED])


def unsaid(failure: Failure) -> Finding:
    """Why the step stays open, with the definitions that would close it."""
    closest, searched = failure.closest, failure.outcome.decision
    if not failure.outcome.attempts or not failure.step.chain.is_display:
        return undecided(searched.reason)
    if remark := next((remark for _, remark in excuses(failure.step, closest)), None):
        reason = f'it may rest on words that are not understood: "{remark.words}"'
    elif lone := _one_sided(closest):
        reason = f"a premise seems to be missing: only one side has {lone}"
    elif closest.glance.disagreed:
        reason = "a premise seems to be missing: it does not hold for all values"
    else:
        reason = searched.reason or closest.glance.reason
    try:
        premises = [latex(premise) for premise in _closing_premises(closest)]
    except DerivationsError:
        premises = []
    hints = ("the step is proved if " + " and ".join(f"${text}$" for text in premises),) if premises else ()
    return replace(undecided(reason), hints=hints, assume=tuple(premises))


def _blunder(failure: Failure, attempt: Attempt) -> Lead:
    return Lead(
        (Cost.BLUNDER, *failure.against_large(attempt)),
        partial(alarm, failure, attempt),
        is_alarm=True,
    )


def leads(failure: Failure) -> Iterator[Lead]:
    step, context = failure.step, failure.step.context
    sequel = undecided("it goes on from a refuted step")
    if step.earlier:
        yield Lead((Cost.SAME_SLIP,), lambda: sequel if step.undoes_a_slip else None)
    elif context.is_after_slip or step.head in context.spoiled:
        yield Lead((Cost.SEQUEL,), lambda: sequel)
    for attempt in failure.candidates:
        yield Lead((Cost.NUMBER_OR_BOUND,), partial(_blunder, failure, attempt), is_alarm=True)
    yield Lead((Cost.UNSAID,), partial(unsaid, failure))
