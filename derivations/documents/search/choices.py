"""Which facts of the page to try on a step, and in what order.

Definitions are unfolded in the order in which they bring the two sides together. Other facts join in when
they speak of nothing but the step's own quantities.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import islice

from derivations.documents.context.customs import Customs, whole_multiples
from derivations.documents.context.dependence import is_held_fixed, moving_definitions
from derivations.documents.context.equations.patterns import is_bare, is_name, quantities
from derivations.documents.context.equations.rules import Rule, can_join, occurs
from derivations.documents.context.facts import Fact, Facts, Use
from derivations.documents.context.objections import is_against_the_page
from derivations.documents.search.bridges import Bridges
from derivations.documents.search.general import general_laws
from derivations.documents.search.goal import Attempt, Goal
from derivations.documents.search.instances import instantiated
from derivations.documents.search.reuse import at_other_times, is_reusable, members, reused
from derivations.documents.search.shorthands import shorthands, unit_steps
from derivations.documents.search.slopes import differentiated
from derivations.documents.search.statistics import statistics
from derivations.errors import DerivationsError
from derivations.terms.build import MINUS_INFINITY
from derivations.terms.fields.bounds import OfFunction
from derivations.terms.fields.laws import Distributed
from derivations.terms.nodes import Big, Call, Rel, Sym, Term
from derivations.terms.traverse import Family, families, family, free_symbols, size, subterms

_WITH_LAWS = 4
_BRANCHES = 12
_LAWS = 4
_BRIDGES = 3
_DEPTH = 4
_LARGEST_SIDE = 1_500
# What a definition costs in the order of the search. A quantity that only one side has costs 1.
_UNCITED, _OLDER, _ON_BOTH_SIDES, _BACKWARDS, _UNDECIDED, _CUSTOM = 0.3, 0.01, 0.5, 0.3, 0.1, 0.5


def _is_workable(attempt: Attempt) -> bool:
    try:
        return max(map(size, attempt.sides)) < _LARGEST_SIDE
    except DerivationsError:
        return False


def _runs_up_to_a_parameter(rule: Rule) -> bool:
    totals = (part for part in subterms(rule.value) if isinstance(part, Big))
    return any(not rule.variables.isdisjoint(free_symbols(total.domain)) for total in totals)


class Chooser:
    def __init__(self, goal: Goal, facts: Facts, customs: Customs) -> None:
        self.goal, self.facts, self.customs = goal, facts, customs
        self.cited = list(filter(self._may_use, facts.cited((*goal.cites, *goal.setting.cites))))

    def _may_use(self, fact: Fact) -> bool:
        """What the page has said of a chain's first side may be the very result that the chain derives."""
        head, resumes = self.goal.head, self.goal.resumes
        if fact.is_assumed:
            return True
        if resumes and resumes.sides[0] in fact.sides and fact.chain and fact.chain is not resumes.chain:
            return fact.chain.is_premise or self.goal.refers_to(fact)
        if head is None or head not in fact.sides:
            return True
        return any(head is not side and head in subterms(side) for side in (self.goal.left, self.goal.right))

    def _is_other_case(self, use: Use, attempt: Attempt) -> bool:
        """Whether the fact is a special value such as β = 0, and both sides keep the letter."""
        rule, fact = use
        is_argument = isinstance(self.goal.head, Call) and rule.pattern in self.goal.head.args
        is_special = is_argument or is_bare(rule.value) or not families(rule.value)
        if not is_special or not fact.chain or fact.is_assumed or fact in self.cited:
            return False
        age = self.goal.setting.sentence - fact.chain.setting.sentence
        return age > 0 and isinstance(rule.pattern, Sym) and all(occurs(rule, side) for side in attempt.sides)

    def _may_unfold(self, use: Use, attempt: Attempt) -> bool:
        rule, fact = use
        if not self._may_use(fact) or fact in attempt.facts or self._is_other_case(use, attempt):
            return False
        if is_held_fixed(self.facts, rule, self.goal.statement):
            return False
        # A name that hides the variable of a proportionality would pass for a constant.
        hidden = {symbol.name for symbol in free_symbols(rule.value).difference(rule.parameters)}
        return hidden.isdisjoint(self.goal.variables) and can_join(rule, attempt.rules)

    def _may_bridge(self, root: Attempt, fact: Fact) -> bool:
        """What may not be unfolded may not be a premise either."""
        if fact.rules and is_name(fact.rules[0].pattern) and not fact.rules[0].is_recursive:
            return self._may_unfold((fact.rules[0], fact), root)
        return self._may_use(fact)

    def _with_all(self, attempt: Attempt, uses: Sequence[Use]) -> Attempt:
        for use in uses:
            if self._may_unfold(use, attempt):
                attempt = attempt.with_use(use)
        return attempt

    def _with_fitting(self, attempt: Attempt, facts: Sequence[Fact]) -> Attempt:
        """`attempt` with each of `facts` whose left side occurs in it."""
        for fact in facts:
            if fact.rules and _is_workable(attempt) and any(occurs(fact.rules[0], s) for s in attempt.sides):
                attempt = self._with_all(attempt, [(fact.rules[0], fact)])
        return attempt

    def _is_defined(self, term: Term) -> bool:
        return isinstance(term, Sym) and any(r is fact.rules[0] for r, fact in self.facts.rules_for(term))

    def _may_presume(self, custom: Rule) -> bool:
        is_defined = self._is_defined(custom.pattern)
        return not (is_defined or is_against_the_page(self.facts, self.goal.setting, custom))

    def _branches(self, attempt: Attempt) -> Iterator[tuple[float, Attempt]]:
        """The ways to unfold one more thing, each with what it costs in the order of the search."""
        left, right = (list(self.facts.rules_in(side)) for side in attempt.sides)
        shared = set(left).intersection(right)
        cited = [(rule, fact) for fact in self.cited for rule in fact.rules]
        cited = [use for use in cited if any(occurs(use[0], side) for side in attempt.sides)]
        ordered = dict.fromkeys(cited + sorted(left + right, key=shared.__contains__))
        usable = (use for use in ordered if self._may_unfold(use, attempt))
        for place, use in enumerate(islice(usable, _BRANCHES)):
            rule, fact = use
            drawbacks = (
                _ON_BOTH_SIDES * (use in shared)
                + _BACKWARDS * (rule is not fact.rules[0])
                + _UNDECIDED * bool(fact.doubts)
            )
            branch = attempt.with_use(use)
            # An equation is read backwards only where that brings the sides closer.
            if rule is fact.rules[0] or (_is_workable(branch) and branch.distance < attempt.distance):
                yield 0 if use in cited else _UNCITED + _OLDER * place + drawbacks, branch
        for group in self.customs.definitions(attempt.sides):
            yield _CUSTOM, self._with_all(attempt, [use for use in group if self._may_presume(use[0])])

    def _standing(self, attempt: Attempt) -> list[Fact]:
        return self.facts.standing_about(attempt.present, *attempt.sides)

    def _root(self) -> Attempt:
        root = Attempt(self.goal)
        for _ in range(_DEPTH):
            root = self._with_fitting(root, [fact for fact in self._standing(root) if fact.is_definition])
        if self.goal.follows and self.goal.head:  # In f'(x) = 0 = B, the side B has f written out.
            named = (use for use in self.facts.rules_in(self.goal.head) if isinstance(use[0].pattern, Call))
            root = self._with_all(root, [use for use in named if use[1].defines])
        # A name that is defined by the variable of a derivative or an integral is no constant there.
        return self._with_all(root, moving_definitions(self.facts, Rel("=", *root.sides)))

    def _choices(self, root: Attempt) -> Iterator[Attempt]:
        """Sets of definitions: none, those that the step resumes or cites, and then the most promising."""
        resumed = [self.goal.resumes] if self.goal.resumes else []
        starts = [root, *(self._with_fitting(root, facts) for facts in (resumed, resumed + self.cited))]
        queue: list[tuple[float, int, float, Attempt]] = []
        seen = set()

        def offer(attempt: Attempt, spent: float, is_start: bool = False) -> None:
            if (attempt is root or _is_workable(attempt)) and attempt.sides not in seen:
                seen.add(attempt.sides)
                heappush(queue, (0 if is_start else spent + attempt.distance, len(seen), spent, attempt))

        for start in starts:
            offer(start, 0, is_start=True)
        while queue:
            _, _, spent, attempt = heappop(queue)
            yield attempt
            for cost, branch in self._branches(attempt):
                offer(branch, spent + cost)

    def _fully_unfolded(self, attempt: Attempt) -> Attempt:
        """`attempt` with the latest definition of every name."""
        for _ in range(_DEPTH):
            uses = (use for side in attempt.sides for use in self.facts.rules_in(side))
            facts = [fact for rule, fact in uses if rule is fact.rules[0] and is_name(rule.pattern)]
            wider = self._with_fitting(attempt, facts[:_BRANCHES])
            attempt = wider if _is_workable(wider) else attempt
        return attempt

    def _with_standing(self, attempt: Attempt) -> Attempt:
        """`attempt` with the step's own conditions, and the declarations and comments that concern it."""
        found = [fact for fact in self._standing(attempt) if not fact.is_definition]
        if not attempt.has_moment:
            found = [fact for fact in found if not fact.is_about_chance]
        # A formula for a function says more than "convex" does, and cannot be held against it.
        spelt = {family(rule.pattern) for rule, _ in attempt.uses if isinstance(rule.pattern, Call)}
        found = [f for f in found if not isinstance(f.core, OfFunction) or spelt.isdisjoint(families(f.core))]
        found += [*self.goal.given, *filter(None, [self.goal.follows])]
        return attempt.with_laws([fact for fact in found if fact not in attempt.facts])

    def laws(self, attempt: Attempt) -> tuple[list[Fact], list[Fact]]:
        """The equations, and the other facts, that concern the attempt."""
        present, used = attempt.present, attempt.facts

        def concerns(fact: Fact) -> bool:
            if fact in used or fact.is_definition or fact.is_identity or not self._may_use(fact):
                return False
            if fact.is_about_chance and not attempt.has_moment:
                return False
            subject = fact.core.variable if isinstance(fact.core, Distributed) else fact.statement
            mentioned = quantities(subject)
            return not present.isdisjoint(mentioned) if fact in self.cited else mentioned <= present

        found: dict[Term, Fact] = {}
        for fact in filter(
            concerns, instantiated(self.cited + self.facts.laws_about(present), attempt.sides)
        ):
            found.setdefault(fact.statement, fact)
        equations = [fact for fact in found.values() if fact.sides]
        return equations[:_LAWS], [fact for fact in found.values() if not fact.sides][:_LAWS]

    def _with_laws(self, attempt: Attempt, singly: bool) -> Iterator[Attempt]:
        equations, bounds = self.laws(attempt)
        if laws := equations + bounds:
            yield (together := attempt.with_laws(laws))
            # Facts may conflict, as the cases of an argument do.
            if not together.glance.has_model:
                yield from (attempt.with_laws([law]) for law in laws[: _LAWS * singly] if len(laws) > 1)
                equations = []
        if customs := self.customs.laws(attempt.sides) + whole_multiples(attempt.sides, self.goal.scope):
            yield attempt.with_laws(equations + customs)

    def _reusable(self, root: Attempt) -> list[Fact]:
        """For each name, the latest fact that lays it down and that plain unfolding does not reach."""
        goal = self.goal
        heads = [fact for _, fact in self.facts.rules_for(goal.head)] if goal.head else []
        laws = filter(self._may_use, self.facts.laws_about(root.present))
        # As a plain definition, a sum up to n would lose that n is at least 1.
        uses = (use for side in root.sides for use in self.facts.rules_in(side))
        running = (fact for rule, fact in uses if _runs_up_to_a_parameter(rule) and self._may_use(fact))
        found: dict[frozenset[Family], Fact] = {}
        for fact in filter(is_reusable, [*filter(None, [goal.opening]), *heads, *laws, *running]):
            found.setdefault(quantities(fact.sides[0]), fact)
        return list(found.values())[:_LAWS]

    def _with_reuse(self, root: Attempt) -> Iterator[Attempt]:
        """A definition at each of its places in the step. A recurrence is unrolled on one side at a time."""
        facts, seen = self._reusable(root), {root.sides}
        for ours, theirs in (root.sides, root.sides[::-1]) if facts else ():
            attempt = root
            for fact in facts:
                here, there = members(fact, ours), members(fact, theirs)
                places = [p for p in here if p not in there] if fact.rules[0].is_recursive else here + there
                for instance in (*at_other_times(fact, ours), *reused(fact, places[:_LAWS])):
                    rule = instance.rules[0]
                    if can_join(rule, attempt.rules) and not self.goal.variables:
                        attempt = attempt.with_use((rule, instance))
            if _is_workable(attempt) and attempt.sides not in seen:
                seen.add(attempt.sides)
                yield self._with_standing(attempt)

    def bridges(self) -> Iterator[Attempt]:
        """Further sets of facts, for a step that none of the `attempts` proves."""
        root = self._root()
        step = Rel("=", *root.sides)
        meanings = shorthands(self.facts, self.goal.setting, step, self.goal.scope.letters)
        if meanings := meanings + statistics(self.facts, self.goal.setting, step):
            spelt = self._with_all(root, meanings)
            yield from map(self._with_standing, (spelt, self._fully_unfolded(spelt)))
        if MINUS_INFINITY in subterms(self.goal.statement):
            full = self._fully_unfolded(root)
            if steps := unit_steps(self.facts, Rel("=", *full.sides)):
                yield self._with_standing(self._with_all(full, steps))
        bridges = Bridges(root, self.facts, self.cited, partial(self._may_bridge, root))
        yield from map(self._with_standing, islice(bridges, _BRIDGES))
        near = filter(self._may_use, (*self.cited, *self.facts.laws_about(root.present)))
        for laws in islice(differentiated(near, self.facts, step), 1):
            yield self._with_standing(root).with_laws(laws)
        if general := general_laws(self.facts.so_far, self.facts, step):
            yield self._with_standing(root).with_laws(general)

    def attempts(self, count: int) -> Iterator[Attempt]:
        """A few sets of definitions alone, those again with the other facts, and then up to `count` sets."""
        root, first = self._root(), []
        choices = map(self._with_standing, islice(self._choices(root), count))
        for attempt in islice(choices, _WITH_LAWS):
            first.append(attempt)
            yield attempt
        first.sort(key=lambda attempt: self.goal.resumes not in attempt.facts)
        for place, attempt in enumerate(first):
            yield from self._with_laws(attempt, singly=place == 0)
        yield from self._with_reuse(root)
        candidates = list(
            filter(self._may_use, dict.fromkeys(self.cited + self.facts.laws_about(root.present)))
        )
        if general := general_laws(candidates, self.facts, Rel("=", *root.sides)):
            yield self._with_standing(root).with_laws(general)
        yield from choices
        full = self._fully_unfolded(root) if count > _WITH_LAWS else root
        if len(full.uses) > len(root.uses) + 1:
            full = self._with_standing(full)
            yield full.with_laws(self.customs.laws(full.sides))
            if full.is_balanced and (equations := self.laws(full)[0]):
                yield full.with_laws(equations)
