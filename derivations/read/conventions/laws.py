"""What a claim about named laws leaves unsaid."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from derivations.read.context import Context
from derivations.terms.applications import Density, Phrase, Probability
from derivations.terms.build import all_of, conjuncts, mul, unquantified
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.laws import Distributed, Law
from derivations.terms.fields.probability import CONDITIONALLY_INDEPENDENT
from derivations.terms.nodes import Define, Property, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.sorts import Sorts
from derivations.terms.traverse import Family, families, family, map_children, subterms


def _letters(phrases: Sequence[Phrase]) -> list[Term] | None:
    return [phrase.terms[0] for phrase in phrases] if all(p.relation == "" for p in phrases) else None


def density_of(law: Law, point: Term) -> Density:
    places = ",".join(f"#{place}" for place in range(2, len(law.parameters) + 2))
    name = f"{latex(law.but(parameters=())).removesuffix('()')}(#1;{places})"
    return Density(name, (point, *law.parameters)).but(law=law.name, is_certain=True)


class StatedLaws:
    """What p(x), p(x | θ) and f_X(x) are, where the premises give the variables their laws."""

    def __init__(self, premises: Sequence[Premise]) -> None:
        facts = (part for premise in premises for part in conjuncts(premise.statement))
        self.laws = {fact.variable: fact.law for fact in facts if isinstance(fact, Distributed)}

    def _parents(self, variable: Term) -> set[Term]:
        return self.laws.keys() & set(subterms(self.laws[variable]))

    def _of_call(self, call: Probability) -> Term | None:
        events, given = _letters(call.events), _letters(call.given)
        if not events or events[1:] or given is None or call.parameters or any(call.orders):
            return None
        label = call.parts.label
        variable = next((own for own in self.laws if latex(own) == label), None) if label else events[0]
        if variable is None or variable not in self.laws or call.parts.letter not in ("p", "f"):
            return None
        law = self.laws[variable]
        is_own = self._parents(variable) <= set(given) <= set(subterms(law))
        return density_of(law, events[0]) if is_own else None

    def written_out(self, term: Term) -> Term:
        if not self.laws:
            return term
        return (isinstance(term, Probability) and self._of_call(term)) or map_children(term, self.written_out)

    def in_proportion(self, term: Term, variable: Sym) -> Term:
        """As a function of θ, the posterior p(θ | x) is proportional to p(θ) p(x | θ)."""
        if not isinstance(term, Probability) or term.parts.label or variable not in self.laws:
            return term
        given = _letters(term.given) or []
        if _letters(term.events) != [variable] or len(given) != 1 or given[0] not in self.laws:
            return term
        if self._parents(variable) or self._parents(given[0]) != {variable}:
            return term
        return mul(*(density_of(self.laws[own], own) for own in (variable, *given)))


def as_bounds(premise: Premise) -> Premise:
    """Of each law, only the ranges of its variable and of its parameters."""
    parts = [
        all_of(*part.law.requirements, part.law.contains(part.variable))
        if isinstance(part, Distributed)
        else part
        for part in conjuncts(premise.statement)
        if not (isinstance(part, Property) and part.name == "random")
    ]
    return replace(premise, statement=all_of(*parts))


def _sources(term: Term, claim: Claim) -> frozenset[Family]:
    """The letters of `term`, with those of their definitions."""
    found = families(term)
    definitions = [own for p in claim.premises if isinstance(own := unquantified(p.statement), Define)]
    for _ in definitions:
        found = found.union(*(families(own.value) for own in definitions if family(own.name) in found))
    return found


def _shares_a_parent(fact: Term, parents: Mapping[Family, frozenset[Family]]) -> bool:
    """Whether it calls variables independent whose laws have a random parameter in common."""
    if not isinstance(fact, Property) or not fact.is_independence or fact.name == CONDITIONALLY_INDEPENDENT:
        return False
    own = [parents.get(family(arg), frozenset()) for arg in fact.args if isinstance(arg, Sym)]
    return any(own) if fact.is_of_entries else any(first & second for first, second in combinations(own, 2))


def with_fixed_laws(claim: Claim, context: Context) -> Claim:
    """A law with a random parameter holds given that parameter. Only a claim about scalars uses that."""
    laws = {p: own.law for p in claim.premises if isinstance(own := unquantified(p.statement), Distributed)}
    if not laws:
        return claim
    random = Sorts(premise.statement for premise in claim.premises).random
    loose = [
        premise
        for premise, law in laws.items()
        if not random.isdisjoint(families(law)) and (law.is_multivariate or not context.premises_are_complete)
    ]
    notes = [f"the law ${latex(laws[premise])}$ has a random parameter, and is not used" for premise in loose]
    parents = {
        family(own.variable): random & _sources(own.law, claim)
        for own in (unquantified(premise.statement) for premise in laws)
        if isinstance(own, Distributed) and isinstance(own.variable, Sym)
    }
    if tied := [p for p in claim.premises if _shares_a_parent(unquantified(p.statement), parents)]:
        notes.append("variables that share a random parameter may be meant to be independent only given it")
    stated = [unquantified(premise.statement) for premise in laws if premise not in loose]
    implied = {moment for own in stated if isinstance(own, Distributed) for moment in own.moments}
    dropped = [*loose, *tied]
    kept = tuple(p for p in claim.premises if p not in dropped and unquantified(p.statement) not in implied)
    return replace(claim, premises=kept, notes=(*claim.notes, *notes))
