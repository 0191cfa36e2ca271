"""Which letters are random, where the premises do not say it of each."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeGuard, TypeVar, cast

from derivations.read.context import Context
from derivations.read.tex.syntax import core
from derivations.terms.build import conjuncts, is_fn
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import Conditional, Information, condition_of, is_event, is_moment
from derivations.terms.nodes import (
    Big,
    Call,
    Define,
    Entry,
    Expect,
    ForAll,
    Mul,
    Pow,
    Property,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.traverse import Family, bound_by, children, families, family, per_term, subterms

_PLAIN_LOWER_CASE = re.compile(r"([a-z]|\\(?!math|bold|hat|bar|tilde|vec)[a-z]+)(_.*)?")
_UPPER_CASE = re.compile(r"(\\[a-z]+\{)*[A-Z](\}|_|$)")
_VARIABLE = re.compile(r"[A-Zxyz]|\\(var)?epsilon|\\xi")
_TIMES = {*"tsknml", r"\tau", r"\kappa", r"\omega"}
_FIXED_FUNCTIONS = {
    *"fghpqFGHPL",
    r"\mu",
    r"\sigma",
    r"\phi",
    r"\varphi",
    r"\psi",
    r"\Phi",
    r"\delta",
    r"\ell",
}
_Name = TypeVar("_Name", bound=Sym | Call)


@per_term
def has_moment(term: Term) -> bool:
    return is_moment(term) or any(map(has_moment, children(term)))


def outside_moments(term: Term) -> Iterator[Sym]:
    """The symbols outside every expectation, other than indices, bounds and dummies."""
    match term:
        case Sym():
            yield term
        case Entry(matrix):
            yield from outside_moments(matrix)
        case Big(_, var, _, _, body):
            yield from (symbol for symbol in outside_moments(body) if symbol is not var)
        case _ if not is_moment(term):
            for child in children(term):
                yield from (symbol for symbol in outside_moments(child) if symbol not in bound_by(term))


def _averaged(moment: Term) -> tuple[Term, ...]:
    if isinstance(moment, Information):
        return (
            *(member for group in (*moment.groups, moment.given) for member in group.members),
            moment.event,
        )
    return (moment.variable,) if isinstance(moment, Distributed) else children(moment)


def _alone(term: Term) -> Sym | None:
    """The symbol, if an expectation of `term` is a moment of one symbol."""
    while isinstance(term, Pow | Entry):
        if isinstance(term, Pow) and any(_UPPER_CASE.match(name) for name, _ in families(term.exponent)):
            return None  # E[s^X] is no moment of s.
        term = children(term)[0]
    return term if isinstance(term, Sym) else None


def _uncertain(event: Term, declared: set[Family]) -> Iterator[Sym]:
    """The capitals, or else the first letter, of each comparison that would be sure or impossible."""
    tests = filter(None, map(condition_of, subterms(event))) if is_event(event) else ()
    for part in (part for test in tests for part in subterms(test) if isinstance(part, Rel)):
        if declared.isdisjoint(families(part)):
            symbols = [*outside_moments(part)]
            yield from [symbol for symbol in symbols if _UPPER_CASE.match(symbol.name)] or symbols[:1]


def _bodies(statements: Sequence[Term]) -> list[Term]:
    bodies = (statement.body if isinstance(statement, ForAll) else statement for statement in statements)
    return [part for body in bodies for part in conjuncts(body)]


def _reached(arguments: list[Term], facts: list[Term], constant: set[Family]) -> list[Sym]:
    """The symbols of the arguments, and those that definitions and equations tie to them."""
    found = {family(symbol): symbol for argument in arguments for symbol in outside_moments(argument)}
    called = {family(part) for term in arguments for part in subterms(term) if isinstance(part, Call)}
    count = -1
    while count < len(found):
        count = len(found)
        for fact in facts:
            match fact:
                case Define(name) if family(name) in found or family(name) in called:
                    found |= {family(symbol): symbol for symbol in outside_moments(fact)}
                case Rel("=", Sym() as name, other) | Rel("=", other, Sym() as name) if (
                    family(name) in found and family(name) not in constant
                ):
                    found |= {family(symbol): symbol for symbol in outside_moments(other)}
    return list(found.values())


def _equated(facts: list[Term], random: set[Family]) -> list[Sym]:
    """The Y of Y = aX + b is random if X is, and so is that of X + Y = 1."""
    found: list[Sym] = []
    count = -1
    while count < len(found):
        count = len(found)
        for fact in (fact for fact in facts if isinstance(fact, Rel) and fact.op == "="):
            symbols = list(outside_moments(fact))
            others = [symbol for symbol in symbols if family(symbol) not in random]
            tied = [side for side in (fact.left, fact.right) if side in others][:1]
            if not tied and len(random.intersection(map(family, symbols))) == 1:
                tied = [symbol for symbol in others if _UPPER_CASE.match(symbol.name)]
            for symbol in tied if len(others) < len(symbols) else ():
                random = random | {family(symbol)}
                found.append(cast(Sym, symbol))
    return found


def statistics(statements: Sequence[Term], random: Sequence[Sym]) -> list[Sym]:
    """The names that are defined from random letters, or from a sample X_i as an estimate is."""
    names, found = {symbol.name for symbol in random}, []
    for statement in _bodies(statements):
        match statement:
            case Rel("=", Sym() as name, value) | Define(Sym() as name, value):
                parts = list(outside_moments(value))
                has_sample = any(part.indices and _UPPER_CASE.match(part.name) for part in parts)
                if any(part.name in names for part in parts) or (has_sample and name.parts.accents):
                    names.add(name.name)
                    found.append(name)
    return found


def _other_forms(inside: list[Sym], facts: list[Term], declared: set[Family]) -> list[Sym]:
    """With X or X_i, X_1 and X̄ are random too. So is the mean of the x_i."""
    capitals = {core(name) for name, _ in declared if _UPPER_CASE.match(name) and name[0] != "\\"}
    means = {rf"\bar{{{name}}}" for name, places in declared if places}
    known = declared | {family(fact.name) for fact in facts if isinstance(fact, Define)}
    forms = (symbol for symbol in inside if core(symbol.name) in capitals or symbol.name in means)
    return [symbol for symbol in forms if family(symbol) not in known]


def _is_process(term: Term) -> TypeGuard[Call]:
    """X(t), x[k] or Y(1): a random variable for each time or treatment."""
    if type(term) is not Call or term.is_implicit or term.orders:
        return False
    is_usual = term.parts.letter in _FIXED_FUNCTIONS or term.parts.is_word or term.name.startswith(r"\mathbb")
    return not is_usual and all(name in _TIMES for arg in term.args for name, _ in families(arg))


def _is_estimate(term: Term) -> TypeGuard[Call]:
    return isinstance(term, Call) and "hat" in term.parts.accents


def _averaged_over(moment: Term) -> set[str]:
    """The X of E_X[X + Y]. The θ of E_θ is a parameter."""
    named = set(moment.law.name.split(",")) if isinstance(moment, Expect) and moment.law else set()
    present = {symbol.name for symbol in outside_moments(children(moment)[0])}
    return named if named <= present and all(_VARIABLE.fullmatch(name) for name in named) else set()


@dataclass(frozen=True)
class Chance:
    """What a text shows of its letters, beyond the premises of one claim."""

    is_listed: bool = True
    """Whether the premises that call something random list all that is."""
    random: Collection[Sym] = ()
    parameters: Collection[str] = ()
    """The letters of a law's parameters, and those that are declared real."""


