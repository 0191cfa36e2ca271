"""Bookdown: `_bookdown.yml`, and the preambles that `_output.yml` names."""

from pathlib import Path

from derivations.documents.sources.folder import Folder
from derivations.documents.sources.macros.data import at, strings
from derivations.documents.sources.tool import Tool


def _macros(folder: Folder) -> list[str]:
    return folder.macros("_output.yml")


def _contents(folder: Folder) -> list[Path]:
    """With no list, the index comes first and the others follow by name."""
    listed = strings(at(folder.yaml("_bookdown.yml"), "rmd_files"))
    by_name = [path.name for path in folder.matching("[!_]*.Rmd")]
    return folder.pages(listed or ["index.Rmd", *by_name])


TOOL = Tool(("_bookdown.yml", "_output.yml"), _macros, _contents)
