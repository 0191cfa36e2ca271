"""The prose of any format as Markdown, with a mark in the place of each formula and each reference.

It only has to read well. What it does not know, it leaves as text.
"""

import re
from collections.abc import Callable, Iterator
from textwrap import dedent

from derivations.documents.sources.page import Page
from derivations.read.tex.macro_syntax import DEFINITION, definitions_in
from derivations.read.tex.packages import STRIKING
from derivations.terms.printing import plain

# Characters for private use, which Markdown passes through. Names are in hexadecimal for the same reason.
MARK = re.compile("\ue000(\\d+)\ue001|\ue002([0-9a-f]*)\ue001")
_RESERVED = dict.fromkeys(map(ord, "\ue000\ue001\ue002"), "\ufffd")

_REFERENCE = re.compile(r"\\(?:eq|c|C|auto)?ref\s*\{([^{}\n]*)\}|(?:\{eq\}|:eq(?:ref)?:)`([^`\n]*)`")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=\s*[\w\"'-]+\s*:)(.*?)\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_TITLE = re.compile(r"""^title:[ \t]*["']?(.*?)["']?[ \t]*$""", re.MULTILINE)
# Comments, labels and formulas that only define macros are not meant to be seen, unless they are inside code.
_UNSEEN = re.compile(
    r"(```.*?```|`[^`\n]*`)|<!--.*?(?:-->|\Z)|^:label:`[^`\n]*`|^\([\w:.-]+\)=$|<br\s*/?>"
    rf"|\$\$?\s*{DEFINITION}[^$]*\$\$?",
    re.DOTALL | re.MULTILINE,
)


def as_markdown(page: Page) -> str:
    pieces, end = [], 0
    for index, span in enumerate(page.spans):
        pieces += [page.text[end : span.start].translate(_RESERVED), f"\ue000{index}\ue001"]
        end = span.end
    text = "".join(pieces) + page.text[end:].translate(_RESERVED)
    text = _REFERENCE.sub(
        lambda found: f"\ue002{(found[1] or found[2] or '').encode(errors='replace').hex()}\ue001", text
    )
    return {"latex": _from_latex, "rst": _from_rst}.get(page.format, _from_markdown)(text)


def _from_markdown(text: str) -> str:
    def heading(front: re.Match[str]) -> str:
        title = _TITLE.search(front[1])
        # The checker reads no formula there, so the title's formulas become plain text.
        return "# " + re.sub(r"\$[^$]+\$", lambda found: plain(found[0]), title[1]) if title else ""

    text = _FRONT_MATTER.sub(heading, text)
    return _UNSEEN.sub(r"\1", text)


def _fenced(source: str) -> str:
    fence = "~" * (3 + max(map(len, re.findall("~+", source)), default=0))
    return f"\n\n{fence}\n{dedent(source).strip()}\n{fence}\n\n"


_RST_HEADING = re.compile(r"^(?:([=\-~^\"#*+])\1{2,}\n)? *(\S.*)\n([=\-~^\"#*+])\3{2,}[ \t]*$", re.MULTILINE)
_INDENTED = r"((?:\n+[ \t]+\S.*)*)"
_RST_BLOCK = re.compile(rf"^(\.\. [\w:-]+::.*|\.\.(?!\S).*|\S.*::[ \t]*$){_INDENTED}", re.MULTILINE)


def _from_rst(text: str) -> str:
    styles: dict[tuple[str, str], int] = {}

    def heading(found: re.Match[str]) -> str:
        return f"{'#' * min(styles.setdefault((found[1], found[3]), len(styles) + 1), 6)} {found[2]}"

    def block(found: re.Match[str]) -> str:
        if not found[1].startswith(".."):
            return found[1].rstrip()[:-1] + _fenced(found[2])
        if "::" not in found[1]:
            return ""
        return f"`{found[1]}`\n\n{dedent(found[2])}" if MARK.search(found[0]) else _fenced(found[0])

    text = _RST_BLOCK.sub(block, _RST_HEADING.sub(heading, text))
    return re.sub(r"`([^`<\n]{1,200}?) ?<([^\s`]+)>`__?", r"[\1](\2)", text)


_LEVELS = {"title": 1, "part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4}
_WRAPPED = {
    **{name: f"\n\n{'#' * level} {{}}\n\n" for name, level in _LEVELS.items()},
    **dict.fromkeys(("emph", "textit", "textsl"), "*{}*"),
    **dict.fromkeys(("textbf", "paragraph"), "**{}**"),
    **dict.fromkeys(("cite", "citep", "citet"), "\\[{}\\]"),
    **dict.fromkeys(("label", "index", "vspace", "hspace", "author", "date", "bibliographystyle"), ""),
    **dict.fromkeys((name[1:] for name in STRIKING), ""),
    "texttt": "`{}`",
    "footnote": " ({})",
    "caption": "\n\n*{}*\n\n",
}
_WORDS = {
    **dict.fromkeys(("noindent", "centering", "maketitle", "tableofcontents", "qed", "qedhere", "hfill"), ""),
    **dict.fromkeys(("pause", "onslide"), ""),
    **dict.fromkeys(("par", "newpage", "clearpage", "bigskip", "medskip", "smallskip"), "\n\n"),
    **dict.fromkeys(("em", "bf", "it", "small", "large", "Large", "footnotesize", "protect"), ""),
    **dict.fromkeys(("quad", "qquad", " ", ",", ";", "\\"), " "),
    **dict.fromkeys(("dots", "ldots"), "…"),
    **dict.fromkeys("-@/", ""),
    "item": "\n- ",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
}
_SIGNS = {"~": "\u00a0", "``": "“", "''": "”", "`": "‘", "---": "—", "--": "–", "*": r"\*", "_": r"\_"}
_UNNAMED = {"document", "itemize", "enumerate", "description", "center", "figure", "table", "quote", "frame"}
_LATEX_TOKEN = re.compile(
    r"\\begin\{(?P<verbatim>verbatim|lstlisting|minted|tikzpicture)\}"
    r"(?P<source>(?s:.*?))(?:\\end\{(?P=verbatim)\}|\Z)"
    r"|\\(?P<edge>begin|end)\s*\{(?P<environment>\w+)\*?\}(?:\[(?P<option>[^\]\n]{0,200})\])?"
    r"|\\(?P<command>[A-Za-z]+|.)\*?(?:<[-+\d][^<>\n]{0,60}>)?(?P<opens>(?:\[[^\]\n]{0,200}\])?\{)?"
    r"|%.*\n?[ \t]*|\n[ \t]*|---?|``|''|[{}~`*_]"
)


def _from_latex(text: str) -> str:
    preamble, begin, body = text.partition("\\begin{document}")
    if begin:
        title = re.search(r"^[ \t]*\\title\{.*\}", preamble, re.MULTILINE)
        text = (title[0] if title else "") + body.partition("\\end{document}")[0]
    kept, end = [], 0
    for definition in definitions_in(text):
        kept.append(text[end : definition.start])
        end = definition.end
    return _LatexProse().convert("".join(kept) + text[end:])


class _LatexProse:
    """`groups` holds, for each open brace, how its content is to be wrapped and that content so far."""

    def __init__(self) -> None:
        self.groups: list[tuple[Callable[[str], str], list[str]]] = [(str, [])]

    def convert(self, text: str) -> str:
        for piece in _pieces(text):
            converted = piece if isinstance(piece, str) else self._token(piece)
            self.groups[-1][1].append(converted)
        return "".join(piece for _, pieces in self.groups for piece in pieces)

    def _token(self, token: re.Match[str]) -> str:
        if token["verbatim"]:
            return _fenced(token["source"])
        if name := token["environment"]:
            if token["edge"] == "end" or name in _UNNAMED:
                return "\n\n"
            return f"\n\n**{name.capitalize()}{' (' + token['option'] + ')' if token['option'] else ''}.** "
        if token["command"]:
            return self._command(token["command"], token["opens"])
        if token[0] == "{":
            self.groups.append((str, []))
        elif token[0] == "}" and len(self.groups) > 1:
            wrap, pieces = self.groups.pop()
            return wrap("".join(pieces))
        return "\n" if token[0][0] == "\n" else _SIGNS.get(token[0], "")

    def _command(self, name: str, opens: str | None) -> str:
        if not opens:
            return _WORDS.get(name, f"\\{name}")
        pattern = _WRAPPED.get(name)
        self.groups.append(
            (lambda inner: pattern.format(" ".join(inner.split())), []) if pattern is not None else (str, [])
        )
        return _WORDS.get(name, "" if name.isalpha() else f"\\{name}")


def _pieces(text: str) -> Iterator[str | re.Match[str]]:
    end = 0
    for token in _LATEX_TOKEN.finditer(text):
        yield from (text[end : token.start()], token)
        end = token.end()
    yield text[end:]
