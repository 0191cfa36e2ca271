"""The lines of a `Derivation` as tests. Nothing is proved until a test runs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from derivations.pytest_plugin.item import StepItem
from derivations.scripts.derivation import Derivation, Line


class DerivationCollector(pytest.Collector):
    def __init__(self, *, derivation: Derivation, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.derivation = derivation

    def collect(self) -> Iterator[StepItem]:
        if not self.derivation.checks:
            raise self.CollectError(f"the Derivation `{self.name}` has no step to check")
        for line in self.derivation.checks:
            yield LineItem.from_parent(self, name=line.id, written=line)

    def reportinfo(self) -> tuple[Path, int, str]:
        """pytest orders the tests of a module by this."""
        return Path(self.derivation.path), self.derivation.lineno - 1, self.name


class LineItem(StepItem):
    def __init__(self, *, written: Line, **keywords: Any) -> None:
        super().__init__(failure=self._failure, source=Path(written.path), line=written.lineno, **keywords)
        self.written = written

    def _failure(self) -> str:
        if self.written.result is not None:
            self.record(self.written.result.found)
        return self.written.strict_failure if self.config.option.derivations_strict else self.written.failure
