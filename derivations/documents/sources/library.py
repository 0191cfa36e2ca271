"""Reads the pages of one run, each with the macros and premises of its book."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from derivations.documents.sources.books.book import Book
from derivations.documents.sources.books.neighbours import Neighbours
from derivations.documents.sources.books.sites import Sites
from derivations.documents.sources.books.tex_book import STYLE_SUFFIXES
from derivations.documents.sources.books.tex_project import TexProject
from derivations.documents.sources.draft import Draft
from derivations.documents.sources.files import text_or_nothing
from derivations.documents.sources.page import Page
from derivations.documents.sources.project import Project
from derivations.documents.sources.registry import FORMATS, format_of
from derivations.read.tex.macro_syntax import definitions_in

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
        self._shelf = cache(partial(_Shelf, top.resolve(), sources))

    def pages(self, path: Path, project: Project = _NO_PROJECT) -> list[Page]:
        """The page of a file, and after it those of the files that it includes."""
        shelf, file = self._shelf(project), _resolved(path)
        if _is_tex(path):
            page, *chapters = shelf.tex.pages(path.resolve())
        else:
            page = shelf.sites.page(file)
            chapters = list({it.page.path: it.page for it in page.inclusions}.values())
        shown = str if path.is_absolute() else os.path.relpath
        return [replace(page, path=path), *(replace(it, path=Path(shown(it.path))) for it in chapters)]

    def book(self, path: Path, project: Project = _NO_PROJECT) -> Book:
        """The book of a page. `pages` reads any of its files."""
        shelf = self._shelf(project)
        return shelf.tex.book(path.resolve()) if _is_tex(path) else shelf.sites.book(_resolved(path))


class _Shelf:
    """The readers for the pages that share one project's settings."""

    def __init__(self, top: Path, sources: Path | None, project: Project) -> None:
        neighbours = cache(lambda folder: Neighbours(folder, self._macros_of))
        self.tex, self.sites = TexProject(project, top, neighbours), Sites(project, top, sources, neighbours)

    def _macros_of(self, file: Path) -> Iterable[str]:
        if _is_tex(file):
            return [definition.source for definition in definitions_in(text_or_nothing(file))]
        return self.sites.macros_of(file)


def _is_tex(path: Path) -> bool:
    return path.suffix in STYLE_SUFFIXES or format_of(path).name == "latex"


def _resolved(path: Path) -> Path:
    """A link's own suffix says what format it is in."""
    file = Path(os.path.realpath(path))
    return file if file.suffix == path.suffix else path.parent.resolve() / path.name
