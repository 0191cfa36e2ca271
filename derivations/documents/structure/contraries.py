"""Words that rule out a custom. The subject of each remark is a pattern for the conditions that it denies."""

import re
from collections.abc import Iterator, Sequence

from derivations.documents.structure.languages import REMARKS, whole
from derivations.documents.structure.prose import Gist, Remark

_ROWS, _COLUMNS, _ALTERED = (whole(REMARKS[key]) for key in ("rows", "columns", "altered"))
_OTHER_LINES = whole(REMARKS["other lines"])
_MATRIX = re.compile(r"\s*(?:\\\w+\s*\{)?([A-Z]|\\[A-Z][a-z]+)\}?\s*(?:(?:=|\\in).*)?", re.S)
_LIMIT = re.compile(
    r"\s*(\\?[A-Za-z]+)\s*\\(?:to|rightarrow|downarrow)\s*\+?(0|\\infty)(?:\^\{?[+-]\}?)?[\s,]*"
)


def _on_matrices(sentence: str, formulas: Sequence[str], words: str) -> Iterator[Remark]:
    if not (letters := [found[1] for found in map(_MATRIX.fullmatch, formulas) if found]):
        return
    is_altered, lines = _ALTERED.search(sentence), _OTHER_LINES.sub("", sentence)
    has_rows, has_columns = bool(_ROWS.search(lines)), bool(_COLUMNS.search(lines))
    for letter in letters:
        name = rf"\$(?:\\\w+\{{)?{re.escape(letter)}\}}?\$"
        if is_altered:
            yield Remark(f"the (?:rows|columns) of {name}|{name} is the diagonal", Gist.CONTRARY, words)
        elif has_rows != has_columns:
            yield Remark(f"the {'columns' if has_rows else 'rows'} of {name}", Gist.CONTRARY, words)


def contraries(sentence: str, formulas: Sequence[str], words: str) -> Iterator[Remark]:
    """On how a matrix is laid out, and on where a letter goes. `words` quote the sentence."""
    yield from _on_matrices(sentence, formulas, words)
    limits = [found.groups() for found in map(_LIMIT.fullmatch, formulas) if found]
    for letter, point in limits:
        if (letter, other := r"\infty" if point == "0" else "0") not in limits:
            denied = re.escape(rf"${letter} \to {other}")
            yield Remark(denied, Gist.CONTRARY_HERE, rf"${letter} \to {point}$")
