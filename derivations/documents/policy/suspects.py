"""When a step that fails is an error, and not the sign of a premise that the page leaves unsaid.

A page's premises are incomplete, so a counterexample alone proves little. It takes one of these as well:

- one small edit makes the step proved;
- both sides use the same quantities freely;
- a letter has slipped out of its sum;
- the next side is proved equal to the last one, so that the side between them is the odd one out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from derivations.documents.context.patterns import is_name, quantities
from derivations.documents.context.similarity import differing_part, has_logarithm
from derivations.documents.context.similarity import spelling as outline
from derivations.documents.policy.stance import Stance
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import WORK, Outcome
from derivations.explain import repairs
from derivations.explain.edits import Slip
from derivations.explain.repair import Repair
from derivations.read.conventions.completion import definition
from derivations.read.conventions.randomness import has_moment
from derivations.terms.build import ZERO, neg
from derivations.terms.names import Name, parts_of
from derivations.terms.nodes import Big, Call, Define, Derivative, Expect, Fn, Limit, Num, Pow, Sym, Term
from derivations.terms.traverse import bound_by, children, families, family, free_symbols, subterms

# A missing or changed symbol "mends" any step that uses an unstated definition. The small edits do not.
_ANY = frozenset(Slip) - {Slip.RELATION}
_SMALL = _ANY - {Slip.SYMBOL, Slip.EXTRA, Slip.MISSING}
_IMAGINARY = ("i", 0)
_CANDIDATES = 2
_FEW_DEFINITIONS = 3
_EDITS = 400


class Suspect(NamedTuple):
    attempt: Attempt
    repair: Repair | None


def _is_optimum(name: Name) -> bool:
    return "hat" in name.accents or name.upper.startswith(("*", r"\star"))


def _is_unknown(term: Term) -> bool:
    """Whether the author may know more about the value of `term` than the page says."""
    return isinstance(term, Call | Expect | Derivative | Limit) or (
        isinstance(term, Fn) and term.name in ("Var", "Cov")
    )


def _ingredients(term: Term) -> set[object]:
    """The quantities of `term`, and each part of it that an unstated fact could be about."""
    dummies = {var for part in subterms(term) for var in bound_by(part)}
    found: set[object] = set(quantities(term))
    for part in subterms(term):
        if _is_unknown(part):
            found.add(outline(part))
        elif isinstance(part, Big):
            found.add(part.domain)  # The author may know the values outside it.
        elif isinstance(part, Sym) and part.indices and dummies.isdisjoint(free_symbols(part)):
            found.add(part)  # A start value or a recurrence may tie x_0 or x_{t-1} to the others.
    return found


def uses_same_quantities(left: Term, right: Term) -> bool:
    """Whether the sides have the same ingredients, also where they differ."""
    ours, theirs = differing_part(left, right)
    return _ingredients(left) == _ingredients(right) and quantities(ours) == quantities(theirs)


def looks_like_identity(left: Term, right: Term) -> bool:
    """Whether an equation that stands alone reads as a rewriting, and not as a condition."""
    if not families(left) and not families(right):
        return True
    is_plain = not any(isinstance(s, Num | Call) or (is_name(s) and not has_moment(s)) for s in (left, right))
    has_power = any(isinstance(part, Pow | Fn | Big) for side in (left, right) for part in subterms(side))
    return is_plain and quantities(left) == quantities(right) and (has_power or len(quantities(left)) > 1)


def _has_stray_letter(left: Term, right: Term) -> bool:
    """Whether a summand on the right alone has a free letter that the step otherwise sums over."""
    sums = [part for side in (left, right) for part in subterms(side) if isinstance(part, Big)]
    strays = (free_symbols(right) - free_symbols(left)) & {total.var for total in sums}
    others = (quantities(left) ^ quantities(right)).difference(map(family, strays))
    is_in_sum = any(not strays.isdisjoint(free_symbols(total)) for total in sums if total.op == "sum")
    return is_in_sum and not any(arity for _, arity in others) and not has_moment(right)


def _functions(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if isinstance(part, Call)}


def _defines_a_variable(attempt: Attempt) -> bool:
    """Whether a variable of ∝ or + const is tied to other letters, which then are no constants."""
    return any(
        isinstance(rule.pattern, Sym) and rule.pattern.name in attempt.goal.variables
        for rule in attempt.rules
    )


def _is_copy(repair: Repair, attempt: Attempt) -> bool:
    """Whether the edit only makes a side the copy of another: any two similar equations allow that."""
    mended = frozenset(map(outline, children(repair.claim.statement)))
    stated = [premise.statement for premise in attempt.claim.premises if not premise.implicit]
    known = [frozenset(map(outline, children(statement))) for statement in stated]
    values = {outline(part) for known in stated if isinstance(known, Define) for part in children(known)}
    return len(mended) == 1 or mended in known or outline(children(repair.claim.statement)[1]) in values


def _is_far_fetched(repair: Repair) -> bool:
    """Whether the edit erases a part, or moves it into a product: no one slips like that."""
    old, new = repair.old, repair.new
    if isinstance(old, Big) and isinstance(new, Big):
        return any(neg(end) in children(new.domain) for end in children(old.domain) if isinstance(end, Sym))
    return new is ZERO or (isinstance(new, Pow) and new.base is old and not isinstance(new.exponent, Num))


@dataclass(frozen=True)
class Suspicion:
    """`outcomes` are the failed searches, one for each way to read the step."""

    outcomes: Sequence[Outcome]
    stance: Stance
    is_bypassed: Callable[[], bool]

    def _candidates(self, outcome: Outcome) -> list[Attempt]:
        """The failing attempts that come close, the closest first, each with as many facts as fit it."""
        failing = [attempt for attempt in outcome.attempts if attempt.glance.disagreed and attempt.is_current]
        if self.stance is not Stance.STEP:
            failing = [a for a in failing if all(rule is fact.rules[0] for rule, fact in a.uses)]
        fullest = {attempt.uses: attempt for attempt in sorted(failing, key=lambda a: len(a.laws))}
        close = [attempt for attempt in fullest.values() if attempt.is_balanced or attempt.distance < 3.5]
        return sorted(close, key=lambda attempt: (not attempt.is_balanced, attempt.distance))

    def _repair(self, attempt: Attempt, slips: frozenset[Slip]) -> Repair | None:
        may_copy = self.stance in (Stance.STEP, Stance.RESULT)
        edits = _EDITS if slips <= _SMALL else 2 * _EDITS
        for repair in repairs(attempt.claim, work=WORK, edits=edits, slips=slips, assume_signs=True):
            if not _is_far_fetched(repair) and (may_copy or not _is_copy(repair, attempt)):
                return repair
        return None

    def _is_free(self, attempt: Attempt) -> bool:
        """Whether nothing but the step itself could tie its quantities together."""
        goal = attempt.goal
        if self.stance is Stance.REARRANGEMENT:
            rows = [goal.statement, *(law.statement for law in attempt.laws)]
            return len(set[object]().union(*map(_ingredients, rows))) == 1
        if any(fact is not goal.resumes for _, fact in attempt.uses):
            return False
        if self.stance in (Stance.STEP, Stance.RESUMPTION) and _has_stray_letter(*attempt.sides):
            return True
        if goal.variables and self.stance is Stance.STEP:
            return _ingredients(attempt.sides[1]) <= _ingredients(attempt.sides[0]) and not _functions(
                goal.left
            )
        # An estimate or an optimum solves equations that the page need not repeat.
        is_tied = goal.cites or any(_is_optimum(parts_of(name)) for name, _ in attempt.present)
        return self.stance is Stance.STEP and not is_tied and uses_same_quantities(*attempt.sides)

    def _by_small_edit(self, candidates: list[Attempt]) -> Suspect | None:
        for attempt in candidates[:_CANDIDATES]:
            # An edit can only do away with a function that one side lacks by making it vanish.
            is_like = _functions(attempt.sides[1]) <= _functions(attempt.sides[0])
            if is_like and (repair := self._repair(attempt, _SMALL)):
                return Suspect(attempt, repair)
        return None

    def _by_its_parts(self, candidates: list[Attempt]) -> Suspect | None:
        closest = candidates[0]
        left, right = closest.sides
        # Among many definitions, some may combine in a way that the search has missed.
        tried = self.outcomes[0].attempts + self.outcomes[0].passed_over
        is_simple = all(len(attempt.uses) <= _FEW_DEFINITIONS for attempt in tried)
        failed = {
            law for attempt in self.outcomes[0].attempts if attempt.glance.disagreed for law in attempt.laws
        }
        is_settled = all(law in failed for attempt in tried for law in attempt.laws if law.sides)
        if is_simple and is_settled and (free := next(filter(self._is_free, candidates), None)):
            return Suspect(free, self._repair(free, _ANY))
        if self.stance in (Stance.STEP, Stance.RESUMPTION):
            odd = next((a for a in candidates if quantities(a.sides[1]) <= quantities(a.sides[0])), None)
            return Suspect(odd, self._repair(odd, _ANY)) if odd and self.is_bypassed() else None
        is_alone = not closest.uses and not closest.goal.follows
        if is_alone and looks_like_identity(left, right) and _ingredients(left) == _ingredients(right):
            repair = self._repair(closest, _ANY)
            return Suspect(closest, repair) if repair else None
        return None

    def _inequality(self, attempt: Attempt) -> Suspect | None:
        """Many edits make an inequality true. Only a sign that points the wrong way is evidence."""
        is_lone = self.stance in (Stance.STATEMENT, Stance.CONCLUSION) and not attempt.goal.follows
        is_free = self.stance is Stance.STEP or (is_lone and looks_like_identity(*attempt.sides))
        if not (is_free and attempt.glance.disagreed and uses_same_quantities(*attempt.sides)):
            return None
        repair = self._repair(attempt, frozenset([Slip.RELATION]))
        return Suspect(attempt, repair) if repair else None

    def suspect(self) -> Suspect | None:
        """The failing attempt to raise an alarm on, if there is reason to."""
        attempts = [attempt for outcome in self.outcomes for attempt in outcome.attempts]
        if not attempts or any(attempt.agrees or _defines_a_variable(attempt) for attempt in attempts):
            return None
        first, goal = attempts[0], attempts[0].goal
        if goal.setting.is_loose or _IMAGINARY in quantities(goal.statement):
            return None
        is_clear = not goal.reading.notes and not goal.reading.choices
        if not families(goal.statement):
            # A logarithm of a number may be meant to base 2 or 10.
            is_wrong = is_clear and first.glance.disagreed and not has_logarithm(goal.statement)
            return Suspect(first, self._repair(first, _SMALL)) if is_wrong else None
        if goal.op in ("<", "<=", ">", ">=", "!="):
            return self._inequality(first) if is_clear else None
        is_lone = self.stance in (Stance.STATEMENT, Stance.CONCLUSION)
        is_set_to_zero = self.stance is not Stance.REARRANGEMENT and ZERO in (goal.left, goal.right)
        if is_set_to_zero or (is_lone and (goal.resumes or definition(goal.left, ZERO))):
            return None
        candidates = [self._candidates(outcome) for outcome in self.outcomes]
        found = next(filter(None, map(self._by_small_edit, candidates)), None)
        return found or (self._by_its_parts(candidates[0]) if is_clear and candidates[0] else None)
