"""The conditions under which a term is defined, read from the term as it was written."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any

from derivations.kernel.core.hooks import TrustedHook, kind_of
from derivations.terms.build import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    REALS,
    TRUE,
    ZERO,
    all_of,
    any_of,
    fn,
    inside,
    is_fn,
    is_integer,
    negation,
)
from derivations.terms.nodes import (
    Big,
    Cases,
    Const,
    Fn,
    ForAll,
    Interval,
    Logic,
    Member,
    Mul,
    Num,
    Pow,
    Property,
    Range,
    Rel,
    Sym,
    Table,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, per_term, subterms

GENERIC = "a variable of integration"
"""An integrand needs a value only almost everywhere, so what that implies holds of such variables alone."""
SERIES = Const("series")
"""The domain of the index of an infinite sum. That of a finite sum is `INTEGERS`; guards give the bounds."""


defined_where: TrustedHook[Callable[[Any], Iterable[Term] | None]] = TrustedHook("Domain")
"""By kind: what it takes for a term to have a value, once its parts have one. With no handler, nothing."""

defined_within: TrustedHook[Callable[[Any], Iterable[Term] | None]] = TrustedHook("Domain")
"""By kind: all the conditions of a term that binds a variable, or needs its parts only in some cases."""


def of_scalars(needs: Callable[..., Iterable[Term]]) -> Callable[[Fn], Iterable[Term]]:
    """The domain of a function, from that of its arguments if they are scalars."""

    @wraps(needs)
    def of_call(term: Fn) -> Iterable[Term]:
        return () if shape_of(term.args[0]) else needs(*term.args)

    return of_call


def within(var: Sym, domain: Term) -> Term:
    """A statement that implies that `var` lies in `domain`."""
    match domain:
        case Interval(low, high):
            if any(is_unbounded(a) and a is not b for a, b in ((low, MINUS_INFINITY), (high, INFINITY))):
                return FALSE
            bounds = (Rel("<", a, b) for a, b in ((low, var), (var, high)) if not is_unbounded(a, b))
            return all_of(*bounds, Property(GENERIC, (var,)))
        case Fn("measure", (region,)):
            return all_of(Member(var, region), Property(GENERIC, (var,)))
        case Const():
            return TRUE if domain is REALS else is_integer(var)
    return inside(var, domain)


def domain_of(binder: Big) -> Term:
    """An unknown set is finite under a sum. Under an integral it has a measure."""
    is_measured = binder.op == "integral" and isinstance(binder.domain, Sym)
    return fn("measure", binder.domain) if is_measured else binder.domain


def is_unbounded(*bounds: Term) -> bool:
    return any(part is INFINITY for bound in bounds for part in subterms(bound))


def _provided(guard: Term, statement: Term, *variables: Sym) -> Term:
    if isinstance(statement, ForAll) and not set(variables) & set(statement.vars):
        return ForAll(variables + statement.vars, all_of(guard, statement.where), statement.body)
    return ForAll(variables, guard, statement) if variables or guard is not TRUE else statement


@defined_where(Pow)
def _of_power(term: Pow) -> Iterator[Term]:
    """A negative exponent needs a base that is not 0, and a negative base needs an integer exponent."""
    base, exponent = term.base, term.exponent
    if not isinstance(exponent, Num):
        nonnegative, nonzero = Rel(">=", exponent, ZERO), Rel("!=", base, ZERO)
        yield any_of(nonzero, nonnegative)
        yield any_of(Rel(">=", base, ZERO), is_integer(exponent))
    elif exponent.value.denominator > 1:
        yield Rel(">" if exponent.value < 0 else ">=", base, ZERO)
    elif exponent.value < 0:
        yield Rel("!=", base, ZERO)


def of_binder(term: Big) -> Iterator[Term]:
    if not isinstance(term.domain, Range | Interval) or not is_unbounded(term.domain):
        yield from conditions(term.domain)
    domain = domain_of(term)
    region = within(term.var, domain)
    yield from (_provided(region, condition, term.var) for condition in conditions(term.where))
    yield from (_provided(all_of(region, term.where), part, term.var) for part in conditions(term.body))
    if isinstance(domain, Interval) and not is_unbounded(domain):
        backwards = within(term.var, Interval(domain.high, domain.low))
        yield from (_provided(backwards, part, term.var) for part in conditions(term.body))


def _of_sequence(guards: list[Term], parts: list[Term]) -> Iterator[Term]:
    """Each part needs a value only where the guards before it hold. A condition is said only once."""
    said: set[Term] = set()
    for count, part in enumerate(parts):
        yield from (_provided(all_of(*guards[:count]), own) for own in conditions(part) if own not in said)
        said.update(conditions(part))


def _conditions(term: Term) -> Iterator[Term]:
    match term:
        case Big():
            yield from of_binder(term)
        case Table(row, column, body, (rows, columns)):
            region = all_of(inside(row, Range(ONE, rows)), inside(column, Range(ONE, columns)))
            yield from (_provided(region, condition, row, column) for condition in conditions(body))
        case Cases(branches):
            failed = [negation(test) for _, test in branches]
            yield from _of_sequence(failed, [test for _, test in branches])
            for count, (value, test) in enumerate(branches):
                yield from (_provided(all_of(*failed[:count], test), part) for part in conditions(value))
            if branches[-1][1] is not TRUE:
                yield any_of(*(test for _, test in branches))
        case Logic(op, parts):
            yield from _of_sequence([part if op == "and" else negation(part) for part in parts], list(parts))
        case Mul(factors) if tests := [f.args[0] for f in factors if is_fn(f, "when")]:
            for factor in factors:  # brackets have no order, so any of the others may be the one that is 0
                others = all_of(*(test for test in tests if fn("when", test) is not factor))
                yield from (_provided(others, condition) for condition in conditions(factor))
        case ForAll(variables, where, body):
            yield from (_provided(where, condition, *variables) for condition in conditions(body))
        case _:
            for child in children(term):
                yield from conditions(child)
            yield from defined_where.first(kind_of(term), term) or ()


@per_term
def conditions(term: Term) -> tuple[Term, ...]:
    """Statements that hold wherever `term` is defined, inner ones first."""
    own = defined_within.first(kind_of(term), term)
    found = _conditions(term) if own is None else own
    return tuple(dict.fromkeys(condition for condition in found if not _is_plain(condition)))


def _is_plain(condition: Term) -> bool:
    match condition:
        case Rel("!=" | ">" | ">=", Num(value), right):
            return right is ZERO and value > 0
    return False
