"""A user's own page, with a verdict at each step.

The page is not trusted, so it never meets Sphinx's parsers. Markdown's structure becomes nodes here, and
HTML, directives and roles stay text.
"""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.footnote import footnote_plugin

from derivations.documents.sources.page import Page
from derivations.report.text import place
from derivations.runner.outcome import CheckedFile
from derivations.sphinxext.elements import Break, badge, box, code, fold, link, paragraph, span, table
from derivations.sphinxext.ledger import Place
from derivations.sphinxext.overview import totals
from derivations.sphinxext.refutations import Trail
from derivations.sphinxext.sheet import Sheet
from derivations.sphinxext.site.links import Surroundings
from derivations.sphinxext.site.markdown import BOXES, from_markdown
from derivations.sphinxext.site.marks import BREAK, LABEL, MARK, label_mark, name_in, unmarked
from derivations.sphinxext.site.markup import as_markdown
from derivations.sphinxext.steps import Formulas
from derivations.terms.printing import plain

_DEEPEST = 5
_LONGEST_LISTING = 15
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(footnote_plugin, move_to_end=False)
_UNSHOWN = {"index", "contents", "tableofcontents", "toctree", "raw"}
_CELLS = {"code", "code-block", "code-cell", "python", "r", "julia"}
_DIRECTIVE = re.compile(r"\{(?:prf:)?([\w-]+)\}(.*)")
_OPTIONS = re.compile(r"\A(?:[ \t]*:[\w-]+:.*\n)*")
_CONTAINERS = {
    "bullet_list": nodes.bullet_list,
    "list_item": nodes.list_item,
    "blockquote": nodes.block_quote,
}
_STYLES = {"em": nodes.emphasis, "strong": nodes.strong}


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
        self.definitions: dict[str, Any] = {}
        # By its name, the content of each footnote, and its number, its anchor and that of its first mention.
        self.notes: dict[str | int, list[SyntaxTreeNode]] = {}
        self.mentioned: dict[str | int, tuple[int, str, str]] = {}
        self.open_fences = 0

    def write(self, name: str) -> nodes.section:
        self.formulas.record()
        blocks = self._parse(as_markdown(self.page))
        heading = _pop_title(blocks)
        title = _as_text(span("", *self._inline(heading))) if heading else ""
        top = self.sheet.section([title or name], paragraph("source", name), totals(self.sheet.tally.counts))
        top["classes"].append("dv-prose")
        top += Trail()
        if heading:
            self._name(top, heading)
        top += [node for index in self.waiting for node in self.formulas.digest(index, anchored=True)]
        self.waiting.clear()
        for omission in self.page.omissions:
            top += paragraph("reason", badge("not checked"), f" Line {omission.line}: {omission.message}")
        last = self._fill(top, blocks)
        last += self._footnotes()
        # A formula in an address or a picture's description has no place of its own, yet it has its verdicts.
        last += [self.formulas.display(index) for index in sorted(self.unshown)]
        last += [box("display", *premises) for premises in self.formulas.premises.values()]
        return top

    def _name(self, section: nodes.section, heading: SyntaxTreeNode) -> None:
        """A reference to a label in the heading shows the section's title."""
        labels = [name_in(mark) for mark in MARK.finditer(heading.children[0].content) if mark["label"]]
        shown = span("", *(node.deepcopy() for node in section[0].children))
        for label in labels:
            self.sheet.tally.places[label] = Place(section["ids"][0], _as_text(shown) or label)

    def _parse(self, markdown: str) -> list[SyntaxTreeNode]:
        return _tree(_MARKDOWN.parse(markdown, self.definitions)).children

    def _fill(self, top: nodes.section, blocks: list[SyntaxTreeNode]) -> nodes.section:
        """Nest the blocks under their headings, and return the section that is open at the end."""
        open_sections = [(0, top)]
        for block in blocks:
            if block.type == "heading":
                level = int(block.tag[1])
                while open_sections[-1][0] >= level:
                    open_sections.pop()
                section = self.sheet.section(self._inline(block), *self._verdicts())
                self._name(section, block)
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
            case "footnote_reference":
                self.notes[block.meta["label"]] = block.children
            case "fence" | "code_block":
                return self._code(block)
        return []

    def _code(self, block: SyntaxTreeNode) -> list[nodes.Node]:
        """A fence that holds formulas is a directive such as `{note}`: show its name, then its content."""
        directive = _DIRECTIVE.match(block.info)
        name = directive[1] if directive else ""
        is_prose = name in BOXES or any(mark["formula"] for mark in MARK.finditer(block.content))
        if is_prose and self.open_fences < _DEEPEST:
            self.open_fences += 1
            content = self._blocks(self._parse(_as_box(block.info, block.content)))
            self.open_fences -= 1
            return [box("box", *content)]
        source = unmarked(block.content).rstrip("\n")
        if name in _CELLS:
            source = _OPTIONS.sub("", source).strip("\n")
        elif block.info.startswith("{"):
            source = f"{unmarked(block.info)}\n{source}"
        if name in _UNSHOWN or not source.strip():
            return []
        listing, length = code(source, "python" if "python" in block.info else "none"), source.count("\n") + 1
        return [
            fold("aside listing", [f"{length} lines of code"], [listing])
            if length > _LONGEST_LISTING
            else listing
        ]

    def _paragraph(self, markdown: str) -> Iterator[nodes.Node]:
        end = 0
        for mark in MARK.finditer(markdown):
            if (
                mark["formula"]
                and (index := int(mark["formula"])) in self.unshown
                and self.page.spans[index].display
            ):
                yield from self._run_of_text(markdown[end : mark.start()])
                self.unshown.remove(index)
                yield self.formulas.display(index)
                end = mark.end()
        yield from self._run_of_text(markdown[end:])

    def _run_of_text(self, markdown: str) -> Iterator[nodes.Node]:
        if markdown.strip(f" \t\n.,{BREAK}"):
            text = markdown.strip(f" \t\n{BREAK}")
            tree = _tree(_MARKDOWN.parseInline(text, self.definitions))
            yield paragraph("" if re.sub(LABEL, "", text) else "anchors", *self._inline(tree))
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
            case "softbreak":
                return [nodes.Text("\n")]
            case "hardbreak":
                return [Break()]
            case "footnote_ref":
                return [self._note(phrase)]
            case "code_inline":
                return [nodes.literal("", unmarked(phrase.content))]
            case "link":
                return [self.around.link(self.page.path, str(phrase.attrs["href"]), self._inline(phrase))]
            case "image":
                return [
                    self.around.picture(self.page.path, str(phrase.attrs["src"]), unmarked(phrase.content))
                ]
        return self._inline(phrase)

    def _text(self, text: str) -> Iterator[nodes.Node]:
        end = 0
        for mark in MARK.finditer(text):
            yield nodes.Text(text[end : mark.start()])
            end = mark.end()
            if mark[0] == BREAK:
                yield Break()
            elif mark["label"] is not None:
                yield self._anchor(name_in(mark))
            elif mark["reference"] is not None:
                yield self.formulas.reference(name_in(mark))
            elif (index := int(mark["formula"])) in self.unshown:
                self.unshown.remove(index)
                self.waiting.append(index)
                yield self.formulas.inline(index)
        yield nodes.Text(text[end:])

    def _anchor(self, label: str) -> nodes.inline:
        anchor = span("")
        anchor["ids"] = self.sheet.target(label)["ids"]
        self.sheet.tally.places.setdefault(label, Place(anchor["ids"][0], label))
        return anchor

    def _note(self, phrase: SyntaxTreeNode) -> nodes.Node:
        """The number of a footnote, which is given when it is first mentioned."""
        name = phrase.meta.get("label") or phrase.meta["id"]
        if not phrase.meta.get("label"):
            self.notes[name] = self._parse(self.definitions["footnotes"]["list"][name]["content"])
        number = nodes.superscript()
        if name not in self.mentioned:
            number["ids"] = self.sheet.target("note mention")["ids"]
            self.mentioned[name] = (
                len(self.mentioned) + 1,
                self.sheet.target("note")["ids"][0],
                number["ids"][0],
            )
        place, anchor, _ = self.mentioned[name]
        number += link(anchor, str(place))
        return number

    def _footnotes(self) -> list[nodes.Node]:
        items: list[nodes.Node] = []
        # A note may mention another, so the list grows on the way.
        while len(items) < len(self.mentioned):
            name, (_, anchor, mention) = list(self.mentioned.items())[len(items)]
            body = self._blocks(self.notes.pop(name, []))
            if not body or not isinstance(body[-1], nodes.paragraph):
                body.append(paragraph(""))
            body[-1] += [nodes.Text(" "), link(mention, "↩")]
            items.append(nodes.list_item("", *body, ids=[anchor]))
        return [box("notes", nodes.enumerated_list("", *items, enumtype="arabic"))] if items else []


