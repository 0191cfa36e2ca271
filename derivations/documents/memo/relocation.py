"""An earlier finding with the line numbers of today."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from derivations.terms.nodes import Term
from derivations.terms.packing import packed, unpacked

_LINES = re.compile(r"\bline \d+(?:, \d+\b)*")
_ELSEWHERE = re.compile(_LINES.pattern + " of ")


def relocated(value: Any, lines: Mapping[int, int], field: str = "") -> Any:
    """`lines` has the new number of each line. Raises `KeyError` if the value names another."""

    def renumbered(text: str) -> str:
        return re.sub(r"\d+", lambda number: str(lines[int(number[0])]), text)

    if type(value) is str:
        if field == "basis":
            return value and packed(relocated(unpacked(value), lines))
        if _ELSEWHERE.search(value):
            raise KeyError(value)  # The line of a cited page may share its number with one that has moved.
        is_number = field == "doubts" and value.isdecimal()
        return renumbered(value) if is_number else _LINES.sub(lambda found: renumbered(found[0]), value)
    if type(value) is tuple:
        return tuple(relocated(part, lines, field) for part in value)
    if is_dataclass(value) and not isinstance(value, Term | type):
        parts = {it.name: relocated(getattr(value, it.name), lines, it.name) for it in fields(value)}
        return replace(value, **parts)
    return value
