"""The finding for a step whose cheapest explanation is an error."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from derivations.decision import Counterexample, Decision, Verdict
from derivations.documents.context.facts import Fact
from derivations.documents.context.finding import Finding
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.ingredients import rounded_counts
from derivations.documents.policy.mending import mending, mendings
from derivations.documents.policy.plain_numbers import in_numbers
from derivations.documents.policy.weighing import Lead
from derivations.documents.search.goal import Attempt
from derivations.explain.repair import Repair
from derivations.refutation import counterexample
from derivations.terms.build import is_integer
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Call, Derivative, Limit, Rel, Sym, Term
from derivations.terms.packing import unpacked
from derivations.terms.traverse import children, families, free_symbols, sort_key, subterms

_UNSURE = Decision(Verdict.OPEN, "the sides seem to differ, but no sure counterexample was found")


def _tame_counterexample(claim: Claim) -> Counterexample | None:
    """No unstated sign or symmetry explains it, and no count is a fraction in it."""
    whole = (Premise(is_integer(count), "", implicit=True) for count in rounded_counts(claim.statement))
    claim = replace(claim, premises=(*claim.premises, *whole))
    example = counterexample(claim, tame=True)
    return example and (in_numbers(claim) or example)


def _with_bounds(failure: Failure, attempt: Attempt) -> Attempt:
    bounds = failure.step.context.facts.bounds_on(attempt.present)
    bounded = attempt.with_laws([bound for bound in bounds if not bound.is_remote])
    # Bounds that contradict the step's own facts, as μ ≠ 0 does under μ = 0, belong to another case.
    return bounded if bounded.glance.has_model or bounded.glance.disagreed else attempt


def _follows_from(law: Fact, attempt: Attempt) -> bool:
    """Whether the page has proved it from other facts of the attempt, so that it holds wherever they do."""
    is_proved = law.grounds is not None and not law.doubts and not law.conditions
    return is_proved and all(ground is not law and ground in attempt.facts for ground in law.grounds or ())


def _is_computed(pattern: Term) -> bool:
    """Whether its value is fixed by those of its letters, as that of e^x or Σ p_i is."""
    unknowns = (
        part for part in subterms(pattern) if isinstance(part, Call | Derivative | Limit) or is_moment(part)
    )
    return not isinstance(pattern, Sym) and not any(unknowns)


def _without_stand_ins(attempt: Attempt) -> Attempt:
    """A proof may take the x² of x² = 4 for a name. At a counterexample, x has to satisfy the equation."""
    equations = [fact for rule, fact in attempt.uses if _is_computed(rule.pattern)]
    return reduce(Attempt.without, equations, attempt).with_laws(equations)


def _against_mended_side(attempt: Attempt, repair: Repair) -> Claim | None:
    """The claim with the mended side in place of the other, to which it is proved equal.

    So an integral or a limit need not be evaluated. The side conditions of that proof are premises.
    """
    if attempt.goal.op != "=" or not repair.decision.basis or not repair.place.side:
        return None
    (left, right), mended = children(attempt.claim.statement), children(repair.claim.statement)
    sides = (mended[1], right) if repair.place.side == "right" else (left, mended[0])
    premises = dict.fromkeys((*attempt.claim.premises, *unpacked(repair.decision.basis).premises))
    return replace(attempt.claim, statement=Rel("=", *sides), premises=tuple(premises))


def _claims(attempt: Attempt, repair: Repair | None) -> Iterator[Claim]:
    """Claims whose counterexamples are the step's, and satisfy every fact of `attempt`."""
    yield attempt.claim
    needed = tuple(law for law in attempt.laws if not _follows_from(law, attempt))
    plainer = replace(attempt, laws=needed)
    if needed != attempt.laws:
        yield plainer.claim
    if repair and (claim := _against_mended_side(plainer, repair)):
        yield claim


def _at_values_of_the_page(failure: Failure, claim: Claim) -> Counterexample | None:
    """A reader knows the step best at the numbers that the page has given its letters."""
    letters = sorted(free_symbols(claim.statement), key=sort_key)
    uses = filter(None, map(failure.step.context.facts.definition_of, letters))
    stated = {premise.label for premise in claim.premises}
    values = [
        Premise(Rel("=", rule.pattern, rule.value), "", implicit=True)
        for rule, fact in uses
        if fact.is_special_value and not families(rule.value) and fact.label not in stated
    ]
    return _tame_counterexample(replace(claim, premises=(*claim.premises, *values))) if values else None


def alarm(failure: Failure, attempt: Attempt, repair: Repair | None = None) -> Finding | Lead:
    literal = _without_stand_ins(attempt)
    bounded, reading = _with_bounds(failure, literal), attempt.goal.reading
    for claim in _claims(bounded, repair if literal is attempt else None):
        if example := _tame_counterexample(claim):
            example = _at_values_of_the_page(failure, claim) or example
            decision = Decision(Verdict.REFUTED, uses=bounded.stated, counterexample=example)
            return Finding(decision, reading=reading, mendings=mendings(failure, attempt, repair))

    def unsure() -> Finding:
        return Finding(_UNSURE, reading=reading, mendings=(mending(attempt, repair),) if repair else ())

    return Lead((Cost.UNSURE,), unsure)
