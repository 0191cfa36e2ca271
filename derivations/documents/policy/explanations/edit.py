"""Edit: one change makes the step proved, so the author has slipped."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derivations.documents.context.equations.patterns import is_bare, is_name
from derivations.documents.context.equations.rules import with_names
from derivations.documents.context.equations.similarity import spelling
from derivations.documents.context.finding import undecided
from derivations.documents.policy.alarm import alarm
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.ingredients import functions
from derivations.documents.policy.situation import Origin
from derivations.documents.policy.weighing import Grounds, Lead, given, total
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import work_for
from derivations.documents.structure.chains import Link
from derivations.explain import repairs
from derivations.explain.edits import Slip, scaled
from derivations.explain.repair import Frame, Repair
from derivations.terms.build import ONE, ZERO, neg
from derivations.terms.nodes import Add, Big, Call, Define, Num, Pow, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, families, free_symbols, size, subterms

_COSTS = (
    dict.fromkeys((Slip.SIGN, Slip.EXPONENT), Cost.SIGN_OR_EXPONENT)
    | dict.fromkeys((Slip.FACTOR, Slip.BOUND, Slip.RELATION), Cost.NUMBER_OR_BOUND)
    | dict.fromkeys((Slip.INDEX, Slip.TRANSPOSE, Slip.ORDER), Cost.INDEX_OR_ORDER)
    | dict.fromkeys((Slip.SYMBOL, Slip.EXTRA, Slip.MISSING), Cost.SYMBOL_OR_PART)
)
_LARGE = frozenset(slip for slip, cost in _COSTS.items() if cost is Cost.SYMBOL_OR_PART)
_SMALL = frozenset(_COSTS) - _LARGE
_EDITS = 400
_LONG = 25
_RECENT = 2


def _cost_of(repair: Repair) -> Cost:
    """An excluded index is a matter of indices, and an exponent that becomes 0 removes a factor."""
    old, new = repair.old, repair.new
    is_guard = (
        repair.slip is Slip.BOUND
        and isinstance(old, Big)
        and isinstance(new, Big)
        and old.domain is new.domain
    )
    if new is ONE and isinstance(old, Pow):
        return Cost.SYMBOL_OR_PART
    return Cost.INDEX_OR_ORDER if is_guard else _COSTS[repair.slip]


def _unsigned(side: Term) -> frozenset[str]:
    summands = side.args if isinstance(side, Add) else (side,)
    return frozenset(min(spelling(scaled(term, sign)) for sign in (1, -1)) for term in summands)


def _is_copy(repair: Repair, attempt: Attempt) -> bool:
    """Whether the edit only makes a side the copy of another: any two similar equations allow that."""
    mended = frozenset(map(spelling, children(repair.claim.statement)))
    stated = [premise.statement for premise in attempt.claim.premises if not premise.implicit]
    known = [frozenset(map(spelling, children(statement))) for statement in stated]
    values = {spelling(part) for known in stated if isinstance(known, Define) for part in children(known)}
    above = attempt.goal.follows.sides if attempt.goal.follows else ()
    if [*map(_unsigned, above)] == [*map(_unsigned, children(attempt.goal.written))]:
        return True
    return len(mended) == 1 or mended in known or spelling(children(repair.claim.statement)[1]) in values


def _may_copy(origin: Origin, attempt: Attempt) -> bool:
    """Whether a copy is what the author meant. Two long formulas are not nearly the same by chance."""
    goal = attempt.goal
    if origin in (Origin.SIDE, Origin.DERIVATION, Origin.VALUE) and size(goal.right) > _LONG:
        return True
    is_short = is_bare(attempt.sides[0]) or (is_name(goal.left) and is_name(goal.right))
    return origin in (Origin.SIDE, Origin.DERIVATION) and not is_short


def _is_far_fetched(repair: Repair) -> bool:
    """Whether the edit erases a part, or moves it into a product: no one slips like that."""
    old, new = repair.old, repair.new
    if isinstance(old, Big) and isinstance(new, Big):
        return any(neg(end) in children(new.domain) for end in children(old.domain) if isinstance(end, Sym))
    is_erased = new is ZERO and repair.slip is not Slip.EXTRA
    return is_erased or (isinstance(new, Pow) and new.base is old and not isinstance(new.exponent, Num))


def _erases_a_function(repair: Repair, attempt: Attempt) -> bool:
    """An edit can only do away with a function that the other side lacks by making it vanish."""
    left, right = map(functions, attempt.sides)
    is_rewriting = not attempt.goal.follows and not attempt.goal.variables
    return is_rewriting and repair.place.side == "left" and not left <= right


def _is_in_argument(repair: Repair, attempt: Attempt) -> bool:
    """Of an unknown function, or of the one that the step gives a value for."""
    calls = (term for term in repair.place.enclosing if isinstance(term, Call))
    is_on_the_name = (
        repair.place.side == "left" and attempt.goal.head is None and isinstance(attempt.goal.left, Call)
    )
    return any(is_on_the_name or call.name in functions(side) for call in calls for side in attempt.sides)


def _moves_an_unwritten_bound(repair: Repair, link: Link) -> bool:
    """The range of a bare Σ_i is the reader's, so the author has not slipped in it."""
    if repair.slip is not Slip.BOUND or not isinstance(repair.old, Big):
        return False
    written = "".join(token.text for token in (*link.left.tokens, *link.right.tokens))
    return any(symbol.parts.letter not in written for symbol in free_symbols(repair.old.domain))


