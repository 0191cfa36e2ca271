"""The verified lines between the two sides of one relation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile
from operator import attrgetter

from derivations.decision import Decision
from derivations.explain.calculation.checking import Checker
from derivations.explain.calculation.differences import core, counterparts, rearrangement, renaming
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.forms import distance, key
from derivations.explain.calculation.frames import Frame, frame_of
from derivations.explain.calculation.model import IMPLIES
from derivations.explain.calculation.move import COMBINE, EXPAND
from derivations.explain.calculation.pieces import Path, bare, difference, factors, replaced
from derivations.explain.calculation.reasons.bounds import is_made_of_squares, left_out
from derivations.explain.calculation.reasons.leaps import UNEXPLAINED_BOUNDS, grounds_of, labels_in
from derivations.explain.calculation.rewriting import Rewriter, Step
from derivations.explain.calculation.search import Pair, Search
from derivations.explain.calculation.setting import Law, Setting, laws_of
from derivations.terms.build import ZERO
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Add, At, Call, Derivative, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, families, family, size, subterms

_ATTEMPTS = 4
_LONG = 7
_LINES_FOR_A_CONDITION = 4
"""How many more lines are better than one that needs a condition of its own."""


def _length(links: Sequence[Link]) -> float:
    return sum(link.cost + _LINES_FOR_A_CONDITION * bool(link.conditions) for link in links)


class Composer:
    """`decision` is the step's own. Between two lines that equal its sides, it proves their relation too."""

    def __init__(self, claim: Claim, decision: Decision) -> None:
        labels = labels_in(decision.proof)
        self.claim, self.decision, self.checker = claim, decision, Checker(claim, decision.conditions)
        self.used = tuple(
            premise for premise in claim.premises if premise.implicit or premise.label in labels
        )
        names = (law.statement.left for premise in self.used for law in laws_of(premise) if law.is_definition)
        self._defined = {family(name) for name in names if isinstance(name, Sym | Call)}
        self.has_definitions = bool(self._defined)
        laws = (law for premise in claim.premises for law in laws_of(premise) if not law.is_definition)
        self._equations = {label for law in laws if law.statement.op == "=" for label in law.cites}
        self._refused: set[tuple[Term, Term]] = set()

    def _link(self, before: Term, after: Term, step: Step, is_back: bool) -> Link | None:
        is_statement = isinstance(after, Rel)
        statement, given = (after, before) if is_statement else (Rel("=", before, after), None)
        proof, cites = self.checker.proof(statement, step.cites, given), step.cites
        if proof is None and (proof := self.checker.proof(statement, None, given)):
            cites += tuple(label for label in proof.uses if label in self._equations and label not in cites)
        if proof is None or proof.conditions:
            self._refused.update(step.swaps)
        if proof is None:
            return None
        reason, relation = step.back if is_back else step.reason, IMPLIES if is_statement else "="
        conditions = tuple(condition.text for condition in proof.conditions)
        # What is out of the blue, as a factor that is brought in to be cancelled later, is worth avoiding.
        cost = step.cost + 0.6 * (
            not is_statement and not step.cites and size(after) > size(before) and is_back
        )
        return Link(before, relation, after, reason, cites, conditions, cost, step.is_minor)

    def _halves(self, pair: Pair, is_joined: bool) -> tuple[list[Link], list[Link]] | None:
        """The lines from the left end and those to the right end. If they are joined, they share a line."""
        ahead, behind = pair[0].trail(), pair[1].trail()[::-1]
        first, second = [node.term for node in ahead], [node.term for node in behind]
        if is_joined and len(behind) > 1:
            second[0] = first[-1]
        elif is_joined:
            first[-1] = second[0]
        halves: tuple[list[Link], list[Link]] = [], []
        for is_back, terms, nodes in ((False, first, ahead[1:]), (True, second, behind[:-1])):
            for ends, node in zip(pairwise(terms), nodes, strict=True):
                if not (link := node.step and self._link(*ends, node.step, is_back)):
                    return None
                halves[is_back].append(link)
        return halves

    def _met(self, pair: Pair, frame: Frame) -> list[Link] | None:
        before, after = pair[0].term, pair[1].term
        is_same = key(before) == key(after)
        is_joined = is_same and (before, after) != frame.ends and not renaming(before, after)
        if (halves := self._halves(pair, is_joined)) is None:
            return None
        links = [*halves[0], *halves[1]]
        if is_joined:
            return [*links[:-1], links[-1]._replace(relation=frame.relation)]
        reason = rearrangement(before, after) if is_same else frame.dropping
        if frame.relation == IMPLIES and not self.checker.proof(after, None, before):
            return None
        return [*halves[0], Link(before, frame.relation, after, reason, cost=0.5), *halves[1]]

    def _by_moves(
        self, frame: Frame, used: tuple[Premise, ...], is_thorough: bool = True
    ) -> tuple[list[Link] | None, Search]:
        """A move that the kernel refuses, or allows only on a condition, is left out of the next attempt."""
        found, setting = [], Setting(self.claim.premises, used, frame.ends)
        for _ in range(_ATTEMPTS):
            search = Search(Rewriter(setting, self._refused), frame.view)
            if (pair := search.run(is_thorough)) is None:
                break
            if links := self._met(pair, frame):
                found.append(links)
                if not any(link.conditions for link in links):
                    break
        return min(found, key=_length, default=None), search

    def _starts(self, statement: Rel) -> list[tuple[Premise, Law]]:
        """The premises of which the statement may be a rearrangement."""
        laws = ((premise, law) for premise in self.used for law in laws_of(premise) if law.cites)
        alike = (pair for pair in laws if (pair[1].statement.op == "=") == (statement.op == "="))
        return sorted(alike, key=lambda pair: distance(pair[1].statement, statement))[:2]

    def _from_a_premise(self, statement: Rel, is_thorough: bool) -> Iterator[list[Link]]:
        for premise, law in self._starts(statement):
            start = Link(law.statement, "", law.statement, "", law.cites, cost=1.5 * law.is_definition)
            if key(law.statement) == key(statement):
                yield [start._replace(after=statement)]
            elif self.checker.proof(law.statement, None):
                others = tuple(other for other in self.used if other is not premise)
                links, _ = self._by_moves(Frame((law.statement, statement), IMPLIES), others, is_thorough)
                if links and not any(link.conditions and statement.op != "=" for link in links):
                    yield [start, *links]

    def _places(self, before: Term, after: Term, path: Path = ()) -> Iterator[tuple[Path, Term, Term]]:
        """The smallest parts of `before` that the kernel finds equal to their counterparts."""
        found = counterparts(after, before) or {}
        pairs = {n: (children(before)[n], new) for n, new in found.items() if new}
        is_whole = len(pairs) == len(found) and len(children(before)) == len(children(after))
        if pairs and is_whole and all(self.checker.proof(Rel("=", *pair), None) for pair in pairs.values()):
            for place, pair in pairs.items():
                if key(pair[0]) != key(pair[1]):
                    yield from self._places(*pair, (*path, place))
        else:
            yield path, before, after

    def leap(self, before: Term, after: Term, frame: Frame) -> Link:
        statements = (frame.stating(*pair) for pair in (core(before, after), (before, after)))
        is_whole = frame.stating(*core(before, after)) is self.claim.statement
        proofs = (
            self.checker.proof(statement, None) for statement in statements if statement and not is_whole
        )
        proof = next(filter(None, proofs), self.decision).proof
        reason, cites = grounds_of(proof, self.used, before, after, frame)
        return Link(before, frame.relation, after, reason, cites, is_leap=True)

    def _part_by_part(self, before: Term, after: Term) -> list[Link] | None:
        """A calculation for each place at which the two differ, carried out within the whole."""
        paths: dict[tuple[Term, Term], list[Path]] = {}
        for path, old, new in self._places(before, after):
            paths.setdefault((old, new), []).append(path)
        if (before, after) in paths or not paths:
            return None
        links, changes, current = [], dict[Path, Term](), before
        for ends, places in paths.items():
            frame = Frame(ends, "=")
            own, search = self._by_moves(frame, self.used)
            for link in own or self._with_a_leap(search, frame, may_split=False):
                changes |= dict.fromkeys(places, link.after)
                links.append(link._replace(before=current, after=(current := replaced(before, changes))))
        links[-1] = links[-1]._replace(after=after)
        return (
            links
            if all(self.checker.proof(Rel("=", link.before, link.after), None) for link in links)
            else None
        )

    def _more_local(self, links: list[Link]) -> list[Link] | None:
        """After the premises are in, several short calculations are easier to follow than a long one."""
        head = list(takewhile(attrgetter("cites"), links))
        tail = list(takewhile(attrgetter("cites"), reversed(links[len(head) :])))[::-1]
        old = links[len(head) : len(links) - len(tail)]
        new = self._part_by_part(old[0].before, old[-1].after) if old else None
        is_better = new and not any(link.is_leap for link in new) and _length(new) < _length(old)
        return [*head, *new, *tail] if new and is_better else None

    def _with_a_leap(self, search: Search, frame: Frame, may_split: bool = True) -> list[Link]:
        """As many lines as moves explain, from both ends, and one for the rest."""
        for pair in (*search.nearest(partial(self._unfinished, frame)), search.start):
            halves = self._halves(pair, is_joined=False)
            if halves and not any(link.conditions for half in halves for link in half):
                before, after = pair[0].term, pair[1].term
                middle = self._part_by_part(before, after) if may_split and frame.relation == "=" else None
                return [*halves[0], *(middle or [self.leap(before, after, frame)]), *halves[1]]
        raise AssertionError("the two ends need no line to be reached")

    def _unfinished(self, frame: Frame, left: Term, right: Term) -> int:
        """How much work that moves can do a leap between two lines would hide."""
        rest = left_out(left, right) if frame.is_bound else None
        if rest and (ZERO not in (left, right) or is_made_of_squares(rest)):
            return -1
        slopes = [
            {part for part in subterms(side) if isinstance(part, Derivative | At)} for side in (left, right)
        ]
        hidden = self._defined & (families(left) ^ families(right))
        return bool(hidden) + any(size(part.body) > 3 for part in slopes[0] ^ slopes[1])

    def _by_the_difference(self, frame: Frame) -> list[Link] | None:
        """An inequality whose sides differ by squares."""
        gap = Frame(
            (difference(*frame.ends), ZERO), frame.relation, "compare the difference of the sides with 0"
        )
        search = self._by_moves(gap, self.used)[1]
        for pair in search.nearest(lambda left, right: not (right is ZERO and is_made_of_squares(left)))[:1]:
            if is_made_of_squares(last := pair[0].term) and (halves := self._halves(pair, is_joined=False)):
                return [
                    Link(gap.ends[0], "", gap.ends[0], gap.opening),
                    *halves[0],
                    self.leap(last, ZERO, gap),
                ]
        return self._by_factors(gap)

    def _by_factors(self, gap: Frame) -> list[Link] | None:
        """The difference as a product, in which the premises settle the sign of each factor."""
        links = [Link(gap.ends[0], "", gap.ends[0], gap.opening)]
        for plan in (EXPAND, COMBINE):
            ahead, _ = self.following(plan, Frame((links[-1].after, ZERO), "=")) or ([], [])
            links += ahead
        last = links[-1].after
        brackets = [
            factor.term for factor in factors(last) if isinstance(factor.term, Add) and not factor.divides
        ]
        if isinstance(bare(last), Add) or len(brackets) != 1 or len(links) > _LONG + 2:
            return None
        reason = f"go by the signs of the factors, among them ${latex(brackets[0])}$"
        return [*links, self.leap(last, ZERO, gap)._replace(reason=reason)]

    def between(self, frame: Frame) -> list[Link]:
        """The lines after the first, with a leap where the moves do not meet."""
        if frame.relation == "=" and frame.ends[0] is frame.ends[1]:
            return []
        links, search = self._by_moves(frame, self.used)
        return links or self._with_a_leap(search, frame)

    def following(self, plan: str, frame: Frame) -> tuple[list[Link], list[Link]] | None:
        """The lines that a plan makes from the left end, and those that it makes to the right end."""
        for _ in range(_ATTEMPTS):
            search = Search(Rewriter(Setting(self.claim.premises, self.used, frame.ends), self._refused))
            if halves := self._halves(search.follow(plan, search.start), is_joined=False):
                return halves
        return None

    def assuming(self, statement: Term, *premises: Premise) -> "Composer | None":
        """The composer of another statement, if the kernel proves that with some more premises."""
        claim = Claim(statement, (*self.claim.premises, *premises))
        proof = Checker(claim, self.decision.conditions).proof(statement, None)
        if proof is None or proof.conditions:
            return None
        return Composer(claim, replace(proof, conditions=self.decision.conditions))

    def links(self, statement: Term) -> list[Link]:
        """The first has no relation, and holds the line that the others start from."""
        if (frame := frame_of(statement)) is None:
            return [self.leap(statement, statement, Frame((statement, statement), ""))]
        start = Link(frame.ends[0], "", frame.ends[0], frame.opening, cost=0)
        links, search = self._by_moves(frame, self.used)
        is_plain = isinstance(statement, Rel) and frame.stating(*frame.ends) is statement
        if isinstance(statement, Rel) and is_plain and (links is None or _length(links) > 1.5):
            for other in self._from_a_premise(statement, is_thorough=links is None):
                is_two_sided = all(len({link.after.fields[n] for link in other}) > 1 for n in (1, 2))
                if links is None or (is_two_sided and _length(other) < _length(links)):
                    return other
        if links and frame.relation == "=" and _length(links) > _LONG:
            links = self._more_local(links) or links
        links = links or self._with_a_leap(search, frame)
        if frame.is_bound and any(link.reason in UNEXPLAINED_BOUNDS for link in links):
            return self._by_the_difference(frame) or [start, *links]
        return [start, *links]
