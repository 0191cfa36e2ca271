"""Single edits that turn a false claim into a proved one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile
from math import inf
from typing import Any, NamedTuple

from derivations.decision import Decision, Verdict
from derivations.evaluate import Screen
from derivations.explain.edits import Edit, Editor, Everywhere, Place, Slip, fits, is_rare, places
from derivations.explain.needs import PROOF_WORK, holds_up, proof_of
from derivations.explain.omissions import Omissions
from derivations.explain.rewording import Rewording, keystrokes, reworded
from derivations.explain.tidying import tidied
from derivations.explain.vocabulary import Vocabulary
from derivations.read.inputs import read_claim
from derivations.read.tex.tokens import tokenize
from derivations.terms.build import ONE, ZERO
from derivations.terms.claim import Claim
from derivations.terms.nodes import Add, Big, Call, ForAll, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, size, subterms

EDITS, MAX_SIZE = 4_000, 1_000
_MAX_SURVIVORS, _MAX_CONTEXT, _MAX_PROOFS = 40, 14, 3
_RIVAL_EDITS, _MOST_OFFERED = 800, 2
# How unlikely a slip is, in keystrokes: by its kind, on the side that is not doubted, and if it is odd.
_RARITY = {Slip.SIGN: 0, Slip.RELATION: 0, Slip.INDEX: 2, Slip.ORDER: 2}
_RARITY |= dict.fromkeys((Slip.EXPONENT, Slip.FACTOR, Slip.BOUND, Slip.TRANSPOSE), 1)
_RARITY |= dict.fromkeys((Slip.SYMBOL, Slip.EXTRA, Slip.MISSING), 3)
_OTHER_SIDE, _ODD, _CLOSE, _RETYPED = 6, 3, 4, 7
_TESTED = Decision(Verdict.TESTED)


@dataclass(frozen=True)
class Repair:
    """`claim` has `new` in place of `old`, and `decision` is the verdict on it."""

    text: str
    claim: Claim
    old: Term
    new: Term
    slip: Slip
    decision: Decision
    place: Place

    @property
    def is_proved(self) -> bool:
        return self.decision.verdict is Verdict.PROVED

    def with_proof(self, work: int, assume_signs: bool = False) -> "Repair":
        """With its proof as the decision, if one is found."""
        return replace(self, decision=proof_of(self.claim, work, assume_signs) or self.decision)


class Frame(NamedTuple):
    """What the author has `written`, and how the claim is made of that, as it is of a proportionality."""

    written: Term
    statement: Callable[[Term], Term] = lambda written: written


def _order(edit: Edit) -> tuple[bool, Slip]:
    """A slip seldom makes a formula much shorter."""
    slip, old, new = edit[0], edit[1].term, edit[2]
    return is_rare(old, new) or (size(new) > size(old) + 2 and slip > Slip.INDEX), slip


def _edits(claim: Claim, frame: Frame, screen: Screen | None, slips: Collection[Slip]) -> Iterator[Edit]:
    words, spots = Vocabulary(replace(claim, statement=frame.written)), [*places(Place(frame.written))]
    editor = Editor(words.atoms if Slip.SYMBOL in slips else [], words.indices, words.sizes)
    found = [(slip, place, new) for place in spots for slip, new in editor.changes(place) if slip in slips]
    found.sort(key=_order)
    yield from (edit for edit in found if edit[2] is not edit[1].term)
    if screen:
        omissions = Omissions(spots, words, lambda written: screen.amount(frame.statement(written)))
        yield from omissions.numbers() if Slip.FACTOR in slips else ()
        yield from chain(omissions.factors(), omissions.terms()) if Slip.MISSING in slips else ()


def _survivors(
    claim: Claim, frame: Frame, tame: bool, edits: int, slips: Collection[Slip]
) -> Iterator[tuple[Edit, Claim]]:
    """The edits that mend the claim at one point where it fails, or else that make its shapes fit."""
    screen = Screen(claim, edits, tame) if fits(claim.statement) else None
    if screen and screen.is_spent:
        return
    seen, slack = {claim.statement}, []
    for edit in islice(_edits(claim, frame, screen, slips), edits):
        if screen and screen.is_spent:
            break
        if (statement := frame.statement(edit[1].put(edit[2]))) not in seen:
            seen.add(statement)
            if (not screen or screen.passes(statement)) and fits(statement):
                if screen and _is_slack(claim, screen, statement):
                    slack.append((edit, replace(claim, statement=statement)))
                else:
                    yield edit, replace(claim, statement=statement)
    yield from slack


def _is_slack(claim: Claim, screen: Screen, mended: Term) -> bool:
    """Many edits mend what is derived from a bound for all values. A sharp one comes first."""
    general = (premise.statement for premise in claim.premises if isinstance(premise.statement, ForAll))
    bounds = [own.body for own in general if isinstance(own.body, Rel) and ZERO not in children(own.body)]
    is_derived = any(bound.op in ("<=", ">=") for bound in bounds)
    return (
        is_derived
        and isinstance(mended, Rel)
        and mended.op in ("<=", ">=")
        and not screen.passes(mended.but(op="="))
    )


def _described(slip: Slip, place: Place, new: Term) -> str:
    """The edit in words, with just enough around it to find it."""
    old, where = place.term, f" on the {place.side}" if place.side else ""
    if isinstance(place, Everywhere):
        return f"with ${latex(new)}$ in place of each ${latex(old)}${where}"
    if isinstance(old, Rel) and isinstance(new, Rel):
        before, after = (latex(Rel(term.op, Sym(""), Sym(""))).strip() for term in (old, new))
        return f"with ${after}$ in place of ${before}${where}"
    if isinstance(old, Big) and isinstance(new, Big) and old.body is new.body and size(old) > _MAX_CONTEXT:
        old, new = (Big(term.op, term.var, term.domain, term.where, Sym(r"\cdots")) for term in (old, new))
    elif slip is Slip.EXTRA and new in (ZERO, ONE):
        return f"without the {'term' if new is ZERO else 'factor'} ${latex(old)}${where}"
    elif slip is Slip.MISSING and isinstance(new, Add) and place.is_side:
        return f"with the term ${latex(new.args[-1])}$ added{where}"
    else:
        while (
            size(old) <= 3 and not place.is_side and place.parent and size(place.parent.term) <= _MAX_CONTEXT
        ):
            old, new = place.parent.term, place.up(new)
            place = place.parent
    return f"with ${latex(new)}$ in place of ${latex(old)}${where}"


def likely_repairs(
    claim: Claim,
    *,
    edits: int = EDITS,
    slips: Collection[Slip] = tuple(Slip),
    assume_signs: bool = False,
    frame: Frame | None = None,
    plain: Claim | None = None,
) -> Iterator[Repair]:
    """The few likeliest repairs of the kinds in `slips`, each tested and not yet proved.

    At most `edits` are tried at one point where the claim fails. `plain` is the claim with fewer
    premises, under which each edit is tried first.
    """
    if size(claim.statement) > MAX_SIZE:
        return
    survivors = islice(
        _survivors(claim, frame or Frame(claim.statement), assume_signs, edits, slips), _MAX_SURVIVORS
    )
    plainer = [plain] if plain and plain != claim else []
    variants = (
        (edit, replace(each, statement=mended.statement))
        for edit, mended in survivors
        for each in (*plainer, claim)
    )
    likely = ((edit, mended) for edit, mended in variants if holds_up(mended, assume_signs))
    for (slip, place, new), mended in islice(likely, _MAX_PROOFS):
        yield Repair(_described(slip, place, new), mended, place.term, new, slip, _TESTED, place)


def _copied(written: Term, edits: list[Edit]) -> Iterator[Edit]:
    """The same edits in every copy of a part."""
    counts = Counter((place.side, place.term) for place in places(Place(written)))
    for slip, place, new in edits:
        if (around := place.parent) and around.side and counts[around.side, around.term] > 1:
            yield slip, Everywhere(*vars(around).values()), place.up(new)
        if children(place.term) and counts[place.side, place.term] > 1:
            yield slip, Everywhere(*vars(place).values()), new


def _unlikeliness(edit: Edit, side: str) -> float:
    """Of two edits that are as small, the one that brings the sides closer is likelier."""
    slip, place, new = edit
    around = (place.parent.term, place.up(new)) if place.parent else (place.term, new)
    is_odd = is_rare(place.term, new) or any(isinstance(term, Call) for term in place.enclosing)
    sides = [set(subterms(part)) for part in children(place.put(new))] or [set()]
    apart = len(sides[0] ^ sides[-1]) / max(len(sides[0] | sides[-1]), 1)
    counted = _RARITY[slip] + _ODD * is_odd + _OTHER_SIDE * (place.side not in (side, ""))
    return counted + min(keystrokes(*around), _RETYPED) + isinstance(place, Everywhere) + apart / 2


def _rivals(claim: Claim, frame: Frame, tame: bool) -> Iterator[Edit]:
    """The edits, short of building what is missing, that mend the claim at one point where it fails."""
    if size(claim.statement) > MAX_SIZE or not fits(claim.statement):
        return
    edits = [*islice(_edits(claim, frame, None, tuple(Slip)), _RIVAL_EDITS)]
    small = [edit for edit in edits if _RARITY[edit[0]] <= _RARITY[Slip.INDEX]]
    edits[len(small) : len(small)] = islice(_copied(frame.written, small), _RIVAL_EDITS // 2)
    screen = Screen(claim, len(edits), tame)
    for edit in takewhile(lambda _: not screen.is_spent, edits):
        statement = frame.statement(edit[1].put(edit[2]))
        if screen.passes(statement) and fits(statement) and not _is_slack(claim, screen, statement):
            yield edit


def likeliest_repairs(
    claim: Claim,
    witness: Repair | None,
    *,
    work: int = PROOF_WORK,
    side: str = "right",
    assume_signs: bool = False,
    frame: Frame | None = None,
    plain: Claim | None = None,
) -> list[Repair]:
    """The proved repairs that undo the likeliest slips, given a known repair and the doubted `side`.

    For the other arguments, see `likely_repairs`.
    """
    frame, found = frame or Frame(claim.statement), list[Repair]()
    known = [(witness.slip, witness.place, witness.new)] if witness and witness.is_proved else []
    edits = [*known, *islice(_rivals(claim, frame, assume_signs), _MAX_SURVIVORS)]
    ranked = sorted(((_unlikeliness(edit, side), edit) for edit in edits), key=lambda pair: pair[0])
    seen, proofs, limit = set(), _MAX_PROOFS, inf
    for cost, (slip, place, new) in ranked:
        statement = frame.statement(place.put(new))
        if cost > limit or len(found) == _MOST_OFFERED or tidied(statement) in seen:
            continue
        seen.add(tidied(statement))
        repair = Repair(_described(slip, place, new), claim, place.term, new, slip, _TESTED, place)
        if witness and known and tidied(statement) is tidied(witness.claim.statement):
            mended = replace(witness.claim, statement=statement)
            repair = replace(repair, claim=mended, decision=witness.decision)
        for each in dict.fromkeys((plain or claim, claim)):
            mended = replace(each, statement=statement)
            if not repair.is_proved and proofs and holds_up(mended, assume_signs):
                repair, proofs = replace(repair, claim=mended).with_proof(work, assume_signs), proofs - 1
        if repair.is_proved:
            found.append(repair)
            limit = min(limit, cost + _CLOSE)
    return found


def in_source(repair: Repair, claim: Claim, source: str, assume: Sequence[Any]) -> Rewording | None:
    """The repair as a change to the LaTeX that `claim` was read from."""
    picks, wanted = {it.topic: it.taken.name for it in claim.choices}, repair.claim.statement

    def is_right(guess: Rewording) -> bool:
        edited = read_claim(guess.result, assume, picks)
        # An edit may change what is left unsaid, such as the range of an index.
        is_same = tidied(edited.statement) is tidied(wanted)
        return is_same and (edited.premises == claim.premises or bool(proof_of(edited, PROOF_WORK)))

    return reworded(source, tokenize(source), claim.statement, wanted, is_right)


def repairs(claim: Claim, *, work: int = PROOF_WORK) -> list[Repair]:
    """The likeliest proved repair, if there is one. `work` bounds each proof."""
    tried = (repair.with_proof(work) for repair in likely_repairs(claim))
    return likeliest_repairs(claim, next((repair for repair in tried if repair.is_proved), None), work=work)[
        :1
    ]
