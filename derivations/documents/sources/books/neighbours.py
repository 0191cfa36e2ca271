"""The documents of one folder, which lend each other the macros that they lack."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from derivations.documents.sources.books.book import Book
from derivations.documents.sources.macros.stock import Stock, commands_in, name_of, undisputed
from derivations.documents.sources.page import Page
from derivations.documents.sources.registry import is_document
from derivations.read.tex.vocabulary import STANDARD

# Looking for these is much quicker than scanning a page.
MAY_INCLUDE = re.compile(r"include(?:::|\})|\{\{< *include")
MAY_DEFINE = re.compile(
    r"[cC]ommand|\\[gex]?def(?![a-z])|\\let(?![a-z])|\\Declare|acros|math:(?!`)|include[-_:} ]|_header|_body"
    r"|metadata-file|--8<--|child *=|<script"
)


def commands_of(page: Page) -> set[str]:
    formulas = (part.latex for parts in (page.spans, page.assumptions) for part in parts)
    return commands_in([*formulas, *page.macros])


class Neighbours:
    """`macros_of` gives what a file defines."""

    def __init__(self, folder: Path, macros_of: Callable[[Path], Iterable[str]]) -> None:
        self._folder, self._macros_of = folder, macros_of

    @cached_property
    def _files(self) -> list[Path]:
        """A link may lead out of the project."""
        try:
            with os.scandir(self._folder) as entries:
                names = [entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
        except OSError:
            return []
        return [self._folder / name for name in sorted(names) if not name.startswith(".")]

    @cached_property
    def book(self) -> Book:
        return Book(tuple(filter(is_document, self._files)), is_ordered=False)

    @cached_property
    def _stock(self) -> Stock:
        files = [*self.book.pages, *(file for file in self._files if file.suffix == ".sty")]
        return Stock(undisputed(source for file in files for source in self._macros_of(file)))

    def lend(self, commands: set[str], defined: Sequence[str]) -> list[str]:
        """The definitions of those `commands` that neither LaTeX nor `defined` has."""
        known = STANDARD | set(map(name_of, defined))
        missing = commands - known
        return self._stock.needed(missing, known=known) if missing else []
