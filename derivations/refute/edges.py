"""What generic points miss: a tiny difference, a threshold, and the narrow dip of an inequality."""

from functools import partial
from itertools import product

from flint import arb

from derivations.refute import draws
from derivations.refute.jets import Value, primal
from derivations.refute.matrices import numbers
from derivations.refute.probe import Probe
from derivations.refute.scalars import HALF
from derivations.refute.signals import MISFITS, GiveUpError, NoValueError
from derivations.refute.statements import Finding
from derivations.refute.unknowns import ORDER

_MAX_GAPS, _CLIMBS, _CLOSE_LOOKS = 12, 120, 40
_SIMPLE = (-1, 2, HALF, 0, -2)
_AROUND = (0, HALF**7, -(HALF**7))


def look_closer(probe: Probe, agreed: int) -> bool:
    """Move the point at which the claim has just held, for the `agreed`-th time, to one at which it fails."""
    analytic = probe.lab.survey.analytic
    if agreed in ((1,) if analytic else (1, 2, 8)) and _is_inexact(probe.finding) and probe.fails_precisely():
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
    if probe.lab.planner.tame or probe.point.pool not in (draws.SIGNED, draws.UNIT) or agreed > _CLOSE_LOOKS:
        return False
    is_inequality = probe.finding.op in (*ORDER, "!=")
    return _visit_thresholds(probe, is_inequality) or (
        is_inequality and _climb(probe, _CLIMBS // (1 + agreed // 4))
    )


def _is_inexact(finding: Finding) -> bool:
    return any(type(number) is arb for side in (finding.left, finding.right) for number in numbers(side))


def _visit_simple_values(probe: Probe) -> bool:
    """Every combination of a few values, for a claim about a few numbers, as (x^a)^b needs."""
    point, saved = probe.point, probe.point.snapshot()
    cells = [cell for cell in point.reads if not point.domains[cell].discrete]
    if 0 < len(cells) <= 3:
        for values in product(*([*filter(point.domains[cell].admits, _SIMPLE)] for cell in cells)):
            point.assign(dict(zip(cells, values, strict=True)))
            if probe.fails():
                return True
    point.restore(saved)
    return False


def _gap(probe: Probe, position: int, offset: Value) -> Value:
    """How far one comparison is from its threshold. The claim's own comes last."""
    finding = probe.observe()
    return primal([*probe.gaps, *numbers(finding.left - finding.right)][position]) - offset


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


def _margin(finding: Finding) -> float:
    try:
        return float(abs(finding.left - finding.right) / arb(abs(finding.left) + abs(finding.right)))
    except MISFITS:
        return 1.0


def _climb(probe: Probe, steps: int) -> bool:
    """Walk towards where an inequality is tightest."""
    point, random = probe.point, probe.point.random
    if not probe.visit():
        return False
    best, cells = _margin(probe.finding), [cell for cell in point.reads if not point.domains[cell].discrete]
    for _ in range(steps if cells else 0):
        saved, cell = point.snapshot(), draws.pick(random, cells)
        step = draws.pick(random, draws.SIGNED.reals) * HALF ** draws.pick(random, range(-1, 6))
        if probe.work > 0 and point.domains[cell].admits(moved := point.cells[cell] + step):
            point.assign({cell: moved})
            if (holds := probe.visit()) is False:
                return True
            if holds and _margin(probe.finding) < best:
                best = _margin(probe.finding)
                continue
        point.restore(saved)
    return False
