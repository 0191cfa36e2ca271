"""Configuration as plain data, and the macros that it holds or names."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from derivations.documents.sources.limits import MAX_CONFIGURATION_CHARACTERS
from derivations.documents.sources.macros.markup import in_markup
from derivations.documents.sources.macros.tables import entry

# From the name of a file to its macros.
Borrow = Callable[[str], list[str]]

_TABLE = re.compile(r"(?:\w+[-_])?macros", re.IGNORECASE)
_NAMES_FILES = re.compile(
    r"(?:include.)?(?:in.header|before.body)|metadata-files?|extra_javascript|html_js_files|auto_append"
    r"|additional-js|macros"
)
_FOR_PRINT = re.compile("latex|pdf|beamer|preamble")


@lru_cache(maxsize=16)
def parse_yaml(text: str) -> Any:
    """Strings, lists and tables, whatever the tags say. What is broken or too long is None."""
    import yaml  # Most runs have none to read.

    try:
        return yaml.load(text, yaml.BaseLoader) if len(text) <= MAX_CONFIGURATION_CHARACTERS else None
    except (yaml.YAMLError, RecursionError, ValueError):
        return None


def at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def walk(data: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each value in the order written, with the keys above it. An alias is entered once for each key."""
    pending: list[tuple[tuple[str, ...], Any]] = [((), data)]
    seen: set[tuple[int, tuple[str, ...]]] = set()
    while pending:
        keys, value = pending.pop()
        if (visit := (id(value), keys[-1:])) in seen:
            continue
        yield keys, value
        if isinstance(value, dict):
            pending += reversed([((*keys[-8:], str(key)), inner) for key, inner in value.items()])
        elif isinstance(value, list):
            pending += [(keys, inner) for inner in reversed(value)]
        if not isinstance(value, str) or len(value) > 200:
            seen.add(visit)


def strings(data: Any, *under: str) -> list[str]:
    """All the strings, or those whose own key is one of `under`."""
    found = ((keys[-1] if keys else "", value) for keys, value in walk(data) if isinstance(value, str))
    return [value for key, value in found if not under or key in under]


def in_data(data: Any, borrow: Borrow) -> list[str]:
    """Those for print come first, so that the web's own replace them."""
    for_print: list[str] = []
    for_web: list[str] = []
    for keys, value in walk(data):
        found, key = for_print if any(map(_FOR_PRINT.search, keys)) else for_web, keys[-1] if keys else ""
        if isinstance(value, dict):
            for name, body in value.items():
                if _TABLE.fullmatch(key) or (key == "math" and str(name).startswith("\\")):
                    found += entry(name, body)
        elif isinstance(value, str) and ("\\" in value or "<script" in value):
            found += in_markup(value)
            found += (source for name in files_named_in(value) for source in borrow(name))
        elif isinstance(value, str) and _NAMES_FILES.fullmatch(_naming_key(keys)):
            found += borrow(value)
    return for_print + for_web


def _naming_key(keys: tuple[str, ...]) -> str:
    return next((key for key in reversed(keys) if key not in ("file", "path")), "")


def files_named_in(text: str) -> Iterator[str]:
    """What a preamble or a piece of HTML takes in."""
    commands = r"\\(?:input|include|usepackage|RequirePackage)(?:\[[^\[\]]*+\])?\{([^{}]++)\}"
    for found in re.finditer(rf"""{commands}|<script\b[^<>]*\bsrc=["']([^"'<>]++)|\\.|%.*""", text):
        yield from filter(None, map(str.strip, (found[1] or found[2] or "").split(",")))
