"""Calls whose arguments have a meaning: probabilities, the densities of named laws, and optima.

Each is an unknown function of its arguments to whatever knows no better, so a theory may ignore it.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import count, islice
from typing import NamedTuple

from derivations.terms.fields.laws import Law
from derivations.terms.nodes import Call, Sort, Term


class Phrase(NamedTuple):
    """Terms with the signs that stand around them. `X = x` has the signs "", "=" and ""."""

    signs: tuple[str, ...]
    terms: tuple[Term, ...]

    @property
    def relation(self) -> str | None:
        """The sign between two terms that stand alone, and the empty string for one such term."""
        is_plain = len(self.terms) in (1, 2) and not self.signs[0] and not self.signs[-1]
        return "".join(self.signs) if is_plain else None

    def split(self, sign: str) -> Iterator["Phrase"]:
        """The phrases between the occurrences of `sign`."""
        signs, terms = [self.signs[0]], []
        for term, after in zip(self.terms, self.signs[1:], strict=True):
            terms.append(term)
            if after == sign:
                yield Phrase((*signs, ""), tuple(terms))
                signs, terms = [""], []
            else:
                signs.append(after)
        yield Phrase(tuple(signs), tuple(terms))


class Role(Enum):
    LETTER = auto()
    EVENT = auto()
    GIVEN = auto()
    PARAMETER = auto()


class Probability(Call):
    """p(`events` | `given`; `parameters`): a probability, a mass or a density. `letter` is the p, with its
    subscript. `layout` holds the role and the signs of each phrase, whose terms are the `args` in order."""

    layout: tuple[tuple[Role, tuple[str, ...]], ...] = ()

    def _phrases(self, wanted: Role) -> tuple[Phrase, ...]:
        args = iter(self.args)
        phrases = [(role, Phrase(signs, tuple(islice(args, len(signs) - 1)))) for role, signs in self.layout]
        return tuple(phrase for role, phrase in phrases if role is wanted)

    @property
    def letter(self) -> Phrase:
        return self._phrases(Role.LETTER)[0]

    @property
    def events(self) -> tuple[Phrase, ...]:
        return self._phrases(Role.EVENT)

    @property
    def given(self) -> tuple[Phrase, ...]:
        return self._phrases(Role.GIVEN)

    @property
    def parameters(self) -> tuple[Phrase, ...]:
        return self._phrases(Role.PARAMETER)


def _spelled(phrases: Sequence[Phrase], places: Iterator[int]) -> str:
    return ",".join(p.signs[0] + "".join(f"#{next(places)}{sign}" for sign in p.signs[1:]) for p in phrases)


def probability(
    letter: Phrase, events: Sequence[Phrase], given: Sequence[Phrase] = (), parameters: Sequence[Phrase] = ()
) -> Probability:
    roles = dict(zip(Role, ([letter], events, given, parameters), strict=True))
    places = count(1)
    head, inside, after_bar, after_semicolon = (_spelled(phrases, places) for phrases in roles.values())
    inside += f"|{after_bar}" * bool(given) + f";{after_semicolon}" * bool(parameters)
    layout = tuple((role, phrase.signs) for role, phrases in roles.items() for phrase in phrases)
    args = tuple(term for phrases in roles.values() for phrase in phrases for term in phrase.terms)
    return Probability(f"{head}({inside})", args, (), None, Sort.REAL, layout)


class Density(Call):
    """The density or the mass of a named law, such as `normal`, at a point: N(x; μ, σ²).

    Unless it `is_certain`, the text may have a meaning of its own for the name.
    """

    law: str = ""
    is_certain: bool = False

    @property
    def distribution(self) -> Law:
        return Law(self.law, self.parameters)

    @property
    def point(self) -> Term:
        return self.args[0]

    @property
    def parameters(self) -> tuple[Term, ...]:
        return self.args[1:]


def is_known_density(term: Term) -> bool:
    return isinstance(term, Density) and term.is_certain


class Optimum(Call):
    """Where `body` has its `max` or `min`. `signs` are those of the phrase `over`, which stands below it."""

    kind: str = "max"
    signs: tuple[str, ...] = ()

    @property
    def over(self) -> Phrase:
        return Phrase(self.signs, self.args[:-1])

    @property
    def body(self) -> Term:
        return self.args[-1]


def optimum(kind: str, over: Phrase, body: Term) -> Optimum:
    places = count(1)
    name = rf"\mathrm{{arg{kind}}}_{{{_spelled([over], places)}}}(#{next(places)})"
    return Optimum(name, (*over.terms, body), (), None, Sort.REAL, kind, over.signs)
