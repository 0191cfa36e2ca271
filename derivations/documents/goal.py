"""What a step claims, and the claim that results from a choice of facts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from derivations.documents.facts import Fact, Use, quantities
from derivations.documents.rules import Rule, definitions, unfolded, with_names
from derivations.read.scope import Reading, Scope
from derivations.refute import Effort, Evidence, examine
from derivations.terms.build import mul, sub
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Call, Num, Rel, Sym, Term
from derivations.terms.traverse import Family, children, map_children, per_term, subterms

PROPORTIONAL, UP_TO_A_CONSTANT = "∝", "+ const"


def _elsewhere(term: Term, names: frozenset[str]) -> Term:
    """`term` at other values of the variables called `names`."""
    term = map_children(term, lambda child: _elsewhere(child, names))
    if isinstance(term, Sym) and term.name in names:
        return Sym(rf"\check{{{term.name}}}", term.indices, term.shape)
    return term


@dataclass(frozen=True)
class Goal:
    """`left` `op` `right`. For ∝ and + const, `variables` name what the factor or the constant does not depend on.

    `head` is the first side of the step's chain, if the step is a later link. What the page says of the head may be
    the very result that the chain derives, so it is no fact here. `follows` is the equation that this one rearranges,
    and `given` are the step's own conditions. `resumes` is the latest equation with the same left side.
    `part` is the step's section, and `is_justified` says that a reason is written over its sign.
    """

    op: str
    left: Term
    right: Term
    scope: Scope
    reading: Reading
    cites: tuple[str, ...] = ()
    head: Term | None = None
    follows: Fact | None = None
    given: tuple[Fact, ...] = ()
    variables: frozenset[str] = frozenset()
    resumes: Fact | None = None
    part: int = 0
    is_justified: bool = False

    @cached_property
    def statement(self) -> Term:
        if self.op not in (PROPORTIONAL, UP_TO_A_CONSTANT):
            return Rel(self.op, self.left, self.right)
        left, right = (_elsewhere(side, self.variables) for side in (self.left, self.right))
        if self.op == PROPORTIONAL:
            return Rel("=", mul(self.left, right), mul(left, self.right))
        return Rel("=", sub(self.left, self.right), sub(left, right))


@per_term
def _landmarks(term: Term) -> frozenset[Term]:
    return frozenset(part for part in subterms(term) if not isinstance(part, Num))


def distance(left: Term, right: Term) -> float:
    """How far apart two sides are: the quantities that only one has, and the share of parts that only one has."""
    ours, theirs = _landmarks(left), _landmarks(right)
    return len(quantities(left) ^ quantities(right)) + 2 * len(ours ^ theirs) / max(len(ours | theirs), 1)


@dataclass(frozen=True, eq=False)
class Attempt:
    """A goal with the definitions to unfold and the other facts to use."""

    goal: Goal
    uses: tuple[Use, ...] = ()
    laws: tuple[Fact, ...] = field(default=())

    @cached_property
    def rules(self) -> list[Rule]:
        return [rule for rule, _ in self.uses]

    @property
    def facts(self) -> list[Fact]:
        return [*(fact for _, fact in self.uses), *self.laws]

    @cached_property
    def sides(self) -> tuple[Term, Term]:
        """The two sides with the definitions unfolded."""
        return unfolded(self.goal.left, self.rules), unfolded(self.goal.right, self.rules)

    @cached_property
    def present(self) -> frozenset[Family]:
        return frozenset[Family]().union(*map(quantities, (*self.sides, self.goal.left, self.goal.right)))

    @cached_property
    def distance(self) -> float:
        return distance(*self.sides)

    @cached_property
    def claim(self) -> Claim:
        facts = (fact for _, fact in self.uses)
        premises = [
            Premise(known, fact.label) for known, fact in zip(definitions(self.rules), facts, strict=True)
        ]
        premises += [Premise(with_names(law.statement, self.rules), law.label) for law in self.laws]
        return self.goal.scope.claim(with_names(self.goal.statement, self.rules), premises, self.goal.reading)

    @cached_property
    def glance(self) -> Evidence:
        return examine(self.claim, Effort.GLANCE)

    @property
    def is_balanced(self) -> bool:
        """Whether one side has all the quantities. If not, only a further fact can make the sides equal."""
        left, right = map(quantities, self.sides)
        return left <= right or right <= left or self.goal.follows is not None

    @property
    def starts_where_it_resumes(self) -> bool:
        return self.goal.resumes in self.facts

    @property
    def agrees(self) -> bool:
        return self.glance.agreed > 0 and not self.glance.disagreed

    def with_laws(self, laws: Sequence[Fact]) -> "Attempt":
        return Attempt(self.goal, self.uses, tuple(dict.fromkeys((*self.laws, *laws))))


def arguments_before_the_bar(head: Term) -> list[Sym]:
    """The variables of a function such as p(θ | y) or log q(z): θ, and z."""
    calls = [part for part in subterms(head) if isinstance(part, Call)]
    if len(calls) != 1:
        return []
    template = calls[0].name.replace(r"\mid", "|").replace(";", "|")
    count = template.partition("|")[0].count("#")
    return [arg for arg in children(calls[0])[:count] if isinstance(arg, Sym)]
