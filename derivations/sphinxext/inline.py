"""The content of a `derivation` directive, read into a `Derivation`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from derivations.documents.structure.layout import as_one_row, is_break, outermost, without_tabs
from derivations.errors import DerivationsError
from derivations.scripts.derivation import Derivation

_RELATIONS = {"=": "=", "<": "<", ">": ">", "<=": "<=", ">=": ">="}
_RELATIONS |= dict.fromkeys([r"\le", r"\leq", "≤"], "<=") | dict.fromkeys([r"\ge", r"\geq", "≥"], ">=")
_KEYWORD = re.compile(r"(assume|erratum|test-only):(?!=)")
_COMMENT = re.compile(r"(?<!\\)%(.*)")
_CONTINUATION = re.compile(r"&?\s*(?:[-+]|\\(?:cdot|times|q?quad)\b)")


@dataclass(frozen=True)
class _Entry:
    """`sides[0]` is empty when the entry begins with a relation sign."""

    keyword: str
    latex: str
    label: str | None
    why: str
    sides: list[str]
    relations: list[str]

    @property
    def continues(self) -> bool:
        return bool(self.relations) and not self.sides[0]

    @property
    def marks(self) -> dict[str, Any]:
        return {"erratum": self.keyword == "erratum", "test_only": self.keyword == "test-only"}


def read_derivation(title: str, content: Sequence[str]) -> Derivation:
    derivation = Derivation(title)
    entries = [_entry(lines) for lines in _grouped(content)]
    in_chain = False
    for place, entry in enumerate(entries):
        following = next((later for later in entries[place + 1 :] if later.keyword != "assume"), None)
        if entry.keyword == "assume":
            derivation.assume(entry.latex, label=entry.label, why=entry.why)
        elif entry.continues and not in_chain:
            raise DerivationsError(f"`{entry.latex}` has no left side: no formula comes before it")
        elif entry.continues or len(entry.relations) > 1 or (following and following.continues):
            _extend_chain(derivation, entry)
            in_chain = True
        else:
            derivation.claim(entry.latex, entry.why, label=entry.label, **entry.marks)
    if not derivation.steps:
        raise DerivationsError("the derivation has no step to check")
    return derivation


def _extend_chain(derivation: Derivation, entry: _Entry) -> None:
    """The label and the justification belong to the last side of the entry."""
    for place, side in enumerate(entry.sides):
        last = place == len(entry.relations)
        why, label = (entry.why, entry.label) if last else ("", None)
        if place:
            derivation.step(entry.relations[place - 1], side, why, label=label, **entry.marks)
        elif side:
            derivation.start(side, why, label=label)


def _grouped(content: Sequence[str]) -> list[list[str]]:
    """A line goes with the one before if it begins with an operator or a comment, or a group is open."""
    groups: list[list[str]] = []
    for line in filter(None, map(str.strip, content)):
        if groups and (line.startswith("%") or _runs_on(groups[-1], line)):
            groups[-1].append(line)
        elif not line.startswith("%"):
            groups.append([line])
    return groups


def _runs_on(group: list[str], line: str) -> bool:
    before = _COMMENT.sub("", "\n".join(group)) + "\n;"
    is_open = not any(token.end == len(before) for token in outermost(before))
    # A minus sign may as well begin a new formula, so only `&-` carries on.
    return is_open or (bool(_CONTINUATION.match(line)) and not line.startswith("-"))


def _entry(lines: list[str]) -> _Entry:
    text = "\n".join(lines)
    why = " ".join(comment.strip() for comment in _COMMENT.findall(text))
    keyword = _KEYWORD.match(text)
    row = as_one_row(_COMMENT.sub("", text[keyword.end() if keyword else 0 :]))
    latex = without_tabs(row.latex)
    for token in reversed([token for token in outermost(latex) if is_break(token)]):
        latex = latex[: token.start] + latex[token.end :]
    latex = " ".join(latex.split())
    signs = [token for token in outermost(latex, brackets=True) if token.text in _RELATIONS]
    cuts = [(0, 0), *((sign.start, sign.end) for sign in signs), (len(latex), len(latex))]
    sides = [latex[left[1] : right[0]].strip() for left, right in pairwise(cuts)]
    label = row.tag or next(iter(row.labels), None)
    return _Entry(
        keyword[1] if keyword else "", latex, label, why, sides, [_RELATIONS[sign.text] for sign in signs]
    )
