"""The sort of a term: what its symbols are by themselves, and what the premises add."""

from collections.abc import Iterable, Iterator

from derivations.terms.build import conjuncts, unquantified
from derivations.terms.nodes import Call, Entry, Property, Sort, Sym, Term
from derivations.terms.traverse import Family, children, family, per_term


@per_term
def own_sorts(term: Term) -> frozenset[Sort]:
    """The sorts that the symbols of `term` carry. A law of the reals asks that `COMPLEX` is not one."""
    own = frozenset([term.sort] if isinstance(term, Sym | Call) else [])
    return own.union(*map(own_sorts, children(term)))


def _named(term: Term) -> Iterator[Family]:
    """The unknowns whose values make up `term`, without their indices and arguments."""
    if isinstance(term, Sym | Call):
        yield family(term)
    else:
        for child in (term.matrix,) if isinstance(term, Entry) else children(term):
            yield from _named(child)


class Sorts:
    """What some statements declare. To be random is a fact, so it has a scope."""

    def __init__(self, statements: Iterable[Term]) -> None:
        facts = [part for statement in statements for part in conjuncts(unquantified(statement))]
        declared = (arg for f in facts if isinstance(f, Property) and f.makes_random for arg in f.args)
        self.random = frozenset(key for arg in declared for key in _named(arg))
