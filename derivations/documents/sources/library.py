"""Reads the pages of one run, each with the macros and premises of its book."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from derivations.documents.sources.book import CHAPTER_SUFFIXES, STYLE_SUFFIXES, Book, is_main, named_main
from derivations.documents.sources.draft import Draft
from derivations.documents.sources.files import read_text
from derivations.documents.sources.formats.latex import LatexScanner, Scope
from derivations.documents.sources.formats.markdown import MarkdownScanner
from derivations.documents.sources.formats.notebook import scan_notebook
from derivations.documents.sources.formats.rst import RstScanner
from derivations.documents.sources.formats.text import TextScanner
from derivations.documents.sources.limits import MAX_FOLDERS_UP, MAX_NOTEBOOK_BYTES, MAX_TEXT_BYTES
from derivations.documents.sources.page import Page
from derivations.documents.sources.settings import Settings, settings_for
from derivations.read.tex.macro_syntax import definitions_in

FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".myst", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys(CHAPTER_SUFFIXES, "latex"),
    ".rst": "rst",
    ".ipynb": "notebook",
    ".txt": "text",
}
_SCANNERS = {"markdown": MarkdownScanner, "rst": RstScanner, "text": TextScanner}


def is_document(path: Path) -> bool:
    return path.suffix.lower() in FORMATS


def parse_page(
    text: str, format: str = "markdown", path: Path = Path("page"), settings: Settings | None = None
) -> Page:
    """A page from its text alone: no other file is read."""
    scope = _scope(settings or Settings())
    if format == "notebook":
        return scan_notebook(text, scope.macros, scope.premises).page(path, format)
    draft = Draft(text, scope.macros, scope.premises)
    if format == "latex":
        LatexScanner(draft, scope, lambda command, name: None).scan()
    else:
        _SCANNERS[format](draft).scan()
    return draft.page(path, format)


def read_page(path: Path) -> Page:
    return Library(path.parent).pages(path)[0]


def _scope(settings: Settings) -> Scope:
    macros = [definition.source for text in settings.macros for definition in definitions_in(text)]
    return Scope(macros, list(settings.assume))


class Library:
    """`top` counts as the project where no `pyproject.toml` or Git repository marks one."""

    def __init__(self, top: Path) -> None:
        self.top = top.resolve()
        self.settings = cache(settings_for)
        self._mains_in = cache(lambda folder: list(filter(is_main, _tex_files(folder))))
        self._book = cache(self._read_book)

    def pages(self, path: Path) -> list[Page]:
        """The page of a file, and after it those of the chapters that it includes."""
        settings = self.settings(path.parent)
        format = "latex" if path.suffix in STYLE_SUFFIXES else FORMATS.get(path.suffix.lower(), "text")
        if format != "latex":
            text = read_text(path, MAX_NOTEBOOK_BYTES if format == "notebook" else MAX_TEXT_BYTES)
            return [parse_page(text, format, path, settings)]
        file = path.resolve()
        page, *chapters = self._book_of(file, settings).chapters(file)
        chapters = [chapter for chapter in chapters if not settings.excludes(chapter.path)]
        shown = str if path.is_absolute() else os.path.relpath
        return [replace(page, path=path), *(replace(it, path=Path(shown(it.path))) for it in chapters)]

    def _book_of(self, file: Path, settings: Settings) -> Book:
        if is_main(file):
            return self._book(file, settings)
        candidates = list(dict.fromkeys(self._mains_near(file, settings)))
        for main in candidates:
            if file in self._book(main, settings).pages:
                return self._book(main, settings)
        # A chapter that is left out for now, as by a comment, still belongs to the project's only book.
        own = [main for main in candidates if main.is_relative_to(settings.root or self.top)]
        if len(own) != 1:
            return self._book(file, settings)
        book = self._read_book(own[0], settings)
        book.read(file)
        return book

    def _mains_near(self, chapter: Path, settings: Settings) -> Iterator[Path]:
        root = settings.root
        folders = [above for above in chapter.parents if root is None or above.is_relative_to(root)]
        folders = folders if root else folders[: MAX_FOLDERS_UP + 1]
        named = named_main(chapter)
        if named and folders and named.is_relative_to(folders[-1]) and is_main(named):
            yield named
        for folder in folders:
            yield from self._mains_in(folder)

    def _read_book(self, main: Path, settings: Settings) -> Book:
        project = settings.root or (self.top if main.is_relative_to(self.top) else main.parent)
        return Book(main, project, _scope(settings))


def _tex_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("*.tex")) if path.is_file() and not path.is_symlink()]
