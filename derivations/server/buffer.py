"""One open document, with what is known of its steps."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from derivations.documents.sources.page import Omission
from derivations.documents.sources.project import Project
from derivations.server.shown import Edited, Shown, Stuck

_LINE_END = re.compile(r"\r\n|\r|\n")


class Part(NamedTuple):
    """What the editor holds as one text: a file, or a cell of a notebook."""

    uri: str
    version: int | None
    lines: list[str]
    newline: str
    is_code: bool

    @classmethod
    def of(cls, uri: str, version: int | None, text: str, is_code: bool = False) -> "Part":
        first = _LINE_END.search(text)
        return cls(uri, version, _LINE_END.split(text), first[0] if first else "\n", is_code)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""


def _alike(ours: Iterable[str], theirs: Iterable[str]) -> int:
    """How many lines they start with in common."""
    count = 0
    for our, their in zip(ours, theirs, strict=False):
        if our != their:
            break
        count += 1
    return count


@dataclass
class Buffer:
    """`parts` are by cell, or under None. `steps` are by place, and follow the text until the next check.

    `edited` waits for its preview. `stuck` is by the id of the step.
    """

    path: Path
    parts: dict[int | None, Part]
    steps: dict[tuple[int, int, int], Shown] = field(default_factory=dict)
    omissions: tuple[Omission, ...] = ()
    project: Project | None = None
    edited: Edited | None = None
    stuck: dict[str, Stuck] = field(default_factory=dict)
    revision: int = 0

    @property
    def text(self) -> str:
        if None in self.parts:
            return self.parts[None].text
        cells = (
            {"cell_type": "code" if it.is_code else "markdown", "source": it.text}
            for it in self.parts.values()
        )
        return json.dumps({"cells": list(cells)})

    def add(self, steps: Sequence[Shown]) -> None:
        self.steps |= {shown.place: shown for shown in steps}

    def change(self, parts: dict[int | None, Part]) -> None:
        old, self.parts, self.omissions = self.parts, parts, ()
        self.revision += 1
        is_raw_notebook = None in parts and any(shown.step.cell for shown in self.steps.values())
        if is_raw_notebook or [it.uri for it in old.values()] != [it.uri for it in parts.values()]:
            self.steps, self.edited = {}, None
        else:
            for cell in (cell for cell in parts if parts[cell].lines != old[cell].lines):
                self._follow(cell, old[cell].lines, parts[cell].lines)

    def _follow(self, cell: int | None, old: Sequence[str], new: Sequence[str]) -> None:
        before = _alike(old, new)
        after = _alike(reversed(old[before:]), reversed(new[before:]))
        replaced = Edited(cell, before + 1, len(old) - after)
        moved = (shown.after(replaced, len(new) - len(old)) for shown in self.steps.values())
        self.steps = {shown.place: shown for shown in moved if shown}
        self.edited = Edited(cell, before + 1, max(len(new) - after, before + 1))
