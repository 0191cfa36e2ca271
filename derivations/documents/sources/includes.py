"""A page with the files that it shows through the `include` of reStructuredText, MyST or Quarto."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from derivations.documents.sources.draft import Draft
from derivations.documents.sources.files import existing, read_text
from derivations.documents.sources.folder import Folder
from derivations.documents.sources.format import Format
from derivations.documents.sources.limits import MAX_INPUT_DEPTH
from derivations.documents.sources.page import Inclusion, Page
from derivations.documents.sources.project import Project
from derivations.documents.sources.registry import FORMATS, format_of
from derivations.errors import DerivationsError


class Includer:
    """Reads `main`, and each file once that it includes from inside the folder `within`.

    `sources` is the top of the site, from which a name with a leading slash counts.
    """

    def __init__(self, main: Path, project: Project, within: Path, sources: Path | None = None) -> None:
        self.project, self.within, self.sources = project, within, sources
        self._folder = main.parent.resolve()
        self._reading: list[Path] = []
        self._pages: dict[Path, Page] = {}
        self.page = self._read(main, format_of(main))

    def _read(self, path: Path, format: Format) -> Page:
        text, project = read_text(path, format.max_bytes), self.project
        new_draft = partial(Draft, macros=project.definitions(), premises=project.assume, follow=self._follow)
        top = self.sources or self._folder
        folder = Folder(path.resolve().parent, self.within, top, top / "_includes", top / "docs")
        new_draft = partial(new_draft, borrow=folder.macros)
        self._reading.append(path.resolve())
        try:
            return format.scan(text, new_draft).page(path, format.name, format.remark)
        finally:
            self._reading.pop()

    def _follow(self, name: str, options: Mapping[str, str], format: str) -> tuple[Page, range]:
        path = next(filter(None, (existing(folder / name.lstrip("/")) for folder in self._bases(name))), None)
        if path is None or not path.is_relative_to(self.within):
            raise DerivationsError("is not read: it is not a file inside the project")
        if path in self._reading:
            raise DerivationsError("is not read again: it includes itself")
        if len(self._reading) > MAX_INPUT_DEPTH:
            raise DerivationsError(f"is not read: files are nested more than {MAX_INPUT_DEPTH} deep")
        if path not in self._pages:
            own = format_of(path)
            if own.name == "text":
                own = FORMATS["markdown" if "myst" in options.get("parser", "") else format]
            self._pages[path] = self._read(path, own)
        return self._pages[path], _shown_lines(self._pages[path].text, options)

    def _bases(self, name: str) -> list[Path]:
        if not name.startswith("/"):
            return [self._folder, self._reading[-1].parent]
        return [self.sources] if self.sources else []


def _shown_lines(text: str, options: Mapping[str, str]) -> range:
    lines = text.split("\n")[: -1 if text.endswith("\n") else None]
    try:
        start, end = (int(options[key]) if options.get(key) else None for key in ("start-line", "end-line"))
    except ValueError:
        raise DerivationsError("is not read: `start-line` and `end-line` must be numbers") from None
    numbers, part = range(1, len(lines) + 1)[start:end], "\n".join(lines[start:end])
    after, before = (_unquoted(options.get(key, "")) for key in ("start-after", "end-before"))
    begin = part.find(after) + len(after) if after in part else 0
    stop = part.find(before, begin) if before and before in part[begin:] else len(part)
    return numbers[part.count("\n", 0, begin) : part.count("\n", 0, stop) + 1]


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] in "\"'" else value


def included(page: Page) -> list[Inclusion]:
    """Each part of a file that `page` shows, at any depth, with the line of `page` that brings it in."""
    found: dict[tuple[Path, range], Inclusion] = {}

    def visit(inclusion: Inclusion, outermost: Inclusion) -> None:
        if (key := (inclusion.page.path, inclusion.lines)) not in found:
            found[key] = replace(outermost, page=inclusion.page, lines=inclusion.lines)
            for inner in inclusion.page.inclusions:
                if inner.line in inclusion.lines:
                    visit(inner, outermost)

    for inclusion in page.inclusions:
        visit(inclusion, inclusion)
    return list(found.values())
