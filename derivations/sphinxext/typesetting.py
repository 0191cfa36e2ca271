"""LaTeX cut into the pieces that a page lays out: the cells of an alignment, and the terms of a long sum."""

import re
from collections.abc import Iterator
from itertools import pairwise

from derivations.documents.structure.layout import is_break, outermost, written_rows

_SHORTEST_PIECE = 28
_SIGNS = {"+", "-", "=", "<", ">", r"\le", r"\ge"}
_RELATION_ALONE = re.compile(r":?=|[<>]|\\(?:[lgn]eq?|approx|equiv|sim|simeq|propto|in|to|[Rr]ightarrow)")
_INTERTEXT = re.compile(r"\\(?:short)?intertext(?=\s*\{)")
# With the break before it, this is no longer than `\intertext`.
_WORDS = r"\INTERTX"
_NUMBER = r"-?\d+(?:\.\d+)?(?:/\d+)?"
_VECTOR = rf"\({_NUMBER}(?:, {_NUMBER})*,?\)"
_MATRIX = re.compile(rf"\({_VECTOR}(?:, {_VECTOR})*,?\)")


def break_points(latex: str) -> Iterator[int]:
    """Where a formula that the product printed may go on in a new line: before a sign between two terms."""
    last = 0
    for token in outermost(latex, brackets=True):
        is_between = token.text in _SIGNS and not latex[: token.start].rstrip().endswith(tuple(_SIGNS))
        if is_between and token.start - last >= _SHORTEST_PIECE and latex[token.start - 1] == " ":
            yield (last := token.start)


def pieces(latex: str) -> list[str]:
    return [latex[start:end] for start, end in pairwise([0, *break_points(latex), len(latex)])]


def cells(row: str) -> list[str]:
    """As in `align`, they are flush right and flush left in turn. `a &=& b` counts as `a &= b`."""
    tabs = [token.start for token in outermost(row) if token.text == "&"]
    found = [row[start + 1 : end].strip() for start, end in pairwise([-1, *tabs, len(row)])]
    # Stripping may have taken the space of a `\ `.
    found = [f"{cell} " if cell.endswith("\\") else cell for cell in found]
    if len(found) > 2 and (_RELATION_ALONE.fullmatch(found[1]) or (len(found) == 3 and not any(found[:2]))):
        found[1:3] = [f"{found[1]} {found[2]}"]
    return found


def in_one_piece(latex: str) -> str:
    """A formula that needs no alignment around it."""
    if any(map(is_break, outermost(latex))):
        lines = (each.latex if "&" in each.latex else f"& {each.latex}" for each in written_rows(latex))
        return r"\begin{aligned} {}" + r" \\ {}".join(lines) + r" \end{aligned}"
    parts = cells(latex)
    columns = (" ".join(parts[start : start + 2]).strip(" ") for start in range(0, len(parts), 2))
    return r" \qquad ".join(filter(None, columns))


def broken_at_intertext(latex: str) -> str:
    r"""An `\intertext` begins a row even with no `\\` before it. Every offset stays as it was."""
    return _INTERTEXT.sub(lambda found: rf"\\{_WORDS}".ljust(len(found[0])), latex)


def without_intertext(row: str) -> tuple[str, str]:
    r"""Of a row from `broken_at_intertext`, the words that begin it, and the rest."""
    if not (command := re.match(rf"{re.escape(_WORDS)}\s*(?=\{{)", row)):
        return "", row
    depth = 0
    for brace in re.finditer(r"\\.|[{}]", row[command.end() :]):
        if not (depth := depth + {"{": 1, "}": -1}.get(brace[0], 0)):
            end = command.end() + brace.end()
            return row[command.end() + 1 : end - 1], row[end:].strip()
    return "", row[command.end() :]


def value_as_latex(value: str) -> str | None:
    """A number, a vector or a matrix of a counterexample. Any other value is words."""
    if _MATRIX.fullmatch(value):
        rows = (" & ".join(re.findall(_NUMBER, row)) for row in re.findall(_VECTOR, value))
        return r"\left(\begin{smallmatrix}" + r" \\ ".join(rows) + r"\end{smallmatrix}\right)"
    return value if re.fullmatch(f"{_NUMBER}|{_VECTOR}", value) else None
