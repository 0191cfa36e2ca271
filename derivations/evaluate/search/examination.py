"""Trying a claim at many points."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum

from derivations.decision import Counterexample
from derivations.errors import DerivationsError
from derivations.evaluate.models.laboratory import HIGH_PRECISION, PRECISION, precision
from derivations.evaluate.numbers.signals import MISFITS, GiveUpError, NoValueError
from derivations.evaluate.points.point import Snapshot, Trial
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.points.unknowns import GUESSED, Unknown
from derivations.evaluate.search.edges import look_closer
from derivations.evaluate.search.probe import Budget, Probe
from derivations.evaluate.search.shrinker import Shrinker
from derivations.recall import recalled
from derivations.terms.build import TRUE
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Call, ForAll, Rel, Sym, Term
from derivations.terms.traverse import children, free_symbols, subterms

_PATIENCE = 40  # trials without a model
_MAX_SUSPECTS, _MAX_SECOND_OPINIONS = 4, 2
_ESTIMATED = "the sides seem to differ, but only by a numerical estimate"
_MAY_JUMP = "an estimate agrees, but it may have missed where a condition changes"
_NO_SURE_MODEL = "the sides differ at a point where a premise for all values was checked only at some"


class Effort(Enum):
    GLANCE = Budget(20_000, 32_000, 2_000)
    CONFIRM = Budget(60_000, 200_000, 30_000)
    SEARCH = Budget(400_000, 1_000_000, 1_000_000)


@dataclass(frozen=True)
class Suspect:
    """A point at which the claim seems to fail. `values` has those of its scalars that are exact.

    Unless `is_model`, a premise for all values may fail where it was not checked.
    """

    values: tuple[tuple[Term, Term], ...]
    is_model: bool


@dataclass(frozen=True)
class Evidence:
    """`has_model`: some point satisfies the premises, and neither side is found undefined there.

    `agreed` counts the points at which the claim held. `disagreed` says that it failed at one, even if
    without the rigour that a `counterexample` needs: then that is the `suspect`. `reason` says what stood in
    the way. `tied` says that the sides were too close at some point to tell whether the claim holds there.
    `unmodelled` are the plain unknown functions and sequences, if the tables that stood in for them may not
    satisfy the premises everywhere.
    """

    has_model: bool = False
    agreed: int = 0
    counterexample: Counterexample | None = None
    disagreed: bool = False
    reason: str = ""
    tied: bool = False
    suspect: Suspect | None = None
    unmodelled: tuple[Sym | Call, ...] = ()


def _is_plain_function(unknown: Unknown) -> bool:
    """Whether any scalar function will do for it, as far as the premises that can be checked allow."""
    is_built = unknown.meaning or (unknown.model and GUESSED not in unknown.traits)
    is_special = is_built or unknown.traits - {"watched", GUESSED} or unknown.atom.shape
    is_solved = any(rule.op == "=" and rule.variables for rule in unknown.rules)
    return (
        type(unknown.atom) in (Sym, Call) and bool(children(unknown.atom)) and not (is_special or is_solved)
    )


def _hides_a_jump(survey: Survey) -> bool:
    """Whether an estimate runs over a condition, which may hold where no sample falls."""
    return any(
        isinstance(part, Rel) and not survey.is_closed(part)
        for term in survey.analytic
        for part in survey.unfolded(term)
    )


class _Examination:
    def __init__(self, claim: Claim, effort: Effort, tame: bool) -> None:
        self.effort, self.probe = effort, Probe(claim, effort.value, tame)
        self.planner, self.agreed = self.probe.lab.planner, 0
        self.suspects: list[tuple[Snapshot, str]] = []
        self._is_enclosed = False  # whether the claim has held without estimates
        self._second_opinions = _MAX_SECOND_OPINIONS if effort is Effort.SEARCH else 0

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

    def _holds(self) -> bool | None:
        """At the present point or, if that fails, at one nearby."""
        probe = self.probe
        holds, estimated = probe.visit(), probe.estimated
        self.agreed += bool(holds)
        if holds is False or (holds and self.effort is Effort.SEARCH and look_closer(probe, self.agreed)):
            return False if self.effort is Effort.GLANCE else probe.visit_precisely()
        # An estimate that misses a peak agrees with a false claim, and one may give up where a bound exists.
        if estimated and self._second_opinions:
            self._second_opinions -= 1
            if (strictly := probe.visit_strictly()) is not None or probe.diverges:
                self.agreed += bool(strictly) - bool(holds)
                self._second_opinions += probe.diverges
                self._is_enclosed |= bool(strictly)
                return strictly
        return holds

    def failures(self) -> Iterator[None]:
        """Leaves the probe at one point after another where the claim seems to fail."""
        for trial in self._trials():
            if self.probe.work <= 0:
                return
            self.probe.point.reset(trial)
            if (holds := self._holds()) is False:
                yield
            elif (holds or self.probe.diverges) and self._has_seen_enough():
                return

    def _doubt(self) -> str | None:
        """Why the failure just seen is no counterexample. None if, on a closer look, it is no failure."""
        probe = self.probe
        if not probe.is_at_a_model():
            return _NO_SURE_MODEL
        if probe.lab.survey.doubt or not probe.estimated:
            return probe.lab.survey.doubt
        if (holds := probe.visit_strictly()) is None:
            return None if probe.diverges else _ESTIMATED
        self.agreed += holds
        self._is_enclosed |= holds
        return None if holds else ""

    def _has_seen_enough(self) -> bool:
        """A claim without unknowns has only one point, and a costly one gets fewer."""
        point, spent = self.probe.point, self.effort.value.total - self.probe.work
        return not (point.cells or point.layout) or spent > self.effort.value.enough

    def _shrunk(self, fails: Callable[[], bool]) -> bool:
        """Whether the claim still seems to fail at the simplest point, at which the probe is left."""
        probe = self.probe
        probe.work = self.effort.value.total
        with precision(PRECISION if probe.fails() else HIGH_PRECISION):
            Shrinker(probe.lab, fails).shrink()
        return probe.visit_precisely() is False

    def _counterexample(self) -> Counterexample:
        probe, found = self.probe, self.probe.exhibit()
        if self.effort is Effort.SEARCH and self._shrunk(lambda: probe.fails() and probe.is_at_a_model()):
            return probe.exhibit() if self._doubt() == "" else found
        return found

    def _suspect(self, point: Snapshot, doubt: str) -> Suspect:
        probe = self.probe
        probe.point.restore(point)
        if self.effort is not Effort.SEARCH or not self._shrunk(probe.fails):
            probe.point.restore(point)
            probe.visit_precisely()
        return Suspect(tuple(probe.values().items()), doubt != _NO_SURE_MODEL)

    def _may_remove_doubt(self) -> bool:
        lab = self.probe.lab
        has_hope = not lab.survey.doubt and lab.solver.requirements.may_be_met and lab.point.cells
        return bool(has_hope) and self.effort is Effort.SEARCH and len(self.suspects) < _MAX_SUSPECTS

    def run(self) -> Evidence:
        probe = self.probe
        for _ in self.failures():
            if self.effort is Effort.GLANCE:
                return Evidence(True, self.agreed, disagreed=True)
            if (doubt := self._doubt()) == "":
                return Evidence(True, self.agreed, self._counterexample(), True)
            if doubt:
                self.suspects.append((probe.point.snapshot(), doubt))
                if not self._may_remove_doubt():
                    break
        evidence = Evidence(
            probe.has_model, self.agreed, reason="" if self.agreed else probe.reason, tied=probe.tied
        )
        if self.effort is Effort.SEARCH and not self._is_enclosed and _hides_a_jump(probe.lab.survey):
            evidence = replace(evidence, agreed=0, reason=evidence.reason or _MAY_JUMP)
        if self.suspects:
            point, doubt = self.suspects[0]
            evidence = Evidence(True, self.agreed, None, True, doubt, suspect=self._suspect(point, doubt))
        if self.effort is not Effort.SEARCH or self._had_models(evidence.suspect):
            return evidence
        functions = filter(_is_plain_function, probe.lab.survey.unknowns.values())
        return replace(evidence, unmodelled=tuple(function.atom for function in functions))

    def _had_models(self, suspect: Suspect | None) -> bool:
        return suspect.is_model if suspect else self.probe.solver.requirements.may_be_met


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


def with_identities(claim: Claim) -> Claim:
    """Authors seldom say that an equation between functions is an identity."""
    return replace(claim, premises=tuple(map(_as_identity, claim.premises)))


def _examine(claim: Claim, effort: Effort, tame: bool) -> Evidence:
    evidence = _Examination(claim, effort, tame).run()
    if effort is not Effort.SEARCH or not evidence.counterexample:
        return evidence
    if (general := with_identities(claim)) == claim:
        return evidence
    stricter = _Examination(general, effort, tame).run()
    if stricter.counterexample or not stricter.has_model:
        return stricter if stricter.counterexample else evidence
    reason = "the claim fails only if a premise about a function holds at one argument and not at all"
    return replace(
        evidence, counterexample=None, reason=reason, suspect=stricter.suspect, unmodelled=stricter.unmodelled
    )


@recalled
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
            for _ in (examination := _Examination(claim, effort, tame)).failures():
                return examination.probe
    except (DerivationsError, GiveUpError, NoValueError, *MISFITS):
        pass
    return None
