"""Waiting for the files of a project to change."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from watchfiles import Change, DefaultFilter, watch

from derivations.documents.sources.registry import SOURCE_SUFFIXES
from derivations.runner.discovery import project_folder
from derivations.runner.settings import SettingsFinder

_QUIET_MILLISECONDS = 200


def changes(paths: Sequence[Path]) -> Iterator[None]:
    """Yields at the start, and after each change to a file that the verdicts on `paths` may depend on."""
    folder = project_folder(paths)
    root = SettingsFinder(folder).of(folder).root or folder
    named, is_no_litter = {path.resolve() for path in paths}, DefaultFilter()

    def matters(change: Change, name: str) -> bool:
        path = Path(name)
        is_source = path.suffix.lower() in SOURCE_SUFFIXES or path in named
        return is_source and is_no_litter(change, name)

    # The first run waits for the watcher to be in place, so that it misses no change made meanwhile.
    batches = watch(
        root,
        watch_filter=matters,
        rust_timeout=_QUIET_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for count, changed in enumerate(batches):
        if changed or not count:
            yield
