"""The lines of a `Derivation` as tests. Nothing is proved until a test runs."""

from collections.abc import Iterator
from functools import partial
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
            failure = partial(_failure, line)
            yield StepItem.from_parent(
                self, name=line.id, failure=failure, source=Path(line.path), line=line.lineno
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        """pytest orders the tests of a module by this."""
        return Path(self.derivation.path), self.derivation.lineno - 1, self.name


def _failure(line: Line) -> str:
    return line.failure
