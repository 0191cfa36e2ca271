"""One pass over a text, and the delimiters of mathematics that the formats share."""

import re
from collections.abc import Callable
from typing import ClassVar

from derivations.documents.sources.draft import Draft, Edit
from derivations.read.tex.macro_syntax import DEFINITION, Definition
from derivations.read.tex.packages import STRIKING

OUTER_DISPLAYS = (
    r"(?:equation|align|alignat|xalignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray"
    r"|empheq|DispWithArrows)\*?"
)
# These three belong inside a display, but MathJax also takes them bare.
DISPLAYS = rf"(?:{OUTER_DISPLAYS}|aligned|gathered|split)"
STRUCK = rf"(?:{'|'.join(map(re.escape, STRIKING))})[ \t]*+\{{"
BLANK_LINE = r"\n[ \t>]*+\n"
# The options and the column layout that some environments take.
_ENVIRONMENT_ARGUMENT = re.compile(
    r"(?:(?<=dmath\})|(?<=dmath\*\}))(?:\[[^\]\n]{0,200}\])?|(?:\[[^\]\n]{0,200}\])?\s*+\{[^{}]{0,200}\}"
)
_NUMBER = r"[A-Z]?[.-]?(?!\d{4})\d[\d.\-–]{0,12}[a-z']?"
# After a formula: a number as in `・・・(17)`, or a name in the syntax of a publishing tool.
_LABEL = re.compile(
    rf"[ \t\u3000\xa0.,;・･…⋯‥·。、，\-–—]*+(?:式\s?)?[(（]\s?({_NUMBER})\s?[)）](?=[ \t.,。]*+$)"
    r"|(?<=\$\$)[ \t]*+\(([\w:.\-]++)\)(?=[ \t]*+$)"  # MyST
    r"|\s{0,20}\{#([\w:.\-]++)[^}\n]{0,80}\}"  # Quarto and Pandoc
    r"|\s{0,20}:eqlabel:`([^`\n]{1,200})`",
    re.MULTILINE,
)
_LAYOUT = r"&[a-z]{2,4}sp;|</?(?:br|center|p|div)\b[^<>\n]{0,80}>"
_MARGIN = re.compile(rf"(?:[\s>]|{_LAYOUT})*+")
_LINE_END = re.compile(rf"(?:[ \t\u3000\xa0.,;。，、；]|\\\\|{_LAYOUT})*+$", re.MULTILINE)
_NOT_PROSE = re.compile(r"\\[A-Za-z]++|\{[^{}]*+\}")
_WORDS = re.compile(r"[A-Za-z]{2,}+(?:,? [A-Za-z]{2,}+){3}|[\u3040-\u9fff]{6}|^ *+(?:#+ |```)", re.MULTILINE)


def reads_as_prose(text: str, words: re.Pattern[str] = _WORDS) -> bool:
    return bool(words.search(_NOT_PROSE.sub("~", text)))


