"""When a step that fails is an error, and not the sign of a premise that the page leaves unsaid.

A page's premises are incomplete, so a counterexample alone raises no alarm. It takes one of these as well:
one small edit makes the step proved, a letter has slipped out of its sum, or both sides use the same quantities
freely. A premise of a usual kind that would close the step, such as a symmetry, is reported instead.
"""

from derivations.decision import Decision, Verdict
from derivations.documents.announcements import outline
from derivations.documents.facts import quantities
from derivations.documents.finding import Finding, Stance, undecided
from derivations.documents.goal import Attempt
from derivations.documents.rules import is_name
from derivations.documents.search import WORK, Outcome
from derivations.explain import missing_premises, repairs
from derivations.explain.edits import Slip
from derivations.explain.repair import Repair
from derivations.read.randomness import has_moment
from derivations.refute import Effort, examine
from derivations.terms.build import MINUS_ONE, ZERO
from derivations.terms.nodes import Add, Big, Call, Derivative, Expect, Fn, Limit, Num, Pow, Range, Sym, Term
from derivations.terms.traverse import bound_by, children, families, family, free_symbols, size, subterms
from derivations.wording import listed

# A missing or changed symbol "mends" any step that uses an unstated definition. These edits do not.
_SMALL = frozenset(
    (Slip.SIGN, Slip.BOUND, Slip.TRANSPOSE, Slip.INDEX, Slip.ORDER, Slip.EXPONENT, Slip.FACTOR)
)
_NO_PREMISE_MIMICS = frozenset((Slip.SIGN, Slip.EXPONENT, Slip.FACTOR))
_ANY = frozenset(Slip) - {Slip.RELATION}
_CANDIDATES = 3
_EDITS = 600


def _unknowns(term: Term) -> frozenset[str]:
    """The parts whose values the page may know more about than it says."""
    parts = (part for part in subterms(term) if isinstance(part, Call | Expect | Derivative | Limit))
    moments = (part for part in subterms(term) if isinstance(part, Fn) and part.name in ("Var", "Cov"))
    return frozenset(map(outline, (*parts, *moments)))


def _symbols(term: Term) -> set[Sym]:
    return {part for part in subterms(term) if isinstance(part, Sym)}


def _fixed_entries(term: Term) -> set[Sym]:
    """Entries such as x_0 or x_{t-1}, which a start value or a recurrence may tie to the others."""
    dummies = {var for part in subterms(term) for var in bound_by(part)}
    return {
        symbol for symbol in _symbols(term) if symbol.indices and dummies.isdisjoint(free_symbols(symbol))
    }


def _regions(term: Term) -> set[Term]:
    """The sets and intervals that are summed or integrated over. A function may vanish outside one."""
    return {
        part.domain for part in subterms(term) if isinstance(part, Big) and not isinstance(part.domain, Range)
    }


def uses_same_quantities(left: Term, right: Term) -> bool:
    return (
        quantities(left) == quantities(right)
        and _unknowns(left) == _unknowns(right)
        and _regions(left) == _regions(right)
        and _fixed_entries(left) == _fixed_entries(right)
    )


def _has_stray_letter(attempt: Attempt) -> bool:
    """Whether the right side alone has a free letter that the step otherwise sums over."""
    left, right = attempt.sides
    dummies = {part.var for side in attempt.sides for part in subterms(side) if isinstance(part, Big)}
    strays = (free_symbols(right) - free_symbols(left)) & dummies
    others = (quantities(left) ^ quantities(right)).difference(map(family, strays))
    has_sum = any(
        isinstance(part, Big) and not strays.isdisjoint(free_symbols(part.body)) for part in subterms(right)
    )
    return bool(strays) and has_sum and not any(arity for _, arity in others) and not has_moment(right)


def _is_current(attempt: Attempt) -> bool:
    """Whether the facts belong with the step. Those of another section may be about another example."""
    goal = attempt.goal
    return all(
        fact.chain is None
        or fact.is_assumed
        or fact.chain.setting.part == goal.part
        or not set(fact.names).isdisjoint(goal.cites)
        for _, fact in attempt.uses
    )


def _candidates(outcome: Outcome) -> list[Attempt]:
    """The failing attempts that come closest, each with as many facts as fit it."""
    failing = [attempt for attempt in outcome.attempts if attempt.glance.disagreed and _is_current(attempt)]
    fullest = {attempt.uses: attempt for attempt in sorted(failing, key=lambda attempt: len(attempt.laws))}
    close = [attempt for attempt in fullest.values() if attempt.is_balanced or attempt.distance < 3.5]
    return sorted(close, key=lambda attempt: (not attempt.is_balanced, attempt.distance))[:_CANDIDATES]


def _is_copy(repair: Repair, attempt: Attempt) -> bool:
    """Whether the edit only makes a side the copy of another: any two similar equations allow that."""
    mended = frozenset(map(outline, children(repair.claim.statement)))
    known = [frozenset(map(outline, fact.sides)) for fact in attempt.facts]
    values = {outline(side) for fact in attempt.facts for side in fact.sides[1:]}
    return len(mended) == 1 or mended in known or not mended.isdisjoint(values)


