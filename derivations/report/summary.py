"""The counts of a run, and its exit status."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from derivations.decision import CONDITIONAL, Verdict
from derivations.documents.sources.page import Omission
from derivations.documents.step import CheckedStep
from derivations.runner.outcome import CheckedFile


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def verdict_counts(counts: Counter[str]) -> str:
    """From counts by status: every verdict, even if no step has it, and then whatever else was counted."""
    words = {name: f"{counts[name]} {name}" for name in [*Verdict, *counts] if name != CONDITIONAL}
    if conditional := counts[CONDITIONAL]:
        outright = counts[Verdict.PROVED]
        kinds = f"{outright} outright, {conditional} conditional"
        words[Verdict.PROVED] = f"{outright + conditional} proved ({kinds})"
    return ", ".join(words.values())


def left_out(file: CheckedFile) -> list[Omission]:
    """Each display of a file that gave no step, and why."""
    reasons = {True: "marked no-check", False: "no step was found in it"}
    return [Omission(reasons[span.no_check], span.line, span.cell) for span in file.unchecked]


@dataclass(frozen=True)
class Run:
    files: Sequence[CheckedFile]
    strict: bool = False

    @cached_property
    def steps(self) -> list[tuple[CheckedFile, CheckedStep]]:
        return [(file, step) for file in self.files for step in file.steps]

    @cached_property
    def failures(self) -> list[tuple[CheckedFile, CheckedStep]]:
        """The steps that fail, refutations first."""
        failures = [(file, step) for file, step in self.steps if file.fails(step, self.strict)]
        return sorted(failures, key=lambda failure: failure[1].verdict is not Verdict.REFUTED)

    @cached_property
    def statuses(self) -> Counter[str]:
        return Counter(step.decision.status for _, step in self.steps)

    @property
    def checked_nothing(self) -> bool:
        """What is taken as given is not checked."""
        return all(step.verdict is Verdict.GIVEN for _, step in self.steps)

    @cached_property
    def counts(self) -> dict[str, int]:
        pages = [file.page for file in self.files if file.page]
        verdicts = Counter(step.verdict for _, step in self.steps)
        return {
            "files": len(pages),
            "unreadable": sum(bool(file.error) for file in self.files),
            "left_out": sum(bool(file.left_out) for file in self.files),
            "steps": len(self.steps),
            **{str(verdict): verdicts[verdict] for verdict in Verdict},
            "outright": self.statuses[Verdict.PROVED],
            "conditional": self.statuses[CONDITIONAL],
            "failed": len(self.failures),
            "in_baseline": sum(file.is_excused(step, self.strict) for file, step in self.steps),
            "stale": sum(len(file.standing.stale) for file in self.files),
            "no_check": sum(span.no_check for page in pages for span in page.spans),
            "unchecked_displays": sum(not span.no_check for file in self.files for span in file.unchecked),
            "inline_context": sum(len(file.without_step) - len(file.unchecked) for file in self.files),
            "not_read": sum(len(page.omissions) for page in pages),
        }

    @property
    def status(self) -> int:
        if self.counts["unreadable"]:
            return 2
        return int(bool(self.failures or self.counts["stale"]) or (self.strict and not self.steps))

    def summary(self) -> list[str]:
        counts = self.counts
        files = counted(counts["files"], "file")
        lines = [f"{counted(counts['steps'], 'step')} in {files}: {verdict_counts(self.statuses)}."]
        if self.checked_nothing:
            cause = (
                "every step is a definition or a premise" if self.steps else f"no steps were found in {files}"
            )
            lines = [*(lines if self.steps else []), f"Nothing was checked: {cause}."]
        if excused := counts["in_baseline"]:
            lines.append(f"Known from the baseline, and so no failure: {counted(excused, 'step')}.")
        unchecked = [
            f"{counted(counts[key], noun)} {why}"
            for key, noun, why in (
                ("unchecked_displays", "display", "without a step"),
                ("inline_context", "inline formula", "read as context"),
                ("no_check", "formula", "under no-check"),
                ("not_read", "passage", "not read"),
                ("left_out", "file", "left out"),
                ("unreadable", "file", "with an error"),
            )
            if counts[key]
        ]
        return lines + ([f"Seen and not checked: {', '.join(unchecked)}."] if unchecked else [])
