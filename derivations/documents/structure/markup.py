"""The marks with which LaTeX, Markdown and reST open and close the places of an outline."""

import re
from collections.abc import Iterator
from functools import cached_property

from derivations.documents.structure.languages import DISPLAY, INLINE, PHRASES, TITLES, any_of, key_of, whole
from derivations.documents.structure.outline import Kind, Outline
from derivations.read.tex.macro_syntax import TexText

_KINDS = {
    "theorem": Kind.THEOREM,
    "proof": Kind.PROOF,
    "solution": Kind.SOLUTION,
    "example": Kind.EXAMPLE,
    "case": Kind.CASE,
    "convention": Kind.BLOCK,
}
_TITLE = any_of(TITLES)
_ANY_TITLE = "|".join(TITLES.values())
_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection")
_LISTS = re.compile(r"(?:enumerate|itemize|description|tasks|parts|questions|compact(?:enum|item))\*?")
_TABLES = re.compile(r"tabular[x*]?|longtable")
# Any other environment may be an author's name for an example or a remark.
_LAYOUTS = re.compile(
    r"(?:document|center|flush\w+|\w*page|\w*framed|shaded|\w*box\w*|quot\w+|\w*equations|\w*col(?:umn)?s?"
    r"|\w*block|small|\w+size|appendi\w+|sloppypar|spacing|landscape|refsection|otherlanguage|CJK)\*?"
)
_NO_NEW_MATTER = whole(PHRASES["no new matter"])
_EMPHASIS = (
    r"(?:[ \t>*_\[【]|\\(?:noindent|textbf|textit|emph|paragraph)\*?\{?"
    r"|\{\\(?:bf|it|em)|<(?:b|strong|em)>)*+"
)
# "Theorem 2." and "**Proof:**" are titles. A line that begins "Theorem 2 says" is not.
_AFTER_TITLE = (
    r"(?:[ ~]?(?:[A-Z]?[\d.]*\d[a-z]?|[IVX]+|[一二三四五六七八九十]))? ?(?:[:：*_(（}】\]<]|\.(?!\d)|$)"
)
_SHARED = {
    "run_in": rf"^{_EMPHASIS}(?=(?-i:[^a-z]))(?P<name>(?:{_ANY_TITLE})(?={_AFTER_TITLE}"
    r"|(?<=[^\x00-\x7f])[\s\d])"
    r"|(?-i:Proof|Solution)(?= (?:of|to)\b)|证明|証明)",
    "paragraph": r"(?:\\paragraph\*?\{|(?:\A|(?<=\n\n))(?:\*\*"
    r"|(?:\\noindent\s*)?\\textbf\{)(?=[^*{}\n]{2,60}[.:](?:\*\*|\})))"
    r"(?P<topic>[^*{}\n]*)",
    "qed": r"[∎□■]|\\qed\b",
}
_LATEX = {
    "section": rf"\\(?P<unit>{'|'.join(_LEVELS)})\*?(?:\[[^\]\n]*\])?\s*\{{(?P<heading>[^{{}}]*)",
    "begin": r"\\begin\s*\{(?P<begun>[\w*]+)\}",
    "end": r"\\end\s*\{(?P<ended>[\w*]+)\}",
    "item": r"\\(?:item|task|question|part)\b",
    "row": r"\\\\",
    **_SHARED,
    "macro": rf"\\(?:my|ex)?(?P<command>{_ANY_TITLE}|footnote|caption|marginpar|[a-z]*figure)(?![a-z])\*?",
}
_PLAIN = {
    "hashes": r"^ {0,3}(?P<depth>#{1,6}) +(?P<line>.*)",
    "underlined": rf"^(?P<above>[^\s{DISPLAY}"
    rf"|].*)\n(?P<rule>(?P<stroke>[=~^\"*+#-])(?P=stroke){{2,}})[ \t]*$",
    "fence": r"^[ \t>]*(?:`{3,}|~{3,}|:{3,})[ \t]*(?P<info>.*)",
    "directive": r"^(?P<margin>[ \t]*)(?:\.\. +(?=[\w:-]+::)|(?:!!!|\?\?\?\+?) +)(?P<words>.*)",
    "begin": _LATEX["begin"],
    "end": _LATEX["end"],
    "footnote": r"^\[\^[^\]\n]*\]:",
    "cells": r"^[ \t]*\|(?=.*\|)",
    "bullet": r"^(?P<indent>[ \t]*)(?:[-*+]|\d{1,2}\.|(?P<label>\**\(?(?:\d{1,2}|(?P<letter>[a-h]"
    r"|[ivx]{1,4}))\)\**))[ \t]",
    **_SHARED,
}


