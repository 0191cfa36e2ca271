"""The laws of powers, roots and absolute values."""

from collections.abc import Iterator

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.moves.fractions import like_factors
from derivations.explain.calculation.pieces import (
    Factor,
    base_and_exponent,
    coefficient,
    edited,
    factors,
    joined,
    negated,
    product,
    raised,
    reciprocal,
    summands,
    whole_number,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import HALF, MINUS_ONE, ONE, TWO, fn, is_fn, mul, num
from derivations.terms.nodes import Add, Fn, Mul, Num, Pow, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import size


@move(Mul, say="add the exponents", back="split the exponent", always=3)
def _same_base(term: Mul, _: Setting) -> Iterator[Rewrite]:
    own = factors(term)
    # Equal factors above and below the line are cancelled, which is another move.
    groups = [
        g
        for g in like_factors(term)
        if len(g) > 2 or key(own[g[0]].value) != key(reciprocal(own[g[1]].value))
    ]
    for chosen in [groups, *([group] for group in groups if groups[1:])] if groups else ():
        new = edited(term, {place: new for places in chosen for place, new in joined(term, places).items()})
        is_plain = all(own[place].exponent is ONE for places in chosen for place in places)
        yield Rewrite(new, "write as a power", "write the power as a product") if is_plain else Rewrite(new)


@move(Pow, "exp", say="split the exponent", back="add the exponents", cost=1.3)
def _sum_in_exponent(term: Term, _: Setting) -> Iterator[Term]:
    base, exponent = base_and_exponent(term)
    if isinstance(exponent, Add) and not shape_of(term):
        yield mul(*(raised(base, part) for part in summands(exponent)))


@move(Pow, say="power of a power", always=4)
def _power_of_power(term: Pow, _: Setting) -> Iterator[Rewrite]:
    base, inner = base_and_exponent(term.base)
    if inner is ONE or shape_of(term) or term.exponent is MINUS_ONE:
        return
    if inner is MINUS_ONE:
        yield Rewrite(reciprocal(Pow(base, term.exponent)), "power of a quotient")
        return
    exponent = product(term.exponent, inner)
    noun = "root of a square" if inner is TWO else "square of a root"
    words = (noun, f"write as the {noun}") if {inner, term.exponent} == {TWO, HALF} else ("", "")
    yield Rewrite(raised(base, exponent), *words)
    if (count := whole_number(inner)) and count % 2 == 0 and whole_number(term.exponent) is None:
        yield Rewrite(raised(fn("abs", base), exponent), *words)


@move(Pow, "exp", say="a negative power is a reciprocal", cost=0.8)
def _negative_exponent(term: Term, _: Setting) -> Iterator[Term]:
    base, exponent = base_and_exponent(term)
    if not isinstance(exponent, Num) and coefficient(summands(exponent)[0]) < 0 and not shape_of(term):
        yield reciprocal(raised(base, negated(exponent)))


@move(Mul, Pow, say="a reciprocal is a negative power", cost=0.8, expand=8)
def _reciprocal_power(term: Term, _: Setting) -> Iterator[Term]:
    own = factors(term)
    places = [n for n, f in enumerate(own) if f.divides and not isinstance(f.exponent, Num)]
    if places:
        yield mul(
            edited(term, dict.fromkeys(places, ONE)), *(raised(own[n].base, own[n].exponent) for n in places)
        )


@move(Pow, always=5)
def _power_of_product(term: Pow, _: Setting) -> Iterator[Rewrite]:
    own, count = factors(term.base), whole_number(term.exponent)
    if term.exponent is MINUS_ONE or own == (Factor(term.base, False),) or any(shape_of(f.term) for f in own):
        if isinstance(term.base, Num) and term.base.value.denominator > 1 and count is None:
            top, bottom = (Pow(num(n), term.exponent) for n in term.base.value.as_integer_ratio())
            yield Rewrite(
                mul(top if term.base.value.numerator != 1 else ONE, reciprocal(bottom)), "power of a quotient"
            )
        return
    if coefficient(term.base) < 0 and count is None:
        return
    new = edited(
        term.base, {n: Pow(f.term, term.exponent) if f.term is not ONE else ONE for n, f in enumerate(own)}
    )
    kind = "root" if isinstance(term.exponent, Num) and term.exponent.value.numerator == 1 else "power"
    yield Rewrite(new, f"{kind} of a {'quotient' if any(f.divides for f in own) else 'product'}")


@move(Mul, say="powers with the same exponent")
def _same_exponent(term: Mul, _: Setting) -> Iterator[Term]:
    own, alike = factors(term), dict[str, list[int]]()
    for place, factor in enumerate(own):
        if isinstance(factor.term, Pow) and not shape_of(factor.term):
            alike.setdefault(key(factor.term.exponent), []).append(place)
    for first, *rest in (places for places in alike.values() if places[1:]):
        bases = (
            reciprocal(own[n].base) if own[n].divides != own[first].divides else own[n].base
            for n in (first, *rest)
        )
        yield edited(
            term, dict.fromkeys(rest, ONE) | {first: Pow(mul(*bases), base_and_exponent(own[first].term)[1])}
        )


@move(Pow, say="an even power ignores the sign", cost=0.8)
def _even_power(term: Pow, _: Setting) -> Iterator[Term]:
    if (count := whole_number(term.exponent)) and count % 2 == 0 and not shape_of(term):
        if is_fn(term.base, "abs"):
            yield Pow(term.base.args[0], term.exponent)
        elif isinstance(term.base, Add):
            yield Pow(
                Add(tuple(sorted(summands(negated(term.base)), key=lambda part: coefficient(part) < 0))),
                term.exponent,
            )


@move("abs")
def _absolute_value(term: Fn, _: Setting) -> Iterator[Rewrite]:
    inner = term.args[0]
    if not shape_of(inner):
        name = f"${latex(inner)}$" if size(inner) <= 12 else "what stands between the bars"
        yield Rewrite(inner, f"absolute value: {name} is not negative")
        yield Rewrite(negated(inner), f"absolute value: {name} is not positive")
        if len(own := factors(inner)) > 1:
            yield Rewrite(
                edited(inner, {n: fn("abs", f.term) for n, f in enumerate(own)}),
                "absolute value of a product",
            )
