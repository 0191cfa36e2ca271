"""reStructuredText: the `math` directive and role."""

import re
from typing import ClassVar

from derivations.documents.sources.format import Format
from derivations.documents.sources.macros.markup import in_markup
from derivations.documents.sources.scanner import BLANK_LINE, Scanner

CODE_DIRECTIVES = {
    "code", "code-block", "code-cell", "sourcecode", "literalinclude", "parsed-literal", "raw", "raw-cell",
    "doctest", "testcode", "testoutput", "testsetup", "ipython", "jupyter-execute", "plot", "mermaid", "dot",
    "graphviz", "tikz", "toctree",
}  # fmt: skip
_OPTION = re.compile(r"[ \t]*+\n[ \t>]*+:([\w-]++):(.*)")
_YAML_OPTIONS = re.compile(r"\s*+---\n(?s:(.*?))\n\s*+---")


def read_options(text: str, at: int, end: int) -> tuple[dict[str, str], int]:
    """The options of a directive, and where they end."""
    options = []
    if block := _YAML_OPTIONS.match(text, at, end):
        options, at = re.findall(r"([\w-]++):(.*)", block[1]), block.end()
    while option := _OPTION.match(text, at, end):
        options.append(option.groups())
        at = option.end()
    return {key: value.strip() for key, value in options}, at


def label_in(options: dict[str, str]) -> str:
    return options.get("label") or options.get("name", "")


class RstScanner(Scanner):
    STARTS = r":`"
    TOKENS: ClassVar[dict[str, str]] = {
        "directive": r"^[ \t]*+(?:[-*+] ++)?\.\. ++[\w-]++(?::[\w-]++)*+ ?::",
        "skip": r"^[ \t]*+\.\. [_\[|]",
        "remark": r"^[ \t]*+\.\.(?!\S)",
        "doctest": r"^[ \t]*+>>> ",
        "literal_block": r"::[ \t]*+$",
        "literal": r"``",
        "role": r"(?::[\w:-]{1,40}:)?`",
    }
    default_role = ""

    def block_end(self, token: re.Match[str]) -> int:
        """The end of the lines that are indented under the line of `token`."""
        line = self.text[self.draft.line_start(token.start()) : token.end()].expandtabs()
        indent = len(line) - len(line.lstrip(" -*+"))
        return self.reach(rf"(?<=\S)\s*\n(?= {{0,{indent}}}\S)", token.end())

    def on_directive(self, token: re.Match[str]) -> int | None:
        name = token[0].partition("..")[2].strip(" :")
        if name == "default-role":
            self.default_role = f":{self.text[token.end() : self.reach('$', token.end())].strip()}:"
        if name not in CODE_DIRECTIVES | {"math", "derivation", "include"}:
            return None
        start, end = token.start() + token[0].index(".."), self.block_end(token)
        if name == "math":
            self.equations(start, token.end(), end)
        if name == "raw":
            self.draft.macros += in_markup(self.text[token.end() : end])
        if name == "include":
            line_end = min(self.reach("$", token.end()), end)
            options, _ = read_options(self.text, line_end, end)
            self.draft.include(self.text[token.end() : line_end].strip(), options, "rst", start)
        if name == "derivation":
            self.draft.omit("a `derivation` directive is checked when Sphinx builds the page", start)
        self.draft.hide(start, end)
        return end

    def equations(self, start: int, at: int, end: int) -> None:
        """The argument of a `math` directive is an equation, and so is each paragraph of its body."""
        options = min(self.reach(_OPTION.pattern, at), end)
        given, body = read_options(self.text, options, end)
        paragraph = re.compile(r"\S.*+(?:\n[ \t]*+\S.*+)*+")
        found = [*paragraph.finditer(self.text, at, options), *paragraph.finditer(self.text, body, end)]
        for index, equation in enumerate(found):
            if index and self.draft.spans and self.draft.spans[-1].no_check:
                self.draft.comment("no-check", start, start)
            outer = equation.start() if index else start, end if equation is found[-1] else equation.end()
            self.formula(outer, equation.span(), display=True, label="" if index else label_in(given))

    def on_remark(self, token: re.Match[str]) -> int:
        empty = re.compile(BLANK_LINE).match(self.text, token.end())
        end = token.end() if empty else self.block_end(token)
        self.draft.comment(self.text[token.end() : end], token.start(), end)
        self.draft.hide(token.start(), end)
        return end

    def on_doctest(self, token: re.Match[str]) -> int:
        return self.hide_through(token, BLANK_LINE)

    def on_literal_block(self, token: re.Match[str]) -> int:
        end = self.block_end(token)
        self.draft.hide(token.end(), end)
        return end

    def on_literal(self, token: re.Match[str]) -> int | None:
        closed = self.reach("``", token.end()) < self.reach(BLANK_LINE, token.end())
        return self.hide_through(token, "``") if closed else None

    def on_role(self, token: re.Match[str]) -> int | None:
        closer = self.find(r"`(:\w++:|_)?", token.end())
        if closer is None or closer.start() > self.reach(BLANK_LINE, token.end()):
            return None
        if (token[0][:-1] or closer[1] or self.default_role) != ":math:":
            return closer.end()
        return self.formula((token.start(), closer.end()), (token.end(), closer.start()), display=False)


FORMAT = Format("rst", (".rst",), RstScanner.read, ".. {}")