def _compiled(marks: dict[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{mark})" for name, mark in marks.items()), re.I | re.M)


_LATEX_MARK, _PLAIN_MARK = _compiled(_LATEX), _compiled(_PLAIN)


def _titled(title: str) -> Kind | None:
    """What a title calls its place, by its first word."""
    title = re.sub(r"\A[\W\d_]*(?:(?:prf:|admonition|callout-\w+|title|my)[\W\d_]*)*", "", title)
    if title.strip() in ("Q", "A"):
        return Kind.SOLUTION if "A" in title else Kind.BLOCK
    found = _TITLE.match(title)
    return _KINDS[key_of(found)] if found else None


class Markup:
    """Each `on_` method acts on one mark, and says whether the mark ends a sentence."""

    def __init__(self, text: str, format: str, outline: Outline) -> None:
        self.text, self.outline = text, outline
        self._lead = self._list_kind = Kind.ITEM
        self._list_end = -1
        self._pattern = _LATEX_MARK if format == "latex" else _PLAIN_MARK
        self._gap = "" if format == "text" else r"[ \t]*\n"  # Plain text needs no blank line to end a list.
        self._strokes = [] if format == "rst" else ["=", "-"]

    def marks(self) -> Iterator[re.Match[str]]:
        return self._pattern.finditer(self.text)

    def act(self, mark: re.Match[str], lead: Kind) -> bool:
        """`lead` is what the words so far would make of the items of a list that began here."""
        self._lead = lead
        return getattr(self, f"on_{mark.lastgroup}")(mark)

    def _heading(self, title: str, level: int) -> bool:
        outline, kind = self.outline, _titled(title) or Kind.SECTION
        if kind in (Kind.PROOF, Kind.SOLUTION):
            outline.statement = outline.statement or outline.here.part
        outline.close("run-in", "paragraph", "case", "sentence", "supposition", "item")
        outline.close("heading", level=level)
        outline.open(kind, "heading", level=level)
        return True

    def on_section(self, mark: re.Match[str]) -> bool:
        return self._heading(mark["heading"], _LEVELS.index(mark["unit"].lower()))

    def on_hashes(self, mark: re.Match[str]) -> bool:
        return self._heading(mark["line"], len(mark["depth"]))

    def on_underlined(self, mark: re.Match[str]) -> bool:
        if mark["stroke"] not in self._strokes:
            self._strokes.append(mark["stroke"])
        return self._heading(mark["above"], self._strokes.index(mark["stroke"]) + 1)

    def _run_in(self, kind: Kind) -> bool:
        """A title that nothing closes but the next."""
        outline = self.outline
        outline.close(
            "case", "sentence", *(() if kind is Kind.CASE else ("paragraph", "supposition", "item"))
        )
        if kind is Kind.CASE:
            outline.open(kind, "case")
            return True
        is_sequel = kind in (Kind.PROOF, Kind.SOLUTION)
        outline.close("run-in", level=is_sequel)
        # `\begin{proof} Proof.` says it twice.
        if outline.here.kind is not kind or outline.stack[-1].closer == "heading":
            outline.open(kind, "run-in", level=is_sequel)
        return True

    def on_run_in(self, mark: re.Match[str]) -> bool:
        return self._run_in(_titled(mark["name"] + ":") or Kind.BLOCK)

    def on_paragraph(self, mark: re.Match[str]) -> bool:
        """A paragraph with a title of its own is a small section. In a proof it is a step."""
        if kind := _titled(mark["topic"]):
            return self._run_in(kind)
        if not _NO_NEW_MATTER.match(mark["topic"]) and not self.outline.here.nearest(
            Kind.THEOREM, Kind.PROOF
        ):
            self.outline.close("paragraph", "sentence")
            self.outline.open(Kind.ASIDE, "paragraph")
        return True

    def on_qed(self, _: re.Match[str]) -> bool:
        self.outline.close("run-in")
        return True

    def _block(self, kind: Kind | None, closer: str, end: int | None = None) -> bool:
        if kind not in (None, Kind.ASIDE):
            self.outline.close("sentence")
        self.outline.open(kind or Kind.BLOCK, closer, end=end, is_firm=True)
        return kind not in (None, Kind.ASIDE)

    def on_begin(self, mark: re.Match[str]) -> bool:
        name = mark["begun"]
        if _LISTS.fullmatch(name) or _TABLES.fullmatch(name):
            self._list_kind = self._lead
            self._block(None, name)
            return self.on_row(mark)
        if _LAYOUTS.fullmatch(name):
            return False
        return self._block(_titled(name.removeprefix("my")) or Kind.ASIDE, name)

    def on_end(self, mark: re.Match[str]) -> bool:
        return self.outline.close_firm(mark["ended"])

    @cached_property
    def _braces(self) -> dict[int, int]:
        return TexText(self.text).closing

    def on_macro(self, mark: re.Match[str]) -> bool:
        r"""An author's `\example{label}{title}{text}` holds its text. A bare `\example` only begins it."""
        end = mark.end()
        while (brace := re.compile(r"\s*(?:\[[^\]\n]*\]\s*)?\{").match(self.text, end)) and (
            closing := self._braces.get(brace.end() - 1)
        ):
            end = closing
        kind = _titled(mark["command"]) or Kind.ASIDE
        if kind is Kind.ASIDE or re.compile(f"[{INLINE}{DISPLAY}]").search(self.text, mark.end(), end):
            return self._block(kind, "macro", end)
        return self._run_in(kind)

    def on_fence(self, mark: re.Match[str]) -> bool:
        info = mark["info"].strip()
        if not info:
            return self.outline.close_firm("fence")
        kind = _titled(info)
        # A gated directive, such as `{exercise-start}`, is closed at once and holds what follows it.
        if kind and (gate := re.search(r"-(start|end)\}", info)):
            self._run_in(kind) if gate[1] == "start" else self.outline.close("run-in")
            kind = None
        return self._block(kind, "fence")

    def _dedent(self, start: int, indent: int, gap: str = "") -> int:
        """Where the next line begins that is indented no further than `indent`."""
        found = re.compile(rf"\n{gap}(?= {{0,{indent}}}[^\s{DISPLAY}])").search(self.text, start)
        return found.end() if found else len(self.text)

    def on_directive(self, mark: re.Match[str]) -> bool:
        kind = _titled(mark["words"])
        return kind is not None and self._block(kind, "indent", self._dedent(mark.end(), len(mark["margin"])))

    def on_footnote(self, mark: re.Match[str]) -> bool:
        self._block(Kind.ASIDE, "indent", self._dedent(mark.end(), 0))
        return True

    def _item(self, kind: Kind, level: int = 0, end: int | None = None) -> bool:
        outline = self.outline
        outline.close("item", level=level)
        holder = outline.here.nearest(Kind.THEOREM, Kind.PROOF, Kind.EXAMPLE)
        if kind is not Kind.BLOCK and holder:
            kind = Kind.ASIDE if holder.kind is Kind.EXAMPLE else Kind.BLOCK
        outline.open(kind, "item", level=level, end=end)
        return self._list_kind is not Kind.BLOCK

    def on_item(self, _: re.Match[str]) -> bool:
        return self._item(self._list_kind)

    def on_bullet(self, mark: re.Match[str]) -> bool:
        """The paragraphs after `(a)` belong to it, indented or not."""
        indent = len(mark["indent"])
        end = None if mark["label"] else self._dedent(mark.end(), indent, self._gap)
        if not self.outline.find("item") and mark.start() > self._list_end:
            self._list_kind = self._lead
        self._list_end = end or mark.end()
        is_part = mark["letter"] and self._list_kind is Kind.ITEM
        return self._item(Kind.ASIDE if is_part else self._list_kind, indent, end)

    def on_row(self, _: re.Match[str]) -> bool:
        holder = next(opening for opening in reversed(self.outline.stack) if opening.is_firm)
        if is_table := bool(_TABLES.fullmatch(holder.closer)):
            self.outline.close("row")
            self.outline.open(Kind.ASIDE, "row")
        return is_table

    def on_cells(self, mark: re.Match[str]) -> bool:
        end = self.text.find("\n", mark.end())
        self.outline.open(Kind.ASIDE, "row", end=end if end > 0 else None)
        return True
