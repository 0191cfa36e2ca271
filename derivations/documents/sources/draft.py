"""A page in the making. The scanner of each format reports here what it finds, in order."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from derivations.documents.sources.macros.data import Borrow
from derivations.documents.sources.page import Assumption, Inclusion, MathSpan, Omission, Page
from derivations.errors import DerivationsError
from derivations.read.tex.macro_syntax import Definition, TexText, definitions_in

# The text from one offset to another, and what stands for it in a formula.
Edit = tuple[int, int, str]
# From the name, the options and the format of an `include` directive to the page and the lines that it shows.
Follow = Callable[[str, Mapping[str, str], str], tuple[Page, range]]

_ASSUME = re.compile(r"^[\s%]*+assume\s*+:(.*)", re.DOTALL | re.IGNORECASE)
_NO_CHECK = re.compile(r"[\s%]*+no-check(?![\w-])", re.IGNORECASE)


class Draft(TexText):
    """`macros` is extended in place, since the files of a LaTeX book share one list.

    `borrow` gives the macros of a file that the page names and does not show.
    """

    def __init__(
        self,
        text: str,
        macros: list[str],
        premises: Iterable[str],
        cells: Sequence[tuple[int, int]] = (),
        follow: Follow | None = None,
        borrow: Borrow = lambda _: [],
    ) -> None:
        super().__init__(text)
        self.macros = macros
        self.cells = tuple(cells)
        self.assumptions = [Assumption(premise) for premise in premises]
        self.spans: list[MathSpan] = []
        self._omissions: list[Omission] = []
        self._follow = follow
        self.borrow = borrow
        self._inclusions: list[Inclusion] = []
        self._shared_macros = len(macros)
        self._names: set[str] = set()
        self._named = 0
        self._line_starts = [0, *(newline.end() for newline in re.finditer("\n", text))]
        self._prose: list[str] = []
        self._prose_from = 0
        self._no_check_at: int | None = None

    def line_start(self, offset: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, offset) - 1]

    def locate(self, offset: int) -> tuple[int, int, int | None]:
        """The line, column and cell of an offset."""
        line = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[line - 1] + 1
        if not self.cells:
            return line, column, None
        cell, above = self.cells[bisect_right(self.cells, line - 1, key=lambda cell: cell[1]) - 1]
        return line - above, column, cell

    def hide(self, start: int, end: int) -> None:
        """Keep code or a comment out of the prose."""
        self._prose.append(self.text[self._prose_from : start])
        self._prose_from = max(end, self._prose_from)

    def comment(self, words: str, start: int, end: int) -> None:
        """Act on a comment that is meant for the checker."""
        if assume := _ASSUME.match(words):
            line, _, cell = self.locate(start)
            for premise in re.split(r"\n[ \t]*+assume:", assume[1]):
                premise = " ".join(premise.split())
                premise = premise.strip("$") if re.fullmatch(r"\$++[^$]*+\$++", premise) else premise
                self.assumptions.append(Assumption(premise, line, len(self.spans), cell))
        elif _NO_CHECK.match(words):
            self._no_check_at = end

    def define(self, definition: Definition) -> None:
        if definition.is_macro:
            self.macros.append(definition.source)

    def defines(self, command: str) -> bool:
        for source in self.macros[self._named :]:
            self._names.update(definition.name for definition in definitions_in(source))
        self._named = len(self.macros)
        return command in self._names

    def include(self, name: str, options: Mapping[str, str], format: str, offset: int) -> None:
        """An included file is a page of its own, and its macros hold from here on."""
        if self._follow is None or {"literal", "code"} & options.keys() or name.startswith("<"):
            return
        try:
            page, lines = self._follow(name, options, format)
        except DerivationsError as error:
            self.omit(f"`{name}` {error}", offset)
        else:
            self._inclusions.append(Inclusion(page, lines, self.locate(offset)[0], len(self.macros)))
            self.macros += dict.fromkeys(page.macros[self._shared_macros :])

    def omit(self, message: str, offset: int) -> None:
        line, _, cell = self.locate(offset)
        self._omissions.append(Omission(message, line, cell))

    def formula(
        self,
        outer: tuple[int, int],
        inner: tuple[int, int],
        edits: Sequence[Edit] = (),
        *,
        display: bool,
        environment: str = "",
        label: str = "",
    ) -> None:
        """Add the formula that stands at `inner`, and with its delimiters at `outer`."""
        self.hide(*outer)
        latex, anchors = self._edited(*inner, edits)
        if not latex.strip():
            return
        before, self._prose = "".join(self._prose), []
        self.spans.append(
            MathSpan(
                latex,
                *outer,
                anchors,
                display,
                environment,
                label,
                before,
                no_check=self._takes_no_check(outer[0], display),
                cell=self.locate(outer[0])[2],
                macro_count=len(self.macros),
            )
        )

    def _takes_no_check(self, start: int, display: bool) -> bool:
        """The comment is for the next display, or for an inline formula that follows it directly."""
        at = self._no_check_at
        if at is None or not (display or (start - at < 100 and not self.text[at:start].strip())):
            return False
        self._no_check_at = None
        return True

    def _edited(
        self, start: int, end: int, edits: Sequence[Edit]
    ) -> tuple[str, tuple[tuple[int, int, int], ...]]:
        pieces, anchors, length = [], [], 0
        for cut, resume, replacement in (*edits, (end, end, "")):
            kept = self.text[start:cut]
            for at in (0, *(newline.end() for newline in re.finditer("\n", kept))):
                anchors.append((length + at, *self.locate(start + at)[:2]))
            pieces += [kept, replacement]
            length += len(kept) + len(replacement)
            start = resume
        return "".join(pieces), tuple(anchors)

    def page(self, path: Path, format: str, remark: str) -> Page:
        rest = "".join(self._prose) + self.text[self._prose_from :]
        spans = [replace(span, after=following.before) for span, following in pairwise(self.spans)]
        spans += [replace(span, after=rest) for span in self.spans[-1:]]
        macros, assumptions, omissions = tuple(self.macros), tuple(self.assumptions), tuple(self._omissions)
        found = tuple(spans), macros, assumptions, self.cells, omissions, tuple(self._inclusions)
        return Page(path, format, self.text, *found, remark)
