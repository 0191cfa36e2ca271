"""The labels of a page and its references, found in its text. No formula is read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from derivations.documents.sources.page import Page
from derivations.documents.structure.languages import DISPLAY, INLINE, TITLES
from derivations.documents.structure.prose import is_disowned

_NAME = r"[\w:.-]{1,200}+"
LABEL = re.compile(
    r"\\[A-Za-z]{0,12}label\s?\{([^{}\n]{1,200})\}"
    rf"|:(?:eqlabel|label|name): *+`?({_NAME})|\{{(?:\.[\w-]++ ++)*+#({_NAME})|\(\\++#({_NAME})\)"
    rf"|\$\$[ \t]*+\(({_NAME})\)|\(({_NAME})\)=|\.\. _({_NAME})(?<=:)|<a (?:id|name)=\\?\"({_NAME})"
)
"""It also finds the labels in the raw text of a file, a notebook's included."""
_BOOKDOWN = re.compile(rf"\(\\#({_NAME})\)")
_REFERENCE = re.compile(
    r"\\(?!href|hyperref|[a-z]*pageref)[A-Za-z]{0,12}ref\*?\{(?P<keys>[^{}]{1,400})\}"
    rf"|\\hyperref\[(?P<hyper>{_NAME})\]|\\@ref\((?P<bookdown>{_NAME})\)"
    r"|[{:](?:eq|eqref|ref|numref)[}:]`(?:[^`<]{0,200}<)?(?P<role>[^`<>]{1,200})>?`"
    r"|(?<!\w)@(?P<quarto>(?:eq|thm|lem|cor|prp|def)-[\w-]++)"
    r"|\]\((?![a-z]++:|//)(?P<link>[^()\s]{1,300})\)"
)
_FORMULA = re.compile(f"[{INLINE}{DISPLAY}]")
_HEADING = r"\\(?:part|chapter|(?:sub)*section)\*?(?:\[[^\]\n]*\])?\{(?P<title>[^{}]*)"
_PLAIN_HEADING = r"^ {0,3}#{1,6} +(?P<title>.*)|^(?P<underlined>\S.*)\n(?:={3,}|-{3,}|~{3,})[ \t]*$"
_PROOF = re.compile(rf"\W*(?:{TITLES['proof']})", re.I)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{([\w*]+)\}")
_FLOAT = re.compile("figure|table|algorithm|listing")
_FENCE = re.compile(r"^[ \t>]*(?:`{3,}|:{3,}|~{3,})[ \t]*$", re.M)
_OPEN_FENCE = re.compile(r"(?:`{3,}|:{3,}|~{3,}) *(?:\{.*\n(?:[ \t]*:.*\n)*[ \t]*)?\Z")
_NEW_SENTENCE = re.compile(r"\A\W*[A-Z]|[.!?。](?<![Ee]q\.)(?<!qn\.)(?<!cf\.)(?:\s|\Z)")
_COMMENT = re.compile(r"(?<!\\)%.*|<!--.*?-->|^```(?s:.*?)^```", re.M)
_NEAR = 300


class Reference(NamedTuple):
    """It bears on the formula `span`. It has a label, the address of a link, or both."""

    span: int
    section: int
    label: str
    address: str = ""


class Target(NamedTuple):
    """The formulas that a label stands for. Those of a whole page or section are loose."""

    spans: range
    section: int | None
    is_loose: bool = False


def label_of(found: re.Match[str]) -> str:
    return found[found.lastindex or 0].strip().rstrip(":")


def _slug(title: str) -> str:
    return re.sub(r"[\W_]+", "-", title.lower()).strip("-")


def _cited(found: re.Match[str]) -> list[tuple[str, str]]:
    if found["link"]:
        address, _, anchor = unquote(found["link"]).partition("#")
        return [(anchor.removeprefix("mjx-eqn:").removeprefix("equation-"), address)]
    return [(name.strip(), "") for name in found[str(found.lastgroup)].split(",")]


