"""The formats, by name and by suffix. A file in `formats/` needs no entry here."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from derivations.documents.sources import formats
from derivations.documents.sources.format import Format

_MODULES = [import_module(f"{formats.__name__}.{module.name}") for module in iter_modules(formats.__path__)]
FORMATS: dict[str, Format] = {module.FORMAT.name: module.FORMAT for module in _MODULES}
_BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _BY_SUFFIX


def format_of(path: Path) -> Format:
    """A suffix that no format has stands for plain text."""
    return _BY_SUFFIX.get(path.suffix.lower(), FORMATS["text"])
