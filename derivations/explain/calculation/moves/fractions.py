"""Cancelling, and common denominators."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    coefficient,
    edited,
    factors,
    gathered,
    joined,
    negated,
    product,
    quotient,
    raised,
    scaled,
    summands,
    total,
    whole_number,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import mul, num
from derivations.terms.nodes import Add, Mul, Num, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import size


def like_factors(term: Term) -> list[list[int]]:
    """The places of the scalar factors that share a base."""
    alike: dict[str, list[int]] = {}
    for place, factor in enumerate(factors(term)):
        if not isinstance(factor.term, Num) and not shape_of(factor.term):
            alike.setdefault(key(factor.base), []).append(place)
    return [places for places in alike.values() if places[1:]]


def _equal_pairs(term: Term) -> list[list[int]]:
    own, pairs = factors(term), []
    for places in like_factors(term):
        below = [place for place in places if own[place].divides]
        for top in (place for place in places if not own[place].divides):
            if (
                bottom := next((n for n in below if key(own[n].term) == key(own[top].term)), None)
            ) is not None:
                below.remove(bottom)
                pairs.append([top, bottom])
    return pairs


def _words(parts: list[Term]) -> tuple[str, str]:
    common = mul(*parts)
    name = f"${latex(common)}$" if size(common) <= 8 else "the same factor"
    return f"cancel {name}".replace("same", "common"), f"multiply and divide by {name}"


@move(Mul, cost=0.7, always=0, differentiate=0)
def _cancel(term: Mul, _: Setting) -> Iterator[Rewrite]:
    own, pairs = factors(term), _equal_pairs(term)
    for chosen in [pairs, *([pair] for pair in pairs if pairs[1:])] if pairs else ():
        places = [place for pair in chosen for place in pair]
        yield Rewrite(without(term, places), *_words([own[top].term for top, _bottom in chosen]))
    for places in like_factors(term) if not pairs else ():
        if len({own[n].divides for n in places}) > 1 and all(whole_number(own[n].exponent) for n in places):
            least = min(
                (own[n].term for n in places), key=lambda part: abs(coefficient(factors(part)[0].exponent))
            )
            yield Rewrite(edited(term, joined(term, places)), *_words([least]))


@move(Mul, say="take out the minus sign", back="multiply out", always=1)
def _opposite_brackets(term: Mul, _: Setting) -> Iterator[Term]:
    """(a - b) / (b - a), made ready to cancel."""
    sums = [
        (n, f) for n, f in enumerate(factors(term)) if isinstance(f.base, Add) and whole_number(f.exponent)
    ]
    for place, factor in sums:
        for _other, partner in (each for each in sums if each[0] > place):
            if key(negated(factor.base)) == key(partner.base):
                count = abs(int(coefficient(factor.exponent)))
                sign = (-1) ** count
                yield scaled(
                    edited(
                        term,
                        {
                            place: raised(
                                partner.base, negated(factor.exponent) if factor.divides else factor.exponent
                            )
                        },
                    ),
                    sign,
                )


def _denominators(term: Term) -> dict[str, tuple[Term, Fraction, list[int]]]:
    found: dict[str, tuple[Term, Fraction, list[int]]] = {}
    for place, factor in enumerate(factors(term)):
        if isinstance(factor.term, Num) or shape_of(factor.term):
            continue
        is_numeric = isinstance(factor.exponent, Num)
        if coefficient(factor.exponent) < 0 if is_numeric else factor.divides:
            base, count = (
                (factor.base, -coefficient(factor.exponent)) if is_numeric else (factor.term, Fraction(1))
            )
            _, earlier, places = found.get(key(base), (base, Fraction(0), []))
            found[key(base)] = base, earlier + count, [*places, place]
    return found


@move(Add, say="common denominator", back="split the fraction", combine=6)
def _common_denominator(term: Add, _: Setting) -> Iterator[Rewrite]:
    parts = summands(term)
    own = [_denominators(part) for part in parts]
    common: dict[str, tuple[Term, Fraction]] = {}
    for name, (base, count, _places) in (item for below in own for item in below.items()):
        common[name] = base, max(count, common.get(name, (base, count))[1])
    number = lcm(*(coefficient(part).denominator for part in parts))
    if (not common and number == 1) or len(common) > 4 or shape_of(term):
        return
    tops = []
    for part, below in zip(parts, own, strict=True):
        top = without(part, [place for *_rest, places in below.values() for place in places])
        lacking = (
            raised(base, num(count - below[name][1] if name in below else count))
            for name, (base, count) in common.items()
        )
        tops.append(gathered(scaled(mul(top, *lacking), number)))
    bottom = product(num(number), *(raised(base, num(count)) for base, count in common.values()))
    yield Rewrite(quotient(total(tops), bottom))
