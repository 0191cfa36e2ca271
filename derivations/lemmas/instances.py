"""A lemma at other values. What would change its meaning is refused here."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from derivations.errors import ShapeError
from derivations.kernel.core.randomness import random_families, variables
from derivations.lemmas.lemma import Lemma, definitions_among, is_finite, is_plain, sizes_of, unknowns
from derivations.terms.build import ONE, all_of, conjuncts, unquantified
from derivations.terms.claim import Claim
from derivations.terms.fields.asymptotics import Tends
from derivations.terms.fields.bounds import is_placeholder
from derivations.terms.fields.complex_numbers import is_complex
from derivations.terms.fields.laws import Distributed
from derivations.terms.nodes import Call, Define, Derivative, Entry, Identity, Sort, Sym, Table, Term
from derivations.terms.shapes import dimension, shape_of, sides
from derivations.terms.traverse import (
    Family,
    bound_by,
    children,
    families,
    family,
    map_children,
    map_scopes,
    renamed,
    substitute,
    subterms,
)


class Value(NamedTuple):
    """What a letter stands for. That of an array or a function has a parameter for each place."""

    parameters: tuple[Sym, ...]
    body: Term

    @property
    def is_a_name(self) -> bool:
        return type(self.body) in (Sym, Call) and children(self.body) == self.parameters


Values = Mapping[Family, Value]


class Instance(NamedTuple):
    """`statement` holds if the `hypotheses` do, and all of them have a value."""

    statement: Term
    hypotheses: tuple[Term, ...]


class Setting:
    """What the letters of the claim are, in whose proof a lemma is to serve."""

    def __init__(self, claim: Claim) -> None:
        self.facts = [part for premise in claim.premises for part in conjuncts(premise.statement)]
        self.random = random_families(self.facts)
        self.definitions = definitions_among(premise.statement for premise in claim.premises)[0]
        whole = all_of(claim.statement, *self.facts)
        self.kinds = set(map(_kind, (*_free(whole), *letters(whole).values())))
        self.letters = {key for key, _, _ in self.kinds}

    def leaves_free(self, ranges: Mapping[Sym, Term]) -> bool:
        """Whether what is proved of these dummies, within their ranges, holds for all their values."""
        is_known = any(family(dummy) in self.letters for dummy in ranges)
        return not is_known and not variables(self.random, all_of(*ranges.values()))

    def agrees(self, term: Term) -> bool:
        """Whether no letter of `term` has another shape or sort in the claim."""
        return all(_kind(each) in self.kinds or family(each) not in self.letters for each in _free(term))


def _kind(unknown: Sym | Call) -> tuple[Family, object, Sort]:
    return family(unknown), shape_of(unknown), unknown.sort


def _free(term: Term) -> Iterator[Sym | Call]:
    return (
        part
        for part in subterms(term)
        if isinstance(part, Sym | Call) and family(part) in families(term) and not is_placeholder(part)
    )


def letters(term: Term) -> dict[Family, Sym | Call]:
    """The free letters, with those in shapes, each at one of its uses."""
    free = [*_free(term), *(u for part in subterms(term) for size in sizes_of(part) for u in unknowns(size))]
    return {family(unknown): unknown for unknown in free}


def as_it_stands(lemma: Lemma, setting: Setting) -> Instance | None:
    """In its own letters, if they mean in the claim what they mean in the lemma."""
    whole = all_of(lemma.statement, *lemma.hypotheses)
    own = {family(unknown) for unknown in unknowns(whole)}
    if not setting.agrees(whole) or own & lemma.random != own & setting.random:
        return None
    for fact in (fact for fact in setting.facts if fact not in lemma.hypotheses):
        core = unquantified(fact)
        if isinstance(core, Define) and family(core.name) in own:
            return None
        if not lemma.general and isinstance(core, Tends):
            return None
        if lemma.moves_chance and isinstance(core, Distributed):
            return None
    return Instance(lemma.statement, lemma.hypotheses)


def at(lemma: Lemma, values: Values, setting: Setting) -> Instance | None:
    """With a value for each of its letters, if each is of that letter's sort and shape."""
    if not (general := lemma.general):
        return None
    whole = all_of(general.statement, *general.hypotheses)
    own = letters(whole)
    if values.keys() != own.keys() or not _keeps_variables_apart(whole, values):
        return None
    # No dummy may take the name of a letter that enters, or of one that the claim gives a meaning.
    named = (Sym(name) for name, _ in setting.random.union(setting.definitions.table))
    put = Substitution(values, frozenset(named))
    try:
        if not all(_fits(letter, values[key], put, lemma, setting) for key, letter in own.items()):
            return None
        found = Instance(put(general.statement), tuple(map(put, general.hypotheses)))
        shape_of(whole := all_of(found.statement, *found.hypotheses))
    except ShapeError:
        return None
    return found if setting.agrees(whole) else None


