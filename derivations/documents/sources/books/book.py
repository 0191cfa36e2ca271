"""The book of a page."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Book:
    """`pages` are resolved paths. They are in reading order if a main file or a table of contents gives one.

    Otherwise they are the documents of one folder. The pages of a run that share a book share this object.
    """

    pages: tuple[Path, ...]
    is_ordered: bool

    @cached_property
    def places(self) -> dict[Path, int]:
        return {page: place for place, page in enumerate(self.pages)}

    def before(self, page: Path) -> tuple[Path, ...]:
        """The pages whose standing conventions reach `page`."""
        return self.pages[: self.places.get(page, 0)] if self.is_ordered else ()
