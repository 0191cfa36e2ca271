"""Inequalities whose reason a reader can see: some terms are left out, and their sign is plain."""

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.pieces import (
    Factor,
    bare,
    coefficient,
    factors,
    scaled,
    summands,
    total,
    whole_number,
)
from derivations.terms.build import ONE, ZERO, is_fn
from derivations.terms.nodes import Big, Expect, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families, size


def left_out(before: Term, after: Term) -> Term | None:
    """The terms of the longer side that the other lacks, if it has no others."""
    shorter, longer = sorted(
        ([p for p in summands(side) if p is not ZERO] for side in (before, after)), key=len
    )
    for part in shorter:
        if not (twin := next((each for each in longer if key(each) == key(part)), None)):
            return None
        longer.remove(twin)
    return total(longer) if longer else None


def _may_change_sign(factor: Factor) -> bool:
    is_difference = len({coefficient(part) < 0 for part in summands(factor.base)}) > 1
    return is_difference and (whole_number(factor.exponent) or 0) % 2 == 1


def _has_square(term: Term) -> bool:
    if any(map(_may_change_sign, factors(term))):
        return False
    for factor in factors(term):
        count = whole_number(factor.exponent)
        if (count and count % 2 == 0) or is_fn(factor.term, "abs", "norm", "exp", "Var"):
            return True
        if isinstance(factor.term, Big | Expect) and is_made_of_squares(factor.term.body):
            return True
    return bare(term) is ONE


def is_made_of_squares(term: Term) -> bool:
    """Whether each term has a square for a factor, and all have one sign."""
    parts = summands(term)
    return all(map(_has_square, parts)) and len({coefficient(part) < 0 for part in parts}) == 1


def why_bounded(before: Term, after: Term, relation: str) -> str:
    if bare(before) is bare(after) is ONE:
        return "compare the numbers"
    if not families(before) | families(after):
        return "evaluate both sides"
    if relation == r"\ne":
        return "no factor is zero" if after is ZERO and factors(before)[1:] else "the difference is not zero"
    if (rest := left_out(before, after)) is None:
        return ""
    is_before = before is not ZERO and (after is ZERO or len(summands(before)) > len(summands(after)))
    is_positive = is_before == (relation in (">", r"\ge"))
    if not is_positive and all(coefficient(part) < 0 for part in summands(rest)):
        rest, is_positive = total(scaled(part, -1) for part in summands(rest)), True
    sign = ("positive", "negative")[is_positive == (relation in (r"\le", r"\ge"))]
    subject = f"${latex(rest)}$" if size(rest) <= 30 else "the rest" if ZERO not in (before, after) else "it"
    claim = f"{subject} is {'not ' * (relation not in '<>')}{sign}"
    return claim + ", since no square is negative" * (
        is_positive and "^2" in latex(rest) and is_made_of_squares(rest)
    )
