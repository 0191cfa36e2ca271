"""A step that no choice of facts proves, with the evidence that its explanations are weighed by."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from derivations.decision import Verdict
from derivations.documents.context.equations.patterns import is_bare, quantities
from derivations.documents.context.equations.similarity import differences
from derivations.documents.context.facts import Fact
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.ingredients import (
    arbitrary_constant,
    functions,
    has_family_of_vectors,
    has_pieces,
    has_repeated_index,
    has_slope_of,
    has_stray_letter,
    have_same_ingredients,
    ingredients,
    is_optimum,
    splits_a_mean,
)
from derivations.documents.policy.inquiry import Inquiry
from derivations.documents.policy.oddities import oddities
from derivations.documents.policy.remarks import excuses
from derivations.documents.policy.situation import Origin
from derivations.documents.policy.weighing import Grounds, given, total
from derivations.documents.search.goal import UP_TO_A_CONSTANT, Attempt, Goal
from derivations.documents.search.proofs import WORK, Outcome
from derivations.evaluate import Effort, examine
from derivations.proving import prove
from derivations.read.conventions.randomness import has_moment
from derivations.read.unknowns import is_unknown
from derivations.terms.build import INFINITY, MINUS_INFINITY, TRUE, ZERO, negation
from derivations.terms.claim import Weight
from derivations.terms.nodes import Big, Call, Cases, Derivative, Fn, Member, Sym
from derivations.terms.traverse import Family, families, size, subterms

_CANDIDATES = 2
_FEW_DEFINITIONS = 3
_SHORT = 10
_SIMPLER = 0.75
_CLOSE = 3.5


def _gives_a_number(fact: Fact, goal: Goal) -> bool:
    """Whether the fact and the step each give a number to the same left side, as two exercises do."""
    is_same = fact.sides[:1] == (goal.left,) and bool(families(goal.left)) and not goal.refers_to(fact)
    return is_same and fact is not goal.follows and not families(goal.right) | families(fact.sides[1])


def _sets_the_slope_to_zero(fact: Fact, goal: Goal) -> bool:
    """That holds at a stationary point, and says nothing against a formula for the slope."""
    is_slope = isinstance(goal.left, Derivative) or (isinstance(goal.left, Call) and bool(goal.left.orders))
    return is_slope and fact.sides == (goal.left, ZERO) and bool(families(goal.right))


def _hides_the_variable(attempt: Attempt) -> bool:
    """Whether a function of x is differentiated, and is written out in other letters alone."""
    written, unfolded = attempt.goal.left, attempt.sides[0]
    if not (isinstance(written, Derivative) and isinstance(unfolded, Derivative)):
        return False
    variable, letters = families(written.by), families(unfolded.body)
    return variable <= families(written.body) and bool(letters) and variable.isdisjoint(letters)


def _is_beyond_its_range(fact: Fact, goal: Goal) -> bool:
    """Whether a formula for some arguments is integrated or summed from -∞."""
    has_range = any(p.statement and p.condition.kind == "reading" for p in fact.provisos)
    return (
        has_range
        and bool(fact.rules and fact.rules[0].variables)
        and MINUS_INFINITY in subterms(goal.statement)
    )


@dataclass(frozen=True)
class Failure:
    step: Inquiry

    @property
    def outcome(self) -> Outcome:
        """The search under the usual reading."""
        return self.step.outcome(self.step.usual)

    @cached_property
    def _plausible(self) -> list[Outcome]:
        readings = (rival.reading for rival in self.step.rivals if rival.weight >= Weight.PLAUSIBLE)
        return [self.step.outcome(reading) for reading in readings if reading]

    @property
    def goal(self) -> Goal:
        return self.outcome.goal

    @property
    def is_inequality(self) -> bool:
        return self.goal.op in ("<", "<=", ">", ">=", "!=")

    @cached_property
    def tried(self) -> list[Attempt]:
        return self.outcome.attempts + self.outcome.passed_over

    @cached_property
    def closest(self) -> Attempt:
        return min(self.tried, key=lambda attempt: attempt.distance, default=Attempt(self.goal))

    def _close(self, outcome: Outcome) -> list[Attempt]:
        failing = sorted((a for a in outcome.attempts if a.glance.disagreed), key=lambda a: len(a.laws))
        # A doubtful law must not hide that the step fails without it too.
        fullest = {(attempt.uses, self._is_doubtful(attempt)): attempt for attempt in failing}
        close = [attempt for attempt in fullest.values() if attempt.is_balanced or attempt.distance < _CLOSE]
        return sorted(close, key=lambda a: (self._is_doubtful(a), not a.is_balanced, a.distance))

    def _is_doubtful(self, attempt: Attempt) -> bool:
        return total(self._doubts(attempt)) > Cost.UNDECIDED_FACT.amount

    @cached_property
    def candidates(self) -> list[Attempt]:
        """The failing attempts that come close, the closest first, each with as many facts as fit it."""
        return self._close(self.outcome)

    @cached_property
    def editable(self) -> list[Attempt]:
        """The few that are worth a search for an edit, under each reading.

        A fact that the step has no need of may hide the edit or hinder its proof, so the plainest is one.
        """
        closest = (self._close(outcome)[:_CANDIDATES] for outcome in (self.outcome, *self._plausible))
        even = (a for a in self.candidates if quantities(a.sides[0]) == quantities(a.sides[1]))
        plainest = sorted(even, key=lambda attempt: len(attempt.uses))[:1]
        return [*dict.fromkeys(chain(*closest, plainest))]

    @cached_property
    def is_never_true(self) -> bool:
        """Whether it fails at every value by itself, so that it is no condition. x² + 1 = 0 may be one."""
        goal, alone = replace(self.goal, follows=None), Attempt(self.goal)
        if {goal.left, goal.right} & {INFINITY, MINUS_INFINITY}:
            return False
        if goal.variables or not alone.glance.disagreed or alone.glance.agreed:
            return False
        if not (names := frozenset(name for name, _ in families(goal.statement))):
            return True
        is_indexed = any(arity for _, arity in families(goal.statement))
        if is_indexed or functions(goal.statement) or has_moment(goal.statement):
            return False
        if not self.is_inequality and Attempt(replace(goal, op=UP_TO_A_CONSTANT, variables=names)).agrees:
            return True
        if len(names) > 1 or not any(isinstance(part, Fn) for part in subterms(goal.statement)):
            return False
        denial = replace(alone.claim, statement=negation(alone.claim.statement))
        if examine(denial, Effort.CONFIRM).disagreed:
            return False
        return prove(denial, work=WORK // 4, show_proof=False).verdict is Verdict.PROVED

    def _doubts(self, attempt: Attempt) -> Grounds:
        """What speaks against the definitions of `attempt`. The step vouches for those that it names."""
        goal, is_rewriting = attempt.goal, self.step.origin is Origin.SIDE
        named = (fact for fact in attempt.other_definitions if not goal.refers_to(fact))
        is_undecided = any(fact.doubts and fact.sides[0] is not goal.left for fact in named)
        is_special = any(fact.is_special_value for fact in attempt.other_definitions)
        is_one_case = isinstance(goal.right, Cases) and any(
            fact.sides[:1] == (goal.left,) and not isinstance(fact.sides[1], Cases) for fact in attempt.facts
        )
        last = goal.resumes if is_rewriting else None
        is_backwards = any(rule is not fact.rules[0] for rule, fact in attempt.uses)
        return given(
            (Cost.REMOTE_FACT, not attempt.is_current),
            (Cost.HEDGED_FACT, any(fact.is_hedged for fact in attempt.facts)),
            (Cost.BEYOND_ITS_RANGE, any(_is_beyond_its_range(fact, goal) for fact in attempt.facts)),
            (Cost.UNDECIDED_FACT, is_undecided),
            (Cost.SPECIAL_VALUE, is_special and not is_rewriting),
            (Cost.OTHER_CASE, is_one_case or any(map(self.step.is_of_other_case, attempt.facts))),
            (
                Cost.OTHER_NUMBER,
                any(_gives_a_number(fact, goal) for fact in attempt.facts if fact is not last),
            ),
            (Cost.STATIONARY, any(_sets_the_slope_to_zero(fact, goal) for fact in attempt.facts)),
            (Cost.HIDDEN_VARIABLE, _hides_the_variable(attempt)),
            (Cost.UNTIED_SLOPE, any(has_slope_of(rule.pattern, goal.statement) for rule in attempt.rules)),
            (Cost.BACKWARDS, is_backwards and (is_undecided or not is_rewriting)),
        )

    @cached_property
    def _has_many_values(self) -> bool:
        """Whether the page has given several short values for the left side, as a run of examples does."""
        facts = (fact for attempt in self.tried for fact in attempt.facts if fact.is_laid_down or fact.doubts)
        values = {fact.sides[1] for fact in facts if fact.sides[:1] == (self.goal.left,)}
        return sum(size(value) < _SHORT for value in values) > 1

    def _lacks_a_definition(self, attempt: Attempt) -> bool:
        """Whether the step could not be evaluated with the definition of one of its letters."""
        tried = [other for other in self.outcome.attempts if other.is_current]
        settled = (other for other in tried if other.glance.agreed or other.glance.disagreed)
        evaluated = {fact for other in (attempt, *settled) for fact in other.facts}
        return any(
            fact not in evaluated and fact.sides[0] in subterms(attempt.goal.statement)
            for other in tried
            for fact in other.other_definitions
        )

    def _drops_a_member(self, attempt: Attempt) -> bool:
        """Whether a letter that only one side has lies in a set such as ker(A), which may do away with it."""
        left, right = map(quantities, attempt.sides)
        return any(
            isinstance(member := bound.core, Member)
            and quantities(member.element) & (left ^ right)
            and any(isinstance(part, Call) for part in subterms(member.set))
            for bound in self.step.context.facts.bounds_on(attempt.present)
            if not bound.is_remote
        )

    def _awaits_its_reason(self, attempt: Attempt) -> bool:
        """Whether an equation about its letters follows, which could not be taken as a fact."""
        lefts = (self.step.context.readings.members(later)[0] for later in self.step.step.turn.reasons)
        own = quantities(attempt.goal.statement)
        return any(left and quantities(left) <= own for left in lefts)

    def against(self, attempt: Attempt) -> Grounds:
        """What bears on any alarm that rests on `attempt`."""
        step = self.step
        left, right = attempt.sides
        differing = (part for pair in differences(left, right) for part in pair)
        is_linked = step.origin is Origin.SIDE or step.is_implied
        remarked = sorted((cost for cost, _ in excuses(step, attempt)), key=lambda cost: cost.amount)
        is_stray = has_stray_letter(left, right) or has_stray_letter(right, left)
        # Nothing that is said of a letter lets an index out of its sum.
        excuse = [cost for cost in remarked if not (is_stray and cost is Cost.RESTRICTED)][-1:]
        doubts = (
            *self._doubts(attempt),
            *excuse,
            *oddities(step.link, attempt.goal.reading.terms, attempt.sides),
        )
        return doubts + given(
            (Cost.UNLINKED, not is_linked),
            (Cost.UNMET_DEFINITION, has_pieces(attempt.goal.statement) and self._lacks_a_definition(attempt)),
            (Cost.REUSED_NAME, step.origin is not Origin.SIDE and self._has_many_values),
            (Cost.HARD_PAGE, step.context.is_hard_page),
            (Cost.STRAY_LETTER, is_stray),
            (Cost.UNKNOWN_SET, self._drops_a_member(attempt)),
            (Cost.REASON_TO_COME, self._awaits_its_reason(attempt)),
            (Cost.MAY_BE_SUMMED, has_repeated_index(left, right)),
            (Cost.RIVAL_LAW, any(fact.has_rival for fact in attempt.facts)),
            (Cost.DOUBTED, attempt.claim.notes),
            (Cost.HALF_UNDERSTOOD, is_unknown(attempt.claim.statement)),
            (Cost.NOT_UNDERSTOOD, any(map(is_unknown, differing))),
        )

    def _source(self, attempt: Attempt) -> Fact | None:
        """The equation that the step is derived from, if the attempt has it."""
        step = self.step
        return step.source if step.origin is Origin.EQUATION and step.source in attempt.facts else None

    def _is_free(self, attempt: Attempt) -> bool:
        """Whether nothing but the step itself could tie its quantities together."""
        (left, right), goal = attempt.sides, attempt.goal
        if source := self._source(attempt):
            ours, theirs = goal.statement, source.statement
            return quantities(ours) == quantities(theirs) and ingredients(ours) == ingredients(theirs)
        if attempt.is_general and (cited := [law.core for law in attempt.laws if goal.refers_to(law)]):
            ends = (part.domain for part in subterms(goal.statement) if isinstance(part, Big))
            return quantities(goal.statement) <= frozenset[Family]().union(*map(quantities, (*cited, *ends)))
        if attempt.is_tied_by_laws:
            return True
        if goal.variables:
            return ingredients(right) <= ingredients(left) and not functions(goal.left)
        return (
            have_same_ingredients(left, right) or has_stray_letter(left, right) or splits_a_mean(left, right)
        )

    @cached_property
    def _has_untried_facts(self) -> bool:
        """Among many facts, some may combine in a way that the search has missed."""
        failing = (attempt for attempt in self.outcome.attempts if attempt.glance.disagreed)
        failed = {law for attempt in failing for law in attempt.laws}
        return any(
            len(attempt.uses) > _FEW_DEFINITIONS
            or any(law.sides and law not in failed for law in attempt.laws)
            for attempt in self.tried
        )

    def may_be_bypassed(self, attempt: Attempt) -> bool:
        """Whether the right side lies between two others, and brings in nothing new."""
        step, (left, right) = self.step, map(quantities, attempt.sides)
        is_in_chain = step.origin in (Origin.SIDE, Origin.VALUE) and not self.is_inequality
        return is_in_chain and right <= left and step.goes_on

    def is_bypassed(self, attempt: Attempt) -> bool:
        """Whether the sides around this one are proved equal, with all the facts and doubts of `attempt`."""
        if not (self.may_be_bypassed(attempt) and self.step.is_bypassed):
            return False
        leap, doubts = self.step.across.get(self.step.link), set(attempt.claim.notes)
        if leap is None:
            return not doubts
        shared = leap.reading.notes if leap.reading else ()
        return set(leap.decision.uses) <= set(attempt.stated) and doubts.issubset(shared)

    def against_large(self, attempt: Attempt) -> Grounds:
        """What bears on an alarm without a small edit. A large one "mends" any use of an unstated fact."""
        if self.is_bypassed(attempt):
            return *self.against(attempt), Cost.BYPASSED
        goal, source = attempt.goal, self._source(attempt)
        is_absurd = self.step.origin is Origin.NOTHING and not attempt.uses and self.is_never_true
        theirs = source.statement if source else TRUE
        is_solved = self.step.is_rearrangement and len(ingredients(theirs) | ingredients(goal.statement)) == 1
        # The next of a list of equations to solve is no simpler than the last.
        is_simpler = is_bare(goal.left) or size(goal.statement) < _SIMPLER * size(theirs)
        is_solved &= is_simpler or self.step.is_implied or self.step.context.is_rearranging
        return self.against(attempt) + given(
            (Cost.NEVER_TRUE, is_absurd),
            (Cost.ONE_SIDED, not is_absurd and not self._is_free(attempt)),
            (Cost.ONE_UNKNOWN, is_solved),
            (Cost.THROUGH_DEFINITIONS, any(fact is not source for fact in attempt.other_definitions)),
            (Cost.RESTATED, not self.step.earlier and isinstance(goal.left, Sym | Call) and not source),
            (Cost.FAMILY, has_family_of_vectors(goal.statement)),
            (Cost.UNTRIED_FACTS, self._has_untried_facts),
            (Cost.TIED, goal.cites or any(map(is_optimum, attempt.present - quantities(theirs)))),
            (Cost.ABSORBING, source and arbitrary_constant(goal.right)),
            (Cost.HOLDS_SOMEWHERE, self.is_inequality and attempt.glance.agreed),
        )
