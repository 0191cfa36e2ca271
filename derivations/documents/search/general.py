"""The facts that a step needs at more than one value: a recurrence, and an inequality for all arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.documents.context.facts import Fact, Facts
from derivations.terms.build import TRUE, num, sub
from derivations.terms.nodes import Big, Call, ForAll, Num, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension
from derivations.terms.traverse import families, family, free_symbols, sort_key, subterms

_FIRST_INDICES = range(3)
_MOST_BOUNDS = 6


def _members(term: Term) -> list[Sym]:
    return [part for part in subterms(term) if isinstance(part, Sym) and len(part.indices) == 1]


def _latest(statement: Term) -> Sym | None:
    """The latest of several members of one sequence, a fixed number of steps apart."""
    moving = [
        member for member in _members(statement) if len(free_symbols(member) & free_symbols(statement)) == 1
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


def _for_all_arguments(fact: Fact) -> Iterator[Fact]:
    arguments = {arg for part in subterms(fact.statement) if isinstance(part, Call) for arg in part.args}
    variables = [var for var in free_symbols(fact.statement) if var.name in fact.general and var in arguments]
    if variables and not fact.sides:
        yield replace(fact, statement=ForAll(tuple(sorted(variables, key=sort_key)), TRUE, fact.statement))


def _with_first_terms(fact: Fact, facts: Facts, step: Term) -> Iterator[Fact]:
    """A recurrence, from its first terms on. A step between neighbours needs no more than an instance."""
    if not (latest := _latest(fact.statement)) or family(latest) not in families(step):
        return
    (counter,) = free_symbols(latest) & free_symbols(fact.statement)
    firsts = (latest.but(indices=(num(index),)) for index in _FIRST_INDICES)
    given = {first: use[1] for first in firsts if (use := facts.definition_of(first))}
    own = [member for member in _members(step) if family(member) == family(latest)]
    is_far = len(own) == 1 or any(isinstance(member.indices[0], Num) for member in own)
    if counter.name in fact.fixed or not (is_far or any(isinstance(part, Big) for part in subterms(step))):
        return
    where = Rel(">", *latest.indices, *list(given)[-1].indices) if given else TRUE
    widened = [f"{fact.citation} holds for each ${latex(counter)}$"] * (counter.name in fact.narrowed)
    law = ForAll((counter,), where, fact.statement)
    yield replace(fact, statement=law, conditions=(*fact.conditions, *widened))
    yield from given.values()
    start = next(iter(given)).indices[0] if given else num(0)
    sizes = {var for part in subterms(step) if isinstance(part, Big) for var in free_symbols(part.domain)}
    for index in (member.indices[0] for member in own if free_symbols(member) & free_symbols(step) - sizes):
        yield Fact(later := Rel(">=", index, start), f"${latex(later)}$")


def general_laws(candidates: Sequence[Fact], facts: Facts, step: Term) -> list[Fact]:
    """Those of the candidates, said for all values, with the bounds on their letters."""
    found: dict[Term, Fact] = {}
    for fact in (fact for fact in candidates if isinstance(fact.statement, Rel) and not fact.is_identity):
        if not found or not fact.sides:
            found |= {
                law.statement: law
                for law in (*_for_all_arguments(fact), *_with_first_terms(fact, facts, step))
            }
    present = families(step).union(*map(families, found))
    bounds = (f for f in facts.bounds_on(present) if families(f.statement) <= present)
    plain = [fact for fact in bounds if not _latest(fact.statement) and not any(_for_all_arguments(fact))]
    return [*found.values(), *plain[:_MOST_BOUNDS]] if found else []
