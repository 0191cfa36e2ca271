"""The prose of a LaTeX file as Markdown."""

import re
from collections.abc import Callable, Iterator

from derivations.read.tex.macro_syntax import definitions_in
from derivations.read.tex.packages import STRIKING
from derivations.sphinxext.site.marks import BREAK, fenced, label_mark

_LEVELS = {"title": 1, "part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4}
_WRAPPED = {
    **{name: f"\n\n{'#' * level} {{}}\n\n" for name, level in _LEVELS.items()},
    **dict.fromkeys(("emph", "textit", "textsl"), "*{}*"),
    **dict.fromkeys(("textbf", "paragraph"), "**{}**"),
    **dict.fromkeys(("cite", "citep", "citet"), "\\[{}\\]"),
    **dict.fromkeys(("index", "vspace", "hspace", "author", "date", "bibliographystyle"), ""),
    **dict.fromkeys((name[1:] for name in STRIKING), ""),
    "texttt": "`{}`",
    "includegraphics": "![](<{}>)",
    "footnote": "^[{}]",
    "caption": "\n\n*{}*\n\n",
}
_WORDS = {
    **dict.fromkeys(("noindent", "centering", "maketitle", "tableofcontents", "qed", "qedhere", "hfill"), ""),
    **dict.fromkeys(("pause", "onslide"), ""),
    **dict.fromkeys(("par", "newpage", "clearpage", "bigskip", "medskip", "smallskip"), "\n\n"),
    **dict.fromkeys(("em", "bf", "it", "small", "large", "Large", "footnotesize", "protect"), ""),
    **dict.fromkeys(("quad", "qquad", " ", ",", ";"), " "),
    **dict.fromkeys(("\\", "newline"), BREAK),
    **dict.fromkeys(("dots", "ldots"), "…"),
    **dict.fromkeys("-@/", ""),
    "item": "\n- ",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
}
_SIGNS = {"~": "\u00a0", "``": "“", "''": "”", "`": "‘", "---": "—", "--": "–", "*": r"\*", "_": r"\_"}
_UNNAMED = {"document", "itemize", "enumerate", "description", "center", "figure", "table", "quote", "frame"}
_UNNAMED |= {"columns", "flushleft", "flushright", "small", "subequations"}
_ARGUMENTS = r"(?:[ \t]*+(?:\[[^\]\n]{0,80}\]|\{(?:[^{}]|\{[^{}]*+\})*+\})){0,3}"
_RULE = re.compile(r"(?<!\\)%.*|\\(?:hline|(?:top|mid|bottom)rule|c(?:line|midrule)(?:\(\w*\))?\{[\d-]*\})")
_SPANNING = re.compile(r"\\multicolumn\s*\{(\d)\}\s*\{(?:[^{}]|\{[^{}]*\})*\}(\{(?:[^{}]|\{[^{}]*\})*\})")
_LATEX_TOKEN = re.compile(
    r"\\begin\{(?P<verbatim>verbatim|lstlisting|minted|tikzpicture)\}"
    r"(?P<source>(?s:.*?))(?:\\end\{(?P=verbatim)\}|\Z)"
    r"|\\[A-Za-z]{0,12}label\s*\{(?P<label>[^{}\n]*)\}|\\(?P<link>url|href)\s*\{(?P<address>[^{}<>\s]*)\}(?P<text>\s*\{)?"
    rf"|\\begin\{{(?P<table>tabular[x*]?|longtable)\}}{_ARGUMENTS}"
    r"(?P<rows>(?s:(?!\\begin\{(?:tabular|longtable)).)*?)\\end\{(?P=table)\}"
    rf"|\\begin\{{(?P<layout>\w*minipage|multicols|wrapfigure|subfigure|column|tabular)\}}{_ARGUMENTS}"
    r"|\\(?P<edge>begin|end)\s*\{(?P<environment>\w+)\*?\}(?:\[(?P<option>[^\]\n]{0,200})\])?"
    r"|\\(?P<command>[A-Za-z]+|.)\*?(?:<[-+\d][^<>\n]{0,60}>)?(?P<opens>(?:\[[^\]\n]{0,200}\])?\{)?"
    r"|%.*\n?[ \t]*|\n[ \t]*|---?|``|''|[{}~`*_]"
)


def from_latex(text: str) -> str:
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
            return fenced(token["source"])
        if token["table"]:
            return _table(token["rows"])
        if token["layout"]:
            return "\n\n"
        if token["label"] is not None:
            return label_mark(token["label"])
        if token["link"]:
            return self._link(token["address"].replace("\\", ""), token["link"], token["text"])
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

    def _link(self, address: str, command: str, opens: str | None) -> str:
        has_text = opens and command == "href"
        if opens:
            self.groups.append((lambda inner: f"[{inner}](<{address}>)" if has_text else inner, []))
        return "" if has_text else f"[`{address}`](<{address}>)"

    def _command(self, name: str, opens: str | None) -> str:
        if not opens:
            return _WORDS.get(name, f"\\{name}")
        pattern = _WRAPPED.get(name)
        self.groups.append(
            (lambda inner: pattern.format(" ".join(inner.split())), []) if pattern is not None else (str, [])
        )
        return _WORDS.get(name, "" if name.isalpha() else f"\\{name}")


def _table(source: str) -> str:
    """Its first row is taken for the head. A cell that spans columns stays in the first of them."""
    source = _SPANNING.sub(lambda cell: cell[2] + "&" * (int(cell[1]) - 1), _RULE.sub("", source))
    written = filter(str.strip, re.split(r"\\\\(?:\[[^\]]*\])?", source))
    if not (rows := [list(map(_cell, re.split(r"(?<!\\)&", row))) for row in written]):
        return ""
    width = max(map(len, rows))
    lines = (f"|{'|'.join(row + [''] * (width - len(row)))}|" for row in (rows[0], ["-"] * width, *rows[1:]))
    return "\n\n" + "\n".join(lines) + "\n\n"


def _cell(source: str) -> str:
    return " ".join(_LatexProse().convert(source).split()).replace("|", r"\|") + " "


def _pieces(text: str) -> Iterator[str | re.Match[str]]:
    end = 0
    for token in _LATEX_TOKEN.finditer(text):
        yield from (text[end : token.start()], token)
        end = token.end()
    yield text[end:]
