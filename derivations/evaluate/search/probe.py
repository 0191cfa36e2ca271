"""A compiled claim, which can be judged at one point after another on a budget."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from derivations.decision import Counterexample
from derivations.evaluate.closures.findings import Finding, judge
from derivations.evaluate.models.laboratory import HIGH_PRECISION, Laboratory, precision
from derivations.evaluate.numbers.digits import show_sides
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import EXACT, rational
from derivations.evaluate.numbers.signals import (
    MISFITS,
    DivergentError,
    ExhaustedError,
    GiveUpError,
    NoModelError,
    NoValueError,
    TooCloseError,
    UnsureError,
)
from derivations.evaluate.points.unknowns import Key
from derivations.evaluate.search.exhibit import Exhibit
from derivations.terms.build import conjuncts, num
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import ForAll, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, fresh, substitute


class Budget(NamedTuple):
    """In evaluations of one node. Once `enough` is spent, one more point of agreement ends the search."""

    point: int
    total: int
    enough: int


def _opened(claim: Claim) -> tuple[Term, tuple[Premise, ...]]:
    """A claim for all values is a claim about free symbols."""
    statement, premises = claim.statement, claim.premises
    while isinstance(statement, ForAll):
        taken = frozenset().union(*(free_symbols(premise.statement) for premise in premises))
        names = {variable: fresh(variable, taken) for variable in statement.vars}
        premises += tuple(Premise(part, "") for part in conjuncts(substitute(statement.where, names)))
        statement = substitute(statement.body, names)
    return statement, premises


def _rounded(ball: arb) -> Value:
    return rational(Fraction(f"{float(ball):.3g}"))


class Probe:
    def __init__(self, claim: Claim, budget: Budget, tame: bool) -> None:
        statement, premises = _opened(claim)
        shape_of(statement)
        self.lab, self.budget, self.work = Laboratory([statement], premises, tame), budget, budget.total
        self.point, self.solver = self.lab.point, self.lab.solver
        self._judge = judge(self.lab.compiler, statement, {})
        self._precise = HIGH_PRECISION // (4 if self.lab.survey.analytic else 1)
        self.has_model, self.tied, self.reason = False, False, ""
        # What the last evaluation of the claim found, read and compared.
        self.finding = Finding(True)
        self.needed: list[Key] = []
        self.gaps: list[Value] = []
        self.estimated = self.diverges = False

    @contextmanager
    def allowing(self, work: int) -> Iterator[None]:
        self.point.work = work
        try:
            yield
        finally:
            self.work -= work - max(self.point.work, 0) + 100

    def observe(self) -> Finding:
        findings = self.lab.compiler.chance.everywhere(self._judge)
        self.needed, self.gaps = [*self.point.touched], self.point.gaps[:]
        return min(findings, key=lambda finding: finding.holds)

    def _settle(self) -> Finding:
        try:
            finding = self.solver.settle(self.observe)
            # A premise may hold to the working precision and no further.
            if self.has_model or not self.point.rounded or self.lab.survey.analytic:
                return finding
        except UnsureError:
            pass
        with precision(self._precise):
            return self.solver.settle(self.observe)

    def visit(self) -> bool | None:
        """Whether the claim holds at the present point, once that satisfies the premises."""
        self.diverges = False
        try:
            return self._visit()
        finally:
            self.estimated = self.point.estimated

    def _visit(self) -> bool | None:
        with self.allowing(min(self.budget.point, max(self.work, self.budget.point // 4))):
            try:
                self.finding, self.has_model = self._settle(), True
                return self.finding.holds
            except NoModelError as error:
                self.reason = self.reason or str(error)
            except UnsureError as error:
                if isinstance(error, TooCloseError):
                    self.has_model = self.tied = True
                self.reason = self.reason or "the sides could not be evaluated precisely enough"
            except GiveUpError as error:
                self.has_model, self.reason = True, str(error)
                self.diverges = type(error) is DivergentError
                self.point.work = 0 if isinstance(error, ExhaustedError) else self.point.work
            except (NoValueError, *MISFITS):
                self.reason = self.reason or "the claim could not be evaluated"
        return None

    def fails(self) -> bool:
        return self.work > 0 and self.visit() is False

    def visit_precisely(self) -> bool | None:
        self.work = max(self.work, self.budget.point)
        with precision(self._precise):
            return self.visit()

    def visit_strictly(self) -> bool | None:
        """With enclosures in place of estimates. If they do not decide, all stays as it was."""
        point, needed = self.point, set(self.needed)
        saved, before = point.snapshot(), (self.has_model, self.tied, self.reason, self.needed, self.finding)
        # A number that was solved for may have absorbed the error of an estimate, so it is solved for again.
        for cell, value in point.cells.items():
            if type(value) is arb and point.domains[cell].admits(rounded := _rounded(value)):
                point.cells[cell] = rounded
        point.strict = True
        try:
            holds = self.visit_precisely()
        finally:
            point.strict = False
        if holds is None:
            self.has_model, self.tied, reason, self.needed, self.finding = before
            self.reason = self.reason if self.diverges else reason
            point.restore(saved)
        else:
            # A formula reads both ends of a sequence, though only one matters.
            self.needed = [key for key in self.needed if not key[0].continued or key in needed]
        return holds

    def is_at_a_model(self) -> bool:
        """Whether the premises hold at all values, and not only at those that the last visit has checked."""
        with self.allowing(self.budget.point):
            return self.solver.requirements.are_met_everywhere(self.needed)

    def values(self) -> dict[Term, Term]:
        """The exact scalars that the last visit has read."""
        found: dict[Term, Term] = {}
        for unknown, *places in self.point.touched:
            value, atom = (
                self.point.cache.get(key := (unknown, *places), self.point.cells.get(key)),
                unknown.atom,
            )
            is_free = isinstance(atom, Sym) and not (
                unknown.meaning or atom.shape or "random" in unknown.traits
            )
            if is_free and type(value) in EXACT and all(type(place) is int for place in places):
                found[atom.but(indices=tuple(map(num, places)))] = num(Fraction(str(value)))
        return found

    def exhibit(self) -> Counterexample:
        """The point of the last visit."""
        with self.allowing(self.budget.point), precision(self._precise):
            sides = show_sides(self.finding.left, self.finding.right)
            return Counterexample(Exhibit(self.lab).rows(self.needed), *sides)
