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
from derivations.runner.baseline import against_baselines
from derivations.runner.discovery import read_paths
from derivations.runner.outcome import CheckedFile
from derivations.runner.run import check_pages
from derivations.wording import printable


class _Plan:
    """The files of `derivations check` on pytest's arguments, by their absolute paths.

    `waiting` are those that are yet to be collected. A file that is named only in a test's id is not.
    """

    def __init__(self, config: pytest.Config) -> None:
        whole = _read(_paths(config, [argument for argument in config.args if "::" not in argument]))
        self.files = _read(_paths(config, [argument for argument in config.args if "::" in argument])) | whole
        self.waiting = dict.fromkeys(whole)
        self.has_steps = False
        self._checked: dict[Path, CheckedFile] | None = None

    def checked(self, path: Path, session: pytest.Session) -> CheckedFile:
        """All the files are checked when the first is wanted, so that they share the workers."""
        if self._checked is None:
            wanted = [it for it in self.files if it not in self.waiting or not _is_left_out(it, session)]
            self._checked = self._check(wanted, session.config)
        if path not in self._checked:
            self._checked |= self._check([path], session.config)
        return self._checked[path]

    def _check(self, paths: list[Path], config: pytest.Config) -> dict[Path, CheckedFile]:
        found = [self.files[path] for path in paths]
        # Each worker of xdist collects, and has one core for it.
        jobs = 1 if hasattr(config, "workerinput") else None
        pages = iter(check_pages([it for it in found if isinstance(it, Page)], jobs))
        files = [next(pages) if isinstance(it, Page) else it for it in found]
        try:
            files = against_baselines(files, config.option.derivations_baseline, _paths(config, config.args))
        except DerivationsError as error:
            pytest.exit(printable(error), pytest.ExitCode.USAGE_ERROR)
        checked = {Path(os.path.abspath(file.path)): file for file in files}
        # A file that was deleted may still have entries in the baseline.
        self.waiting |= dict.fromkeys(path for path in checked if path not in self.files)
        return checked


_PLAN = pytest.StashKey[_Plan]()


def _plan(config: pytest.Config) -> _Plan:
    if _PLAN not in config.stash:
        config.stash[_PLAN] = _Plan(config)
    return config.stash[_PLAN]


def _paths(config: pytest.Config, arguments: list[str]) -> list[Path]:
    paths = (config.invocation_params.dir / argument.partition("::")[0] for argument in arguments)
    return [Path(os.path.relpath(path)) for path in paths if os.path.exists(path)]


def _read(paths: list[Path]) -> dict[Path, Page | CheckedFile]:
    try:
        found = read_paths(paths)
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
    waiting = _plan(session.config).waiting
    while waiting:
        del waiting[path := next(iter(waiting))]
        if not _is_left_out(path, session):
            yield from session.genitems(Document.from_parent(session, path=path))


def _is_left_out(path: Path, session: pytest.Session) -> bool:
    return any(_is_ignored(it, session) for it in (path, *path.parents))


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
        file = plan.checked(self.path, self.session)
        plan.has_steps |= bool(file.steps)
        # An error at collection would stop the whole run, and the other files can still be checked.
        if file.error or file.left_out:
            failure = partial(printable, file.error)
            item = StepItem.from_parent(self, name="read", failure=failure, source=self.path, line=1)
            if file.left_out:
                item.add_marker(pytest.mark.skip(reason=printable(file.omissions[0].message)))
            yield item
        if stale := file.standing.stale:
            failure = partial("\n".join, list(map(printable, stale)))
            yield StepItem.from_parent(self, name="baseline", failure=failure, source=self.path, line=1)
        for step in file.steps:
            if step.verdict is not Verdict.GIVEN or file.fails(step):
                yield self._item(file, step)

    def _item(self, file: CheckedFile, step: CheckedStep) -> StepItem:
        strict = self.config.option.derivations_strict
        is_excused = file.is_excused(step, strict)
        fails = is_excused or file.fails(step, strict)
        failure = partial(explain, file, step) if fails else lambda: ""
        item = StepItem.from_parent(
            self, name=printable(step.id), failure=failure, source=self.path, line=step.line
        )
        item.record(step.decision)
        if is_excused:
            item.add_marker(pytest.mark.xfail(reason="known from the baseline"))
        if not fails and step.verdict is not Verdict.PROVED:
            item.add_marker(pytest.mark.skip(reason=headline(step)))
        return item
