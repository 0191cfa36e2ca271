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
from derivations.terms.build import HALF, ZERO, add, div, fn, num, sub
from derivations.terms.nodes import Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import families

_NUMERAL = re.compile(r"\d*\.(?P<decimals>\d+)|\d+")
_PERCENT = r"\%"
_ATTEMPTS = 4
# A decimal with fewer places is more likely to be exact.
_LONG = 3


def _last_digits(tokens: Sequence[Token]) -> Iterator[Fraction]:
    """The worth of the last digit of each numeral that may be rounded."""
    texts = [token.text for token in tokens]
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        if (numeral := _NUMERAL.fullmatch(text)) and (numeral["decimals"] or following == _PERCENT):
            yield Fraction(1, 10 ** len(numeral["decimals"] or "") * (100 if following == _PERCENT else 1))


def _rounded_summands(side: Formula) -> list[Fraction]:
    """The last digits of the long decimals that are terms of the side. Each may be off by half of that."""
    terms = side.tree.parts if side.tree.kind == "sum" else (side.tree,)
    places = (len(term.text.partition(".")[2]) for term in terms if term.kind == "number")
    return [Fraction(1, 10**count) for count in places if count >= _LONG]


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


def _along_the_way(failure: Failure, digit: Fraction) -> Finding | None:
    """Numbers that were rounded before they were used may be off by 1%."""
    return _if_within(failure, add(num(digit), div(_magnitude(failure.goal.right), num(100))))


def _as_measured(failure: Failure, numeral: str) -> Finding | None:
    """A number with a unit is rounded at its last digit, even a whole one."""
    digits = int(numeral.replace(".", ""))
    return _if_within(failure, div(fn("abs", failure.goal.right), num(2 * digits))) if digits else None


def _as_whole_part(failure: Failure, numeral: str) -> Finding | None:
    """A number of several digits is the nearest whole one, or the words speak of integers."""
    shifts = [HALF] * (len(numeral) > 1) + [ZERO] * ("integer" in failure.goal.setting.mentions)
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


def leads(failure: Failure) -> Iterator[Lead]:
    link, goal = failure.step.link, failure.goal
    if goal.op != "=":
        return
    digits = [*_last_digits(link.left.tokens), *_last_digits(link.right.tokens)]
    if shape_of(goal.left) or shape_of(goal.right):
        if digits:
            yield Lead((Cost.ROUNDED,), partial(_along_the_way, failure, min(digits) * len(digits) / 2))
        return
    written = [token for token in link.right.unitless if token.text not in ("-", _PERCENT)]
    if len(written) == 1:
        for digit in _last_digits(link.right.tokens):
            yield Lead(
                (Cost.ROUNDED,), partial(_at_last_digit, failure, digit, f"${link.right.source}$ is rounded")
            )
    summands = [
        digit for side in (link.left, link.right) if side.is_parsed for digit in _rounded_summands(side)
    ]
    if len(summands) > 1:
        yield Lead(
            (Cost.ROUNDED,),
            partial(_at_last_digit, failure, sum(summands, Fraction()), "the decimals are rounded"),
        )
    if len(written) == 1 and link.right.unitless != link.right.tokens and _NUMERAL.fullmatch(written[0].text):
        yield Lead((Cost.ROUNDED,), partial(_as_measured, failure, written[0].text))
    if len(written) == 1 and written[0].text.isdigit():
        yield Lead((Cost.WHOLE_PART,), partial(_as_whole_part, failure, written[0].text))
    if digits:
        yield Lead((Cost.ROUNDED,), partial(_along_the_way, failure, min(digits)))
