"""The search from both ends, until they meet."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from derivations.explain.calculation.forms import distance, key
from derivations.explain.calculation.move import COMBINE, DIFFERENTIATE, EXPAND
from derivations.explain.calculation.rewriting import Rewriter, Step
from derivations.terms.nodes import Term
from derivations.terms.traverse import size, subterms

_PARTS_FOR_A_LINE = 3
"""One more line is worth it if it removes this many differing parts."""
_MOST_DETOURS = 4
_LEAST_GAIN = 0.9
_LONGEST_PLAN = 30
_EFFORT = 9_000
"""The summed sizes of the lines that one round of the search may look at."""


@dataclass(frozen=True, eq=False)
class Node:
    """A line, and how it was reached from one end."""

    term: Term
    step: Step | None = None
    parent: "Node | None" = None
    cost: float = 0

    def trail(self) -> list["Node"]:
        return [*(self.parent.trail() if self.parent else ()), self]


Pair = tuple[Node, Node]


def _shared(left: Term, right: Term) -> frozenset[str]:
    own, other = ({key(part) for part in subterms(side)} for side in (left, right))
    return frozenset(own & other)


class Search:
    """Two lines meet if a reader takes what `view` leaves of them for the same."""

    def __init__(self, rewriter: Rewriter, view: Callable[[Term], Term] = lambda term: term) -> None:
        self.rewriter, self.view = rewriter, view
        self._reached: tuple[dict[str, Node], dict[str, Node]] = {}, {}
        self._next: dict[Node, list[tuple[str, Node]]] = {}
        self._pending: list[tuple[float, int, Pair]] = []
        self._paired: set[Pair] = set()
        self._order, self._spent = count(), 0
        self.meetings: list[Pair] = []
        self._near: list[tuple[float, int, Pair]] = []
        left, right = (self._enter(side, Node(end)) for side, end in enumerate(rewriter.setting.ends))
        self.start = left, right
        self._pair(self.start)

    def _enter(self, side: int, node: Node) -> Node:
        known = self._reached[side].get(key(node.term))
        if known and known.cost <= node.cost:
            return known
        seen = key(self.view(node.term))
        self._reached[side][key(node.term)] = node
        if (rival := self._reached[side].get("~" + seen)) is None or node.cost < rival.cost:
            self._reached[side]["~" + seen] = node
        if other := self._reached[1 - side].get("~" + seen):
            self.meetings.append((other, node) if side else (node, other))
        return node

    def _after(self, side: int, node: Node, steps: tuple[Step, ...]) -> list[Node]:
        """The line that the steps lead to, and that line tidied."""
        for step in steps:
            node = Node(step.term, step, node, node.cost + step.cost)
        self._spent += size(node.term)
        found = [self._enter(side, node)] if steps else []
        if tidy := self.rewriter.tidied(node.term):
            found.append(self._enter(side, Node(tidy.term, tidy, node, node.cost + tidy.cost)))
        return found

    def _pair(self, pair: Pair) -> None:
        if pair not in self._paired:
            self._paired.add(pair)
            apart = distance(self.view(pair[0].term), self.view(pair[1].term))
            entry = apart + _PARTS_FOR_A_LINE * (pair[0].cost + pair[1].cost), next(self._order), pair
            heapq.heappush(self._pending, entry)
            self._near.append(entry)

    def _successors(self, side: int, node: Node, reason: str | None = None) -> list[Node]:
        if node not in self._next:
            shared = _shared(node.term, self.start[1 - side].term)
            self._next[node] = [
                (steps[-1].reason if steps else "", new)
                for steps in [(), *self.rewriter.successors(node.term, shared)]
                for new in reversed(self._after(side, node, steps))
            ]
        return [new for own, new in self._next[node] if reason in (None, own)]

    def shorten(self) -> None:
        """Make the moves of the best meeting again, each time without one kind, which may be a detour."""
        trails = [[node.step.reason for node in end.trail() if node.step] for end in self._best()]
        repeated = Counter(reason for trail in trails for reason in trail)
        for skipped, _ in repeated.most_common(_MOST_DETOURS):
            for side, trail in enumerate(trails):
                nodes = [self.start[side]]
                for reason in (reason for reason in trail if reason != skipped) if skipped in trail else ():
                    nodes = [new for node in nodes for new in self._successors(side, node, reason)][
                        :2
                    ] or nodes

    def explore(self, effort: int) -> None:
        """Go on from the pairs of lines that are nearest to each other, and a little after they meet."""
        limit = self._spent + effort
        while self._pending and self._spent < limit:
            left, right = heapq.heappop(self._pending)[2]
            if self.meetings:
                limit = min(limit, self._spent + _EFFORT // 4)
                if left.cost + right.cost + _LEAST_GAIN >= sum(node.cost for node in self._best()):
                    continue
            pairs = [(new, right) for new in self._successors(0, left)]
            pairs += [(left, new) for new in self._successors(1, right)]
            self._spent += 2 * len(pairs)
            for pair in pairs:
                self._pair(pair)

    def _planned(
        self, side: int, pair: Pair, plan: str, careful: bool, past: set[tuple[int, str]]
    ) -> Iterator[tuple[int, int, tuple[Step, ...]]]:
        frozen = _shared(pair[0].term, pair[1].term) if careful else frozenset()
        for rank, steps in self.rewriter.planned(pair[side].term, plan, frozen):
            if (side, key(steps[-1].term)) not in past:
                yield rank, side, steps
                return

    def follow(self, plan: str, pair: Pair) -> Pair:
        """Simplify both sides by a plan. What they share is left alone for as long as there is other work."""
        past = {(side, key(node.term)) for side, node in enumerate(pair)}
        met = len(self.meetings)
        for _ in range(_LONGEST_PLAN * (1 + (plan == DIFFERENTIATE))):
            for careful in (True, False):
                if options := [
                    found for side in (0, 1) for found in self._planned(side, pair, plan, careful, past)
                ]:
                    break
            if not options or len(self.meetings) > met:
                break
            _, side, steps = min(options, key=lambda option: option[:2])
            nodes = self._after(side, pair[side], steps)
            past |= {(side, key(node.term)) for node in nodes}
            pair = (pair[0], nodes[-1]) if side else (nodes[-1], pair[1])
            self._pair(pair)
            if key(self.view(pair[0].term)) == key(self.view(pair[1].term)):
                break
        return pair

    def run(self, is_thorough: bool = True) -> Pair | None:
        """The cheapest meeting that was found."""
        self.explore(_EFFORT // 3)
        if not self.meetings or sum(node.cost for node in self._best()) > 3:
            for plan in (EXPAND, COMBINE):
                self.follow(plan, self.start)
        if is_thorough and not self.meetings:
            self.explore(_EFFORT)
            for plan in (EXPAND, COMBINE) if not self.meetings else ():
                self.follow(plan, self.nearest()[0])
        if self.meetings and sum(node.cost for node in self._best()) > 4:
            self.shorten()
        return self._best() if self.meetings else None

    def _best(self) -> Pair:
        return min(self.meetings, key=lambda pair: (pair[0].cost + pair[1].cost, pair[1].cost))

    def nearest(self, unfit: Callable[[Term, Term], int] = lambda *_: 0) -> list[Pair]:
        """The pairs between which a leap would be shortest, among the least unfit."""
        best = heapq.nsmallest(3, self._near, key=lambda it: (unfit(it[2][0].term, it[2][1].term), it[:2]))
        return [pair for _, _, pair in best]
