"""A fact that is said of some pairs of subscripts, as by "for i ≠ j", holds at just those."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.documents.context.facts import Fact
from derivations.read.conventions.completion import subscripts
from derivations.terms.build import all_of
from derivations.terms.nodes import ForAll, Rel, Term
from derivations.terms.traverse import families, free_symbols


def guarded(fact: Fact, ties: Sequence[Term]) -> Fact:
    """The fact under those of `ties` and of its provisos that relate its subscripts to each other."""
    indices = frozenset(subscripts(fact.statement))

    def is_guard(statement: Term | None) -> bool:
        if not isinstance(statement, Rel) or any(places for _, places in families(statement)):
            return False
        return len(free_symbols(statement)) > 1 and free_symbols(statement) <= indices

    needed = [p for p in fact.provisos if p.condition.kind != "defined" and is_guard(p.statement)]
    guards = dict.fromkeys([*filter(is_guard, ties), *(p.statement for p in needed if p.statement)])
    if not guards:
        return fact
    return replace(
        fact,
        statement=ForAll((), all_of(*guards), fact.statement),
        provisos=tuple(proviso for proviso in fact.provisos if proviso not in needed),
        narrowed=fact.narrowed - {letter.name for guard in guards for letter in free_symbols(guard)},
    )
