"""Macros in LaTeX, HTML and JavaScript. A script is only cut into tokens, never run."""

import re
from collections.abc import Iterator

from derivations.documents.sources.macros.tables import entry
from derivations.read.tex.macro_syntax import definitions_in

_TOKEN = re.compile(
    r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|((?:String\.raw)?`[^`]*+`?|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|\w++|\S)"""
)
_SCRIPT = re.compile(r"<script\b(?![^<>]*math/tex)[^<>]*+>(.*?)(?:</script>|\Z)", re.DOTALL)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|\{%-? *+comment\b.*?(?:endcomment *+-?%\}|\Z)", re.DOTALL)
_TEMPLATE_TAG = re.compile(r"\{%-? *+[a-z][^%\n]{0,200}%\}")
_MAY_DEFINE = re.compile(r"acros|ACROS|\\(?:(?:re)?newcommand|def|Declare)")
_TABLE = re.compile(r"\w*macros", re.IGNORECASE)


def in_markup(text: str) -> list[str]:
    """The definitions in LaTeX or HTML, and those of its scripts."""
    parts = _SCRIPT.split(_TEMPLATE_TAG.sub("", _COMMENT.sub("", text)))
    found = [source for script in parts[1::2] for source in in_script(script)]
    return found + [definition.source for part in parts[::2] for definition in definitions_in(part)]


def in_script(text: str) -> list[str]:
    """The entries of each object called `macros`, and the definitions that stand in strings."""
    tokens = filter(None, _TOKEN.findall(text) if _MAY_DEFINE.search(text) else ())
    found: list[str] = []
    name = sign = ""
    for token in tokens:
        if token == "{" and sign in (":", "=") and _TABLE.fullmatch(_value(name)):
            found += _entries(tokens)
        elif _is_string(token) and "\\" in token:
            found += (definition.source for definition in definitions_in(_value(token)))
        name, sign = sign, token
    return found


def _entries(tokens: Iterator[str]) -> Iterator[str]:
    """Read up to the end of an object. An entry that is computed is left out."""
    depth, written = 0, list[str]()
    for token in tokens:
        if depth == 0 and token in (",", "}"):
            values = [it for it in written[2:] if it not in ("[", "]", ",")]
            if values and _is_string(values[0]) and all(_is_string(it) or it.isdigit() for it in values):
                yield from entry(_value(written[0]), [*map(_value, values)])
            if token == "}":
                return
            written = []
        else:
            depth += (token in ("{", "[", "(")) - (token in ("}", "]", ")"))
            written.append(token)


def _is_string(token: str) -> bool:
    return len(token) > 1 and token[-1] in "\"'`"


def _value(token: str) -> str:
    if not _is_string(token):
        return token
    if token.startswith("String.raw"):
        return token[len("String.raw`") : -1]
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nt" else escape[1], token[1:-1])
