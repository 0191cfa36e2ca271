"""What checking one file came to, and which of its steps fail."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from derivations.decision import Verdict
from derivations.documents.page import MathSpan, Page
from derivations.documents.step import CheckedStep


@dataclass(frozen=True)
class CheckedFile:
    """A file with its steps, or with the `error` that kept it from being checked.

    A script sets its own standard: `failures` says, by id, why a step falls short of it, and `marks` names
    the steps that are `test-only` or an `erratum`.
    """

    path: Path
    page: Page | None = None
    steps: tuple[CheckedStep, ...] = ()
    error: str = ""
    failures: Mapping[str, str] = field(default_factory=dict)
    marks: Mapping[str, str] = field(default_factory=dict)

    def fails(self, step: CheckedStep, strict: bool = False) -> bool:
        if step.id in self.failures:
            return True
        if step.id in self.marks:
            return False
        if step.verdict is Verdict.PROVED:
            return strict and any(it.kind in ("sign", "convergence") for it in step.decision.conditions)
        return step.verdict is Verdict.REFUTED or (strict and step.verdict is not Verdict.GIVEN)

    @property
    def unchecked(self) -> list[MathSpan]:
        """The displays that gave no step, those under `no-check` among them."""
        return [span for span in self._without_step() if span.display]

    @property
    def context(self) -> list[MathSpan]:
        """The inline formulas that gave no step."""
        return [span for span in self._without_step() if not span.display]

    def _without_step(self) -> list[MathSpan]:
        checked = {step.span for step in self.steps}
        return [
            span for index, span in enumerate(self.page.spans if self.page else ()) if index not in checked
        ]
