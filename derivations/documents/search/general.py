"""The facts that a step needs at more than one value: a recurrence, and an inequality for all arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.documents.context.facts import Fact, Facts
from derivations.documents.context.recurrences import latest_member, members
from derivations.terms.build import TRUE, all_of, num
from derivations.terms.nodes import Big, Call, ForAll, Num, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families, family, free_symbols, sort_key, subterms

_FIRST_INDICES = range(3)
_MOST_BOUNDS = 6


def _for_all_arguments(fact: Fact) -> Iterator[Fact]:
    arguments = {arg for part in subterms(fact.statement) if isinstance(part, Call) for arg in part.args}
    variables = [var for var in free_symbols(fact.statement) if var.name in fact.general and var in arguments]
    if variables and not fact.sides:
        yield replace(fact, statement=ForAll(tuple(sorted(variables, key=sort_key)), TRUE, fact.statement))


def _with_first_terms(fact: Fact, facts: Facts, step: Term) -> Iterator[Fact]:
    """A recurrence, from its first terms on. A step between neighbours needs no more than an instance."""
    if not (latest := latest_member(fact.statement)) or family(latest) not in families(step):
        return
    (counter,) = free_symbols(latest) & free_symbols(fact.statement)
    firsts = (latest.but(indices=(num(index),)) for index in _FIRST_INDICES)
    given = {first: use[1] for first in firsts if (use := facts.definition_of(first))}
    own = [member for member in members(step) if family(member) == family(latest)]
    is_far = len(own) == 1 or any(isinstance(member.indices[0], Num) for member in own)
    if counter.name in fact.fixed or not (is_far or any(isinstance(part, Big) for part in subterms(step))):
        return
    where = Rel(">", *latest.indices, *list(given)[-1].indices) if given else TRUE
    yield replace(fact, statement=ForAll((counter,), all_of(where, *fact.start), fact.statement))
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
    plain = [
        fact for fact in bounds if not latest_member(fact.statement) and not any(_for_all_arguments(fact))
    ]
    return [*found.values(), *plain[:_MOST_BOUNDS]] if found else []
