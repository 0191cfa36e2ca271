"""The general term behind x_1, x_2, …, x_n.

A pattern is made from the last term, and is accepted only if it gives each of the terms that are written out.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from derivations.errors import UnsupportedError
from derivations.terms.build import INFINITY, MINUS_ONE, ONE, TRUE, ZERO, add, mul, neg, num, sub
from derivations.terms.nodes import Add, Big, Call, Fn, Mul, Num, Pow, Range, Sym, Term
from derivations.terms.shapes import dimension
from derivations.terms.traverse import (
    children,
    families,
    free_symbols,
    map_children,
    per_term,
    size,
    substitute,
    subterms,
)

_NO_PATTERN = "the terms around an ellipsis show no pattern"
_LARGEST_TERM = 120
_MOST_PLACES = 5


class Run(NamedTuple):
    """`body` at each `var` of `domain`. The written order is from high to low if `is_reversed`."""

    var: Sym
    domain: Range
    body: Term
    is_reversed: bool = False
    where: Term = TRUE


@per_term
def _canonical(term: Term) -> Term:
    """One spelling for terms such as r⁰ and 1, or (1 + 1) x and 2 x."""
    match term := map_children(term, _canonical):
        case Fn("inverse", (base,)):
            return _canonical(Pow(base, num(-1)))
        case Fn("factorial", (Num(value),)) if value in range(8):
            return _canonical(mul(*map(num, range(1, int(value) + 1))))
        case Pow(Num(base), Num(exponent)) if exponent.denominator == 1 and abs(exponent) < 20 and base:
            return num(base ** int(exponent)) if abs(base.numerator * base.denominator) < 10**9 else term
        case Pow(base, Num(value)) if value in (0, 1):
            return base if value else ONE
        case Add() | Mul() if sum(isinstance(part, Add) for part in subterms(term)) < 8:
            return dimension(term)
    return term


def _is_counter(term: Term) -> bool:
    """A number, a letter such as n or n_i, or a linear sum such as n - 1."""
    if isinstance(term, Num):
        return term.value.denominator == 1
    if isinstance(term, Sym):
        return term.name[0] in "nmNM" if term.indices or "_" in term.name else "{" not in term.name
    return isinstance(term, Add | Mul) and all(map(_is_counter, term.args))


def _occurrences(term: Term, part: Term) -> int:
    return 1 if term is part else sum(_occurrences(child, part) for child in children(term))


def _with_holes(term: Term, part: Term, places: Sequence[int], var: Sym) -> Term:
    """`term` with `var` for the occurrences of `part` at `places`."""
    seen = -1

    def visit(inner: Term) -> Term:
        nonlocal seen
        if inner is part:
            seen += 1
            return var if seen in places else part
        return map_children(inner, visit)

    return visit(term)


def _patterns(last: Term, var: Sym) -> Iterator[tuple[Term, Term]]:
    """Each way to see `last` as a body at a value of `var`. Indices come first."""
    indices = [index for part in subterms(last) if isinstance(part, Sym) for index in part.indices]
    for part in dict.fromkeys([*indices, *subterms(last)]):
        is_array = part not in indices and isinstance(part, Sym) and (part.indices or "_" in part.name)
        if _is_counter(part) and not is_array and (count := _occurrences(last, part)) <= _MOST_PLACES:
            for many in range(count, 0, -1):
                for places in combinations(range(count), many):
                    yield _with_holes(last, part, places, var), part


def _matching(body: Term, var: Sym, start: Term, step: int, terms: Sequence[Term]) -> int:
    """How many of `terms` the body gives, from `start` on."""
    for count, term in enumerate(terms):
        if _canonical(substitute(body, {var: add(start, num(step * count))})) is not _canonical(term):
            return count
    return len(terms)


def _is_apart(term: Term, body: Term, written: Term) -> bool:
    """Whether a neighbour is plainly of another kind, as b is before w_1 x_1 + … + w_n x_n."""
    arrays = {name for name in families(body) if name[1]}
    if arrays:
        return not arrays <= families(term)
    return not families(term) <= families(body) | families(written) or families(term) > families(body)


def _run_up_to(before: Sequence[Term], after: Sequence[Term], var: Sym) -> tuple[Run, int, int] | None:
    """The run, and how many terms it takes from each side of the ellipsis."""
    starts = [*map(num, (1, 0, 2, 3, 4, 5)), *filter(_is_counter, subterms(before[-1]))]
    for taken in range(min(len(after), 3), 0, -1):
        for body, high in _patterns(after[taken - 1], var):
            if _matching(body, var, high, -1, after[taken - 1 :: -1]) < taken:
                continue
            for start in dict.fromkeys(starts):
                gap = dimension(sub(high, start))
                if isinstance(gap, Num) and gap.value <= taken:
                    continue
                count = _matching(body, var, start, -1, before[::-1])
                neighbours = [*before[-count - 1 : -count], *after[taken : taken + 1]]
                is_clear = all(_is_apart(term, body, before[-1]) for term in neighbours) or count > 1
                if count and is_clear and _counts_up(start, high):
                    return Run(var, Range(dimension(sub(start, num(count - 1))), high), body), count, taken
    return None


def _counts_up(start: Term, high: Term) -> bool:
    """n, n - 1, …, 1 does not, and neither does a, …, z."""
    if isinstance(start, Num):
        return True
    return not isinstance(high, Num) and not (free_symbols(high) < free_symbols(start))


def _endless(before: Sequence[Term], var: Sym) -> tuple[Run, int, int] | None:
    for body, last in _patterns(before[-1], var):
        if isinstance(last, Num) and (count := _matching(body, var, last, -1, before[::-1])) > 1:
            is_array = any(isinstance(part, Sym | Call) and children(part) for part in subterms(body))
            if count > 2 or is_array or count == len(before):
                return Run(var, Range(num(last.value - count + 1), INFINITY), body), count, 0
    return None


def _geometric(before: Sequence[Term], var: Sym) -> tuple[Run, int, int] | None:
    """Three numbers or more that shrink in one ratio: 1 + 1/2 + 1/4 + …"""
    values = [term.value for term in map(_canonical, before) if isinstance(term, Num) and term.value]
    ratios = {second / first for first, second in pairwise(values)}
    if len(values) < max(len(before), 3) or len(ratios) > 1 or abs(ratio := ratios.pop()) >= 1:
        return None
    return Run(var, Range(ZERO, INFINITY), mul(num(values[0]), Pow(num(ratio), var))), len(values), 0


def _evenly_spaced(before: Sequence[Term], after: Sequence[Term], var: Sym) -> tuple[Run, int, int] | None:
    """Three numbers or more with one gap, and a last one that it leads to: 3 + 7 + 11 + … + 99."""
    values = [term.value for term in (*before, *after) if isinstance(term, Num)]
    if len(before) < 3 or len(after) != 1 or len(values) <= len(before):
        return None
    gaps = {second - first for first, second in pairwise(values[:-1])}
    if len(gaps) > 1 or not (gap := gaps.pop()):
        return None
    last = (values[-1] - values[0]) / gap
    if last.denominator > 1 or last < len(before):
        return None
    return Run(var, Range(ZERO, num(last)), add(num(values[0]), mul(num(gap), var))), len(before), 1


def _extended(first: Term, second: Term, steps: Term) -> Term | None:
    """What comes `steps` after `second`, if each counter goes on as it does from `first` to `second`."""
    if first is second:
        return first
    if (
        _is_counter(first)
        and _is_counter(second)
        and (gap := dimension(sub(second, first))) in (ONE, MINUS_ONE)
    ):
        return dimension(add(second, mul(gap, steps)))
    if isinstance(second, Pow) and second.base is first:
        first = Pow(first, ONE)
    parts = [
        _extended(one, other, steps) for one, other in zip(children(first), children(second), strict=False)
    ]
    if (
        not parts
        or None in parts
        or map_children(first, lambda _: ONE) is not map_children(second, lambda _: ONE)
    ):
        return None
    return map_children(second, lambda _: parts.pop(0) or ONE)


def _stepped(before: Sequence[Term], after: Sequence[Term], var: Sym) -> tuple[Run, int, int] | None:
    """A run in which several counters move, as in a_1 b_n + a_2 b_{n-1} + … + a_n b_1."""
    if (
        len(before) < 2
        or not (trial := _extended(before[-2], before[-1], var))
        or var not in free_symbols(trial)
    ):
        return None
    count = _matching(trial, var, ZERO, -1, before[::-1])
    body = _extended(before[-2], before[-1], sub(var, num(count))) or trial
    if count < len(before) and not _is_apart(before[-count - 1], body, before[-1]):
        return None
    if not after:
        return (Run(var, Range(ONE, INFINITY), body), count, 0) if count > 2 else None
    sizes = [
        part
        for term in (before[-1], after[0])
        for part in subterms(term)
        if _is_counter(part) and not isinstance(part, Num)
    ]
    for end in (dimension(add(last, num(shift))) for last in sizes[:6] for shift in (0, 1, -1, 2)):
        if _matching(body, var, end, 1, after[:1]):
            taken = _matching(body, var, end, 1, after)
            return Run(var, Range(ONE, dimension(add(end, num(taken - 1)))), body), count, taken
    return None


def _dummy(terms: Sequence[Term]) -> Sym:
    taken = {part for term in terms for part in subterms(term)}
    names = [*"kijlmr", *(f"k{primes * chr(39)}" for primes in range(1, len(taken) + 2))]
    return next(var for var in map(Sym, names) if var not in taken)


# A page reads each of its formulas several times.
@lru_cache(maxsize=256)
def _search(before: tuple[Term, ...], after: tuple[Term, ...], var: Sym) -> tuple[Run, int, int] | None:
    if not before or any(size(term) > _LARGEST_TERM for term in (*before[-2:], *after[:3])):
        return None
    if found := _run_up_to(before, after, var) if after else _endless(before, var) or _geometric(before, var):
        return found
    if after and (backward := _run_up_to(after[::-1], before[::-1], var)):
        return backward[0]._replace(is_reversed=True), backward[2], backward[1]
    return _stepped(before, after, var) or _evenly_spaced(before, after, var)


def find_run(before: Sequence[Term], after: Sequence[Term], var: Sym | None = None) -> tuple[Run, int, int]:
    """The run that an ellipsis stands in, and how many of the terms before and after it belong to it."""
    if not (found := _search(tuple(before), tuple(after), var or _dummy([*before, *after]))):
        raise UnsupportedError(_NO_PATTERN)
    return found


def folded(terms: Sequence[Term | None], fold: Callable[[Run], Term]) -> list[Term]:
    """The terms, with each ellipsis (None) and its run folded into one."""
    done: list[Term] = []
    place = floor = 0
    while place < len(terms):
        term = terms[place]
        place += 1
        if term is not None:
            done.append(term)
            continue
        end = next((at for at in range(place, len(terms)) if terms[at] is None), len(terms))
        run, before, after = find_run(done[floor:], [term for term in terms[place:end] if term])
        done[len(done) - before :] = [fold(_in_order(run))]
        place, floor = place + after, len(done)
    return done


def _in_order(run: Run) -> Run:
    """Matrices do not commute, so a product of them is counted in the order written."""
    if not run.is_reversed or not any(
        part.name[:1].isupper() or "{" in part.name for part in _arrays(run.body)
    ):
        return run
    mirrored = sub(add(run.domain.low, run.domain.high), run.var)
    return Run(run.var, run.domain, substitute(run.body, {run.var: mirrored}))


def _arrays(term: Term) -> list[Sym]:
    return [part for part in subterms(term) if isinstance(part, Sym) and part.indices]


def alternating(terms: Sequence[Term], signs: Sequence[str]) -> Term:
    """The endless sum x - x²/2 + x³/3 - …"""
    run, count, _ = find_run(terms, ())
    if any({first, second} != {"+", "-"} for first, second in pairwise(signs[-count:])) or set(signs) - {
        "+",
        "-",
    }:
        raise UnsupportedError(_NO_PATTERN)
    last_positive = dimension(add(run.domain.low, num(count - 1 - (signs[-1] == "-"))))
    body = mul(Pow(MINUS_ONE, dimension(sub(run.var, last_positive))), run.body)
    before = (term if sign == "+" else neg(term) for term, sign in zip(terms[:-count], signs, strict=False))
    return add(*before, Big("sum", run.var, run.domain, TRUE, body))


def whole_run(terms: Sequence[Term | None], var: Sym | None = None) -> Run:
    """The one run that all of a tuple or a set is."""
    gap = terms.index(None)
    before, after = [term for term in terms[:gap] if term], [term for term in terms[gap:] if term]
    run, first, last = find_run(before, after, var)
    if first + last + 1 != len(terms):
        raise UnsupportedError(_NO_PATTERN)
    return run


def counted_from_one(run: Run) -> tuple[Term, Term]:
    """The entry at the place `run.var`, and the number of entries."""
    low, high = run.domain.low, run.domain.high
    if high is INFINITY:
        raise UnsupportedError("a vector has no end")
    index = sub(add(high, ONE), run.var) if run.is_reversed else add(run.var, dimension(sub(low, ONE)))
    return substitute(run.body, {run.var: index}), dimension(add(sub(high, low), ONE))
