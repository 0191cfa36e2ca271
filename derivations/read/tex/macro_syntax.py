"""Where the definition of a macro or an environment stands in a text, and what its parts are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

_COPIES = "let|LetLtxMacro|(?:New|Renew|Declare)CommandCopy"
DEFINITION = (
    rf"\\(?:(?:re)?new(?:command|environment)|providecommand|[gex]?def|{_COPIES}"
    r"|Declare(?:RobustCommand|MathOperator|PairedDelimiterX?)"
    r"|(?:New|Renew|Provide|Declare)DocumentCommand)(?![A-Za-z@])\*?"
)
COMMENT = re.compile(r"(\\.)|%.*")
_GAP = r"(?:\s|%.*+)*+"
_COMMAND = r"\\(?:[A-Za-z@]++|.)"
_NAME = re.compile(rf"{_GAP}(?:\{{\s*+({_COMMAND}|[\w*]++)\s*+\}}|({_COMMAND}))")
_OPTIONS = re.compile(rf"(?:{_GAP}\[[^\]\n]{{0,200}}\]){{0,2}}")
_PARAMETERS = re.compile(r"[^{}\n]{0,200}")
_ARGUMENT = re.compile(rf"{_GAP}=?\s*+({_COMMAND}|\S)")


@dataclass(frozen=True)
class Definition:
    """`name` has its backslash, unless it names an environment. `parameters` stand between it and `groups`.

    `groups` are as they were written, with their braces. `source` is the text from `start` to `end`. Neither
    has comments.
    """

    keyword: str
    name: str
    parameters: str
    groups: tuple[str, ...]
    source: str
    start: int
    end: int

    @cached_property
    def body(self) -> str:
        return unbraced(self.groups[0 if "environment" in self.keyword else -1]).strip()

    @property
    def arity(self) -> int:
        return int(max(re.findall(r"#(\d)", self.body), default=0))

    @property
    def is_macro(self) -> bool:
        """Whether a formula can use it: names with `@` are a package's own."""
        return self.name.startswith("\\") and "@" not in self.name


def unbraced(group: str) -> str:
    return group[1:-1] if group.startswith("{") else group


class TexText:
    """Text with its braces matched once, so that an unclosed one costs no search."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def closing(self) -> dict[int, int]:
        """For each opening brace, the offset just past its partner."""
        closing, pending = {}, []
        for token in re.finditer(r"\\.|(?<!\d)%.*|[{}]", self.text):
            if token[0] == "{":
                pending.append(token.start())
            elif token[0] == "}" and pending:
                closing[pending.pop()] = token.end()
        return closing

    def argument(self, at: int) -> tuple[int, int] | None:
        """The extent of the next group, with its braces, or of the next token."""
        token = _ARGUMENT.match(self.text, at)
        end = token and (self.closing.get(token.start(1)) if token[1] == "{" else token.end())
        return (token.start(1), end) if token and end else None

    def definition(self, start: int, after_keyword: int) -> Definition | None:
        keyword = self.text[start:after_keyword].strip("\\*")
        keyword = "let" if re.fullmatch(_COPIES, keyword) else keyword
        name = _NAME.match(self.text, after_keyword)
        between = name and (_PARAMETERS if keyword.endswith("def") else _OPTIONS).match(self.text, name.end())
        if not (name and between):
            return None
        groups, end = [], between.end()
        for _ in range(1 + len(re.findall("environment|Paired|DelimiterX|Document", keyword))):
            if not (extent := self.argument(end)):
                return None
            groups.append(self._plain(*extent))
            end = extent[1]
        parameters, source = self._plain(*between.span()).strip(), self._plain(start, end)
        return Definition(keyword, name[1] or name[2], parameters, tuple(groups), source, start, end)

    def _plain(self, start: int, end: int) -> str:
        return COMMENT.sub(r"\1", self.text[start:end])


def definitions_in(text: str) -> Iterator[Definition]:
    """The macros that `text` defines, in order."""
    tex, done = TexText(text), 0
    for found in re.finditer(rf"({DEFINITION})|\\.|%.*", text):
        if found[1] and found.start() >= done and (definition := tex.definition(*found.span())):
            done = definition.end
            if definition.is_macro:
                yield definition


def newcommand(name: str, body: str) -> str:
    """The definition of a macro that is given as a name and a body, as MathJax and KaTeX take them."""
    arity = max(re.findall(r"#(\d)", body), default="")
    return "\\newcommand{\\" + name.lstrip("\\") + "}" + (arity and f"[{arity}]") + "{" + body + "}"
