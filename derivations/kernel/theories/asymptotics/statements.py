"""A relation between classes is no equation between numbers, so it is kept as one opaque term."""

from collections.abc import Callable

from derivations.errors import UnsupportedError
from derivations.kernel.core.domains import conditions, defined_within
from derivations.kernel.core.elaboration import Elaborator, restates
from derivations.kernel.core.extensions import written_as
from derivations.kernel.core.polynomials import Poly, single
from derivations.kernel.core.scope import Scope, lowers
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, TRUE, ZERO, all_of, conjuncts, neg
from derivations.terms.fields.asymptotics import Growth, Tends, has_growth
from derivations.terms.nodes import Cases, Limit, Rel, Sym, Term
from derivations.terms.registry import binds
from derivations.terms.traverse import free_symbols, fresh, map_children, substitute, subterms


class Failure(Term):
    """0 if the relation holds near the limit, and else 1."""

    relation: Rel
    limit: Tends


@binds(Failure)
def _variable(term: Failure) -> tuple[Sym, ...]:
    return (term.limit.fields[0],)


def with_members(term: Term, member: Callable[[Growth], Term]) -> Term:
    """`term` with a function in place of each class."""
    if not has_growth(term):
        return term
    term = map_children(term, lambda child: with_members(child, member))
    return member(term) if isinstance(term, Growth) else term


def _as_growth(statement: Term) -> Term:
    """A limit is ∞ if its body is ω(1)."""
    match statement:
        case Rel("=", Limit(var, point, side, body), end) if end in (INFINITY, MINUS_INFINITY):
            own = fresh(var, free_symbols(statement) | free_symbols(body) | {var})
            size = ONE if end is INFINITY else neg(ONE)
            return Rel("=", substitute(body, {var: own}), Growth("omega", size, Tends(own, point, side)))
    return statement


@restates()
def _opaque(elaborator: Elaborator, statement: Term, is_claim: bool) -> Term | None:
    """A relation with classes becomes a term that only the rule `expansion` looks into.

    A premise in which they stand in any other way is not used, and no definition may hold one.
    """
    parts = [_as_growth(part) if is_claim else part for part in conjuncts(statement)]
    if not any(map(has_growth, parts)):
        return None
    if any(map(has_growth, elaborator.table.values())):
        raise UnsupportedError("a class of functions is used as a definition")
    return all_of(*(_kept(part) if has_growth(part) else part for part in parts))


def _kept(relation: Term) -> Term:
    limits = {part.limit for part in subterms(relation) if isinstance(part, Growth)}
    if not isinstance(relation, Rel) or len(limits) != 1 or not isinstance(next(iter(limits)).var, Sym):
        raise UnsupportedError("classes of functions are compared only in one relation, at one limit")
    return Rel("=", Failure(relation, *limits), ZERO)


@lowers(Failure)
def _failure(scope: Scope, term: Failure) -> Poly:
    return single(term)


@defined_within(Failure)
def _domain(term: Failure) -> list[Term]:
    """The sides have values near the limit, which says something only of their constants."""
    return [needed for needed in conditions(term.relation) if term.limit.var not in free_symbols(needed)]


@written_as(Failure)
def _written(term: Failure) -> Term:
    """It shows as a case distinction."""
    return Cases(((ZERO, term.relation), (ONE, TRUE)))
