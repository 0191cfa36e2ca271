"""Looking for the proof of a step among the choices of facts.

A glance at two numeric points comes before each proof, so that hardly any work is spent on a choice that
cannot succeed.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from derivations.decision import Decision, Verdict
from derivations.documents.context.customs import Customs
from derivations.documents.context.dependence import held_still, moves_a_law
from derivations.documents.context.equations.patterns import is_bare
from derivations.documents.context.facts import Facts
from derivations.documents.search.choices import Chooser
from derivations.documents.search.congruence import by_congruence
from derivations.documents.search.goal import Attempt, Goal
from derivations.documents.search.scales import with_usual_letters
from derivations.errors import DerivationsError
from derivations.evaluate import Effort, examine
from derivations.proving import prove
from derivations.terms.build import INFINITY, MINUS_INFINITY, ZERO
from derivations.terms.nodes import Cases, Interval, Limit, Rel, Table
from derivations.terms.printing import latex
from derivations.terms.traverse import children, free_symbols, subterms

WORK = 6_000
"""Kernel operations for one proof. A claim that a glance cannot evaluate gets a fifth."""

_PROOFS = 2
_FOR_ANALYSIS = 3
"""How many times that work an integral, a series or a limit may take. A glance often cannot evaluate one."""
_FOR_A_FIRST_LINK, _FOR_A_CONCLUSION = 3, 5
"""A link that gets fewer choices than this is likely to be given, and the search goes no further."""
_FOR_ALL_VALUES = 8
"""How many times that work an induction or a chain of estimates may take."""
_FOR_ENTRIES = 6


@dataclass
class Outcome:
    """`attempts` were glanced at, and `passed_over` were not. A proof is of the last attempt."""

    goal: Goal
    attempts: list[Attempt] = field(default_factory=list)
    passed_over: list[Attempt] = field(default_factory=list)
    decision: Decision = field(default_factory=lambda: Decision(Verdict.OPEN))

    @property
    def is_proved(self) -> bool:
        return self.decision.verdict is Verdict.PROVED


def work_for(attempt: Attempt) -> int:
    return WORK * (_FOR_ALL_VALUES if attempt.is_general else 1)


def _sign_that_drops_a_case(goal: Goal, decision: Decision) -> str:
    """An author who writes the case x < 0 does not take x > 0 for granted."""
    conditions = (where for p in subterms(goal.written) if isinstance(p, Cases) for _, where in p.branches)
    signed = {side for where in conditions if ZERO in children(where) for side in children(where)}
    letters = signed & free_symbols(goal.written)
    alone = {f"${latex(Rel(op, letter, ZERO))}$" for letter in letters for op in (">", ">=")}
    return next((c.text for c in decision.conditions if c.kind == "sign" and c.text in alone), "")


def proof_of(attempt: Attempt) -> Decision:
    """Nearly every step of a book needs only the normal form, so the search gets a small share."""
    work = work_for(attempt) if attempt.agrees else WORK // 5
    if any(
        isinstance(part, Interval | Limit) or part is INFINITY for part in subterms(attempt.claim.statement)
    ):
        work = max(work, WORK * _FOR_ANALYSIS // (1 if attempt.agrees else 2))
    elif attempt.agrees and any(isinstance(part, Table) for part in subterms(attempt.claim.statement)):
        work *= _FOR_ENTRIES
    decision = prove(attempt.claim, work=work, search_work=work // 3, assume_signs=True)
    if sign := _sign_that_drops_a_case(attempt.goal, decision):
        return Decision(Verdict.OPEN, f"it is proved only if {sign}, which leaves out one of its cases")
    return decision


def _premises(attempt: Attempt) -> set[object]:
    return {*attempt.rules, *(law.statement for law in attempt.laws)}


def _fails_on_a_closer_look(attempt: Attempt) -> bool:
    return examine(attempt.claim, Effort.CONFIRM).disagreed


def _keeps_a_zero(attempt: Attempt) -> bool:
    """An author who goes on writing a derivative does not mean a definition that makes it 0."""
    return any(held_still(attempt.rules, attempt.goal.right))


class Search:
    def __init__(self, goal: Goal, facts: Facts, customs: Customs, choices: int) -> None:
        self.chooser, self.choices, self.outcome = Chooser(goal, facts, customs), choices, Outcome(goal)

    def _moves_a_law(self, attempt: Attempt) -> bool:
        return any(moves_a_law(self.chooser.facts, side) for side in attempt.sides)

    def _proof(self, attempt: Attempt) -> Decision:
        if self._moves_a_law(attempt):
            return Decision(Verdict.OPEN, "a moment is differentiated by a parameter of its law")
        return proof_of(attempt)

    def _prove_instead(self, attempt: Attempt) -> None:
        decision = self._proof(attempt)
        if decision.verdict is Verdict.PROVED:
            self.outcome.attempts.append(attempt)
            self.outcome.decision = decision

    def _drop_needless_equations(self) -> None:
        """The kernel reports each equation that it touches, even where the step holds without it."""
        attempt = needed = self.outcome.attempts[-1]
        cited = [fact for _, fact in attempt.uses if fact in self.chooser.cited]
        for fact in (*cited, *attempt.laws):
            if fact.sides and fact.label in self.outcome.decision.uses and fact is not attempt.goal.resumes:
                fewer = needed.without(fact)
                needed = fewer if fewer.agrees else needed
        if needed is not attempt:
            self._prove_instead(needed)

    def _use_stated_signs(self) -> None:
        """What the page states is a premise, and no side condition."""
        attempt = self.outcome.attempts[-1]
        if any(condition.kind in ("sign", "convergence") for condition in self.outcome.decision.conditions):
            _, bounds = self.chooser.laws(attempt)
            if bounds:
                self._prove_instead(attempt.with_laws(bounds))

    def _is_promising(self, attempt: Attempt) -> bool:
        if _keeps_a_zero(attempt):
            return False
        if self.outcome.attempts and not attempt.is_balanced and not any(law.ties for law in attempt.laws):
            self.outcome.passed_over.append(attempt)
            return False
        try:
            glance = attempt.glance
        except DerivationsError:
            return False
        self.outcome.attempts.append(attempt)
        return not glance.disagreed and (glance.has_model or len(self.outcome.attempts) <= 2)

    def _is_worth_more(self) -> bool:
        goal = self.outcome.goal
        if goal.variables or (is_bare(goal.left) and is_bare(goal.right)):
            return False
        opens_a_chain = goal.is_in_chain and goal.head is None
        return self.choices >= (_FOR_A_FIRST_LINK if opens_a_chain else _FOR_A_CONCLUSION)

    def _untried(self) -> Iterator[Attempt]:
        """The bridges with which the step seems to hold. An inequality may by chance, at a mere glance.

        Then those whose sides have the same quantities, but an endless total that cannot be evaluated.
        """
        unsure = []
        tried = [(attempt.glance.disagreed, _premises(attempt)) for attempt in self.outcome.attempts]
        with suppress(DerivationsError):
            for attempt in self.chooser.bridges():
                ours = _premises(attempt)
                if any(ours <= theirs if has_failed else ours == theirs for has_failed, theirs in tried):
                    continue
                if _keeps_a_zero(attempt):
                    continue
                if attempt.agrees and (attempt.goal.op == "=" or not _fails_on_a_closer_look(attempt)):
                    yield attempt
                elif MINUS_INFINITY in subterms(attempt.goal.statement) and not attempt.glance.disagreed:
                    unsure += [attempt] * attempt.is_balanced
        yield from unsure

    def _go_further(self, unproved: list[Attempt]) -> None:
        """What fails here leaves no trace, so it raises no alarm."""
        needs_no_fact = any(
            attempt.agrees and not attempt.stated and not _fails_on_a_closer_look(attempt)
            for attempt in unproved
        )
        for attempt in () if needs_no_fact else islice(self._untried(), 1):
            self._prove_instead(attempt)
            if self.outcome.is_proved:
                return
            unproved.append(attempt)
        defined = (a for a in unproved if a.glance.has_model and not self._moves_a_law(a))
        for attempt in sorted(defined, key=lambda attempt: not attempt.agrees)[:1]:
            decision = by_congruence(attempt.claim)
            if decision and not _sign_that_drops_a_case(attempt.goal, decision):
                self.outcome.attempts.append(attempt)
                self.outcome.decision = decision

    def _take_letters_as_usual(self) -> None:
        """What the page states of the letters goes in too, so that no custom contradicts it."""
        glanced = [a for a in self.outcome.attempts if not self._moves_a_law(a)]
        for plain in sorted(glanced, key=lambda a: (not a.agrees, not a.glance.has_model))[:1]:
            attempt = plain.with_laws(self.chooser.laws(plain)[1])
            with suppress(DerivationsError):
                is_odd = "odd" in attempt.goal.setting.mentions
                letters = free_symbols(attempt.goal.written)
                settled = {letter for letter in letters if is_odd or self.chooser.facts.rules_for(letter)}
                decision = with_usual_letters(attempt.claim, plain.glance.disagreed, settled)
                if decision and not _sign_that_drops_a_case(attempt.goal, decision):
                    self.outcome.attempts.append(attempt)
                    self.outcome.decision = decision

    def run(self) -> Outcome:
        outcome, unproved = self.outcome, list[Attempt]()
        for attempt in filter(self._is_promising, self.chooser.attempts(self.choices)):
            decision = self._proof(attempt)
            if decision.verdict is Verdict.PROVED or not unproved:
                outcome.decision = decision
            if outcome.is_proved:
                self._drop_needless_equations()
                self._use_stated_signs()
                break
            unproved.append(attempt)
            if len(unproved) == _PROOFS:
                break
        if not (outcome.is_proved or outcome.decision.timed_out) and self._is_worth_more():
            self._go_further(unproved)
            if not outcome.is_proved:
                self._take_letters_as_usual()
        return outcome
