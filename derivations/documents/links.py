"""Judging one link of a chain, given the facts in scope and the findings on the links before it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from derivations.decision import Decision, Verdict
from derivations.documents.alarms import alarm, looks_like_identity
from derivations.documents.chains import Chain, Link, reason_of
from derivations.documents.customs import Customs
from derivations.documents.facts import Fact, Facts, quantities
from derivations.documents.finding import GIVEN, Finding, Stance, proved, undecided
from derivations.documents.gaps import explained
from derivations.documents.goal import PROPORTIONAL, UP_TO_A_CONSTANT, Goal, arguments_before_the_bar
from derivations.documents.lessons import Judged, doubts_of, is_equality, stated
from derivations.documents.meanings import COMPARISONS, Meanings, pair
from derivations.documents.prose import Cue
from derivations.documents.rows import Joint
from derivations.documents.rules import is_name
from derivations.documents.search import CHOICES, Outcome, Search
from derivations.errors import DerivationsError, ShapeError
from derivations.read.scope import Scope
from derivations.read.syntax import scripts
from derivations.terms.nodes import Call, Const, Mul, Num, Sym, Term
from derivations.terms.traverse import family

_FEW_CHOICES = 3
_CHOICES = {Stance.PREMISE: 2, Stance.STATEMENT: _FEW_CHOICES, Stance.CONCLUSION: 6, Stance.REARRANGEMENT: 4}


def _is_bare(term: Term) -> bool:
    if isinstance(term, Mul) and len(term.args) == 2 and isinstance(term.args[0], Num):
        return term.args[0].value == -1 and _is_bare(term.args[1])
    return isinstance(term, Sym | Num | Const)


@dataclass(frozen=True)
class Context:
    """What stays the same along a chain.

    `above` is the equation just before it. `is_result` says that the page derives it, so that it is never given.
    `spoiled` are the left sides of refuted chains: what goes on from one raises no second alarm.
    """

    meanings: Meanings
    facts: Facts
    customs: Customs
    chain: Chain
    above: Fact | None = None
    is_rearranging: bool = False
    is_result: bool = False
    spoiled: Collection[Term] = ()


@dataclass(frozen=True)
class LinkJudge:
    context: Context
    link: Link
    earlier: Sequence[Judged]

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
        return next((f for f in facts if f.chain and (f.chain.is_display or not _is_bare(f.sides[1]))), None)

    @cached_property
    def follows(self) -> Fact | None:
        """The equation above, if this one may be a rearrangement of it."""
        above = self.context.above
        if self.earlier or above is None or above.sides[:1] == self.sides[:1] or _is_bare_pair(self.sides):
            return None
        ours, theirs = quantities(self.sides[0]) | quantities(self.sides[1]), quantities(above.statement)
        if self.chain.joint is Joint.IMPLIED:
            return above if ours & theirs else None
        return above if ours and ours <= theirs else None

    def _is_new(self, term: Term) -> bool:
        return isinstance(term, Sym | Call) and not self.context.facts.relates(family(term))

    def _stance_of_later_link(self) -> Stance:
        left, right = self.sides
        is_bound = (
            not is_equality(self.link) and _is_bare(left) and self.earlier[-1][1].verdict is Verdict.GIVEN
        )
        if _is_bare_pair(self.sides) or is_bound:
            return Stance.PREMISE if self.chain.is_premise else Stance.STATEMENT
        if self.chain.is_premise and (_is_bare(right) or not is_equality(self.link)):
            return Stance.STATEMENT
        return Stance.STEP

    @cached_property
    def stance(self) -> Stance:
        chain, setting = self.chain, self.chain.setting
        if self.link.sign in (":=", "=:") or chain.is_assumed:
            return Stance.PREMISE
        if self.earlier:
            return self._stance_of_later_link()
        is_next = chain.is_display and (
            setting.adjoins or (chain.whole.tokens[0].start > 0 and self._is_later_row)
        )
        if self.follows and (self.context.is_rearranging or chain.joint is Joint.IMPLIED):
            return Stance.REARRANGEMENT
        if (
            self.follows
            and is_next
            and not (chain.is_premise and len(quantities(self.follows.statement)) > 1)
        ):
            return Stance.REARRANGEMENT
        is_said_to_follow = setting.cue is Cue.CONSEQUENCE or bool(self.link.cites)
        if self.context.is_result:
            return Stance.RESULT
        if self.resumed and chain.is_display and not _is_bare(self.sides[1]):
            if is_next and self.resumed.chain is (self.context.above and self.context.above.chain):
                return Stance.STEP
            if not chain.is_premise and (is_said_to_follow or setting.cites):
                return Stance.RESUMPTION
        if chain.is_premise:
            return Stance.PREMISE
        return Stance.CONCLUSION if is_said_to_follow or self.resumed else Stance.STATEMENT

    @property
    def _is_later_row(self) -> bool:
        above = self.context.above
        return (
            bool(above and above.chain and above.chain.span == self.chain.span)
            and self.chain.joint is Joint.ROW
        )

    def _is_definition(self) -> bool:
        """Whether the link gives a value to a name that no equation has mentioned."""
        if self.context.is_result or not is_equality(self.link):
            return False
        if self.earlier:
            return isinstance(self.sides[1], Sym) and self._is_new(self.sides[1]) and self._is_new_in_chain()
        left = self.sides[0]
        return self._is_new(left) and not self._has_custom(left) and not self._is_identity()

    def _has_custom(self, name: Term) -> bool:
        return isinstance(name, Call) and bool(self.context.customs.definitions([name, self.sides[1]]))

    def _is_identity(self) -> bool:
        return quantities(self.sides[0]) <= quantities(self.sides[1])

    def _is_new_in_chain(self) -> bool:
        pairs = (self.context.meanings.terms(self.chain, link) or () for link, _ in self.earlier)
        return all(
            quantities(self.sides[1]).isdisjoint(quantities(side)) for sides in pairs for side in sides
        )

    def _goal(self, first: Link, other_way: bool) -> Goal:
        """The goal that the left side of `first` stands in the link's relation to the link's right side."""
        meanings, link = self.context.meanings, self.link
        reading = meanings.sides(self.chain, first.left, link.right, other_way)
        op, (left, right) = COMPARISONS[link.sign], reading.terms
        if op == "=" and (first.left.has_constant or link.right.has_constant):
            op = UP_TO_A_CONSTANT
        variables: frozenset[str] = frozenset()
        if op in (PROPORTIONAL, UP_TO_A_CONSTANT):
            named = {symbol.name for symbol in arguments_before_the_bar(self.head or left)}
            present = {name for name, _ in quantities(left) | quantities(right)}
            shared = {name for name, _ in quantities(left) & quantities(right)}
            variables = frozenset(named & present or shared or present)
        conditions = [c for c in self.chain.conditions if c.is_parsed]
        given = [fact for c in conditions for fact in stated(meanings, self.chain, c.tree)]
        cites = (*link.cites, *self.chain.setting.cites)
        head = self.head if self.earlier else None
        scope = meanings.scope(self.chain)
        return Goal(
            op,
            left,
            right,
            scope,
            reading,
            cites,
            head,
            self.follows,
            tuple(given),
            variables,
            self.resumed,
            self.chain.setting.part,
            bool(link.cites),
        )

    def _search(self, first: Link) -> Outcome:
        """The search under the usual reading or, if only that proves the step, under the other one."""
        goal = self._goal(first, other_way=False)
        choices = _CHOICES.get(self.stance, CHOICES) if first is self.link else _FEW_CHOICES
        outcome = Search(goal, self.context.facts, self.context.customs, choices).run()
        if goal.reading.notes and not outcome.is_proved:
            with suppress(DerivationsError):
                other = self._goal(first, other_way=True)
                if other.reading.terms != goal.reading.terms:
                    second = Search(other, self.context.facts, self.context.customs, choices).run()
                    return second if second.is_proved else outcome
        return outcome

    def _against_earlier_side(self) -> Finding | None:
        """In A = B = C with A = B not proved, C may still be shown equal to A."""
        if not self.earlier or not is_equality(self.link):
            return None
        before, finding = self.earlier[-1]
        if finding.verdict in (Verdict.PROVED, Verdict.GIVEN) or not is_equality(before):
            return None
        try:
            outcome = self._search(before)
        except DerivationsError:
            return None
        if not outcome.is_proved:
            return None
        if finding.verdict is Verdict.REFUTED:
            return undecided("its left side comes from a refuted step; it agrees with the side before that")
        found = proved(outcome.attempts[-1], outcome.decision)
        decision = replace(found.decision, uses=(*found.decision.uses, before.name))
        doubts = (*found.doubts, *doubts_of(self.earlier[-1:]))
        return replace(found, decision=decision, doubts=doubts, reading=None)

    def _compare(self) -> Finding:
        stance, is_display = self.stance, self.chain.is_display
        if not self.earlier and not self.resumed:
            self.context.meanings.require_left_side(self.link)
        if self._is_definition() and not self.follows:
            return GIVEN
        if stance is Stance.PREMISE and ((is_name(self.sides[0]) and not self.resumed) or not is_display):
            return GIVEN
        if not is_display and not self.earlier and (is_name(self.sides[0]) or _is_bare(self.sides[0])):
            return undecided("") if stance is Stance.CONCLUSION and not self.resumed else GIVEN
        outcome = self._search(self.link)
        if outcome.is_proved:
            return proved(outcome.attempts[-1], outcome.decision)
        if found := self._against_earlier_side():
            return found
        if stance is Stance.PREMISE:
            return GIVEN
        is_identity = looks_like_identity(*self.sides) or any(
            attempt.agrees for attempt in outcome.attempts[:1]
        )
        if stance is Stance.STATEMENT and not is_identity:
            return GIVEN
        if (self.earlier or self.head not in self.context.spoiled) and (found := alarm(outcome, stance)):
            return found
        return explained(outcome) if is_display else undecided("")

    def _other_relation(self) -> Finding:
        if self.link.sign == r"\in":
            self.context.meanings.scope(self.chain).premises(pair(self.link), "")
        if self.link.sign in (r"\in", r"\sim") and self.chain.setting.cue is not Cue.CONSEQUENCE:
            return GIVEN
        if self.chain.is_premise or self.link.sign in (r"\in", r"\leftarrow", r"\mapsto"):
            return GIVEN
        return undecided(f"the relation ${self.link.sign}$ is not checked")

    def finding(self) -> Finding:
        if self.chain.fault:
            return undecided(self.chain.fault)
        try:
            return self._compare() if self.link.sign in COMPARISONS else self._other_relation()
        except DerivationsError as error:
            if isinstance(error, ShapeError) and self.link.sign == r"\in" and _is_misdeclared(self.link):
                return Finding(Decision(Verdict.REFUTED, str(error)))
            if self.chain.is_premise and not self.earlier and not self.chain.is_assumed:
                return replace(GIVEN, notes=(reason_of(error),))
            return self._against_earlier_side() or undecided(reason_of(error))


def _is_misdeclared(link: Link) -> bool:
    """Whether entries that are written out contradict the space that they are said to lie in, in any context."""
    if scripts(link.left.tree)[0].kind not in ("group", "table"):
        return False
    try:
        Scope([pair(link)]).premises(pair(link), "")
    except DerivationsError as error:
        return isinstance(error, ShapeError)
    return False


def _is_bare_pair(sides: Sequence[Term]) -> bool:
    return all(map(_is_bare, sides)) and not all(isinstance(side, Num) for side in sides)
