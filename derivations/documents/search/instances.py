"""What the page says for all values of a letter, at the values that a step has."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from derivations.documents.context.equations.similarity import spelling
from derivations.documents.context.facts import Fact
from derivations.terms.build import TRUE
from derivations.terms.nodes import Call, ForAll, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import family, free_symbols, substitute, subterms

_TRIED, _KEPT = 27, 2


def _calls(*terms: Term) -> list[Call]:
    return list(dict.fromkeys(part for term in terms for part in subterms(term) if isinstance(part, Call)))


def _variables(fact: Fact) -> frozenset[Sym]:
    """The letters for which the fact holds without any restriction."""
    statement = fact.statement
    if isinstance(statement, ForAll):
        return frozenset(statement.vars if statement.where is TRUE else ())
    restricted = (free_symbols(proviso.statement) for proviso in fact.provisos if proviso.statement)
    return frozenset(s for s in free_symbols(statement) if s.name in fact.general).difference(*restricted)


def _instances(fact: Fact, calls: Sequence[Call]) -> Iterator[Term]:
    """A letter that is an argument in the fact takes each value that the step has in that place."""
    variables, values = _variables(fact), defaultdict[Sym, list[Term]](list)
    for ours, theirs in product(_calls(fact.core), calls) if variables else ():
        for letter, value in (
            zip(ours.args, theirs.args, strict=True) if family(ours) == family(theirs) else ()
        ):
            if isinstance(letter, Sym) and letter in variables and shape_of(letter) == shape_of(value):
                values[letter] += [value] * (value not in values[letter])
    for choice in islice(product(*values.values()), _TRIED) if values else ():
        yield substitute(fact.core, dict(zip(values, choice, strict=True)))


def instantiated(facts: Sequence[Fact], sides: Sequence[Term]) -> Iterator[Fact]:
    """Each fact, or else its instances that have the most in common with `sides`, and the least besides."""
    calls = _calls(*sides)
    present = set(map(spelling, calls))

    def misfit(instance: Term) -> tuple[int, int]:
        own = set(map(spelling, _calls(instance)))
        return len(own - present), -len(own)

    for fact in facts:
        best = sorted(_instances(fact, calls), key=misfit)[:_KEPT]
        yield from (replace(fact, statement=instance) for instance in best) if best else [fact]
