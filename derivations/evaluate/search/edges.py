"""What generic points miss: a tiny difference, a threshold, and the narrow dip of an inequality."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from flint import arb

from derivations.evaluate.closures.findings import Finding
from derivations.evaluate.numbers.complexes import Complex
from derivations.evaluate.numbers.jets import Value, primal
from derivations.evaluate.numbers.matrices import numbers
from derivations.evaluate.numbers.scalars import HALF
from derivations.evaluate.numbers.signals import MISFITS, GiveUpError, NoValueError
from derivations.evaluate.points import draws
from derivations.evaluate.points.unknowns import ORDER, Key
from derivations.evaluate.search.probe import Probe

_MAX_GAPS, _CLIMBS, _CLOSE_LOOKS, _MAX_INDICES = 12, 120, 40, 8
_SIMPLE = (-1, 2, HALF, 0, -2)
_AROUND = (0, HALF**7, -(HALF**7))


def look_closer(probe: Probe, agreed: int) -> bool:
    """Move the point at which the claim has just held, for the `agreed`-th time, to one at which it fails."""
    analytic = probe.lab.survey.analytic
    if agreed in ((1,) if analytic else (1, 2, 8)) and _is_inexact(probe.finding):
        if probe.visit_precisely() is False:
            return True
    if analytic:
        return False
    if (
        agreed == 1
        and not probe.lab.planner.axes
        and not probe.lab.planner.tame
        and _visit_simple_values(probe)
    ):
        return True
    if probe.point.pool is draws.SIGNED and _visit_indices(probe):
        return True
    if probe.lab.planner.tame or probe.point.pool not in (draws.SIGNED, draws.UNIT) or agreed > _CLOSE_LOOKS:
        return False
    probe.visit()
    is_inequality = probe.finding.op in (*ORDER, "!=")
    return _visit_thresholds(probe, is_inequality) or (
        is_inequality and _climb(probe, _CLIMBS // (1 + agreed // 4))
    )


def _is_inexact(finding: Finding) -> bool:
    sides = (side.stacked if type(side) is Complex else side for side in (finding.left, finding.right))
    return any(type(number) is arb for side in sides for number in numbers(side))


def _visit_all(probe: Probe, options: dict[Key, Sequence[Value]]) -> bool:
    """The combinations of some values for some cells, as far as a small share of the work goes."""
    point, saved, stop = probe.point, probe.point.snapshot(), probe.work - probe.budget.total // 60
    for values in product(*options.values()) if options else ():
        if probe.work < stop:
            break
        point.assign(dict(zip(options, values, strict=True)))
        if probe.fails():
            return True
    point.restore(saved)
    return False


def _visit_simple_values(probe: Probe) -> bool:
    """A claim about a few numbers may fail only at a rare combination, as (x^a)^b = x^(ab) does."""
    domains = {cell: probe.point.domains[cell] for cell in probe.point.reads}
    options = {
        cell: [*filter(domain.admits, _SIMPLE)] for cell, domain in domains.items() if not domain.discrete
    }
    return len(options) <= 3 and _visit_all(probe, dict(options))


def _visit_indices(probe: Probe) -> bool:
    point, options = probe.point, dict[Key, Sequence[Value]]()
    for cell in point.reads:
        if "index" in cell[0].traits and cell[0] not in point.trial.steps and not cell[1:]:
            low, high = point.domains[cell].integer_ends()
            if low is not None and high is not None:
                options[cell] = range(low, min(high, low + _MAX_INDICES) + 1)
    return _visit_all(probe, options)


def _gap(probe: Probe, position: int, offset: Value) -> Value:
    """How far one comparison is from its threshold. The claim's own comes last."""
    finding = probe.observe()
    return primal([*probe.gaps, *finding.gaps][position]) - offset


def _visit_thresholds(probe: Probe, is_inequality: bool) -> bool:
    point, solver = probe.point, probe.solver
    saved, count = point.snapshot(), len(probe.gaps) + is_inequality
    for position in point.random.sample(range(count), min(count, _MAX_GAPS)):
        for offset in _AROUND:
            gap = partial(_gap, probe, position, offset)
            try:
                with probe.allowing(probe.budget.point // 20):
                    moved = solver.zero(gap, solver.movable(gap)[:3])
            except (GiveUpError, NoValueError, *MISFITS):
                moved = False
            if moved and probe.fails():
                return True
            point.restore(saved)
    return False


def _margin(finding: Finding, relative: bool) -> float:
    try:
        scale = abs(finding.left) + abs(finding.right) if relative else 1
        return float(abs(finding.left - finding.right) / arb(scale))
    except MISFITS:
        return 1.0


def _climb(probe: Probe, steps: int) -> bool:
    """Walk towards where an inequality is tightest, with longer strides while they succeed."""
    point, random = probe.point, probe.point.random
    if not probe.visit():
        return False
    cells = [cell for cell in point.reads if not point.domains[cell].discrete]
    relative = point.pool is draws.UNIT
    best, stride = _margin(probe.finding, relative), None
    for _ in range(steps if cells else 0):
        size = HALF ** draws.pick(random, range(-1, 6))
        cell, step = stride or (draws.pick(random, cells), draws.pick(random, draws.SIGNED.reals) * size)
        saved, stride = point.snapshot(), None
        if probe.work > 0 and point.domains[cell].admits(moved := point.cells[cell] + step):
            point.assign({cell: moved})
            if (holds := probe.visit()) is False:
                return True
            if holds and _margin(probe.finding, relative) < best:
                best, stride = _margin(probe.finding, relative), (cell, 2 * step) if abs(step) < 64 else None
                continue
        point.restore(saved)
    return False
