"""What the `.gitignore` files of a repository leave out."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from derivations.documents.sources.files import existing, text_or_nothing


def _is_pattern(line: str) -> bool:
    """Git passes over a line that is none."""
    with suppress(ValueError):
        return bool(GitIgnoreSpec.from_lines([line]))
    return False


def _patterns(folder: Path, for_folders: bool) -> list[Any]:
    """The last comes first. Paths have no final slash, which would make `out` part of `out/**`."""
    file = existing(folder / ".gitignore")
    lines = text_or_nothing(file).split("\n") if file else []
    kept = (line.removesuffix("/") for line in lines if for_folders or not line.endswith("/"))
    return list(GitIgnoreSpec.from_lines(filter(_is_pattern, kept)).patterns)[::-1]


class Ignored:
    """For a search of the folder `top`. One that is itself ignored was named on purpose, and is searched."""

    def __init__(self, top: Path) -> None:
        top = Path(os.path.abspath(top))
        self._patterns = cache(_patterns)
        self._root = next((it for it in (top, *top.parents) if os.path.exists(it / ".git")), top)
        if any(self.has(it, is_folder=True) for it in (top, *top.parents)):
            self._root = top

    def has(self, path: Path, *, is_folder: bool = False) -> bool:
        """The nearest file that speaks of the path decides."""
        path = Path(os.path.abspath(path))
        for folder in (it for it in path.parents if it.is_relative_to(self._root)):
            name = path.relative_to(folder).as_posix()
            for pattern in self._patterns(folder, is_folder):
                # A match with a group is one of a folder above, which the search has decided on already.
                if (found := pattern.match_file(name)) and not found.match.lastgroup:
                    return bool(pattern.include)
        return False
