"""The steps of a document as tests. Finding the steps means judging them, so that happens at collection."""

import os
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import pytest

from derivations.decision import Verdict
from derivations.documents.sources.page import Page
from derivations.documents.step import CheckedStep
from derivations.errors import DerivationsError
from derivations.pytest_plugin.item import StepItem
from derivations.report.text import explain, headline
from derivations.runner.discovery import read_paths
from derivations.runner.outcome import CheckedFile
from derivations.runner.run import check_pages
from derivations.wording import printable


class _Plan:
    """The files of `derivations check` on pytest's arguments, by their absolute paths.

    `waiting` are those that are yet to be collected. A file that is named only in a test's id is not.
    """

    def __init__(self, config: pytest.Config) -> None:
        whole = _read(config, [argument for argument in config.args if "::" not in argument])
        self.files = _read(config, [it.partition("::")[0] for it in config.args if "::" in it]) | whole
        self.waiting = dict.fromkeys(whole)
        self.has_steps = False


_PLAN = pytest.StashKey[_Plan]()


def _plan(config: pytest.Config) -> _Plan:
    if _PLAN not in config.stash:
        config.stash[_PLAN] = _Plan(config)
    return config.stash[_PLAN]


def _read(config: pytest.Config, arguments: list[str]) -> dict[Path, Page | CheckedFile]:
    paths = [Path(os.path.relpath(config.invocation_params.dir / argument)) for argument in arguments]
    try:
        found = read_paths([path for path in paths if os.path.exists(path)])
    except DerivationsError as error:
        raise pytest.UsageError(printable(error)) from None
    return {Path(os.path.abspath(it.path)): it for it in found if not isinstance(it, Path)}


def with_document(
    others: list[pytest.Collector], path: Path, parent: pytest.Collector
) -> list[pytest.Collector]:
    """The collectors of a file: those of other plugins, and ours if `check` would read it."""
    if path not in _plan(parent.config).files:
        return others
    # pytest takes any text file that is named for a doctest, and stops the run if it is not UTF-8.
    if not any(map(path.match, parent.config.getoption("doctestglob", None) or ["test*.txt"])):
        others = [other for other in others if type(other).__name__ != "DoctestTextfile"]
    return [*others, Document.from_parent(parent, path=path)]


def unvisited_steps(session: pytest.Session) -> Iterator[pytest.Item]:
    """The steps of files that pytest's own walk does not reach: included ones, and those in `build`."""
    for path in list(_plan(session.config).waiting):
        if not any(_is_ignored(it, session) for it in (path, *path.parents)):
            yield from session.genitems(Document.from_parent(session, path=path))


def _is_ignored(path: Path, session: pytest.Session) -> bool:
    """By the user's wish, as with `--ignore`. The folders that pytest skips by name are searched."""
    config = session.config
    if session.isinitpath(path, with_parents=True):
        return False
    if any(fnmatch(path.name, pattern) for pattern in config.getini("norecursedirs")):
        named = config.getoption("ignore") or []
        return str(path) in map(os.path.abspath, named)
    return bool(session.gethookproxy(path.parent).pytest_ignore_collect(collection_path=path, config=config))


def demand_a_step(session: pytest.Session, items: list[pytest.Item]) -> list[pytest.Item]:
    """A failing test if the run has no step. One that is given is a step, though it is no test."""
    if _plan(session.config).has_steps or any(isinstance(item, StepItem) for item in items):
        return []
    name, failure = "derivations-strict", partial(str, "Nothing was checked: no steps were found.")
    return [
        StepItem.from_parent(session, name=name, nodeid=name, failure=failure, source=session.path, line=1)
    ]


class Document(pytest.File):
    def collect(self) -> Iterator[StepItem]:
        plan = _plan(self.config)
        plan.waiting.pop(self.path, None)
        found = plan.files[self.path]
        file = check_pages([found], jobs=1)[0] if isinstance(found, Page) else found
        plan.has_steps |= bool(file.steps)
        # An error at collection would stop the whole run, and the other files can still be checked.
        if file.error or file.left_out:
            failure = partial(printable, file.error)
            item = StepItem.from_parent(self, name="read", failure=failure, source=self.path, line=1)
            if file.left_out:
                item.add_marker(pytest.mark.skip(reason=printable(file.omissions[0].message)))
            yield item
        for step in file.steps:
            if step.verdict is not Verdict.GIVEN:
                yield self._item(file, step)

    def _item(self, file: CheckedFile, step: CheckedStep) -> StepItem:
        fails = file.fails(step, self.config.option.derivations_strict)
        failure = partial(explain, file, step) if fails else lambda: ""
        item = StepItem.from_parent(
            self, name=printable(step.id), failure=failure, source=self.path, line=step.line
        )
        item.record(step.decision)
        if not fails and step.verdict is not Verdict.PROVED:
            item.add_marker(pytest.mark.skip(reason=headline(step)))
        return item
