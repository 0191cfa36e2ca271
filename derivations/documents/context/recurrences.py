"""Recurrences, and the values of the counter for which a page states them."""

from dataclasses import replace

from derivations.documents.context.facts import Fact, Facts
from derivations.terms.build import sub
from derivations.terms.nodes import Num, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension
from derivations.terms.traverse import families, family, free_symbols, subterms


def members(term: Term) -> list[Sym]:
    return [part for part in subterms(term) if isinstance(part, Sym) and len(part.indices) == 1]


def latest_member(statement: Term) -> Sym | None:
    """The latest of several members of one sequence, a fixed number of steps apart."""
    moving = [
        member for member in members(statement) if len(free_symbols(member) & free_symbols(statement)) == 1
    ]
    for member in moving:
        gaps = [
            dimension(sub(*member.indices, *other.indices))
            for other in moving
            if family(other) == family(member)
        ]
        if len(gaps) > 1 and all(isinstance(gap, Num) and gap.value >= 0 for gap in gaps):
            return member
    return None


def with_start(fact: Fact, facts: Facts) -> Fact:
    """A recurrence with the bounds of its own sentence. Any other restriction becomes a condition."""
    if not fact.chain or not (latest := latest_member(fact.statement)):
        return fact
    (counter,) = free_symbols(latest) & free_symbols(fact.statement)
    start = tuple(
        bound.statement
        for bound in facts.bounds_on(families(counter))
        if isinstance(bound.statement, Rel) and families(bound.statement) == families(counter)
        if bound.chain and bound.chain.setting.sentence == fact.chain.setting.sentence
    )
    if not start and counter.name in fact.narrowed:
        widened = f"{fact.citation} holds for the values of ${latex(counter)}$ here"
        return replace(fact, conditions=(*fact.conditions, widened))
    return replace(fact, start=start)
