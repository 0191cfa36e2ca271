"""The macros that other pages have defined, and which of them a page takes."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable
from functools import lru_cache

from derivations.read.tex.macro_syntax import definitions_in
from derivations.read.tex.macros import find_macros

_COMMAND = re.compile(r"\\[A-Za-z]+")


def commands_in(texts: Iterable[str]) -> set[str]:
    return {command for text in texts for command in _COMMAND.findall(text)}


@lru_cache(maxsize=20_000)
def name_of(source: str) -> str:
    return next((definition.name for definition in definitions_in(source)), "")


def undisputed(sources: Iterable[str]) -> list[str]:
    """One definition of each macro that has only one meaning, however that is spelt."""
    meanings: dict[str, dict[object, str]] = {}
    for source in dict.fromkeys(sources):
        macro = find_macros(source).get(name_of(source))
        meaning = macro and macro._replace(body=" ".join(macro.body.split()))
        meanings.setdefault(name_of(source), {}).setdefault(meaning, source)
    return [source for found in meanings.values() if len(found) == 1 for source in found.values()]


class Stock:
    """Definitions in the order given. A page takes only those that it uses, so no other voids its cache."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self._sources: list[str] = []
        self._places: dict[str, list[int]] = {}
        self.add(sources)

    def __len__(self) -> int:
        return len(self._sources)

    def add(self, sources: Iterable[str]) -> None:
        for source in sources:
            self._places.setdefault(name_of(source), []).append(len(self))
            self._sources.append(source)

    def needed(
        self, commands: Iterable[str], count: int | None = None, known: Container[str] = ()
    ) -> list[str]:
        """Of the first `count`, those that define `commands` and what these use, but for the `known`."""
        count = len(self) if count is None else count
        found: set[int] = set()
        pending = [(command, count) for command in commands]
        while pending:
            command, before = pending.pop()
            places = [] if command in known else self._places.get(command, [])
            if (index := bisect_left(places, before)) and (place := places[index - 1]) not in found:
                found.add(place)
                source = self._sources[place]
                # These two depend on what stood before them.
                before = place if source.startswith((r"\let", r"\provide")) else count
                pending += [(used, before) for used in commands_in([source])]
        return [self._sources[place] for place in sorted(found)]
