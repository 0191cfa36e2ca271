"""The baseline: the verdicts of one day, against which a later run fails only on what is worse."""

import json
import os
import shlex
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from derivations.decision import CONDITIONAL, Verdict
from derivations.documents.sources.files import read_text
from derivations.documents.step import CheckedStep
from derivations.errors import DerivationsError
from derivations.runner.atomic import write_atomically
from derivations.runner.discovery import project_folder
from derivations.runner.outcome import CheckedFile, Standing
from derivations.runner.settings import SettingsFinder

VERSION = 1
_MAX_BYTES = 100_000_000
_RANKS = {"refuted": 0, "open": 1, "tested": 1, CONDITIONAL: 2, "proved": 3, "given": 3}


class Entry(NamedTuple):
    """A step as it is recorded. It has no line, so that it may move."""

    id: str
    status: str
    left: str
    right: str

    @property
    def stem(self) -> str:
        """The label, or the digest of the chain's first step."""
        return self.id.rpartition("#")[0] or self.id

    @property
    def place(self) -> int:
        count = self.id.rpartition("#")[2]
        return int(count) if "#" in self.id and count.isdecimal() else 1


def _entry(step: CheckedStep) -> Entry:
    return Entry(step.id, step.decision.status, *step.sides)


def _in_place(entry: Entry, side: str) -> Hashable:
    """An edit to the first step of a chain without a label changes its ids. A lone 0 identifies nothing."""
    return None if side.isdecimal() or entry.status == "refuted" else (entry.place, side)


# What makes two steps the same, the surest first. Equations get renumbered, and lines put in between.
_LIKENESSES: tuple[Callable[[Entry], Hashable], ...] = (
    lambda it: it,
    # A page may say the same twice with different verdicts, and the ids then only count the copies.
    lambda it: (it.status, it.left, it.right),
    lambda it: (it.id, it.left, it.right),
    lambda it: (it.left, it.right),
    lambda it: (it.stem, it.right),
    lambda it: it.id,
    lambda it: _in_place(it, it.left),
    lambda it: _in_place(it, it.right),
)


def _matches(recorded: Sequence[Entry], current: Sequence[Entry]) -> dict[str, Entry]:
    """For the id of each current step, what it was when the baseline was written."""
    found: dict[str, Entry] = {}
    for likeness in _LIKENESSES:
        taken, waiting = set(found.values()), defaultdict[Hashable, deque[Entry]](deque)
        for old in recorded:
            if old not in taken and (key := likeness(old)) is not None:
                waiting[key].append(old)
        for new in current:
            if new.id not in found and (alike := waiting.get(likeness(new))):
                found[new.id] = alike.popleft()
    return found