def _pop_title(blocks: list[SyntaxTreeNode]) -> SyntaxTreeNode | None:
    """The heading that opens the page, or else its only one of the first rank."""
    chief = [place for place, block in enumerate(blocks) if block.tag == "h1"]
    if blocks and blocks[0].type == "heading":
        return blocks.pop(0)
    return blocks.pop(chief[0]) if len(chief) == 1 else None


def _as_box(info: str, content: str) -> str:
    """A directive's name and title as a heading, its label as a mark, and its content without options."""
    directive, options = _DIRECTIVE.match(info), _OPTIONS.findall(content)[0]
    heading = (
        ": ".join(filter(None, [directive[1].capitalize(), directive[2].strip()])) if directive else info
    )
    labels = "".join(map(label_mark, re.findall(r":(?:label|name):(.*)", options)))
    body = from_markdown(content.removeprefix(options))
    return f"{f'**{heading}**' if heading else ''}{labels}\n\n{body}"


def _as_text(title: nodes.inline) -> str:
    """A title also appears on pages that do not load MathJax."""
    for formula in list(title.findall(nodes.math)):
        formula.children = [nodes.Text(plain(formula.astext()))]
    return title.astext().strip()


def _tree(tokens: list[Token]) -> SyntaxTreeNode:
    """The parser limits how deeply blocks nest, but not emphasis, which could exhaust the stack."""
    for token in tokens:
        token.children = token.children and [
            child for child in token.children if not child.nesting or child.level < _DEEPEST
        ]
    return SyntaxTreeNode(tokens)
