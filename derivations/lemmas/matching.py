"""Guesses at the values for which a lemma speaks of the parts of a claim. Nothing here is trusted."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from derivations.errors import ShapeError
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.matching import label
from derivations.lemmas.instances import Substitution, Value, Values, letters
from derivations.lemmas.lemma import General, unknowns
from derivations.terms.build import EULER, add, all_of, fn, inside, mul, num, power
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    ForAll,
    Logic,
    Member,
    Mul,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import (
    Family,
    bound_by,
    children,
    family,
    free_symbols,
    map_children,
    per_term,
    renamed,
    size,
    substitute,
    subterms,
)

_STEPS, _BEAM, _MATCHES = 30_000, 60, 24
_STATEMENTS = Rel | Logic | Member | ForAll
Dummies = dict[Sym, Sym]
"""The claim's dummy for each of the lemma's."""


class Guess(NamedTuple):
    """`ranges` say where each dummy of the claim runs that the `values` hold."""

    values: Values
    ranges: dict[Sym, Term]


@per_term
def _flat(term: Term) -> Term:
    term = map_children(term, _flat)
    if isinstance(term, Add | Mul):
        return type(term)(tuple(p for arg in term.args for p in (_operands(arg, type(term)))))
    return fn("exp", term.exponent) if isinstance(term, Pow) and term.base is EULER else term


def _operands(term: Term, kind: type[Term]) -> tuple[Term, ...]:
    return children(term) if isinstance(term, kind) else (term,)


def _powers(term: Term) -> Iterator[tuple[Term, Fraction]]:
    match term:
        case Mul(factors):
            yield from (pair for factor in factors for pair in _powers(factor))
        case Pow(base, Num(exponent)):
            yield from ((inner, count * exponent) for inner, count in _powers(base))
        case _ if not isinstance(term, Num):
            yield term, Fraction(1)


@per_term
def _likeness(term: Term) -> Hashable:
    """The same for terms that differ in their order, their dummies or a numerical factor."""
    if isinstance(term, Mul) or (isinstance(term, Pow) and isinstance(term.exponent, Num)):
        found: Counter[Hashable] = Counter()
        for base, count in _powers(term):
            found[_likeness(base)] += count  # type: ignore[assignment]
        return next(iter(found)) if list(found.values()) == [1] else frozenset(found.items())
    if isinstance(term, Add):
        return frozenset(map(_likeness, term.args))
    dummies = {var: Sym(f"\0{size(term)},{place}") for place, var in enumerate(bound_by(term))}
    parts = tuple(_likeness(substitute(child, dummies)) for child in children(term))
    return (label(term), parts) if parts else term


def _root(term: Term, degree: Fraction) -> Term | None:
    if isinstance(term, Mul):
        roots = [root for factor in term.args if (root := _root(factor, degree))]
        return mul(*roots) if len(roots) == len(term.args) else None
    if isinstance(term, Pow) and isinstance(term.exponent, Num) and degree:
        share = term.exponent.value / degree
        return power(term.base, share) if share.denominator == 1 else None
    return None


def _places(count: int) -> tuple[Sym, ...]:
    return tuple(Sym(f"\0{place}") for place in range(count))


def _name(unknown: Sym | Call) -> Value:
    places = _places(len(children(unknown)))
    return Value(places, unknown.but(indices=places, args=places, orders=()))


class _Matcher:
    """Sums and products match in any order, and a letter may take several of their terms."""

    def __init__(self) -> None:
        self._steps = _STEPS

    def match(self, pattern: Term, term: Term, known: Values, dummies: Dummies) -> Iterator[Values]:
        self._steps -= 1
        if self._steps < 0:
            return
        if isinstance(pattern, Sym) and pattern in dummies:
            yield from [known] * (dummies[pattern] is term)
        elif isinstance(pattern, Sym | Call):
            yield from self._letter(pattern, term, known, dummies)
        elif isinstance(pattern, Add | Mul):
            yield from self.among(pattern, term, known, dummies, is_whole=True)
        elif type(pattern) is type(term) and label(pattern)[0] == label(term)[0] and children(pattern):
            inner = dummies | dict(zip(bound_by(pattern), bound_by(term), strict=False))
            yield from self._each(children(pattern), children(term), known, inner)
        elif label(pattern) == label(term) and type(pattern) is type(term):
            yield from [known] * (pattern is term or bool(shape_of(pattern)))
        if isinstance(pattern, Pow) and isinstance(pattern.exponent, Num):
            if root := _root(term, pattern.exponent.value):
                yield from self.match(pattern.base, root, known, dummies)

    def _each(
        self, patterns: Sequence[Term], terms: Sequence[Term], known: Values, dummies: Dummies
    ) -> Iterator[Values]:
        if not patterns or len(patterns) != len(terms):
            yield from [known] * (len(patterns) == len(terms))
            return
        for found in self.match(patterns[0], terms[0], known, dummies):
            yield from self._each(patterns[1:], terms[1:], found, dummies)

    def _letter(self, letter: Sym | Call, term: Term, known: Values, dummies: Dummies) -> Iterator[Values]:
        own, places = children(letter), _places(len(children(letter)))
        options: list[tuple[Value, tuple[Term, ...], tuple[Term, ...]]] = []
        if own and isinstance(term, Sym | Call) and type(term) is type(letter):
            options.append((_name(term), own, children(term)))
        if isinstance(letter, Sym) and all(index in dummies for index in own):
            body = substitute(term, {dummies[i]: at for i, at in zip(own, places, strict=True)})  # type: ignore[index]
            options.append((Value(places, body), (), ()))
        for value, ours, theirs in options:
            try:
                if bool(shape_of(letter)) != bool(shape_of(value.body)) or isinstance(term, _STATEMENTS):
                    continue
            except ShapeError:
                continue
            earlier = known.get(family(letter), value)
            is_new = _likeness(earlier.body) != _likeness(value.body)
            if not is_new and free_symbols(value.body).isdisjoint(dummies.values()):
                found = {family(letter): value, **known}
                yield from self._each((*ours, *sides(letter)), (*theirs, *sides(term)), found, dummies)

    def among(
        self, pattern: Add | Mul, term: Term, known: Values, dummies: Dummies, is_whole: bool
    ) -> Iterator[Values]:
        """Unless it `is_whole`, some terms of `term` may be left over."""
        kind = type(pattern)
        join = add if kind is Add else mul

        def assigned(ours: Sequence[Term], theirs: Sequence[Term], known: Values) -> Iterator[Values]:
            if not ours or not theirs:
                yield from [known] * (not ours and not (theirs and is_whole))
                return
            if len(ours) == 1 and len(theirs) > 1 and isinstance(ours[0], Sym):
                yield from self.match(ours[0], join(*theirs), known, dummies)
            for place, each in enumerate(theirs):
                for found in self.match(ours[0], each, known, dummies):
                    yield from assigned(ours[1:], [*theirs[:place], *theirs[place + 1 :]], found)

        ours, theirs = sorted(pattern.args, key=lambda arg: isinstance(arg, Sym)), _operands(term, kind)
        yield from assigned(ours, theirs, known)
        match ours:
            # 1 + x is y where x is y - 1.
            case [Num(value) as number, Sym() as letter] if is_whole and value and number not in theirs:
                undone = join(term, num(-value if kind is Add else 1 / value))
                yield from self.match(letter, undone, known, dummies)

    def anywhere(self, pattern: Term, term: Term, known: Values) -> Iterator[Values]:
        if isinstance(pattern, Add | Mul):
            return self.among(pattern, term, known, {}, is_whole=False)
        return self.match(pattern, term, known, {})


def _outside_binders(term: Term) -> Iterator[Term]:
    yield term
    for child in children(term) if not bound_by(term) else ():
        yield from _outside_binders(child)


def _sites(term: Term, ranges: dict[Sym, Term], taken: set[Sym]) -> Iterator[Term]:
    """The parts of `term`. The dummies of sums get names of their own, and their `ranges` are entered."""
    yield term
    if isinstance(term, Big) and isinstance(term.domain, Range) and not conditions(term.domain):
        term = renamed(term, frozenset(taken))
        assert isinstance(term, Big)
        taken.add(term.var)
        ranges[term.var] = inside(term.var, term.domain)
        yield from _sites(term.body, ranges, taken)
    for child in children(term) if not bound_by(term) else ():
        yield from _sites(child, ranges, taken)


def guesses(lemma: General, wholes: Sequence[Term], in_use: Collection[Family]) -> list[Guess]:
    """For a claim with these statements and the letters `in_use`, the likeliest first."""
    ranges: dict[Sym, Term] = {}
    taken = {Sym(name) for name, _ in in_use}
    sites = list(dict.fromkeys(site for whole in wholes for site in _sites(_flat(whole), ranges, taken)))
    present = set(map(_likeness, sites))
    own = letters(all_of(lemma.statement, *lemma.hypotheses))
    stated = [part for part in _outside_binders(_flat(lemma.statement)) if children(part)]
    asked = [_flat(each) for each in lemma.hypotheses if isinstance(each, Rel)]
    anchors = {anchor: letters(anchor).keys() for anchor in [*sorted(stated, key=size, reverse=True), *asked]}

    def merit(values: Values) -> tuple[int, int]:
        put, score = Substitution(values), 0
        for anchor in (anchor for anchor, needs in anchors.items() if needs <= values.keys()):
            is_there = _likeness(_flat(put(anchor))) in present
            score += size(anchor) if is_there else -(not isinstance(anchor, Add | _STATEMENTS))
        return score, -sum(size(value.body) for value in values.values())

    matcher, merits = _Matcher(), dict[frozenset[object], tuple[tuple[int, int], Values]]()
    beam: list[Values] = [{}]
    for anchor, needs in anchors.items():
        for known in (known for known in beam if not needs <= known.keys()):
            for site in sites:
                for found in islice(matcher.anywhere(anchor, site, known), _MATCHES):
                    if (key := frozenset(found.items())) not in merits:
                        merits[key] = merit(found), found
        beam = [
            *(found for _, found in sorted(merits.values(), key=lambda m: m[0], reverse=True)[:_BEAM]),
            {},
        ]
    # A letter that nothing matched keeps its name.
    complete = [{key: found.get(key) or _name(letter) for key, letter in own.items()} for found in beam]
    distinct: dict[Hashable, Guess] = {}
    for values in sorted(complete, key=merit, reverse=True):
        with suppress(ShapeError):
            shape_of(statement := _flat(Substitution(values)(lemma.statement)))
            guess = Guess(values, _needed(ranges, [value.body for value in values.values()]))
            distinct.setdefault((_likeness(statement), size(statement)), guess)
    return list(distinct.values())


def _needed(ranges: dict[Sym, Term], terms: Sequence[Term]) -> dict[Sym, Term]:
    """The ranges of the dummies in `terms`, and of those in these ranges."""
    held = {unknown for term in terms for unknown in unknowns(term)}
    for var, inner in reversed(ranges.items()):
        held.update(subterms(inner) if var in held else ())  # type: ignore[arg-type]
    return {var: inner for var, inner in ranges.items() if var in held}
