"""What the moves may know of a step: its premises, and its two ends."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from derivations.kernel.core.randomness import random_families, variables
from derivations.terms.build import MINUS_ONE, ONE, TWO, ZERO, conjuncts, fn, unquantified
from derivations.terms.claim import Premise
from derivations.terms.definitions import DefinitionTable
from derivations.terms.nodes import (
    Big,
    Call,
    Define,
    Finite,
    ForAll,
    Measure,
    Member,
    Pow,
    Property,
    Rel,
    Sym,
    Term,
)
from derivations.terms.traverse import bound_by, families, substitute, subterms

Kind = TypeVar("Kind", bound=Term)
_DUMMIES = "jklmrstuvw"


class Law(NamedTuple):
    """A premise that compares two sides, for all values of `vars`. `cites` is empty for a convention."""

    vars: tuple[Sym, ...]
    statement: Rel
    cites: tuple[str, ...]
    is_definition: bool


def _laws(statement: Term, cites: tuple[str, ...], general: tuple[Sym, ...] = ()) -> Iterator[Law]:
    for part in conjuncts(statement):
        if isinstance(part, ForAll):
            yield from _laws(part.body, cites, general + part.vars)
        elif isinstance(part, Define):
            own = tuple(dict.fromkeys(general + bound_by(part)))
            yield Law(own, Rel("=", part.name, part.value), cites, True)
        elif isinstance(part, Rel):
            yield Law(general, part, cites, False)
        elif isinstance(part, Member) and isinstance(part.set, Finite):
            if set(part.set.items) in ({ONE, MINUS_ONE}, {ZERO, ONE}):
                square = part.element if ZERO in part.set.items else ONE
                yield Law(general, Rel("=", Pow(part.element, TWO), square), cites, False)
        elif isinstance(part, Property) and part.name in ("positive definite", "positive semidefinite"):
            yield Law(general, Rel("=", fn("transpose", *part.args), *part.args), cites, False)


def citation(premise: Premise) -> tuple[str, ...]:
    return () if premise.implicit or not premise.label else (premise.label,)


def laws_of(premise: Premise) -> Iterator[Law]:
    return _laws(premise.statement, citation(premise))


class Setting:
    """`premises` are all that hold, and `used` those that the proof of the step needs."""

    def __init__(
        self, premises: tuple[Premise, ...], used: tuple[Premise, ...], ends: tuple[Term, Term]
    ) -> None:
        self.premises, self.used, self.ends = premises, used, ends
        self.laws = [law for premise in used for law in laws_of(premise)]
        self.random = random_families(premise.statement for premise in premises)
        self.definitions = DefinitionTable()
        for premise in premises:
            if isinstance(definition := unquantified(premise.statement), Define):
                self.definitions.enter(definition)

    @cached_property
    def _parts(self) -> list[Term]:
        wholes = (*self.ends, *(law.statement for law in self.laws))
        return list(dict.fromkeys(part for whole in wholes for part in subterms(whole)))

    def seen(self, kind: type[Kind]) -> list[Kind]:
        """The subterms of one kind in the step and its premises. They show where a move should lead."""
        return [part for part in self._parts if isinstance(part, kind)]

    def stating(self, kind: type[Kind]) -> Iterator[tuple[Kind, tuple[str, ...]]]:
        """The premises of one kind, without their quantifiers, and how each is cited."""
        for premise in self.used:
            for part in conjuncts(unquantified(premise.statement)):
                if isinstance(part, kind):
                    yield part, citation(premise)

    @cached_property
    def independence(self) -> tuple[str, ...] | None:
        """The citations of the premises on independence, or None if there are none."""
        found = [cites for fact, cites in self.stating(Property) if fact.is_independence]
        return tuple(dict.fromkeys(label for cites in found for label in cites)) if found else None

    def is_random(self, term: Term, law: Measure | None = None) -> bool:
        return bool(variables(self.random, self.definitions.written_out(term), law))

    def depends(self, term: Term, on: Term) -> bool:
        """Whether `term` holds the variable `on`, or another entry of it, be it behind a definition."""
        names = [part.name for part in subterms(on) if isinstance(part, Sym | Call)][:1]
        held = families(term) | families(self.definitions.written_out(term))
        return any(name in names for name, _ in held)

    def new_dummy(self, like: Sym, beside: Term) -> Sym:
        """A letter that the step does not use freely, and that `beside` does not use at all."""
        taken = {name for whole in self.ends for name, _ in families(whole)}
        taken |= {part.name for part in subterms(beside) if isinstance(part, Sym)}
        letters = (*_DUMMIES * (like.name in "i" + _DUMMIES), *(like.name + "'" * n for n in range(1, 30)))
        return like.but(name=next(letter for letter in letters if letter not in taken))

    def with_new_dummy(self, term: Big, beside: Term) -> Big:
        var = self.new_dummy(term.var, beside)
        where, body = (substitute(part, {term.var: var}) for part in (term.where, term.body))
        return term.but(var=var, where=where, body=body)
