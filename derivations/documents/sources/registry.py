"""The formats, by name and by suffix, and the publishing tools. A new one needs no entry here."""

from pathlib import Path

from derivations.documents.sources import formats, tools
from derivations.documents.sources.format import Format
from derivations.documents.sources.tool import Tool
from derivations.loading import load_folder

FORMATS: dict[str, Format] = {module.FORMAT.name: module.FORMAT for module in load_folder(formats.__name__)}
TOOLS: list[Tool] = [module.TOOL for module in load_folder(tools.__name__)]
_BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
SOURCE_SUFFIXES = {
    *_BY_SUFFIX,
    ".sty",
    ".cls",
    ".def",
    ".toml",
    ".yml",
    ".yaml",
    ".py",
    ".js",
    ".html",
    ".json",
}
"""Of the files that a verdict may depend on: documents, and those that hold macros or settings."""


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _BY_SUFFIX


def format_of(path: Path) -> Format:
    """A suffix that no format has stands for plain text."""
    return _BY_SUFFIX.get(path.suffix.lower(), FORMATS["text"])
