"""The outline of a page: the tree of its sections, examples, theorems, items and cases."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property


class Kind(Enum):
    SECTION = auto()
    EXAMPLE = auto()
    """An example or an exercise."""
    THEOREM = auto()
    PROOF = auto()
    SOLUTION = auto()
    CASE = auto()
    """What is said under an "if", or under a supposition that the page takes back."""
    RANGE = auto()
    """What is said "for x > 0"."""
    ITEM = auto()
    """An item of a list that may be one step of several."""
    ASIDE = auto()
    """A part of an exercise, a row of a table, a caption or a footnote."""
    BLOCK = auto()
    """It holds nothing back, as a definition or a section on notation does not."""


_PARTS = (Kind.SECTION, Kind.EXAMPLE, Kind.THEOREM)
_SHUT = (Kind.EXAMPLE, Kind.CASE)
_DEEPEST = 24


@dataclass(eq=False)
class Place:
    """A node of the outline. A proof lies within its theorem, and a solution within its exercise.

    `kind` is settled once the page is read: only its end shows that a supposition was for contradiction.
    """

    kind: Kind = Kind.SECTION
    parent: "Place | None" = None
    number: int = 0

    @cached_property
    def path(self) -> tuple["Place", ...]:
        """The places around it, from the page inwards, and itself."""
        return (*(self.parent.path if self.parent else ()), self)

    def nearest(self, *kinds: Kind) -> "Place | None":
        place: Place | None = self
        while place and place.kind not in kinds:
            place = place.parent
        return place

    @property
    def part(self) -> "Place":
        return self.nearest(*_PARTS) or self.path[0]

    def is_shut_off_from(self, other: "Place") -> bool:
        """Whether it lies in an example or a case that `other` is outside of."""
        place: Place | None = self
        while place and place not in other.path:
            if place.kind in _SHUT:
                return True
            place = place.parent
        return False


@dataclass
class Opening:
    """A place that is open, and what will close it.

    `closer` names that: the end of an environment, or the next of its like. One with a `level` closes at a
    like one of no greater level, and one with an `end` at that offset. A `firm` one is closed by nothing that
    begins inside it.
    """

    place: Place
    closer: str
    level: int = 0
    end: int | None = None
    is_firm: bool = False


@dataclass
class Outline:
    """The outline as far as the page has been read."""

    stack: list[Opening] = field(default_factory=lambda: [Opening(Place(), "page", is_firm=True)])
    statement: Place | None = None
    """The last theorem or exercise, for a proof or a solution to belong to."""
    count: int = 0

    @property
    def here(self) -> Place:
        return self.stack[-1].place

    def open(
        self, kind: Kind, closer: str, *, level: int = 0, end: int | None = None, is_firm: bool = False
    ) -> Place:
        parent = self.here
        if kind in (Kind.PROOF, Kind.SOLUTION) and self.statement and self.statement not in parent.path:
            parent = self.statement
        if len(parent.path) >= _DEEPEST:
            parent = parent.path[-2]
        self.count += 1
        place = Place(kind, parent, self.count)
        self.stack.append(Opening(place, closer, level, end, is_firm))
        del self.stack[1:-_DEEPEST]
        if kind in _PARTS:
            self.statement = None if kind is Kind.SECTION else place
        return place

    def find(self, *closers: str, level: int = 0) -> Opening | None:
        """The outermost such opening within the innermost firm one."""
        found = None
        for opening in reversed(self.stack):
            if opening.closer in closers and opening.level >= level:
                found = opening
            if opening.is_firm:
                break
        return found

    def close(self, *closers: str, level: int = 0) -> None:
        if opening := self.find(*closers, level=level):
            self._close(opening)

    def close_firm(self, closer: str) -> bool:
        """Close the innermost opening of that name, whatever was left open in it."""
        opening = next((opening for opening in reversed(self.stack) if opening.closer == closer), None)
        if opening:
            self._close(opening)
        return opening is not None

    def advance(self, offset: int) -> bool:
        """Close what ends by `offset`, and say whether anything did."""
        ended = next((o for o in self.stack if o.end is not None and o.end <= offset), None)
        if ended:
            self._close(ended)
        return ended is not None

    def _close(self, opening: Opening) -> None:
        del self.stack[next(depth for depth, other in enumerate(self.stack) if other is opening) :]
