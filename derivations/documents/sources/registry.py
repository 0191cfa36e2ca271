"""The formats, by name and by suffix, and the publishing tools. A new one needs no entry here."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

from derivations.documents.sources import formats, tools
from derivations.documents.sources.format import Format
from derivations.documents.sources.tool import Tool


def _modules(package: ModuleType) -> list[ModuleType]:
    return [import_module(f"{package.__name__}.{module.name}") for module in iter_modules(package.__path__)]


FORMATS: dict[str, Format] = {module.FORMAT.name: module.FORMAT for module in _modules(formats)}
TOOLS: list[Tool] = [module.TOOL for module in _modules(tools)]
_BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _BY_SUFFIX


def format_of(path: Path) -> Format:
    """A suffix that no format has stands for plain text."""
    return _BY_SUFFIX.get(path.suffix.lower(), FORMATS["text"])
