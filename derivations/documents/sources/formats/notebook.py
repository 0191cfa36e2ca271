"""Jupyter notebooks: the Markdown cells, read as one page."""

import json
from collections.abc import Iterable

from derivations.documents.sources.draft import Draft
from derivations.documents.sources.formats.markdown import MarkdownScanner
from derivations.documents.sources.limits import MAX_TEXT_BYTES
from derivations.errors import DerivationsError


def scan_notebook(text: str, macros: list[str], premises: Iterable[str]) -> Draft:
    sources = _markdown_cells(text)
    cells, extents, lines, offset = [], [], 0, 0
    for number, source in sources.items():
        cells.append((number, lines))
        extents.append((offset, offset + len(source)))
        lines += source.count("\n") + 2
        offset += len(source) + 2
    if offset > MAX_TEXT_BYTES:
        raise DerivationsError(f"has more Markdown than the limit of {MAX_TEXT_BYTES // 1_000_000} MB")
    draft = Draft("\n\n".join(sources.values()), macros, premises, cells)
    for start, end in extents:
        MarkdownScanner(draft, start, end).scan()
    return draft


def _markdown_cells(text: str) -> dict[int, str]:
    """The source of each Markdown cell, by its number among all the cells."""
    try:
        return {
            number: "".join(cell["source"]).replace("\r\n", "\n")
            for number, cell in enumerate(json.loads(text)["cells"], 1)
            if cell["cell_type"] == "markdown"
        }
    except json.JSONDecodeError as error:
        raise DerivationsError(f"is not a valid notebook: {error.msg} (line {error.lineno})") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise DerivationsError("is not a valid notebook: it needs a list of cells, as in format 4") from None
