"""Asking a scope whether a statement holds."""

from derivations.kernel.core import arithmetic, brackets, hypotheses, matching, signs
from derivations.kernel.core.domains import conditions, is_unbounded
from derivations.kernel.core.extensions import decides, integer_valued
from derivations.kernel.core.hooks import kind_of
from derivations.kernel.core.polynomials import (
    Monomial,
    Poly,
    lone_atom,
    matrix_shape,
    term_of,
)
from derivations.kernel.core.scope import Binders, Scope, remembered
from derivations.terms.build import INFINITY, INTEGERS, MINUS_INFINITY, REALS, any_of, negation, sub
from derivations.terms.nodes import Big, Finite, Fn, ForAll, Interval, Logic, Member, Pow, Rel, Term

_COMPOUND = (Fn, Pow, Big)


@remembered
def holds(scope: Scope, statement: Term) -> bool:
    """True only if `statement`, which must be defined, follows from what the scope knows."""
    if (answer := decides.first(kind_of(statement), scope, statement)) is not None:
        return answer
    match statement:
        case Logic("and", parts):
            return all(holds(scope, part) for part in parts)
        case Logic("or", parts):
            return any(holds(scope, part) for part in parts) or _covers(scope, parts)
        case Rel(op, left, right):
            difference = scope.normal(sub(left, right))
            if op == "=" and arithmetic.is_zero(scope, difference):
                return True
            return not matrix_shape(difference) and signs.has(scope, difference, signs.SIGNS[op])
        case Member(element, Finite(items)):
            return is_listed(scope, statement) or holds(scope, any_of(*(Rel("=", element, i) for i in items)))
        case Member(element, domain) if domain in (INTEGERS, REALS):
            return domain is REALS or is_integer(scope, scope.normal(element))
        case ForAll():
            inner, _, body = hypotheses.entered(scope, statement)
            return inner.absurd is not None or holds(inner, body)
    return is_listed(scope, statement)


def _covers(scope: Scope, parts: tuple[Term, ...]) -> bool:
    comparisons = all(isinstance(part, Rel) for part in parts)
    return comparisons and brackets.impossible(
        scope, tuple(brackets.tidied(scope, negation(p)) for p in parts)
    )


def is_listed(scope: Scope, statement: Term) -> bool:
    """Whether a membership or a property is an instance of a hypothesis."""
    if not scope.statements:
        return False
    target = (hypotheses.tidied(scope, statement),)
    return any(
        matching.instance(scope, fact, (fact.content,), target) is not None for fact in scope.statements
    )


def is_defined(scope: Scope, term: Term) -> bool:
    """Whether `term` certainly has a value. Inner conditions come first, so each is defined when asked."""
    for condition in conditions(term):
        if not holds(scope, condition):
            scope.doubt(condition)
            return False
    return True


def is_defined_under(scope: Scope, binders: Binders, guards: tuple[Term, ...], term: Term) -> bool:
    return not conditions(term) or is_defined(hypotheses.under(scope, binders, guards), term)


def is_integer(scope: Scope, poly: Poly) -> bool:
    if all(c.q == 1 and is_integral(scope, monomial) for monomial, c in poly.items()):
        return True
    return lone_atom(poly) is None and _is_declared_integer(scope, term_of(poly))


def is_integral(scope: Scope, monomial: Monomial) -> bool:
    for atom, exponent in monomial:  # a hot path
        if type(exponent) is not int or exponent < 0 or not _is_integer_atom(scope, atom):
            return False
    return True


def _is_declared_integer(scope: Scope, term: Term) -> bool:
    if term in scope.integers:
        scope.trail.extend(scope.integers[term])
        return True
    for fact in scope.statements:
        if fact.vars and isinstance(fact.content, Member) and fact.content.set is INTEGERS:
            if matching.instance(scope, fact, (fact.content.element,), (term,)) is not None:
                return True
    return False


def _is_integer_atom(scope: Scope, atom: Term) -> bool:
    if _is_declared_integer(scope, atom):
        return True
    kind: type = type(atom)
    return bool(isinstance(atom, _COMPOUND) or integer_valued.of(kind)) and _is_whole(scope, atom)


@remembered
def _is_whole(scope: Scope, atom: Term) -> bool:
    return bool(integer_valued.first(kind_of(atom), scope, atom))


def is_forward(scope: Scope, path: Interval) -> bool:
    if is_unbounded(path):
        return path.low is MINUS_INFINITY or path.high is INFINITY
    return holds(scope, Rel("<=", path.low, path.high))
