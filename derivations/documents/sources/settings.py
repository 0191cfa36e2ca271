"""What a book shares between its pages: the `[tool.derivations]` table of `pyproject.toml`."""

import re
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from derivations.documents.sources.files import read_text
from derivations.errors import DerivationsError

KEYS = ("macros", "assume", "exclude")


@dataclass(frozen=True)
class Settings:
    """`root` is the top folder of the project, if anything marks it. `macros` holds texts in LaTeX."""

    root: Path | None = None
    macros: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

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


def settings_for(folder: Path) -> Settings:
    """The nearest table at or above `folder`. The search ends at the top of a Git repository."""
    folder = folder.resolve()
    root = None
    for above in (folder, *folder.parents):
        file = above / "pyproject.toml"
        if file.is_file():
            root = root or above
            if (table := _table(file)) is not None:
                return _settings(table, file)
        if (above / ".git").exists():
            return Settings(above)
    return Settings(root)


def _table(file: Path) -> dict[str, Any] | None:
    try:
        tools = tomllib.loads(read_text(file)).get("tool")
    except (tomllib.TOMLDecodeError, DerivationsError, RecursionError) as error:
        raise DerivationsError(f"cannot read {file}: {error}") from None
    table = tools.get("derivations") if isinstance(tools, dict) else None
    if not isinstance(table, dict | None):
        raise DerivationsError(f"{file}: `tool.derivations` must be a table")
    return table


def _settings(table: dict[str, Any], file: Path) -> Settings:
    if unknown := [key for key in table if key not in KEYS]:
        raise DerivationsError(f"{file}: unknown setting `{unknown[0]}`; the settings are {', '.join(KEYS)}")
    if isinstance(macros := table.get("macros"), dict):
        bodies = _strings(list(macros.values()), "macros", file)
        table = table | {"macros": list(map(newcommand, macros, bodies))}
    macros, assume, exclude = (_strings(table.get(key, []), key, file) for key in KEYS)
    return Settings(file.parent, tuple(_macro_text(entry, file) for entry in macros), assume, exclude)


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


def newcommand(name: str, body: str) -> str:
    """The definition of a macro that is given as a name and a body, as MathJax and KaTeX take them."""
    arity = max(re.findall(r"#(\d)", body), default="")
    return "\\newcommand{\\" + name.lstrip("\\") + "}" + (arity and f"[{arity}]") + "{" + body + "}"
