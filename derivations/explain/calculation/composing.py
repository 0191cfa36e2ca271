"""The verified lines between the two sides of one relation."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from derivations.decision import Decision, ProofStep
from derivations.explain.calculation.checking import Checker
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.forms import distance, key
from derivations.explain.calculation.frames import Frame, frame_of
from derivations.explain.calculation.leaps import ALGEBRA, reason_of
from derivations.explain.calculation.model import IMPLIES
from derivations.explain.calculation.pieces import factors, summands
from derivations.explain.calculation.rewriting import Rewriter, Step
from derivations.explain.calculation.search import Pair, Search
from derivations.explain.calculation.setting import Law, Setting
from derivations.terms.claim import Claim
from derivations.terms.nodes import Add, Mul, Num, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import bound_by, children, map_children, subterms

_ATTEMPTS = 4


def _used(proof: ProofStep | None) -> set[str]:
    return {*proof.uses}.union(*map(_used, proof.parts)) if proof else set()


def _rearrangement(before: Term, after: Term) -> str:
    """What sets apart two terms that a reader takes for the same."""
    if latex(before) == latex(after):
        return "both sides are the same"
    parts = [list(subterms(side)) for side in (before, after)]
    dummies = [{var for part in side for var in bound_by(part)} for side in parts]
    numbers = [{abs(part.value) for part in side if isinstance(part, Num)} - {1} for side in parts]
    if dummies[0] != dummies[1]:
        old, new = dummies[0] - dummies[1], dummies[1] - dummies[0]
        return (
            f"rename ${latex(*old)}$ to ${latex(*new)}$"
            if len(old) == len(new) == 1
            else "rename the dummies"
        )
    return "arithmetic" if numbers[0] != numbers[1] else "rearrange"


def _core(before: Term, after: Term) -> tuple[Term, Term]:
    """The two without the terms, factors and functions that they have in common around their difference."""
    if type(before) is type(after) and isinstance(before, Add | Mul):
        split = summands if isinstance(before, Add) else lambda term: [f.value for f in factors(term)]
        old, new = split(before), []
        for part in split(after):
            twin = next((each for each in old if key(each) == key(part)), None)
            old.remove(twin) if twin else new.append(part)
        if old and new and len(new) < len(split(after)):
            return _core(*(type(before)(tuple(side)) if side[1:] else side[0] for side in (old, new)))
    elif (
        type(before) is type(after) and not bound_by(before) and len(children(before)) == len(children(after))
    ):
        pairs = [
            pair
            for pair in zip(children(before), children(after), strict=True)
            if key(pair[0]) != key(pair[1])
        ]
        if (
            len(pairs) == 1
            and map_children(before, lambda child: pairs[0][1] if child is pairs[0][0] else child) is after
        ):
            return _core(*pairs[0])
    return before, after


class Composer:
    """`decision` is the step's own, which stands for a line that leaps from one end to the other."""

    def __init__(self, claim: Claim, decision: Decision) -> None:
        labels = _used(decision.proof)
        self.claim, self.decision, self.checker = claim, decision, Checker(claim)
        self.used = tuple(
            premise for premise in claim.premises if premise.implicit or premise.label in labels
        )
        self._refused: set[tuple[Term, Term]] = set()
        self._granted = {condition.text for condition in decision.conditions}

    def _search(self, ends: tuple[Term, Term], view: Callable[[Term], Term] = lambda term: term) -> Search:
        return Search(Rewriter(Setting(self.claim.premises, self.used, ends), self._refused), view)

    def _conditions(self, proof: Decision) -> tuple[str, ...]:
        return tuple(condition.text for condition in proof.conditions if condition.text not in self._granted)

    def _link(self, before: Term, after: Term, step: Step, is_back: bool) -> Link | None:
        is_statement = isinstance(after, Rel)
        statement, given = (after, before) if is_statement else (Rel("=", before, after), None)
        proof = self.checker.proof(statement, step.cites, given) or self.checker.proof(statement, None, given)
        if proof is None:
            self._refused.update(step.swaps)
            return None
        reason = step.back if is_back else step.reason
        return Link(
            before,
            IMPLIES if is_statement else "=",
            after,
            reason,
            step.cites,
            self._conditions(proof),
            step.is_minor,
        )

    def _halves(self, pair: Pair, is_joined: bool) -> tuple[list[Link], list[Link]] | None:
        """The lines from the left end and those to the right end. If they are joined, they share a line."""
        ahead, behind = pair[0].trail(), pair[1].trail()[::-1]
        first, second = [node.term for node in ahead], [node.term for node in behind]
        if is_joined and len(behind) > 1:
            second[0] = first[-1]
        elif is_joined and len(ahead) > 1:
            first[-1] = second[0]
        halves = (
            [
                self._link(*ends, node.step, False)
                for ends, node in zip(pairwise(first), ahead[1:], strict=True)
                if node.step
            ],
            [
                self._link(*ends, node.step, True)
                for ends, node in zip(pairwise(second), behind, strict=False)
                if node.step
            ],
        )
        return None if None in (*halves[0], *halves[1]) else halves  # type: ignore[return-value]

    def _leap(self, before: Term, after: Term, frame: Frame) -> Link | None:
        is_whole = (before, after) == frame.ends
        proof = self.decision if is_whole else self.checker.proof(frame.stating(before, after), None)
        if proof is None or proof.proof is None:
            return None
        core = _core(before, after)
        local = (
            self.checker.proof(Rel("=", *core), None)
            if frame.relation == "=" and core != (before, after)
            else None
        )
        grounds = (local or proof).proof or proof.proof
        cites = tuple(
            dict.fromkeys(p.label for p in self.used if not p.implicit and p.label in _used(grounds))
        )
        reason = reason_of(grounds) or ("" if cites else frame.evident or ALGEBRA)
        return Link(
            before,
            frame.relation,
            after,
            reason,
            cites,
            () if is_whole else self._conditions(proof),
            is_leap=True,
        )

    def _bridge(self, before: Term, after: Term, frame: Frame) -> Link | None:
        """The line between two that have met."""
        if (before, after) != frame.ends and not self.checker.proof(frame.stating(before, after), None):
            return None
        is_same = key(before) == key(after)
        return Link(
            before,
            frame.relation,
            after,
            _rearrangement(before, after) if is_same else frame.dropping(before, after),
        )

    def _met(self, pair: Pair, frame: Frame) -> list[Link] | None:
        before, after = pair[0].term, pair[1].term
        is_joined = key(before) == key(after) and (before, after) != frame.ends
        is_joined = is_joined and not _rearrangement(before, after).startswith("rename")
        if (halves := self._halves(pair, is_joined)) is None:
            return None
        if is_joined:
            links = [*halves[0], *halves[1]]
            return (
                links
                if frame.relation in ("=", IMPLIES)
                else [*links[:-1], links[-1]._replace(relation=frame.relation)]
            )
        bridge = self._bridge(before, after, frame)
        return [*halves[0], bridge, *halves[1]] if bridge else None

    def _by_moves(self, frame: Frame, is_thorough: bool) -> tuple[list[Link] | None, Search]:
        for _ in range(_ATTEMPTS):
            search = self._search(frame.ends, frame.view)
            pair = search.run(is_thorough)
            if pair is None:
                break
            if links := self._met(pair, frame):
                return links, search
        return None, search

    def _starts(self, statement: Rel) -> Iterator[Law]:
        """The premises of which the statement may be a rearrangement."""
        laws = Setting(self.claim.premises, self.used, (statement.left, statement.right)).laws
        alike = (law for law in laws if law.cites and (law.statement.op == "=") == (statement.op == "="))
        yield from sorted(alike, key=lambda law: distance(law.statement, statement))[:2]

    def _from_a_premise(self, statement: Rel) -> list[Link] | None:
        for law in self._starts(statement):
            if not self.checker.proof(law.statement, None):
                continue
            if key(law.statement) == key(statement):
                return [Link(statement, "", statement, "", law.cites)]
            used, self.used = (
                self.used,
                tuple(
                    p
                    for p in self.used
                    if law.statement not in subterms(p.statement)
                    and getattr(p.statement, "name", None) is not law.statement.left
                ),
            )
            links, _ = self._by_moves(Frame((law.statement, statement), IMPLIES), is_thorough=False)
            self.used = used
            if links:
                return [Link(law.statement, "", law.statement, "", law.cites), *links]
        return None

    def links(self, statement: Term) -> list[Link]:
        """The first has no relation, and holds the line that the others start from."""
        if (frame := frame_of(statement)) is None:
            leap = self._leap(statement, statement, Frame((statement, statement), ""))
            return [leap] if leap else []
        start = Link(frame.ends[0], "", frame.ends[0], frame.opening)
        links, search = self._by_moves(frame, is_thorough=True)
        is_roundabout = (
            links is None or len(links) > 3 or any(link.reason.startswith("solve") for link in links)
        )
        if is_roundabout and isinstance(statement, Rel) and frame.ends == (statement.left, statement.right):
            other = self._from_a_premise(statement)
            if other and (links is None or _length(other) <= _length(links)):
                return other
        return [start, *(links or self._with_a_leap(search, frame))]

    def _with_a_leap(self, search: Search, frame: Frame) -> list[Link]:
        for pair in (*search.nearest(), search.start):
            if (halves := self._halves(pair, False)) and (
                leap := self._leap(pair[0].term, pair[1].term, frame)
            ):
                return [*halves[0], leap, *halves[1]]
        return []


def _length(links: Sequence[Link]) -> int:
    return sum(1 + 2 * link.reason.startswith("solve") for link in links if not link.is_minor)
