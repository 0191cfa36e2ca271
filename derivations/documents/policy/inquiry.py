"""The searches for the proof of one step, and for one that leaps over it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice

from derivations.decision import Decision, Verdict
from derivations.documents.context.agenda import Step
from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.facts import Fact
from derivations.documents.context.finding import GIVEN, Finding, undecided
from derivations.documents.context.new_facts import doubts_of, new_facts, stated
from derivations.documents.context.readings import comparison, is_equality
from derivations.documents.policy.proved import proved
from derivations.documents.policy.situation import Origin, Situation
from derivations.documents.search.goal import PROPORTIONAL, UP_TO_A_CONSTANT, Goal, arguments_before_the_bar
from derivations.documents.search.proofs import Outcome, Search
from derivations.documents.structure.chains import Link
from derivations.errors import DerivationsError
from derivations.read.pages import Reading
from derivations.readings import MOST_READINGS, Variant, rivals, settle
from derivations.terms.build import sub
from derivations.terms.claim import Picks
from derivations.terms.nodes import Big, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, subterms

# How many sets of definitions are tried: few where the link is likely to be given anyway.
_CHOICES = {Origin.SIDE: 10, Origin.VALUE: 10, Origin.DERIVATION: 6, Origin.EQUATION: 5, Origin.NOTHING: 3}
_CHOICES_FOR_A_PREMISE, _CHOICES_FOR_A_CONCLUSION, _CHOICES_FOR_A_RUN = 2, 5, 4


@dataclass(frozen=True)
class Inquiry(Situation):
    """It lives for one call of `check_step`. `across` is what it has found on a link and the next as one."""

    across: dict[Link, Finding] = field(default_factory=dict)
    searched: dict[tuple[Link, Link, Reading], Outcome] = field(default_factory=dict)

    @property
    def _choices(self) -> int:
        if self.origin is Origin.NOTHING and self.is_laid_down:
            return _CHOICES_FOR_A_PREMISE
        is_conclusion = self.origin is Origin.NOTHING and (self.is_said_to_follow or self.resumed)
        return _CHOICES_FOR_A_CONCLUSION if is_conclusion else _CHOICES[self.origin]

    def variables(self, left: Term, right: Term) -> frozenset[str]:
        """What the two sides of a proportionality are functions of."""
        said = {
            part.name for part in free_symbols(left) if latex(part) == self.chain.setting.variable.strip()
        }
        named = said or {symbol.name for symbol in arguments_before_the_bar(self.head or left)}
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

    @cached_property
    def _opening(self) -> Fact | None:
        given = [(link, found) for link, found in self.earlier[:1] if found.verdict is Verdict.GIVEN]
        facts = new_facts(self.context, self.chain, given) if given else ()
        return next((fact for fact in facts if fact.is_laid_down and fact.sides[:1] == (self.head,)), None)

    def _goal(self, first: Link, last: Link, reading: Reading) -> Goal:
        """The goal that the left side of `first` stands in the relation of `last` to its right side."""
        readings, chain = self.context.readings, self.chain
        op, (left, right) = comparison(last) or "=", reading.terms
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
            follows=self.follows if first is self.link else None,
            resumes=self.resumed if is_opening and not self.step.turn.is_result else None,
            opening=None if first is chain.links[0] else self._opening,
            given=tuple(fact for tree in conditions for fact in stated(readings, chain, tree)),
            is_in_chain=chain.is_display and len(chain.links) > 1,
            variables=self.variables(left, right) if op in (PROPORTIONAL, UP_TO_A_CONSTANT) else frozenset(),
        )

    def _read(self, first: Link, last: Link, picks: Picks) -> Reading:
        return self.context.readings.sides(self.chain, first.left, last.right, picks)

    @cached_property
    def _fixed(self) -> Picks:
        """One chain has one reading."""
        return {topic: way for _, finding in self.earlier for topic, way in finding.needs.items()}

    def outcome(self, reading: Reading, last: Link | None = None, first: Link | None = None) -> Outcome:
        """The search under one reading of the link, or of the run from `first` to `last`."""
        key = first, last, reading = first or self.link, last or self.link, reading
        if key not in self.searched:
            choices = self._choices if first is last else _CHOICES_FOR_A_RUN
            goal = self._goal(first, last, reading)
            self.searched[key] = Search(goal, self.context.facts, self.context.customs, choices).run()
        return self.searched[key]

    def proof(self, first: Link, last: Link) -> Finding | None:
        """The proof that holds under every plausible reading, or names the one that it takes."""

        def decide(reading: Reading) -> Decision:
            return self.outcome(reading, last, first).decision

        settled = settle(partial(self._read, first, last), decide, self._fixed)
        if settled.decision.verdict is not Verdict.PROVED:
            return None
        found = proved(replace(self.outcome(settled.reading, last, first), decision=settled.decision))
        return replace(found, needs={**self._fixed, **settled.needs})

    @cached_property
    def usual(self) -> Reading:
        return self._read(self.link, self.link, self._fixed)

    @cached_property
    def rivals(self) -> list[Variant[Reading]]:
        """The other readings, also those that an earlier step rules out."""
        found = islice(rivals(partial(self._read, self.link, self.link), self.usual), MOST_READINGS)
        return [rival for rival in found if not rival.is_wider and rival.reading != self.usual]

    def _across(self, first: Link, last: Link) -> Finding:
        """Whether the ends of two neighbouring equations are proved equal, without the side between them."""
        with suppress(DerivationsError):
            if first not in self.across and is_equality(first) and is_equality(last):
                self.across[first] = self.proof(first, last) or undecided("")
        return self.across.get(first, undecided(""))

    def against_earlier_side(self) -> Finding | None:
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

    @property
    def undoes_a_slip(self) -> bool:
        """Whether its left side is that of a refuted link, or its right side is what stood before one."""
        slips = [link for link, finding in self.earlier if finding.verdict is Verdict.REFUTED]
        return bool(slips) and (
            slips[-1] is self.earlier[-1][0] or self._across(slips[-1], self.link).verdict is Verdict.PROVED
        )

    @property
    def goes_on(self) -> bool:
        """Whether a next link or a next display rewrites its right side."""
        return self.step.link is not self.chain.links[-1] or bool(self.step.turn.sequel and self.resumed)

    @cached_property
    def is_bypassed(self) -> bool:
        """Whether the next side equals the last one, so that the side between them is the odd one out."""
        turn, place = self.step.turn, self.step.place
        following = self.chain.links[place + 1 : place + 2]
        if following or not turn.sequel or not self.resumed or self.resumed.chain is turn.sequel:
            return any(self._across(self.link, link).verdict is Verdict.PROVED for link in following)
        with suppress(DerivationsError):
            later = Inquiry(Step(replace(turn, chain=turn.sequel), 0), replace(self.context, above=None))
            outcome = later.outcome(later.usual)
            return outcome.is_proved and self.resumed in outcome.attempts[-1].facts
        return False
