"""What a book shares between its pages: the `[tool.derivations]` table of `pyproject.toml`."""

import os
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from derivations.documents.sources.files import existing, read_text
from derivations.documents.sources.project import Project
from derivations.errors import DerivationsError
from derivations.read.tex.macro_syntax import newcommand

KEYS = ("macros", "assume", "exclude", "baseline")


@dataclass(frozen=True)
class Settings(Project):
    exclude: tuple[str, ...] = ()
    baseline: Path | None = None

    def excludes(self, path: Path) -> bool:
        """A pattern with a slash in it matches from the root, and any other a name at any depth."""
        path = path.parent.resolve() / path.name
        if self.root is None or not path.is_relative_to(self.root):
            return False
        inner = path.relative_to(self.root)
        prefixes = [prefix.as_posix() for prefix in (inner, *inner.parents[:-1])]
        return any(
            fnmatchcase(candidate, pattern.removeprefix("./").removeprefix("**/").strip("/"))
            for pattern in self.exclude
            for candidate in (prefixes if "/" in pattern.removeprefix("**/").rstrip("/") else inner.parts)
        )


class SettingsFinder:
    """Finds the settings of each folder in a run over the folder `top`.

    Below `top`, a `pyproject.toml` that is no TOML and does not name this program is another project's, such
    as a template's. It is passed over, and `passed_over` says why.
    """

    def __init__(self, top: Path) -> None:
        self.top = top.resolve()
        self.passed_over: dict[Path, str] = {}
        self._parsed = cache(self._parse)
        self.of = cache(self._find)

    def _find(self, folder: Path) -> Settings:
        """The nearest table at or above `folder`. The search ends at the top of a Git repository."""
        folder = folder.resolve()
        root = None
        for above in (folder, *folder.parents):
            file = above / "pyproject.toml"
            if existing(file) and (content := self._parsed(file)) is not None:
                root = root or above
                tools = content.get("tool")
                if isinstance(tools, dict) and "derivations" in tools:
                    return _settings(tools["derivations"], file)
            if os.path.exists(above / ".git"):
                return Settings(above)
        return Settings(root)

    def _parse(self, file: Path) -> dict[str, Any] | None:
        text = ""
        try:
            text = read_text(file)
            return tomllib.loads(text)
        except (tomllib.TOMLDecodeError, DerivationsError, RecursionError) as error:
            if self.top not in file.parent.parents or "tool.derivations" in text:
                raise DerivationsError(f"cannot read {file}: {error}") from None
            self.passed_over[file] = f"is not valid TOML: {error}"
            return None


def _settings(table: Any, file: Path) -> Settings:
    if not isinstance(table, dict):
        raise DerivationsError(f"{file}: `tool.derivations` must be a table")
    if unknown := [key for key in table if key not in KEYS]:
        raise DerivationsError(f"{file}: unknown setting `{unknown[0]}`; the settings are {', '.join(KEYS)}")
    if isinstance(macros := table.get("macros"), dict):
        bodies = _strings(list(macros.values()), "macros", file)
        table = table | {"macros": list(map(newcommand, macros, bodies))}
    macros, assume, exclude, baselines = (_strings(table.get(key, []), key, file) for key in KEYS)
    if len(baselines) > 1:
        raise DerivationsError(f"{file}: `baseline` must name one file")
    texts = tuple(_macro_text(entry, file) for entry in macros)
    return Settings(file.parent, texts, assume, exclude, *(file.parent / name for name in baselines))


def _strings(value: Any, key: str, file: Path) -> tuple[str, ...]:
    entries: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(entry, str) for entry in entries):
        raise DerivationsError(f"{file}: `{key}` must hold strings")
    return tuple(entries)


def _macro_text(entry: str, file: Path) -> str:
    """An entry is either definitions or the name of a file that has some."""
    if "\\" in entry:
        return entry
    source = (file.parent / entry).resolve()
    if not (source.is_relative_to(file.parent) and source.is_file()):
        raise DerivationsError(f"{file}: `macros` names {entry}, which is not a file inside the project")
    return read_text(source)
