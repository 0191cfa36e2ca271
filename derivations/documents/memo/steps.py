"""The findings of earlier checks of a page, each with what it rests on."""

import pickle
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, cast

from derivations.documents.context.agenda import Step
from derivations.documents.context.context import Context
from derivations.documents.context.finding import Finding
from derivations.documents.memo.questions import are_unchanged, packed_answers
from derivations.documents.memo.reads import Log, Read, answer, watching
from derivations.documents.memo.relocation import relocated
from derivations.documents.memo.trail import Entity, Summaries, Trail, UntraceableError
from derivations.documents.policy.judge import check_step
from derivations.documents.structure.chains import Chain
from derivations.terms.packing import values_from

# How many findings on steps with the same text are tried, so that a repetitive page takes linear time.
_MOST_TRIED = 4


class Entry(NamedTuple):
    """`finding` holds for a step with the `key`, if its `reads` give a trail with the `digest`.

    The reader must also give the same `answers`. It surely does if the chains that it was `asked` about still
    have the same `bases`.
    """

    key: str
    reads: tuple[Read, ...]
    digest: str
    lines: tuple[int, ...]
    asked: tuple[int, ...]
    bases: str
    answers: bytes
    finding: Finding


def packed_entries(entries: Iterable[Entry]) -> bytes:
    with suppress(RecursionError):
        return pickle.dumps(list(entries))
    return pickle.dumps([])


def unpacked_entries(data: bytes) -> list[Entry]:
    return list(values_from(data))


class Memo:
    """`check` gives what `check_step` does. It serves one check of one page, and `used` the next."""

    def __init__(self, earlier: Iterable[Entry] = ()) -> None:
        self.used: list[Entry] = []
        self._earlier: dict[str, list[Entry]] = {}
        self._summaries = Summaries()
        for entry in earlier:
            self._earlier.setdefault(entry.key, []).append(entry)

    @property
    def unused(self) -> list[Entry]:
        """A check that was broken off has yet to come to these."""
        return [entry for entries in self._earlier.values() for entry in entries]

    def check(self, step: Step, context: Context) -> Finding:
        key, entry = "", None
        with suppress(UntraceableError, RecursionError):
            key = f"{step.place} {self._summaries.content(step.turn.chain).text}"
            entry = self._recalled(key, step, context)
        if entry:
            self.used.append(entry)
            return entry.finding
        watched, log = watching(context)
        finding = check_step(step, watched)
        with suppress(UntraceableError, RecursionError, KeyError):
            if key and not finding.decision.timed_out:
                self.used.append(self._recorded(key, step, context, log, finding))
        return finding

    def _bases(self, trail: Trail, context: Context, asked: Iterable[int]) -> str:
        for number in asked:
            trail.add(context.readings.basis(cast(Chain, trail.entities[number])))
        return trail.digest()

    def _recorded(self, key: str, step: Step, context: Context, log: Log, finding: Finding) -> Entry:
        trail, reads = Trail(self._summaries, step), []
        for read in log.reads:
            path, question, about = read
            if not isinstance(about, Entity) or about in trail.numbers:
                reads.append((path, question, trail.stored(about)))
                trail.add(answer(context, read), path[-1])
            elif answer(context, read) not in (None, False):
                # What the step has made itself is in no table, here or in another context.
                raise UntraceableError(path[-1])
        chains = [step.turn.chain, *(chain for question, _ in log.answers for chain in question.chains)]
        asked, answers = (
            tuple(dict.fromkeys(map(trail.numbers.__getitem__, chains))),
            packed_answers(log.answers, trail.numbers),
        )
        digest, lines = trail.digest(), trail.lines
        return Entry(
            key, tuple(reads), digest, lines, asked, self._bases(trail, context, asked), answers, finding
        )

    def _recalled(self, key: str, step: Step, context: Context) -> Entry | None:
        candidates = self._earlier.get(key, [])
        for place, entry in enumerate(candidates[:_MOST_TRIED]):
            with suppress(LookupError, pickle.UnpicklingError):
                if renewed := self._renewed(entry, step, context):
                    del candidates[place]
                    return renewed
        return None

    def _renewed(self, entry: Entry, step: Step, context: Context) -> Entry | None:
        """The entry as it is today, if it still holds."""
        trail = Trail(self._summaries, step)
        for path, question, about in entry.reads:
            trail.add(answer(context, (path, question, trail.restored(about))), path[-1])
        if trail.digest() != entry.digest:
            return None
        lines, finding = trail.lines, entry.finding
        bases = self._bases(trail, context, entry.asked)
        if bases != entry.bases and not are_unchanged(entry.answers, context.readings, trail.entities):
            return None
        if lines != entry.lines:
            finding = relocated(finding, dict(zip(entry.lines, lines, strict=True)))
        return entry._replace(lines=lines, bases=bases, finding=finding)
