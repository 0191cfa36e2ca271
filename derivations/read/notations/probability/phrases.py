"""Which random variables and comparisons a page's P(X ≤ x), F_X(x) and f(x; θ) speak of."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeGuard

from derivations.read.notations.probability.events import all_events, of_statement
from derivations.terms.applications import Phrase, Probability
from derivations.terms.build import (
    fn,
    mul,
)
from derivations.terms.fields.probability import indicator
from derivations.terms.nodes import (
    Call,
    Pow,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import (
    Family,
    children,
    family,
    free_symbols,
    per_term,
    subterms,
)

_RELATIONS = {"=": "=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!="}
_AND = (r"\cap", r"\land", r"\text{ and }")
_OR = (r"\cup", r"\lor", r"\text{ or }")
OF_A_VARIABLE: dict[str, tuple[str, Callable[[Term, Term], Term]]] = {
    "F": ("distribution function", lambda x, bound: indicator(Rel("<=", x, bound))),
    "S": ("survival function", lambda x, bound: indicator(Rel(">", x, bound))),
    "M": ("moment generating function", lambda x, t: fn("exp", mul(t, x))),
    "G": ("probability generating function", lambda x, s: Pow(s, x)),
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def is_capital_letter(term: Term) -> TypeGuard[Sym]:
    return isinstance(term, Sym) and len(term.parts.letter) == 1 and term.parts.is_capital


def comparisons_in(phrases: Sequence[Phrase]) -> list[Rel | None] | None:
    """What the phrases say, if each compares numbers. None among them is an ellipsis."""
    for sign in _AND:
        phrases = [part for phrase in phrases for part in phrase.split(sign)]
    found: list[Rel | None] = []
    for signs, terms in phrases:
        if signs == (r"\ldots",):
            found.append(None)
            continue
        if signs[0] or signs[-1] or not terms[1:] or not _RELATIONS.keys() >= set(signs[1:-1]):
            return None
        parts = [part for term in terms for part in subterms(term)]
        # The randomness of N(0, 1) > c is in no letter.
        is_hidden = any(isinstance(part, Call) for part in parts) and not any(map(is_capital_letter, parts))
        if is_hidden or any(map(shape_of, terms)) or not any(map(free_symbols, terms)):
            return None
        for sign, (left, right) in zip(signs[1:-1], pairwise(terms), strict=True):
            found.append(Rel(_RELATIONS[sign], left, right))
    return found


def alternatives_in(phrases: Sequence[Phrase]) -> list[Sequence[Phrase]]:
    """The two events of P(X > a or Y > a). Beside a comma, it would not be clear which binds first."""
    if len(phrases) != 1:
        return [phrases]
    for sign in _OR:
        phrases = [part for phrase in phrases for part in phrase.split(sign)]
    return [[phrase] for phrase in phrases]


def events_in(term: Term) -> list[Rel]:
    """The comparisons that a probability is of."""
    if not isinstance(term, Probability) or term.parts.letter not in ("P", "Pr", "p") or term.parameters:
        return []
    cases = [*map(comparisons_in, alternatives_in(term.events))]
    return [event for case in cases for event in case or () if event] if all(cases) else []


def all_hold(tests: Sequence[Rel | None]) -> Term:
    return all_events([test and of_statement(test) for test in tests])


def bound_on(event: Rel) -> tuple[Sym, str, Term] | None:
    """The comparison with its lone variable first."""
    for side, op, other in (
        (event.left, event.op, event.right),
        (event.right, _MIRRORED[event.op], event.left),
    ):
        if isinstance(side, Sym) and is_capital_letter(side):
            return side, op, other
    return None


def variable_in_label(term: Term) -> Sym | None:
    """The X of F_X(x) or f_X(x), and the X_i of M_{X_i}(t)."""
    if not isinstance(term, Call) or term.parts.letter not in (*OF_A_VARIABLE, "f", "p"):
        return None
    name, count = term.parts, term.head.count("#")
    if name.font or name.accents or name.upper or name.primes or name.rest != f"(#{count + 1})":
        return None
    letter = name.label[:1]
    if letter.isupper() and not count and re.fullmatch(r"_\{\w+\}", name.label[1:]):
        return Sym(name.label)
    if not letter.isupper() or name.label[1:] not in ("", "_{#1}"):
        return None
    return Sym(letter, term.args[:count])


def point_of(term: Term) -> Sym | None:
    """The x of f(x; θ), p(x | θ) or p(x)."""
    if not isinstance(term, Call) or term.head not in ("f", "p") or len(term.leading) != 1:
        return None
    is_listed = set(term.parts.rest) <= set("()#0123456789,;|")
    is_density = is_listed and (term.head == "p" or len(term.args) > 1)
    return term.args[0] if is_density and isinstance(term.args[0], Sym) else None


@per_term
def variables_behind(term: Term) -> frozenset[Family]:
    """The random variables that the probabilities and densities in `term` may speak of."""
    own = {family(part) for event in events_in(term) for part in subterms(event) if is_capital_letter(part)}
    if variable := variable_in_label(term):
        own.add(family(variable))
    elif point := point_of(term):
        own = {(name, count) for name in (point.name, point.name.upper()) for count in (0, 1)}
    elif isinstance(term, Probability):
        own |= {(arg.name.upper(), len(arg.indices)) for arg in term.args if isinstance(arg, Sym)}
    return frozenset(own).union(*map(variables_behind, children(term)))


@per_term
def meaningful_calls(term: Term) -> tuple[Call, ...]:
    """The calls that may get a meaning."""
    is_own = isinstance(term, Call) and (
        events_in(term) or variable_in_label(term) or point_of(term) or term.name in ("F(#1)", r"\Phi(#1)")
    )
    inner = (found for child in children(term) for found in meaningful_calls(child))
    return tuple(dict.fromkeys([*([term] if is_own and isinstance(term, Call) else ()), *inner]))
