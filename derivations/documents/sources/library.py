"""Reads the pages of one run, each with the macros and premises of its book."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from derivations.documents.sources.book import STYLE_SUFFIXES, Book, is_main, named_main
from derivations.documents.sources.draft import Draft
from derivations.documents.sources.formats.latex import Scope
from derivations.documents.sources.includes import Includer, included
from derivations.documents.sources.limits import MAX_FOLDERS_UP
from derivations.documents.sources.page import Page
from derivations.documents.sources.project import Project
from derivations.documents.sources.registry import FORMATS, format_of

_NO_PROJECT = Project()


def parse_page(
    text: str, format: str = "markdown", path: Path = Path("page"), project: Project = _NO_PROJECT
) -> Page:
    """A page from its text alone: no other file is read."""
    new_draft = partial(Draft, macros=project.definitions(), premises=project.assume)
    return FORMATS[format].scan(text, new_draft).page(path, format, FORMATS[format].remark)


class Library:
    """`top` counts as the project's folder where nothing marks one.

    `sources` is the source folder of a Sphinx build, whose pages include files from anywhere.
    """

    def __init__(self, top: Path, sources: Path | None = None) -> None:
        self.top, self.sources = top.resolve(), sources
        self._mains_in = cache(lambda folder: list(filter(is_main, _tex_files(folder))))
        self._book = cache(self._read_book)

    def pages(self, path: Path, project: Project = _NO_PROJECT) -> list[Page]:
        """The page of a file, and after it those of the files that it includes."""
        if path.suffix in STYLE_SUFFIXES or format_of(path).name == "latex":
            file = path.resolve()
            page, *chapters = self._book_of(file, project).chapters(file)
        else:
            within = Path(self.sources.anchor) if self.sources else project.root or self.top
            page = Includer(path, project, within, self.sources).page
            chapters = list({it.page.path: it.page for it in included(page)}.values())
        shown = str if path.is_absolute() else os.path.relpath
        return [replace(page, path=path), *(replace(it, path=Path(shown(it.path))) for it in chapters)]

    def _book_of(self, file: Path, project: Project) -> Book:
        if is_main(file):
            return self._book(file, project)
        candidates = list(dict.fromkeys(self._mains_near(file, project)))
        for main in candidates:
            if file in self._book(main, project).pages:
                return self._book(main, project)
        # A chapter that is left out for now, as by a comment, still belongs to the project's only book.
        own = [main for main in candidates if main.is_relative_to(project.root or self.top)]
        if len(own) != 1:
            return self._book(file, project)
        book = self._read_book(own[0], project)
        book.read(file)
        return book

    def _mains_near(self, chapter: Path, project: Project) -> Iterator[Path]:
        root = project.root
        folders = [above for above in chapter.parents if root is None or above.is_relative_to(root)]
        folders = folders if root else folders[: MAX_FOLDERS_UP + 1]
        named = named_main(chapter)
        if named and folders and named.is_relative_to(folders[-1]) and is_main(named):
            yield named
        for folder in folders:
            yield from self._mains_in(folder)

    def _read_book(self, main: Path, project: Project) -> Book:
        within = project.root or (self.top if main.is_relative_to(self.top) else main.parent)
        return Book(main, within, Scope(project.definitions(), list(project.assume)))


def _tex_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.tex")) if path.is_file() and not path.is_symlink()]
