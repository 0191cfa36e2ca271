"""Trials as a `Comparison`: a call to paste, both results, and what may explain the gap."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from derivations.arrays.comparison import Comparison
from derivations.arrays.testing.caller import Caller
from derivations.arrays.testing.inputs.expectation import weights
from derivations.arrays.testing.inputs.plan import LARGE, STEPS
from derivations.arrays.testing.judge import Trial
from derivations.arrays.testing.question.parameters import name_of
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols

_MOST_SHOWN = 40


def _shown(array: np.ndarray, at: tuple[int, ...]) -> str:
    if array.size <= _MOST_SHOWN:
        return str(array.tolist())
    if len(at) == array.ndim:
        return f"{array[at]} at {list(at)}"
    return f"an array of the shape {array.shape}"


def _case(caller: Caller, trial: Trial) -> tuple[str, str, str]:
    error, result = trial.outcome.error, trial.outcome.results.get(trial.key)
    got = f"{type(error).__name__}: {error}" if error else _shown(np.asarray(result), trial.at)
    return caller.call(trial.case), got, _shown(trial.case.expected[trial.key].value, trial.at)


def _sizes(trials: Sequence[Trial]) -> str:
    ends = {
        name: [end(it.case.point.sizes[name] for it in trials) for end in (min, max)]
        for name in trials[0].case.point.sizes
    }
    return ", ".join(f"{name} = {low}{f' to {high}' * (low < high)}" for name, (low, high) in ends.items())


def agreement(caller: Caller, trials: Sequence[Trial]) -> Comparison:
    def dullness(trial: Trial) -> tuple[bool, int]:
        """For show: a case that is small, but not trivial."""
        arrays = trial.case.arguments.values()
        is_short = all((it * 4 == np.rint(it * 4)).all() for it in arrays)
        return not (trial.case.expected[0, 0].value.any() and is_short), abs(
            sum(it.size - 3 for it in arrays)
        )

    shown = min(trials, key=dullness)._replace(key=(0, 0))
    return Comparison(len(trials), max(it.error for it in trials), _sizes(trials), *_case(caller, shown))


def failure(
    caller: Caller, trial: Trial, count: int, labels: Collection[str], notes: Sequence[str]
) -> Comparison:
    wiring, (step, which) = caller.points.wiring, trial.key
    subject, sizes = name_of(wiring.function), _sizes([trial])
    if isinstance(which, str):
        names = {
            quantity.name: it.name
            for it in wiring.parameters
            for quantity in it.quantities
            if it.bundle is quantity
        }
        names |= {quantity.name: name for name, quantity in wiring.attributes.items()}
        subject = f"the gradient of {subject} by {names.get(which, which)}"
    elif not (trial.outcome.error or trial.fault.startswith("changes")) and (
        label := wiring.specification.outputs[which].label
    ):
        subject = f"{label} of {subject}"
    when = f" in step {step + 1}" if STEPS in caller.points.leading and not trial.outcome.error else ""
    message = f"{subject} {trial.fault}{when}" + (f" at {sizes}" if sizes else "")
    return Comparison(
        count, trial.error, sizes, *_case(caller, trial), message, (*_notes(caller, trial, labels), *notes)
    )


def _notes(caller: Caller, trial: Trial, labels: Collection[str]) -> Iterator[str]:
    points, wiring = caller.points, caller.points.wiring
    layout, given = points.layout, wiring.given
    yield from layout.notes(given)
    yield from (f"{it.name} holds labels that count from 0" for it in given if it.name in labels and it.axes)
    if batched := [it.name for it in given if any(points.varies(it)[: len(points.batch)])]:
        yield f"the batch comes first in {', '.join(batched)}"
    if wiring.is_stepped and (sequences := [it.name for it in given if wiring.specification.is_sequence(it)]):
        yield f"each step takes its own entry of {', '.join(sequences)}, along axis {len(points.batch)}"
    if isinstance(trial.key[1], str):
        gain = trial.manner.gain
        first = gain * weights(0, trial.case.expected[0, 0].value.shape)
        scaled = f" and divided by {gain:g}" * (gain != 1)
        yield f"the gradient is that of the result times {_shown(np.asarray(first), ())}, summed{scaled}"
    if trial.manner.repeats > 1:
        yield "this shows on the second of two equal calls"
    if trial.fault.startswith("returns the shape"):
        told = {it.symbol for it in given}.union(*(free_symbols(axis) for it in given for axis in it.axes))
        for index in (index for index, span in points.open.items() if not free_symbols(span) <= told):
            yield f"no argument tells how far {latex(index)} runs; say so in assume"
    absent = [it for it in points.data if it not in given and it.name not in wiring.fixed]
    absent = [
        it for it in absent if not layout.is_integer(it.symbol) and not points.premises.repairs[it.name]
    ]
    if absent and not any(quantity.is_defined for quantity in given):
        names = ", ".join(it.name for it in absent)
        yield f"the formula also holds {names}, which the function does not take"
    if trial.fault.startswith("changes"):
        yield f"in_place={trial.outcome.changed!r} allows that"
    elif trial.outcome.error is not None:
        yield "if the function is not meant for such input, say so in assume"
    if trial.case.overflows or (
        any((abs(it) > LARGE).any() for it in trial.case.arguments.values() if it.size)
        and trial.case.point.is_extreme
    ):
        yield "this may be an overflow; extremes=False leaves out large inputs"
    elif trial.case.point.is_extreme and any(
        ((abs(it) < LARGE**-2) & (it != 0)).any() for it in trial.case.arguments.values()
    ):
        yield "this may be a guard against division by 0; extremes=False leaves out tiny inputs"
