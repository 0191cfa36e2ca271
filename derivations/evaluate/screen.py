"""Trying many variants of a false claim at one point where it fails."""

from fractions import Fraction

from flint import arb

from derivations.errors import DerivationsError
from derivations.evaluate.closures.findings import Finding, judge
from derivations.evaluate.models.laboratory import precision
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import maybe_zero, reciprocal
from derivations.evaluate.numbers.signals import MISFITS, GiveUpError, NoValueError
from derivations.evaluate.search.examination import Effort, failing_probe
from derivations.terms.claim import Claim
from derivations.terms.nodes import Term

_WORK_PER_VARIANT = 300
_MAX_TOP, _MAX_BOTTOM = 24, 12


class Screen:
    """The parts that a variant shares with the claim are evaluated only once.

    It has work enough for so many small `variants`, and none if the claim is not found to fail.
    """

    def __init__(self, claim: Claim, variants: int, tame: bool = False) -> None:
        with precision():
            self._probe = failing_probe(claim, tame)
        self._gaps: list[Value] = []
        if self._probe:
            self._probe.lab.compiler.remember_all()
            self._probe.work = variants * _WORK_PER_VARIANT
            self._gaps = self._gaps_of(self._judge(claim.statement))

    @property
    def is_spent(self) -> bool:
        return self._probe is None or self._probe.work <= 0

    def _judge(self, statement: Term) -> Finding | None:
        if self._probe is None or self.is_spent:
            return None
        compiler = self._probe.lab.compiler
        with precision(), self._probe.allowing(Effort.GLANCE.value.point):
            try:
                findings = compiler.chance.everywhere(judge(compiler, statement, {}))
            except (DerivationsError, GiveUpError, NoValueError, *MISFITS):
                return None
        return min(findings, key=lambda finding: finding.holds)

    def _gaps_of(self, finding: Finding | None) -> list[Value]:
        try:
            with precision():
                return finding.gaps if finding else []
        except (GiveUpError, NoValueError, *MISFITS):
            return []

    def passes(self, statement: Term) -> bool:
        finding = self._judge(statement)
        return bool(finding and finding.holds)

    def amount(self, statement: Term) -> Fraction | None:
        """The simple multiple of the change from the claim to `statement` that closes the gap, if any."""
        after = self._gaps_of(self._judge(statement))
        if len(after) != len(self._gaps):
            return None
        with precision():
            moved = [(a, a - b) for a, b in zip(self._gaps, after, strict=True) if not maybe_zero(a - b)]
            ratio = float(arb(moved[0][0] * reciprocal(moved[0][1]))) if moved else 0
        if not 0 < abs(ratio) <= _MAX_TOP:
            return None
        simple = Fraction(ratio).limit_denominator(_MAX_BOTTOM)
        return simple if simple and abs(simple - ratio) < 1e-7 else None
