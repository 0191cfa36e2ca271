"""What checking one file came to, and which of its steps fail."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from derivations.decision import Verdict
from derivations.documents.sources.page import MathSpan, Omission, Page
from derivations.documents.step import CheckedStep


@dataclass(frozen=True)
class Standing:
    """How a file compares with its baseline.

    By id, the `known` steps are no worse than recorded, and the `lost` ones were proved and are not now.
    `stale` has a message for each recorded error that is gone.
    """

    known: frozenset[str] = frozenset()
    lost: frozenset[str] = frozenset()
    stale: tuple[str, ...] = ()


@dataclass(frozen=True)
class CheckedFile:
    """A file with its steps, or with the `error` that kept it from being checked.

    `left_out` says why a file that was only met in a folder is taken for no part of the book.

    A script sets its own standard: `failures` says, by id, why a step falls short of it, and `marks` names
    the steps that are `test-only` or an `erratum`.
    """

    path: Path
    page: Page | None = None
    steps: tuple[CheckedStep, ...] = ()
    error: str = ""
    failures: Mapping[str, str] = field(default_factory=dict)
    marks: Mapping[str, str] = field(default_factory=dict)
    left_out: str = ""
    standing: Standing = Standing()

    def fails(self, step: CheckedStep, strict: bool = False) -> bool:
        is_new = step.id not in self.standing.known
        return step.id in self.standing.lost or (is_new and self.falls_short(step, strict))

    def is_excused(self, step: CheckedStep, strict: bool = False) -> bool:
        """Whether the step would fail but for the baseline."""
        return self.falls_short(step, strict) and not self.fails(step, strict)

    def falls_short(self, step: CheckedStep, strict: bool = False) -> bool:
        if step.id in self.failures:
            return True
        if step.id in self.marks:
            return False
        if strict:
            return not step.decision.outright and step.verdict is not Verdict.GIVEN
        return step.verdict is Verdict.REFUTED

    @property
    def omissions(self) -> tuple[Omission, ...]:
        if self.left_out:
            return (Omission(f"left out: it {self.left_out}", line=0),)
        return self.page.omissions if self.page else ()

    @property
    def without_step(self) -> list[MathSpan]:
        checked = {step.span for step in self.steps}
        spans = self.page.spans if self.page else ()
        return [span for index, span in enumerate(spans) if index not in checked]

    @property
    def unchecked(self) -> list[MathSpan]:
        """The displays that gave no step, and the formulas under `no-check`."""
        return [span for span in self.without_step if span.display or span.no_check]
