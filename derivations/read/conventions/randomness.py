"""Which letters are random, where the premises do not say it of each."""

import re
from collections.abc import Collection, Iterator, Sequence

from derivations.read.context import Context
from derivations.read.tex.syntax import core
from derivations.terms.build import conjuncts
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import (
    Big,
    Call,
    Define,
    Entry,
    ForAll,
    Mul,
    Pow,
    Property,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.traverse import Family, bound_by, children, family, per_term, subterms

_PLAIN_LOWER_CASE = re.compile(r"([a-z]|\\(?!math|bold|hat|bar|tilde|vec)[a-z]+)(_.*)?")
_UPPER_CASE = re.compile(r"(\\[a-z]+\{)*[A-Z](\}|_|$)")


@per_term
def has_moment(term: Term) -> bool:
    return is_moment(term) or any(map(has_moment, children(term)))


def _values(term: Term) -> Iterator[Sym]:
    """The symbols outside every expectation, other than indices, bounds and dummies."""
    match term:
        case Sym():
            yield term
        case Entry(matrix):
            yield from _values(matrix)
        case Big(_, var, _, _, body):
            yield from (symbol for symbol in _values(body) if symbol is not var)
        case _ if not is_moment(term):
            for child in children(term):
                yield from (symbol for symbol in _values(child) if symbol not in bound_by(term))


def _alone(term: Term) -> Sym | None:
    """The symbol, if an expectation of `term` is a moment of one symbol."""
    while isinstance(term, Pow | Entry):
        term = children(term)[0]
    return term if isinstance(term, Sym) else None


def _bodies(statements: Sequence[Term]) -> list[Term]:
    bodies = (statement.body if isinstance(statement, ForAll) else statement for statement in statements)
    return [part for body in bodies for part in conjuncts(body)]


def _reached(arguments: list[Term], facts: list[Term], constant: set[Family]) -> list[Sym]:
    """The symbols of the arguments, and those that definitions and equations tie to them."""
    found = {family(symbol): symbol for argument in arguments for symbol in _values(argument)}
    called = {family(part) for term in arguments for part in subterms(term) if isinstance(part, Call)}
    count = -1
    while count < len(found):
        count = len(found)
        for fact in facts:
            match fact:
                case Define(name) if family(name) in found or family(name) in called:
                    found |= {family(symbol): symbol for symbol in _values(fact)}
                case Rel("=", Sym() as name, other) | Rel("=", other, Sym() as name) if (
                    family(name) in found and family(name) not in constant
                ):
                    found |= {family(symbol): symbol for symbol in _values(other)}
    return list(found.values())


def _equated(facts: list[Term], random: set[Family]) -> list[Sym]:
    """The Y of Y = aX + b is random if X is."""
    found: list[Sym] = []
    count = -1
    while count < len(found):
        count = len(found)
        for fact in facts:
            match fact:
                case Rel("=", Sym() as name, other) if family(name) not in random:
                    if not random.isdisjoint(map(family, _values(other))):
                        random = random | {family(name)}
                        found.append(name)
    return found


def _other_forms(statements: Sequence[Term], facts: list[Term], declared: set[Family]) -> list[Sym]:
    """With X or X_i, X_1 and X̄ are random too."""
    capitals = {core(name) for name, _ in declared if _UPPER_CASE.match(name) and name[0] != "\\"}
    known = declared | {family(fact.name) for fact in facts if isinstance(fact, Define)}
    moments = (part for statement in statements for part in subterms(statement) if is_moment(part))
    inside = {family(s): s for moment in moments for arg in children(moment) for s in _values(arg)}
    return [symbol for key, symbol in inside.items() if core(symbol.name) in capitals and key not in known]


def random_symbols(
    statements: Sequence[Term], integers: Collection[Term], context: Context, known: Collection[Sym] = ()
) -> tuple[list[Sym], list[str]]:
    """The symbols to take as random besides the declared ones, and the conditions that this reading needs.

    `statements` are the claim and then its premises. A page declares only some of what is random.
    """
    if not any(map(has_moment, statements)):
        return [], []
    facts = _bodies(statements[1:])
    words = [(fact.name, fact.args) for fact in facts if isinstance(fact, Property)]
    declared = {family(s) for name, args in words if name == "random" for arg in args for s in _values(arg)}
    independent = [s for name, args in words if "independent" in name for arg in args for s in _values(arg)]
    implied = [symbol for symbol in independent if family(symbol) not in declared]
    if declared and context.premises_are_complete:
        implied += _other_forms(statements, facts, declared)
        return implied + _equated(facts, declared | set(map(family, implied))), []

    parts = [part for statement in statements for part in subterms(statement)]
    arguments = [argument for part in parts if is_moment(part) for argument in children(part)]
    dummies = {var for part in parts for var in bound_by(part)}
    constant = {family(s) for name, args in words if name == "constant" for arg in args for s in _values(arg)}
    constant |= {family(symbol) for symbol in integers if isinstance(symbol, Sym)}
    defined = {family(fact.name) for fact in facts if isinstance(fact, Define)}
    certain = declared | {family(symbol) for symbol in (*implied, *known, *map(_alone, arguments)) if symbol}
    candidates = [
        symbol
        for symbol in _reached(arguments, facts, constant)
        if family(symbol) not in constant | defined and symbol not in dummies
    ]
    outside = {family(symbol) for symbol in _values(statements[0])}
    leading = {
        family(symbol)
        for part in parts
        if isinstance(part, Mul)
        for symbol in map(_alone, part.args[:-1])
        if symbol
    }
    capitals = any(_UPPER_CASE.match(symbol.name) for symbol in candidates)

    def is_coefficient(symbol: Sym) -> bool:
        if family(symbol) in certain:
            return False
        if _PLAIN_LOWER_CASE.fullmatch(symbol.name):
            return capitals or family(symbol) in outside or (family(symbol) in leading and bool(certain))
        return not context.premises_are_complete and family(symbol) in outside

    coefficients = [symbol for symbol in candidates if is_coefficient(symbol)]
    random = [s for s in candidates if s not in coefficients and family(s) not in declared]
    random += _equated(facts, declared | set(map(family, [*implied, *random])))
    coefficients = [symbol for symbol in coefficients if symbol not in random]
    return [*implied, *random], [f"${latex(symbol)}$ is constant" for symbol in coefficients]