def _drops_a_sign(repair: Repair, attempt: Attempt) -> bool:
    """Whether a name that is said to be a magnitude is given its value with the other sign."""
    goal = attempt.goal
    for fact in attempt.facts if repair.slip is Slip.SIGN else ():
        if fact.chain and fact.rules and fact not in (goal.resumes, goal.follows):
            if "magnitude" in goal.setting.mentions | fact.chain.setting.mentions:
                other = replace(fact, statement=Rel("=", fact.rules[0].pattern, neg(fact.rules[0].value)))
                if attempt.without(fact).with_use((other.rules[0], other)).agrees:
                    return True
    return False


def _renumbers(repair: Repair, attempt: Attempt) -> bool:
    """Whether μ₂ only becomes the μ₁ that a name was given some sentences ago, as for another segment."""
    goal, entry = attempt.goal, repair.new
    if not isinstance(entry, Sym) or entry in subterms(goal.written):
        return False
    return any(isinstance(index, Num) for index in entry.indices) and any(
        entry in subterms(fact.sides[1]) and goal.setting.sentence - fact.chain.setting.sentence > _RECENT
        for fact in attempt.other_definitions
        if fact.chain and not goal.refers_to(fact)
    )


def _against(failure: Failure, attempt: Attempt, repair: Repair) -> Grounds:
    """What makes an edit a poor witness of a slip."""
    place = repair.place
    is_numeric = repair.slip is Slip.FACTOR and not families(Rel("=", *attempt.sides))
    is_contrived = (
        _is_far_fetched(repair)
        or _erases_a_function(repair, attempt)
        or _moves_an_unwritten_bound(repair, failure.step.link)
        or (is_numeric and place.is_side and place.side == "left")
    )
    return given(
        (Cost.COPY, not _may_copy(failure.step.origin, attempt) and _is_copy(repair, attempt)),
        (Cost.FAR_FETCHED, is_contrived),
        (Cost.MAGNITUDE, _drops_a_sign(repair, attempt)),
        (Cost.OTHER_INSTANCE, _renumbers(repair, attempt)),
        (Cost.IN_ARGUMENT, repair.slip in _SMALL and _is_in_argument(repair, attempt)),
        (Cost.LOOSENS, (failure.is_inequality or is_numeric) and repair.slip is not Slip.RELATION),
    )


def _repaired(failure: Failure, attempt: Attempt, slips: frozenset[Slip], evidence: Grounds) -> Lead | None:
    goal, edits = attempt.goal, _EDITS if slips is _SMALL else 2 * _EDITS
    frame = Frame(with_names(goal.written, attempt.rules), goal.framed) if goal.variables else None
    for repair in repairs(
        attempt.claim, work=work_for(attempt), edits=edits, slips=slips, assume_signs=True, frame=frame
    ):
        if latex(repair.claim.statement) == latex(attempt.claim.statement):
            reason = "it fails only by what a letter is taken to depend on"
            return Lead((Cost.INVISIBLE,), partial(undecided, reason))
        grounds = (_cost_of(repair), *_against(failure, attempt, repair), *evidence)
        if (
            total(grounds) >= Cost.UNSAID.amount
            and Cost.BYPASSED not in grounds
            and failure.is_bypassed(attempt)
        ):
            grounds += (Cost.BYPASSED,)
        return Lead(grounds, partial(alarm, failure.step.context.facts, attempt, repair), is_alarm=True)
    return None


def _lead(failure: Failure, attempt: Attempt, slips: frozenset[Slip], evidence: Grounds) -> Lead:
    least = min((_COSTS[slip] for slip in slips), key=lambda cost: cost.amount)
    return Lead((least, *evidence), partial(_repaired, failure, attempt, slips, evidence), is_alarm=True)


def _large(failure: Failure, attempt: Attempt) -> Lead:
    return _lead(failure, attempt, _LARGE, failure.against_large(attempt))


def leads(failure: Failure) -> Iterator[Lead]:
    for attempt in failure.editable:
        has_new_function = (
            not functions(attempt.sides[1]) <= functions(attempt.sides[0]) and not attempt.goal.follows
        )
        evidence = failure.against_large(attempt) if failure.is_inequality else failure.against(attempt)
        yield _lead(failure, attempt, _SMALL, evidence + given((Cost.FAR_FETCHED, has_new_function)))
    for attempt in failure.editable:
        # The evidence may take a search, so it waits for the small edits.
        yield Lead((Cost.NUMBER_OR_BOUND,), partial(_large, failure, attempt), is_alarm=True)
