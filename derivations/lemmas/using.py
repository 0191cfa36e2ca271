"""A verdict with the help of lemmas, and the lemma that a verdict gives."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from derivations.decide import decide
from derivations.decision import Condition, Decision, ProofStep, Verdict
from derivations.errors import DerivationsError, OutOfBudgetError, OutOfTimeError
from derivations.kernel.core.randomness import random_families
from derivations.lemmas.hypotheses import Context, Grounds, domain_of, provisos
from derivations.lemmas.instances import Instance, Setting, as_it_stands, at, letters
from derivations.lemmas.lemma import Lemma, declares_random
from derivations.lemmas.matching import guesses
from derivations.proving import WORK, prove
from derivations.terms.build import all_of, conjuncts
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import ForAll, Rel, Sym, Term
from derivations.terms.packing import packed, unpacked
from derivations.terms.printing import latex

_GUESSES, _KEPT, _TRIED_ALONE = 16, 8, 3
"""For each lemma: the guesses that are checked, the instances that are kept, and those tried singly."""


class _Use(NamedTuple):
    """An instance that follows from the claim's premises."""

    name: str
    statement: Term
    grounds: Grounds


def decide_with(claim: Claim, lemmas: Sequence[Lemma]) -> Decision:
    """A lemma is true anyway, so it has no say in a counterexample. It can only supply a proof."""
    alone = decide(claim)
    if not lemmas or alone.verdict in (Verdict.PROVED, Verdict.REFUTED) or alone.timed_out:
        return alone
    lacking: dict[str, Term] = {}
    try:
        with suppress(DerivationsError, OutOfBudgetError, RecursionError):
            if found := _proof(claim, lemmas, lacking):
                return found
    except OutOfTimeError:
        return Decision(Verdict.OPEN, "the time for a proof ran out", timed_out=True)
    needs = (f"a lemma needs ${latex(needed)}$ here" for needed in dict.fromkeys(lacking.values()))
    return replace(alone, reason="; ".join([alone.reason, *needs]))


def _candidates(lemma: Lemma, claim: Claim, setting: Setting) -> Iterator[tuple[Instance, dict[Sym, Term]]]:
    if (own := as_it_stands(lemma, setting)) and letters(own.statement).keys() & setting.letters:
        yield own, {}
    if lemma.general:
        stated = (claim.statement, *(fact for fact in setting.facts if isinstance(fact, Rel)))
        found = guesses(lemma.general, list(map(setting.definitions.written_out, stated)), setting.letters)
        found = [each for each in found if setting.leaves_free(each.ranges)]
        fitting = ((instance, each.ranges) for each in found if (instance := at(lemma, each.values, setting)))
        yield from islice(fitting, _GUESSES)


def _uses(lemma: Lemma, claim: Claim, context: Context, lacking: dict[str, Term]) -> Iterator[_Use]:
    seen = set[Term]()
    for instance, ranges in _candidates(lemma, claim, Setting(claim)):
        if instance.statement in seen:
            continue
        grounds = context.grounds(instance, list(ranges.values()))
        if isinstance(grounds, Term):
            if not seen and letters(grounds).keys() <= letters(claim.statement).keys():
                lacking.setdefault(lemma.name, grounds)
            continue
        seen.add(statement := instance.statement)
        inherited = lemma.conditions
        if statement is not lemma.statement:
            place = f" (in the lemma ${latex(lemma.statement)}$, used as ${latex(statement)}$)"
            inherited = tuple(Condition(each.text + place, each.kind) for each in inherited)
        for part in conjuncts(statement):
            part = ForAll(tuple(ranges), all_of(*ranges.values()), part) if ranges else part
            yield _Use(lemma.name, part, Grounds(grounds.uses, (*inherited, *grounds.conditions)))


def _proof(claim: Claim, lemmas: Sequence[Lemma], lacking: dict[str, Term]) -> Decision | None:
    context = Context(claim)
    found = [list(islice(_uses(lemma, claim, context, lacking), _KEPT)) for lemma in lemmas]
    singly = [(use,) for uses in found for use in uses[:_TRIED_ALONE]]
    together = [tuple(use for uses in found for use in uses[:count]) for count in (1, 2, _KEPT)]
    groups = [together[0], *singly[: 4 * _TRIED_ALONE], *together[1:]]
    return next(filter(None, (_proof_from(claim, group) for group in dict.fromkeys(groups) if group)), None)


def _proof_from(claim: Claim, uses: Sequence[_Use]) -> Decision | None:
    by_label = {f"\0{place}": use for place, use in enumerate(uses)}
    known = tuple(Premise(use.statement, label) for label, use in by_label.items())
    found = prove(claim, work=WORK // 4, known=known)
    if found.timed_out:
        raise OutOfTimeError
    if found.verdict is not Verdict.PROVED:
        return None
    used = [use for label, use in by_label.items() if label in found.uses]
    if len(used) < len(uses):
        # Only a proof that was never given an instance is free of its conditions.
        if fewer := _proof_from(claim, used):
            return fewer
        used = list(uses)
    cites = {*found.uses, *(label for use in used for label in use.grounds.uses)}
    labels = [*(use.name for use in used), *(p.label for p in claim.premises if p.label in cites)]
    own = provisos(replace(claim, premises=claim.premises + known), found.conditions)
    conditions = [*own, *(each for use in used for each in use.grounds.conditions), *domain_of(claim)]
    found = replace(found, uses=tuple(dict.fromkeys(labels)), conditions=tuple(dict.fromkeys(conditions)))
    return _renamed(found, {label: use.name for label, use in by_label.items()})


def _renamed(decision: Decision, names: dict[str, str]) -> Decision:
    """With each instance under the name of its lemma."""

    def step(old: ProofStep) -> ProofStep:
        uses = dict.fromkeys(names.get(label, label) for label in old.uses)
        return replace(old, uses=tuple(uses), parts=tuple(map(step, old.parts)))

    if decision.basis:
        basis = unpacked(decision.basis)
        premises = tuple(replace(each, label=names.get(each.label, each.label)) for each in basis.premises)
        decision = replace(decision, basis=packed(replace(basis, premises=premises)))
    return replace(decision, proof=decision.proof and step(decision.proof))


def lemma_of(name: str, claim: Claim, decision: Decision, lemmas: Sequence[Lemma]) -> Lemma:
    """What `decision` proves, with the help of `lemmas`, from as few premises as will do."""
    conditions = provisos(claim, decision.conditions)
    fewer = replace(claim, premises=_needed(claim, decision.uses))
    if fewer != claim and (again := decide_with(fewer, lemmas)).verdict is Verdict.PROVED:
        claim, conditions = fewer, tuple(dict.fromkeys(conditions + provisos(fewer, again.conditions)))
    return Lemma(name, claim.statement, tuple(each.statement for each in claim.premises), conditions)


def _needed(claim: Claim, uses: Sequence[str]) -> tuple[Premise, ...]:
    """The premises that were used, the conventions on their letters, and what makes these random."""
    used = [each for each in claim.premises if not each.implicit and each.label in uses]
    present = letters(all_of(claim.statement, *(each.statement for each in used))).keys()
    declared = random_families(each.statement for each in claim.premises if declares_random(each.statement))

    def is_needed(premise: Premise) -> bool:
        if random := random_families([premise.statement]) & present:
            return declares_random(premise.statement) or not random <= declared
        return premise.implicit and not present.isdisjoint(letters(premise.statement))

    return tuple(each for each in claim.premises if each in used or is_needed(each))
