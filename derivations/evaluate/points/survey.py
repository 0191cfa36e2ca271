"""What can be read off a claim before any number is drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from derivations.evaluate import hooks
from derivations.evaluate.points.unknowns import Unknown
from derivations.terms.build import INFINITY, TRUE, all_of, conjuncts, is_fn, is_integer
from derivations.terms.claim import Premise
from derivations.terms.nodes import (
    Big,
    Call,
    Const,
    Define,
    Entry,
    Fn,
    ForAll,
    Limit,
    Num,
    Property,
    Rel,
    Sym,
    Term,
)
from derivations.terms.traverse import Family, bound_by, children, families, family, free_symbols, subterms


@dataclass(frozen=True)
class Fact:
    """One conjunct of a premise, with its quantifier taken off."""

    body: Term
    label: str
    variables: tuple[Sym, ...] = ()
    where: Term = TRUE

    @property
    def statement(self) -> Term:
        return ForAll(self.variables, self.where, self.body) if self.variables else self.body

    def is_real(self, variable: Sym) -> bool:
        return is_integer(variable) not in conjuncts(self.where)


def _facts(
    statement: Term, label: str, variables: tuple[Sym, ...] = (), where: Term = TRUE
) -> Iterator[Fact]:
    for part in conjuncts(statement):
        if isinstance(part, ForAll):
            yield from _facts(part.body, label, variables + part.vars, all_of(where, part.where))
        elif restated := hooks.restates.first(part, part):
            yield from _facts(restated, label, variables, where)
        else:
            yield Fact(part, label, variables, where)


def _as_equation(definition: Define) -> Term:
    parameters = bound_by(definition)
    whole = map(is_integer, parameters if isinstance(definition.name, Sym) else ())
    equation = Rel("=", definition.name, definition.value)
    return ForAll(parameters, all_of(*whole), equation) if parameters else equation


def is_average(term: Term) -> bool:
    return bool(hooks.averages.first(term, term))


def _is_about_chance(statement: Term) -> bool:
    return isinstance(statement, Property) and statement.makes_random


def is_infinite(domain: Term) -> bool:
    return INFINITY in subterms(domain) or isinstance(domain, Const)


def atoms_in(term: Term) -> list[Sym | Call]:
    return [part for part in subterms(term) if isinstance(part, Sym | Call)]


class Survey:
    """The unknowns of some terms and premises, in the order of their appearance."""

    def __init__(self, terms: Sequence[Term], premises: Sequence[Premise]) -> None:
        self.unknowns: dict[Family, Unknown] = {}
        self.facts: list[Fact] = []
        self.constants: dict[Fraction, None] = {}
        self.analytic: list[Big | Limit] = []
        self.stepped: set[Big] = set()  # the integrals whose unknown functions are step functions
        self.guaranteed: set[Fact] = set()  # the premises that hold by construction, and are not checked
        self.notes: dict[Any, Any] = {}  # what a twin keeps about the claim, under a key of its own
        self.recurrent = False  # whether a premise links an array's entries without end
        self.doubt = ""  # why a disagreement would not be a counterexample
        stated = [fact for premise in premises for fact in _facts(premise.statement, premise.label)]
        whole = Fn(
            "", (*terms, *(premise.statement for premise in premises), *(fact.statement for fact in stated))
        )
        everything = [*subterms(whole)]
        self._free = families(whole)
        self._bound = {family(variable) for part in everything for variable in bound_by(part)}
        for part in everything:
            if isinstance(part, Sym | Call):
                self.unknown(part)
        # Where nothing is averaged, constants will do for random variables. They are independent, too.
        has_average = any(map(is_average, everything))
        for fact in stated:
            if has_average or not _is_about_chance(fact.body):
                self._record(fact)
        for part in everything:
            self._classify(part)
        for fact in self.facts:
            self._find_size(fact.body)
        self.terms = [*terms, *(fact.body for fact in self.facts)]

    def unknown(self, atom: Sym | Call) -> Unknown:
        if (found := self.unknowns.get(name := family(atom))) is None:
            found = self.unknowns[name] = Unknown(atom)
        return found

    def reach(self, term: Term) -> list[Unknown]:
        """The unknowns that `term` depends on, also through definitions."""
        found = dict.fromkeys(self._named(term))
        pending = [*found]
        while pending:
            unknown = pending.pop()
            if unknown.meaning:
                own = unknown.parameters
                fresh = [
                    new for new in self._named(unknown.meaning) if new not in found and new.atom not in own
                ]
                found.update(dict.fromkeys(fresh))
                pending += fresh
        return [*found]

    def is_closed(self, term: Term) -> bool:
        """Whether `term` means the same wherever it stands."""
        return self._bound.isdisjoint(map(family, free_symbols(term)))

    def _named(self, term: Term) -> list[Unknown]:
        return [self.unknowns[name] for name in sorted(families(term)) if name in self.unknowns]

    def unfolded(self, term: Term) -> Iterator[Term]:
        """The subterms of `term` and of the definitions that it uses."""
        values = [unknown.meaning for unknown in self.reach(term) if unknown.meaning]
        return subterms(Fn("", (term, *values)))

    def _record(self, fact: Fact) -> None:
        match fact.body:
            case Define(name, value):
                unknown = self.unknown(name)
                inner = [other for other in self.reach(value) if other.atom not in bound_by(fact.body)]
                if unknown.definition is None and unknown not in inner and not getattr(name, "orders", ()):
                    unknown.definition = fact.body
                elif unknown.definition is not fact.body:
                    self.facts += _facts(_as_equation(fact.body), fact.label)
            case Property("random", args):
                for arg in args:
                    self.mark(arg.matrix if isinstance(arg, Entry) else arg, "random", deep=False)
            case _:
                self.facts.append(fact)

    def mark(self, term: Term, trait: str, deep: bool = True) -> None:
        """Give a trait to the unknowns that `term` is made of, if `deep` also through definitions."""
        if isinstance(term, Sym | Call):
            unknown = self.unknown(term)
            if trait not in unknown.traits:
                unknown.traits.add(trait)
                if deep and unknown.definition:
                    self.mark(unknown.definition.value, trait)
        elif not isinstance(term, Big | Entry) and not is_fn(term, "size", "floor", "ceil"):
            for child in children(term):
                self.mark(child, trait)

    def _classify(self, term: Term) -> None:
        for size in getattr(term, "shape", None) or ():
            self.mark(size, "size")
        match term:
            case Num(value):
                self.constants[abs(value)] = None
            case Sym(_, indices):
                for index in indices:
                    self.mark(index, "index")
            case Entry(_, row, column) | Fn("delta", (row, column)):
                self.mark(row, "index")
                self.mark(column, "index")
        for handler in hooks.surveys.of(term):
            handler(self, term)

    def _find_size(self, fact: Term) -> None:
        """In i ≤ n, n is a size even if no sum runs up to it."""
        match fact:
            case Rel("<" | "<=", Sym() as index, Sym(_, ()) as bound):
                if "index" in self.unknown(index).traits and "index" not in self.unknown(bound).traits:
                    self.mark(bound, "size")

    def axes(self) -> list[Unknown]:
        """The sizes that a sweep may set: the free upper bounds and dimensions, and the unknown sets."""
        return [
            unknown
            for name, unknown in self.unknowns.items()
            if not unknown.definition
            and ("set" in unknown.traits or "size" in unknown.traits)
            and (name not in self._bound or name in self._free)
        ]
