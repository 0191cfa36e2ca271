"""Which stretches of a line's LaTeX are new since the line above."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from derivations.explain.calculation.differences import counterparts
from derivations.explain.calculation.pieces import Path
from derivations.terms.build import divisor_of, factors_of
from derivations.terms.nodes import Add, Mul, Num, Rel, Term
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


def _changes(old: Term, new: Term) -> dict[int, Term | None] | None:
    """Like `counterparts`, but by what the eye sees: places count, and unprinted nesting does not."""
    if not isinstance(new, Add | Mul) or type(old) is not type(new):
        return counterparts(old, new)
    before = _flattened(old)
    after = [
        (place, leaf) for place, part in enumerate(new.args) for leaf in _flattened(new.but(args=(part,)))
    ]
    texts = [latex(leaf) for leaf in before], [latex(leaf) for _, leaf in after]
    runs = SequenceMatcher(None, *texts, autojunk=False).get_matching_blocks()
    pairs = {run.b + n: run.a + n for run in runs for n in range(run.size)}
    for place, text in enumerate(texts[1]):
        twins = (n for n, other in enumerate(texts[0]) if other == text and n not in pairs.values())
        if place not in pairs and (twin := next(twins, None)) is not None:
            pairs[place] = twin
    places = sorted({place for n, (place, _) in enumerate(after) if n not in pairs})
    gone = tuple(leaf for n, leaf in enumerate(before) if n not in pairs.values())
    usual = counterparts(old, new) or {}
    found = counterparts(new.but(args=gone), new.but(args=tuple(new.args[n] for n in places))) or {}
    return {
        place: usual.get(place) if type(new.args[place]) is type(new) else found.get(n)
        for n, place in enumerate(places)
    }


def _flattened(term: Term) -> list[Term]:
    """A sum within a sum has brackets, and a product within a product has none."""
    return factors_of(term) if isinstance(term, Mul) else list(children(term))


def _paths(old: Term | None, new: Term, path: Path = ()) -> Iterator[Path]:
    """The paths to the smallest parts of `new` that hold its changes. What has only gone leaves no mark."""
    if old is new or (old and latex(old) == latex(new)):
        return
    found = _changes(old, new) if old else None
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
