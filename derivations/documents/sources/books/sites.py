"""Pages other than LaTeX's, each with the macros of its site, of earlier pages and of its includer."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from derivations.documents.sources.books.book import Book
from derivations.documents.sources.books.neighbours import MAY_DEFINE, MAY_INCLUDE, Neighbours, commands_of
from derivations.documents.sources.files import text_or_nothing
from derivations.documents.sources.folder import Folder
from derivations.documents.sources.includes import Includer, included
from derivations.documents.sources.macros.stock import Stock, commands_in, undisputed
from derivations.documents.sources.page import Page
from derivations.documents.sources.project import Project
from derivations.documents.sources.registry import TOOLS, format_of, is_document
from derivations.errors import DerivationsError


class Site(NamedTuple):
    """What the tools that are set up in the folder `top` say."""

    top: Path
    macros: list[str]
    contents: dict[Path, None]


class Reading(NamedTuple):
    """A site's book and the macros of its pages, of which the first `counts[page]` reach a page."""

    book: Book
    stock: Stock
    counts: dict[Path, int]


class Sites:
    """Each file is scanned once, by itself. What it inherits is put in front of its own macros."""

    def __init__(
        self, project: Project, top: Path, sources: Path | None, neighbours: Callable[[Path], Neighbours]
    ) -> None:
        self.project, self.top, self.sources, self._neighbours = project, top, sources, neighbours
        self._shared = len(project.definitions())
        self._site_in, self._site_of = cache(self._read_site), cache(self._nearest_site)
        self._scanned, self._signs = cache(self._scan), cache(self._look_at)
        self._reading, self._hosts_in = cache(self._read_in_order), cache(self._find_hosts)
        self._stock = cache(lambda folder: Stock(site.macros if (site := self._site_of(folder)) else ()))

    def page(self, file: Path) -> Page:
        """The page, with each part of another file that it shows, at any depth."""
        page = self._scanned(file)
        inheriting = {part.page.path: part.page for part in included(page)}
        inheriting = {path: self._inheriting(it) for path, it in inheriting.items()}
        parts = (replace(part, page=inheriting[part.page.path]) for part in included(page))
        return replace(self._inheriting(page), inclusions=tuple(parts))

    def book(self, file: Path) -> Book:
        reading = self._reading_of(file)
        return reading.book if reading else self._neighbours(file.parent).book

    def macros_of(self, file: Path) -> tuple[str, ...]:
        """What a file itself defines or takes in."""
        page = self._scanned_if(file, self._signs(file)[0])
        return page.macros[self._shared :] if page else ()

    def _inheriting(self, page: Page) -> Page:
        file, commands = page.path, commands_of(page)
        hosted = Stock(self._of_hosts(file)).needed(commands)
        commands |= commands_in(hosted)
        reading = self._reading_of(file)
        configured = self._stock(file.parent).needed(commands)
        commands |= commands_in(configured)
        earlier = reading.stock.needed(commands, count=reading.counts[file]) if reading else []
        configured = self._stock(file.parent).needed(commands | commands_in(earlier))
        # On the web each page starts afresh from the configuration, so that outranks an earlier page.
        macros = [*earlier, *configured, *hosted]
        if reading is None:
            macros[:0] = self._neighbours(file.parent).lend(commands, [*macros, *page.macros])
        return replace(page.inheriting(macros), inclusions=())

    def _of_hosts(self, file: Path) -> list[str]:
        """The macros in force where `file` is included. If that is in several places, they must agree."""
        site = self._site_of(file.parent)
        folders = self.project.folders_above(file.parent)
        folders = folders if self.project.root or site else folders[:2]
        books = [self._neighbours(folder).book for folder in folders]
        books += [self._reading(site.top).book] if site else []
        places = {place for book in books for place in self._hosts_in(book).get(file, ())}
        return (
            list(places.pop()) if len(places) == 1 else undisputed(it for at in sorted(places) for it in at)
        )

    def _find_hosts(self, book: Book) -> dict[Path, list[tuple[str, ...]]]:
        found: dict[Path, list[tuple[str, ...]]] = {}
        for host in self._including(book.pages):
            for part in included(host):
                found.setdefault(part.page.path, []).append(host.macros[self._shared : part.macro_count])
        return found

    def _including(self, files: Iterable[Path]) -> Iterator[Page]:
        others = (file for file in files if format_of(file).name not in ("latex", "text"))
        return filter(None, (self._scanned_if(file, self._signs(file)[1]) for file in others))

    def _reading_of(self, file: Path) -> Reading | None:
        site = self._site_of(file.parent)
        return reading if site and file in (reading := self._reading(site.top)).book.places else None

    def _read_in_order(self, top: Path) -> Reading:
        site, stock, counts = self._site_in(top), Stock(), dict[Path, int]()
        for file in site.contents if site else ():
            parts = [part.page.path for host in self._including([file]) for part in included(host)]
            for page in (file, *parts):
                counts.setdefault(page, len(stock))
            stock.add(self.macros_of(file))
        return Reading(Book(tuple(counts), is_ordered=True), stock, counts)

    def _nearest_site(self, folder: Path) -> Site | None:
        folders = self.project.folders_above(folder) if self.project.root else [folder, *folder.parents]
        return next(filter(None, map(self._site_in, folders)), None)

    def _read_site(self, top: Path) -> Site | None:
        tools = [tool for tool in TOOLS if any(os.path.exists(top / marker) for marker in tool.markers)]
        if not tools:
            return None
        folder = Folder(top, self.project.root or (self.top if top.is_relative_to(self.top) else top))
        macros = [source for tool in tools for source in tool.macros(folder)]
        contents = next(filter(None, (tool.contents(folder) for tool in tools)), ())
        return Site(top, macros, dict.fromkeys(filter(is_document, contents)))

    def _look_at(self, file: Path) -> tuple[bool, bool]:
        """Whether a file may define a macro, and whether it may include another."""
        text = text_or_nothing(file, format_of(file).max_bytes)
        return bool(MAY_DEFINE.search(text)), bool(MAY_INCLUDE.search(text))

    def _scanned_if(self, file: Path, is_worth_it: bool) -> Page | None:
        try:
            return self._scanned(file) if is_worth_it else None
        except DerivationsError:
            return None

    def _scan(self, file: Path) -> Page:
        site = self._site_of(file.parent)
        widest = self.top if file.is_relative_to(self.top) else file.parent
        # Like a main file, a table of contents widens the project for its own pages.
        if site and not site.top.is_relative_to(widest) and file in site.contents:
            widest = site.top
        within = Path(self.sources.anchor) if self.sources else self.project.root or widest
        return Includer(file, self.project, within, self.sources or (site.top if site else None)).page
