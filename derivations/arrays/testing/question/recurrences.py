"""Equations such as m_t = β m_{t-1} + g_t as one step, in which no symbol has the subscript t."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

from derivations.arrays.layout.bounds import coefficients
from derivations.errors import UnsupportedError
from derivations.terms.build import ONE, all_of, conjuncts, unquantified
from derivations.terms.claim import Premise
from derivations.terms.nodes import Define, ForAll, Num, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import (
    Family,
    children,
    families,
    family,
    free_symbols,
    map_children,
    subterms,
)


def _offset(place: Term, counter: Sym) -> int | None:
    parts = coefficients(place)
    return int(parts.get(ONE, 0)) if parts.keys() - {ONE} == {counter} and parts[counter] == 1 else None


def _equations(statements: Sequence[Term]) -> Iterator[tuple[Sym, Term]]:
    for statement in map(unquantified, statements):
        match statement:
            case Rel("=", Sym() as left, right) | Define(Sym() as left, right):
                yield left, right


def _uses(term: Term, key: Family) -> list[Sym]:
    return [part for part in subterms(term) if isinstance(part, Sym) and family(part) == key]


def _without(symbol: Sym, slot: int) -> Sym:
    name = symbol.name if not symbol.places_its_indices else symbol.parts.letter
    return symbol.but(name=name, indices=symbol.indices[:slot] + symbol.indices[slot + 1 :])


def updated(state: Sym) -> Sym:
    """The symbol for the state after the step. The plain one is the state before it."""
    return state.but(name=f"{state.name}^{{+}}")


@dataclass(frozen=True)
class Recurrence:
    """For each family, `slots` says which subscript counts the steps.

    `newest` is how far ahead of the counter its equation is, and `earliest` the least that it is read at.
    """

    counter: Sym
    slots: dict[Family, int]
    newest: dict[Family, int]
    earliest: dict[Family, int]
    states: dict[Family, Sym]
    sequences: frozenset[Family]
    """What comes anew with each step, without its counter."""

    @property
    def first(self) -> int:
        """x_1 is the first that is computed, whether it is written x_t or x_{t+1}."""
        return 1 - min(self.newest.values())

    def one_step(self, term: Term, at_start: bool = False) -> Term:
        """A premise that does not define is about the state `at_start`."""
        if isinstance(term, ForAll):
            others = tuple(var for var in term.vars if var is not self.counter)
            guards = [part for part in conjuncts(term.where) if self.counter not in free_symbols(part)]
            body = self.one_step(term.body, at_start)
            return ForAll(others, all_of(*guards), body) if others else body
        term = map_children(term, lambda child: self.one_step(child, at_start))
        if not isinstance(term, Sym) or (key := family(term)) not in self.slots:
            return term
        place, plain = term.indices[self.slots[key]], _without(term, self.slots[key])
        offset = _offset(place, self.counter)
        lag = None if offset is None else self.newest.get(key, self.earliest.get(key, offset)) - offset
        if key in self.states and (lag == 1 or at_start):
            return plain
        if lag != 0:
            raise UnsupportedError(f"a step may use only the state just before it, and not ${latex(term)}$")
        return updated(plain) if key in self.states else plain

    def premises(self, premises: Sequence[Premise]) -> Iterator[Premise]:
        for premise in premises:
            body = unquantified(premise.statement)
            if families(body) == {family(self.counter)}:
                continue
            left = next((left for left, _ in _equations([body])), None)
            is_update = left and family(left) in self.newest and self.counter in free_symbols(left)
            if is_update:
                name, value = map(self.one_step, children(body))
                yield replace(premise, statement=Define(cast(Sym, name), value))
            else:
                yield replace(premise, statement=self.one_step(premise.statement, at_start=True))


def _looks_back(equations: Sequence[tuple[Sym, Term]]) -> Iterator[tuple[Sym, Family]]:
    """The counter and the family of each array that an equation gives, and one reads a step earlier."""
    for left, _ in equations:
        for slot, place in enumerate(left.indices):
            for counter in free_symbols(place):
                if (ahead := _offset(place, counter)) is not None:
                    uses = (use for _, right in equations for use in _uses(right, family(left)))
                    offsets = (_offset(use.indices[slot], counter) for use in uses)
                    if any(offset is not None and offset < ahead for offset in offsets):
                        yield counter, family(left)


def find_recurrence(statements: Sequence[Term]) -> Recurrence | None:
    equations = list(_equations(statements))
    if not (found := list(_looks_back(equations))):
        return None
    counter = found[0][0]
    symbols = [part for statement in statements for part in subterms(statement) if isinstance(part, Sym)]
    timed = [
        (it, k) for it in symbols for k, place in enumerate(it.indices) if counter in free_symbols(place)
    ]
    slots = {family(symbol): slot for symbol, slot in timed}
    lefts = [left for left, _ in equations if family(left) in slots]
    lefts = [left for left in lefts if not isinstance(left.indices[slots[family(left)]], Num)]
    newest = {family(left): _offset(left.indices[slots[family(left)]], counter) or 0 for left in lefts}
    keys = {key for letter, key in found if letter is counter}
    states = {family(left): _without(left, slots[family(left)]) for left in lefts if family(left) in keys}
    sequences = frozenset(family(_without(it, slot)) for it, slot in timed if family(it) not in newest)
    offsets = sorted(
        ((_offset(it.indices[slot], counter) or 0, family(it)) for it, slot in timed), reverse=True
    )
    earliest = {key: offset for offset, key in offsets}
    return Recurrence(counter, slots, newest, earliest, states, sequences)
