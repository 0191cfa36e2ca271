"""A proof as a calculation: one reason to a line, with the new part marked and the premises linked."""

from collections.abc import Sequence
from itertools import pairwise

from docutils import nodes

from derivations.explain.calculation import Calculation, Line
from derivations.sphinxext.citing import Cite, cited
from derivations.sphinxext.elements import (
    Content,
    box,
    code,
    fold,
    formula,
    joined,
    listing,
    only,
    paragraph,
    span,
    words,
)
from derivations.sphinxext.typesetting import break_points

# LaTeX and MathJax both know this colour. On the web, the style sheet turns it into a highlight.
_MARK = r"{\color{blue}", "}"


def on_screen(calculation: Calculation, cite: Cite) -> nodes.Node:
    return box("calculation", *(_line(line, cite) for line in calculation.lines))


def to_copy(calculation: Calculation) -> nodes.Node:
    return fold("aside", ["LaTeX"], [box("copyable", code(calculation.align(), "latex"))])


def on_paper(calculation: Calculation, cite: Cite) -> nodes.Node:
    """A calculation of one move would only repeat the step, so its reason is enough."""
    lines = calculation.lines
    if len(lines) <= 2:
        rows = [paragraph("", "Proof: ", *reason, ".") for reason in [_grounds(lines[-1], cite)] if reason]
    else:
        rows = [paragraph("", _side(line), " ", span("grounds", *_grounds(line, cite))) for line in lines]
    return only("not html", *([nodes.block_quote("", *rows)] if rows else []))


def _line(line: Line, cite: Cite) -> nodes.Node:
    parts: list[nodes.Node] = [paragraph("side", _side(line))]
    if grounds := _grounds(line, cite):
        parts.append(paragraph("grounds", *grounds))
    shown = box("calculated" if line.relation else "calculated opening", *parts)
    if not line.finer:
        return shown
    finer = [_line(each, cite) for each in line.finer]
    return box("coarse", fold("finer", [f"in {len(finer)} smaller steps"], finer), shown)


def _side(line: Line) -> nodes.inline:
    cuts = [0, *break_points(line.latex), len(line.latex)]
    first, *rest = (_stretch(line, start, end) for start, end in pairwise(cuts))
    return formula(f"{{}} {line.relation} {first}" if line.relation else first, *rest)


def _stretch(line: Line, start: int, end: int) -> str:
    """A part of the line, with as much of each mark as lies in it."""
    clipped = ((max(low, start) - start, min(high, end) - start) for low, high in line.changed)
    changed = tuple((low, high) for low, high in clipped if low < high)
    text = line.latex[start:end]
    # Inside braces, a sign that follows a term would be spaced as if it began one.
    for low, high in reversed(changed):
        follows = "{}" if text[low] in "+-" and (start or low) else ""
        text = f"{text[:low]}{_MARK[0]}{follows}{text[low:high]}{_MARK[1]}{text[high:]}"
    return text


def _grounds(line: Line, cite: Cite) -> list[Content]:
    parts: list[Sequence[Content]] = [words(line.reason)] if line.reason else []
    if line.cites:
        parts.append(["by ", *cited(line.cites, cite)])
    if line.conditions:
        parts.append(["if ", *listing([words(condition) for condition in line.conditions])])
    return joined(parts, ", ")
