"""Binds each page into its book, with all that it takes from other pages as plain data."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from derivations.documents.book.conventions import bearing_on, may_have_conventions, standing
from derivations.documents.book.references import LABEL, Marks, Reference, Target, label_of
from derivations.documents.sources.books.book import Book
from derivations.documents.sources.files import text_or_nothing
from derivations.documents.sources.library import Library
from derivations.documents.sources.page import Citation, Page
from derivations.documents.sources.project import Project
from derivations.documents.sources.registry import format_of, is_document
from derivations.errors import DerivationsError

_DEPTH = 3
"""How many citations are followed in a row. The last page is checked without its own, so a circle ends."""
_NO_PROJECT = Project()


class _Edge(NamedTuple):
    reference: Reference
    home: Path
    target: Target


def _raw(path: Path) -> str:
    return text_or_nothing(path, format_of(path).max_bytes)


class _Volume:
    """One book. Each table is made when a page first needs it, and once."""

    def __init__(self, library: Library, project: Project, book: Book) -> None:
        self._library, self._project, self._book = library, project, book
        self._marks, self._edges, self._home = cache(self._read), cache(self._resolve), cache(self._at_depth)
        self._standing, self._reached = cache(self._conventions_of), cache(self._reach)

    def _read(self, path: Path) -> Marks:
        try:
            return Marks(self._library.pages(path, self._project)[0])
        except DerivationsError:
            return Marks(Page(path, "text", "", ()))

    @cached_property
    def _labelled(self) -> dict[str, list[Path]]:
        """The files that seem to have each label. One may have it only in a comment."""
        found: dict[str, list[Path]] = {}
        for path in self._book.pages:
            for label in set(map(label_of, LABEL.finditer(_raw(path)))):
                found.setdefault(label, []).append(path)
        return found

    @cached_property
    def _named(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in self._book.pages:
            found.setdefault(path.stem, []).append(path)
        return found

    def _linked(self, file: Path, address: str) -> list[Path]:
        """A link may name the built page, and count from the top of a site that is not known."""
        named = Path(os.path.normpath(file.parent / address.lstrip("/")))
        is_page = is_document(named) or named.suffix == ".html"
        stem = named.stem if is_page else named.name
        alike = self._named.get(stem, [])
        if named in alike:
            return [named]
        if beside := [path for path in alike if path.parent == named.parent]:
            return beside
        folders = Path(address).parent.parts[1:]
        below = [
            path for path in alike if path.parent.parts[len(path.parent.parts) - len(folders) :] == folders
        ]
        # Pages that were gathered in one folder keep the links of their site.
        is_flat = not self._book.is_ordered and not os.path.exists(file.parent.parent.joinpath(*folders))
        return (below or alike * is_flat) if address.startswith("/") else []

    def _edges_of(self, file: Path, marks: Marks) -> Iterator[_Edge]:
        for reference in marks.references:
            label = reference.label
            if reference.address:
                homes = self._linked(file, reference.address)
            else:
                homes = [path for path in self._labelled.get(label, ()) if self._marks(path).places(label)]
            if len(homes) == 1 and homes[0] != file and (target := self._marks(homes[0]).target(label)):
                yield _Edge(reference, homes[0], target)

    def _resolve(self, file: Path) -> list[_Edge]:
        return list(self._edges_of(file, self._marks(file)))

    def _reach(self, home: Path, section: int | None) -> set[tuple[Path, int | None]]:
        """The sections that one cites, at any remove. None stands for all those of a page."""
        pending, found = [(home, section)], set[tuple[Path, int | None]]()
        while pending:
            path, section = pending.pop()
            edges = (edge for edge in self._edges(path) if section in (None, edge.reference.section))
            new = {(edge.home, edge.target.section) for edge in edges} - found
            found |= new
            pending += new
        return found

    def _citation(self, file: Path, edge: _Edge, depth: int) -> Citation:
        reference, home, target = edge
        is_circular = not self._reached(home, target.section).isdisjoint(
            [(file, None), (file, reference.section)]
        )
        cited = self._home(home, depth - 1), target.spans, reference.label
        return Citation(reference.span, *cited, target.is_loose, is_circular)

    def _conventions_of(self, path: Path) -> list[Page]:
        return list(standing(self._marks(path))) if may_have_conventions(_raw(path)) else []

    def _at_depth(self, file: Path, depth: int) -> Page:
        return replace(self.bound(file, self._marks(file), depth), inclusions=())

    def bound(self, file: Path, marks: Marks, depth: int = _DEPTH) -> Page:
        edges = self._edges_of(file, marks) if depth else ()
        near = (edge for edge in edges if edge.reference.span >= 0 and edge.target.spans)
        citations = tuple(self._citation(file, edge, depth) for edge in near)
        earlier = [sentence for path in self._book.before(file) for sentence in self._standing(path)]
        conventions = bearing_on(marks.page, earlier)
        if not (citations or conventions):
            return marks.page
        return replace(marks.page, citations=citations, conventions=conventions)


class Binder:
    """Reads the pages of one run. For the arguments, see `Library`."""

    def __init__(self, top: Path, sources: Path | None = None) -> None:
        self._library = Library(top, sources)
        self._volume = cache(partial(_Volume, self._library))

    def _bound(self, page: Page, project: Project) -> Page:
        if page.inclusions:
            parts = (replace(part, page=self._bound(part.page, project)) for part in page.inclusions)
            page = replace(page, inclusions=tuple(parts))
        if not page.spans:
            return page
        volume = self._volume(project, self._library.book(page.path, project))
        return volume.bound(page.path.resolve(), Marks(page))

    def pages(self, path: Path, project: Project = _NO_PROJECT) -> list[Page]:
        """The page of a file, and after it those of the files that it includes."""
        return [self._bound(page, project) for page in self._library.pages(path, project)]
