"""The instances of a fact at the places that a step has, and nowhere else.

A premise for all subscripts often has no model that can be checked. A few of its instances have one.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from derivations.documents.context.equations.patterns import is_letter
from derivations.documents.context.equations.similarity import have_one_form, spelling
from derivations.documents.context.facts import Fact, Facts
from derivations.documents.context.quantifiers import POINTS
from derivations.documents.context.recurrences import latest_member
from derivations.kernel.theories.probability.joint_laws import is_law
from derivations.read.conventions.completion import subscripts
from derivations.terms.build import TRUE, all_of, conjuncts, inside, sub
from derivations.terms.nodes import Add, Big, Call, Entry, ForAll, Num, Range, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension, shape_of
from derivations.terms.traverse import (
    bound_by,
    children,
    families,
    family,
    free_symbols,
    map_children,
    per_term,
    sort_key,
    substitute,
    subterms,
)

_TRIED, _KEPT = 32, 3


class _Value(NamedTuple):
    """What a step has in the place of a letter, and the binders that it stands under there."""

    term: Term
    binders: tuple[Term, ...] = ()


def _is_applied(term: Term) -> bool:
    return isinstance(term, Sym | Call | Entry) and bool(children(term))


def _head(term: Term) -> object:
    return family(term) if isinstance(term, Sym | Call) else children(term)[0]


@per_term
def _places(term: Term) -> tuple[_Value, ...]:
    """Each entry of an array and each value of a function."""
    inner = [place for child in children(term) for place in _places(child)]
    if bound := bound_by(term):
        inner = [
            place
            if free_symbols(place.term).isdisjoint(bound)
            else _Value(place.term, (term, *place.binders))
            for place in inner
        ]
    return tuple(dict.fromkeys([_Value(term)] * _is_applied(term) + inner))


def _spelled(term: Term) -> set[str]:
    """The places of `term`, with (n + 1) - 1 spelled as n."""

    def tidy(argument: Term) -> Term:
        return argument if shape_of(argument) else dimension(argument)

    return {spelling(map_children(place.term, tidy)) for place in _places(term)}


def _bindings(pattern: Term, term: Term, letters: frozenset[Sym]) -> Iterator[tuple[Sym, Term]]:
    """The value that each letter must have for `pattern` to be `term`."""
    match pattern:
        case Sym() if pattern in letters:
            yield from [(pattern, term)] * (shape_of(pattern) == shape_of(term))
        case Add((Sym() as letter, Num() as offset)) if letter in letters and not shape_of(term):
            yield letter, dimension(sub(term, offset))
        case _ if not bound_by(pattern) and have_one_form(pattern, term):
            for ours, theirs in zip(children(pattern), children(term), strict=True):
                yield from _bindings(ours, theirs, letters)


def _sizes(term: Term) -> frozenset[Sym]:
    ranges = (part.domain for part in subterms(term) if isinstance(part, Big))
    shapes = (size for part in subterms(term) if isinstance(part, Sym) for size in part.shape or ())
    return frozenset[Sym]().union(*map(free_symbols, (*ranges, *shapes)))


def _arguments(fact: Fact, facts: Facts) -> frozenset[Sym]:
    """The letters that a display only may mean for all values, as the z of Γ(z + 1) = z Γ(z)."""
    if not (fact.chain and (fact.chain.is_display or fact.chain.is_premise) and fact.chain.setting.is_claim):
        return frozenset()
    calls = [part for part in subterms(fact.core) if isinstance(part, Call) and not part.is_mark]
    sides = children(fact.core)
    if any(call.is_implicit for call in calls) or any(map(is_law, sides)) or not all(map(families, sides)):
        return frozenset()
    letters = {argument for call in calls for argument in call.args if isinstance(argument, Sym)}
    letters &= free_symbols(fact.core)
    if not all(letters <= free_symbols(side) for side in fact.sides):
        return frozenset()  # In V(s) = r + V(u), the u belongs to s.
    bounds = (f.statement for f in facts.bounds_on(families(fact.core)) if isinstance(f.statement, Rel))
    ordered = (free_symbols(bound) for bound in bounds if not any(map(_is_applied, subterms(bound))))
    return frozenset(
        letter
        for letter in letters.difference(*ordered)
        if is_letter(letter) and letter.name not in POINTS and not facts.definition_of(letter)
    )


def _variables(fact: Fact, facts: Facts, step: Term) -> tuple[frozenset[Sym], frozenset[Sym]]:
    """The letters for which the fact holds at other values, and those for which it is likely to."""
    premise = fact.as_premise
    running = free_symbols(latest) if (latest := latest_member(fact.core)) else frozenset()
    indices = frozenset(subscripts(premise)) - ((_sizes(step) | _sizes(premise)) - running)
    said = {letter for letter in free_symbols(premise) if letter.name in fact.general}
    restricted = (free_symbols(proviso.statement) for proviso in fact.provisos if proviso.statement)
    held = {s for s in free_symbols(premise) if s.name in fact.fixed | fact.narrowed}.union(*restricted)
    sure = (indices | said) - held | frozenset(bound_by(premise))
    return sure, _arguments(fact, facts) - held - sure - _sizes(premise)


def _instance(premise: Term, values: dict[Sym, _Value]) -> Term | None:
    """It holds for all values that the step's dummies take in it."""
    where, body = (premise.where, premise.body) if isinstance(premise, ForAll) else (TRUE, premise)
    terms = {letter: value.term for letter, value in values.items()}
    entering = frozenset[Sym]().union(*map(free_symbols, terms.values()))
    binders = dict.fromkeys(binder for value in values.values() for binder in value.binders)
    dummies = {dummy: binder for binder in binders for dummy in bound_by(binder) if dummy in entering}
    if not (free_symbols(all_of(where, body)) - terms.keys()).isdisjoint(dummies):
        return None
    sums = (big for big in dummies.values() if isinstance(big, Big) and isinstance(big.domain, Range))
    where = all_of(substitute(where, terms), *(inside(big.var, big.domain) for big in sums))
    variables = (*dummies, *(var for var in bound_by(premise) if var not in terms))
    body = substitute(body, terms)
    return ForAll(variables, where, body) if variables or where is not TRUE else body


