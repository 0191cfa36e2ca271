"""The phrases that every plain-text report of a decision shares."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from derivations.decision import CONDITIONAL, Counterexample, Decision
from derivations.terms.plaintext import plain

NOT_OUTRIGHT = "(not outright)"
_WIDTH = 140
_QUOTED = re.compile(r"((?<![^ ])`[^`$]+`)")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """One line that a terminal or a CI log shows and does not obey."""
    return _CONTROL.sub(" ", str(text))


def printable_lines(text: object) -> str:
    return "\n".join(map(printable, str(text).split("\n")))


def sentence(text: str) -> str:
    """LaTeX, or text with mathematics between dollar signs, as one readable line.

    What stands between backquotes is quoted from a source, and stays as it is.
    """
    parts = (part if place % 2 else plain(part) for place, part in enumerate(_QUOTED.split(text)))
    return " ".join(printable("".join(parts)).split())


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(it) in "WF") for it in text if not unicodedata.combining(it))


def excerpt(source: str, columns: Sequence[int]) -> tuple[str, str]:
    """As much of a line as fits a screen, and carets to stand under its `columns`, which count from 1."""
    line, carets = printable(source).rstrip(), ""
    start = max(min(min(columns, default=0) - _WIDTH // 3, len(line) - _WIDTH), 0)
    lead, tail = "…" * bool(start), "…" * (len(line) > start + _WIDTH)
    for column in columns:
        if column <= start + _WIDTH + 1:
            carets = carets.ljust(_width(lead + line[start : column - 1])) + "^"
    return f"{lead}{line[start : start + _WIDTH]}{tail}", carets


def listed(words: Iterable[str]) -> str:
    *first, last = [*words] or [""]
    return " and ".join(filter(None, [", ".join(first), last]))


def is_number(label: str) -> bool:
    """Whether a premise goes by an equation's number or label, and not by its own LaTeX."""
    return bool(re.fullmatch(r"[\w:.\-]+", label))


def cited(labels: Iterable[str]) -> str:
    return listed(f"({label})" if is_number(label) else sentence(label) for label in labels)


def conditional_verdict(decision: Decision) -> str:
    """The verdict with its side conditions and the undecided steps behind it, which are part of it."""
    conditions = [sentence(condition.text) for condition in decision.conditions]
    if decision.rests_on:
        conditions.append(f"{cited(decision.rests_on)} {'hold' if decision.rests_on[1:] else 'holds'}")
    words = f"{decision.verdict} if {listed(conditions)}" if conditions else str(decision.verdict)
    return f"{words} {NOT_OUTRIGHT}" if decision.status == CONDITIONAL else words


def failure(example: Counterexample) -> str:
    values = ", ".join(f"{sentence(symbol)} = {value}" for symbol, value in example.values)
    sides = f"the left side is {example.left}, the right side is {example.right}"
    return printable(f"fails at {values}: {sides}" if values else sides)
