"""One test: find how the code wants to be called, try it on every case, and shrink the first failure."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from derivations.arrays.comparison import Comparison
from derivations.arrays.reference.interpreter import Program
from derivations.arrays.testing.batches import mixes_samples, written_for_batches
from derivations.arrays.testing.caller import PLAINLY, BuildsError, Caller, Manner, Outcome
from derivations.arrays.testing.inputs.cases import Cases
from derivations.arrays.testing.inputs.constants import constants_of
from derivations.arrays.testing.inputs.expectation import Case
from derivations.arrays.testing.inputs.points import Points
from derivations.arrays.testing.judge import Judge, Trial
from derivations.arrays.testing.question.libraries import NUMPY, Library, library
from derivations.arrays.testing.question.options import Options
from derivations.arrays.testing.question.parameters import name_of
from derivations.arrays.testing.question.precision import Precision, coarsest
from derivations.arrays.testing.question.specification import Specification
from derivations.arrays.testing.question.wiring import Wiring
from derivations.arrays.testing.report import agreement, failure
from derivations.arrays.testing.styles import Styles
from derivations.errors import DerivationsError, UnsupportedError
from derivations.terms.nodes import Sym

_SQUARE = np.array([[1.0, 0.5], [0.75, 1.0]])


class Experiment:
    def __init__(self, function: Any, specification: Specification, options: Options) -> None:
        self._function, self._specification, self._options = function, specification, options
        self._program = Program(specification.layout, specification.functions)
        self._sources: dict[tuple[Points, tuple[Any, ...]], tuple[Cases, list[Case]]] = {}
        self._attempts: list[str] = []
        is_factory = isinstance(options.step, str) and not hasattr(function, options.step)
        try:
            self._caller = self._found(isinstance(function, type) or is_factory)
        except BuildsError:
            self._caller = self._found(builds=True)

    def _source(self, caller: Caller) -> tuple[Cases, list[Case]]:
        """The cases for a caller, and a few of them to probe with."""
        if (key := (caller.points, tuple(caller.differentiated))) not in self._sources:
            cases = Cases(caller.points, caller.differentiated)
            self._sources[key] = cases, cases.probes()
        return self._sources[key]

    def _found(self, builds: bool) -> Caller:
        wiring = Wiring(self._function, self._specification, self._options, builds)
        if builds:
            wiring.connect(self._sample(Styles(wiring, self._program)))
        styles = Styles(wiring, self._program)
        caller, seen, package = self._working(styles, styles.libraries())
        if package and caller.library is NUMPY and self._options.arrays is None:
            other = self._working(styles, [library(package)])
            caller, seen, _ = other if other[1] else (caller, seen, package)
        if self._options.stable:
            seen = {precision for precision in seen if not precision.is_half}
        if (coarser := coarsest(caller.dtype, *seen)) is caller.dtype:
            return caller
        return self._working(styles, [caller.library], coarser)[0]

    def _sample(self, styles: Styles) -> Any:
        """An object that the class or the factory makes."""
        errors = []
        for caller in styles.callers(styles.libraries()):
            for case in self._source(caller)[1]:
                try:
                    return caller.built(case)
                except Exception as error:
                    errors.append(f"{type(error).__name__}: {error}")
        raise DerivationsError(
            f"{name_of(self._function)} cannot be built; a premise may be missing: {errors[0]}"
        )

    def _working(
        self, styles: Styles, libraries: Sequence[Library], coarser: Precision | None = None
    ) -> tuple[Caller, set[Precision], str]:
        """The first caller with which the code runs, the precisions that it then shows, and its library."""
        scored = []
        for caller in styles.callers(libraries, coarser):
            seen, probes = set[Precision](), self._source(caller)[1]
            outcomes = []
            for case in probes:
                with caller.library.watching(seen):
                    outcomes.append(caller.run(case))
            ran = [(case, it) for case, it in zip(probes, outcomes, strict=True) if it.error is None]
            fits = [it for case, it in ran if _fits(case, it)]
            seen.update(precision for _, outcome in ran for precision in outcome.precisions)
            found = caller, seen, ran[0][1].package if ran else ""
            if len(fits) == len(probes):
                return found
            scored.append(((len(fits), len(ran)), found))
            if not ran and not any(caller.library.name in attempt for attempt in self._attempts):
                self._attempts.append(f"arrays of {caller.library.name} give {outcomes[0].error!r}")
        best = max(scored, key=lambda it: it[0])
        self._attempts = [it for it in self._attempts if best[1][0].library.name not in it] * (not best[0][1])
        return best[1]

    def takes_matrices(self, letters: Collection[Sym]) -> bool:
        """Whether the function takes square matrices for these numbers, and does not go entry by entry."""
        caller, case = self._caller, self._source(self._caller)[1][0]
        if caller.points.leading:
            is_asked = self._options.batch or self._options.reduction or self._specification.recurrence
            if is_asked or _fits(case, caller.run(case)):
                return False
            caller = replace(caller, points=caller.points.with_batch([]), differentiated=[])
            case = self._source(caller)[1][0]
        names = {it.name for it in caller.points.wiring.given if it.symbol in letters}
        filled = {name: value * _SQUARE if name in names else value for name, value in case.arguments.items()}
        whole, corner = (caller.run(it).results.get((0, 0)) for it in (replace(case, arguments=filled), case))
        if whole is None or whole.dtype.kind != "f":
            return False
        if corner is None:
            return True
        is_square = whole.shape == _SQUARE.shape and corner.shape == () and corner.dtype.kind == "f"
        return is_square and not np.allclose(whole[0, 0], corner, rtol=1e-2, equal_nan=True)

    def run(self) -> Comparison:
        caller, (source, probes) = self._caller, self._source(self._caller)
        cases = source.all(constants_of(self._function), caller.library.most_shapes)
        judge = Judge(caller, cases)
        if not (cases := list(filter(judge.is_representable, cases))):
            raise UnsupportedError(f"no value of the formula fits into {caller.points.precision.name}")
        again = product(filter(judge.is_representable, probes), _other_manners(caller))
        trials = []
        for case, manner in (*((it, PLAINLY) for it in cases), *again):
            trials.append(trial := judge.trial(case, manner))
            if trial.fault and not trial.is_of_gradient:
                break
        if faults := [trial for trial in trials if trial.fault]:
            # A wrong value says more than the wrong gradient that goes with it.
            trial = min(faults, key=lambda it: (it.case.point.is_extreme, it.is_of_gradient))
            return self._failure(caller, judge, trial, len(cases), self._attempts)
        return self._mixing_samples(len(cases)) or agreement(caller, trials[: len(cases)])

    def _mixing_samples(self, count: int) -> Comparison | None:
        """The failure of code that is written for batches, where the test asks for none."""
        points = self._caller.points
        if points.leading or not (batched := written_for_batches(points.wiring)):
            return None
        caller = replace(self._caller, points=points.with_batch([batched]), differentiated=[])
        try:
            probes = self._source(caller)[1]
        except UnsupportedError:
            return None
        judge = Judge(caller, probes)
        for trial in map(judge.trial, filter(judge.is_representable, probes)):
            if mixes_samples(caller, trial, batched):
                note = "the code seems written for batches; batch=False tests one sample only"
                return self._failure(caller, judge, trial, count, [note])
        return None

    def _failure(
        self, caller: Caller, judge: Judge, trial: Trial, count: int, notes: Sequence[str]
    ) -> Comparison:
        source = self._source(caller)[0]
        shrunk = judge.trial(source.smallest(trial.case, partial(judge.fails_like, trial)), trial.manner)
        return failure(caller, shrunk if shrunk.fault else trial, count, source.origins, notes)


def _fits(case: Case, outcome: Outcome) -> bool:
    return outcome.error is None and outcome.results[0, 0].size == case.expected[0, 0].value.size


def _other_manners(caller: Caller) -> Iterator[Manner]:
    """For state that one call leaves behind, and for a backward pass that is not linear."""
    if not caller.points.wiring.is_stepped:
        yield Manner(repeats=2)
    if caller.differentiated and not caller.points.precision.is_half:
        yield from (Manner(gain=2.0**16), Manner(gain=2.0**-16))
