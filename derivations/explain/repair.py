"""Single edits that turn a false claim into a proved one."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import chain, combinations_with_replacement, islice

from derivations.decide import WORK
from derivations.decision import Decision
from derivations.errors import ShapeError
from derivations.explain.edits import Editor, Place, Slip, factors_of, places, product_of, scaled
from derivations.explain.needs import proof_of
from derivations.explain.vocabulary import Vocabulary
from derivations.refute import Screen
from derivations.terms.build import MINUS_ONE, ONE, TWO, ZERO, add
from derivations.terms.claim import Claim
from derivations.terms.nodes import Add, Big, Expect, Logic, Mul, Num, Pow, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, size

EDITS, MAX_SIZE = 4_000, 1_000
_MAX_SURVIVORS, _MAX_CONTEXT, _MAX_PARTS = 40, 14, 10


@dataclass(frozen=True)
class Repair:
    """`claim` has `new` in place of `old`, and `decision` is its proof."""

    text: str
    claim: Claim
    old: Term
    new: Term
    slip: Slip
    decision: Decision


Edit = tuple[Slip, Place, Term]


def _fits(term: Term) -> bool:
    try:
        shape_of(term)
    except ShapeError:
        return False
    return True


def _is_matrix(term: Term) -> bool:
    return not _fits(term) or bool(shape_of(term))


class _Search:
    def __init__(self, claim: Claim, tame: bool) -> None:
        self.claim, self.words = claim, Vocabulary(claim)
        self.places = [*places(Place(claim.statement))]
        self.screen = Screen(claim, tame) if _fits(claim.statement) else None

    def listed(self) -> Iterator[Edit]:
        editor = Editor(self.words.atoms, self.words.indices, self.words.sizes, _is_matrix)
        found = [(slip, place, new) for place in self.places for slip, new in editor.changes(place)]
        # A slip seldom makes a formula much shorter.
        found.sort(
            key=lambda edit: (size(edit[2]) > size(edit[1].term) + 2 and edit[0] > Slip.INDEX, edit[0])
        )
        return (edit for edit in found if edit[2] is not edit[1].term)

    def _parts(self, place: Place) -> list[Term]:
        """The small pieces of the claim that could be missing at a place."""
        free = free_symbols(self.claim.statement).union(place.dummies, self.words.atoms)
        pieces = [other.term for other in self.places if not isinstance(other.term, Rel | Logic | Num | Mul)]
        pieces = [
            piece
            for piece in dict.fromkeys(chain(pieces, self.words.atoms, map(Expect, self.words.random)))
            if free_symbols(piece) <= free
        ]
        return sorted(pieces, key=size)

    def _measured(self, slip: Slip, place: Place, unit: Term, extra: Term) -> Iterator[Edit]:
        """The edit that adds the right multiple of `extra`, where `unit` adds it once."""
        if self.screen and _fits(trial := place.put(unit)) and (amount := self.screen.amount(trial)):
            if extra is place.term:
                yield slip, place, scaled(extra, 1 + amount)
            else:
                yield slip, place, add(*_summands(place.term), scaled(extra, amount))

    def factors(self) -> Iterator[Edit]:
        summands = [place for place in self.places if place.side and (place.is_summand or place.is_side)]
        for place in summands:
            yield from self._measured(Slip.FACTOR, place, scaled(place.term, 2), place.term)
        for place in summands:
            for part in self._parts(place)[:_MAX_PARTS]:
                for factor in (part, Pow(part, MINUS_ONE)):
                    yield Slip.MISSING, place, product_of([factor, place.term])
                    if _is_matrix(part) and _is_matrix(place.term):
                        yield Slip.MISSING, place, product_of([place.term, factor])

    def terms(self) -> Iterator[Edit]:
        """A dropped term is 1, a piece or a term of the claim, or a product of two pieces."""
        sums = [
            p
            for p in self.places
            if p.side
            and (isinstance(p.term, Add) or p.is_side or (p.is_summand and not isinstance(p.around, Add)))
        ]
        elsewhere = [_without_number(place.term) for place in self.places if place.is_summand and place.side]
        for place in sums:
            for extra in dict.fromkeys([ONE, *self._parts(place), *elsewhere]):
                if free_symbols(extra) <= free_symbols(self.claim.statement).union(
                    place.dummies, self.words.atoms
                ):
                    yield from self._added(place, extra)
        for place in sums:
            for pair in combinations_with_replacement(self._parts(place)[:_MAX_PARTS], 2):
                yield from self._added(place, Pow(pair[0], TWO) if pair[0] is pair[1] else Mul(pair))

    def _added(self, place: Place, extra: Term) -> Iterator[Edit]:
        if extra is place.term or extra is ZERO:
            return
        if place.is_side:
            yield from self._measured(Slip.MISSING, place, add(place.term, extra), extra)
        else:
            for sign in (1, -1):
                yield Slip.MISSING, place, add(*_summands(place.term), scaled(extra, sign))

    def survivors(self, edits: int, slips: Collection[Slip]) -> Iterator[tuple[Edit, Term]]:
        """The edits that mend the claim at one point where it fails."""
        if self.screen and not self.screen.has_failure:
            return
        seen = {self.claim.statement}
        found = chain(self.listed(), self.factors(), self.terms() if Slip.MISSING in slips else ())
        for edit in islice((edit for edit in found if edit[0] in slips), edits):
            if self.screen and self.screen.is_spent:
                return
            if (statement := edit[1].put(edit[2])) not in seen:
                seen.add(statement)
                if (not self.screen or self.screen.passes(statement)) and _fits(statement):
                    yield edit, statement


def _summands(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, Add) else (term,)


def _without_number(term: Term) -> Term:
    return product_of([factor for factor in factors_of(product_of([term])) if not isinstance(factor, Num)])


def _described(slip: Slip, place: Place, new: Term) -> str:
    """The edit in words, with just enough around it to find it."""
    old, where = place.term, f" on the {place.side}" if place.side else ""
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


def repairs(
    claim: Claim,
    *,
    limit: int = 1,
    work: int = WORK // 10,
    edits: int = EDITS,
    slips: Collection[Slip] = tuple(Slip),
    assume_signs: bool = False,
) -> list[Repair]:
    """Up to `limit` proved repairs of the kinds in `slips`, the likeliest first.

    At most `edits` are tried at one point where the claim fails. `work` bounds each proof.
    """
    found: list[Repair] = []
    if size(claim.statement) > MAX_SIZE:
        return found
    for (slip, place, new), statement in islice(
        _Search(claim, assume_signs).survivors(edits, slips), _MAX_SURVIVORS
    ):
        mended = replace(claim, statement=statement)
        if decision := proof_of(mended, work, assume_signs):
            found.append(Repair(_described(slip, place, new), mended, place.term, new, slip, decision))
        if len(found) >= limit:
            break
    return found
