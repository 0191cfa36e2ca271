"""Jupyter notebooks: the cells that are typeset, read as one page."""

import json
import re
from collections.abc import Iterator

from derivations.documents.sources.draft import Draft
from derivations.documents.sources.files import TooLargeError
from derivations.documents.sources.format import Format, NewDraft
from derivations.documents.sources.formats.markdown import MarkdownScanner, in_front_matter
from derivations.documents.sources.formats.text import TextScanner
from derivations.documents.sources.limits import MAX_NOTEBOOK_BYTES, MAX_TEXT_BYTES
from derivations.documents.sources.macros.markup import in_markup
from derivations.documents.sources.scanner import Scanner
from derivations.errors import DerivationsError

# The first line of a code cell that is typeset and not run.
_MAGIC = re.compile(r"\s*+%%(latex|markdown)(?!\S)")
_SHOWN_DEFINITIONS = re.compile(
    r"""\b(?:Latex|Math|Markdown|HTML)\(\s*+r["']++[\s$]*+\\(?:newcommand|def|Declare)"""
)
_WEB_MAGIC = re.compile(r"\s*+%%(html|javascript|js)(?!\S)")
_SCANNERS: dict[str, type[Scanner]] = {"markdown": MarkdownScanner, "latex": TextScanner}


def _scan(text: str, new_draft: NewDraft) -> Draft:
    sources, cells, parts, lines, offset = [], [], [], 0, 0
    headers: list[str] = []
    for number, scanner, source, skipped in _cells(text):
        if scanner is None:
            headers.append(source)
            continue
        sources.append(source)
        cells.append((number, lines))
        parts.append((scanner, offset, offset + skipped, offset + len(source)))
        lines += source.count("\n") + 2
        offset += len(source) + 2
    if offset > MAX_TEXT_BYTES:
        raise TooLargeError(f"has more Markdown than the limit of {MAX_TEXT_BYTES // 1_000_000} MB")
    draft = new_draft("\n\n".join(sources), cells=cells)
    for header in headers:
        is_data = header.lstrip().startswith("---")
        draft.macros += in_front_matter(header, draft.borrow) if is_data else in_markup(header)
    for scanner, start, body, end in parts:
        draft.hide(start, body)
        scanner(draft, body, end).scan()
    return draft


def _cells(text: str) -> Iterator[tuple[int, type[Scanner] | None, str, int]]:
    """For each: its number among all the cells, its scanner, its source, and the length of its magic.

    A cell that is not typeset, but may set macros up for those that are, has no scanner.
    """
    try:
        for number, cell in enumerate(json.loads(text)["cells"], 1):
            written = cell["source"] if cell["cell_type"] == "markdown" else cell.get("source") or ""
            source = "".join(written).replace("\r\n", "\n")
            if cell["cell_type"] == "markdown":
                yield number, MarkdownScanner, source, 0
            elif cell["cell_type"] == "code" and (magic := _MAGIC.match(source)):
                yield number, _SCANNERS[magic[1]], source, magic.end()
            elif cell["cell_type"] == "raw" or _SHOWN_DEFINITIONS.search(source):
                yield number, None, source, 0
            elif magic := _WEB_MAGIC.match(source):
                body = source[magic.end() :]
                yield number, None, body if magic[1] == "html" else f"<script>{body}</script>", 0
    except json.JSONDecodeError as error:
        raise DerivationsError(f"is not a valid notebook: {error.msg} (line {error.lineno})") from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise DerivationsError("is not a valid notebook: it needs a list of cells, as in format 4") from None


FORMAT = Format("notebook", (".ipynb",), _scan, max_bytes=MAX_NOTEBOOK_BYTES)
