"""A document as the checker sees it: formulas in order, with the prose between them. No format shows here."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path


@dataclass(frozen=True)
class MathSpan:
    r"""One formula, inline or displayed.

    `latex` is what stands between the delimiters, with its `\label`, `\tag`, `&` and `\\`. Whatever belongs
    to the format (a comment, a quotation's `>`, Jekyll's escapes) is blanked out or dropped. `environment`
    names the one that delimits it, such as `align*`, whose `\begin` and `\end` are not part of `latex`;
    inside dollar signs an environment stays in `latex`.

    `display` is also true of an inline formula that has a line to itself or an equation number. `label` is a
    number or name that is written outside the mathematics, without its brackets: `17` for `(17)`.

    `before` is all the prose since the previous formula, and `after` is all of it up to the next. Both keep
    their markup and headings, and lack code and comments.

    `Page.text[start:end]` is the formula with its delimiters and label. `anchors` are the triples (offset
    in `latex`, line, column) from which `position` counts. In a notebook, lines count within `cell`, and
    cells count from 1. The first `macro_count` of `Page.macros` are in force here.
    """

    latex: str
    start: int
    end: int
    anchors: tuple[tuple[int, int, int], ...]
    display: bool
    environment: str = ""
    label: str = ""
    before: str = ""
    after: str = ""
    no_check: bool = False
    cell: int | None = None
    macro_count: int = 0

    @property
    def line(self) -> int:
        return self.anchors[0][1]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, both from 1, of `latex[offset]`."""
        found = bisect_right(self.anchors, offset, key=lambda anchor: anchor[0])
        start, line, column = self.anchors[max(found - 1, 0)]
        return line, column + offset - start


@dataclass(frozen=True)
class Assumption:
    """The premise of an `assume:` comment, which stands just before `Page.spans[span]`.

    A premise of the whole book has line 0 and span 0.
    """

    latex: str
    line: int = 0
    span: int = 0
    cell: int | None = None


@dataclass(frozen=True)
class Omission:
    """Something that was seen and could not be taken, such as a display that is never closed."""

    message: str
    line: int
    cell: int | None = None


@dataclass(frozen=True)
class Inclusion:
    """The directive at `line` shows `lines` of `page`, as Sphinx's `include` does.

    The first `macro_count` macros of the including page are in force there.
    """

    page: "Page"
    lines: range
    line: int
    macro_count: int = 0


@dataclass(frozen=True)
class Citation:
    """A reference to the formulas `targets` of `home`, another page of the book.

    It stands in or next to `Page.spans[span]`. `label` is the one that was cited, and `is_loose` says that a
    whole page or section was. It `is_circular` if the citations of the cited section lead back to the section
    that it stands in.
    """

    span: int
    home: "Page"
    targets: range
    label: str = ""
    is_loose: bool = False
    is_circular: bool = False


@dataclass(frozen=True)
class Page:
    r"""One file. `format` is the name of its format, and `remark` the pattern of a comment in that.

    `macros` holds definitions as their authors wrote them (`\newcommand{\R}{\mathbb{R}}`), the book's
    first, so that a later one replaces an earlier one. The `text` of a notebook is that of its typeset
    cells, and `cells` pairs the number of each with the count of the lines before it.

    `citations` and `conventions` are all that it takes from other pages besides macros. A convention is one
    sentence of an earlier page, as a page of its own.
    """

    path: Path
    format: str
    text: str
    spans: tuple[MathSpan, ...]
    macros: tuple[str, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    cells: tuple[tuple[int, int], ...] = ()
    omissions: tuple[Omission, ...] = ()
    inclusions: tuple[Inclusion, ...] = ()
    remark: str = "<!-- {} -->"
    citations: tuple[Citation, ...] = ()
    conventions: tuple["Page", ...] = ()

    @cached_property
    def digest(self) -> str:
        """It covers all that the page's verdicts depend on, but for the checker itself."""
        premises = [assumption.latex for assumption in self.assumptions]
        spans = [(span.start, span.end, span.macro_count) for span in self.spans]
        cited = [(*{**vars(it), "home": it.home.digest}.values(), it.home.path.name) for it in self.citations]
        kept = [(it.digest, [span.label for span in it.spans]) for it in self.conventions]
        parts = self.format, self.text, self.cells, spans, self.macros, premises, cited, kept
        return sha256(ascii(parts).encode()).hexdigest()

    @cached_property
    def depends_on(self) -> frozenset[Path]:
        """The other pages whose statements reach this one, at any remove, by their resolved paths."""
        others = (*(citation.home for citation in self.citations), *self.conventions)
        return frozenset(path for other in others for path in (other.path, *other.depends_on))

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    def source_line(self, line: int, cell: int | None = None) -> str:
        above = 0 if cell is None else dict(self.cells)[cell]
        return self._lines[above + line - 1]

    def inheriting(self, macros: Sequence[str]) -> "Page":
        """This page with `macros` in force from its start."""
        if not macros:
            return self
        spans = (replace(span, macro_count=span.macro_count + len(macros)) for span in self.spans)
        return replace(self, spans=tuple(spans), macros=(*macros, *self.macros))

    def comment(self, words: str) -> str:
        """`words` as a comment in this page's own syntax."""
        return self.remark.format(words)
