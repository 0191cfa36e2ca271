"""Reread: the step holds if it is taken another way."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from derivations.decide import without_proof
from derivations.decision import Condition
from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.equations.rules import can_join
from derivations.documents.context.facts import Use
from derivations.documents.context.finding import Finding, undecided
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.explanations.none import unsaid
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.ingredients import arbitrary_constant, has_pieces
from derivations.documents.policy.proved import proved_if
from derivations.documents.policy.weighing import Lead, given
from derivations.documents.search.goal import PROPORTIONAL, UP_TO_A_CONSTANT, Attempt
from derivations.documents.search.proofs import Outcome
from derivations.errors import DerivationsError
from derivations.evaluate import Effort, examine
from derivations.read.pages import Reading
from derivations.readings import Variant
from derivations.terms.build import ONE
from derivations.terms.claim import Weight
from derivations.terms.nodes import Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import map_children, subterms
from derivations.wording import listed

_MOST_VARIABLES, _FEW_POINTS = 8, 3
_UNEVEN = "a premise seems to be missing: it holds at some values and fails at others"


def _by_accident(found: Finding) -> Lead:
    return Lead((Cost.HOLDS, Cost.BY_ACCIDENT), lambda: found)


def _tested(outcome: Outcome, attempt: Attempt) -> Finding | Lead:
    # A false inequality may well hold at a few points, which a false equation does only if it has pieces.
    is_uneven = has_pieces(attempt.claim.statement)
    effort = Effort.SEARCH if is_uneven or attempt.goal.op in ("<", "<=", ">", ">=") else Effort.CONFIRM
    reason, evidence = outcome.decision.reason or "no proof was found", examine(attempt.claim, effort)
    is_constrained = any(law.sides for law in attempt.laws)
    if evidence.disagreed or not evidence.agreed:
        found = undecided(_UNEVEN if evidence.disagreed else reason)
        return _by_accident(found) if is_constrained and evidence.disagreed else found
    customs = (fact.label for fact in attempt.facts if not fact.chain)
    conditions = tuple(Condition(text, "reading") for text in customs)
    decision = without_proof(attempt.claim, reason, evidence)
    found = Finding(replace(decision, uses=attempt.stated, conditions=conditions))
    # Equations that are hard to satisfy may leave only the small sizes, at which it holds without them too.
    is_mixed = any(other.glance.agreed and other.glance.disagreed for other in outcome.attempts)
    return _by_accident(found) if is_constrained and is_mixed and evidence.agreed <= _FEW_POINTS else found


def _under(failure: Failure, rival: Variant[Reading]) -> Finding | None:
    """An alarm needs a failure under every reading."""
    attempts = failure.step.outcome(rival.reading).attempts if rival.reading else []
    words = " and ".join(rival.words)
    # Facts that make it hold as it was read say nothing for the rival.
    held = [attempt.stated for attempt in failure.outcome.attempts if attempt.agrees]
    if any(attempt.agrees and attempt.stated not in held for attempt in attempts):
        return undecided(f"it fails as it was read, but seems to hold if {words}")
    if rival.weight is Weight.FAINT or not failure.candidates or any(a.glance.disagreed for a in attempts):
        return None
    return undecided(
        f"it fails as it was read, but may hold if {words}" + f": {rival.reason}" * bool(rival.reason)
    )


def _absorbed(failure: Failure, constant: Term) -> Finding | None:
    for attempt in failure.candidates:
        varied = frozenset(name for name, _ in attempt.present - quantities(constant))
        loose = replace(attempt, goal=replace(attempt.goal, op=UP_TO_A_CONSTANT, variables=varied))
        if loose.agrees:
            words = f"${latex(constant)}$ stands for any constant"
            is_integrated = r"\int" in failure.step.chain.links[0].left.text
            return (proved_if(loose, words) if is_integrated else None) or undecided(
                f"it seems to hold if {words}"
            )
    return None


def _in_another_variable(failure: Failure) -> Finding | None:
    """The sides as functions of one letter or entry that both have."""
    for attempt in failure.candidates[:1]:
        left, right = ([part for part in subterms(side) if isinstance(part, Sym)] for side in attempt.sides)
        shared = [part for part in left if part in right and quantities(part) <= attempt.present]
        for variable in shared[:_MOST_VARIABLES]:
            fixed = frozenset(part for part in left + right if part is not variable)
            others = (fixed, frozenset[Sym]()) if variable.indices else (fixed,)
            goals = (
                replace(attempt.goal, variables=frozenset([variable.name]), fixed=each) for each in others
            )
            if any(replace(attempt, goal=goal).agrees for goal in goals):
                return undecided(f"it seems to hold only as a function of ${latex(variable)}$")
    return None


def _as_proportional(failure: Failure) -> Finding | None:
    goal = failure.goal
    loose = replace(goal, op=PROPORTIONAL, variables=failure.step.variables(goal.left, goal.right))
    if any(replace(attempt, goal=loose).agrees for attempt in failure.candidates):
        return undecided(r"it seems to hold only with $\propto$ in place of $=$")
    return None


def _as_columns(failure: Failure) -> Finding | None:
    """An undeclared A_k may be a column of A, and then A_kᵀ B_k is a number."""
    goal = failure.goal
    letters = (part for part in subterms(goal.statement) if isinstance(part, Sym))
    columns = {s: s.but(shape=(s.shape[0], ONE)) for s in letters if s.shape and s.shape[1] is not ONE}
    are_members = all(s.indices and s.name + "_" not in goal.scope.declared for s in columns)

    def narrowed(term: Term) -> Term:
        return columns.get(term, term) if isinstance(term, Sym) else map_children(term, narrowed)

    with suppress(DerivationsError):
        if are_members and shape_of(goal.left) and "matrix" not in goal.setting.mentions:
            terms = tuple(map(narrowed, goal.reading.terms))
            are_numbers = not any(map(shape_of, terms))
            if are_numbers and Attempt(replace(goal, reading=replace(goal.reading, terms=terms))).agrees:
                names = listed(sorted(f"${latex(letter)}$" for letter in columns))
                return undecided(f"it fails for matrices, but seems to hold if {names} are vectors")
    return None


def _ties_a_variable(attempt: Attempt) -> bool:
    patterns = (rule.pattern for rule in attempt.rules)
    return any(isinstance(name, Sym) and name.name in attempt.goal.variables for name in patterns)


def _taken_together(failure: Failure) -> Finding | Lead | None:
    """Among many facts, the search may have tried the names of "let a = ... and b = ..." only one by one."""
    written, sentences = set(subterms(failure.goal.statement)), dict[int, list[Use]]()
    for rule, fact in (use for attempt in failure.tried for use in attempt.uses):
        if fact.chain and not fact.is_remote and rule.pattern in written:
            uses = sentences.setdefault(fact.chain.setting.sentence, [])
            rules = [known for known, _ in uses]
            if all(known.pattern is not rule.pattern for known in rules) and can_join(rule, rules):
                uses.append((rule, fact))
    joint = (Attempt(failure.goal, tuple(uses)) for uses in sentences.values() if len(uses) > 1)
    return next((_tested(failure.outcome, attempt) for attempt in joint if attempt.agrees), None)


def leads(failure: Failure) -> Iterator[Lead]:
    goal, chain = failure.goal, failure.step.chain
    if attempt := next((attempt for attempt in failure.outcome.attempts if attempt.agrees), None):
        is_remote = given((Cost.REMOTE_FACT, not attempt.is_sure))
        yield Lead((Cost.HOLDS, *is_remote), partial(_tested, failure.outcome, attempt))
    if failure.candidates:
        yield Lead((Cost.TAKEN_TOGETHER,), partial(_taken_together, failure))
        yield Lead((Cost.COLUMNS,), partial(_as_columns, failure))
    for rival in failure.step.rivals:
        yield Lead((Cost.HOLDS,), partial(_under, failure, rival))
    if goal.variables:
        yield Lead((Cost.OTHER_VARIABLE,), partial(_in_another_variable, failure))
        if any(map(_ties_a_variable, failure.outcome.attempts)):
            yield Lead((Cost.TIED_VARIABLE,), partial(unsaid, failure))
    elif goal.op == "=" and (constant := arbitrary_constant(goal.right)):
        if constant.parts.is_capital or r"\int" in chain.links[0].left.text:
            yield Lead((Cost.ANY_CONSTANT,), partial(_absorbed, failure, constant))
    if goal.op == "=" and any(link.sign == r"\propto" for link, _ in failure.step.earlier):
        yield Lead((Cost.STILL_PROPORTIONAL,), partial(_as_proportional, failure))
    if goal.setting.is_loose or "approximate" in goal.setting.mentions:
        cost = Cost.LEFT_OUT if goal.setting.is_loose else Cost.APPROXIMATE
        yield Lead((cost,), lambda: undecided("the words say that something is left out"))
