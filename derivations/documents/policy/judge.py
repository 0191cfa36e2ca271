"""`check_step`: the finding on one step, from the step and its context alone."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from derivations.decision import Decision, Verdict
from derivations.documents.context.agenda import Step
from derivations.documents.context.context import Context
from derivations.documents.context.finding import GIVEN, Finding, undecided
from derivations.documents.context.new_facts import doubts_of, is_equality, stated
from derivations.documents.context.patterns import is_bare, is_name, quantities
from derivations.documents.context.readings import COMPARISONS
from derivations.documents.policy.alarms import alarm
from derivations.documents.policy.gaps import explained
from derivations.documents.policy.proved import proved
from derivations.documents.policy.situation import Situation
from derivations.documents.policy.stance import Stance
from derivations.documents.policy.suspects import Suspicion, looks_like_identity
from derivations.documents.search.goal import PROPORTIONAL, UP_TO_A_CONSTANT, Goal, arguments_before_the_bar
from derivations.documents.search.proofs import Outcome, Search
from derivations.documents.structure.chains import Link, reason_of
from derivations.documents.structure.prose import Cue
from derivations.documents.structure.rows import Joint
from derivations.errors import DerivationsError
from derivations.evaluate import Effort, examine
from derivations.terms.build import add, div, fn, num, sub
from derivations.terms.claim import Picks
from derivations.terms.nodes import Big, Derivative, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, subterms

# How many sets of definitions are tried: few where the link is likely to be given anyway.
_CHOICES = {
    Stance.PREMISE: 2,
    Stance.STATEMENT: 3,
    Stance.REARRANGEMENT: 4,
    Stance.CONCLUSION: 5,
    Stance.RESULT: 6,
}
_CHOICES_FOR_A_STEP, _CHOICES_FOR_A_RUN = 10, 4


def _is_rounded(link: Link, outcome: Outcome) -> bool:
    """Whether a decimal accounts for the gap between the sides: by its last digit, or by 1% along the way."""
    texts = (token.text for token in (*link.left.tokens, *link.right.tokens))
    places = [len(found[1]) for text in texts if (found := re.fullmatch(r"\d+\.(\d+)", text))]
    for attempt in outcome.attempts[:_CHOICES_FOR_A_RUN] if places and is_equality(link) else ():
        left, right = children(attempt.claim.statement)
        if not shape_of(left) and not shape_of(right):
            slack = add(num(Fraction(1, 10 ** max(places))), div(fn("abs", right), num(100)))
            claim = replace(attempt.claim, statement=Rel("<", fn("abs", sub(left, right)), slack))
            if attempt.glance.disagreed and (evidence := examine(claim, Effort.GLANCE)).agreed:
                return not evidence.disagreed
    return False


@dataclass(frozen=True)
class _Judge(Situation):
    """It lives for one call of `check_step`. `across` is what it has found on a link and the next as one."""

    across: dict[Link, Finding] = field(default_factory=dict)

    def _variables(self, left: Term, right: Term) -> frozenset[str]:
        """What the two sides of a proportionality are functions of."""
        named = {symbol.name for symbol in arguments_before_the_bar(self.head or left)}
        present = {name for name, _ in quantities(left) | quantities(right)}
        shared = {name for name, _ in quantities(left) & quantities(right)}
        # A constant that is only free of the number of terms could hide any one of them.
        sums = (part for part in subterms(sub(left, right)) if isinstance(part, Big))
        sizes = {name for total in sums for name, _ in quantities(total.domain)}
        chosen = named & present or (present if shared <= sizes else shared)
        # A name for something that depends on them is no constant either.
        rules = (rule for side in (left, right) for rule, _ in self.context.facts.rules_in(side))
        varying = (
            rule.pattern for rule in rules if any(name in chosen for name, _ in quantities(rule.value))
        )
        return frozenset(chosen.union(term.name for term in varying if isinstance(term, Sym)))

    def _goal(self, first: Link, last: Link, picks: Picks) -> Goal:
        """The goal that the left side of `first` stands in the relation of `last` to its right side."""
        readings, chain = self.context.readings, self.chain
        reading = readings.sides(chain, first.left, last.right, picks)
        op, (left, right) = COMPARISONS[last.sign], reading.terms
        if op == "=" and (first.left.has_constant or last.right.has_constant):
            op = UP_TO_A_CONSTANT
        conditions = (condition.tree for condition in chain.conditions if condition.is_parsed)
        is_opening = first is self.link and not self.earlier
        return Goal(
            op,
            reading,
            readings.scope(chain),
            chain.setting,
            cites=(*first.cites, *last.cites),
            head=None if is_opening else self.head,
            follows=self.follows if is_opening else None,
            resumes=self.resumed if is_opening and not self.step.turn.is_result else None,
            given=tuple(fact for tree in conditions for fact in stated(readings, chain, tree)),
            variables=self._variables(left, right) if op in (PROPORTIONAL, UP_TO_A_CONSTANT) else frozenset(),
        )

    def _outcomes(self, first: Link, last: Link) -> list[Outcome]:
        """The search under the usual reading and, if that fails and is in doubt, under the other one."""
        facts, customs = self.context.facts, self.context.customs
        choices = _CHOICES.get(self.stance, _CHOICES_FOR_A_STEP) if first is last else _CHOICES_FOR_A_RUN
        goal = self._goal(first, last, {})
        outcomes = [Search(goal, facts, customs, choices).run()]
        with suppress(DerivationsError):
            picks = {choice.topic: choice.rivals[0].name for choice in goal.reading.choices}
            other = self._goal(first, last, picks) if picks and not outcomes[0].is_proved else goal
            if other.reading.terms != goal.reading.terms:
                outcomes.append(Search(other, facts, customs, choices).run())
        return outcomes

    def _across(self, first: Link, last: Link) -> Finding:
        """Whether the ends of two neighbouring equations are proved equal, without the side between them."""
        with suppress(DerivationsError):
            if first not in self.across and is_equality(first) and is_equality(last):
                outcome = self._outcomes(first, last)[-1]
                self.across[first] = proved(outcome) if outcome.is_proved else undecided("")
        return self.across.get(first, undecided(""))

    def _against_earlier_side(self) -> Finding | None:
        """In A = B = C with A = B not proved, C may still be shown equal to A."""
        before, finding = self.earlier[-1] if self.earlier else (self.link, GIVEN)
        if finding.verdict in (Verdict.PROVED, Verdict.GIVEN):
            return None
        found = finding.bypass or self._across(before, self.link)
        if found.verdict is not Verdict.PROVED:
            return None
        if finding.verdict is Verdict.REFUTED:
            return undecided("its left side comes from a refuted step; it agrees with the side before that")
        decision = replace(found.decision, uses=(*found.decision.uses, before.name))
        doubts = (*found.doubts, *doubts_of(self.earlier[-1:]))
        return replace(found, decision=decision, doubts=doubts, reading=None)

    def _is_bypassed(self) -> bool:
        """Whether the next side equals the last one, so that the side between them is the odd one out."""
        turn, place = self.step.turn, self.step.place
        following = self.chain.links[place + 1 : place + 2]
        if following or not turn.sequel or not self.resumed:
            return any(self._across(self.link, link).verdict is Verdict.PROVED for link in following)
        with suppress(DerivationsError):
            judge = _Judge(Step(replace(turn, chain=turn.sequel), 0), replace(self.context, above=None))
            outcome = judge._outcomes(judge.link, judge.link)[-1]
            return outcome.is_proved and self.resumed in outcome.attempts[-1].facts
        return False

    def _without_search(self) -> Finding | None:
        left, is_display = self.sides[0], self.chain.is_display
        if self.stance is Stance.RESULT:
            return None
        if not self.earlier and self.is_definition():
            return GIVEN
        if self.stance is Stance.PREMISE and (not is_display or (is_name(left) and not self.resumed)):
            return GIVEN
        if not is_display and not self.earlier and (is_name(left) or is_bare(left)):
            return undecided("") if self.stance is Stance.CONCLUSION and not self.resumed else GIVEN
        return None

    def _without_proof(self, outcomes: list[Outcome]) -> Finding:
        if self.earlier and self.is_definition():
            return GIVEN
        is_identity = looks_like_identity(*self.sides) or any(a.agrees for a in outcomes[0].attempts[:1])
        may_be_given = self.stance is Stance.STATEMENT and not is_identity
        # Where the page has said what the left side is, as it has of f'(x) by defining f, it can be wrong.
        if self.stance is Stance.PREMISE or (
            may_be_given and not any(self.context.facts.rules_in(self.sides[0]))
        ):
            return GIVEN
        if not self.earlier and (self.context.is_after_slip or self.head in self.context.spoiled):
            return undecided("it goes on from a refuted step")
        if _is_rounded(self.link, outcomes[0]):
            return undecided("the sides are equal only after rounding")
        if found := alarm(Suspicion(outcomes, self.stance, self._is_bypassed)):
            return found
        is_worked_out = isinstance(self.sides[0], Derivative) and not is_bare(self.sides[1])
        if (may_be_given and not is_worked_out) or self.may_be_system:
            return GIVEN
        return explained(outcomes[0]) if self.chain.is_display else undecided("")

    def _compare(self) -> Finding:
        if not self.earlier and not self.resumed:
            self.context.readings.require_left_side(self.link)
        if mismatch := self.context.readings.misfit(self.chain, self.link):
            return Finding(Decision(Verdict.REFUTED, mismatch))
        if found := self._without_search():
            return found
        outcomes = self._outcomes(self.link, self.link)
        if outcomes[-1].is_proved:
            found = proved(outcomes[-1])
        else:
            found = self._against_earlier_side() or self._without_proof(outcomes)
        return replace(found, title=self._title(), is_rearrangement=self.stance is Stance.REARRANGEMENT)

    def _title(self) -> str:
        """`(18) → (19)`, where one numbered equation goes on from another."""
        is_numbered = self.resumed and self.link.label and self.resumed.label in self.resumed.names
        return f"({self.resumed.label}) → ({self.link.label})" if self.resumed and is_numbered else ""

    def _other_relation(self) -> Finding:
        sign = self.link.sign
        if sign == r"\in" and (clash := self.context.readings.miscount(self.chain, self.link)):
            return Finding(Decision(Verdict.REFUTED, clash))
        is_said_to_follow = self.chain.setting.cue is Cue.CONSEQUENCE and self.chain.joint is Joint.ROW
        is_declaration = sign in (r"\in", r"\leftarrow", r"\mapsto", r"\perp")
        if (
            self.chain.is_premise
            or is_declaration
            or (sign == r"\sim" and not (is_said_to_follow or self.earlier))
        ):
            return GIVEN
        return undecided(f"the relation ${sign}$ is not checked")

    def finding(self) -> Finding:
        if self.chain.fault:
            return undecided(self.chain.fault)
        try:
            if self.chain.is_assumed:
                self.context.readings.scope(self.chain).premises(self.chain.qualified.tree, "")
                return GIVEN
            return self._compare() if self.link.sign in COMPARISONS else self._other_relation()
        except DerivationsError as error:
            if self.chain.is_premise and not self.earlier and not self.chain.is_assumed:
                return replace(GIVEN, notes=(reason_of(error),))
            return self._against_earlier_side() or undecided(reason_of(error))


def check_step(step: Step, context: Context) -> Finding:
    """What is found on `step`. It changes neither argument, so steps may be checked again, in any order."""
    turn, is_first = step.turn, step.place == 0
    if is_first and turn.chain in context.taken_ahead:
        return GIVEN
    judge = _Judge(step, context)
    finding = judge.finding()
    if turn.is_result and finding.doubts and (is_first or turn.is_announced):
        finding = undecided(f"its derivation is not proved at line {', '.join(finding.doubts)}")
    return replace(finding, bypass=judge.across.get(step.link))
