"""Trying a claim at many points."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from flint import arb

from derivations.decision import Counterexample
from derivations.errors import DerivationsError
from derivations.refute import draws
from derivations.refute.display import Exhibit, show_sides
from derivations.refute.jets import Value, primal
from derivations.refute.laboratory import PRECISION, Laboratory, precision
from derivations.refute.matrices import numbers
from derivations.refute.point import Trial
from derivations.refute.scalars import HALF
from derivations.refute.shrink import Shrinker
from derivations.refute.signals import ExhaustedError, GiveUpError, NoModelError, NoValueError, UnsureError
from derivations.refute.statements import Finding, judge
from derivations.refute.unknowns import ORDER, Key
from derivations.terms.build import conjuncts
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import ForAll, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, fresh, substitute

# What Python and flint raise on values that make no sense together, such as a set in a product.
MISFITS = (ArithmeticError, AttributeError, IndexError, RecursionError, TypeError, ValueError)
_HIGH_PRECISION = 4_096
_CLIMBS, _MAX_GAPS = 120, 12


class _Budget(NamedTuple):
    """In evaluations of one node."""

    point: int
    total: int


class Effort(Enum):
    GLANCE = _Budget(60_000, 120_000)
    CONFIRM = _Budget(60_000, 150_000)
    SEARCH = _Budget(400_000, 1_500_000)


@dataclass(frozen=True)
class Evidence:
    """`has_model`: some point satisfies the premises, and neither side is found undefined there.

    `agreed` counts the points at which the claim held. `disagreed` says that it failed at one, even if without
    the rigour that a `counterexample` needs. `reason` says what stood in the way.
    """

    has_model: bool = False
    agreed: int = 0
    counterexample: Counterexample | None = None
    disagreed: bool = False
    reason: str = ""


def _opened(claim: Claim) -> tuple[Term, tuple[Premise, ...]]:
    """A claim for all values is a claim about free symbols."""
    statement, premises = claim.statement, claim.premises
    while isinstance(statement, ForAll):
        taken = frozenset().union(*(free_symbols(premise.statement) for premise in premises))
        names = {variable: fresh(variable, taken) for variable in statement.vars}
        premises += tuple(Premise(part, "") for part in conjuncts(substitute(statement.where, names)))
        statement = substitute(statement.body, names)
    return statement, premises


class _Examination:
    def __init__(self, claim: Claim, effort: Effort, tame: bool) -> None:
        statement, premises = _opened(claim)
        shape_of(statement)
        self.lab, self.effort = Laboratory([statement], premises, tame), effort
        self.point, self.solver = self.lab.point, self.lab.solver
        self._judge = judge(self.lab.compiler, statement, {})
        self.work, self.agreed, self.has_model, self.reason = effort.value.total, 0, False, ""
        self.finding = Finding(True)
        self.needed: list[Key] = []
        self.gaps: list[Value] = []

    def _observe(self) -> Finding:
        findings = self.lab.compiler.chance.everywhere(self._judge)
        self.needed, self.gaps = [*self.point.touched], self.point.gaps[:]
        return min(findings, key=lambda finding: finding.holds)

    def _settle(self) -> Finding:
        try:
            return self.solver.settle(self._observe)
        except UnsureError:
            if self.lab.survey.analytic:
                raise
            with precision(_HIGH_PRECISION // 4):
                return self.solver.settle(self._observe)

    def visit(self) -> bool | None:
        """Whether the claim holds at the present point, once that satisfies the premises."""
        self.point.work = allowed = self.effort.value.point
        try:
            self.finding = self._settle()
            self.has_model = True
            return self.finding.holds
        except NoModelError as error:
            self.reason = self.reason or str(error)
        except UnsureError:
            self.reason = self.reason or "the sides could not be evaluated precisely enough"
        except GiveUpError as error:
            self.has_model, self.reason = True, str(error)
            if isinstance(error, ExhaustedError):
                self.point.work = 0
        except (NoValueError, *MISFITS):
            self.reason = self.reason or "the claim could not be evaluated"
        finally:
            self.work -= allowed - max(self.point.work, 0) + 100
        return None

    def _fails(self) -> bool:
        return self.work > 0 and self.visit() is False

    def _trials(self) -> Iterator[Trial]:
        planner = self.lab.planner
        plans = {
            Effort.GLANCE: planner.glance,
            Effort.CONFIRM: planner.confirm,
            Effort.SEARCH: planner.search,
        }
        yield from plans[self.effort]()
        for k, trial in enumerate(planner.reserves()):
            if self.agreed or (self.has_model and k > 1) or (self.effort is Effort.GLANCE and k > 7):
                return
            yield trial

    def _find_failure(self, trials: Iterable[Trial]) -> bool:
        for trial in trials:
            if self.work <= 0:
                break
            self.point.reset(trial)
            if (holds := self.visit()) is False:
                return True
            if holds:
                self.agreed += 1
                if self.effort is Effort.SEARCH and self._look_closer():
                    return True
        return False

    def _look_closer(self) -> bool:
        """Generic points miss a tiny difference, a threshold, and the narrow dip of an inequality."""
        if self.lab.survey.analytic:
            return False
        if self.agreed in (1, 2, 8) and self._is_inexact():
            with precision(_HIGH_PRECISION):
                if self._fails():
                    return True
        if self.lab.planner.tame or self.point.pool not in (draws.SIGNED, draws.UNIT) or self.agreed > 40:
            return False
        return self._visit_thresholds() or (self.finding.op in (*ORDER, "!=") and self._climb())

    def _is_inexact(self) -> bool:
        sides = [side for side in self.finding[2:] if type(side) not in (tuple, slice)]
        return any(type(number) is arb for side in sides for number in numbers(side))

    def _gap(self, position: int, offset: Value) -> Value:
        finding = self._observe()
        gaps = [*self.gaps, *(numbers(finding.left - finding.right) if finding.op not in ("=", "") else ())]
        if position >= len(gaps):
            raise NoValueError
        return primal(gaps[position]) - offset

    def _visit_thresholds(self) -> bool:
        saved, count = self.point.snapshot(), len(self.gaps) + (self.finding.op != "=")
        for position in self.point.random.sample(range(count), min(count, _MAX_GAPS)):
            for offset in (0, HALF**7, -(HALF**7)):

                def gap(position: int = position, offset: Value = offset) -> Value:
                    return self._gap(position, offset)

                self.point.work = allowed = self.effort.value.point // 20
                try:
                    moved = self.solver.zero(gap, self.solver.movable(gap)[:3])
                except (GiveUpError, NoValueError, *MISFITS):
                    moved = False
                self.work -= allowed - self.point.work
                if moved and self._fails():
                    return True
                self.point.restore(saved)
        return False

    def _margin(self) -> float:
        left, right = self.finding.left, self.finding.right
        try:
            return float(abs(left - right) / arb(abs(left) + abs(right)))
        except MISFITS:
            return 1.0

    def _climb(self) -> bool:
        """Walk towards where an inequality is tightest."""
        point, random = self.point, self.point.random
        if not self.visit():
            return False
        best, cells = self._margin(), [cell for cell in point.reads if not point.domains[cell].discrete]
        for _ in range(_CLIMBS // (1 + self.agreed // 4) if cells else 0):
            saved, cell = point.snapshot(), draws.pick(random, cells)
            step = draws.pick(random, draws.SIGNED.reals) * HALF ** draws.pick(random, range(-1, 6))
            if self.work > 0 and point.domains[cell].admits(moved := point.cells[cell] + step):
                point.assign({cell: moved})
                if (holds := self.visit()) is False:
                    return True
                if holds and self._margin() < best:
                    best = self._margin()
                    continue
            point.restore(saved)
        return False

    def _shown(self) -> Counterexample:
        self.point.work = self.effort.value.point
        sides = show_sides(self.finding.left, self.finding.right)
        return Counterexample(Exhibit(self.lab).rows(self.needed), *sides)

    def run(self) -> Evidence:
        if not self._find_failure(self._trials()):
            return Evidence(self.has_model, self.agreed, reason="" if self.agreed else self.reason)
        doubt = self.lab.survey.doubt
        if self.effort is Effort.GLANCE or doubt:
            return Evidence(True, self.agreed, None, True, doubt)
        # A premise that holds only to the working precision would give a false counterexample.
        with precision(PRECISION if self.lab.survey.analytic else _HIGH_PRECISION):
            self.work = self.effort.value.total
            if not self._fails():
                return Evidence(True, self.agreed, None, True, "a difference vanished at a higher precision")
            found = self._shown()
            if self.effort is Effort.SEARCH:
                Shrinker(self.lab, self._fails).shrink()
                found = self._shown() if self.visit() is False else found
        return Evidence(True, self.agreed, found, True)


def examine(claim: Claim, effort: Effort, tame: bool = False) -> Evidence:
    """Evaluate a claim at points that satisfy its premises.

    With `tame`, and as far as the premises allow, values are positive, square matrices are positive definite and
    sizes are at least 2. A failure there is not one that an unstated sign or symmetry would explain.
    """
    with precision():
        try:
            return _Examination(claim, effort, tame).run()
        except (DerivationsError, GiveUpError) as error:
            return Evidence(reason=str(error))
        except (NoValueError, *MISFITS):
            return Evidence(reason="the claim could not be evaluated")
