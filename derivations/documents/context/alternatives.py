"""The custom that the cases which a step adds up are all that there are."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from derivations.documents.context.facts import Fact
from derivations.terms.applications import Probability
from derivations.terms.build import MINUS_ONE, ONE, TRUE, ZERO
from derivations.terms.fields.probability import Conditional, condition_of
from derivations.terms.nodes import Big, Finite, Member, Rel, Sort, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import subterms


def _two_valued(parts: Sequence[Term], barred: Container[str]) -> Iterator[Fact]:
    """The y of p(x | y = 0) and p(x | y = 1). Of P(y = 0) + P(y = 1) = 1 it would be the claim itself."""
    values: dict[Term, set[Term]] = defaultdict(set)
    beside: dict[Term, set[Term]] = defaultdict(set)
    for law in (part for part in parts if isinstance(part, Probability)):
        for phrase in (phrase for phrase in (*law.events, *law.given) if phrase.relation == "="):
            variable, value = phrase.terms
            values[variable].add(value)
            beside[variable].update(value for other in law.events if other != phrase)
    # The I of E[X | I = 0] P(I = 0) + E[X | I = 1] P(I = 1).
    for mean in (part for part in parts if isinstance(part, Conditional)):
        match condition_of(mean.event):
            case Rel("=", variable, value):
                values[variable].add(value)
                beside[variable].add(value)
    for variable, own in values.items():
        if isinstance(variable, Sym) and variable.name not in barred and own == beside[variable]:
            for pair in (pair for pair in ((ZERO, ONE), (MINUS_ONE, ONE)) if own == set(pair)):
                yield Fact(member := Member(variable, Finite(pair)), f"${latex(member)}$")


def _partitions(parts: Sequence[Term], barred: Container[str]) -> Iterator[Fact]:
    """The B_i of Σ P(A | B_i) P(B_i)."""
    for total in (
        part for part in parts if isinstance(part, Big) and part.op == "sum" and part.where is TRUE
    ):
        for mean in subterms(total.body):
            match mean:
                case Conditional("E", _, Sym(name, (index,), _, Sort.EVENT) as event) if index is total.var:
                    if name not in barred:
                        words = f"exactly one of the ${latex(event)}$ occurs"
                        yield Fact(Rel("=", total.but(body=event), ONE), words)


def exhaustive(sides: Sequence[Term], barred: Container[str]) -> list[Fact]:
    """`barred` are the letters whose values the page gives."""
    parts = [part for side in sides for part in subterms(side)]
    if not any(isinstance(part, Probability | Conditional) for part in parts):
        return []
    found = (*_two_valued(parts, barred), *_partitions(parts, barred))
    return [*{fact.statement: fact for fact in found}.values()]
