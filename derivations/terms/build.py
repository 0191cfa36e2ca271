"""Constants and short ways to build terms. Nothing is cancelled, so no condition is lost."""

from fractions import Fraction
from functools import lru_cache
from typing import TypeGuard

from derivations.terms.nodes import (
    Add,
    Big,
    Const,
    Fn,
    ForAll,
    Logic,
    Member,
    Mul,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)


@lru_cache(maxsize=4096)
def num(value: int | Fraction) -> Num:
    return Num(Fraction(value))


ZERO, ONE, TWO, MINUS_ONE, HALF = num(0), num(1), num(2), num(-1), num(Fraction(1, 2))
PI, INFINITY, INTEGERS, REALS = Const("pi"), Const("infinity"), Const("integers"), Const("reals")
MINUS_INFINITY = Mul((MINUS_ONE, INFINITY))
EULER = Fn("exp", (ONE,))
TRUE, FALSE = Logic("and", ()), Logic("or", ())
_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def add(*terms: Term) -> Term:
    kept = tuple([term for term in terms if term is not ZERO]) if ZERO in terms else terms
    return Add(kept) if len(kept) > 1 else kept[0] if kept else ZERO


def mul(*terms: Term) -> Term:
    kept = tuple([term for term in terms if term is not ONE]) if ONE in terms else terms
    return Mul(kept) if len(kept) > 1 else kept[0] if kept else ONE


def times(*factors: Term) -> Term:
    """`mul`, but a factor 0 swallows the others, whatever their shapes."""
    return ZERO if ZERO in factors else mul(*factors)


def summands_of(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, Add) else (term,)


def factors_of(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in factors_of(arg)] if isinstance(term, Mul) else [term]


def neg(term: Term) -> Term:
    return _opposite(term) if isinstance(term, Num) else Mul((MINUS_ONE, term))


@lru_cache(maxsize=1024)  # each comparison with 0 asks, and fractions are slow
def _opposite(number: Num) -> Num:
    return num(-number.value)


def sub(left: Term, right: Term) -> Term:
    return add(left, neg(right))


def as_difference(term: Term) -> tuple[Term, Term] | None:
    """The two sides from which `sub` made `term`."""
    match term:
        case Add((left, Mul((sign, right)))) if sign is MINUS_ONE:
            return left, right
    return None


def power(base: Term, exponent: int | Fraction) -> Term:
    return base if exponent == 1 else Pow(base, num(exponent))


def div(top: Term, bottom: Term) -> Term:
    return mul(top, power(bottom, -1))


def divisor_of(factor: Term) -> Term | None:
    """What `factor` divides by, if it is a power -1."""
    return factor.base if isinstance(factor, Pow) and factor.exponent is MINUS_ONE else None


def fn(name: str, *args: Term) -> Fn:
    return Fn(name, args)


def is_fn(term: Term, *names: str) -> TypeGuard[Fn]:
    return isinstance(term, Fn) and term.name in names


def summed(var: Sym, low: Term, high: Term, body: Term, where: Term = TRUE) -> Big:
    return Big("sum", var, Range(low, high), where, body)


def conjuncts(statement: Term) -> list[Term]:
    if isinstance(statement, Logic) and statement.op == "and":
        return [part for arg in statement.args for part in conjuncts(arg)]
    return [statement]


def all_of(*statements: Term) -> Term:
    parts = tuple(part for statement in statements for part in conjuncts(statement))
    return parts[0] if len(parts) == 1 else Logic("and", parts)


def any_of(*statements: Term) -> Term:
    return statements[0] if len(statements) == 1 else Logic("or", statements)


def negation(statement: Term) -> Term:
    match statement:
        case Rel(op, left, right):
            return Rel(_OPPOSITE[op], left, right)
        case Logic("not", (inner,)):
            return inner
        case Logic(op, args):
            return (any_of if op == "and" else all_of)(*map(negation, args))
    return Logic("not", (statement,))


def unquantified(statement: Term) -> Term:
    return unquantified(statement.body) if isinstance(statement, ForAll) else statement


def is_integer(term: Term) -> Member:
    return Member(term, INTEGERS)


def inside(var: Term, domain: Term) -> Term:
    """The statement that `var` lies in `domain`, with a range spelled out as inequalities."""
    if not isinstance(domain, Range):
        return Member(var, domain)
    above = TRUE if domain.low is MINUS_INFINITY else Rel("<=", domain.low, var)
    below = TRUE if domain.high is INFINITY else Rel("<=", var, domain.high)
    return all_of(is_integer(var), above, below)
