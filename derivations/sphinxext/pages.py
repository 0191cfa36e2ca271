"""A user's own page, with a verdict at each step.

The page is not trusted, so it never meets Sphinx's parsers. Markdown's structure becomes nodes here, and
HTML, directives and roles stay text.
"""

import base64
import mimetypes
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from os.path import realpath
from pathlib import Path
from urllib.parse import unquote

from docutils import nodes
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from derivations.documents.sources.page import Page
from derivations.report.text import place
from derivations.runner.outcome import CheckedFile
from derivations.sphinxext.elements import badge, box, code, paragraph, span, table
from derivations.sphinxext.markup import MARK, as_markdown
from derivations.sphinxext.overview import totals
from derivations.sphinxext.sheet import Sheet
from derivations.sphinxext.steps import Formulas
from derivations.terms.printing import plain

LARGEST_PICTURE = 5_000_000
_DEEPEST = 5
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
_CONTAINERS = {
    "bullet_list": nodes.bullet_list,
    "list_item": nodes.list_item,
    "blockquote": nodes.block_quote,
}
_STYLES = {"em": nodes.emphasis, "strong": nodes.strong}


@dataclass(frozen=True)
class Surroundings:
    """Pictures are taken from under `root` only. `addresses` has the site's page for each real path."""

    root: Path
    addresses: Mapping[str, str]


def render_page(sheet: Sheet, file: CheckedFile, name: str, around: Surroundings) -> nodes.section:
    if file.page is None:
        sheet.fail(f"{place(file.path)}: {file.error}")
        return sheet.section([name], paragraph("", badge("fails"), " ", file.error))
    return _PageWriter(sheet, file, file.page, around).write(name)


