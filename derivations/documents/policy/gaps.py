"""Why a step stays open, and the premise that would close it."""

from dataclasses import replace

from derivations.decide import prove, without_proof
from derivations.decision import Condition, Verdict
from derivations.documents.context.facts import Fact
from derivations.documents.context.finding import Finding, undecided
from derivations.documents.context.patterns import can_join, is_name, quantities
from derivations.documents.context.similarity import differences
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import WORK, Outcome
from derivations.errors import DerivationsError
from derivations.evaluate import Effort, examine
from derivations.explain import missing_premises
from derivations.explain.missing import MissingPremise
from derivations.read.conventions.randomness import has_moment
from derivations.terms.nodes import Call, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import family, size, subterms

_MOST_PREMISES = 3
_FEW_QUANTITIES = 4


def _closing_premises(attempt: Attempt) -> list[Term]:
    """Definitions of names, read off from where the sides differ, with which the step is proved."""
    goal, uses = attempt.goal, list(attempt.uses)
    pairs = list(dict.fromkeys(differences(*attempt.sides)))
    if len(pairs) > _MOST_PREMISES or goal.op != "=" or pairs in ([attempt.sides], [(goal.left, goal.right)]):
        return []
    for pair in pairs:
        name, value = sorted(pair, key=lambda term: (not isinstance(term, Sym | Call), size(term)))
        if not is_name(name):
            return []
        fact = Fact(Rel("=", name, value), "")
        if (
            not fact.rules
            or fact.rules[0].pattern is not name
            or not can_join(fact.rules[0], [rule for rule, _ in uses])
        ):
            return []
        uses.append((fact.rules[0], fact))
    closed = Attempt(goal, tuple(uses), attempt.laws)
    if not closed.agrees or prove(closed.claim, work=WORK // 4, show_proof=False).verdict is Verdict.OPEN:
        return []
    return [fact.statement for _, fact in uses[len(attempt.uses) :]]


def _usual_premise(attempt: Attempt) -> Finding | None:
    """Independence or a symmetry, which authors tend to state in words."""
    left, right = attempt.sides
    has_table = (
        len(quantities(left)) <= _FEW_QUANTITIES
        and any(arity == 2 for _, arity in quantities(left))
        and not any(isinstance(p, Call) for p in subterms(left))
    )
    if not (
        quantities(left) == quantities(right) and (has_moment(left) or has_table) and attempt.glance.disagreed
    ):
        return None
    return next(map(closed_by, missing_premises(attempt.claim, work=WORK, assume_signs=True)), None)


def closed_by(missing: MissingPremise) -> Finding:
    hints = (f"the step is proved if {missing.text}",)
    return replace(undecided("a premise seems to be missing"), hints=hints, assume=missing.latex)


def _one_sided(attempt: Attempt) -> str:
    """The quantities that only one side has."""
    left, right = attempt.sides
    lone = quantities(left) ^ quantities(right)
    parts = (part for side in (left, right) for part in subterms(side) if isinstance(part, Sym | Call))
    examples = {family(part): part for part in parts if family(part) in lone}
    return ", ".join(f"${latex(part)}$" for part in list(examples.values())[:4])


def _tested(outcome: Outcome) -> Finding | None:
    attempt = next((attempt for attempt in outcome.attempts if attempt.agrees), None)
    if attempt is None:
        return None
    reason, evidence = outcome.decision.reason, examine(attempt.claim, Effort.CONFIRM)
    if evidence.disagreed or not evidence.agreed:
        return undecided(f"{reason}; the sides agree at the positive values tried")
    uses = tuple(dict.fromkeys(fact.label for fact in attempt.facts if fact.chain))
    conditions = tuple(Condition(fact.label, "reading") for fact in attempt.facts if not fact.chain)
    decision = without_proof(attempt.claim, reason, evidence)
    return Finding(replace(decision, uses=uses, conditions=conditions))


def explained(outcome: Outcome) -> Finding:
    """The finding for a step that is neither proved nor refuted."""
    if not outcome.attempts or outcome.decision.timed_out:
        return Finding(outcome.decision)
    if tested := _tested(outcome):
        return tested
    closest = min(outcome.attempts + outcome.passed_over, key=lambda attempt: attempt.distance)
    if usual := _usual_premise(closest):
        return usual
    if lone := _one_sided(closest):
        reason = f"a premise seems to be missing: only one side has {lone}"
    elif closest.glance.disagreed:
        reason = "a premise seems to be missing: it does not hold for all values"
    else:
        reason = outcome.decision.reason or closest.glance.reason
    try:
        premises = [latex(premise) for premise in _closing_premises(closest)]
    except DerivationsError:
        premises = []
    hints = ("the step is proved if " + " and ".join(f"${text}$" for text in premises),) if premises else ()
    return replace(undecided(reason), hints=hints, assume=tuple(premises))
