"""What a step claims, and the claim that results from a choice of facts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.equations.rules import Rule, definitions, unfolded, with_names
from derivations.documents.context.equations.similarity import unlikeness
from derivations.documents.context.facts import Fact, Use
from derivations.documents.structure.prose import Setting
from derivations.evaluate import Effort, Evidence, examine
from derivations.kernel.theories.probability.joint_laws import is_law
from derivations.read.conventions.randomness import has_moment
from derivations.read.notations.probability.phrases import variables_behind
from derivations.read.pages import Reading, Scope
from derivations.terms.build import mul, sub
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.laws import Distributed
from derivations.terms.nodes import Big, Call, Fn, ForAll, Rel, Sym, Term
from derivations.terms.traverse import Family, children, family, free_symbols, map_children, subterms

PROPORTIONAL, UP_TO_A_CONSTANT = "∝", "+ const"


def arguments_before_the_bar(head: Term) -> list[Sym]:
    """The variables of a function such as p(θ | y) or log q(z): θ, and z."""
    calls = [part for part in subterms(head) if isinstance(part, Call)]
    return [argument for argument in calls[0].leading if isinstance(argument, Sym)] if len(calls) == 1 else []


def _elsewhere(term: Term, names: frozenset[str], fixed: frozenset[Sym]) -> Term:
    """`term` at other values of the variables called `names`, but for their `fixed` entries."""
    if term in fixed:
        return term
    term = map_children(term, lambda child: _elsewhere(child, names, fixed))
    if isinstance(term, Sym) and term.name in names:
        return term.but(name=term.parts.with_accent("check").spelling)
    return term


def _ties(law: ForAll) -> bool:
    moving = [
        family(p)
        for p in subterms(law.body)
        if isinstance(p, Sym | Call) and children(p) and not free_symbols(p).isdisjoint(law.vars)
    ]
    return len(set(moving)) < len(moving)


@dataclass(frozen=True)
class Goal:
    """The two sides of `reading` stand in the relation `op`.

    `cites` are the equations named over its sign. `head` is the first side of its chain, if it is a later
    link: what the page says of that may be the very result that the chain derives, so it is no fact here.
    `follows` is the equation that this one rearranges, and `resumes` the latest with the same left side.
    `opening` is what the chain's first link lays down.
    `given` are the step's own conditions. For ∝ and + const, `variables` are what the sides are functions of,
    apart from their `fixed` entries. One that `is_in_chain` is a row of a displayed calculation.
    """

    op: str
    reading: Reading
    scope: Scope
    setting: Setting
    cites: tuple[str, ...] = ()
    head: Term | None = None
    follows: Fact | None = None
    resumes: Fact | None = None
    opening: Fact | None = None
    given: tuple[Fact, ...] = ()
    variables: frozenset[str] = frozenset()
    fixed: frozenset[Sym] = frozenset()
    is_in_chain: bool = False

    @property
    def left(self) -> Term:
        return self.reading.terms[0]

    @property
    def right(self) -> Term:
        return self.reading.terms[1]

    @property
    def written(self) -> Term:
        return Rel("=" if self.op in (PROPORTIONAL, UP_TO_A_CONSTANT) else self.op, self.left, self.right)

    def framed(self, written: Term) -> Term:
        """A factor or a constant is the same at any two points, and drops out between them."""
        if self.op not in (PROPORTIONAL, UP_TO_A_CONSTANT):
            return written
        left, right = children(written)
        other_left, other_right = (_elsewhere(side, self.variables, self.fixed) for side in (left, right))
        if self.op == PROPORTIONAL:
            return Rel("=", mul(left, other_right), mul(other_left, right))
        return Rel("=", sub(left, right), sub(other_left, other_right))

    @cached_property
    def statement(self) -> Term:
        return self.framed(self.written)

    def refers_to(self, fact: Fact) -> bool:
        return not {*self.cites, *self.setting.cites}.isdisjoint(fact.names)


@dataclass(frozen=True, eq=False)
class Attempt:
    """A goal with the definitions to unfold and the other facts to use."""

    goal: Goal
    uses: tuple[Use, ...] = ()
    laws: tuple[Fact, ...] = ()

    @cached_property
    def rules(self) -> list[Rule]:
        return [rule for rule, _ in self.uses]

    @property
    def facts(self) -> list[Fact]:
        return [*(fact for _, fact in self.uses), *self.laws]

    @property
    def stated(self) -> tuple[str, ...]:
        """The labels of the facts that the page states."""
        return tuple(dict.fromkeys(fact.label for fact in self.facts if fact.chain))

    @property
    def other_definitions(self) -> list[Fact]:
        """Those that are unfolded, apart from what the step goes on from."""
        return [fact for _, fact in self.uses if fact not in (self.goal.resumes, self.goal.follows)]

    @cached_property
    def sides(self) -> tuple[Term, Term]:
        """The two sides with the definitions unfolded."""
        return unfolded(self.goal.left, self.rules), unfolded(self.goal.right, self.rules)

    @cached_property
    def present(self) -> frozenset[Family]:
        terms = (*self.sides, self.goal.left, self.goal.right)
        return frozenset[Family]().union(*map(quantities, terms), *map(variables_behind, terms))

    @cached_property
    def distance(self) -> float:
        """How far apart the sides are, above all in the quantities that only one of them has."""
        left, right = self.sides
        return len(quantities(left) ^ quantities(right)) + 2 * unlikeness(left, right)

    @property
    def is_balanced(self) -> bool:
        """Whether one side has all the quantities. If not, only a further fact can make the sides equal."""
        # The sum and product rules tie the probabilities of one law to each other.
        calls = (part for side in self.sides for part in subterms(side) if isinstance(part, Call))
        laws = set(map(family, filter(is_law, calls)))
        left, right = map(quantities, self.sides)
        if laws & left and laws & right:
            left, right = left - laws, right - laws
        is_tied = self.goal.follows is not None or self.is_general or self.is_tied_by_laws
        return left <= right or right <= left or is_tied

    @property
    def is_tied_by_laws(self) -> bool:
        """Whether named laws give the side that holds moments in the quantities of the other side."""
        laws = [fact.core for fact in self.laws if isinstance(fact.core, Distributed)]
        if not laws or sum(map(has_moment, self.sides)) != 1:
            return False
        value, moments = map(quantities, sorted(self.sides, key=has_moment))
        variables = quantities(Fn("", tuple(law.variable for law in laws)))
        parameters = quantities(Fn("", tuple(law.law for law in laws)))
        return moments - variables <= value | parameters and value <= moments | parameters

    @property
    def is_general(self) -> bool:
        """Whether a law that ties values to each other is taken for all of them."""
        laws = (law.statement for law in self.laws)
        return any(isinstance(law, ForAll) and isinstance(law.body, Rel) and _ties(law) for law in laws)

    @property
    def has_moment(self) -> bool:
        follows = self.goal.follows
        is_own = any(has_moment(t) or variables_behind(t) for t in (*self.sides, self.goal.statement))
        return is_own or bool(follows and follows.is_about_chance)

    @property
    def is_current(self) -> bool:
        """Whether the definitions belong with the step. Those of another section may be another example's."""
        return not any(fact.is_remote for fact in self.facts)

    @property
    def is_sure(self) -> bool:
        """Whether it is current, and takes no equation that earlier words only claimed in passing."""
        goal = self.goal
        return self.is_current and not any(
            law.sides and law.is_in_passing and law.doubts and law.sentence < goal.setting.sentence - 1
            for law in self.laws
            if not goal.refers_to(law)
        )

    @cached_property
    def claim(self) -> Claim:
        defined = zip(definitions(self.rules), self.uses, strict=True)
        premises = [Premise(definition, fact.label) for definition, (_, fact) in defined]
        premises += [
            Premise(with_names(law.as_premise, self.rules), law.label, fixed=law.fixed) for law in self.laws
        ]
        statement = with_names(self.goal.statement, self.rules)
        return self.goal.scope.claim(statement, premises, self.goal.reading)

    @cached_property
    def glance(self) -> Evidence:
        evidence = examine(self.claim, Effort.GLANCE)
        # Equations that are hard to satisfy leave one point, and often a degenerate one.
        if evidence.agreed == 1 and not evidence.disagreed and sum(bool(law.sides) for law in self.laws) > 1:
            evidence = examine(self.claim, Effort.CONFIRM, tame=True)
            return evidence if evidence.agreed > 2 else replace(evidence, agreed=0)
        # A maximum often stays as it is from one index to the next.
        has_maximum = any(
            isinstance(p, Big) and p.op in ("max", "min") for p in subterms(Rel("=", *self.sides))
        )
        if evidence.agreed and not evidence.disagreed and has_maximum:
            return examine(self.claim, Effort.CONFIRM, tame=True)
        return evidence

    @property
    def agrees(self) -> bool:
        return self.glance.agreed > 0 and not self.glance.disagreed

    def with_use(self, use: Use) -> "Attempt":
        return Attempt(self.goal, (*self.uses, use), self.laws)

    def without(self, fact: Fact) -> "Attempt":
        uses = tuple(use for use in self.uses if use[1] is not fact)
        return Attempt(self.goal, uses, tuple(law for law in self.laws if law is not fact))

    def with_laws(self, laws: Sequence[Fact]) -> "Attempt":
        return Attempt(self.goal, self.uses, tuple(dict.fromkeys((*self.laws, *laws)))) if laws else self
