"""Which points to try, and in which order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice, product

from derivations.evaluate.numbers.scalars import rational
from derivations.evaluate.points import draws
from derivations.evaluate.points.draws import Pool
from derivations.evaluate.points.point import Trial
from derivations.evaluate.points.survey import Survey, is_infinite
from derivations.evaluate.points.unknowns import MOMENTS, Unknown
from derivations.terms.nodes import Big, Property, Term
from derivations.terms.traverse import children

Steps = tuple[int, ...]
_SWEPT = 7
# A prime number of them, so that each meets every pool.
_CHANCES = ((3, "most"), (2, "most"), (3, "pairwise"), (4, "most"), (2, "none"), (3, "most"), (2, "pairwise"))
_GROWTHS = (None, 0, None, 1, -1)
_TAME = (draws.UNIT, draws.UNIT, draws.POSITIVE)
_MODERATE = (draws.SIGNED, draws.UNIT, draws.SMALL, draws.LARGER, draws.NEGATIVE, draws.COUNTING)
_EDGES = (draws.ZEROS, draws.ONES, draws.SPARSE)
_EXTREMES = (draws.HUGE, draws.TINY, draws.MIXED)


def _sweep(count: int, rests: tuple[int, ...]) -> list[Steps]:
    """All axes together, and each on its own while the others rest."""
    found = [(step,) * count for step in range(_SWEPT)]
    for axis, rest, step in product(range(count), rests, range(_SWEPT)):
        found.append(tuple(step if k == axis else rest for k in range(count)))
    return found


def _degenerate(count: int, steps: tuple[int, ...]) -> list[Steps]:
    return [tuple(step if k == axis else 0 for k in range(count)) for axis in range(count) for step in steps]


def _ascending(sizes: list[Steps]) -> list[Steps]:
    return sorted(dict.fromkeys(sizes), key=lambda steps: sum(-1.5 * s if s < 0 else s for s in steps))


class Planner:
    def __init__(self, survey: Survey, tame: bool) -> None:
        self.survey, self.tame = survey, tame
        self.axes: list[Unknown] = survey.axes()
        self._spreads = any(
            "independent" in u.traits or u.has_rule(*MOMENTS) for u in survey.unknowns.values()
        )
        self._chances = cycle(_CHANCES)
        is_unknown = survey.stepped or any(u.continuous or u.decaying for u in survey.unknowns.values())
        ends = (term.domain if isinstance(term, Big) else term.point for term in survey.analytic)
        goes_far = is_unknown and any(map(is_infinite, ends))
        self._growths = cycle(_GROWTHS if goes_far and not tame else (None,))

    def trial(self, pool: Pool, steps: Steps) -> Trial:
        outcomes, dependence = next(self._chances)
        # Independent variables multiply the outcomes.
        if max(steps, default=0) > (1 if self._spreads else 3) and outcomes > 2 + (dependence == "pairwise"):
            outcomes = 2
        return Trial(
            pool,
            dict(zip(self.axes, steps, strict=True)),
            outcomes,
            dependence,
            self.tame,
            next(self._growths),
        )

    def _distinct(self, shift: int) -> Steps:
        return tuple(1 + (k + shift) % 2 + (k == 2) for k in range(len(self.axes)))

    def _tall(self) -> Steps:
        """Sizes at which each matrix has more rows than columns, as the inverse of XᵀX needs."""
        shapes = [unknown.atom.shape for unknown in self.survey.unknowns.values() if unknown.atom.shape]
        steps: dict[Term, int] = {axis.atom: 0 for axis in self.axes}
        for rows, columns in shapes * 2:
            if rows is not columns and rows in steps and columns in steps:
                steps[rows] = min(max(steps[rows], steps[columns] + 2), 4)
        return tuple(steps.values())

    def glance(self) -> Iterator[Trial]:
        yield self.trial(draws.UNIT, self._distinct(1))
        second = self.trial(draws.UNIT if self.tame else draws.POSITIVE, self._distinct(0))
        yield replace(second, growth=None)

    def reserves(self) -> Iterator[Trial]:
        """Further points, for premises that are hard to satisfy."""
        count = len(self.axes)
        pools = (draws.UNIT, draws.LARGER, draws.POSITIVE, draws.SIGNED, draws.COUNTING, draws.SMALL)
        sizes = [
            self._tall(),
            (1,) * count,
            (0,) * count,
            self._distinct(0),
            (2,) * count,
            self._distinct(1),
            (0,) * count,
        ]
        for k, (pool, steps) in enumerate(islice(zip(cycle(pools), cycle(sizes)), 24)):
            dependence = "none" if k % 2 else "most"
            yield replace(self.trial(pool, steps), dependence=dependence, tame=self.tame and k < 3)

    def confirm(self) -> Iterator[Trial]:
        count, pools = len(self.axes), cycle((draws.SIGNED, draws.UNIT, draws.SIGNED, draws.SMALL))
        sizes = _ascending(_sweep(count, (1,)) + _degenerate(count, (-1,)))
        kinds = [draws.UNIT, draws.SIGNED, draws.SMALL, draws.NEGATIVE]
        kinds += [] if self.survey.analytic else [draws.ZEROS] + [draws.SIGNED] * (0 if count else 2)
        first = [(pool, (k % 2,) * count) for k, pool in enumerate(kinds)]
        for pool, steps in first + ([*zip(pools, sizes, strict=False)] if count else []):
            yield self.trial(draws.UNIT if self.tame else pool, steps)

    def _named(self) -> Pool:
        """The constants of the claim, their ratios and their neighbours."""
        constants = [value for value in self.survey.constants if value.numerator.bit_length() < 200][:6]
        ratios = [a / b for a in constants for b in constants if b]
        values = [s * value + d for value in constants + ratios for s in (1, -1) for d in (0, 0, 1, -1)]
        reals = tuple(map(rational, values)) or (0, 1)
        return Pool(
            reals, (0, 1, *(v for v in reals if type(v) is int and abs(v) <= 200)), draws.SMALL.fractions
        )

    def _pools(self, extremes: bool) -> tuple[Pool, ...]:
        if self.tame:
            return _TAME
        if self.survey.analytic or self.survey.recurrent:
            return _MODERATE + _EDGES
        return (*_MODERATE, *_EDGES, self._named(), *(_EXTREMES if extremes else ()))

    def _search_sizes(self) -> list[Steps]:
        count = len(self.axes)
        constants = [int(c) for c in self.survey.constants if 6 < c <= 200 and c.denominator == 1]
        named = [constant + step for constant in constants[:3] for step in (-2, -1, 0)]
        sizes = _sweep(count, (0, 1, 2)) + _degenerate(count, (-1, -2, -3, 7, 8, 9, 11, 16, *named))
        sizes += product(range(3), repeat=count) if count <= 3 else ()
        if self.tame:
            sizes = [self._distinct(0), self._distinct(1), *(s for s in sizes if min(s, default=1) > 0)]
        return _ascending(sizes)

    def search(self) -> Iterator[Trial]:
        """Small sizes come first and get every kind of value."""
        pools, generic = self._pools(extremes=True), draws.UNIT if self.tame else draws.SIGNED
        turns = cycle(pools[: len(_MODERATE)])
        repeats = 1 if self.survey.analytic or self.tame else 2 if self.axes else 8
        if any(isinstance(fact.body, Property) and fact.body.is_pairwise for fact in self.survey.facts):
            for steps in _sweep(len(self.axes), (1,)):
                yield replace(self.trial(generic, steps), outcomes=2, dependence="pairwise")
        for position, steps in enumerate(self._search_sizes()):
            chosen = pools * repeats if position < 3 else pools if position < 6 else (generic, next(turns))
            yield from (self.trial(pool, steps) for pool in chosen)
        if not any(unknown.atom.shape or children(unknown.atom) for unknown in self.survey.unknowns.values()):
            # Without arrays a large size is cheap, and a slowly growing sum needs one.
            large = _degenerate(len(self.axes), () if self.survey.analytic else (40, 250, 1_000))
            yield from (self.trial(generic, steps) for steps in large)

    def samples(self, extremes: bool) -> Iterator[Trial]:
        pools = self._pools(extremes)
        turns = cycle(pools)
        for position, steps in enumerate(_ascending(_sweep(len(self.axes), (1, 2)))):
            chosen = pools if position < 3 else (draws.SIGNED, next(turns))
            yield from (self.trial(pool, steps) for pool in chosen * (1 if self.axes else 3))
