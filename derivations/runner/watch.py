"""Waiting for the files of a project to change."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, DefaultFilter, watch

from derivations.documents.sources.registry import SOURCE_SUFFIXES
from derivations.errors import DerivationsError
from derivations.runner.discovery import project_folder
from derivations.runner.settings import SettingsFinder

_QUIET_MILLISECONDS = 200


def _is_our_output(path: Path) -> bool:
    """A report that is redirected into the project must not set off the next."""
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    return False


def changes(paths: Sequence[Path]) -> Iterator[None]:
    """Yields at the start, and after each change to a file that the verdicts on `paths` may depend on."""
    folder = project_folder(paths)
    root = SettingsFinder(folder).of(folder).root or folder
    if not os.path.isdir(root):
        raise DerivationsError(f"cannot watch {root}: there is no such folder")
    named, is_no_litter = {path.resolve() for path in paths}, DefaultFilter()

    def matters(change: Change, name: str) -> bool:
        path = Path(name)
        is_source = path.suffix.lower() in SOURCE_SUFFIXES or path in named or path.name == ".gitignore"
        # Of a folder that is moved, only its own name is told.
        is_moved_folder = change is Change.added and os.path.isdir(path)
        is_moved_folder |= change is Change.deleted and not path.suffix and not path.name.startswith(".")
        inside = os.path.relpath(path, root)
        return (is_source or is_moved_folder) and is_no_litter(change, inside) and not _is_our_output(path)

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
