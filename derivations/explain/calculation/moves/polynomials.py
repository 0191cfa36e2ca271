"""Collecting, multiplying out and factoring."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import comb, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from derivations.explain.calculation.differences import renaming
from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    Factor,
    bare,
    coefficient,
    edited,
    factors,
    gathered,
    product,
    raised,
    scaled,
    summands,
    total,
    whole_number,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import ONE, ZERO, mul, num
from derivations.terms.nodes import Add, Mul, Num, Pow, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import size

_MOST_TERMS = 16


def renamed_like(parts: list[Term], models: dict[int, Term]) -> Rewrite | None:
    """The sum with the terms at some places spelled as their models, if that changes a dummy."""
    changed = {place: model for place, model in models.items() if renaming(parts[place], model)}
    if not changed:
        return None
    place, model = next(iter(changed.items()))
    new = total(changed.get(n, part) for n, part in enumerate(parts))
    return Rewrite(new, renaming(parts[place], model), renaming(model, parts[place]))


@move(Add, say="collect like terms", back="split a term", cost=0.7, always=0)
def _collect(term: Add, _: Setting) -> Iterator[Rewrite]:
    parts = summands(term)
    alike: dict[str, list[int]] = {}
    for place, part in enumerate(parts):
        alike.setdefault(key(bare(part)), []).append(place)
    groups = [places for places in alike.values() if places[1:] and bare(parts[places[0]]) is not ONE]
    for chosen in [groups, *([group] for group in groups if groups[1:])] if groups else ():
        new, models, sums = list(parts), {}, []
        for first, *rest in chosen:
            kept = bare(parts[first])
            sums.append(sum(coefficient(parts[place]) for place in (first, *rest)))
            new[first] = scaled(kept, sums[-1])
            for place in rest:
                new[place], models[place] = ZERO, scaled(kept, coefficient(parts[place]))
        words = ("", "") if any(sums) else ("cancel opposite terms", "add and subtract the same term")
        yield Rewrite(total(new), *words, first=renamed_like(parts, models))


def _multiplied_out(term: Term, place: int) -> Term:
    parts = summands(factors(term)[place].term)
    return total(gathered(scaled(edited(term, {place: part}), 1)) for part in parts)


def _brackets(term: Term) -> list[int]:
    return [
        n for n, factor in enumerate(factors(term)) if isinstance(factor.term, Add) and not factor.divides
    ]


@move(Mul, say="multiply out", back="take out the common factor", expand=7)
def _distribute(term: Mul, _: Setting) -> Iterator[Rewrite]:
    places = _brackets(term)
    if len(places) > 1 and prod(len(summands(factors(term)[n].term)) for n in places) <= _MOST_TERMS:
        parts: list[Term] = [term]
        for _round in places:
            parts = [
                new
                for old in parts
                for new in (summands(_multiplied_out(old, *_brackets(old)[:1])) if _brackets(old) else [old])
            ]
        yield Rewrite(total(parts), "multiply out", "factor")
    for place in places:
        rest = without(term, [place])
        if bare(rest) is ONE and coefficient(rest) == -1:
            yield Rewrite(_multiplied_out(term, place), "multiply out", "take out the minus sign")
        elif (
            all(factor.divides or factor.term is ONE for factor in factors(bare(rest)))
            and bare(rest) is not ONE
        ):
            yield Rewrite(_multiplied_out(term, place), "split the fraction", "add the fractions")
        else:
            yield Rewrite(_multiplied_out(term, place))


@move(Pow, say="expand the square", back="write as a square", expand=7)
def _expand_power(term: Pow, _: Setting) -> Iterator[Rewrite]:
    count, parts = whole_number(term.exponent), summands(term.base)
    if shape_of(term) or len(parts) < 2:
        return
    if len(parts) == 2 and count is not None and 2 <= count <= 5:
        terms = (
            product(num(comb(count, k)), _power(parts[0], count - k), _power(parts[1], k))
            for k in range(count + 1)
        )
        yield Rewrite(total(map(gathered, terms)), "" if count == 2 else "binomial theorem")
    elif count == 2 and len(parts) <= 4:
        mixed = (gathered(product(num(2), *pair)) for pair in combinations(parts, 2))
        yield Rewrite(total([*(_power(part, 2) for part in parts), *mixed]))


def _power(term: Term, count: int) -> Term:
    return scaled(
        raised(bare(term), num(count)) if bare(term) is not ONE else ONE, coefficient(term) ** count
    )


@move(Add, say="multiply out", back="take out the common factor", cost=1.2, combine=7)
def _expand_terms(term: Add, setting: Setting) -> Iterator[Term]:
    """The terms of a sum, and never a whole side, so that what is factored stays so."""

    def opened(part: Term) -> Term:
        own = factors(part)
        if any(factor.divides and not isinstance(factor.term, Num) for factor in own):
            return part
        for place, factor in enumerate(own):
            if isinstance(factor.term, Pow) and (found := next(_expand_power(factor.term, setting), None)):
                return edited(part, {place: found.term})
        return next(_distribute(part, setting)).term if isinstance(part, Mul) and _brackets(part) else part

    if (new := total(map(opened, summands(term)))) is not total(summands(term)):
        yield new


def _scalars(term: Term) -> list[Factor]:
    """The factors of a scalar, with its matrices taken together as one."""
    own = [factor for factor in factors(term) if factor.term is not ONE]
    word = [factor.term for factor in own if shape_of(factor.term)]
    return [factor for factor in own if not shape_of(factor.term)] + [Factor(mul(*word), False)] * bool(word)


class _Polynomial:
    """A sum as a polynomial in the factors of its terms."""

    def __init__(self, term: Add) -> None:
        self.atoms: dict[str, Term] = {}
        self.rows: list[tuple[Fraction, list[tuple[str, int]]]] = []
        for part in summands(term):
            powers = []
            for factor in _scalars(bare(part)):
                count = whole_number(factor.exponent)
                atom, count = (factor.base, count) if count and 0 < count < 9 else (factor.value, 1)
                self.atoms.setdefault(key(atom), atom)
                powers.append((key(atom), count))
            self.rows.append((coefficient(part), powers))

    def _written(self, polynomial: fmpq_mpoly) -> Term:
        parts = []
        for counts, number in polynomial.terms():
            powers = (raised(atom, num(int(n))) for atom, n in zip(self.atoms.values(), counts, strict=True))
            parts.append(scaled(mul(*powers), Fraction(int(number.p), int(number.q))))
        return total(parts)

    def factored(self) -> Term | None:
        ring = fmpq_mpoly_ctx.get(("x", len(self.atoms)), "lex")
        letters = dict(zip(self.atoms, ring.gens(), strict=True))
        whole = ring.constant(0)
        for number, powers in self.rows:
            start = ring.constant(fmpq(number.numerator, number.denominator))
            whole += prod((letters[name] ** count for name, count in powers), start=start)
        content, found = whole.factor()
        if not found or (len(found) == 1 and found[0][1] == 1 and abs(content) == 1):
            return None
        parts = (
            raised(self._written(part), num(int(count)))
            for part, count in sorted(found, key=lambda f: len(f[0]))
        )
        return scaled(mul(*parts), Fraction(int(content.p), int(content.q)))


@move(Add, say="factor", back="multiply out", cost=1.2, combine=9)
def _factor(term: Add, _: Setting) -> Iterator[Term]:
    if size(term) < 150 and not shape_of(term):
        polynomial = _Polynomial(term)
        if 0 < len(polynomial.atoms) <= 10 and (found := polynomial.factored()):
            yield found


@move(Add, say="multiply out", back="take out the common factor", always=2)
def _open_for_collecting(term: Add, _: Setting) -> Iterator[Term]:
    """The brackets that hold a term like one outside them, or in another."""
    parts = summands(term)
    opened = [_multiplied_out(p, _brackets(p)[0]) if isinstance(bare(p), Add) else p for p in parts]
    kinds = [{key(bare(each)) for each in summands(part)} - {key(ONE)} for part in opened]
    others = [set[str]().union(*kinds[:n], *kinds[n + 1 :]) for n in range(len(parts))]
    new = [opened[n] if kinds[n] & others[n] else part for n, part in enumerate(parts)]
    if new != parts:
        yield total(new)
