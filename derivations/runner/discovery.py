"""Which files a run is about."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from derivations.documents.sources.library import is_document
from derivations.documents.sources.settings import Settings, settings_for

# Other people's files, and copies of the book that a tool has made.
_SKIPPED_FOLDERS = {"node_modules", "site-packages", "_build", "_site", "_book", "_freeze", "_sources"}


def find_documents(paths: Iterable[Path]) -> list[Path]:
    """The named files as they are, and the documents in the named folders. Each file comes once."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in _documents_in(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def project_folder(paths: Iterable[Path]) -> Path:
    """The folder that holds all that was named. A relative path is named from the current folder."""
    folders = []
    for path in paths:
        folders.append(os.path.abspath(path if os.path.isdir(path) else path.parent))
        if not path.is_absolute() and ".." not in path.parts:
            folders.append(os.getcwd())
    return Path(os.path.commonpath(folders))


def _documents_in(top: Path) -> Iterator[Path]:
    settings = cache(settings_for)
    for name, folders, files in os.walk(top):
        folder = Path(name)
        folders[:] = [inner for inner in sorted(folders) if _is_searched(folder / inner, settings(folder))]
        project = settings(folder).root or top.resolve()
        for path in (folder / file for file in sorted(files)):
            if _is_own_document(path, project) and not settings(folder).excludes(path):
                yield path


def _is_own_document(path: Path, project: Path) -> bool:
    """A link that leads out of the project would put another file's lines in a report."""
    visible = is_document(path) and not path.name.startswith(".") and os.path.isfile(path)
    return visible and (not path.is_symlink() or path.resolve().is_relative_to(project))


def _is_searched(folder: Path, settings: Settings) -> bool:
    generated = folder.name in _SKIPPED_FOLDERS or os.path.exists(folder / "pyvenv.cfg")
    return not (generated or folder.name.startswith(".") or settings.excludes(folder))
