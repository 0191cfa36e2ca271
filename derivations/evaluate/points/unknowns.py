"""The unknowns of a claim, and what the premises say about each."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from derivations.evaluate.numbers.jets import Value
from derivations.terms.nodes import Call, Define, Sym, Term
from derivations.terms.traverse import children, substitute

Key = tuple[Any, ...]
"""An `Unknown` followed by its places: the values of its indices or arguments."""


@dataclass(eq=False)
class Rule:
    """`places` `op` `value`, for all `variables` that satisfy `where`.

    A rule only guides the drawing of values. Its premise is checked afterwards all the same.
    `op` is a relation, `in`, the `count` of a set, or one of the `MOMENTS`: `shared` is the covariance of two
    members of a family.
    """

    op: str
    places: tuple[Term, ...]
    value: Term
    variables: tuple[Sym, ...]
    where: Term
    premise: Term | None = None
    apply: Callable[[tuple[Any, ...]], Value] | None = None


@dataclass(eq=False)
class Unknown:
    """A variable, an array, a matrix or a function: all that share a name and a number of places."""

    atom: Sym | Call
    definition: Define | None = None
    formula: Rule | None = None  # an equation that gives a function at all its arguments
    rules: list[Rule] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)  # such as `size`, `index`, `random` or `symmetric`
    continuous: set[int] = field(default_factory=set)  # the places that an integral or a limit runs through
    decaying: set[int] = field(default_factory=set)  # the places that an infinite series runs through
    continued: bool = False  # whether a formula gives its values far out along those places
    whole: Unknown | None = None
    tag: Any = None
    parts: dict[Any, Unknown] = field(default_factory=dict)
    make: Callable[[Key], Value] | None = None
    model: Callable[[list[Value]], Value] | None = None  # the function that stands in for it

    def part(self, tag: Any) -> Unknown:
        """A table of scalars that belongs to this unknown, such as its entries or one of its derivatives."""
        if tag not in self.parts:
            self.parts[tag] = Unknown(self.atom, whole=self, tag=tag)
        return self.parts[tag]

    @property
    def root(self) -> Unknown:
        return self.whole.root if self.whole else self

    @property
    def meaning(self) -> Term | None:
        """The term that a definition or a formula puts in its place."""
        stated = self.definition or self.formula
        return stated.value if stated else None

    @property
    def parameters(self) -> tuple[Term, ...]:
        """The symbols that stand for its places in its `meaning`."""
        return (
            self.formula.places if self.formula else children(self.definition.name) if self.definition else ()
        )

    def applied_to(self, args: tuple[Term, ...]) -> Term:
        """Its meaning, with `args` in its places."""
        values = {var: arg for var, arg in zip(self.parameters, args, strict=True) if isinstance(var, Sym)}
        return substitute(self.meaning or self.atom, values)

    def has_rule(self, *ops: str) -> bool:
        return any(rule.op in ops for rule in self.rules) or any(
            part.has_rule(*ops) for part in self.parts.values()
        )


GUESSED = "guessed"
"""The trait of a function whose model is only a likely one, so that another may take its place."""
ORDER = ("<", "<=", ">", ">=")
MOMENTS = ("mean", "variance", "square", "shared")
