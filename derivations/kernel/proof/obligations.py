"""From a claim to its goals."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from derivations.errors import UnsupportedError
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.elaboration import Elaborator
from derivations.kernel.core.facts import holds
from derivations.kernel.core.hypotheses import Hypothesis, scope_of
from derivations.kernel.core.randomness import random_families
from derivations.kernel.core.record import Event, Meter, Used
from derivations.kernel.core.scope import Scope, Style
from derivations.kernel.proof.goals import Goal, Proof, Workspace, replayed, require
from derivations.terms.build import ONE, TRUE, ZERO, all_of, conjuncts, inside, is_integer, unquantified
from derivations.terms.claim import Claim
from derivations.terms.nodes import (
    Add,
    Call,
    Define,
    Derivative,
    Entry,
    ForAll,
    Mul,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import bound_by, children


class Attempt(NamedTuple):
    """A proof for each goal of a claim, under the side conditions `signs`."""

    proofs: tuple[Proof, ...]
    signs: tuple[Term, ...]


class Obligation:
    """The goals of a claim. They assume its premises, and that both sides are defined as written."""

    def __init__(self, claim: Claim, meter: Meter) -> None:
        shape_of(claim.statement)
        statements = [_bare(premise.statement) for premise in claim.premises]
        elaborator = Elaborator(statements, random_families(statements), meter)
        self.statement = elaborator.elaborated(claim.statement, is_claim=True)
        self.events: tuple[Event, ...] = tuple(dict.fromkeys(elaborator.trail))
        self.conditions = conditions(self.statement)
        self.originals = {c: None if own in statements else own for c, own in elaborator.originals.items()}
        """How the author would write a condition, or None if that is a premise."""
        given = [
            (statement, n) for n, statement in enumerate(statements) if not isinstance(statement, Define)
        ]
        given += [(_equation(definition), n) for definition, n in elaborator.others]
        hypotheses = []
        for statement, number in given:
            elaborator.trail.clear()
            try:
                unfolded = _where_defined(elaborator.elaborated(statement, is_claim=False), meter)
            except UnsupportedError:
                continue
            sources = (Used(number), *dict.fromkeys(elaborator.trail))
            hypotheses += [Hypothesis(part, sources) for part in (*conditions(unfolded), unfolded)]
        own = [Hypothesis(condition) for condition in (*self.conditions, *_within_shapes(claim.statement))]
        plain = [h for h in hypotheses if not conditions(h.statement)]
        ordered = dict.fromkeys([*plain, *own, *hypotheses])
        self._premises = hypotheses
        self._root = Goal(Workspace(meter), tuple(ordered), "=", ZERO)

    def premises_alone(self, meter: Meter) -> Goal:
        return Goal(Workspace(meter), tuple(self._premises), "=", ZERO)

    def goals(self, *side_conditions: Term) -> list[Goal]:
        return self.root(*side_conditions).stating(self.statement)

    def root(self, *side_conditions: Term) -> Goal:
        """A side condition is recorded as the premise -1, -2, ... where it is used."""
        extra = tuple(Hypothesis(condition, (Used(-1 - n),)) for n, condition in enumerate(side_conditions))
        return replace(self._root, hypotheses=extra + self._root.hypotheses)

    def new_conditions(self, scope: Scope) -> list[Term]:
        """The conditions that do not plainly follow from the others and from what `scope` was told."""
        stated = {
            hypothesis.statement for hypothesis in self._premises if not conditions(hypothesis.statement)
        }
        return [
            c for c in self.conditions if c not in stated and not (c in scope.redundant and holds(scope, c))
        ]

    @property
    def is_void(self) -> bool:
        """Whether the premises plainly contradict each other, or leave a side without a value."""
        return self._root.scope.absurd is not None

    def checked(self, attempt: Attempt) -> Attempt:
        """The proofs that come of replaying the attempt on the goals of this claim."""
        proofs, signs = tuple(attempt.proofs), tuple(attempt.signs)
        require(
            all(isinstance(unquantified(sign), Rel) for sign in signs), "a side condition is no comparison"
        )
        goals = self.goals(*signs)
        require(len(goals) == len(proofs), "a goal is left open")
        return Attempt(tuple(map(replayed, goals, proofs)), signs)


def _within_shapes(term: Term) -> Iterator[Term]:
    """An entry that is evaluated in any case lies within its matrix."""
    if isinstance(term, Entry):
        for index, size in zip((term.row, term.column), sides(term.matrix), strict=True):
            if isinstance(index, Add) and not conditions(index):  # the readers see to plain indices
                yield inside(index, Range(ONE, size))
    elif isinstance(term, Rel | Add | Mul | Pow | Derivative):
        yield from (statement for child in children(term) for statement in _within_shapes(child))


def _where_defined(premise: Term, meter: Meter) -> Term:
    """f(y) ≥ √y "for all y" speaks of the y that have a root. It does not say that every y has one."""
    if not isinstance(premise, ForAll):
        return premise
    limits = [part for part in conditions(premise.body) if _is_range(part, premise.vars)]
    if not limits:
        return premise
    stated = scope_of([Hypothesis(premise.where)], Style(), meter)
    return premise.but(where=all_of(premise.where, *(part for part in limits if not holds(stated, part))))


def _is_range(condition: Term, variables: tuple[Sym, ...]) -> bool:
    """Whether it has a variable outside every unknown function, and so may restrict that variable."""
    if isinstance(condition, Sym | Call | Entry):
        return condition in variables
    return any(_is_range(child, variables) for child in children(condition))


def _bare(statement: Term) -> Term:
    """A definition under a quantifier is a plain one if that restricts nothing, and else an equation."""
    if not (isinstance(statement, ForAll) and isinstance(definition := statement.body, Define)):
        return statement
    indices = children(definition.name) if isinstance(definition.name, Sym) else ()
    if set(conjuncts(statement.where)) <= {is_integer(index) for index in indices}:
        return definition
    return ForAll(statement.vars, statement.where, Rel("=", definition.name, definition.value))


def _equation(definition: Define) -> Term:
    equation = Rel("=", definition.name, definition.value)
    parameters = tuple(dict.fromkeys(bound_by(definition)))
    whole = all_of(*map(is_integer, parameters)) if isinstance(definition.name, Sym) else TRUE
    return ForAll(parameters, whole, equation) if parameters else equation
