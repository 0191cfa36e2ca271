"""Which terms are random. An expectation binds them, so substitution must not put one under it."""

from collections.abc import Iterable, Mapping

from derivations.errors import UnsupportedError
from derivations.terms.fields.probability import Conditional, Information, is_moment
from derivations.terms.nodes import (
    Big,
    Call,
    Entry,
    Expect,
    Fn,
    ForAll,
    Limit,
    Logic,
    Measure,
    Property,
    Sym,
    Term,
)
from derivations.terms.traverse import Family, children, families, family, free_symbols, substitute, subterms


def _named(term: Term) -> frozenset[Family]:
    if isinstance(term, Sym | Call):
        return frozenset((family(term),))
    parts = (term.matrix,) if isinstance(term, Entry) else children(term)
    return frozenset[Family]().union(*map(_named, parts)) & families(term)


def random_families(statements: Iterable[Term]) -> frozenset[Family]:
    """All that the statements may call random, whatever their quantifiers. To include more is sound."""
    found = frozenset[Family]()
    for statement in statements:
        if isinstance(statement, ForAll | Logic):
            found |= random_families(children(statement))
        elif isinstance(statement, Property) and statement.makes_random:
            found = found.union(*map(_named, statement.args))
    return found


def variables(random: frozenset[Family], term: Term, law: Measure | None = None) -> list[Term]:
    """The random variables that `term` depends on. An expectation under the same law depends on none."""
    if families(term).isdisjoint(random) or (isinstance(term, Expect) and term.law is law):
        return []
    if isinstance(term, Information):
        return []
    if isinstance(term, Conditional) and term.law is law:
        return variables(random, Fn("", term.given), law)
    named = term.matrix if isinstance(term, Entry) else term
    own = [term] if isinstance(named, Sym | Call) and family(named) in random else []
    parts = children(named if own else term)
    return list(dict.fromkeys([*own, *(found for part in parts for found in variables(random, part, law))]))


def applied(random: frozenset[Family], term: Term, values: Mapping[Sym, Term]) -> Term:
    """`substitute`, unless an expectation would capture a random value that replaces a constant."""
    risky = {
        var
        for var, value in values.items()
        if random and family(var) not in random and variables(random, value)
    }
    _refuse_capture(term, risky)
    return substitute(term, values)


def _refuse_capture(term: Term, risky: set[Sym]) -> None:
    for part in subterms(term) if risky else ():
        if is_moment(part) and not risky.isdisjoint(free_symbols(part)):
            raise UnsupportedError("an expectation holds a variable that takes a random value")


def check_binders(random: frozenset[Family], term: Term) -> None:
    """A variable that runs to a random bound takes its value, so it must not stand under an expectation."""
    for part in subterms(term) if random else ():
        if isinstance(part, Big | Limit):
            if variables(random, part.point if isinstance(part, Limit) else part.domain):
                _refuse_capture(part.body, {part.var})
