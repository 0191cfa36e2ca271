"""Goals, and the only way to make a proof: close every goal that a rule leaves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import InitVar, dataclass, field, replace
from fractions import Fraction
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec

from derivations.errors import IllegalRuleError, UnsupportedError
from derivations.kernel.core import arithmetic, facts
from derivations.kernel.core.domains import conditions, is_unbounded
from derivations.kernel.core.dummies import is_closed, unused_names
from derivations.kernel.core.hooks import Register
from derivations.kernel.core.hypotheses import Hypothesis, scope_of
from derivations.kernel.core.polynomials import Poly, minus
from derivations.kernel.core.record import Doubt, Event, Meter
from derivations.kernel.core.scope import Scope, Style
from derivations.terms.build import ZERO, conjuncts, negation, sub
from derivations.terms.nodes import Big, ForAll, Logic, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import substitute, subterms

P = ParamSpec("P")
_SEAL = object()


class Workspace:
    """What the goals of one claim share: the budget, and the scopes that were already built."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.scopes: dict[tuple[tuple[Hypothesis, ...], Style], Scope] = {}


@dataclass(frozen=True)
class Goal:
    """`term` `op` 0 follows from `hypotheses`, under which `term` is defined. `op` is =, !=, >= or >."""

    workspace: Workspace = field(repr=False)
    hypotheses: tuple[Hypothesis, ...]
    op: str
    term: Term
    style: Style = Style()  # noqa: RUF009

    @cached_property
    def scope(self) -> Scope:
        key, scopes = (self.hypotheses, self.style), self.workspace.scopes
        if key not in scopes:
            self.workspace.meter.spend(3 * len(self.hypotheses))
            scopes[key] = scope_of(self.hypotheses, self.style, self.workspace.meter)
        return scopes[key]

    @property
    def statement(self) -> Rel:
        return Rel(self.op, self.term, ZERO)

    @property
    def residual(self) -> Poly:
        return self.scope.normal(self.term)

    @property
    def doubts(self) -> list[Doubt]:
        """What the normaliser would have liked to know."""
        trail = self.scope.trail
        start = len(trail)
        self.scope.normal(self.term)
        return [event for event in dict.fromkeys(trail[start:]) if isinstance(event, Doubt)]

    def about(self, term: Term, op: str | None = None) -> Goal:
        return replace(self, term=term, op=op or self.op)

    def assuming(self, *statements: Term) -> Goal:
        return replace(self, hypotheses=self.hypotheses + tuple(map(Hypothesis, statements)))

    def new_symbols(self, *beside: Term) -> Iterator[Sym]:
        """Symbols that occur nowhere in the goal, not even in a shape."""
        parts = [
            p
            for term in (self.term, *beside, *(h.statement for h in self.hypotheses))
            for p in subterms(term)
        ]
        parts += [p for part in parts for size in getattr(part, "shape", None) or () for p in subterms(size)]
        return map(Sym, unused_names("ijklrsuv", parts))

    def stating(self, statement: Term) -> list[Goal]:
        """The goals that amount to `statement`, which must be defined."""
        match statement:
            case Rel("<" | "<=" as op, left, right):
                return [self.about(sub(right, left), op.replace("<", ">"))]
            case Rel(op, left, right):
                return [self.about(left if right is ZERO else sub(left, right), op)]
            case Logic("and", parts):
                return [goal for part in parts for goal in self.stating(part)]
            case Logic("or", (*others, last)):
                return self.assuming(*map(negation, others)).stating(last)
            case ForAll(variables, where, body):
                symbols = self.new_symbols(statement)
                names: dict[Sym, Term] = {var: Sym(next(symbols).name, (), var.shape) for var in variables}
                return self.assuming(*conjuncts(substitute(where, names))).stating(substitute(body, names))
        raise UnsupportedError("only equations and inequalities can be proved")


