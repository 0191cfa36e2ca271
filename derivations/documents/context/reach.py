"""Where a proof takes a fact beyond the values that the page states it for. That becomes a condition."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from derivations.documents.context.facts import Fact, Facts
from derivations.documents.context.quantifiers import Count
from derivations.documents.context.readings import Readings
from derivations.documents.context.recurrences import latest_member, members
from derivations.terms.applications import Optimum
from derivations.terms.build import INFINITY, MINUS_INFINITY, ZERO, add, num, sub
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Big, Call, Derivative, Interval, Mul, Num, Property, Range, Rel, Sym, Term
from derivations.terms.shapes import dimension
from derivations.terms.traverse import (
    bound_by,
    children,
    families,
    family,
    free_symbols,
    substitute,
    subterms,
)

_EXTREMA = tuple(rf"\mathrm{{{op}}}_" for op in ("max", "min", "sup", "inf"))
_SAMPLE = re.compile(
    r"\(?(?P<name>[^_(]+)_(?P<low>\d),(?:\1_\d,)*\\ldots,?\1_(?P<size>[A-Za-z])\)?(?:\\sim.*)?"
)
_FAR = Fraction(10**6)


def differentiated_by(term: Term) -> Iterable[Sym]:
    if isinstance(term, Call) and term.orders:
        return free_symbols(term)
    return free_symbols(term.by) if isinstance(term, Derivative) else ()


def run_through(term: Term) -> Iterable[Sym]:
    """The letters that `term` sums, integrates or optimises over."""
    if isinstance(term, Optimum) or (isinstance(term, Call) and term.name.startswith(_EXTREMA)):
        return [letter for below in term.args[:-1] for letter in free_symbols(below)]
    return bound_by(term)


def _is_positive(gap: Term) -> bool:
    """A size is at least 1."""
    factors = gap.args if isinstance(gap, Mul) else (gap,)
    return all(part.value > 0 if isinstance(part, Num) else isinstance(part, Sym) for part in factors)


def _is_beyond(index: Term, count: Count, facts: Facts) -> bool:
    """Whether `index` is surely outside. Another letter is so only if the page says that it is larger."""
    if isinstance(index, Num) and count.low is not None and index.value < count.low:
        return True
    if not count.size and count.offset is None:
        return False
    high = dimension(add(Sym(count.size) if count.size else ZERO, num(count.offset or 0)))
    if free_symbols(index) == free_symbols(high):
        return _is_positive(dimension(sub(index, high)))
    larger = Rel("<", high, index), Rel(">", index, high), Rel("<=", high, index), Rel(">=", index, high)
    return any(fact.statement in larger for fact in facts.bounds_on(families(high)))


def _extremes(term: Term, array: Sym, slot: int) -> Iterator[Term]:
    """What `term` has in that slot of the array, with the dummy of a sum at each of its ends."""
    if isinstance(term, Sym) and family(term) == family(array):
        yield term.indices[slot]
    for index in dict.fromkeys(index for child in children(term) for index in _extremes(child, array, slot)):
        if isinstance(term, Big) and isinstance(term.domain, Range) and term.var in free_symbols(index):
            yield from (dimension(substitute(index, {term.var: end})) for end in children(term.domain))
        else:
            yield index


def beyond_counts(
    readings: Readings, facts: Facts, used: Sequence[Fact], statement: Term
) -> Iterator[tuple[Fact, str]]:
    """The facts "for i = 1, …, n" whose array the statement has at 0 or at n + 1, each with its i."""
    for fact in (fact for fact in used if fact.chain and fact.grounds is None):
        assert fact.chain
        entries = [
            part for part in subterms(children(fact.core)[0]) if isinstance(part, Sym) and part.indices
        ]
        for count in sorted(readings.quantifiers[fact.chain].counts, key=str):
            array = next((entry for entry in entries if Sym(count.letter) in entry.indices), None)
            owners = [
                part
                for other in used
                for part in subterms(other.core)
                if array and isinstance(part, Sym) and family(part) == family(array)
            ]
            # A recurrence reaches back, and another fact may give the entry that is left.
            if array and set(owners) == {array}:
                indices = _extremes(statement, array, array.indices.index(Sym(count.letter)))
                if any(_is_beyond(index, count, facts) for index in indices):
                    yield fact, count.letter


def _ends(readings: Readings, fact: Fact) -> Iterator[tuple[Sym, Count]]:
    """A member of a recurrence or of a sample X_1, …, X_n, with the subscripts that the fact reaches."""
    assert fact.chain
    if latest := latest_member(fact.statement):
        for count in sorted(readings.quantifiers[fact.chain].counts, key=str):
            lead = dimension(sub(latest.indices[0], Sym(count.letter)))
            if isinstance(lead, Num) and (count.size or count.offset is not None):
                yield latest, count._replace(low=None, offset=(count.offset or 0) + int(lead.value))
    spelling = "".join(token.text for token in fact.chain.whole.tokens if token.text not in ("{", "}"))
    if sample := _SAMPLE.fullmatch(spelling):
        for member in (member for member in members(fact.core) if member.name == sample["name"]):
            yield member, Count("i", int(sample["low"]), sample["size"], None)


def beyond_ends(
    readings: Readings, facts: Facts, used: Sequence[Fact], statement: Term
) -> Iterator[tuple[Fact, str]]:
    """The recurrences and samples that the statement takes past their end, each with its counter."""
    stated = [fact for fact in used if fact.chain and fact.grounds is None]
    # Another fact may be about the member that is left.
    named = {member for fact in stated for member in members(fact.core)}
    for fact in stated:
        for member, count in _ends(readings, fact):
            indices = (i for i in _extremes(statement, member, 0) if member.but(indices=(i,)) not in named)
            if any(_is_beyond(index, count, facts) for index in indices):
                yield fact, count.letter


def only_observed(facts: Facts, used: Sequence[Fact], statement: Term) -> Iterator[Fact]:
    """The values that a variable under a moment was seen to take, or takes on some event."""
    for fact in (fact for fact in used if fact.is_special_value and fact.chain and fact.grounds is None):
        name, value = fact.rules[0].pattern, fact.rules[0].value
        if not any(is_moment(part) and name in subterms(part) for part in subterms(statement)):
            continue
        said = (other.core for other in facts.standing_about(families(name)))
        is_random = any(isinstance(it, Property) and it.makes_random and name in it.args for it in said)
        is_mentioned = isinstance(name, Sym) and name.parts.is_capital and fact.is_in_passing
        is_random |= is_mentioned and not (fact.chain and fact.chain.is_premise)
        is_on_an_event = bool(fact.chain and fact.chain.setting.is_local and families(value))
        if not fact.is_assumed and (is_on_an_event or (is_random and not families(value))):
            yield fact


def _value(end: Term) -> Fraction | None:
    if isinstance(number := dimension(end), Num):
        return number.value
    return {INFINITY: _FAR, MINUS_INFINITY: -_FAR}.get(end)


def _leaves(path: Term, var: Sym, bound: Rel) -> bool:
    """Whether more than one point of the path is on the wrong side of a bound such as x ≤ 1."""
    if not isinstance(path, Interval) or bound.op not in ("<", "<=", ">", ">="):
        return False
    small, large = (bound.left, bound.right) if bound.op in ("<", "<=") else (bound.right, bound.left)
    ends = [value for value in map(_value, (path.low, path.high)) if value is not None]
    if small is var and (most := _value(large)) is not None:
        return any(end > most for end in ends)
    return large is var and (least := _value(small)) is not None and any(end < least for end in ends)


def own_bounds(facts: Facts, fact: Fact) -> list[Fact]:
    """What the sentence of a fact says of the arguments that it restricts."""
    letters = frozenset(family(Sym(name)) for name in fact.narrowed)
    return [bound for bound in facts.bounds_on(letters) if bound.sentence == fact.sentence]


def is_left_by_integrals(bound: Term | None, statement: Term) -> bool:
    """Whether each integral over the letter of `bound` runs beyond it."""
    if not isinstance(bound, Rel) or not free_symbols(bound).isdisjoint(free_symbols(statement)):
        return False
    totals = [
        part for part in subterms(statement) if isinstance(part, Big) and part.var in free_symbols(bound)
    ]
    return bool(totals) and all(_leaves(total.domain, total.var, bound) for total in totals)
