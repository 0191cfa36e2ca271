"""The outline of a formula as it is laid out: its rows, its relation signs and its labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\\*?(?:\[[-\d. ]+[a-z]{2}\])?|\\[A-Za-z]+|\\.|[:<>!]=|\S"
)
_ALIGNMENT = re.compile(
    r"\\(?:begin|end)\s*\{(?:split|equation|multline|eqnarray|(?:fl)?align(?:ed)?(?:at)?|gather(?:ed)?)\*?\}"
    r"(?:(?<=at\})\{\d+\}|(?<=at\*\})\{\d+\}|\[[tbc]\])?"
)
_LABEL = re.compile(r"\\(label|tag)\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}|\\no(?:number|tag)\b")


def outermost(latex: str, *, brackets: bool = False) -> Iterator[re.Match[str]]:
    """The tokens outside every group. An environment that only aligns rows is no group."""
    opening = {"{", r"\left", *(["(", "[", r"\{"] if brackets else [])}
    closing = {"}", r"\right", *([")", "]", r"\}"] if brackets else [])}
    depth = 0
    for token in _TOKEN.finditer(latex):
        text = token[0]
        if _ALIGNMENT.match(text):
            if depth == 0:
                yield token
        elif text in opening or text.startswith(r"\begin"):
            depth += 1
        elif text in closing or re.match(r"\\end\b", text):
            depth = max(depth - 1, 0)
        elif depth == 0:
            yield token


@dataclass(frozen=True)
class Row:
    r"""`latex` has lost its `\tag` and `\label`. `start` and `end` are offsets in the whole formula."""

    latex: str
    start: int
    end: int
    tag: str = ""
    labels: tuple[str, ...] = ()


def labelled(latex: str, start: int = 0) -> Row:
    found = _LABEL.findall(latex)
    tag = next((name.strip() for command, name in found if command == "tag"), "")
    labels = tuple(name.strip() for command, name in found if command == "label")
    return Row(_LABEL.sub(" ", latex).strip(), start, start + len(latex), tag, labels)


def rows(latex: str) -> list[Row]:
    breaks = []
    blanked = list(latex)
    for token in outermost(latex):
        if token[0].startswith("\\\\"):
            breaks.append(token.span())
        elif wrapper := _ALIGNMENT.match(latex, token.start()):
            blanked[wrapper.start() : wrapper.end()] = " " * len(wrapper[0])
    bare = "".join(blanked)
    starts = [0, *(end for _, end in breaks)]
    ends = [*(start for start, _ in breaks), len(latex)]
    found = [labelled(bare[start:end], start) for start, end in zip(starts, ends, strict=True)]
    return [row for row in found if row.latex or row.tag or row.labels]


def without_tabs(latex: str) -> str:
    """A single row without the `&` that aligned it with others."""
    characters = list(latex)
    for token in outermost(latex):
        if token[0] == "&":
            characters[token.start()] = " "
    return "".join(characters).strip()
