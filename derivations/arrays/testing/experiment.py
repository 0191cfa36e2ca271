"""One test: find how the code wants to be called, try it on every case, and shrink the first failure."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from derivations.arrays.comparison import Comparison
from derivations.arrays.reference.interpreter import Program
from derivations.arrays.testing.caller import BuildsError, Caller
from derivations.arrays.testing.inputs.cases import Cases
from derivations.arrays.testing.inputs.constants import constants_of
from derivations.arrays.testing.inputs.expectation import Case
from derivations.arrays.testing.inputs.points import Points
from derivations.arrays.testing.judge import Judge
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
            fits = [it for case, it in ran if it.results[0, 0].size == case.expected[0, 0].value.size]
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
            return False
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
        # The probes are called twice, which shows state that one call leaves behind for the next.
        twice = [
            (it, 2) for it in probes if judge.is_representable(it) and not caller.points.wiring.is_stepped
        ]
        trials, faults = [], []
        for case, repeats in (*((it, 1) for it in cases), *twice):
            trials.append(trial := judge.trial(case, repeats))
            if trial.fault:
                faults.append((trial, repeats))
                if not trial.is_of_gradient:
                    break
        if not faults:
            return agreement(caller, trials[: len(cases)])
        # A wrong value says more than the wrong gradient that goes with it.
        trial, repeats = min(faults, key=lambda it: (it[0].case.point.is_extreme, it[0].is_of_gradient))
        again = judge.trial(source.smallest(trial.case, partial(judge.fails_like, trial, repeats)), repeats)
        notes = [*self._attempts, *["this shows on the second of two equal calls"] * (repeats > 1)]
        return failure(caller, again if again.fault else trial, len(cases), source.origins, notes)
