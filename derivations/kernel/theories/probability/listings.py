"""One spelling for the variables of a probability, where some are a run such as x_1, …, x_n or x_{1:n}."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from derivations.terms.applications import Phrase
from derivations.terms.build import ONE, add, num, sub
from derivations.terms.names import parts_of
from derivations.terms.nodes import Add, Num, Sym, Term
from derivations.terms.shapes import dimension
from derivations.terms.traverse import free_symbols, sort_key

ELLIPSIS = Phrase((r"\ldots",), ())
_END = r"(\d+|#\d(?:[+-]\d+)?)"
_SLICE = re.compile(rf"([^_^]+)_\{{{_END}:{_END}\}}")
_RUN = "_{#1:#2}"


class Run(NamedTuple):
    letter: str
    low: Term
    high: Term


def _end(text: str, indices: tuple[Term, ...]) -> Term:
    if not text.startswith("#"):
        return num(int(text))
    return add(indices[int(text[1]) - 1], num(int(text[2:] or 0)))


def _plain(letter: str) -> str:
    """The entries of a bold y_{1:t} are written y_t."""
    name = parts_of(letter)
    return name._replace(font="").spelling if name.font in ("mathbf", "boldsymbol") else letter


def run_of(phrase: Phrase) -> Run | None:
    """An entry is a run of one."""
    term = phrase.terms[0] if phrase.relation == "" else None
    if not isinstance(term, Sym):
        return None
    if found := _SLICE.fullmatch(term.name):
        return Run(_plain(found[1]), *(dimension(_end(text, term.indices)) for text in found.groups()[1:]))
    if len(term.indices) == 1 and not term.places_its_indices:
        return Run(_plain(term.name), *[dimension(term.indices[0])] * 2)
    return None


def _touches(first: Run, second: Run) -> bool:
    return first.letter == second.letter and dimension(sub(second.low, first.high)) is ONE


def spelled(run: Run) -> Phrase:
    ends = (run.low,) if run.low is run.high else (run.low, run.high)
    return Phrase(("", ""), (Sym(run.letter + _RUN * (len(ends) - 1), ends),))


def _is_long(phrase: Phrase) -> bool:
    return phrase == ELLIPSIS or bool((run := run_of(phrase)) and run.low is not run.high)


def _ascends(low: Term, high: Term) -> bool:
    """Whether the indices plainly count up: by a number, by a letter, or to a size such as n or T."""
    if isinstance(gap := dimension(sub(high, low)), Num):
        return gap.value > 0
    parts = [part for part in (gap.args if isinstance(gap, Add) else (gap,)) if not isinstance(part, Num)]
    rising = [part for part in parts if isinstance(part, Sym)]
    sizes = {s for part in parts for s in free_symbols(part) if s.name in ("n", "m", "d") or s.name.isupper()}
    return rising == parts or (bool(sizes) and sizes <= set(rising))


def _between(before: Run | None, first: Run | None, last: Run | None) -> Phrase | None:
    """The entries that an ellipsis stands for."""
    if not first or not last or first.letter != last.letter or first.low is not first.high:
        return None
    if before and before.letter == first.letter:
        if isinstance(step := dimension(sub(first.low, before.high)), Num) and abs(step.value) != 1:
            return None  # as in x_1, x_3, …
    for low, high in (first.high, last.low), (last.high, first.low):
        if _ascends(low, high):
            ends = dimension(add(low, ONE)), dimension(sub(high, ONE))
            return Phrase(("", ""), (Sym(first.letter + _RUN, ends),))
    return None


def without_ellipses(phrases: Sequence[Phrase]) -> list[Phrase] | None:
    """Each ellipsis as a run. None unless it stands between entries of one letter, in steps of 1."""
    if ELLIPSIS not in phrases:
        return [*phrases]
    runs = [None, None, *map(run_of, phrases), None]
    # The x_{i-1} of x_1, …, x_{i-1}, x_{i+1}, …, x_n ends a run, and sets no step for the next.
    before = [None if n > 2 and phrases[n - 3] == ELLIPSIS else run for n, run in enumerate(runs[:-3])]
    found = [
        _between(before[n], runs[n + 1], runs[n + 3]) if p == ELLIPSIS else p for n, p in enumerate(phrases)
    ]
    return None if None in found else [*filter(None, found)]


def gathered(phrases: Sequence[Phrase]) -> list[Phrase]:
    """The runs that touch are joined, if any is longer than one entry."""
    letters = {run.letter for phrase in filter(_is_long, phrases) if (run := run_of(phrase))}
    own = {phrase: run for phrase in phrases if (run := run_of(phrase)) and run.letter in letters}
    runs = sorted(set(own.values()), key=lambda run: (run.letter, sort_key(run.low), sort_key(run.high)))
    while pair := next(((a, b) for a in runs for b in runs if a is not b and _touches(a, b)), None):
        runs = [run for run in runs if run not in pair] + [pair[0]._replace(high=pair[1].high)]
    return [*(phrase for phrase in phrases if phrase not in own), *map(spelled, runs)]


def has_run(phrases: Sequence[Phrase]) -> bool:
    return any(map(_is_long, phrases))
