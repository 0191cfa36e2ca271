"""The definitions among a formula's premises."""

from collections.abc import Iterable

from derivations.arrays.entries import new_index
from derivations.errors import UnsupportedError
from derivations.terms.build import unquantified
from derivations.terms.claim import Premise
from derivations.terms.nodes import Big, Call, Define, Sym, Table, Term
from derivations.terms.traverse import (
    Family,
    bound_by,
    children,
    families,
    family,
    map_children,
    map_scopes,
    substitute,
)


def with_new_dummies(term: Term) -> Term:
    """Rename the dummies of a sum or table, which must not capture the letters of a definition under it."""
    if not (isinstance(term, Table) or (isinstance(term, Big) and term.op != "integral")):
        return term
    dummies = {var: new_index() for var in bound_by(term)}
    return map_scopes(term, lambda outside: outside, lambda scoped: substitute(scoped, dummies))


class Definitions:
    def __init__(self, premises: Iterable[Premise]) -> None:
        bodies = [unquantified(premise.statement) for premise in premises]
        self._by_family = {family(body.name): body for body in bodies if isinstance(body, Define)}
        for name in self._by_family:
            if name in self._needs(name, set()):
                raise UnsupportedError(f"${name[0]}$ is defined in terms of itself")

    def _needs(self, name: Family, found: set[Family]) -> set[Family]:
        definition = self._by_family[name]
        parameters = set(map(family, bound_by(definition)))
        for used in families(definition.value) & self._by_family.keys() - parameters - found:
            found.add(used)
            self._needs(used, found)
        return found

    def expanded(self, term: Term) -> Term:
        """`term` with every definition written out."""
        meaning = self.unfolded(term)
        return self.expanded(meaning) if meaning else map_children(with_new_dummies(term), self.expanded)

    def unfolded(self, term: Term) -> Term | None:
        """What `term` stands for, if it is a defined symbol, entry or call."""
        if not isinstance(term, Sym | Call) or not (definition := self._by_family.get(family(term))):
            return None
        if isinstance(term, Call) and any(term.orders):
            return None
        return substitute(definition.value, dict(zip(bound_by(definition), children(term), strict=True)))
