"""What lays down a name, at the other places that a step has: S_{n-1} from S_n, T(n/2) from T(n)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.documents.context.equations.patterns import is_letter
from derivations.documents.context.equations.rules import given_values
from derivations.documents.context.facts import Fact
from derivations.kernel.theories.probability.joint_laws import is_law
from derivations.read.conventions.completion import subscripts
from derivations.terms.build import sub
from derivations.terms.nodes import Add, Call, Num, Rel, Sym, Term
from derivations.terms.shapes import dimension, shape_of
from derivations.terms.traverse import children, family, free_symbols, substitute, subterms


def is_reusable(fact: Fact) -> bool:
    """Whether it lays down a name outright. A law p(x) says nothing of p(y)."""
    if not (fact.is_laid_down and fact.rules and fact.rules[0].pattern is fact.sides[0]):
        return False
    name = fact.sides[0]
    is_function = isinstance(name, Call) and not (is_law(name) or name.orders or name.is_mark)
    return (isinstance(name, Sym) or is_function) and not (fact.doubts or fact.provisos)


def _solved(slot: Term, value: Term) -> tuple[Sym, Term] | None:
    """The letter of the slot `n` or `n + 1`, and what it must be for the slot to hold `value`."""
    letter, *offsets = slot.args if isinstance(slot, Add) else (slot,)
    if not (isinstance(letter, Sym) and is_letter(letter) and all(isinstance(o, Num) for o in offsets)):
        return None
    return (letter, dimension(sub(value, *offsets)) if offsets else value) if len(offsets) < 2 else None


def _at(fact: Fact, member: Term) -> Term | None:
    name, value = fact.sides
    if member is name:
        return None if fact.rules[0].is_recursive else value
    own, others = free_symbols(name), free_symbols(value)
    values = {}
    for slot, theirs in zip(children(name), children(member), strict=True):
        if slot is theirs:
            continue
        solved = _solved(slot, theirs)
        if not solved or solved[0].name in fact.fixed or solved[0] not in others:
            return None
        # In V(s) = r + V(s'), the s' belongs to s.
        if shape_of(slot) != shape_of(theirs) or not others.isdisjoint(free_symbols(theirs) - own):
            return None
        values[solved[0]] = solved[1]
    moved = [slot for slot in children(name) if not free_symbols(slot).isdisjoint(values)]
    return substitute(value, values) if values and len(moved) == len(values) else None


def members(fact: Fact, side: Term) -> list[Term]:
    """The places at which `side` has the name that the fact lays down."""
    name, free = fact.sides[0], free_symbols(side)
    assert isinstance(name, Sym | Call)
    alike = (p for p in subterms(side) if type(p) is type(name) and isinstance(p, Sym | Call))
    return [
        part
        for part in dict.fromkeys(alike)
        if family(part) == family(name)
        and not (isinstance(part, Call) and part.orders)
        and all(free_symbols(child) <= free for child in children(part))
    ]


def at_other_times(fact: Fact, side: Term) -> Iterator[Fact]:
    """v(s) = E[G_t | S_t = s] holds for every t, so E[G_{t+1} | S_{t+1} = s′] is v(s′)."""
    name, mean = fact.sides
    states, times = given_values(mean), [t for t in subscripts(mean) if t not in free_symbols(name)]
    if not isinstance(name, Call) or not states or len(times) != 1 or not set(states) <= set(name.args):
        return
    if not fact.fixed.isdisjoint(letter.name for letter in (*states, *times)):
        return
    for part in dict.fromkeys(subterms(side)):
        if len(theirs := given_values(part)) == len(states):
            values: dict[Sym, Term] = dict(zip(states, theirs, strict=True))
            for time in (index for p in subterms(part) if isinstance(p, Sym) for index in p.indices):
                if substitute(mean, values | {times[0]: time}) is part:
                    yield replace(fact, statement=Rel("=", part, substitute(name, values)))
                    break


def reused(fact: Fact, places: Sequence[Term]) -> Iterator[Fact]:
    """The fact at each of the places that it reaches, and there alone."""
    for member in places:
        if (value := _at(fact, member)) is not None and value is not member:
            fixed = fact.fixed | {symbol.name for symbol in free_symbols(member)}
            yield replace(fact, statement=Rel("=", member, value), fixed=fixed)
