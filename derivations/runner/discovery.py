"""Which files a run is about, and their pages. Every front end starts here."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from derivations.documents.book.binder import Binder
from derivations.documents.sources.files import NotTextError, TooLargeError
from derivations.documents.sources.page import Page
from derivations.documents.sources.registry import format_of, is_document
from derivations.errors import DerivationsError
from derivations.runner.ignored import Ignored
from derivations.runner.outcome import CheckedFile
from derivations.runner.settings import Settings, SettingsFinder

# A page, the path of a script, or a file that was not read.
Found = Page | Path | CheckedFile

# Other people's files, and copies of the book that a tool has made.
_SKIPPED_FOLDERS = {"node_modules", "site-packages", "_build", "_site", "_book", "_freeze", "_sources"}


def read_paths(paths: Sequence[Path], binder: Binder | None = None) -> list[Found]:
    """The named files, the documents in the named folders, and what they include: each once, in order.

    A `binder` may be kept between calls for as long as no file changes.
    """
    if not paths:
        return []
    top = project_folder(paths)
    binder, settings = binder or Binder(top), SettingsFinder(top)
    named = set(map(os.path.realpath, paths))
    documents = _documents(paths, settings)
    found: dict[str, Found] = {}
    for file, path in documents.items():
        first, chapters = _read(path, binder, settings, is_named=file in named)
        found.setdefault(file, first)
        for chapter in chapters:
            key = os.path.realpath(chapter.path)
            # Met alone, a `.txt` file that a page includes would pass for plain text.
            if chapter.format != format_of(chapter.path).name or not (key in documents or key in found):
                found[key] = chapter
    shown = str if paths[0].is_absolute() else os.path.relpath
    passed_over = [CheckedFile(Path(shown(file)), left_out=why) for file, why in settings.passed_over.items()]
    return [*found.values(), *passed_over]


def _read(path: Path, binder: Binder, finder: SettingsFinder, *, is_named: bool) -> tuple[Found, list[Page]]:
    if path.suffix == ".py":
        return path, []
    try:
        settings = finder.of(path.parent)
        page, *chapters = binder.pages(path, settings)
    except DerivationsError as error:
        is_data = isinstance(error, TooLargeError) or (
            isinstance(error, NotTextError) and path.suffix == ".txt"
        )
        if is_data and not is_named:
            return CheckedFile(path, left_out=str(error)), []
        return CheckedFile(path, error=str(error)), []
    return page, [chapter for chapter in chapters if not settings.excludes(chapter.path)]


def _documents(paths: Iterable[Path], settings: SettingsFinder) -> dict[str, Path]:
    """The named files as they are, and the documents in the named folders, by their real paths."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in _documents_in(path, settings) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return found


def project_folder(paths: Iterable[Path]) -> Path:
    """The folder that holds all that was named. A relative path is named from the current folder."""
    folders = []
    for path in paths:
        folders.append(os.path.abspath(path if os.path.isdir(path) else path.parent))
        if not path.is_absolute() and ".." not in path.parts:
            folders.append(os.getcwd())
    return Path(os.path.commonpath(folders))


def _documents_in(top: Path, finder: SettingsFinder) -> Iterator[Path]:
    outer, ignored = finder.of(top), Ignored(top)
    for name, folders, files in os.walk(top):
        folder = Path(name)
        try:
            settings = finder.of(folder)
        except DerivationsError:  # Each document below gets the error, and the others are still checked.
            settings = outer
        folders[:] = [inner for inner in sorted(folders) if _is_searched(folder / inner, settings)]
        folders[:] = [inner for inner in folders if not ignored.has(folder / inner, is_folder=True)]
        project = settings.root or top.resolve()
        for path in (folder / file for file in sorted(files)):
            if _is_own_document(path, project) and not settings.excludes(path) and not ignored.has(path):
                yield path


def _is_own_document(path: Path, project: Path) -> bool:
    """A link that leads out of the project would put another file's lines in a report."""
    visible = is_document(path) and not path.name.startswith(".") and os.path.isfile(path)
    return visible and (not path.is_symlink() or path.resolve().is_relative_to(project))


def _is_searched(folder: Path, settings: Settings) -> bool:
    generated = folder.name in _SKIPPED_FOLDERS or os.path.exists(folder / "pyvenv.cfg")
    return not (generated or folder.name.startswith(".") or settings.excludes(folder))
