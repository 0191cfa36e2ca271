"""Reread: a value that was given in kΩ or in cm is used in another unit, or an arc is in degrees."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product

from derivations.documents.context.facts import Use
from derivations.documents.context.finding import Finding, undecided
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.proved import proved_if
from derivations.documents.policy.weighing import Lead
from derivations.documents.search.goal import Attempt
from derivations.documents.structure.chains import Formula
from derivations.read.tex.units import powers_of, size_of
from derivations.terms.build import HALF, ONE, PI, div, factors_of, fn, is_fn, mul, num, power, sub
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import families

_MOST_UNITS = 3
_WORD = re.compile(r"(?:\s|\\[,; ]|~)*\\(?:text|textrm|mbox)\{\s*[A-Za-z]")
_SCALES = (12, 24, 60, 100, 365, 1024, 1024**2, 1024**3, 10**3, 10**4, 10**6, 10**9, 10**12)
_ROUGHLY = num(Fraction(1, 50))


def _size(use: Use) -> Fraction:
    """That of the unit which the number of a definition was written with."""
    rule, fact = use
    links = fact.chain.links if fact.chain and not families(rule.value) else ()
    tokens = next((link.right.tokens for link in reversed(links) if link.name == fact.label), ())
    return size_of((powers_of(tokens[-1].text) if tokens else None) or {})


def _converted(attempt: Attempt, sizes: set[Fraction]) -> Attempt:
    """With the numbers in the units of those sizes converted to SI."""
    uses = (
        (replace(use[0], value=mul(use[0].value, num(_size(use)))), use[1]) if _size(use) in sizes else use
        for use in attempt.uses
    )
    return replace(attempt, uses=tuple(uses))


def _in_other_units(attempt: Attempt, sizes: list[Fraction]) -> Finding | None:
    whole = _converted(attempt, set(sizes))
    if whole.agrees and (found := proved_if(whole, "numbers are in SI units")):
        return found
    for taken in product((False, True), repeat=len(sizes)):
        if _converted(attempt, {size for size, is_in in zip(sizes, taken, strict=True) if is_in}).agrees:
            return undecided("it seems to hold if some of its quantities are converted to other units")
    return None


def _in_degrees(attempt: Attempt) -> Finding | None:
    """An arc that is given as a bare number, to within half a degree."""
    goal = attempt.goal
    gap = fn("abs", sub(div(mul(num(180), goal.left), PI), goal.right))
    close = replace(goal, op="<=", reading=replace(goal.reading, terms=(gap, HALF)))
    return undecided("it seems to hold in degrees") if replace(attempt, goal=close).agrees else None


def _has_a_word(side: Formula) -> bool:
    """Whether words follow its number, as "thousand" and "KB" do. They are no part of the side."""
    return bool(side.result and _WORD.match(side.text, side.tokens[-1].end))


def _to_another_scale(attempt: Attempt) -> Finding | None:
    goal = attempt.goal
    ratio = div(goal.left, goal.right)
    gaps = (fn("abs", sub(mul(ratio, power(num(scale), way)), ONE)) for scale in _SCALES for way in (1, -1))
    close = replace(goal, op="<=", reading=replace(goal.reading, terms=(fn("min", *gaps), _ROUGHLY)))
    if any(map(families, attempt.sides)) or not replace(attempt, goal=close).agrees:
        return None
    return undecided("it seems to hold if the word after a number is a unit")


def leads(failure: Failure) -> Iterator[Lead]:
    is_arc = is_fn(factors_of(failure.goal.left)[-1], "asin", "acos", "atan") and not shape_of(
        failure.goal.left
    )
    link = failure.step.link
    is_worded = failure.goal.op == "=" and (_has_a_word(link.left) or _has_a_word(link.right))
    for attempt in failure.candidates:
        if is_worded:
            yield Lead((Cost.OTHER_UNIT,), partial(_to_another_scale, attempt))
        if is_arc and failure.goal.op == "=" and failure.step.link.right.result:
            yield Lead((Cost.OTHER_UNIT,), partial(_in_degrees, attempt))
        if sizes := sorted(set(map(_size, attempt.uses)) - {1})[:_MOST_UNITS]:
            yield Lead((Cost.OTHER_UNIT,), partial(_in_other_units, attempt, sizes))
