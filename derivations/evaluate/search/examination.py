"""Trying a claim at many points."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

from derivations.decision import Counterexample
from derivations.errors import DerivationsError
from derivations.evaluate.models.laboratory import HIGH_PRECISION, PRECISION, precision
from derivations.evaluate.numbers.signals import MISFITS, GiveUpError, NoValueError
from derivations.evaluate.points.point import Trial
from derivations.evaluate.search.edges import look_closer
from derivations.evaluate.search.probe import Budget, Probe
from derivations.evaluate.search.shrinker import Shrinker
from derivations.terms.build import TRUE
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Call, ForAll, Rel, Sym
from derivations.terms.traverse import children, free_symbols, subterms

_PATIENCE = 40  # trials without a model


class Effort(Enum):
    GLANCE = Budget(20_000, 32_000, 2_000)
    CONFIRM = Budget(60_000, 200_000, 30_000)
    SEARCH = Budget(400_000, 1_000_000, 1_000_000)


@dataclass(frozen=True)
class Evidence:
    """`has_model`: some point satisfies the premises, and neither side is found undefined there.

    `agreed` counts the points at which the claim held. `disagreed` says that it failed at one, even if
    without the rigour that a `counterexample` needs. `reason` says what stood in the way. `tied` says that
    the sides were too close at some point to tell whether the claim holds there.
    """

    has_model: bool = False
    agreed: int = 0
    counterexample: Counterexample | None = None
    disagreed: bool = False
    reason: str = ""
    tied: bool = False


class _Examination:
    def __init__(self, claim: Claim, effort: Effort, tame: bool) -> None:
        self.effort, self.probe = effort, Probe(claim, effort.value, tame)
        self.planner, self.agreed = self.probe.lab.planner, 0

    def _trials(self) -> Iterator[Trial]:
        planner, probe = self.planner, self.probe
        plans = {
            Effort.GLANCE: planner.glance,
            Effort.CONFIRM: planner.confirm,
            Effort.SEARCH: planner.search,
        }
        for k, trial in enumerate(plans[self.effort]()):
            if (k >= _PATIENCE and not probe.has_model) or (
                k and self.effort is Effort.GLANCE and not self.agreed
            ):
                break
            if self.effort is Effort.SEARCH and probe.work < self.effort.value.total // 4:
                # The small sizes were costly, so the rest goes to one quick sweep of all.
                yield from planner.confirm()
                break
            yield trial
        for k, trial in enumerate(planner.reserves()):
            if self.agreed or (probe.has_model and k > 1) or (self.effort is Effort.GLANCE and k > 2):
                return
            yield trial

    def find_failure(self) -> bool:
        probe = self.probe
        for trial in self._trials():
            if probe.work <= 0:
                break
            probe.point.reset(trial)
            holds = probe.visit()
            self.agreed += bool(holds)
            failed = holds is False or (
                holds and self.effort is Effort.SEARCH and look_closer(probe, self.agreed)
            )
            if failed and (self.effort is Effort.GLANCE or probe.fails_precisely()):
                return True
            if holds and self._has_seen_enough():
                break
        return False

    def _has_seen_enough(self) -> bool:
        """A claim without unknowns has only one point, and a costly one gets fewer."""
        point, spent = self.probe.point, self.effort.value.total - self.probe.work
        return not (point.cells or point.layout) or spent > self.effort.value.enough

    def _counterexample(self) -> Counterexample:
        probe = self.probe
        found, probe.work = probe.exhibit(), self.effort.value.total
        if self.effort is not Effort.SEARCH:
            return found
        with precision(PRECISION if probe.fails() else HIGH_PRECISION):
            Shrinker(probe.lab, probe.fails).shrink()
        return probe.exhibit() if probe.fails_precisely() else found

    def run(self) -> Evidence:
        if not self.find_failure():
            reason = "" if self.agreed else self.probe.reason
            return Evidence(self.probe.has_model, self.agreed, reason=reason, tied=self.probe.tied)
        doubt = self.probe.lab.survey.doubt
        rigorous = self.effort is not Effort.GLANCE and not doubt
        return Evidence(True, self.agreed, self._counterexample() if rigorous else None, True, doubt)


def _as_identity(premise: Premise) -> Premise:
    """An equation such as f(x) + g(x) = 1, read as holding for all x."""
    equation = premise.statement
    if not isinstance(equation, Rel) or equation.op != "=":
        return premise
    parts = [*subterms(equation)]
    variables = [
        part
        for part in parts
        if isinstance(part, Sym)
        and part in free_symbols(equation)
        and any(isinstance(call, Call) and part in call.args for call in parts)
        and sum(part in children(user) for user in parts) > 1
    ]
    return replace(premise, statement=ForAll(tuple(variables), TRUE, equation)) if variables else premise


def _examine(claim: Claim, effort: Effort, tame: bool) -> Evidence:
    evidence = _Examination(claim, effort, tame).run()
    if effort is not Effort.SEARCH or not evidence.counterexample:
        return evidence
    # Authors seldom say that an equation between functions is an identity.
    if (premises := tuple(map(_as_identity, claim.premises))) == claim.premises:
        return evidence
    stricter = _Examination(replace(claim, premises=premises), effort, tame).run()
    if stricter.counterexample or not stricter.has_model:
        return stricter if stricter.counterexample else evidence
    reason = "the claim fails only if a premise about a function holds at one argument and not at all"
    return replace(evidence, counterexample=None, reason=reason)


def examine(claim: Claim, effort: Effort, tame: bool = False) -> Evidence:
    """Evaluate a claim at points that satisfy its premises.

    With `tame`, and as far as the premises allow, values are positive, square matrices are positive definite
    and sizes are at least 2. No unstated sign or symmetry explains a failure there.
    """
    with precision():
        try:
            return _examine(claim, effort, tame)
        except (DerivationsError, GiveUpError) as error:
            return Evidence(reason=str(error))
        except (NoValueError, *MISFITS):
            return Evidence(reason="the claim could not be evaluated")


def failing_probe(claim: Claim, tame: bool) -> Probe | None:
    """A probe that rests at a point where the claim fails, and a generic one if possible."""
    try:
        for effort in (Effort.GLANCE,) if tame else (Effort.GLANCE, Effort.SEARCH):
            if (examination := _Examination(claim, effort, tame)).find_failure():
                return examination.probe
    except (DerivationsError, GiveUpError, NoValueError, *MISFITS):
        pass
    return None
