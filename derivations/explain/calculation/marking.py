"""Which stretches of a line's LaTeX are new since the line above."""

import re
from collections.abc import Iterator

from derivations.explain.calculation.differences import counterparts
from derivations.explain.calculation.pieces import Path
from derivations.terms.build import divisor_of
from derivations.terms.nodes import Add, Num, Rel, Term
from derivations.terms.printing import Printed, latex, printed
from derivations.terms.registry import prints
from derivations.terms.traverse import children, map_children

_FLAG = "\0"
_NEAR = 16
"""How far a flag can move a part, by the brackets and dots that it adds or hides."""


class _Flagged(Term):
    inner: Term


@prints(_Flagged)
def _flagged(term: _Flagged) -> Printed:
    text, level = printed(term.inner)
    return re.sub("^-?", rf"\g<0>{_FLAG}", text), level


def _paths(old: Term | None, new: Term, path: Path = ()) -> Iterator[Path]:
    """The paths to the smallest parts of `new` that hold its changes. What has only gone leaves no mark."""
    if old is new:
        return
    found = counterparts(old, new) if old else None
    parts = children(new)
    if found is None or (not isinstance(new, Add | Rel) and any(isinstance(parts[n], Num) for n in found)):
        yield path
    else:
        yield from (inner for n, was in found.items() for inner in _paths(was, parts[n], (*path, n)))


def _with_flag(term: Term, path: Path) -> tuple[Term, Term]:
    if not path:
        return (
            (term.but(base=_Flagged(below)), below) if (below := divisor_of(term)) else (_Flagged(term), term)
        )
    new, part = _with_flag(children(term)[path[0]], path[1:])
    parts = iter([*children(term)[: path[0]], new, *children(term)[path[0] + 1 :]])
    return map_children(term, lambda _: next(parts)), part


def _stretch(term: Term, path: Path) -> tuple[int, int]:
    text = latex(term)
    if not path:
        return 0, len(text)
    flagged, part = _with_flag(term, path)
    try:
        guess = latex(flagged).find(_FLAG)
    except (AttributeError, IndexError, ValueError):  # a printer that looks into its parts
        guess = -1
    own = re.escape(latex(part).removeprefix("-"))
    spans = [found.span() for found in re.finditer(rf"(?<![A-Za-z\\^_]){own}(?![A-Za-z]|\d)", text)]
    nearest = min(spans, key=lambda span: abs(span[0] - guess), default=None)
    return (
        nearest if nearest and guess >= 0 and abs(nearest[0] - guess) <= _NEAR else _stretch(term, path[:-1])
    )


def changed(old: Term, new: Term) -> tuple[tuple[int, int], ...]:
    """Neighbours with only a sign between them are one stretch."""
    text, merged = latex(new), list[tuple[int, int]]()
    for start, end in sorted(_stretch(new, path) for path in _paths(old, new)):
        if merged and (start <= merged[-1][1] or text[merged[-1][1] : start] in (" ", " + ", " - ")):
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
