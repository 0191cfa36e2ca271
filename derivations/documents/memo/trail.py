"""One digest of all that a step has read, which stays the same when the text moves.

Lines, sentences and places count only by their order, and by their distance while that is small.
"""

import json
import re
from collections.abc import Hashable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from hashlib import blake2b
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from rpds import HashTrieMap, HashTrieSet, List

from derivations.documents.context.facts import Fact
from derivations.documents.structure.chains import Chain, Formula
from derivations.documents.structure.outline import Place
from derivations.documents.structure.prose import FAR
from derivations.read.tex.syntax import Node
from derivations.terms.nodes import Term

# These are told apart by identity, so a trail numbers them as it meets them.
Entity = Fact | Chain | Place

LINE = re.compile(r"(?<=\bline )\d+")
# The fields that hold a position, with what it counts. Any other number must stay as it is.
_AXES = {"line": "line", "doubts": "line", "span": "span", "number": "place", "_age": "age"}
_AXES |= dict.fromkeys(("sentence", "frame", "lifted", "_declared", "_described"), "sentence")
# From here on, no check tells one distance from another.
_FAR = {"line": 1, "place": 1, "age": 1, "span": 2, "sentence": FAR}
# What only a report shows.
_IGNORED = {"id", "column", "end_line", "basis", "proof"}


class Met(NamedTuple):
    """It stands for the entity that has this number in a trail."""

    number: int


class _Cited(NamedTuple):
    """It stands for `label` with the line that is at this place among the positions of a trail."""

    label: str
    place: int


class UntraceableError(Exception):
    """Something was read that has no digest."""


class _Summary(NamedTuple):
    """A value without its entities and its positions, and those in order."""

    text: str
    entities: tuple[Entity, ...] = ()
    positions: tuple[tuple[str, int], ...] = ()


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()


def _joined(kind: str, parts: list[_Summary]) -> _Summary:
    texts, entities, positions = zip(*parts, strict=True) if parts else ((), (), ())
    text = f"{kind}({','.join(texts)})"
    return _Summary(
        _digest(text) if len(text) > 60 else text,
        tuple(it for some in entities for it in some) if any(entities) else (),
        tuple(it for some in positions for it in some) if any(positions) else (),
    )


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    names = getattr(kind, "_fields", None) or [field.name for field in fields(kind)]
    return tuple(name for name in names if name not in _IGNORED)


class Summaries:
    """Each object is summed up once. It is kept, so that no other gets its id."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, _Summary]] = {}

    def of(self, value: Any, field: str = "") -> _Summary:
        """`field` is the name that the value goes by."""
        if field in _AXES and (type(value) is int or (type(value) is str and value.isdecimal())):
            return _Summary("@", (), ((_AXES[field], int(value)),))
        if type(value) is str and "line " in value:
            lines = tuple(("line", int(number)) for number in LINE.findall(value))
            return _Summary(repr(LINE.sub("@", value)), (), lines)
        if value is None or isinstance(value, str | int | Enum | Fraction):
            return _Summary(repr(value))
        if isinstance(value, Entity):
            return _Summary("*", (value,))
        return _joined("", [self.of(it, field) for it in value]) if field == "doubts" else self.content(value)

    def content(self, value: Any) -> _Summary:
        if (known := self._known.get(id(value))) is None:
            known = self._known[id(value)] = value, self._summed_up(value)
        return known[1]

    def _summed_up(self, value: Any) -> _Summary:
        kind: Any = type(value)
        if kind is Formula or kind is Node:
            return _Summary(_digest(json.dumps((value.tokens, value.text) if kind is Formula else value)))
        if isinstance(value, Term):
            return _joined(kind.__name__, list(map(self.of, value.fields)))
        if is_dataclass(value) or hasattr(kind, "_fields"):
            return _joined(kind.__name__, [self.of(getattr(value, it), it) for it in _field_names(kind)])
        if isinstance(value, tuple | list | List):
            return _joined("", list(map(self.of, value)))
        if isinstance(value, frozenset | set | HashTrieSet | HashTrieMap):
            parts = map(self.of, value.items() if isinstance(value, HashTrieMap) else value)
            return _joined("set", sorted(parts, key=lambda part: part.text))
        if isinstance(value, Mapping):
            return _joined("map", list(map(self.of, value.items())))
        raise UntraceableError(kind.__name__)


class Trail:
    """The values that a step has read so far."""

    def __init__(self, summaries: Summaries, first: object) -> None:
        self._summaries = summaries
        self._texts: list[str] = []
        self._positions: list[tuple[str, int]] = []
        self.numbers: dict[Entity, int] = {}
        self.entities: list[Entity] = []
        self.add(first)

    def add(self, value: object, field: str = "") -> None:
        waiting = [self._summaries.of(value, field)]
        while waiting:
            text, entities, positions = waiting.pop()
            self._texts.append(text)
            self._positions += positions
            for entity in entities:
                if entity not in self.numbers:
                    self.numbers[entity] = len(self.entities)
                    self.entities.append(entity)
                    waiting.append(self._summaries.content(entity))
                self._texts.append(str(self.numbers[entity]))

    def stored(self, key: Hashable) -> Hashable:
        """A key that the trail has led to, in a form that holds on another page."""
        if isinstance(key, Entity):
            return Met(self.numbers[key])
        line = LINE.search(key) if isinstance(key, str) else None
        if line and (position := ("line", int(line[0]))) in self._positions:
            return _Cited(line.string, self._positions.index(position))
        return key

    def restored(self, key: Any) -> Any:
        if type(key) is _Cited:
            return LINE.sub(str(self._positions[key.place][1]), key.label, count=1)
        return self.entities[key.number] if type(key) is Met else key

    @property
    def lines(self) -> tuple[int, ...]:
        return tuple(sorted({value for axis, value in self._positions if axis == "line"}))

    def digest(self) -> str:
        distinct, ranks = set(self._positions), dict[tuple[str, int], int]()
        for axis, far in _FAR.items():
            values = sorted({0, *(value for its, value in distinct if its == axis)})
            gaps = (min(later - earlier, far) for earlier, later in pairwise(values))
            ranks |= zip(((axis, value) for value in values), accumulate(gaps, initial=0), strict=True)
        return _digest(" ".join(self._texts) + repr(list(map(ranks.__getitem__, self._positions))))