class _PageWriter:
    def __init__(self, sheet: Sheet, file: CheckedFile, page: Page, around: Surroundings) -> None:
        self.sheet, self.page, self.around = sheet, page, around
        self.formulas = Formulas(sheet, file, page, numbered=True)
        self.unshown = set(range(len(page.spans)))
        # The inline formulas of the block in hand, whose verdicts follow it.
        self.waiting: list[int] = []
        self.link_definitions: dict[str, object] = {}
        self.open_fences = 0

    def write(self, name: str) -> nodes.section:
        self.formulas.record()
        blocks = self._parse(as_markdown(self.page))
        title = self._title(blocks.pop(0)) if blocks and blocks[0].type == "heading" else ""
        top = self.sheet.section([title or name], paragraph("source", name), totals(self.sheet.tally.counts))
        top["classes"].append("dv-prose")
        top += [node for index in self.waiting for node in self.formulas.digest(index, anchored=True)]
        self.waiting.clear()
        for omission in self.page.omissions:
            top += paragraph("reason", badge("not checked"), f" Line {omission.line}: {omission.message}")
        last = self._fill(top, blocks)
        # A formula in an address or a picture's description has no place of its own, yet it has its verdicts.
        last += [self.formulas.display(index) for index in sorted(self.unshown)]
        last += [box("display", *premises) for premises in self.formulas.premises.values()]
        return top

    def _title(self, heading: SyntaxTreeNode) -> str:
        """Plain text, since a title also appears on pages that do not load MathJax."""
        title = span("", *self._inline(heading))
        for formula in list(title.findall(nodes.math)):
            formula.children = [nodes.Text(plain(formula.astext()))]
        return title.astext().strip()

    def _parse(self, markdown: str) -> list[SyntaxTreeNode]:
        return _tree(_MARKDOWN.parse(markdown, self.link_definitions)).children

    def _fill(self, top: nodes.section, blocks: list[SyntaxTreeNode]) -> nodes.section:
        """Nest the blocks under their headings, and return the section that is open at the end."""
        open_sections = [(0, top)]
        for block in blocks:
            if block.type == "heading":
                level = int(block.tag[1])
                while open_sections[-1][0] >= level:
                    open_sections.pop()
                section = self.sheet.section(self._inline(block), *self._verdicts())
                open_sections[-1][1].append(section)
                open_sections.append((level, section))
            else:
                open_sections[-1][1].extend(self._block(block))
        return open_sections[-1][1]

    def _blocks(self, blocks: list[SyntaxTreeNode]) -> list[nodes.Node]:
        return [node for block in blocks for node in self._block(block)]

    def _block(self, block: SyntaxTreeNode) -> list[nodes.Node]:
        if block.type in _CONTAINERS:
            return [_CONTAINERS[block.type]("", *self._blocks(block.children))]
        match block.type:
            case "paragraph":
                return list(self._paragraph(block.children[0].content))
            case "ordered_list":
                items = self._blocks(block.children)
                return [
                    nodes.enumerated_list("", *items, enumtype="arabic", start=block.attrs.get("start", 1))
                ]
            case "heading":
                return [paragraph("", nodes.strong("", "", *self._inline(block))), *self._verdicts()]
            case "table":
                rows = (row for part in block.children for row in part.children)
                head, *body = ([self._inline(cell) for cell in row.children] for row in rows)
                return [table("", head, body or [[[] for _ in head]]), *self._verdicts()]
            case "fence" | "code_block":
                return self._code(block)
        return []

    def _code(self, block: SyntaxTreeNode) -> list[nodes.Node]:
        """A fence that holds formulas is a directive such as `{note}`: show its name, then its content."""
        if self.open_fences < _DEEPEST and any(mark[1] for mark in MARK.finditer(block.content)):
            name = [paragraph("", nodes.literal("", _unmarked(block.info)))] if block.info else []
            self.open_fences += 1
            content = self._blocks(self._parse(block.content))
            self.open_fences -= 1
            return [nodes.block_quote("", *name, *content)]
        source = _unmarked(block.content).rstrip("\n")
        if block.info.startswith("{"):
            source = f"{_unmarked(block.info)}\n{source}"
        return [code(source, "python" if block.info == "python" else "none")] if source.strip() else []

    def _paragraph(self, markdown: str) -> Iterator[nodes.Node]:
        end = 0
        for mark in MARK.finditer(markdown):
            if mark[1] and (index := int(mark[1])) in self.unshown and self.page.spans[index].display:
                yield from self._run_of_text(markdown[end : mark.start()])
                self.unshown.remove(index)
                yield self.formulas.display(index)
                end = mark.end()
        yield from self._run_of_text(markdown[end:])

    def _run_of_text(self, markdown: str) -> Iterator[nodes.Node]:
        if markdown.strip(" \t\n.,"):
            tree = _tree(_MARKDOWN.parseInline(markdown.strip(), self.link_definitions))
            yield paragraph("", *self._inline(tree))
            yield from self._verdicts()

    def _verdicts(self) -> list[nodes.Node]:
        waiting, self.waiting = self.waiting, []
        return [node for index in waiting for node in self.formulas.digest(index, anchored=False)]

    def _inline(self, parent: SyntaxTreeNode) -> list[nodes.Node]:
        return [node for child in parent.children for node in self._phrase(child)]

    def _phrase(self, phrase: SyntaxTreeNode) -> list[nodes.Node]:
        if phrase.type in _STYLES:
            return [_STYLES[phrase.type]("", "", *self._inline(phrase))]
        match phrase.type:
            case "text":
                return list(self._text(phrase.content))
            case "softbreak" | "hardbreak":
                return [nodes.Text("\n")]
            case "code_inline":
                return [nodes.literal("", _unmarked(phrase.content))]
            case "link":
                return self._link(str(phrase.attrs["href"]), self._inline(phrase))
            case "image":
                return self._picture(str(phrase.attrs["src"]), _unmarked(phrase.content))
        return self._inline(phrase)

    def _text(self, text: str) -> Iterator[nodes.Node]:
        end = 0
        for mark in MARK.finditer(text):
            yield nodes.Text(text[end : mark.start()])
            end = mark.end()
            if not mark[1]:
                name = _unmarked(mark[0])
                yield self.formulas.reference(name) or nodes.Text(f"({name})")
            elif (index := int(mark[1])) in self.unshown:
                self.unshown.remove(index)
                self.waiting.append(index)
                yield self.formulas.inline(index)
        yield nodes.Text(text[end:])

    def _link(self, address: str, label: list[nodes.Node]) -> list[nodes.Node]:
        """Only the web and the other pages of the site can be linked to."""
        if not _WEB_ADDRESS.match(address):
            address = self.around.addresses.get(self._local(address), "")
        return [nodes.reference("", "", *label, refuri=address)] if address else label

    def _picture(self, address: str, description: str) -> list[nodes.Node]:
        """Embedded, so that it needs no network, and an SVG file cannot be opened to run its scripts."""
        path = Path(self._local(address))
        kind = mimetypes.guess_type(path.name)[0] or ""
        if kind.startswith("image/") and path.is_relative_to(self.around.root):
            with suppress(OSError):
                if path.is_file() and path.stat().st_size <= LARGEST_PICTURE:
                    uri = f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
                    return [nodes.image(uri=uri, alt=description)]
        return self._link(address, [span("", f"[{description or 'picture'}]")])

    def _local(self, address: str) -> str:
        return realpath(self.page.path.parent / unquote(address.partition("#")[0]).replace("\0", ""))


def _tree(tokens: list[Token]) -> SyntaxTreeNode:
    """The parser limits how deeply blocks nest, but not emphasis, which could exhaust the stack."""
    for token in tokens:
        token.children = token.children and [
            child for child in token.children if not child.nesting or child.level < _DEEPEST
        ]
    return SyntaxTreeNode(tokens)


def _unmarked(text: str) -> str:
    """Text for a place that can hold no formula or link."""
    return MARK.sub(lambda mark: "…" if mark[1] else bytes.fromhex(mark[2]).decode(), text)