class Baseline:
    """`files` has the entries of each document, by its path from the baseline's own folder."""

    def __init__(self, path: Path, files: Mapping[str, Sequence[Entry]]) -> None:
        self.path, self.files = path, files

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        try:
            content = json.loads(read_text(path, _MAX_BYTES))
            if content["version"] != VERSION:
                raise DerivationsError(f"has version {content['version']}, and only {VERSION} is known")
            return cls(path, {name: list(map(_read_entry, its)) for name, its in content["files"].items()})
        except DerivationsError as error:
            raise DerivationsError(f"the baseline {path} {error}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise DerivationsError(f"{path} is not a baseline: {error}") from None

    def _name(self, file: CheckedFile) -> str:
        """A link counts as its target, since a run meets only one of the two."""
        return Path(os.path.relpath(file.path.resolve(), self.path.parent.resolve())).as_posix()

    def _is_gone(self, name: str) -> bool:
        return not os.path.exists(self.path.parent / name)

    def _stale(self, entries: Sequence[Entry], *checked: Path) -> tuple[str, ...]:
        update = _command(self.path, *checked)
        return tuple(
            f"the baseline lists an error that is gone, in the step from ${it.left}$ to ${it.right}$; "
            f"update it with: {update}"
            for it in entries
            if it.status == "refuted"
        )

    def applied(self, file: CheckedFile) -> CheckedFile:
        if not _is_recorded(file):
            return file
        recorded = self.files.get(self._name(file), ())
        before = _matches(recorded, list(map(_entry, file.steps)))
        pairs = [(before[step.id], step) for step in file.steps if step.id in before]
        known = (step.id for old, step in pairs if _RANKS[step.decision.status] >= _RANKS[old.status])
        was_proved = (step for old, step in pairs if old.status in ("proved", CONDITIONAL))
        lost = (step.id for step in was_proved if step.verdict is not Verdict.PROVED)
        unmended = {old for old, step in pairs if step.verdict is Verdict.REFUTED or step.decision.timed_out}
        stale = self._stale([old for old in recorded if old not in unmended], file.path)
        return replace(file, standing=Standing(frozenset(known), frozenset(lost), stale))

    def deleted(self, paths: Sequence[Path]) -> Iterator[CheckedFile]:
        """The files that have recorded errors, and exist no longer. They may have moved within `paths`."""
        for name, entries in self.files.items():
            if self._is_gone(name) and (stale := self._stale(entries, *paths)):
                yield CheckedFile(self.path.parent / name, standing=Standing(stale=stale))

    def write(self, checked: Sequence[CheckedFile]) -> None:
        """Record `checked`, and keep what is known of other files that still exist."""
        files = {name: entries for name, entries in self.files.items() if not self._is_gone(name)}
        files |= {self._name(file): list(map(_entry, file.steps)) for file in checked if _is_recorded(file)}
        blocks = ",\n".join(_block(name, files[name]) for name in sorted(files) if files[name])
        try:
            write_atomically(self.path, f'{{"version": {VERSION}, "files": {{\n{blocks}\n}}}}\n')
        except OSError as error:
            raise DerivationsError(f"cannot write the baseline {self.path}: {error.strerror}") from None


def _is_recorded(file: CheckedFile) -> bool:
    """A script marks its own known errors."""
    return file.page is not None and file.page.format != "python"


def _read_entry(data: dict[str, str]) -> Entry:
    entry = Entry(**data)
    if entry.status not in _RANKS or not all(isinstance(part, str) for part in entry):
        raise ValueError(f"a step is recorded as {json.dumps(data)}")
    return entry


def _block(name: str, entries: Sequence[Entry]) -> str:
    """One step to a line, so that a diff shows which have changed."""
    in_order = sorted(entries, key=lambda entry: (entry.stem, entry.place))
    lines = ",\n".join(f"    {json.dumps(entry._asdict())}" for entry in in_order)
    return f"  {json.dumps(name)}: [\n{lines}\n  ]"


def _command(baseline: Path, *paths: Path) -> str:
    names = map(os.path.relpath, (baseline, *paths))
    arguments = (os.path.join(os.curdir, name) if name.startswith("-") else name for name in names)
    return shlex.join(["derivations", "check", "--write-baseline", *arguments])


def write_baseline(path: Path, files: Sequence[CheckedFile]) -> None:
    """A file that is there and is no baseline is not overwritten: it may be a document."""
    is_new = not os.path.exists(path) or not os.path.getsize(path)
    (Baseline(path, {}) if is_new else Baseline.read(path)).write(files)


def _existing(path: Path, paths: Sequence[Path]) -> Baseline:
    if not os.path.exists(path):
        raise DerivationsError(f"there is no baseline {path}; write it with: {_command(path, *paths)}")
    return Baseline.read(path)


def against_baselines(
    files: Sequence[CheckedFile], named: Path | None, paths: Sequence[Path]
) -> list[CheckedFile]:
    """The files of a run on `paths`, held against the `named` baseline or that of their settings."""
    settings = SettingsFinder(project_folder(paths))
    own = [named or (settings.of(file.path.parent).baseline if file.page else None) for file in files]
    baselines = {path: _existing(path, paths) for path in dict.fromkeys(own) if path}
    held = [baselines[path].applied(file) if path else file for path, file in zip(own, files, strict=True)]
    return [*held, *(file for baseline in baselines.values() for file in baseline.deleted(paths))]
