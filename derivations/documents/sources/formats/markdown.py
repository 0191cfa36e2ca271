"""Markdown as GitHub, MyST, Jekyll and Quarto write it."""

import re
from typing import ClassVar

from derivations.documents.sources.draft import Draft
from derivations.documents.sources.format import Format
from derivations.documents.sources.formats.rst import CODE_DIRECTIVES, RstScanner, label_in, read_options
from derivations.documents.sources.formats.text import TextScanner
from derivations.documents.sources.macros.data import Borrow, files_named_in, in_data, parse_yaml
from derivations.documents.sources.macros.markup import in_markup
from derivations.documents.sources.scanner import BLANK_LINE

_LIST_MARK = r"(?:[-+*]|\d{1,9}[.)])[ \t]"
# What indents the lines below it without making them code: an item, an admonition, a note or an HTML tag.
_CONTAINER = re.compile(rf" {{0,3}}(?:{_LIST_MARK}|!!!|\?\?\?|===|:|\[\^|<\w)")
# Quarto and R Markdown name the language of a cell in braces, just as MyST names a directive.
_LANGUAGES = {"python", "r", "julia", "ojs", "bash", "sh", "sql", "js", "stan", "rcpp", "octave", "css"}
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*+\n(?=\s*+(?:[\w\"'-]++\s*+[:=]|#))(?s:.*?)\n(?:\1|\.\.\.)[ \t]*+$", re.M
)
_READ_DIRECTIVES = {"math", "eval-rst", "derivation", "include", "=html"}
# Bookdown's chunks of prose have their options inside the braces, as its chunks of code do.
_PROSE_CHUNK = re.compile(
    r"\{(theorem|lemma|corollary|proposition|conjecture|definition|example|exercise|hypothesis|proof|remark"
    r"|solution|block2?|asis)[\s,].*\}"
)
_CHILD = re.compile(r"""\bchild *+= *+["']([^"']++)""")
# Pandoc's `::: {style="..."}` is a block of text, and no directive.
_COLONS = r":{3,}+(?=\s?\{[a-z][\w:-]*+\})"
_PERCENTS = r"(?<!%)%%(?!%)"
_ESCAPED_WORDS = re.compile(r"[\w ,.'’:-]{0,200}\\?\]")
# A row that ends in four backslashes, or a pair of braces with two, shows that a display doubles them all.
_ESCAPED = re.compile(r"\\{4}\s|(?<!\\)\\\\\{[^\n]{1,200}(?<![\\\s])\\\\\}")
_NAMES_MACROS = re.compile(r"\\|acros|header|body|metadata-file")


def in_front_matter(text: str, borrow: Borrow) -> list[str]:
    """What is no YAML, such as TOML, may still hold definitions."""
    if not _NAMES_MACROS.search(text):
        return []
    data = parse_yaml(text.strip()[3:-3])
    return in_data(data, borrow) if isinstance(data, dict) else in_markup(text)


class MarkdownScanner(TextScanner):
    STARTS = TextScanner.STARTS + r"`{\]h~\n"
    TOKENS: ClassVar[dict[str, str]] = {
        "fence": rf"^[ \t>]*+(?:{_LIST_MARK}\s*+)?(?:`{{3,}}+(?=[^`\n]*+$)|~{{3,}}+|{_COLONS})",
        "indented": r"\n[ \t]*+\n(?=(?: {4}|\t)[ \t]*+\S)",
        "role": r"\{math\}`|\$`",
        "code": r"`++",
        "verbatim": r"<(?:pre|code|script|style|kbd|samp)\b[^<>]*+>|\{%-? *+(?:highlight|comment)\b",
        "tildes": r"(?<!~)~~(?=[^\s~])",
        "deleted": r"<(?:del|s|strike)(?:\s[^<>]*+)?>",
        "aside": rf"^[ \t]*+{_PERCENTS}|{_PERCENTS}",
        "shortcode": r"\{\{< *+include ++[^\s<>]++ *+>\}\}",
        "snippet": r"""\{%-? *+include(?:_relative)? ++[\w./-]++|^ *+--8<-- ++["'][^"'\n]++""",
        "doubled": r"\\\\[(\[]",
        **TextScanner.TOKENS,
        "skip": r"\\.|\]\([^()\s]*+\)|https?://[!#-~]++",
    }
    # Authors escape what Markdown would eat. In a name such as `\text{n\_heads}` the escape is LaTeX's own.
    NOISE = (
        r"\\(?:text[a-z]*+|mathrm|mathtt|operatorname)\{[^{}]*+\}"
        r"|(?P<underscore>(?<![A-Za-z]{2})\\_|\\_(?![A-Za-z]{3}))|(?P<prime>\\')|(?P<star>\\\*)"
        r"|(?P<bookdown_label>\(\\#[\w:.-]++\))"
        r"|(?P<row>\\{3,4}+(?=\s))|(?P<less>&lt;)|(?P<greater>&gt;)|(?P<tab>&amp;)|"
    ) + TextScanner.NOISE
    REPLACEMENTS: ClassVar[dict[str, str]] = {
        "underscore": "_", "prime": "'", "star": "*", "row": "\\\\", "less": "<", "greater": ">", "tab": "&"
    }  # fmt: skip

    def __init__(self, draft: Draft, start: int = 0, end: int | None = None) -> None:
        super().__init__(draft, start, end)
        self._directives: list[str] = []
        self._container = False
        self._container_known_to = start

    def scan(self) -> None:
        if front := _FRONT_MATTER.match(self.text, self.start, self.end):
            self.draft.macros += in_front_matter(front[0], self.draft.borrow)
            self.draft.hide(*front.span())
            self.start = front.end()
        super().scan()

    def on_fence(self, token: re.Match[str]) -> int | None:
        fence = token[0][len(token[0].rstrip(token[0][-1])) :]
        body = self.reach("$", token.end())
        info = self.text[token.end() : body].strip()
        if not info and self._directives and fence.startswith(self._directives[-1]):
            self._directives.pop()
            return None
        directive = re.match(r"\{(=?[\w:-]++)\}", info) or _PROSE_CHUNK.match(info)
        name = directive[1].lower() if directive else ""
        if name and name not in CODE_DIRECTIVES | _LANGUAGES | _READ_DIRECTIVES:
            self._directives += [] if fence[0] == ":" else [fence]
            return None
        closer = self.find(rf"^[ \t>]*+{fence}{fence[0]}*+[ \t]*+$", body)
        body_end, end = closer.span() if closer else (self.end, self.end)
        start = token.end() - len(fence)
        if name == "math" or info == "math":
            argument = self.text.index("math", token.end()) + len("math}" if name else "math")
            options, inner = read_options(self.text, argument, body_end)
            return self.formula((start, end), (inner, body_end), display=True, label=label_in(options))
        if name == "eval-rst":
            RstScanner(self.draft, body, body_end).scan()
            return end
        if closer is None:
            self.draft.omit("this code block is never closed", start)
        elif name == "include":
            options, _ = read_options(self.text, body, body_end)
            self.draft.include(info.partition("}")[2].strip(), options, "markdown", start)
        elif name in ("raw", "=html"):
            self.take_macros(body, body_end)
        elif child := _CHILD.search(info):
            self.draft.macros += self.draft.borrow(child[1])
        elif name == "derivation":
            self.draft.omit("a `derivation` directive is checked when Sphinx builds the page", start)
        self.draft.hide(start, end)
        return end

    def on_indented(self, token: re.Match[str]) -> int | None:
        above = self.text[self._container_known_to : token.start()]
        self._container_known_to = token.end()
        for block in re.split(BLANK_LINE, above):
            if margins := re.findall(r"^ {0,3}\S.{0,12}", block, re.MULTILINE):
                continues = self._container and margins[0].startswith(" ")
                self._container = continues or any(map(_CONTAINER.match, margins))
        if self._container or self._directives:
            return None
        end = self.reach(r"^ {0,3}\S", token.end())
        if self.text[token.end() : end].lstrip().startswith("$$"):
            self.draft.omit("this display is indented, which makes it code", token.end())
        self.draft.hide(token.end(), end)
        return end

    def on_role(self, token: re.Match[str]) -> int | None:
        closer = self.find(r"`\$" if token[0] == "$`" else "`", token.end())
        if closer is None or closer.start() > self.reach(BLANK_LINE, token.end()):
            return token.end() - 1
        return self.formula((token.start(), closer.end()), (token.end(), closer.start()), display=False)

    def on_code(self, token: re.Match[str]) -> int | None:
        closer = self.find(f"(?<!`){token[0]}(?!`)", token.end())
        if closer is None or closer.start() > self.reach(BLANK_LINE, token.end()):
            return None
        # The target of a role, as in {eq}`mean`, is a citation and stays in the prose.
        if not self.text.endswith(("}", "ref:"), 0, token.start()):
            self.draft.hide(token.start(), closer.end())
        return closer.end()

    def on_verbatim(self, token: re.Match[str]) -> int | None:
        name = re.findall("[a-z]+", token[0])[0]
        closer = f"</{name}>" if token[0][0] == "<" else rf"\{{%-? *+end{name} *+-?%\}}"
        found = self.find(closer, token.end())
        if found and "math/tex" in token[0]:
            outer = token.start(), found.end()
            return self.formula(outer, (token.end(), found.start()), display="display" in token[0])
        if found and name == "script":
            self.take_macros(token.start(), found.end())
        return found and self.hide_through(token, closer)

    def take_macros(self, start: int, end: int) -> None:
        """From HTML or LaTeX that is passed on as it is."""
        raw = self.text[start:end]
        self.draft.macros += [source for name in files_named_in(raw) for source in self.draft.borrow(name)]
        self.draft.macros += in_markup(raw)

    def on_snippet(self, token: re.Match[str]) -> None:
        """Jekyll's and MkDocs' ways to include a file, which may be a theme's and is not checked."""
        self.draft.macros += self.draft.borrow(token[0].split(maxsplit=1)[1].split()[-1].strip("\"'"))

    def on_shortcode(self, token: re.Match[str]) -> None:
        """Quarto's way to include a file."""
        self.draft.hide(*token.span())
        self.draft.include(token[0].strip("{<>} ").split()[1].strip("\"'"), {}, "markdown", token.start())

    def on_tildes(self, token: re.Match[str]) -> int | None:
        return self._strike(token, r"(?<=[^\s~])~~(?!~)", self.reach(BLANK_LINE, token.end()))

    def on_deleted(self, token: re.Match[str]) -> int | None:
        """Only a tag that starts its line reaches past the paragraph: `<s>` is also a word of linguists."""
        limit = self.end if self.starts_line(token.start()) else self.reach(BLANK_LINE, token.end())
        return self._strike(token, f"</{re.findall('[a-z]+', token[0])[0]}>", limit)

    def _strike(self, token: re.Match[str], closer: str, limit: int) -> int | None:
        return self.hide_through(token, closer) if self.reach(closer, token.end()) < limit else None

    def on_aside(self, token: re.Match[str]) -> int | None:
        """Obsidian's `%% ... %%`. To MyST, each line that starts with `%` is a comment by itself."""
        closer = self.find(_PERCENTS, token.end())
        if closer and (
            self.ends_line(closer.end())
            or (closer.start() < self.reach(BLANK_LINE, token.end()) and not self.starts_line(closer.start()))
        ):
            self.draft.comment(self.text[token.end() : closer.start()], token.start(), closer.end())
            return self.hide_through(token, _PERCENTS)
        if line := re.compile(self.TOKENS["comment"], re.MULTILINE).match(self.text, token.start(), self.end):
            self.on_comment(line)
        return line.end() if line else None

    def on_doubled(self, token: re.Match[str]) -> int | None:
        r"""`\\(` and `\\[`, of which Markdown leaves one backslash for MathJax."""
        display = token[0].endswith("[")
        closer = self.closer(re.escape(token[0]), r"\\\\\]" if display else r"\\\\\)", token.end())
        return closer and self.formula(
            (token.start(), closer.end()), (token.end(), closer.start()), display=display
        )

    def on_bracket(self, token: re.Match[str]) -> int | None:
        r"""In `\[1\]` and `\[sic\]` the backslashes only escape the brackets."""
        if _ESCAPED_WORDS.match(self.text, token.end()):
            return None
        opens = self.starts_line(token.start()) or self.reach(r"\\\]", token.end()) < self.end
        return super().on_bracket(token) if opens else None

    def display(
        self, start: int, inner: int, closer: re.Match[str] | None, environment: str = "", label: str = ""
    ) -> int | None:
        """Jekyll writes inline mathematics between double dollar signs as well."""
        on_one_line = closer and closer[0] == "$$" and closer.start() < self.reach("\n", start)
        if closer and on_one_line and not (self.starts_line(start) or self.ends_line(closer.end())):
            return self.formula((start, closer.end()), (inner, closer.start()), display=False)
        return super().display(start, inner, closer, environment, label)

    def noise(self, start: int, end: int) -> str:
        margin = re.compile(r"[ \t>]*+").match(self.text, self.draft.line_start(start))
        depth = margin[0].count(">") if margin else 0
        quotation = rf"(?P<quotation>^(?:[ \t]*+>){{1,{depth}}})|" if depth else ""
        # Between single dollar signs on one line, `\\{` is no new row: it is how `\{` survives Markdown.
        inline = self.text[start - 1] in "$(" and self.text[start - 2] != "$"
        is_escaped = inline or _ESCAPED.search(self.text, start, end)
        return quotation + (r"(?P<escape>\\(?=\\[{}|,;!]))|" if is_escaped else "") + self.NOISE


FORMAT = Format("markdown", (".md", ".markdown", ".mdx", ".myst", ".qmd", ".rmd"), MarkdownScanner.read)
