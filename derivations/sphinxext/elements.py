"""The pieces that every page is made of.

They are docutils nodes, built directly and never parsed from markup, so whatever text goes in stays text.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from docutils import nodes
from sphinx import addnodes

from derivations.decision import CONDITIONAL

Content: TypeAlias = nodes.Node | str

_MATH_OR_CODE = re.compile(r"\$([^$]+)\$|`([^`]+)`")


class Fold(nodes.container):
    """HTML's `details`. Other builders see a plain container."""


class Summary(nodes.paragraph):
    """The line of a `Fold` that is always visible."""


class Break(nodes.inline):
    """HTML's `br`."""


def visit_break(writer: Any, node: Break) -> None:
    writer.body.append("<br>")
    raise nodes.SkipNode


def visit_fold(writer: Any, node: Fold) -> None:
    writer.body.append(writer.starttag(node, "details"))


def depart_fold(writer: Any, node: Fold) -> None:
    writer.body.append("</details>\n")


def visit_summary(writer: Any, node: Summary) -> None:
    writer.body.append(writer.starttag(node, "summary", ""))


def depart_summary(writer: Any, node: Summary) -> None:
    writer.body.append("</summary>\n")


def _classes(kinds: str) -> list[str]:
    return [f"dv-{kind}" for kind in kinds.split()]


def as_nodes(content: Iterable[Content]) -> list[nodes.Node]:
    return [part if isinstance(part, nodes.Node) else nodes.Text(part) for part in content]


def box(kinds: str, *children: nodes.Node) -> nodes.container:
    return nodes.container("", *children, classes=_classes(kinds))


def paragraph(kinds: str, *content: Content) -> nodes.paragraph:
    return nodes.paragraph("", "", *as_nodes(content), classes=_classes(kinds))


def span(kinds: str, *content: Content) -> nodes.inline:
    return nodes.inline("", "", *as_nodes(content), classes=_classes(kinds))


def only(builders: str, *children: nodes.Node) -> addnodes.only:
    return addnodes.only("", *children, expr=builders)


def fold(kinds: str, summary: Sequence[Content], body: Sequence[nodes.Node]) -> Fold:
    """Paper cannot be unfolded, so `body` is for HTML alone."""
    hidden = only("html", box("folded", *body))
    return Fold("", Summary("", "", *as_nodes(summary)), hidden, classes=_classes(kinds))


def math(latex: str) -> nodes.math:
    return nodes.math("", latex)


def formula(first: str, *rest: str) -> nodes.inline:
    """Mathematics at display size that starts at the left margin.

    Where it is too wide, it goes on in a new line before one of `rest`, or else it scrolls.
    """
    parts = [[math(rf"\displaystyle {latex}")] for latex in (first, *(f"{{}} {each}" for each in rest))]
    return span("formula wrapping" if rest else "formula", *joined(parts, " "))


def badge(status: str) -> nodes.inline:
    """The style sheet adds a sign and a colour, but the word alone says it all."""
    word = "proved conditionally" if status == CONDITIONAL else status
    return span(f"badge {status.replace(' ', '-')}", word)


def link(anchor: str, *content: Content) -> nodes.reference:
    return nodes.reference("", "", *as_nodes(content), refid=anchor, internal=True)


def code(source: str, language: str = "none") -> nodes.literal_block:
    return nodes.literal_block(source, source, language=language, force=True)


def words(text: str) -> list[nodes.Node]:
    """Plain text with mathematics between dollar signs and code between backticks."""
    parts: list[Content] = []
    end = 0
    for found in _MATH_OR_CODE.finditer(text):
        parts += [text[end : found.start()], math(found[1]) if found[1] else nodes.literal("", found[2])]
        end = found.end()
    return as_nodes(part for part in [*parts, text[end:]] if part != "")


def paragraphs(text: str) -> list[nodes.paragraph]:
    return [paragraph("", *words(part.strip())) for part in re.split(r"\n\s*\n", text) if part.strip()]


def joined(items: Sequence[Sequence[Content]], separator: str) -> list[Content]:
    return [part for item in items for part in (separator, *item)][1:]


def listing(items: Sequence[Sequence[Content]]) -> list[Content]:
    """The items as in "a, b and c"."""
    return joined([joined(items[:-1], ", "), items[-1]] if items[1:] else items, " and ")


def table(
    kinds: str, head: Sequence[Sequence[Content]], rows: Sequence[Sequence[Sequence[Content]]]
) -> nodes.table:
    """A cell is a list of inline content. `head` may be empty."""

    def row(cells: Sequence[Sequence[Content]]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", paragraph("", *cell)) for cell in cells))

    width = len(head or rows[0])
    # Only the text builder heeds the width, and in Sphinx 8 it never finishes wrapping a narrow column.
    group = nodes.tgroup("", *(nodes.colspec(colwidth=20) for _ in range(width)), cols=width)
    if head:
        group += nodes.thead("", row(head))
    group += nodes.tbody("", *map(row, rows))
    return nodes.table("", group, classes=["colwidths-auto", *_classes(kinds)])
