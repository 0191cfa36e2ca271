"""`check_step`: the finding on one step, from the step and its context alone."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from derivations.decision import Decision, Verdict
from derivations.documents.context.agenda import Step
from derivations.documents.context.conditions import accounted
from derivations.documents.context.context import Context
from derivations.documents.context.equations.patterns import is_bare, is_name
from derivations.documents.context.finding import GIVEN, Finding, undecided
from derivations.documents.context.readings import comparison, is_equality
from derivations.documents.policy.explanations import explained
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.inquiry import Inquiry
from derivations.documents.policy.situation import Origin
from derivations.documents.structure.chains import reason_of
from derivations.documents.structure.prose import Cue
from derivations.documents.structure.rows import Joint
from derivations.errors import DerivationsError
from derivations.read.tex.vocabulary import SAMPLED
from derivations.terms.traverse import families


class _Judge(Inquiry):
    def _without_search(self) -> Finding | None:
        """A definition is given at once, and so is the inline formula that is only context."""
        (left, right), is_inline = self.sides, not self.chain.is_display
        if self.origin is Origin.DERIVATION:
            return None
        if not self.earlier and self.is_definition():
            return GIVEN
        if self.is_laid_down and (families(left) or families(right)):
            is_fresh_name = is_name(left) and not self.resumed and not self.is_worked_out
            if is_inline or is_fresh_name:
                return GIVEN
        if is_inline and not self.earlier and (is_name(left) or is_bare(left)):
            return undecided("") if self.is_said_to_follow and not self.resumed else GIVEN
        return None

    def _weighed(self, proof: Finding | None) -> Finding:
        """A proof by a fact that may not apply is only one explanation, and a slip may be a likelier one."""
        if proof is None:
            return self.against_earlier_side() or explained(Failure(self))
        outcome = self.outcome(self.usual)
        if not outcome.is_proved or outcome.attempts[-1].is_sure:
            return proof
        found = explained(Failure(self))
        return found if found.verdict is Verdict.REFUTED else proof

    def _compare(self) -> Finding:
        if not self.earlier and not self.resumed:
            self.context.readings.require_left_side(self.link)
        if mismatch := self.context.readings.misfit(self.chain, self.link):
            return Finding(Decision(Verdict.REFUTED, mismatch))
        if found := self._without_search():
            return found
        found = self._weighed(self.proof(self.link, self.link))
        return replace(found, title=self._title(), is_rearrangement=self.is_rearrangement)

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
            or (sign in (r"\sim", SAMPLED) and not (is_said_to_follow or self.earlier))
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
            return self._compare() if comparison(self.link) else self._other_relation()
        except DerivationsError as error:
            if self.chain.is_premise and not self.earlier and not self.chain.is_assumed:
                return replace(GIVEN, notes=(reason_of(error),))
            return self.against_earlier_side() or undecided(reason_of(error))


Judge = Callable[[Step, Context], Finding]
"""`check_step`, or what stands in for it."""


def guess_step(step: Step, context: Context) -> Finding:
    """The likeliest finding that takes no search."""
    with suppress(DerivationsError):
        if comparison(step.link) and not step.turn.chain.fault:
            return _Judge(step, context)._without_search() or undecided("")
    return GIVEN


def check_step(step: Step, context: Context) -> Finding:
    """What is found on `step`. It changes neither argument, so steps may be checked again, in any order."""
    turn, is_first = step.turn, step.place == 0
    if (is_first or not is_equality(turn.chain.links[0])) and turn.chain in context.taken_ahead:
        return GIVEN
    judge = _Judge(step, context)
    finding = accounted(judge.finding(), step, context)
    if turn.is_result and finding.doubts and (is_first or turn.is_announced):
        finding = undecided(f"its derivation is not proved at line {', '.join(finding.doubts)}")
    return replace(finding, bypass=judge.across.get(step.link))
