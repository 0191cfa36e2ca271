"""Assume: the step holds with a premise of a usual kind, which the page does not state."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derivations.decision import Condition
from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.equations.similarity import spelling
from derivations.documents.context.finding import Finding, undecided
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.ingredients import functions
from derivations.documents.policy.offers import can_be_closed
from derivations.documents.policy.proved import proved
from derivations.documents.policy.weighing import Grounds, Lead, given
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import WORK, Outcome
from derivations.documents.structure.prose import Status
from derivations.evaluate import Effort, examine
from derivations.explain.missing import Kind, MissingPremise, likely_premise
from derivations.read.conventions.randomness import has_moment
from derivations.terms.build import ONE, ZERO, add, mul, num, unquantified
from derivations.terms.claim import Premise
from derivations.terms.fields.complex_numbers import mentions_complex
from derivations.terms.nodes import Rel, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, free_symbols, sort_key, subterms
from derivations.wording import listed

_CONSTANTS, _FAR = frozenset("cdC"), num(100)
_COSTS = {
    Cost.INDEPENDENCE: frozenset([Kind.INDEPENDENCE]),
    Cost.KIND_OF_NUMBER: frozenset([Kind.WHOLE, Kind.NEGATIVE]),
    Cost.USUAL_PREMISE: frozenset(Kind) - {Kind.WHOLE, Kind.NEGATIVE, Kind.TWO_VALUES, Kind.EQUAL_INDICES},
    Cost.UNUSUAL_PREMISE: frozenset([Kind.TWO_VALUES, Kind.EQUAL_INDICES]),
}


# What is tried for each property that the words may name. The others are beyond the evaluator.
_NAMED = {
    "symmetric": Kind.SYMMETRY,
    "independent": Kind.INDEPENDENCE,
    "integer": Kind.WHOLE,
    "normalised": Kind.TOTALS,
    "negative": Kind.NEGATIVE,
    **dict.fromkeys(("positive", "nonnegative", "probability"), Kind.SIGN),
    **dict.fromkeys(("idempotent", "commuting", "orthogonal", "positive definite"), Kind.STRUCTURE),
}


def _has_unknowns(statement: Term) -> bool:
    return bool(functions(statement)) or has_moment(statement)


def _has_unknowns_or_states(statement: Term) -> bool:
    return _has_unknowns(statement) or mentions_complex(statement)


# The properties that cannot be tried, each with the steps that it may bear on.
_UNTRIED = {
    **dict.fromkeys(("odd", "even", "periodic", "stationary", "complex", "conjugate"), _has_unknowns),
    **dict.fromkeys(("diagonal", "orthogonal", "antisymmetric"), _has_unknowns),
    "normalised": _has_unknowns_or_states,
}


def _is_the_step(missing: MissingPremise, attempt: Attempt) -> bool:
    offered = {frozenset(map(spelling, children(unquantified(p.statement)))) for p in missing.premises}
    return any(
        frozenset(map(spelling, sides)) in offered for sides in (attempt.sides, attempt.goal.reading.terms)
    )


def _is_kept(missing: MissingPremise, attempt: Attempt) -> bool:
    """Such a premise mends any slip in the term, and an author who relied on it would drop the term."""
    stated = (unquantified(premise.statement) for premise in missing.premises)
    zeros = {each.left for each in stated if isinstance(each, Rel) and each.op == "=" and each.right is ZERO}
    return not zeros.isdisjoint(subterms(attempt.goal.right))


def _closed(
    failure: Failure, attempt: Attempt, kinds: frozenset[Kind], grounds: Grounds
) -> Finding | Lead | None:
    missing = likely_premise(attempt.claim, kinds, WORK)
    # At 0 and 1 much holds by accident, so an unusual premise takes a proof.
    if not missing or (kinds is _COSTS[Cost.UNUSUAL_PREMISE] and not missing.decision):
        return None
    if _is_the_step(missing, attempt):
        return undecided("it does not hold for all values, and nothing on the page implies it")
    hint = f"the step {'is proved' if missing.decision else 'seems to hold'} if {missing.text}"
    offered = missing.latex if missing.decision and can_be_closed(failure.step.step, attempt) else ()
    found = replace(undecided("a premise seems to be missing"), hints=(hint,), assume=offered)
    against = given((Cost.ONLY_SEEMS, not missing.decision), (Cost.KEEPS_A_ZERO, _is_kept(missing, attempt)))
    return Lead((*grounds, *against), lambda: found) if against else found


def _by_independence(attempt: Attempt) -> Finding | None:
    """The page gives independence as the reason. The condition says of which variables it was taken."""
    missing = likely_premise(attempt.claim, _COSTS[Cost.INDEPENDENCE], WORK)
    if not (missing and missing.decision):
        return None
    labels, decision = {premise.label for premise in missing.premises}, missing.decision
    uses = tuple(label for label in decision.uses if label not in labels)
    decision = replace(
        decision, uses=uses, conditions=(Condition(missing.text, "reading"), *decision.conditions)
    )
    return proved(Outcome(attempt.goal, [attempt], decision=decision))


def _lead(failure: Failure, attempt: Attempt, kinds: frozenset[Kind], *grounds: Cost) -> Lead:
    return Lead(grounds, partial(_closed, failure, attempt, kinds, grounds))


def _with_a_chosen_constant(attempt: Attempt) -> Finding | None:
    """Whether the inequality holds once one constant dwarfs the others, or is dwarfed by 1."""
    claim = attempt.claim
    letters = sorted(free_symbols(claim.statement), key=sort_key)
    constants = [letter for letter in letters if letter.parts.letter in _CONSTANTS and not letter.shape]
    positive = [Premise(Rel(">", constant, ZERO), "") for constant in constants]
    for constant in constants:
        others = add(ONE, *(other for other in constants if other is not constant))
        bounds = {
            "large": Rel(">=", constant, mul(_FAR, others)),
            "small": Rel("<=", mul(_FAR, constant), ONE),
        }
        for word, bound in bounds.items():
            chosen = replace(claim, premises=(*claim.premises, *positive, Premise(bound, "")))
            evidence = examine(chosen, Effort.SEARCH, tame=True)
            if evidence.agreed and not evidence.disagreed:
                return undecided(f"it seems to hold if ${latex(constant)}$ is {word} enough")
    return None


def leads(failure: Failure) -> Iterator[Lead]:
    setting = failure.goal.setting
    if setting.modulus:
        yield Lead(
            (Cost.UNTRIED_PREMISE, Cost.NAMED), lambda: undecided(f"it may hold modulo ${setting.modulus}$")
        )
    for attempt in failure.candidates[:1]:
        if failure.is_inequality and setting.status is Status.GUESSED:
            yield Lead((Cost.CHOSEN_CONSTANT,), partial(_with_a_chosen_constant, attempt))
        if failure.step.chain.is_by_independence:
            yield Lead((Cost.INDEPENDENCE, Cost.NAMED), partial(_by_independence, attempt))
        untried = sorted(_UNTRIED.keys() & setting.mentions)
        if any(_UNTRIED[word](attempt.goal.statement) for word in untried):
            reason = f"it may rest on what the words call {listed(untried)}"
            yield Lead((Cost.UNTRIED_PREMISE,), partial(undecided, reason))
        if named := frozenset(kind for word, kind in _NAMED.items() if word in setting.mentions):
            yield _lead(failure, attempt, named, Cost.USUAL_PREMISE, Cost.NAMED)
        left, right = map(quantities, attempt.sides)
        is_one_sided = left != right and not attempt.goal.follows
        for cost, kinds in _COSTS.items():
            is_uneven = given((Cost.LEAVES_A_QUANTITY, is_one_sided and cost is not Cost.KIND_OF_NUMBER))
            yield _lead(failure, attempt, kinds, cost, *is_uneven)
