"""What a standing fact is filed under. A topic keeps only its latest facts, so each fact has several."""

from collections.abc import Hashable, Iterable

from derivations.documents.context.equations.patterns import quantities
from derivations.terms.nodes import Call, Num, Sym, Term
from derivations.terms.traverse import Family, children, families, per_term, subterms


@per_term
def _numbered(term: Term) -> list[Term]:
    """The entries and values at a number, such as a_7 and f(0)."""
    named = (part for part in subterms(term) if isinstance(part, Sym | Call))
    return [part for part in named if any(isinstance(place, Num) for place in children(part))]


def topics_of(statement: Term) -> list[Hashable]:
    """What is said of x alone, or of a_7, is not crowded out by all else that mentions x or a."""
    alone = [("alone", *quantities(statement))] if len(quantities(statement)) == 1 else []
    return [*families(statement), *alone, *_numbered(statement)]


def topics_in(present: frozenset[Family], terms: Iterable[Term]) -> list[Hashable]:
    alone = (("alone", quantity) for quantity in present)
    return [*present, *alone, *(entry for term in terms for entry in _numbered(term))]