class _Roles:
    """The letters of the moments of a claim, and what is known of each."""

    def __init__(self, statements: Sequence[Term], chance: Chance) -> None:
        self.facts = _bodies(statements[1:])
        self.parts = [part for statement in statements for part in subterms(statement)]
        self.moments = list(filter(is_moment, self.parts))
        self.arguments = [argument for moment in self.moments for argument in _averaged(moment)]
        said = [fact for fact in self.facts if isinstance(fact, Property)]
        self.declared, self.constant = (
            {family(s) for fact in said if fact.name == name for arg in fact.args for s in _named(arg)}
            for name in ("random", "constant")
        )
        self.defined = {family(fact.name) for fact in self.facts if isinstance(fact, Define)}
        self.settled = self.declared | self.constant | self.defined
        self.settled |= {family(var) for part in self.parts for var in bound_by(part)}
        independent = (s for fact in said if fact.is_independence for arg in fact.args for s in _named(arg))
        self.implied: list[Sym | Call] = [s for s in independent if family(s) not in self.declared]
        # Cov(X, c) is no moment of c alone.
        alone = [(_alone(arg), not is_fn(m, "Cov")) for m in self.moments for arg in _averaged(m)]
        self.own = [s for s, is_own in alone if s and (is_own or _UPPER_CASE.match(s.name))]
        self.own += (symbol for event in self.arguments for symbol in _uncertain(event, self.declared))
        self.certain = self.declared | {family(s) for s in (*self.implied, *chance.random)}
        self.certain |= {family(symbol) for symbol, _ in alone if symbol}

    def unsettled(self, names: Iterable[_Name]) -> list[_Name]:
        return [name for name in dict.fromkeys(names) if family(name) not in self.settled]

    def calls(self, random: set[Family]) -> list[Call]:
        """The calls that are random by themselves: processes, estimates, and all of a variance of calls."""
        found: list[Call] = []
        for moment in self.moments:
            calls = [part for arg in children(moment) for part in subterms(arg) if type(part) is Call]
            is_idle = not isinstance(moment, Expect) and families(moment).isdisjoint(random | self.defined)
            found += [call for call in calls if is_idle or _is_process(call) or _is_estimate(call)]
        return self.unsettled(call for call in found if not call.is_implicit)

    def closed(self, random: list[Sym | Call]) -> list[Sym | Call]:
        """`random`, with all that it makes random."""
        known = self.declared | set(map(family, random))
        inside = [symbol for argument in self.arguments for symbol in outside_moments(argument)]
        random = [*random, *self.unsettled(_other_forms(inside, self.facts, self.declared))]
        random += self.calls(known | set(map(family, random)))
        random += _equated(self.facts, known | set(map(family, random)))
        return [name for name in dict.fromkeys(random) if family(name) not in self.constant]


