"""The author's own signs, where the reader takes several for one."""

import re
from dataclasses import replace
from itertools import accumulate

from derivations.explain.calculation.model import Calculation, Line
from derivations.terms.plaintext import MARKS

_SIGNS = (
    (r"\\log(?![A-Za-z])", r"\\ln(?![A-Za-z])", r"\ln"),
    (r"\\top(?![A-Za-z])", r"\^\{?\\mathrm\{T\}", r"\mathrm{T}"),
    (r"\\top(?![A-Za-z])", r"\^\{?\\mathsf\{T\}", r"\mathsf{T}"),
    (r"\\top(?![A-Za-z])", r"\^\{?\\intercal", r"\intercal"),
    (r"\\mathbb\{E\}", r"\\mathrm\{E\}", r"\mathrm{E}"),
    (r"\\partial(?![A-Za-z_])", r"\\[dt]?frac\s*\{\s*(d|\\mathrm\{d\})[^/]*?\{\s*\1", r"\mathrm{d}"),
)
"""A pattern for the printed sign, one for the author's, and the author's sign."""


def _spelled(text: str, signs: dict[str, str]) -> str:
    for usual, own in signs.items():
        text = re.sub(usual, own.replace("\\", r"\\"), text)
    return text


def _line(line: Line, signs: dict[str, str]) -> Line:
    pieces = re.split("|".join(MARKS), _spelled(line.marked(*MARKS), signs))
    ends = list(accumulate(map(len, pieces)))
    return replace(
        line,
        latex="".join(pieces),
        changed=tuple(zip(ends[::2], ends[1::2], strict=False)),
        reason=_spelled(line.reason, signs),
        finer=tuple(_line(finer, signs) for finer in line.finer),
    )


def in_notation_of(source: str, calculation: Calculation) -> Calculation:
    """With each sign that the LaTeX `source` spells in one other way only."""
    signs = {
        usual: own for usual, seen, own in _SIGNS if re.search(seen, source) and not re.search(usual, source)
    }
    if not signs:
        return calculation
    lines = tuple(_line(line, signs) for line in calculation.lines)
    return replace(
        calculation, lines=lines, premises=tuple(_spelled(it, signs) for it in calculation.premises)
    )
