"""From the moves on a part to the lines that may follow a whole side."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

from derivations.errors import DerivationsError
from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import DIFFERENTIATE, EXPAND, Move, Rewrite, moves_on
from derivations.explain.calculation.pieces import Path, replaced
from derivations.explain.calculation.setting import Setting
from derivations.loading import load_folder
from derivations.terms.build import ZERO
from derivations.terms.nodes import Big, Cases, Derivative, Fn, Logic, Num, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, children, families, map_children, size, subterms

load_folder("derivations.explain.calculation.moves")

SIMPLIFY = "simplify"
_LARGEST = 500
_MINOR_COST = 0.2


class Step(NamedTuple):
    """One line. `swaps` are the parts that it replaced, each with what took its place."""

    term: Term
    reason: str
    back: str
    cites: tuple[str, ...] = ()
    swaps: tuple[tuple[Term, Term], ...] = ()
    cost: float = 1
    is_minor: bool = False


class _Site(NamedTuple):
    path: Path
    part: Term
    move: Move
    rewrite: Rewrite

    def rank(self, plan: str) -> int | None:
        if plan != DIFFERENTIATE or not isinstance(self.part, Derivative):
            return self.move.ranks.get(plan)
        is_inner = not any(isinstance(part, Derivative) for part in subterms(self.part.body))
        return self.move.ranks.get(plan, self.move.ranks.get(EXPAND)) if is_inner else None


def _is_fit(line: Term) -> bool:
    """Whether it is short enough, and the shapes of its parts still agree."""
    try:
        return size(line) <= _LARGEST and bool(key(line))
    except DerivationsError:
        return False


class Rewriter:
    """It remembers the moves on each part. `refused` are the swaps that the kernel did not verify."""

    def __init__(self, setting: Setting, refused: set[tuple[Term, Term]]) -> None:
        self.setting, self.refused = setting, refused
        self._known: dict[Term, list[tuple[Move, Rewrite]]] = {}
        self._tidied: dict[Term, Term] = {}

    def _proposals(self, part: Term, moves: Sequence[Move]) -> Iterator[tuple[Move, Rewrite]]:
        for move in moves:
            with suppress(DerivationsError, ZeroDivisionError):
                for rewrite in move.rewrites(part, self.setting):
                    fits = rewrite.term is ZERO or shape_of(rewrite.term) == shape_of(part)
                    if fits and rewrite.term is not part and (part, rewrite.term) not in self.refused:
                        yield move, rewrite

    def _sites(self, term: Term, frozen: frozenset[str], path: Path = ()) -> Iterator[_Site]:
        if path and key(term) in frozen:
            return
        if term not in self._known:
            self._known[term] = list(self._proposals(term, [m for m in moves_on(term) if not m.is_minor]))
        for move, rewrite in self._known[term]:
            yield _Site(path, term, move, rewrite)
        for place, child in enumerate(children(term)):
            is_guard = isinstance(child, Rel | Logic) and not isinstance(term, Cases)
            if not (is_guard or child in bound_by(term) or (isinstance(term, Derivative) and place)):
                yield from self._sites(child, frozen, (*path, place))

    def _groups(self, term: Term, frozen: frozenset[str], plan: str = "") -> list[list[_Site]]:
        """The places at which one move can be made at once, for one reason."""
        groups: dict[tuple[Move, str, tuple[str, ...]], list[_Site]] = {}
        for site in self._sites(term, frozen):
            if plan and site.rank(plan) is None:
                continue
            group = groups.setdefault((site.move, site.rewrite.reason, site.rewrite.cites), [])
            if not group or site.path[: len(group[-1].path)] != group[-1].path:
                group.append(site)
        return list(groups.values())

    def _unshadowed(self, term: Term, whole: Term, outer: frozenset[Term] = frozenset()) -> Term:
        """A sum that a definition brings in gets a new dummy, if its own is in use around it."""
        if isinstance(term, Big) and term.var in outer:
            term = self.setting.with_new_dummy(term, whole)
        if not any(isinstance(part, Big) for part in subterms(term)):
            return term
        inner = outer.union(bound_by(term), children(term.by) if isinstance(term, Derivative) else ())
        return map_children(term, lambda child: self._unshadowed(child, whole, inner))

    def _made(self, term: Term, sites: Sequence[_Site]) -> tuple[Step, ...]:
        steps = []
        firsts = [site._replace(rewrite=site.rewrite.first) for site in sites if site.rewrite.first]
        for stage in filter(None, (firsts, sites)):
            new = replaced(term, {site.path: site.rewrite.term for site in stage})
            _, reason, back, cites, _ = stage[0].rewrite
            swaps = tuple((site.part, site.rewrite.term) for site in stage)
            cost = sites[0].move.cost if stage is sites else _MINOR_COST
            steps.append(
                Step(self._unshadowed(new, new) if cites else new, reason, back or reason, cites, swaps, cost)
            )
        return tuple(steps) if all(_is_fit(step.term) for step in steps) else ()

    def successors(self, term: Term, shared: frozenset[str]) -> list[tuple[Step, ...]]:
        """Each move everywhere at once, everywhere outside the `shared` parts, and at each place alone."""
        choices = [*self._groups(term, shared), *self._groups(term, frozenset())]
        choices += [[site] for site in self._sites(term, frozenset())]
        distinct = {tuple((site.path, site.rewrite) for site in sites): sites for sites in choices}
        return [steps for sites in distinct.values() if (steps := self._made(term, sites))]

    def planned(
        self, term: Term, plan: str, frozen: frozenset[str]
    ) -> Iterator[tuple[int, tuple[Step, ...]]]:
        """The moves of a plan with their ranks, the earliest first."""
        ranked = [(group[0].rank(plan) or 0, group) for group in self._groups(term, frozen, plan)]
        for rank, group in sorted(ranked, key=itemgetter(0)):
            if steps := self._made(term, group):
                yield rank, steps

    def _tidy(self, term: Term) -> Term:
        if term not in self._tidied:
            changes = {
                (n,): new for n, old in enumerate(children(term)) if (new := self._tidy(old)) is not old
            }
            inner = replaced(term, changes)  # type: ignore[arg-type]
            found = next(self._proposals(inner, [move for move in moves_on(inner) if move.is_minor]), None)
            self._tidied[term] = self._tidy(found[1].term) if found else inner
        return self._tidied[term]

    def tidied(self, term: Term) -> Step | None:
        """All the minor moves as one."""
        try:
            new = self._tidy(term)
        except DerivationsError:
            return None
        if new is term or (term, new) in self.refused or not _is_fit(new):
            return None
        gone = (
            p
            for p in subterms(term)
            if isinstance(p, Fn) and not families(p) and isinstance(self._tidy(p), Num)
        )
        back = next((f"${latex(Rel('=', part, self._tidy(part)))}$" for part in gone), "arithmetic")
        return Step(new, SIMPLIFY, back, (), ((term, new),), _MINOR_COST, is_minor=True)
