"""One step as a pytest item."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from derivations.decision import CONDITIONAL, Decision
from derivations.wording import conditional_verdict


class StepItem(pytest.Item):
    """`failure` gives the explanation of why the step fails, or nothing. `line` counts from 1."""

    def __init__(self, *, failure: Callable[[], str], source: Path, line: int, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.failure, self.source, self.line = failure, source, line
        self.add_marker("derivations")
        # Some plugins, such as pytest-lsp, fail a test that lacks this.
        self.funcargs: dict[str, object] = {}

    def record(self, decision: Decision) -> None:
        """Properties reach JUnit's XML, and the main process of xdist."""
        self.user_properties += [("verdict", str(decision.verdict)), ("outright", decision.outright)]
        if decision.conditions or decision.status == CONDITIONAL:
            self.user_properties.append(("conditions", conditional_verdict(decision)))

    def runtest(self) -> None:
        if explanation := self.failure():
            pytest.fail(explanation, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.source, self.line - 1, f"{self.parent.name if self.parent else ''} {self.name}"
