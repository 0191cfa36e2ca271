"""Which stretches of a line's LaTeX are new since the line above."""

import re
from collections.abc import Iterator

from derivations.explain.calculation.rewriting import Path
from derivations.kernel.core.matching import label
from derivations.terms.build import divisor_of
from derivations.terms.nodes import Add, Entry, Mul, Num, Sym, Term
from derivations.terms.printing import Printed, latex, printed
from derivations.terms.registry import prints
from derivations.terms.traverse import bound_by, children, map_children

_FLAG = "\0"
_NEAR = 16
"""How far a flag can move a part, by the brackets and dots that it adds or hides."""


class _Flagged(Term):
    inner: Term


@prints(_Flagged)
def _flagged(term: _Flagged) -> Printed:
    text, level = printed(term.inner)
    return re.sub("^-?", rf"\g<0>{_FLAG}", text), level


def _are_alike(old: Term, new: Term) -> bool:
    """Whether the change lies within the parts, and is best shown there."""
    if type(old) is not type(new) or label(old) != label(new) or bound_by(old) != bound_by(new):
        return False
    return not isinstance(new, Sym | Num | Entry) and (
        isinstance(new, Add | Mul) or len(children(old)) == len(children(new))
    )


def differences(old: Term, new: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """The paths to the smallest parts of `new` that hold its changes, each with what it replaces."""
    if old is new:
        return
    before, after = list(children(old)), dict(enumerate(children(new)))
    if not _are_alike(old, new):
        yield path, old
    elif isinstance(new, Add | Mul):
        for place, part in list(after.items()):
            if part in before:
                before.remove(after.pop(place))
        if not after or (len(after) == len(new.args) and len(after) != len(before)):
            yield path, old
        elif len(after) == len(before):
            for (place, part), was in zip(after.items(), before, strict=True):
                yield from differences(was, part, (*path, place))
        else:
            yield from (((*path, place), old) for place in after)
    else:
        inner = [found for n, part in after.items() for found in differences(before[n], part, (*path, n))]
        is_tiny = any(len(own) == len(path) + 1 and isinstance(after[own[-1]], Num) for own, _ in inner)
        yield from [(path, old)] if is_tiny else inner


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
    for start, end in sorted(_stretch(new, path) for path, _ in differences(old, new)):
        if merged and (start <= merged[-1][1] or text[merged[-1][1] : start] in (" ", " + ", " - ")):
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
