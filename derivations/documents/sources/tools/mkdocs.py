"""MkDocs: `mkdocs.yml`, with its scripts and its own templates."""

from pathlib import Path

from derivations.documents.sources.folder import Folder
from derivations.documents.sources.macros.data import at, strings
from derivations.documents.sources.macros.stock import undisputed
from derivations.documents.sources.tool import Tool

_MARKERS = ("mkdocs.yml", "mkdocs.yaml")


def _configuration(folder: Folder) -> tuple[object, str]:
    """The data, and the folder of the pages."""
    data = folder.yaml(_MARKERS[0]) or folder.yaml(_MARKERS[1])
    return data, "".join(strings(at(data, "docs_dir"))) or "docs"


def _macros(folder: Folder) -> list[str]:
    data, pages = _configuration(folder)
    templates = folder.templates("".join(strings(at(data, "theme", "custom_dir"))))
    return undisputed(templates) + folder.below(pages).macros_in(data)


def _contents(folder: Folder) -> list[Path]:
    data, pages = _configuration(folder)
    return Folder(folder.path / pages, folder.within).pages(strings(at(data, "nav")))


TOOL = Tool(_MARKERS, _macros, _contents)