class Scanner:
    """Calls `on_name` for each match of the pattern `name` of `TOKENS`, and goes on from what it returns.

    Every search goes through `find`, which keeps the pass linear however many delimiters are left open.
    """

    TOKENS: ClassVar[dict[str, str]]
    # The characters with which a token can start, or a line's start. It lets the pass skip prose quickly.
    STARTS: ClassVar[str]
    # What is cut from a formula or replaced in it. A group's name is the key to `REPLACEMENTS`.
    NOISE: ClassVar[str] = rf"(?P<definition>{DEFINITION})|\\.|(?P<comment>(?<!\d)(?<!\d )%.*)"
    REPLACEMENTS: ClassVar[dict[str, str]] = {}

    def __init__(self, draft: Draft, start: int = 0, end: int | None = None) -> None:
        self.draft, self.text = draft, draft.text
        self.start, self.end = start, len(draft.text) if end is None else end
        self._found: dict[str, tuple[int, re.Match[str] | None]] = {}

    @classmethod
    def read(cls, text: str, new_draft: Callable[[str], Draft]) -> Draft:
        draft = new_draft(text)
        cls(draft).scan()
        return draft

    def scan(self) -> None:
        tokens = "|".join(f"(?P<{name}>{pattern})" for name, pattern in self.TOKENS.items())
        search = re.compile(f"(?:^|(?=[{self.STARTS}]))(?:{tokens})", re.MULTILINE).search
        at = self.start
        while at < self.end and (token := search(self.text, at, self.end)):
            at = getattr(self, f"on_{token.lastgroup}")(token) or token.end()

    def find(self, pattern: str, at: int) -> re.Match[str] | None:
        since, found = self._found.get(pattern, (self.end + 1, None))
        if at < since or (found and found.start() < at):
            found = re.compile(pattern, re.MULTILINE).search(self.text, at, self.end)
            self._found[pattern] = at, found
        return found

    def reach(self, pattern: str, at: int) -> int:
        """Where `pattern` next starts, or else the end of the text."""
        found = self.find(pattern, at)
        return found.start() if found else self.end

    def hide_through(self, token: re.Match[str], closer: str) -> int:
        found = self.find(closer, token.end())
        end = found.end() if found else self.end
        self.draft.hide(token.start(), end)
        return end

    def on_skip(self, token: re.Match[str]) -> None:
        """An escaped character or an address, in which a dollar sign opens nothing."""

    def on_comment(self, token: re.Match[str]) -> None:
        self.draft.comment(token[0], *token.span())
        self.draft.hide(*token.span())

    def on_struck(self, token: re.Match[str]) -> int | None:
        """What is struck out is no claim, unless the command is the author's own."""
        end = self.draft.closing.get(token.end() - 1)
        if end is None or end > self.end or self.draft.defines(token[0].rstrip("{ \t")):
            return None
        self.draft.hide(token.start(), end)
        return end

    def on_definition(self, token: re.Match[str]) -> int | None:
        if definition := self.draft.definition(*token.span()):
            self.define(definition)
            self.draft.hide(token.start(), definition.end)
        return definition.end if definition else None

    def define(self, definition: Definition) -> None:
        self.draft.define(definition)

    def on_environment(self, token: re.Match[str]) -> int | None:
        name = token[0].partition("{")[2].rstrip("}")
        argument = re.search("alignat|IEEE|empheq|dmath", name) and _ENVIRONMENT_ARGUMENT.match(
            self.text, token.end()
        )
        inner = argument.end() if argument else token.end()
        opener, closer = (rf"\\{word}\s*+\{{{re.escape(name)}\}}" for word in ("begin", "end"))
        return self.display(token.start(), inner, self.closer(opener, closer, inner), name)

    def on_bracket(self, token: re.Match[str]) -> int | None:
        closer = self.closer(r"(?<!\\)\\\[", r"\\\]", token.end())
        return self.display(*token.span(), closer)

    def on_parenthesis(self, token: re.Match[str]) -> int | None:
        closer = self.closer(r"(?<!\\)\\\(", r"\\\)", token.end())
        return closer and self.formula(
            (token.start(), closer.end()), (token.end(), closer.start()), display=False
        )

    def closer(self, opener: str, closer: str, at: int) -> re.Match[str] | None:
        """The closing delimiter, unless the same opening one comes first."""
        found = self.find(closer, at)
        return found if found and found.start() <= self.reach(opener, at) else None

    def on_dollars(self, token: re.Match[str]) -> int | None:
        closer = self.find(r"(?:(?<!\\)|(?<=\\\\))\$\$", token.end())
        # With one `$$` missing, the prose would be taken for mathematics from there on.
        broken = closer and self.reach(BLANK_LINE, token.end()) < closer.start()
        if closer and broken and reads_as_prose(self.text[token.end() : closer.start()]):
            closer = None
        return self.display(*token.span(), closer)

    def on_dollar(self, token: re.Match[str]) -> int | None:
        closer = self.closing_dollar(token.end())
        if closer is None or not self.is_inline_math(token.end(), closer):
            return None
        return self.formula((token.start(), closer + 1), (token.end(), closer), display=False)

    def closing_dollar(self, start: int) -> int | None:
        r"""The next dollar sign of the paragraph that is not inside a `\text{...}`."""
        limit, at = self.reach(BLANK_LINE, start), start
        while token := re.compile(r"\\(?:text[a-z]*+|[mh]box)\s*+(\{)|\\.|\$").search(self.text, at, limit):
            if token[0] == "$":
                return token.start()
            group_end = self.draft.closing.get(token.start(1), limit + 1) if token[1] else limit + 1
            at = group_end if group_end <= limit else token.end()
        return None

    def is_inline_math(self, start: int, end: int) -> bool:
        return True

    def display(
        self, start: int, inner: int, closer: re.Match[str] | None, environment: str = "", label: str = ""
    ) -> int | None:
        if closer is None:
            self.draft.omit(f"`{self.text[start:inner]}` is never closed", start)
            return None
        outer = start, closer.end()
        return self.formula(
            outer,
            (inner, closer.start()),
            display=environment != "math",
            environment=environment,
            label=label,
        )

    def formula(
        self,
        outer: tuple[int, int],
        inner: tuple[int, int],
        *,
        display: bool,
        environment: str = "",
        label: str = "",
    ) -> int:
        start, end = outer
        if number := _LABEL.match(self.text, end, self.end):
            label, end = "".join(number.groups("")), number.end()
        display = display or bool(label) or self.stands_alone(start, end)
        edits = self.edits(*inner)
        self.draft.formula((start, end), inner, edits, display=display, environment=environment, label=label)
        return end

    def starts_line(self, offset: int) -> bool:
        return bool(_MARGIN.fullmatch(self.text, self.draft.line_start(offset), offset))

    def ends_line(self, offset: int) -> bool:
        return bool(_LINE_END.match(self.text, offset, self.end))

    def stands_alone(self, start: int, end: int) -> bool:
        return self.ends_line(end) and self.starts_line(start)

    def noise(self, start: int, end: int) -> str:
        return self.NOISE

    def edits(self, start: int, end: int) -> list[Edit]:
        """Take the comments and definitions out of a formula, and act on them."""
        edits: list[Edit] = []
        search, at = re.compile(self.noise(start, end), re.MULTILINE).search, start
        while token := search(self.text, at, end):
            at = token.end()
            if token.lastgroup == "comment":
                self.draft.comment(token[0], *token.span())
            elif token.lastgroup == "definition":
                definition = self.draft.definition(*token.span())
                if definition is None or definition.end > end:
                    continue
                self.define(definition)
                at = definition.end
            if token.lastgroup:
                edits.append((token.start(), at, self.REPLACEMENTS.get(token.lastgroup, "")))
        return edits
