"""The sort of a term: what its symbols are by themselves, and what the premises add."""

from collections.abc import Iterable, Iterator

from derivations.terms.build import INTEGERS, conjuncts, unquantified
from derivations.terms.nodes import Call, Entry, Member, Num, Property, Sort, Sym, Term
from derivations.terms.shapes import shape_of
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
    """What some statements declare. To be an integer or to be random is a fact, so it has a scope."""

    def __init__(self, statements: Iterable[Term]) -> None:
        facts = [part for statement in statements for part in conjuncts(unquantified(statement))]
        self.integers = frozenset(f.element for f in facts if isinstance(f, Member) and f.set is INTEGERS)
        declared = (arg for f in facts if isinstance(f, Property) and f.makes_random for arg in f.args)
        self.random = frozenset(key for arg in declared for key in _named(arg))

    def of(self, term: Term) -> Sort:
        """The most telling sort of a symbol or a number: a random matrix is `RANDOM`."""
        if not self.random.isdisjoint(_named(term)):
            return Sort.RANDOM
        if shape_of(term):
            return Sort.MATRIX
        if term in self.integers or (isinstance(term, Num) and term.value.denominator == 1):
            return Sort.INTEGER
        if isinstance(term, Sym | Call):
            return Sort.FUNCTION if isinstance(term, Call) and term.sort is Sort.REAL else term.sort
        return Sort.COMPLEX if Sort.COMPLEX in own_sorts(term) else Sort.REAL