@dataclass(frozen=True)
class Reduction:
    """`goal` holds if all `subgoals` do. `about` holds the terms that the rule was applied with."""

    rule: str
    goal: Goal
    subgoals: tuple[Goal, ...]
    about: tuple[object, ...]
    events: tuple[Event, ...]
    seal: InitVar[object]  # not kept, so that `replace` cannot pass it on

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise IllegalRuleError("only a rule makes a reduction")


@dataclass(frozen=True)
class Proof:
    step: Reduction
    parts: tuple[Proof, ...] = ()

    def __post_init__(self) -> None:
        if tuple(part.step.goal for part in self.parts) != self.step.subgoals:
            raise IllegalRuleError(f"the parts do not prove the goals that '{self.step.rule}' leaves")

    def steps(self) -> Iterator[Reduction]:
        yield self.step
        for part in self.parts:
            yield from part.steps()

    def events(self) -> Iterator[Event]:
        return (event for step in self.steps() for event in step.events)


Prover = Callable[[Goal], Proof | None]


RULES: Register[Callable[..., Reduction]] = Register()
"""The rules on goals. Each docstring states the rule and its side conditions."""


def rule(
    name: str,
) -> Callable[[Callable[Concatenate[Goal, P], list[Goal]]], Callable[Concatenate[Goal, P], Reduction]]:
    def register(
        subgoals: Callable[Concatenate[Goal, P], list[Goal]],
    ) -> Callable[Concatenate[Goal, P], Reduction]:
        @wraps(subgoals)
        def apply(goal: Goal, /, *args: P.args, **kwargs: P.kwargs) -> Reduction:
            require(_is_plain(args) and not kwargs, "a rule takes terms, words and numbers, by position")
            trail = goal.scope.trail
            start = len(trail)
            goal.workspace.meter.spend()
            try:
                left = tuple(subgoals(goal, *args, **kwargs))
                events = tuple(e for e in dict.fromkeys(trail[start:]) if not isinstance(e, Doubt))
            finally:
                del trail[start:]
            return Reduction(name, goal, left, args, events, _SEAL)

        RULES.add(name, apply)
        return apply

    return register


def _is_plain(argument: object) -> bool:
    """Whether it cannot change, so that it means the same when the proof is checked."""
    if isinstance(argument, tuple):
        return type(argument) in (tuple, Style) and all(map(_is_plain, argument))
    return isinstance(argument, Term) or type(argument) in (str, int, bool, Fraction)


def replayed(goal: Goal, proof: Proof) -> Proof:
    """Apply the rules that `proof` names to `goal`. Nothing else of it is believed."""
    require(proof.step.rule in RULES, "no such rule")
    step, parts = RULES[proof.step.rule](goal, *proof.step.about), tuple(proof.parts)
    require(len(parts) == len(step.subgoals), "a goal is left open")
    return Proof(step, tuple(map(replayed, step.subgoals, parts)))


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise IllegalRuleError(complaint)


def require_defined(goal: Goal, *terms: Term) -> None:
    """Each term must have a value under the goal's hypotheses, and must not be a bound variable let loose."""
    known = conditions(goal.term)
    for term in terms:
        shape_of(term)
        require(is_closed(term), "a bound variable is free")
        series = (
            p for p in subterms(term) if isinstance(p, Big) and p.op == "sum" and is_unbounded(p.domain)
        )
        stated = (goal.term, *(hypothesis.statement for hypothesis in goal.hypotheses))
        require(all(any(part in subterms(own) for own in stated) for part in series), "a series may diverge")
        missing = (condition for condition in conditions(term) if condition not in known)
        require(all(facts.holds(goal.scope, condition) for condition in missing), "a term may be undefined")


def require_equal(goal: Goal, term: Term) -> None:
    require_defined(goal, term)
    difference = minus(goal.residual, goal.scope.normal(term))
    require(arithmetic.is_zero(goal.scope, difference), "the term is not the goal's")
