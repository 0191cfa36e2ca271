"""MyST and Jupyter Book 2: `myst.yml`."""

from pathlib import Path

from derivations.documents.sources.folder import Folder
from derivations.documents.sources.macros.data import at, strings
from derivations.documents.sources.tool import Tool


def _macros(folder: Folder) -> list[str]:
    data = folder.yaml("myst.yml")
    extended = [source for name in strings(at(data, "extends")) for source in folder.macros(name)]
    return extended + folder.macros_in(data)


def _contents(folder: Folder) -> list[Path]:
    return folder.pages(strings(at(folder.yaml("myst.yml"), "project", "toc"), "file", "pattern"))


TOOL = Tool(("myst.yml",), _macros, _contents)
