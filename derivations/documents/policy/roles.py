"""What an author means by a link: a premise, a statement on its own, or a step from something earlier."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from derivations.decision import Verdict
from derivations.documents.context.customs import Customs
from derivations.documents.context.facts import Fact, Facts
from derivations.documents.context.patterns import is_bare, quantities
from derivations.documents.context.readings import Meanings
from derivations.documents.policy.new_facts import Judged, is_equality
from derivations.documents.search.proofs import Outcome
from derivations.documents.structure.chains import Chain, Link
from derivations.documents.structure.prose import Cue
from derivations.documents.structure.rows import Joint
from derivations.terms.nodes import Call, Num, Sym, Term
from derivations.terms.traverse import family, subterms


class Stance(Enum):
    PREMISE = auto()
    """It is laid down."""
    STATEMENT = auto()
    """It stands alone: a condition, a cited result or an identity."""
    CONCLUSION = auto()
    """It is said to follow from something on the page."""
    RESULT = auto()
    """The page derives it elsewhere."""
    REARRANGEMENT = auto()
    """It follows from the equation in the row above."""
    RESUMPTION = auto()
    """It takes up an earlier left side again, after words that may bring in more."""
    STEP = auto()
    """Its right side is a rewriting of the one just before."""


@dataclass(frozen=True)
class Context:
    """What stays the same along a chain.

    `above` is the equation just before it, and `sequel` the next display with the same left side.
    `is_result` says that the page derives it, so that it is never
    given. `is_after_slip` says that a rearrangement above it is refuted, and `spoiled` are the left sides of
    refuted chains: what goes on from either raises no second alarm.
    `searches` keeps the outcomes for runs of links, by their first and last.
    """

    meanings: Meanings
    facts: Facts
    customs: Customs
    chain: Chain
    above: Fact | None = None
    sequel: Chain | None = None
    is_rearranging: bool = False
    is_result: bool = False
    is_after_slip: bool = False
    spoiled: Collection[Term] = ()
    searches: dict[tuple[Link, Link], list[Outcome]] = field(default_factory=dict)


def _is_bare_pair(sides: Sequence[Term]) -> bool:
    return all(map(is_bare, sides)) and not all(isinstance(side, Num) for side in sides)


@dataclass(frozen=True)
class Situation:
    """A link, with the findings on the last few links before it, and its place in its chain."""

    context: Context
    link: Link
    earlier: Sequence[Judged]
    place: int

    @property
    def chain(self) -> Chain:
        return self.context.chain

    @cached_property
    def sides(self) -> tuple[Term, ...]:
        return self.context.meanings.sides(self.chain, self.link.left, self.link.right).terms

    @cached_property
    def head(self) -> Term | None:
        terms = self.context.meanings.terms(self.chain, self.chain.links[0])
        return terms[0] if terms else None

    @cached_property
    def resumed(self) -> Fact | None:
        """The latest equation with the same left side, if this link opens its chain."""
        uses = () if self.earlier else self.context.facts.rules_for(self.sides[0])
        facts = (fact for _, fact in uses if fact.sides[0] is self.sides[0])
        # An inline $y = 1$ names a case, and nothing goes on from it.
        return next((f for f in facts if f.chain and (f.chain.is_display or not is_bare(f.sides[1]))), None)

    @cached_property
    def follows(self) -> Fact | None:
        """The equation above, if this one may be a rearrangement of it."""
        above = self.context.above
        if self.earlier or above is None or above.sides[:1] == self.sides[:1]:
            return None
        ours, theirs = quantities(self.sides[0]) | quantities(self.sides[1]), quantities(above.statement)
        if self.chain.joint is Joint.IMPLIED:
            return above if ours & theirs else None
        if _is_bare_pair(self.sides):
            # x = 2 may end a solution, but conditions such as s_ij = s_ji and s_ii = 0 just stand in a list.
            is_solving = self.context.is_rearranging or (len(theirs) == 1 and not _is_bare_pair(above.sides))
            return above if self._is_next and is_solving and ours <= theirs else None
        return above if ours and ours <= theirs else None

    @cached_property
    def _is_next(self) -> bool:
        """Whether no words stand between the equation above and this one."""
        above = self.context.above
        if not (above and above.chain and self.chain.is_display):
            return False
        if above.chain.links[-1].span == self.chain.span:
            return self.chain.joint is not Joint.BESIDE
        return self.chain.setting.adjoins and above.chain.links[-1].span == self.chain.span - 1

    def _is_rearrangement(self) -> bool:
        is_joined = self.context.is_rearranging or self.chain.joint is Joint.IMPLIED or self._is_next
        return bool(self.follows) and is_joined

    @property
    def may_be_system(self) -> bool:
        """Whether the row may be one of several equations that are laid down together."""
        is_first_pair = self.stance is Stance.REARRANGEMENT and not self.context.is_rearranging
        has_several = self.follows is not None and len(quantities(self.follows.statement)) > 1
        return (
            is_first_pair and has_several and self.chain.is_premise and self.chain.joint is not Joint.IMPLIED
        )

    def _of_later_link(self) -> Stance:
        left, right = self.sides
        after_given = self.earlier[-1][1].verdict is Verdict.GIVEN
        if _is_bare_pair(self.sides) or (after_given and is_bare(left) and not is_equality(self.link)):
            return Stance.PREMISE if self.chain.is_premise else Stance.STATEMENT
        if self.chain.is_premise and (is_bare(right) or not is_equality(self.link)):
            return Stance.STATEMENT
        return Stance.STEP

    @cached_property
    def stance(self) -> Stance:
        chain, setting, above = self.chain, self.chain.setting, self.context.above
        if self.link.sign in (":=", "=:") or chain.is_assumed:
            return Stance.PREMISE
        if self.earlier:
            return self._of_later_link()
        if self._is_rearrangement():
            return Stance.REARRANGEMENT
        if self.context.is_after_slip:
            return Stance.CONCLUSION
        is_resumed = self.resumed is not None and chain.is_display and not is_bare(self.sides[1])
        is_resumed &= self.sides[0] not in subterms(self.sides[1])
        if is_resumed and self._is_next and self.resumed and above and self.resumed.chain is above.chain:
            return Stance.STEP
        if self.context.is_result:
            return Stance.RESULT
        if chain.is_premise:
            return Stance.PREMISE
        is_said_to_follow = setting.cue is Cue.CONSEQUENCE or bool(self.link.cites)
        if is_resumed and not setting.is_case and (is_said_to_follow or setting.cites):
            return Stance.RESUMPTION
        # A new section may use a letter for something new.
        is_known = self.resumed and self.resumed.chain and self.resumed.chain.setting.part == setting.part
        return Stance.CONCLUSION if is_said_to_follow or is_known else Stance.STATEMENT

    def _is_new(self, term: Term) -> bool:
        return isinstance(term, Sym | Call) and not self.context.facts.relates(family(term))

    def is_definition(self) -> bool:
        """Whether the link gives a value to a name that no equation has mentioned."""
        left, right = self.sides
        if self.context.is_result or self.context.is_after_slip or self.follows or not is_equality(self.link):
            return False
        if self.earlier:
            pairs = (self.context.meanings.terms(self.chain, link) or () for link, _ in self.earlier)
            is_unused = all(quantities(right).isdisjoint(quantities(side)) for pair in pairs for side in pair)
            return isinstance(right, Sym) and self._is_new(right) and is_unused
        if not self._is_new(left) or quantities(left) <= quantities(right):
            return False
        return not (isinstance(left, Call) and self.context.customs.definitions(self.sides))
