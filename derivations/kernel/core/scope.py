"""What is known at one place in a goal, and the normal form of a term there."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from derivations.errors import UnsupportedError
from derivations.kernel.core.dummies import dummy, number_of
from derivations.kernel.core.hooks import TrustedHook, kind_of
from derivations.kernel.core.linear import Row
from derivations.kernel.core.polynomials import Poly, atoms_of, term_of
from derivations.kernel.core.randomness import applied, variables
from derivations.kernel.core.record import Doubt, Event, Meter
from derivations.terms.build import INTEGERS, TRUE, ZERO, all_of, is_integer
from derivations.terms.nodes import Call, ForAll, Rel, Sym, Term
from derivations.terms.traverse import Family, free_symbols

F = TypeVar("F", bound=Callable[..., Any])
Binders = tuple[tuple[Sym, Term], ...]
"""Bound variables with their domains."""


class Style(NamedTuple):
    """Choices among normal forms. Each is sound, so a tactic may pick any."""

    first: int = 1  # sums and products start here,
    trim: int = 0  # and stop this far short of their size
    axes: tuple[Term, ...] = ()  # sums up to these sizes are split into order chambers,
    marks: tuple[Term, ...] = ()  # and at these indices
    entries: bool = False  # traces and inner products become sums
    closed_forms: bool = False  # the table of sums and integrals applies
    aligned: bool = False  # every series starts at `first`
    descending: bool = False  # an equation between permuted products is used the other way
    angle_parts: int = 1  # angles are counted in this many parts
    switches: tuple[str, ...] = ()  # further choices, each named by its theory in words fit to show


class Fact(NamedTuple):
    """`content` holds for all `vars` that satisfy `where`, on the strength of `sources`."""

    vars: tuple[Sym, ...]
    where: Term
    content: Any
    sources: tuple[Event, ...]


class Quantifier(NamedTuple):
    """Where a statement is being assumed: for all `vars` that satisfy `where`, which `inner` knows."""

    inner: Scope
    vars: tuple[Sym, ...]
    where: Term
    sources: tuple[Event, ...]
    start: int

    def fact(self, content: object) -> Fact:
        """It rests on whatever was used since `start` to bring the statement to normal form."""
        sources = tuple(dict.fromkeys((*self.sources, *self.inner.trail[self.start :])))
        return Fact(self.vars, self.where, content, sources)

    @property
    def is_plain(self) -> bool:
        return not self.vars and self.where is TRUE


lowers: TrustedHook[Callable[[Scope, Any], Poly | None]] = TrustedHook("Normal form")
"""By kind: the normal form of a term."""


def remembered(function: F) -> F:
    """Cache a function of a scope in that scope, along with the events that it recorded."""

    @wraps(function)
    def lookup(scope: Scope, *args: Any) -> Any:
        key, trail = (function, *args), scope.trail
        if (hit := scope.memory.get(key)) is not None:
            trail.extend(hit[1])
            return hit[0]
        scope.meter.spend()
        start = len(trail)
        value = function(scope, *args)
        events: tuple[Event, ...] = ()
        if len(trail) > start:
            trail[start:] = events = tuple(dict.fromkeys(trail[start:]))
        scope.memory[key] = value, events
        return value

    return lookup  # type: ignore[return-value]


class Scope:
    """Collections of facts are replaced, never changed in place, since a child shares its parent's."""

    def __init__(self, style: Style, meter: Meter) -> None:
        self.style, self.meter = style, meter
        self.trail: list[Event] = []
        self.memory: dict[tuple[Any, ...], tuple[Any, tuple[Event, ...]]] = {}
        self.asking: set[Term] = set()
        self.parent: Scope | None = None
        self.binders: Binders = ()
        self.own: frozenset[Sym] = frozenset()
        self.guards: tuple[Term, ...] = ()
        self.depth = 0
        self.absurd: tuple[Event, ...] | None = None
        self.redundant: set[Term] = set()  # hypotheses that taught nothing new, the first time
        self.rows: tuple[Row, ...] = ()
        self.nonzero: dict[Term, tuple[Event, ...]] = {}
        self.signs: tuple[Fact, ...] = ()
        self.statements: tuple[Fact, ...] = ()
        self.integers: dict[Term, tuple[Event, ...]] = {}
        self.random: frozenset[Family] = frozenset()
        self.atom_rules: dict[Any, tuple[Fact, ...]] = {}
        self.monomial_rules: tuple[Fact, ...] = ()
        self.word_rules: dict[Any, tuple[Fact, ...]] = {}

    @property
    def knowledge(self) -> tuple[object, ...]:
        collections = self.rows, self.nonzero, self.signs, self.statements, self.integers
        return (*collections, self.atom_rules, self.monomial_rules, self.word_rules)

    def child(self, binders: Binders, guards: tuple[Term, ...]) -> Scope:
        inner = Scope.__new__(Scope)  # `copy.copy` takes several times as long
        inner.__dict__.update(self.__dict__)
        inner.parent, inner.binders, inner.guards = self, binders, guards
        inner.own, inner.memory = frozenset(var for var, _ in binders), {}
        inner.depth = self.next_number(binders)
        return inner

    def next_number(self, binders: Binders = ()) -> int:
        return max([self.depth, *(number_of(var) + 1 for var, _ in binders)])

    def fresh(self, count: int = 1, beside: Binders = ()) -> tuple[Sym, ...]:
        start = self.next_number(beside)
        return tuple(dummy(start + step) for step in range(count))

    def fresh_like(self, var: Sym, beside: Binders = ()) -> Sym:
        """A new dummy with the shape of `var`, which may run over a set of vectors."""
        return dummy(self.next_number(beside), var.shape)

    def normal(self, term: Term) -> Poly:
        """The normal form of `term`, equal to it wherever it is defined."""
        if self.parent is None:
            return _normal(self, term)
        scope, free = self, free_symbols(term)
        while scope.parent is not None and scope.own.isdisjoint(free):
            scope = scope.parent
        return _normal(scope, term)

    def tidy(self, term: Term) -> Term:
        return term_of(self.normal(term))

    def is_random(self, term: Term) -> bool:
        return bool(variables(self.random, term))

    def applied(self, term: Term, values: Mapping[Sym, Term]) -> Poly:
        """The normal form of an instance of `term`."""
        return self.normal(applied(self.random, term, values))

    def doubt(self, statement: Term, customary: bool = False) -> None:
        scope = self
        while scope.parent is not None:
            if not scope.own.isdisjoint(free_symbols(statement)):
                integers = [is_integer(var) for var, domain in scope.binders if domain is INTEGERS]
                where = all_of(TRUE, *integers, *scope.guards)
                statement = ForAll(tuple(var for var, _ in scope.binders), where, statement)
            scope = scope.parent
        self.trail.append(Doubt(statement, customary))

    def doubt_signs(self, poly: Poly) -> None:
        """Note that it would help if the plain factors in `poly` were positive."""
        for atom in atoms_of(poly):
            if isinstance(atom, Sym):
                self.doubt(Rel(">", atom, ZERO), customary=True)


@remembered
def _normal(scope: Scope, term: Term) -> Poly:
    for lower in lowers.of(kind_of(term)):
        if (poly := lower(scope, term)) is not None:
            return poly
    if isinstance(term, Call):  # a density, say, that no theory knows
        return lowers.first(Call, scope, term)
    raise UnsupportedError("a set or a statement stands where a value is needed")
