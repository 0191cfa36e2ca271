"""Quarto: `_quarto.yml`."""

from pathlib import Path

from derivations.documents.sources.folder import Folder
from derivations.documents.sources.macros.data import at, strings
from derivations.documents.sources.tool import Tool

_MARKERS = ("_quarto.yml", "_quarto.yaml")


def _macros(folder: Folder) -> list[str]:
    return [source for name in _MARKERS for source in folder.macros(name)]


def _contents(folder: Folder) -> list[Path]:
    data = folder.yaml(_MARKERS[0]) or folder.yaml(_MARKERS[1])
    parts = [at(data, "book", "chapters"), at(data, "book", "appendices"), at(data, "website", "sidebar")]
    names = strings(parts, "", "part", "chapters", "contents", "section", "file", "href")
    return folder.pages([name for name in names if Path(name).suffix])


TOOL = Tool(_MARKERS, _macros, _contents)
