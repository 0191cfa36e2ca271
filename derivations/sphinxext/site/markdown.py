"""The dialects of Markdown as CommonMark: their boxes, labels, references and a little of their HTML.

HTML is never passed on. A few tags are rewritten as Markdown or dropped, and all others stay text.
"""

import re
from collections.abc import Callable
from textwrap import dedent

from derivations.read.tex.macro_syntax import DEFINITION
from derivations.sphinxext.site.marks import BREAK, label_mark, reference_mark
from derivations.terms.printing import plain

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=\s*[\w\"'-]+\s*:)(.*?)\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_TITLE = re.compile(r"""^title:[ \t]*["']?(.*?)["']?[ \t]*$""", re.MULTILINE)
_CODE = r"```(?s:.*?)```|~~~(?s:.*?)~~~|`[^`\n]*`"
_ADMONITION = re.compile(rf"^((?:!!!|\?\?\?\+?) .*)((?:\n+ {{4}}.*)*)|{_CODE}", re.MULTILINE)
_NAME = r"[\w:.-]++"
# Quarto tells the kind of a box from its label.
_KINDS = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "def": "definition"}
_KINDS |= {"exm": "example", "exr": "exercise", "rem": "remark", "sol": "solution"}
BOXES = {*_KINDS.values(), "proof", "note", "tip", "warning", "important", "caution", "hint"}
BOXES |= {"admonition", "seealso", "attention", "algorithm", "assumption"}


def _attribute(tag: str, name: str) -> str:
    found = re.search(rf"""\b{name}\s*=\s*(?:"([^"]*)"|'([^']*)')""", tag)
    return found[1] or found[2] or "" if found else ""


def _box(line: str) -> str:
    """A heading in bold for the line that opens a box, and nothing for the one that closes it."""
    opening = line.strip().lstrip(":!?+ ")
    label = re.search(rf"#({_NAME})", opening)
    kinds = (_KINDS.get(word, word) for word in re.findall("[a-z]+", opening.partition("}")[0].lower()))
    kind = next(filter(BOXES.__contains__, kinds), "")
    quoted = re.search('"([^"]+)"', opening) if kind or line.lstrip()[0] != ":" else None
    title = quoted[1] if quoted else opening.partition("}")[2].strip(": ")
    heading = ": ".join(filter(None, [kind.capitalize(), title]))
    return f"\n{f'**{heading}**' if heading else ''}{label_mark(label[1]) if label else ''}\n"


def _admonition(found: re.Match[str]) -> str:
    """MkDocs indents the content of a box, which CommonMark would take for code."""
    return f"{_box(found[1])}{dedent(found[2])}" if found[1] else found[0]


def _document(found: re.Match[str]) -> str:
    title, _, name = found[0].split("`")[1].removesuffix(">").rpartition("<")
    return f"[{title.strip() or name}](<{name}>)"


def _anchor(found: re.Match[str]) -> str:
    tag, _, text = found[0].removesuffix("</a>").partition(">")
    if address := _attribute(tag, "href"):
        return f"[{_rewritten(text).strip()}](<{address}>)"
    return label_mark(_attribute(tag, "(?:id|name)")) + text


_REWRITES: dict[str, Callable[[re.Match[str]], str]] = {
    rf"<!--(?s:.*?)(?:-->|\Z)|\$\$?\s*{DEFINITION}[^$]*\$\$?": lambda _: "",
    rf"^:(?:eq)?label:`{_NAME}`": lambda found: label_mark(found[0].split("`")[1]),
    rf"^\({_NAME}\)=$": lambda found: label_mark(found[0][1:-2]),
    rf"\{{#{_NAME}[^{{}}\n]{{0,200}}\}}": lambda found: label_mark(found[0][2:-1].split()[0]),
    r"[ \t]\{(?:-|\.unnumbered)\}[ \t]*$": lambda _: "",
    rf"(?<![\w@/])@(?:eq|sec|fig|tbl|{'|'.join(_KINDS)})-[\w-]++": lambda at: reference_mark(at[0][1:]),
    rf"\\@ref\({_NAME}\)": lambda found: reference_mark(found[0][6:-1]),
    r"(?:\{cite\w*\}|:cite\w*:)`[^`\n]*`": lambda found: rf"\[{found[0].split('`')[1]}\]",
    r"^ {0,3}:{3,}.*": lambda found: _box(found[0]),
    r"\{doc\}`[^`\n]*`": _document,
    r"\{(?:index|term|abbr)\}`[^`\n]*`": lambda found: found[0].split("`")[1].partition("<")[0].strip(),
    r"(?<=\w)---(?=\w)": lambda _: "—",
    r"<br\s*/?>": lambda _: BREAK,
    r"<a\s[^<>]{0,500}>(?:[^<]|<img\b){0,500}</a>": _anchor,
    r"<img\s[^<>]{0,500}>": lambda tag: f"![{_attribute(tag[0], 'alt')}](<{_attribute(tag[0], 'src')}>)",
    r"^[ \t]*</?(?:div|center|p|figure)\b[^<>]{0,500}>\s*|</(?:div|center|p|figure)>[ \t]*$": lambda _: "\n",
}
_REWRITTEN = re.compile(
    "|".join([*(f"(?P<rule{place}>{it})" for place, it in enumerate(_REWRITES)), _CODE]), re.MULTILINE
)
_RULES = {f"rule{place}": rewrite for place, rewrite in enumerate(_REWRITES.values())}


def _rewritten(text: str) -> str:
    return _REWRITTEN.sub(lambda found: _RULES[found.lastgroup](found) if found.lastgroup else found[0], text)


def from_markdown(text: str) -> str:
    def heading(front: re.Match[str]) -> str:
        title = _TITLE.search(front[1])
        # The checker reads no formula there, so the title's formulas become plain text.
        return "# " + re.sub(r"\$[^$]+\$", lambda found: plain(found[0]), title[1]) if title else ""

    return _rewritten(_ADMONITION.sub(_admonition, _FRONT_MATTER.sub(heading, text)))