class Marks:
    """What is marked on one page. Its `prose` has one character for each formula."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def prose(self) -> str:
        spans = self.page.spans
        parts = (_FORMULA.sub(" ", it.before) + (DISPLAY if it.display else INLINE) for it in spans)
        rest = spans[-1].after if spans else _COMMENT.sub("", self.page.text)
        return "".join(parts) + _FORMULA.sub(" ", rest)

    @cached_property
    def _formulas(self) -> list[int]:
        return [found.start() for found in _FORMULA.finditer(self.prose)]

    @cached_property
    def headings(self) -> dict[int, str]:
        """The title of each section by its offset. A proof belongs to the section of its statement."""
        found = re.finditer(_HEADING if self.page.format == "latex" else _PLAIN_HEADING, self.prose, re.M)
        titles = ((heading.start(), heading[str(heading.lastgroup)]) for heading in found)
        return {start: title for start, title in titles if not _PROOF.match(title)}

    @cached_property
    def _starts(self) -> list[int]:
        return list(self.headings)

    def section(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def between(self, start: int, end: int) -> range:
        """The formulas between two offsets of the prose."""
        return range(bisect_left(self._formulas, start), bisect_left(self._formulas, end))

    def _beside(self, offset: int) -> Iterator[int]:
        """The formula whose sentence goes on to `offset`, and the next one of the same section."""
        following = bisect_left(self._formulas, offset)
        if following and not _NEW_SENTENCE.search(self.prose[self._formulas[following - 1] + 1 : offset]):
            yield following - 1
        if following < len(self._formulas) and self.section(self._formulas[following]) == self.section(
            offset
        ):
            yield following

    @cached_property
    def references(self) -> list[Reference]:
        """Those that may lead to another page. One that is near no formula has the span -1."""
        if not (self.page.spans and re.search(r"ref|\]\(|@|eq[}:]`", self.page.text)):
            return []
        found = [
            Reference(span, self.section(mark.start()), *cited)
            for mark in _REFERENCE.finditer(self.prose)
            if not is_disowned(self.prose, mark.start())
            for span in list(self._beside(mark.start())) or [-1]
            for cited in _cited(mark)
        ]
        found += [
            Reference(place, self.section(self._formulas[place]), *cited)
            for place, span in enumerate(self.page.spans)
            if "ref" in span.latex
            for mark in _REFERENCE.finditer(span.latex)
            for cited in _cited(mark)
        ]
        return [it for it in dict.fromkeys(found) if it.address or it.label not in self._labels]

    @cached_property
    def _labels(self) -> dict[str, list[tuple[int, bool]]]:
        """Where each label stands in the prose, and whether that is the place of a formula that has it."""
        places: dict[str, list[tuple[int, bool]]] = {}
        for offset, span in zip(self._formulas, self.page.spans, strict=True):
            # Bookdown's label is no part of the mathematics.
            beside = _BOOKDOWN.findall(self.page.text, span.start, span.end)
            for label in {span.label, *beside, *map(label_of, LABEL.finditer(span.latex))} - {""}:
                places.setdefault(label, []).append((offset, True))
        for mark in LABEL.finditer(self.prose):
            places.setdefault(label_of(mark), []).append((mark.start(), False))
        return places

    def _section_from(self, offset: int) -> Target:
        section = self.section(offset)
        end = self._starts[section] if section < len(self._starts) else len(self.prose)
        return Target(self.between(offset, end), section, is_loose=True)

    def _block(self, offset: int) -> range | None:
        """The formulas of the environment or directive whose label stands at `offset`."""
        before = self.prose[max(offset - _NEAR, 0) : offset]
        if _OPEN_FENCE.search(before):
            fence = _FENCE.search(self.prose, offset)
            return self.between(offset, fence.start() if fence else offset)
        if re.search(r"^[ \t]*\.\. [\w:-]+::.*\n(?:[ \t]+:.*\n)*[ \t]+\Z", before, re.M):
            dedent = re.compile(r"\n\S|\Z").search(self.prose, offset)
            return self.between(offset, dedent.start() if dedent else offset)
        *_, last = None, *_ENVIRONMENT.finditer(before)
        if not last or last[1] == "end" or last[2] == "document":
            return None
        end = offset if _FLOAT.search(last[2]) else self.prose.find(rf"\end{{{last[2]}}}", offset)
        return self.between(offset, end)

    def places(self, label: str) -> int:
        """How often the page has the label."""
        return len(self._labels.get(label, ()))

    def target(self, label: str) -> Target | None:
        """What a label or the anchor of a heading stands for, if it is one thing. No label is the page."""
        if not label:
            return Target(range(len(self.page.spans)), None, is_loose=True)
        if label not in self._labels:
            starts = [start for start, title in self.headings.items() if _slug(title) == _slug(label)]
            return self._section_from(starts[0]) if len(starts) == 1 else None
        if self.places(label) > 1:
            return None
        ((offset, is_formula),) = self._labels[label]
        if (spans := self.between(offset, offset + 1) if is_formula else self._block(offset)) is not None:
            return Target(spans, self.section(offset))
        # MyST and reST put the label of a section above its heading.
        below = re.compile(r".*\n\s*").match(self.prose, offset)
        return self._section_from(below.end() if below and below.end() in self.headings else offset)
