"""The many steps of a book that are neither errors nor proved outright, summed up by cause."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from derivations.decision import CONDITIONAL
from derivations.documents.step import CheckedStep
from derivations.report.causes import Cause, cause_of, undefined_commands
from derivations.report.summary import counted
from derivations.runner.outcome import CheckedFile
from derivations.wording import printable

Steps = Sequence[tuple[CheckedFile, CheckedStep]]
Place = Callable[[CheckedFile, CheckedStep], str]

_MOST_PREMISES, _MOST_COMMANDS, _MOST_ROOTS = 3, 6, 3


def _premises(steps: Steps, place: Place) -> Iterator[str]:
    """A letter means one thing on one page, so a premise is counted there."""
    closed = defaultdict(list)
    for file, step in steps:
        closed[file.path, step.assume].append((file, step))
    for own in sorted(closed.values(), key=len, reverse=True)[:_MOST_PREMISES]:
        premises = " and ".join(f"`{printable(premise)}`" for premise in own[0][1].assume)
        yield f"{premises} closes {counted(len(own), 'step')}, from {place(*own[0])}"


def _commands(steps: Steps) -> str:
    counts = Counter(command for _, step in steps for command in undefined_commands(step))
    return ", ".join(f"{command} in {count}" for command, count in counts.most_common(_MOST_COMMANDS))


def _roots(steps: Steps, place: Place) -> Iterator[str]:
    """The undecided steps that the most proofs rest on."""
    counts = Counter((file.path, step.cell, name) for file, step in steps for name in step.decision.rests_on)
    named = {(file.path, step.cell, f"line {step.line}"): (file, step) for file, step in steps}
    roots = [(named[key], count) for key, count in counts.most_common() if key in named and count > 1]
    return (f"{count} rest on {place(*root)}" for root, count in roots[:_MOST_ROOTS])


def digest(steps: Steps, place: Place) -> Iterator[str]:
    by_cause = defaultdict(list)
    for file, step in steps:
        if cause := cause_of(step):
            by_cause[cause].append((file, step))
    if by_cause:
        yield f"Not decided: {counted(sum(map(len, by_cause.values())), 'step')}."
    for cause, own in sorted(by_cause.items(), key=lambda item: -len(item[1])):
        yield f"{len(own):7}  {cause.words}, as at {place(*own[0])}"
        more = [_commands(own)] if cause is Cause.COMMAND else []
        more += _premises(own, place) if cause is Cause.OFFERED else ()
        yield from (f"{'':11}{line}" for line in (*more, f"help: {cause.action}"))
    if conditional := sum(step.decision.status == CONDITIONAL for _, step in steps):
        yield f"Proved under a condition or from an undecided step: {counted(conditional, 'step')}."
        yield from (f"{'':11}{line}" for line in _roots(steps, place))
    yield "--verbose lists each step, as does the report on a short file."