def _fits(letter: Sym | Call, value: Value, put: "Substitution", lemma: Lemma, setting: Setting) -> bool:
    body = value.body
    if not (all(map(is_plain, subterms(body))) and is_finite(body)):
        return False
    if families(body) & setting.definitions.table.keys():
        return False  # a definition can hide a variable of integration or differentiation
    if len(value.parameters) != len(children(letter)):
        return False
    if isinstance(letter, Call) and not (value.is_a_name and isinstance(body, Call) and not body.is_mark):
        return False
    if is_complex(body) and letter.sort is not Sort.COMPLEX:
        return False
    if (family(letter) in lemma.random) != bool(variables(setting.random, body)):
        return False
    return all(
        dimension(put(ours)) is theirs and (ours is ONE) == (theirs is ONE)
        for ours, theirs in zip(sides(letter), sides(body), strict=True)
    )


def _keeps_variables_apart(whole: Term, values: Values) -> bool:
    """What a derivative is taken by must stay a variable, on which no other letter depends."""
    for by in (part.by for part in subterms(whole) if isinstance(part, Derivative)):
        variable = by.matrix if isinstance(by, Entry) else by
        if isinstance(variable, Sym) and (value := values.get(family(variable))):
            if not (value.is_a_name and isinstance(value.body, Sym) and value.body.sort is variable.sort):
                return False
            others = (other.body for key, other in values.items() if key != family(variable))
            if any(value.body.name == unknown.name for body in others for unknown in unknowns(body)):
                return False
    return True


class Substitution:
    """Of all letters at once, in shapes too. It renames each dummy that would capture a letter."""

    def __init__(self, values: Values, reserved: frozenset[Sym] = frozenset()) -> None:
        self._values = values
        entering = (u for value in values.values() for u in letters(value.body).values())
        self._taken = reserved.union(u for u in entering if isinstance(u, Sym) and not u.indices)

    def __call__(self, term: Term, bound: frozenset[Sym] = frozenset()) -> Term:
        if isinstance(term, Identity):
            return Identity(dimension(self(term.size)))
        if isinstance(term, Sym | Call) and term not in bound and (value := self._values.get(family(term))):
            places = tuple(self(child, bound) for child in children(term))
            if isinstance(term, Call):
                return value.body.but(args=places, orders=term.orders)
            return substitute(value.body, dict(zip(value.parameters, places, strict=True)))
        if bound_by(term):
            names = {symbol.name for symbol in self._taken}
            term = renamed(term, self._taken.union(var for var in bound_by(term) if var.name in names))
            inner = bound.union(bound_by(term))
            term = map_scopes(term, lambda part: self(part, bound), lambda part: self(part, inner))
        else:
            term = map_children(term, lambda child: self(child, bound))
        if isinstance(term, Sym | Table) and term.shape:
            return term.but(shape=tuple(dimension(self(size)) for size in term.shape))
        return term