def _erases(repair: Repair) -> bool:
    """Whether the edit does away with a part, as a factor 0 or an empty range does."""
    if isinstance(repair.new, Big) and isinstance(repair.old, Big) and repair.new.body is repair.old.body:
        return (
            size(repair.new.domain) > size(repair.old.domain)
            and MINUS_ONE in subterms(repair.new.domain)
            and not isinstance(children(repair.new.domain)[-1], Add)
        )
    return repair.new is ZERO


def looks_like_identity(left: Term, right: Term) -> bool:
    """Whether an equation that stands alone reads as a rewriting, and not as a condition."""
    if not families(left) and not families(right):
        return True
    is_plain = not any(is_name(side) or isinstance(side, Num) for side in (left, right))
    has_power = any(isinstance(part, Pow | Fn | Big) for side in (left, right) for part in subterms(side))
    return is_plain and quantities(left) == quantities(right) and (has_power or len(quantities(left)) > 1)


def _repair(attempt: Attempt, stance: Stance, slips: frozenset[Slip]) -> Repair | None:
    edits = _EDITS if slips <= _SMALL else 2 * _EDITS
    for repair in repairs(attempt.claim, work=WORK, edits=edits, slips=slips, assume_signs=True):
        may_copy = stance in (Stance.STEP, Stance.RESULT)
        if not _erases(repair) and (may_copy or not _is_copy(repair, attempt)):
            return repair
    return None


def _is_free(attempt: Attempt, stance: Stance) -> bool:
    """Whether nothing but the step itself could tie its quantities together."""
    goal = attempt.goal
    if goal.reading.notes:
        return False
    if stance is Stance.REARRANGEMENT:
        return len(attempt.present) == 1 and not _unknowns(attempt.claim.statement) and not attempt.uses
    if stance in (Stance.STEP, Stance.RESUMPTION) and _has_stray_letter(attempt):
        return True
    is_plain = all(
        fact is goal.resumes or fact.chain is None or fact.is_definition for _, fact in attempt.uses
    )
    return (
        stance is Stance.STEP and is_plain and not goal.is_justified and uses_same_quantities(*attempt.sides)
    )


def _suspect_equation(candidates: list[Attempt], stance: Stance) -> tuple[Attempt, Repair | None] | None:
    for attempt in candidates:
        if repair := _repair(attempt, stance, _SMALL):
            return attempt, repair
    for attempt in candidates:
        if _is_free(attempt, stance):
            return attempt, _repair(attempt, stance, _ANY)
    for attempt in candidates[:1]:
        is_bare = not attempt.uses and not attempt.goal.reading.notes and stance is not Stance.STEP
        if is_bare and looks_like_identity(*attempt.sides) and uses_same_quantities(*attempt.sides):
            repair = _repair(attempt, stance, _ANY)
            return (attempt, repair) if repair else None
    return None


def _suspect(outcome: Outcome, stance: Stance) -> tuple[Attempt, Repair | None] | None:
    candidates = _candidates(outcome)
    if not candidates:
        return None
    goal = candidates[0].goal
    if not families(goal.left) and not families(goal.right):
        return None if goal.reading.notes else (candidates[0], _repair(candidates[0], stance, _SMALL))
    if goal.op in ("<", "<=", ">", ">=", "!="):
        # Many edits make an inequality true. Only a sign that points the wrong way is evidence.
        first = outcome.attempts[0]
        is_free = stance is Stance.STEP and first in candidates and uses_same_quantities(*first.sides)
        repair = _repair(first, stance, frozenset([Slip.RELATION])) if is_free else None
        return (first, repair) if repair else None
    if stance is not Stance.REARRANGEMENT and ZERO in (goal.left, goal.right):
        return None
    if stance is Stance.CONCLUSION and is_name(goal.left):
        return None
    return _suspect_equation(candidates, stance)


def _excuse(attempt: Attempt, repair: Repair | None) -> Finding | None:
    if repair and repair.slip in _NO_PREMISE_MIMICS and not has_moment(attempt.claim.statement):
        return None
    for missing in missing_premises(attempt.claim, work=WORK, assume_signs=True):
        decision = Decision(Verdict.OPEN, "a premise seems to be missing")
        return Finding(decision, hints=(f"the step is proved if {missing.text}",), assume=missing.latex)
    return None


def _mending(repair: Repair, attempt: Attempt) -> str:
    stated = {fact.label for fact in attempt.facts if fact.chain}
    used = [
        label if label.startswith("line ") else f"({label})"
        for label in repair.decision.uses
        if label in stated
    ]
    return f"{repair.text}, the step is proved" + (f" from {listed(used)}" if used else "")


def alarm(outcome: Outcome, stance: Stance) -> Finding | None:
    """The refutation of a step that no choice of facts closes, or what speaks against one. None if it is no suspect."""
    if any(attempt.agrees for attempt in outcome.attempts) or not (suspect := _suspect(outcome, stance)):
        return None
    attempt, repair = suspect
    if excuse := _excuse(attempt, repair):
        return excuse
    hints = (_mending(repair, attempt),) if repair else ()
    evidence = examine(attempt.claim, Effort.SEARCH, tame=True)
    if evidence.counterexample is None:
        reason = undecided("the sides seem to differ, but no rigorous counterexample was found").decision
        return Finding(reason, hints=hints)
    uses = tuple(dict.fromkeys(fact.label for fact in attempt.facts if fact.chain))
    return Finding(Decision(Verdict.REFUTED, uses=uses, counterexample=evidence.counterexample), hints=hints)
