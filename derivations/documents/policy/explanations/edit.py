"""Edit: one change makes the step proved, so the author has slipped."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derivations.documents.context.defaults import is_about
from derivations.documents.context.equations.patterns import is_bare, is_name
from derivations.documents.context.equations.similarity import differences, spelling
from derivations.documents.context.finding import undecided
from derivations.documents.policy.alarm import alarm
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.explanations.none import unsaid
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.ingredients import functions, has_pieces, lacks_functions
from derivations.documents.policy.mending import frame_of, plain_claim
from derivations.documents.policy.oddities import changed_tokens
from derivations.documents.policy.remarks import excuses
from derivations.documents.policy.situation import Origin
from derivations.documents.policy.weighing import Grounds, Lead, given, total
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import work_for
from derivations.documents.structure.chains import Link
from derivations.evaluate import Effort, examine
from derivations.explain.edits import Slip, is_rare, scaled
from derivations.explain.repair import Repair, likely_repairs
from derivations.terms.build import MINUS_ONE, ONE, ZERO, is_fn, neg
from derivations.terms.claim import Claim
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Define,
    Derivative,
    Interval,
    Limit,
    Mul,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)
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
_LONG, _MUCH = 25, 8
_CONTRIVED = frozenset((Cost.UNPROVED_EDIT, Cost.RARE_EDIT, Cost.FAR_FETCHED, Cost.IN_ARGUMENT))
_RECENT = 2
_CONTESTED = Cost.USUAL_PREMISE.amount
"""An alarm that costs this much may lose, so it is worth the search for a bypass."""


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


def _cancels(repair: Repair) -> bool:
    """Whether a whole side is left as x/x or x - x."""
    return any(
        side not in children(repair.place.enclosing[-1])
        and isinstance(side, Add | Mul)
        and len(side.args) == 2
        and side.args[1] in (neg(side.args[0]), Pow(side.args[0], MINUS_ONE))
        for side in children(repair.claim.statement)
        if repair.place.enclosing
    )


def _is_emptied(domain: Term) -> bool:
    match domain:
        case Range(Num(low), Num(high)):
            return high <= low
    return isinstance(domain, Range | Interval) and domain.low is domain.high


def _is_far_fetched(repair: Repair) -> bool:
    """Whether the edit erases a part, or moves it into a product: no one slips like that."""
    old, new = repair.old, repair.new
    if isinstance(old, Big) and isinstance(new, Big):
        return _is_emptied(new.domain) or any(
            neg(end) in children(new.domain) for end in children(old.domain) if isinstance(end, Sym)
        )
    is_erased = new is ZERO and repair.slip is not Slip.EXTRA
    return (
        is_erased
        or _cancels(repair)
        or (isinstance(new, Pow) and new.base is old and not isinstance(new.exponent, Num))
    )


def _erases_a_function(repair: Repair, attempt: Attempt) -> bool:
    """An edit can only do away with a function that the other side lacks by making it vanish."""
    goal, is_limit = attempt.goal, isinstance(attempt.goal.left, Limit)
    # Under a limit, it is a remainder that the author knows to vanish.
    left, right = map(functions, (goal.left, goal.right) if is_limit else attempt.sides)
    is_rewriting = is_limit or not (goal.follows or goal.variables)
    return is_rewriting and repair.place.side == "left" and not left <= right


def _erases_a_superscript(repair: Repair, attempt: Attempt) -> bool:
    """A letter that stands nowhere but in one exponent is likely a label, as the L of N^L."""
    is_dropped = isinstance(repair.old, Pow) and repair.new is repair.old.base
    return is_dropped and families(repair.claim.statement) != families(attempt.claim.statement)


def _renames(repair: Repair) -> bool:
    """The value that is written may well be that of the name that is written."""
    return isinstance(repair.old, Sym) and isinstance(repair.new, Sym)


def _assumes_a_sign(repair: Repair) -> bool:
    has_bars = any(is_fn(part, "abs") for part in subterms(repair.claim.statement))
    return has_bars and repair.slip is Slip.SIGN and any(c.kind == "sign" for c in repair.decision.conditions)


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


def _takes_a_sibling(repair: Repair) -> bool:
    """Whether E[X₂] only becomes E[X₁], where the other side has no X₂."""
    *around, statement = repair.place.term, *repair.place.enclosing
    moment = next(filter(is_moment, around), None)
    variables = [part for part in subterms(moment) if isinstance(part, Sym)] if moment else []
    if repair.slip is not Slip.INDEX or len(set(variables)) != 1:
        return False
    return not all(variables[0] in subterms(side) for side in children(statement))


def _has_a_letter_for_a_number(repair: Repair) -> bool:
    """With x_N for x_6 the step is proved, and so it is if N is 6."""
    if repair.slip not in (Slip.INDEX, Slip.BOUND) or type(repair.old) is not type(repair.new):
        return False
    ends = (children(term.domain if isinstance(term, Big) else term) for term in (repair.old, repair.new))
    free = free_symbols(repair.claim.statement)
    return any(isinstance(old, Num) and new in free for old, new in zip(*ends, strict=False))


def _against(failure: Failure, attempt: Attempt, repair: Repair) -> Grounds:
    """What makes an edit a poor witness of a slip."""
    place = repair.place
    is_numeric = repair.slip is Slip.FACTOR and not families(Rel("=", *attempt.sides))
    is_contrived = (
        _is_far_fetched(repair)
        or _erases_a_function(repair, attempt)
        or _erases_a_superscript(repair, attempt)
        or _has_a_letter_for_a_number(repair)
        or (place.is_side and place.side == "left" and _renames(repair) and not failure.step.earlier)
        or _moves_an_unwritten_bound(repair, failure.step.link)
        or (is_numeric and place.is_side and place.side == "left")
    )
    return given(
        (Cost.COPY, not _may_copy(failure.step.origin, attempt) and _is_copy(repair, attempt)),
        (Cost.FAR_FETCHED, is_contrived),
        (Cost.RARE_EDIT, is_rare(repair.old, repair.new)),
        (Cost.MAGNITUDE, _drops_a_sign(repair, attempt)),
        (Cost.OTHER_INSTANCE, _renumbers(repair, attempt)),
        (Cost.SAME_LAW, _takes_a_sibling(repair)),
        (Cost.IN_ARGUMENT, repair.slip in _SMALL and _is_in_argument(repair, attempt)),
        (Cost.LOOSENS, (failure.is_inequality or is_numeric) and repair.slip is not Slip.RELATION),
    )


def _is_only_change(failure: Failure, repair: Repair) -> bool:
    """Whether the edit takes back all that the author did. No one writes A = A, so that was the point."""
    step, (left, right) = failure.step, map(spelling, children(repair.claim.statement))
    names = [part for part in subterms(repair.claim.statement) if isinstance(part, Sym | Call)]
    has_arrays = any(name.shape for name in names)
    # No fact about plain numbers, short of their being 0, turns a sign or a coefficient into another.
    if repair.slip in (Slip.SIGN, Slip.FACTOR) and not (has_arrays or functions(repair.claim.statement)):
        return False
    changed = changed_tokens(step.link) if step.earlier or has_arrays else None
    return changed is not None and (left == right or changed == 1)


def _if_telling(failure: Failure, attempt: Attempt, evidence: Grounds, slip: Slip = Slip.SIGN) -> Grounds:
    """What a small edit takes from mere words and doubts, if the step does much more than one edit could.

    So does a sign in a long side that is rewritten, since only bars and the like absorb one.
    """
    is_rewritten = failure.step.origin is Origin.SIDE and not failure.is_inequality
    answered = given(
        (Cost.TELLING, Cost.RESTRICTED in evidence or Cost.LOOSE in evidence),
        (Cost.UNDOUBTED, Cost.DOUBTED in evidence and is_rewritten),
    )
    if not answered or (is_rewritten and slip is Slip.SIGN and _is_long_and_plain(attempt.goal.written)):
        return answered
    is_much = sum(size(part) for pair in differences(*attempt.sides) for part in pair) >= _MUCH
    return answered if is_much else ()


def _is_long_and_plain(statement: Term) -> bool:
    return size(statement) > _LONG and not has_pieces(statement)


def _is_telling(failure: Failure, attempt: Attempt, repair: Repair) -> bool:
    """A restriction of a letter may well change its powers, and a loose equation a whole side."""
    base = repair.old.base if isinstance(repair.old, Pow) else repair.old
    if repair.slip is Slip.EXPONENT and isinstance(base, Sym | Call):
        return not any(is_about(remark, base) for _, remark in excuses(failure.step, attempt))
    return repair.slip in _SMALL and not (repair.place.is_side or failure.is_inequality)


def _always_holds(claim: Claim) -> bool:
    """At tame points alone, an edit may hold by a symmetry."""
    evidence = examine(claim, Effort.CONFIRM)
    return evidence.agreed > 1 and not evidence.disagreed


def _may_be_sharp(failure: Failure) -> bool:
    return failure.goal.op in ("<=", ">=") and size(failure.goal.statement) > 2 * _LONG


def _is_sharp(failure: Failure, repair: Repair) -> bool:
    """Whether a sign or an exponent makes the sides of a long inequality equal, and not only ordered."""
    if not _may_be_sharp(failure) or _COSTS[repair.slip] is not Cost.SIGN_OR_EXPONENT:
        return False
    left, right = children(repair.claim.statement)
    equation = replace(repair.claim, statement=Rel("=", left, right))
    return spelling(left) != spelling(right) and _always_holds(equation)


def _weighed(failure: Failure, attempt: Attempt, repair: Repair, evidence: Grounds) -> Lead:
    if latex(repair.claim.statement) == latex(attempt.claim.statement):
        reason = "it fails only by what a letter is taken to depend on"
        return Lead((Cost.INVISIBLE,), partial(undecided, reason))
    if _is_only_change(failure, repair) and not failure.is_bypassed(attempt):
        return Lead((Cost.ONLY_CHANGE,), partial(unsaid, failure))
    against = _against(failure, attempt, repair)
    is_telling = not against and _is_telling(failure, attempt, repair)
    grounds = (_cost_of(repair), *against, *evidence)
    grounds += _if_telling(failure, attempt, evidence, repair.slip) if is_telling else ()
    grounds += given((Cost.SHARP, _is_sharp(failure, repair)))
    if total(grounds) >= _CONTESTED and Cost.BYPASSED not in grounds and failure.is_bypassed(attempt):
        grounds += (Cost.BYPASSED,)
    return Lead(grounds, partial(alarm, failure, attempt, repair), is_alarm=True)


def _is_convincing(repair: Repair) -> bool:
    """Whether tests alone vouch for the edit: the step is long, and has letters on both sides."""
    statement = repair.claim.statement
    is_rich = size(statement) > _LONG and all(map(families, children(statement)))
    # The slopes that stand for two antiderivatives may both be 0.
    has_slope = any(isinstance(part, Derivative) for part in subterms(statement))
    return is_rich and not has_slope and repair.slip is Slip.SIGN and _always_holds(repair.claim)


def _proved(failure: Failure, attempt: Attempt, repair: Repair, grounds: Grounds) -> Lead:
    repair = repair.with_proof(work_for(attempt), assume_signs=True)
    grounds += given(
        (Cost.SIGN_ASSUMED, _assumes_a_sign(repair)),
        (Cost.UNPROVED_EDIT, not repair.is_proved),
        (Cost.FAR_FETCHED, not (repair.is_proved or _is_convincing(repair))),
    )
    return Lead(grounds, partial(alarm, failure, attempt, repair), is_alarm=True)


def _repaired(failure: Failure, attempt: Attempt, slips: frozenset[Slip], evidence: Grounds) -> Lead | None:
    """The first edit that nothing speaks against, or else the likeliest."""
    edits = _EDITS if slips is _SMALL else 2 * _EDITS
    frame, plain, found = frame_of(attempt), plain_claim(attempt), []
    for repair in likely_repairs(
        attempt.claim, edits=edits, slips=slips, assume_signs=True, frame=frame, plain=plain
    ):
        # A proof is dear, so it waits until the edit could raise an alarm.
        lead = _weighed(failure, attempt, repair, evidence)
        if lead.is_alarm and lead.cost < Cost.UNSAID.amount:
            lead = _proved(failure, attempt, repair, lead.grounds)
        found.append(lead)
        if not lead.is_alarm:
            return lead
        if _CONTRIVED.isdisjoint(lead.grounds):
            break
    return min(found, key=lambda lead: lead.cost, default=None)


def _lead(
    failure: Failure, attempt: Attempt, slips: frozenset[Slip], evidence: Grounds, hopes: Grounds = ()
) -> Lead:
    least = min((_COSTS[slip] for slip in slips), key=lambda cost: cost.amount)
    verify = partial(_repaired, failure, attempt, slips, evidence)
    return Lead((least, *evidence, *hopes), verify, is_alarm=True)


def _large(failure: Failure, attempt: Attempt) -> Lead:
    return _lead(failure, attempt, _LARGE, failure.against_large(attempt))


def _small(failure: Failure, attempt: Attempt) -> Lead:
    evidence = failure.against_large(attempt) if failure.is_inequality else failure.against(attempt)
    evidence += given((Cost.FAR_FETCHED, lacks_functions(*attempt.sides) and not attempt.goal.follows))
    is_dear = total((Cost.SIGN_OR_EXPONENT, *evidence)) >= _CONTESTED
    hopes = _if_telling(failure, attempt, evidence) + given(
        (Cost.SHARP, _may_be_sharp(failure)),
        (Cost.BYPASSED, is_dear and failure.may_be_bypassed(attempt)),
    )
    return _lead(failure, attempt, _SMALL, evidence, hopes)


def leads(failure: Failure) -> Iterator[Lead]:
    yield from (_small(failure, attempt) for attempt in failure.editable)
    for attempt in failure.editable:
        # The evidence may take a search, so it waits for the small edits.
        yield Lead((Cost.NUMBER_OR_BOUND,), partial(_large, failure, attempt), is_alarm=True)
