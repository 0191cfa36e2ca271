"""Reread: a decimal or a percentage is rounded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from derivations.documents.context.finding import Finding, undecided
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.proved import proved_if
from derivations.documents.policy.weighing import Lead
from derivations.documents.search.goal import Attempt
from derivations.documents.structure.chains import Formula
from derivations.read.tex.tokens import Token
from derivations.terms.build import HALF, ONE, ZERO, add, div, fn, mul, num, sub
from derivations.terms.nodes import Blocks, Entry, Num, Term
from derivations.terms.shapes import dimension, shape_of
from derivations.terms.traverse import families, subterms

_NUMERAL = re.compile(r"\d*\.(?P<decimals>\d+)|\d+")
_PERCENT = r"\%"
_ATTEMPTS = 4
# A decimal with fewer digits is more likely to be exact.
_LONG = 3
_MOST_DECIMALS = 8
_BELOW_HALF = num(Fraction(499, 1000))
"""A half may be rounded down as well."""
_ALONG_THE_WAY = num(Fraction(1, 100))
"""How far numbers may be off that were rounded before they were used."""


def _last_digits(tokens: Sequence[Token]) -> Iterator[Fraction]:
    """The worth of the last digit of each numeral that may be rounded."""
    texts = [token.text for token in tokens]
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        if (numeral := _NUMERAL.fullmatch(text)) and (numeral["decimals"] or following == _PERCENT):
            yield Fraction(1, 10 ** len(numeral["decimals"] or "") * (100 if following == _PERCENT else 1))


def _digits(numeral: str) -> int:
    """How many of its digits are significant, or places if those are more."""
    return max(len(numeral.replace(".", "").lstrip("0")), len(numeral.partition(".")[2]))


def _is_rounded(numeral: str) -> str:
    return f"${numeral}$ is rounded"


def _inexact(failure: Failure) -> list[tuple[str, bool]]:
    """The long decimals that the step brings in, and those that an earlier link has rounded."""
    link, earlier = failure.step.link, failure.step.earlier
    known = {condition.text for _, found in earlier for condition in found.decision.conditions}
    left, right = (dict.fromkeys(token.text for token in side.tokens) for side in (link.left, link.right))
    # What the left side has, also through a definition, is copied and not rounded.
    sides = (attempt.sides[0] for attempt in failure.candidates)
    exact = {abs(part.value) for side in sides for part in subterms(side) if isinstance(part, Num)}
    decimals = [text for text in right if "." in text and _NUMERAL.fullmatch(text) and text not in left]
    decimals = [text for text in decimals if Fraction(text) not in exact]
    shortest = _LONG - (len(decimals) == 1)
    return [
        *((text, True) for text in left if _is_rounded(text) in known and text not in right),
        *((text, False) for text in decimals if _digits(text) >= shortest),
    ]


def _raised(side: Formula, numeral: str) -> Formula:
    """The side with half a unit of the last digit added to that numeral."""
    longer = numeral + ("5" if "." in numeral else ".5")
    tokens = [token._replace(text=longer) if token.text == numeral else token for token in side.tokens]
    return Formula(tokens, side.text)


def _by_last_digits(
    failure: Failure, numerals: Sequence[tuple[str, bool]], most: Term | None
) -> Finding | None:
    """The sides differ by no more than the rounding of the `numerals` makes, each with whether it is left.

    It is measured by their ratio, in which units cancel.
    """
    step, goal = failure.step, failure.goal
    left, right = step.link.left, step.link.right
    ratio, shifts = div(goal.right, goal.left), []
    picks = {choice.topic: choice.taken.name for choice in goal.reading.choices}
    for numeral, is_left in numerals:
        sides = (_raised(left, numeral), right) if is_left else (left, _raised(right, numeral))
        below, above = step.context.readings.sides(step.chain, *sides, picks).terms
        shifts.append(fn("abs", sub(div(above, below), ratio)))
    slack = fn("min", add(*shifts), most) if most else add(*shifts)
    conditions = dict.fromkeys(_is_rounded(numeral) for numeral, _ in numerals)
    return _if_at_most(failure, fn("abs", sub(ratio, ONE)), slack, *conditions)


def _if_at_most(failure: Failure, error: Term, slack: Term, *conditions: str) -> Finding | None:
    goal = failure.goal
    bounded = replace(goal, op="<=", reading=replace(goal.reading, terms=(sub(error, slack), ZERO)))
    for attempt in failure.outcome.attempts[:_ATTEMPTS]:
        if attempt.glance.disagreed and (close := replace(attempt, goal=bounded)).agrees:
            found = proved_if(close, *conditions)
            return found and replace(found, reading=goal.reading)
    return None


def _magnitude(term: Term) -> Term:
    return fn("norm" if shape_of(term) else "abs", term)


def _within(attempt: Attempt, slack: Term) -> Attempt:
    goal = attempt.goal
    reading = replace(goal.reading, terms=(_magnitude(sub(goal.left, goal.right)), slack))
    return replace(attempt, goal=replace(goal, op="<=", reading=reading))


def _at_last_digit(failure: Failure, digit: Fraction, condition: str) -> Finding | None:
    """The sides are numbers that differ by half of `digit` at most."""
    for attempt in failure.outcome.attempts[:_ATTEMPTS]:
        close = _within(attempt, num(digit / 2))
        if not any(map(families, attempt.sides)) and close.agrees:
            found = proved_if(close, condition)
            return found and replace(found, reading=attempt.goal.reading)
    return None


def _entry_by_entry(failure: Failure) -> Finding | None:
    """Each entry on the right that is a decimal is rounded, and the others are exact."""
    goal, texts = failure.goal, [token.text for token in failure.step.link.right.tokens]
    halves = {
        Fraction(text): Fraction(1, 2 * 10 ** len(numeral["decimals"]))
        for text in texts
        if (numeral := _NUMERAL.fullmatch(text)) and len(numeral["decimals"] or "") > 1
    }
    if not isinstance(goal.right, Blocks) or not halves:
        return None
    excesses = []
    for row, cells in enumerate(goal.right.rows, 1):
        for column, cell in enumerate(cells, 1):
            if not isinstance(value := dimension(cell), Num):
                return None
            gap = fn("abs", sub(Entry(goal.left, num(row), num(column)), cell))
            excesses.append(fn("max", sub(gap, num(halves.get(abs(value.value), 0))), ZERO))
    return _if_at_most(failure, add(*excesses), ZERO, "the entries are rounded")


def _along_the_way(failure: Failure, digit: Fraction) -> Finding | None:
    return _if_within(failure, add(num(digit), mul(_ALONG_THE_WAY, _magnitude(failure.goal.right))))


def _as_measured(failure: Failure, numeral: str) -> Finding | None:
    """A number with a unit is rounded at its last digit, even a whole one. Zeros may only fill places."""
    digits = int(numeral.replace(".", "") if "." in numeral else numeral[:2] + numeral[2:].rstrip("0"))
    return _if_within(failure, div(fn("abs", failure.goal.right), num(2 * digits))) if digits else None


def _as_whole_part(failure: Failure, numeral: str) -> Finding | None:
    """A number of several digits is the nearest whole one, or the words speak of integers."""
    shifts = [HALF, _BELOW_HALF] * (len(numeral) > 1) + [ZERO] * ("integer" in failure.goal.setting.mentions)
    for attempt in failure.candidates[:1]:
        left, right = attempt.sides
        for shift in () if families(left) else shifts:
            reading = replace(attempt.goal.reading, terms=(fn("floor", add(left, shift)), right))
            if right is not ZERO and Attempt(replace(attempt.goal, reading=reading)).agrees:
                return undecided("the sides are equal only after rounding")
    return None


def _if_within(failure: Failure, slack: Term) -> Finding | None:
    failing = (attempt for attempt in failure.outcome.attempts[:_ATTEMPTS] if attempt.glance.disagreed)
    is_close = any(_within(attempt, slack).agrees for attempt in failing)
    return undecided("the sides are equal only after rounding") if is_close else None


def _under_another_reading(failure: Failure, numeral: str) -> Finding | None:
    """The result is rounded, and a logarithm is to base 10, say."""
    digits = int(numeral.replace(".", ""))
    for rival in failure.step.rivals if digits else ():
        if rival.reading and not shape_of(rival.reading.terms[1]):
            outcome = failure.step.outcome(rival.reading)
            slack = div(fn("abs", outcome.goal.right), num(2 * digits))
            if any(_within(attempt, slack).agrees for attempt in outcome.attempts[:_ATTEMPTS]):
                return undecided(f"it seems to hold after rounding if {' and '.join(rival.words)}")
    return None


def leads(failure: Failure) -> Iterator[Lead]:
    link, goal = failure.step.link, failure.goal
    if goal.op != "=":
        return
    digits = [*_last_digits(link.left.tokens), *_last_digits(link.right.tokens)]
    if shape_of(goal.left) or shape_of(goal.right):
        if digits:
            yield Lead((Cost.ROUNDED,), partial(_entry_by_entry, failure))
            yield Lead((Cost.ROUNDED,), partial(_along_the_way, failure, min(digits) * len(digits) / 2))
        return
    written = [token for token in link.right.unitless if token.text not in ("-", _PERCENT)]
    result, is_measure = (
        link.right.result,
        link.right.unitless != link.right.tokens or r"\circ" in link.right.source,
    )
    if len(written) == 1:
        for digit in _last_digits(link.right.tokens):
            yield Lead(
                (Cost.ROUNDED,), partial(_at_last_digit, failure, digit, _is_rounded(link.right.source))
            )
    if "." in result or (is_measure and len(result) > 1):
        yield Lead((Cost.ROUNDED,), partial(_by_last_digits, failure, [(result, False)], None))
    if digits and 0 < len(inexact := _inexact(failure)) <= _MOST_DECIMALS:
        yield Lead((Cost.ROUNDED,), partial(_by_last_digits, failure, inexact, _ALONG_THE_WAY))
    if result and (is_measure or (result.endswith("00") and len(result.rstrip("0")) > 1)):
        yield Lead((Cost.ROUNDED,), partial(_as_measured, failure, result))
    if len(written) == 1 and written[0].text.isdigit():
        yield Lead((Cost.WHOLE_PART,), partial(_as_whole_part, failure, written[0].text))
    if digits:
        yield Lead((Cost.ROUNDED,), partial(_along_the_way, failure, min(digits)))
    if r"\pi" in link.left.source and {"22", "7"} <= {token.text for token in link.right.tokens}:
        yield Lead((Cost.ROUNDED,), partial(_along_the_way, failure, Fraction(0)))
    if "." in result or (result and is_measure):
        yield Lead((Cost.ROUNDED,), partial(_under_another_reading, failure, result))
