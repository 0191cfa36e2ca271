"""The prose of any format as Markdown, with a mark in the place of each formula and each reference.

It only has to read well. What it does not know, it leaves as text.
"""

import re
from textwrap import dedent

from derivations.documents.sources.page import Page
from derivations.sphinxext.site.latex import from_latex
from derivations.sphinxext.site.markdown import from_markdown
from derivations.sphinxext.site.marks import (
    LABEL,
    MARK,
    REFERENCE,
    RESERVED,
    fenced,
    formula_mark,
    label_mark,
    reference_mark,
)

_REFERENCE = re.compile(
    r"\\(?!href|hyperref)[A-Za-z]{0,12}ref\*?\s*\{([^{}\n]*)\}"
    r"|(?:\{(?:eq|ref|numref|prf:ref)\}|:(?:eq|eqref|ref|numref):)`(?:[^`<\n]*<)?([^`<>\n]*)>?`"
)
_LABEL_ABOVE_HEADING = re.compile(rf"^({LABEL})\s*\n(#+ .*)", re.MULTILINE)
_LABEL_BELOW_HEADING = re.compile(rf"^(#+ .*)\n\s*({LABEL})", re.MULTILINE)


def as_markdown(page: Page) -> str:
    """The label of a section ends up in its heading."""
    pieces, end = [], 0
    for index, span in enumerate(page.spans):
        pieces += [page.text[end : span.start].translate(RESERVED), formula_mark(index)]
        end = span.end
    text = "".join(pieces) + page.text[end:].translate(RESERVED)
    text = _REFERENCE.sub(lambda found: reference_mark(found[1] or found[2] or ""), text)
    # A number comes with its own brackets.
    text = re.sub(rf"\(({REFERENCE})\)", r"\1", text)
    text = {"latex": from_latex, "rst": _from_rst}.get(page.format, from_markdown)(text)
    return _LABEL_ABOVE_HEADING.sub(r"\2\1", _LABEL_BELOW_HEADING.sub(r"\1\2", text))


_RST_HEADING = re.compile(r"^(?:([=\-~^\"#*+])\1{2,}\n)? *(\S.*)\n([=\-~^\"#*+])\3{2,}[ \t]*$", re.MULTILINE)
_INDENTED = r"((?:\n+[ \t]+\S.*)*)"
_RST_BLOCK = re.compile(rf"^(\.\. [\w:-]+::.*|\.\.(?!\S).*|\S.*::[ \t]*$){_INDENTED}", re.MULTILINE)


def _from_rst(text: str) -> str:
    styles: dict[tuple[str, str], int] = {}

    def heading(found: re.Match[str]) -> str:
        return f"{'#' * min(styles.setdefault((found[1], found[3]), len(styles) + 1), 6)} {found[2]}"

    def block(found: re.Match[str]) -> str:
        if not found[1].startswith(".."):
            return found[1].rstrip()[:-1] + fenced(found[2])
        if label := re.fullmatch(r"\.\. _([\w:.-]+):\s*", found[0]):
            return label_mark(label[1])
        if note := re.match(r"\.\. \[([#\d][\w-]*)\]", found[0]):
            return f"[^{note[1]}]: {' '.join(found[0][note.end() :].split())}"
        if "::" not in found[1]:
            return ""
        return f"`{found[1]}`\n\n{dedent(found[2])}" if MARK.search(found[0]) else fenced(found[0])

    text = _RST_BLOCK.sub(block, _RST_HEADING.sub(heading, text))
    text = re.sub(r" ?\[([#\d][\w-]*)\]_", r"[^\1]", text)
    return re.sub(r"`([^`<\n]{1,200}?) ?<([^\s`]+)>`__?", r"[\1](\2)", text)
