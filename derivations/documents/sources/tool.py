"""What a publishing tool is. Each file in `tools/` has one, under the name `TOOL`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from derivations.documents.sources.folder import Folder


@dataclass(frozen=True)
class Tool:
    """One of the files `markers` stands at the top of a site. `contents` gives its pages in their order."""

    markers: tuple[str, ...]
    macros: Callable[[Folder], Sequence[str]]
    contents: Callable[[Folder], Sequence[Path]] = lambda _: ()
