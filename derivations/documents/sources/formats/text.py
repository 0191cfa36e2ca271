"""Plain text with mathematics, where a dollar sign may also be a price."""

import re
from typing import ClassVar

from derivations.documents.sources.format import Format
from derivations.documents.sources.scanner import DISPLAYS, STRUCK, Scanner, reads_as_prose
from derivations.read.tex.macro_syntax import DEFINITION

_WORD = re.compile(r"(?<![^\s(])(?:[A-Za-z]{4,}|and|or|to|the|for|is|of|in|per|but)[\s,.]|[\u3001-\u9fff]")


class TextScanner(Scanner):
    STARTS = r"$\\<%"
    TOKENS: ClassVar[dict[str, str]] = {
        "html_comment": r"<!--",
        "comment": r"^[ \t]*+%.*",
        "definition": DEFINITION,
        "struck": STRUCK,
        "environment": rf"\\begin\s*+\{{{DISPLAYS}\}}",
        "bracket": r"\\\[",
        "parenthesis": r"\\\(",
        "dollars": r"\$\$",
        "dollar": r"\$",
        "skip": r"\\.",
    }

    def on_html_comment(self, token: re.Match[str]) -> int | None:
        closer = self.find("-->", token.end())
        if closer is None:
            return None
        self.draft.comment(self.text[token.end() : closer.start()], token.start(), closer.end())
        return self.hide_through(token, "-->")

    def is_inline_math(self, start: int, end: int) -> bool:
        """Tell `$x$` and `$ x + 1 $` from `$5 and $10` and from `$HOME or $PATH`."""
        content = self.text[start:end]
        has_tex = bool(re.search(r"[\\_^]", content))
        if re.match(r" ?\d", content) and re.match(r"\d", self.text[end + 1 : end + 2]) and not has_tex:
            return False
        if content == content.strip():
            return True
        if content[0].isdigit() and not has_tex and not re.search(r"=\s*+\S", content):
            return False
        return not reads_as_prose(content, _WORD)


FORMAT = Format("text", (".txt",), TextScanner.read)
