"""Jupyter Book: `_config.yml` and `_toc.yml`."""

from pathlib import Path

from derivations.documents.sources.folder import Folder
from derivations.documents.sources.macros.data import strings
from derivations.documents.sources.macros.stock import undisputed
from derivations.documents.sources.tool import Tool


def _macros(folder: Folder) -> list[str]:
    """Each script in `_static` is loaded by every page."""
    return undisputed(folder.templates("_static")) + folder.macros_in(folder.yaml("_config.yml"))


def _contents(folder: Folder) -> list[Path]:
    return folder.pages(strings(folder.yaml("_toc.yml"), "root", "file", "glob"))


TOOL = Tool(("_toc.yml",), _macros, _contents)
