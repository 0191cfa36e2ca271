"""A folder from which configuration and macros are read. A file that is missing or broken counts as empty."""

import re
from pathlib import Path
from typing import Any

from derivations.documents.sources.files import existing, text_or_nothing
from derivations.documents.sources.limits import MAX_CONFIGURATION_CHARACTERS, MAX_INPUT_DEPTH
from derivations.documents.sources.macros.data import files_named_in, in_data, parse_yaml
from derivations.documents.sources.macros.markup import in_markup, in_script

_MARKUP = (".tex", ".sty", ".html", ".htm", ".md", ".qmd", ".rmd", ".rst", ".txt", ".liquid", ".hbs")
_SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".mts")
_DATA = (".yml", ".yaml", ".json")
_LIBRARY = re.compile(r"\.min\.|/(?:mathjax|katex|node_modules)[^/]*/", re.IGNORECASE)
_PAGES = ("", ".md", ".ipynb", ".rst", ".qmd", ".Rmd", ".myst", ".txt")


class Folder:
    """Names count from `path`, or else from one of `others`. No file outside `within` is read."""

    def __init__(self, path: Path, within: Path, *others: Path) -> None:
        self.path, self.within, self._bases = path, within, (path, *others)

    def below(self, *names: str) -> "Folder":
        """The same folder, with names also looked up in these subfolders."""
        return Folder(self.path, self.within, *self._bases[1:], *(self.path / name for name in names))

    def file(self, name: str, suffixes: tuple[str, ...] = ("",)) -> Path | None:
        paths = (existing(base / (name.lstrip("/") + suffix)) for base in self._bases for suffix in suffixes)
        return next((path for path in paths if path and path.is_relative_to(self.within)), None)

    def matching(self, pattern: str, suffixes: tuple[str, ...] = _PAGES[1:]) -> list[Path]:
        """The files that match a pattern, which stays below the folder."""
        try:
            is_inside = ".." not in pattern and self.path.resolve().is_relative_to(self.within)
            paths = sorted(self.path.glob(pattern.lstrip("/"))) if is_inside else []
        except (OSError, ValueError, IndexError, RuntimeError):
            return []
        files = (existing(path) for path in paths if path.suffix in suffixes)
        return [file for file in files if file and file.is_relative_to(self.within)]

    def pages(self, names: list[str]) -> list[Path]:
        """The documents that a table of contents names, with or without their suffixes, or by patterns."""
        found = (self.matching(name) if "*" in name else [self.file(name, _PAGES)] for name in names)
        return list(dict.fromkeys(path for paths in found for path in paths if path))

    def text(self, name: str) -> str:
        return text_or_nothing(path) if (path := self.file(name)) else ""

    def yaml(self, name: str) -> Any:
        return parse_yaml(self.text(name))

    def macros_in(self, data: Any) -> list[str]:
        seen: set[Path] = set()
        return in_data(data, lambda name: self._macros(name, seen, 0))

    def macros(self, name: str) -> list[str]:
        """The macros of a file, and of the files that it takes in."""
        return self._macros(name, set(), 0)

    def templates(self, name: str) -> list[str]:
        """The macros of all the templates and scripts in a subfolder, but for a copy of MathJax or KaTeX."""
        paths = self.matching(f"{name}/**/*", _MARKUP + _SCRIPTS) if name else []
        own = [path for path in paths if not _LIBRARY.search(path.as_posix(), len(str(self.path)))]
        return [source for path in own for source in self._macros_of(path, {path}, 0)]

    def _macros(self, name: str, seen: set[Path], depth: int) -> list[str]:
        path = self.file(name, (".tex", ".sty", ""))
        if path is None or path in seen or depth > MAX_INPUT_DEPTH:
            return []
        seen.add(path)
        return self._macros_of(path, seen, depth + 1)

    def _macros_of(self, path: Path, seen: set[Path], depth: int) -> list[str]:
        suffix, beside = path.suffix.lower(), Folder(self.path, self.within, *self._bases[1:], path.parent)
        text = text_or_nothing(path) if suffix in _MARKUP + _SCRIPTS + _DATA else ""
        if suffix in _DATA:
            return in_data(parse_yaml(text), lambda name: beside._macros(name, seen, depth))
        if suffix in _SCRIPTS:
            return in_script(text) if len(text) <= MAX_CONFIGURATION_CHARACTERS else []
        taken = [source for name in files_named_in(text) for source in beside._macros(name, seen, depth)]
        return taken + in_markup(text)