def _discharged(instance: Term, facts: Facts) -> Term:
    """Within the "for i ≠ j" of a fact, it needs no guard."""
    if not isinstance(instance, ForAll) or instance.vars:
        return instance
    bounds = facts.bounds_on(families(instance.where))
    said = {f.statement for f in bounds if not (f.doubts or f.provisos or f.conditions)}
    return instance.body if said.issuperset(conjuncts(instance.where)) else instance


def at_places(fact: Fact, facts: Facts, step: Term) -> list[Fact]:
    """The few instances that have the most in common with `step`, and the least besides."""
    if not isinstance(fact.core, Rel):
        return [fact]
    sure, likely = _variables(fact, facts, step)
    options = defaultdict[Sym, dict[_Value, None]](dict)
    for ours, theirs in product(_places(fact.core), _places(step)) if sure or likely else ():
        if _head(ours.term) == _head(theirs.term):
            for letter, value in _bindings(ours.term, theirs.term, sure | likely):
                binders = (b for b in theirs.binders if not free_symbols(value).isdisjoint(bound_by(b)))
                options[letter][_Value(value, tuple(binders))] = None
    present, ranked = _spelled(step), {}
    for choice in islice(product(*options.values()), _TRIED):
        values = dict(zip(options, choice, strict=True))
        if instance := _instance(fact.as_premise, values):
            instance = _discharged(instance, facts)
            own = _spelled(instance)
            widened = (s for s, value in values.items() if s in likely and value != _Value(s))
            ranked[instance] = (len(own - present), -len(own)), sorted(widened, key=sort_key)
    least = min((misfit for misfit, _ in ranked.values()), default=None)
    best = [instance for instance, (misfit, _) in ranked.items() if misfit == least]
    return [_as_fact(fact, instance, ranked[instance][1]) for instance in best[:_KEPT]]


def _as_fact(fact: Fact, instance: Term, widened: Sequence[Sym]) -> Fact:
    taken = [f"{fact.citation} holds for all ${', '.join(map(latex, widened))}$"] if widened else []
    fixed = fact.fixed | {letter.name for letter in free_symbols(instance)}
    return replace(fact, statement=instance, start=(), fixed=fixed, conditions=(*fact.conditions, *taken))
