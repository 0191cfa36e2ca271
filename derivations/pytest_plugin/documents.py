"""The steps of a document as tests. Finding the steps means judging them, so that happens at collection."""

from collections.abc import Iterator
from functools import partial
from os.path import relpath
from pathlib import Path

import pytest

from derivations.decision import Verdict
from derivations.documents.sources.library import is_document
from derivations.documents.sources.settings import settings_for
from derivations.documents.step import CheckedStep
from derivations.errors import DerivationsError
from derivations.pytest_plugin.item import StepItem
from derivations.report.text import explain, headline
from derivations.runner.outcome import CheckedFile
from derivations.runner.run import check_paths

_HAS_STEPS = pytest.StashKey[bool]()


def with_document(
    others: list[pytest.Collector], path: Path, parent: pytest.Collector
) -> list[pytest.Collector]:
    """The collectors of a file: those of other plugins, and ours if it is a document."""
    if not is_document(path):
        return others
    # pytest takes any text file that is named for a doctest, and stops the run if it is not UTF-8.
    if not any(map(path.match, parent.config.getoption("doctestglob", None) or ["test*.txt"])):
        others = [other for other in others if type(other).__name__ != "DoctestTextfile"]
    return [*others, Document.from_parent(parent, path=path)]


def demand_a_step(session: pytest.Session, items: list[pytest.Item]) -> list[pytest.Item]:
    """A failing test if the run has no step. One that is given is a step, though it is no test."""
    if session.stash.get(_HAS_STEPS, False) or any(isinstance(item, StepItem) for item in items):
        return []
    failure = partial(str, "Nothing was checked: no steps were found.")
    name = "derivations-strict"
    return [
        StepItem.from_parent(session, name=name, nodeid=name, failure=failure, source=session.path, line=1)
    ]


class Document(pytest.File):
    def collect(self) -> Iterator[StepItem]:
        try:
            file = self._checked()
        except DerivationsError as error:
            file = CheckedFile(self.path, error=str(error))
        # An error at collection would stop the whole run, and the other files can still be checked.
        if file.error:
            yield StepItem.from_parent(
                self, name="read", failure=lambda: file.error, source=self.path, line=1
            )
        for step in file.steps:
            self.session.stash[_HAS_STEPS] = True
            if step.verdict is not Verdict.GIVEN:
                yield self._item(file, step)

    def _checked(self) -> CheckedFile:
        if not self.session.isinitpath(self.path) and settings_for(self.path.parent).excludes(self.path):
            return CheckedFile(self.path)
        return check_paths([Path(relpath(self.path))], jobs=1)[0]

    def _item(self, file: CheckedFile, step: CheckedStep) -> StepItem:
        fails = file.fails(step, self.config.option.derivations_strict)
        failure = partial(explain, file, step) if fails else lambda: ""
        item = StepItem.from_parent(self, name=step.id, failure=failure, source=self.path, line=step.line)
        item.record(step.decision)
        if not fails and step.verdict is not Verdict.PROVED:
            item.add_marker(pytest.mark.skip(reason=headline(step)))
        return item
