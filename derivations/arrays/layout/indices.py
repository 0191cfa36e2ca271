"""Indices that nothing can capture."""

from itertools import count

from derivations.terms.definitions import has_dummies
from derivations.terms.nodes import Sym, Term
from derivations.terms.traverse import bound_by, map_scopes, substitute

_serial = count()


def new_index() -> Sym:
    """An index that no formula can spell."""
    return Sym(f"\0{next(_serial)}")


def with_new_dummies(term: Term) -> Term:
    """The same sum or table, with dummies that differ from every other letter, free or bound."""
    if not has_dummies(term):
        return term
    dummies = {var: new_index() for var in bound_by(term)}
    return map_scopes(term, lambda outside: outside, lambda scoped: substitute(scoped, dummies))
