"""Choosing the few facts that close a step.

Definitions are tried in the order in which they bring the two sides together. A glance at two numeric points
comes before each proof, so that hardly any work is spent on a choice that cannot succeed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import islice

from derivations.decide import prove
from derivations.decision import Decision, Verdict
from derivations.documents.customs import Customs
from derivations.documents.facts import Fact, Facts, Use, quantities
from derivations.documents.goal import Attempt, Goal
from derivations.documents.rules import can_join, occurs
from derivations.errors import DerivationsError
from derivations.terms.nodes import Call, Derivative, Sym, Term
from derivations.terms.traverse import families, family, free_symbols, size, subterms

WORK = 6_000
"""Kernel operations for one proof."""

CHOICES = 10
"""Sets of definitions to try for one step."""

_CHOICES_WITH_LAWS = 4
_PROOFS = 3
_BRANCHES = 14
_LAWS = 4
_LARGEST_SIDE = 1_500


@dataclass
class Outcome:
    """`attempts` are all that were looked at. If `decision` is a proof, it is of the last.

    `passed_over` are those that were not worth a glance.
    """

    attempts: list[Attempt] = field(default_factory=list)
    decision: Decision = field(default_factory=lambda: Decision(Verdict.OPEN))
    passed_over: list[Attempt] = field(default_factory=list)

    @property
    def is_proved(self) -> bool:
        return self.decision.verdict is Verdict.PROVED


class Search:
    def __init__(self, goal: Goal, facts: Facts, customs: Customs, choices: int) -> None:
        self.goal, self.facts, self.customs, self.choices = goal, facts, customs, choices
        self.cited = [fact for fact in facts.cited(goal.cites) if self._may_use(fact)]
        parts = [part for side in (goal.left, goal.right) for part in subterms(side)]
        self.varied = frozenset().union(*(families(p.by) for p in parts if isinstance(p, Derivative)))

    def _may_use(self, fact: Fact) -> bool:
        head = self.goal.head
        if head is None or head not in fact.sides or fact.is_assumed:
            return True
        return any(head in subterms(side) and head is not side for side in (self.goal.left, self.goal.right))

    def _may_unfold(self, use: Use, attempt: Attempt) -> bool:
        rule, fact = use
        if not self._may_use(fact) or any(fact is other for _, other in attempt.uses):
            return False
        if isinstance(rule.pattern, Sym | Call) and family(rule.pattern) in self.varied:
            return False
        # A name that hides the variable of a proportionality would pass for a constant.
        hidden = {symbol.name for symbol in free_symbols(rule.value).difference(rule.parameters)}
        return hidden.isdisjoint(self.goal.variables) and can_join(rule, attempt.rules)

    def _joined(self, attempt: Attempt, uses: Sequence[Use], *, together: bool = False) -> Attempt:
        """`attempt` with each of `uses` that fits the others and, unless they come together, concerns it."""
        for use in uses:
            if (together or any(occurs(use[0], side) for side in attempt.sides)) and self._may_unfold(
                use, attempt
            ):
                attempt = Attempt(self.goal, (*attempt.uses, use))
        return attempt

    def _branches(self, attempt: Attempt) -> Iterator[tuple[float, Attempt]]:
        """The ways to unfold one more thing, each with what it costs in the order of the search."""
        left, right = (list(self.facts.rules_in(side)) for side in attempt.sides)
        shared = set(left).intersection(right)
        cited = [(rule, fact) for fact in self.cited for rule in fact.rules]
        cited = [use for use in cited if any(occurs(use[0], side) for side in attempt.sides)]
        ordered = sorted(dict.fromkeys(left + right), key=shared.__contains__)
        usable = (use for use in dict.fromkeys(cited + ordered) if self._may_unfold(use, attempt))
        for place, use in enumerate(islice(usable, _BRANCHES)):
            rule, fact = use
            cost = 0.3 + 0.01 * place + 0.5 * (use in shared) + 0.3 * (rule is not fact.rules[0])
            cost += 0.1 * bool(fact.doubts)
            yield 0 if fact in self.cited else cost, Attempt(self.goal, (*attempt.uses, use))
        for group in self.customs.definitions(attempt.sides):
            unsaid = [(rule, fact) for rule, fact in group if not self._is_defined(rule.pattern)]
            yield 0.5, self._joined(attempt, unsaid, together=True)

    def _is_defined(self, term: Term) -> bool:
        return isinstance(term, Sym) and any(
            rule is fact.rules[0] for rule, fact in self.facts.rules_for(term)
        )

    def _choices(self) -> Iterator[Attempt]:
        """Sets of definitions to unfold: none, those that the step cites, and then the most promising."""
        root = Attempt(self.goal)
        for _ in range(3):
            assumed = [fact for fact in self.facts.standing_about(root.present) if fact.is_definition]
            root = self._joined(root, [(fact.rules[0], fact) for fact in assumed])
        queue = [(0.0, 0, 0.0, root)]
        seen = {frozenset(root.rules)}
        resumed = [fact for fact in [self.goal.resumes] if fact]
        for facts in (resumed, resumed + self.cited, self.cited):
            attempt = self._joined(root, [(fact.rules[0], fact) for fact in facts if fact.rules])
            if frozenset(attempt.rules) not in seen:
                seen.add(frozenset(attempt.rules))
                heappush(
                    queue, (0.0 if facts is not self.cited or not resumed else 1.0, len(seen), 0.0, attempt)
                )
        while queue:
            _, _, spent, attempt = heappop(queue)
            yield attempt
            for cost, branch in self._branches(attempt):
                if (key := frozenset(branch.rules)) not in seen:
                    seen.add(key)
                    if self._is_workable(branch):
                        heappush(queue, (spent + cost + branch.distance, len(seen), spent + cost, branch))

    @staticmethod
    def _is_workable(attempt: Attempt) -> bool:
        try:
            return max(map(size, attempt.sides)) < _LARGEST_SIDE
        except DerivationsError:
            return False

    def _standing(self, attempt: Attempt) -> Attempt:
        """`attempt` with the declarations and the `assume:` comments that concern it."""
        used = attempt.facts
        found = [fact for fact in self.facts.standing_about(attempt.present) if not fact.is_definition]
        found += [*self.goal.given, *filter(None, [self.goal.follows])]
        return attempt.with_laws([fact for fact in found if fact not in used])

    def _laws(self, attempt: Attempt) -> tuple[list[Fact], list[Fact]]:
        """The equations and the other facts that speak of nothing but the step's quantities."""
        present, used = attempt.present, attempt.facts

        def concerns(fact: Fact) -> bool:
            if fact in used or not self._may_use(fact):
                return False
            if fact in self.cited and not fact.is_definition:
                return not present.isdisjoint(quantities(fact.statement))
            return quantities(fact.statement) <= present

        found = [
            fact for fact in dict.fromkeys(self.cited + self.facts.laws_about(present)) if concerns(fact)
        ]
        found = list({fact.statement: fact for fact in reversed(found)}.values())[::-1]
        return [fact for fact in found if fact.sides][:_LAWS], [f for f in found if not f.sides][:_LAWS]

    def _with_laws(self, attempt: Attempt) -> Iterator[Attempt]:
        equations, bounds = self._laws(attempt)
        customs = self.customs.laws(attempt.sides)
        if equations or bounds:
            yield (together := attempt.with_laws(equations + bounds))
            # Facts may conflict, as the cases of an argument do.
            if len(equations + bounds) > 1 and not together.glance.has_model:
                yield from (attempt.with_laws([law]) for law in (equations + bounds)[:_LAWS])
                equations = []
        if customs:
            yield attempt.with_laws(equations + customs)

    def attempts(self) -> Iterator[Attempt]:
        """The first few choices alone, then those with the other facts, then the remaining choices."""
        choices, first = map(self._standing, islice(self._choices(), self.choices)), []
        for attempt in islice(choices, _CHOICES_WITH_LAWS):
            first.append(attempt)
            yield attempt
        for attempt in sorted(first, key=lambda attempt: not attempt.starts_where_it_resumes):
            yield from self._with_laws(attempt)
        yield from choices

    def _pruned(self, outcome: Outcome) -> Outcome:
        """The same proof without the equations that it touches and does not need."""
        attempt = needed = outcome.attempts[-1]
        for law in attempt.laws:
            if law.sides and law.label in outcome.decision.uses:
                fewer = Attempt(
                    self.goal, attempt.uses, tuple(other for other in needed.laws if other is not law)
                )
                needed = fewer if fewer.agrees else needed
        if needed is not attempt:
            decision = prove(needed.claim, work=WORK, assume_signs=True)
            if decision.verdict is Verdict.PROVED:
                return Outcome([*outcome.attempts, needed], decision)
        return outcome

    def _with_signs_stated(self, outcome: Outcome) -> Outcome:
        """The same proof without side conditions that the page states as premises."""
        attempt, conditions = outcome.attempts[-1], outcome.decision.conditions
        bounds = self._laws(attempt)[1] if any(c.kind in ("sign", "convergence") for c in conditions) else []
        if bounds:
            informed = attempt.with_laws(bounds)
            decision = prove(informed.claim, work=WORK, assume_signs=True)
            if decision.verdict is Verdict.PROVED and decision.conditions != conditions:
                return Outcome([*outcome.attempts, informed], decision)
        return outcome

    def run(self) -> Outcome:
        outcome, proofs = Outcome(), 0
        for attempt in self.attempts():
            if outcome.attempts and not attempt.is_balanced and not any(law.sides for law in attempt.laws):
                outcome.passed_over.append(attempt)
                continue
            try:
                glance = attempt.glance
            except DerivationsError:
                continue
            outcome.attempts.append(attempt)
            if glance.disagreed or (not glance.has_model and attempt.laws):
                continue
            decision = prove(attempt.claim, work=WORK, assume_signs=True)
            if decision.verdict is Verdict.PROVED:
                return self._with_signs_stated(self._pruned(Outcome(outcome.attempts, decision)))
            outcome.decision = decision if not proofs else outcome.decision
            if (proofs := proofs + 1) == _PROOFS:
                break
        return outcome
