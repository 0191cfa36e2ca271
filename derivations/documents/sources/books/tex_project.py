"""Which main file a LaTeX file belongs to."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from derivations.documents.sources.books.book import Book
from derivations.documents.sources.books.neighbours import Neighbours
from derivations.documents.sources.books.tex_book import TexBook, is_main, named_main, styles_in
from derivations.documents.sources.draft import Draft
from derivations.documents.sources.files import existing, read_text, text_or_nothing
from derivations.documents.sources.formats.latex import LatexScanner, Scope
from derivations.documents.sources.macros.stock import commands_in
from derivations.documents.sources.page import Page
from derivations.documents.sources.project import Project


class TexProject:
    """`top` counts as the project's folder where nothing marks one."""

    def __init__(self, project: Project, top: Path, neighbours: Callable[[Path], Neighbours]) -> None:
        self.project, self.top, self._neighbours = project, top, neighbours
        self._text, self._styles = cache(text_or_nothing), cache(styles_in)
        self._mains_in, self._read, self._home = (
            cache(_mains_in),
            cache(self._read_book),
            cache(self._find_home),
        )

    def pages(self, file: Path) -> list[Page]:
        """A chapter that has a home of its own is read as it is there, whichever file takes it in."""
        page, *chapters = (self._home(file) or self._left_out(file)).chapters(file)
        return [page, *(home.pages[it.path] if (home := self._home(it.path)) else it for it in chapters)]

    def book(self, file: Path) -> Book:
        home = self._home(file)
        return home.book if home else self._neighbours(file.parent).book

    def _find_home(self, file: Path) -> TexBook | None:
        """A file that can also be typeset alone belongs to the book that takes it in."""
        mains = [*self._mains_naming(file), file] if is_main(file) else self._mains_near(file)
        return next((book for book in map(self._read, mains) if file in book.pages), None)

    def _mains_naming(self, file: Path) -> list[Path]:
        return [main for main in self._mains_above(file) if main != file and file.stem in self._text(main)]

    def _mains_near(self, chapter: Path) -> Iterator[Path]:
        folders, named = self.project.folders_above(chapter.parent), named_main(chapter)
        if named and folders and named.is_relative_to(folders[-1]) and is_main(named):
            yield named
        yield from self._mains_above(chapter)
        for folder in folders if self.project.root else ():
            yield from self._mains_in(folder, "[!.]*/*.tex")

    def _mains_above(self, file: Path) -> list[Path]:
        folders = self.project.folders_above(file.parent)
        return [main for folder in folders for main in self._mains_in(folder, "*.tex")]

    def _left_out(self, file: Path) -> TexBook:
        """A chapter that is left out for now still has the macros of the only book around."""
        books = [self._read(main) for main in self._mains_above(file)]
        parts = {page for book in books for page in book.pages if page != book.main}
        books = [book for book in books if book.main not in parts]
        if self.project.root is None:
            books = [book for book in books if book.names_chapters or book.main.parent == file.parent]
        if len(books) == 1:
            return books[0].with_chapter(file)
        alone = self._read_book(file)
        commands = commands_in([read_text(file), *self.project.assume, *alone.scope.macros])
        # The author's own displays are among what it defines, though they are no macros of a formula.
        lent = self._neighbours(file.parent).lend(commands - alone.scope.displays.keys(), alone.scope.macros)
        return self._read_book(file, "\n".join(lent)) if lent else alone

    def _read_book(self, main: Path, preamble: str = "") -> TexBook:
        project = self.project
        scope = Scope(project.definitions(), list(project.assume))
        LatexScanner(Draft(preamble, scope.macros, ()), scope).scan()
        within = project.root or (self.top if main.is_relative_to(self.top) else main.parent)
        return TexBook(main, within, scope, set(self._mains_above(main)), self._styles)


def _mains_in(folder: Path, pattern: str) -> list[Path]:
    """No link is followed, since it may lead out of the project."""
    paths = sorted(folder.glob(pattern))
    return [path for path in paths if existing(path) == path and is_main(path)]
