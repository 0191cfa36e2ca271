"""Whether what a lemma needs follows from the premises of a claim, wherever that claim has a value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations.decision import Condition, Verdict
from derivations.errors import DerivationsError, OutOfBudgetError
from derivations.kernel.core.domains import GENERIC
from derivations.kernel.core.facts import holds
from derivations.kernel.core.record import Meter, Proviso, Unchecked
from derivations.kernel.proof.obligations import Obligation
from derivations.kernel.verdict.notation import ordinary
from derivations.kernel.verdict.reported import domain_conditions, labels
from derivations.lemmas.instances import Instance
from derivations.proving import WORK, prove
from derivations.tactics.candidates import evident
from derivations.terms.build import conjuncts, unquantified
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.bounds import is_placeholder
from derivations.terms.nodes import Define, Property, Rel, Term
from derivations.terms.traverse import map_children, subterms

_WORK = WORK // 10


class Grounds(NamedTuple):
    """The labels of the premises that a statement was proved from, and what that took for granted."""

    uses: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()


def domain_of(claim: Claim) -> tuple[Condition, ...]:
    """The conditions that say no more than that both sides have a value."""
    texts = domain_conditions(Obligation(claim, Meter(WORK)), (), evident)
    return tuple(Condition(text, "defined") for text in texts)


def provisos(claim: Claim, conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    """The other conditions of a proof of `claim`."""
    domain = domain_of(claim) if conditions else ()
    return tuple(condition for condition in conditions if condition not in domain)


def _holds_almost_everywhere(condition: Term) -> bool:
    return any(isinstance(part, Property) and part.name == GENERIC for part in subterms(condition))


class Context:
    """All that is known where a lemma is used."""

    def __init__(self, claim: Claim) -> None:
        self._defined = Obligation(claim, Meter(WORK)).conditions
        everywhere = (ordinary(each) for each in self._defined if not _holds_almost_everywhere(each))
        self._premises = claim.premises + tuple(Premise(each, "", implicit=True) for each in everywhere)
        self._known: dict[Claim, Grounds | None] = {}

    def grounds(self, instance: Instance, ranges: Sequence[Term]) -> Grounds | Term:
        """Why the instance holds within the `ranges` of its dummies, or else the first thing it lacks."""
        premises = self._premises + tuple(Premise(each, "", implicit=True) for each in ranges)
        uses, conditions = list[str](), list[Condition]()
        try:
            for needed in self._needs(instance, premises):
                if (claim := Claim(needed, premises)) not in self._known:
                    self._known[claim] = _stated(claim) or _proved(claim)
                if (found := self._known[claim]) is None:
                    return needed
                uses += found.uses
                conditions += found.conditions
        except (DerivationsError, OutOfBudgetError):
            return instance.statement
        return Grounds(tuple(uses), tuple(conditions))

    def _needs(self, instance: Instance, premises: tuple[Premise, ...]) -> Iterator[Term]:
        """A premise brings its own domain with it, which must be proved too. Inner conditions come first."""
        for statement in (*instance.hypotheses, instance.statement):
            claim = Claim(statement, premises)
            if not _stated(claim) and not isinstance(unquantified(statement), Define):
                domain = Obligation(claim, Meter(_WORK)).conditions
                yield from (ordinary(each) for each in domain if each not in self._defined)
            if statement is not instance.statement or statement in instance.hypotheses:
                yield statement


def _anonymous(term: Term) -> Term:
    """In "f is convex", the argument of f has a name that says nothing."""
    return term.but(name="x") if is_placeholder(term) else map_children(term, _anonymous)


def _stated(claim: Claim) -> Grounds | None:
    for premise in claim.premises:
        if _anonymous(claim.statement) in map(_anonymous, conjuncts(premise.statement)):
            return Grounds((premise.label,) * (not premise.implicit))
    return None


def _proved(claim: Claim) -> Grounds | None:
    if isinstance(unquantified(claim.statement), Define):
        return None  # unlike an equation, it holds under a derivative
    obligation = Obligation(claim, Meter(_WORK))
    scope = obligation.root().scope
    start = len(scope.trail)
    if holds(scope, obligation.statement):
        events = [*obligation.events, *scope.trail[start:]]
        if not any(isinstance(event, Proviso | Unchecked) for event in events):
            return Grounds(labels(events, claim.premises))
    if not any(isinstance(part, Rel) for part in subterms(claim.statement)):
        return None
    found = prove(claim, work=_WORK, show_proof=False)
    return Grounds(found.uses, provisos(claim, found.conditions)) if found.verdict is Verdict.PROVED else None