def _is_variance(moment: Term) -> bool:
    return is_fn(moment, "Var") or (isinstance(moment, Conditional) and moment.kind == "Var")


def _named(term: Term) -> Iterator[Sym | Call]:
    return iter([term]) if _is_process(term) else outside_moments(term)


def random_symbols(
    statements: Sequence[Term], integers: Collection[Term], context: Context, chance: Chance
) -> tuple[list[Sym | Call], list[str]]:
    """The symbols to take as random besides the declared ones, and the conditions that this reading needs.

    `statements` are the claim and then its premises.
    """
    if not any(map(has_moment, statements)):
        return [], []
    roles = _Roles(statements, chance)
    if roles.declared and chance.is_listed:
        return roles.closed([*roles.implied, *roles.unsettled(roles.own)]), []

    counters = {family(symbol) for symbol in integers if isinstance(symbol, Sym)}
    counters -= {family(symbol) for symbol in roles.own if _UPPER_CASE.match(symbol.name)}
    counters |= {
        key for part in roles.parts if _is_process(part) for arg in part.args for key in families(arg)
    }
    candidates = roles.unsettled(_reached(roles.arguments, roles.facts, roles.constant | counters))
    candidates = [symbol for symbol in candidates if family(symbol) not in counters]
    # The θ of a bias that is defined as E[θ̂] - θ stands outside the moments just as if it were written out.
    named = families(statements[0]).difference(*map(families, roles.arguments))
    spelt = (f.value for f in roles.facts if isinstance(f, Define) and family(f.name) in named)
    written = (statements[0], *filter(has_moment, spelt))
    outside = {family(symbol) for term in written for symbol in outside_moments(term)}
    products = (part for part in roles.parts if isinstance(part, Mul))
    leading = {family(symbol) for part in products for symbol in map(_alone, part.args[:-1]) if symbol}
    capitals = any(_UPPER_CASE.match(name) for name, _ in (*map(family, candidates), *roles.declared))
    averaged = [_averaged_over(moment) for moment in roles.moments]

    laws = (moment.law for moment in roles.moments if isinstance(moment, Distributed))
    parameters = {*chance.parameters, *(name for law in laws for name, _ in families(law))}

    def is_coefficient(symbol: Sym) -> bool:
        if family(symbol) in roles.certain:
            return False
        if all(averaged) and not any(symbol.name in names for names in averaged):
            return True
        if symbol.name in parameters and context.premises_are_complete:
            return True
        if _PLAIN_LOWER_CASE.fullmatch(symbol.name):
            return (
                capitals or family(symbol) in outside or (family(symbol) in leading and bool(roles.certain))
            )
        return not context.premises_are_complete and family(symbol) in outside

    coefficients = list(filter(is_coefficient, candidates))
    # No condition may make a variance 0 by taking all of its letters as constant.
    for moment in filter(_is_variance, roles.moments):
        inside = [symbol for arg in children(moment) for symbol in outside_moments(arg)]
        if set(inside) <= set(coefficients) and not any(map(_is_process, subterms(moment))):
            coefficients = [symbol for symbol in coefficients if symbol not in inside]
    # Nor a covariance with Σ a_j w_j, whose w is then a sample.
    for argument in (arg for moment in roles.moments if is_fn(moment, "Cov") for arg in children(moment)):
        inside = [symbol for symbol in outside_moments(argument) if family(symbol) not in counters]
        if {*map(family, inside)} <= {*map(family, coefficients)}:
            samples = {family(symbol) for symbol in inside if symbol.indices} - leading
            coefficients = [symbol for symbol in coefficients if family(symbol) not in samples]
    random = roles.closed([*roles.implied, *(s for s in candidates if s not in coefficients)])
    assumed = (symbol for symbol in coefficients if symbol not in random and symbol.name not in parameters)
    return random, [f"${latex(symbol)}$ is constant" for symbol in assumed]
