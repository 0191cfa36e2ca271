"""A LaTeX book: a main file with the chapters and style files that it reads."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping
from copy import copy
from functools import cached_property
from pathlib import Path

from derivations.documents.sources.books.book import Book
from derivations.documents.sources.draft import Draft
from derivations.documents.sources.files import existing, read_text, text_or_nothing
from derivations.documents.sources.formats.latex import FORMAT, LatexScanner, Scope
from derivations.documents.sources.limits import MAX_FOLDERS_UP, MAX_INPUT_DEPTH
from derivations.documents.sources.page import Page
from derivations.errors import DerivationsError

STYLE_SUFFIXES = (".sty", ".cls", ".def")
_STYLE_COMMANDS = {
    "usepackage": ".sty",
    "RequirePackage": ".sty",
    "documentclass": ".cls",
    "LoadClass": ".cls",
}
_START = re.compile(
    r"^[^%\n]{0,200}\\documentclass(\s*+(?:\[[^\]]{0,200}\])?\s*+\{subfiles\})?|^[ \t]*+\\begin\{document\}",
    re.MULTILINE,
)
_NAMED_MAIN = re.compile(
    r"^% *+! *+TEX +root *+= *+(.*\S)|\\documentclass\[([^\]\n]++)\]\{subfiles\}",
    re.IGNORECASE | re.MULTILINE,
)


class TexBook:
    """Reads `main` as TeX would, but each file once, and nothing outside the folder `project`.

    `pages` holds each chapter by its resolved path, and `inputs` the files that each one reads. `classes`
    are files above it with a document class, which several main files may share as their start. `styles`
    is `styles_in`.
    """

    def __init__(
        self,
        main: Path,
        project: Path,
        scope: Scope,
        classes: Container[Path],
        styles: Callable[[Path], Mapping[str, Path]],
    ) -> None:
        self._classes, self._styles, self.names_chapters = classes, styles, False
        self.main, self.project, self.scope = main, project, scope
        self.pages: dict[Path, Page] = {}
        self.inputs: dict[Path, list[Path]] = {}
        self._reading: list[Path] = []
        self.read(main)

    def read(self, path: Path) -> None:
        draft = Draft(read_text(path), self.scope.macros, self.scope.premises)
        self.inputs[path] = []
        self._reading.append(path)
        LatexScanner(draft, self.scope, self._include).scan()
        self._reading.pop()
        self.pages[path] = draft.page(path, FORMAT.name, FORMAT.remark)

    def with_chapter(self, path: Path) -> "TexBook":
        """This book as it would be with one more file at its end."""
        longer = copy(self)
        longer.scope, longer.pages, longer.inputs = self.scope.copy(), dict(self.pages), dict(self.inputs)
        longer.read(path)
        return longer

    @cached_property
    def book(self) -> Book:
        return Book(tuple(page.path for page in self.chapters(self.main)), is_ordered=True)

    def chapters(self, path: Path) -> Iterator[Page]:
        """The page of `path`, and then those of the chapters that it reads."""
        yield self.pages[path]
        for chapter in self.inputs[path]:
            if chapter.suffix not in STYLE_SUFFIXES:
                yield from self.chapters(chapter)

    def _include(self, command: str, name: str) -> str | None:
        self.names_chapters |= command not in _STYLE_COMMANDS
        path = self._resolve(name, _STYLE_COMMANDS.get(command, ".tex"))
        if path is None:
            installed = command in _STYLE_COMMANDS
            return None if installed else f"`{name}` is not read: it is not a TeX source inside the project"
        if path in self._reading and command not in _STYLE_COMMANDS:
            return f"`{name}` is not read again: it includes itself"
        if len(self._reading) > MAX_INPUT_DEPTH:
            return f"`{name}` is not read: files are nested more than {MAX_INPUT_DEPTH} deep"
        if path not in self.inputs:
            try:
                self.read(path)
            except DerivationsError as error:
                return f"`{name}` {error}"
            self.inputs[self._reading[-1]].append(path)
        return None

    def _resolve(self, name: str, suffix: str) -> Path | None:
        # The folders above are where a search path or a build script usually points.
        above = self.main.parents[1 : MAX_FOLDERS_UP + 1]
        for folder in (self.main.parent, self._reading[-1].parent, *above):
            for candidate in (name + suffix, name):
                path = existing(folder / candidate)
                if (
                    path
                    and path.suffix in FORMAT.suffixes + STYLE_SUFFIXES
                    and (path.is_relative_to(self.project) or path in self._classes)
                ):
                    return path
        return self._styles(self.project).get(name + suffix) if suffix in STYLE_SUFFIXES else None


def styles_in(project: Path) -> dict[str, Path]:
    """The author's own packages, which TeX finds by its search path. A name that is shared is left out."""
    patterns = ("[!.]*/*", "[!.]*/[!.]*/*", "texmf/tex/latex/**/*")
    paths = {path for it in patterns for path in project.glob(f"{it}.[sc][tl][ys]") if existing(path) == path}
    counts = Counter(path.name for path in paths)
    return {path.name: path for path in paths if counts[path.name] == 1}


def is_main(path: Path) -> bool:
    """The class may stand in a preamble that the file takes in."""
    start = _START.search(text_or_nothing(path))
    return bool(start and not start[1])


def named_main(chapter: Path) -> Path | None:
    """The main file that a chapter names for its editor or for the `subfiles` package."""
    named = _NAMED_MAIN.search(read_text(chapter))
    name = named and (named[1] or named[2]).removesuffix(".tex") + ".tex"
    return existing(chapter.parent / name) if name else None
