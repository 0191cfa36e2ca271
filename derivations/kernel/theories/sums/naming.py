"""One name for the bound variables of equal atoms. Any renaming is sound."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations, product
from typing import TYPE_CHECKING

from flint import fmpq

from derivations.kernel.core import arithmetic, brackets, facts, hypotheses
from derivations.kernel.core.dummies import lasting_dummy
from derivations.kernel.core.polynomials import Poly, content, plus, product_term, scaled, term_of, without
from derivations.kernel.core.scope import Binders, Scope, lowers
from derivations.kernel.theories.sums import totals
from derivations.terms.build import TRUE, ZERO, all_of, mul, neg
from derivations.terms.nodes import Big, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import (
    bound_by,
    children,
    families,
    free_symbols,
    map_scopes,
    per_term,
    sort_key,
    substitute,
)

if TYPE_CHECKING:
    from derivations.kernel.theories.sums.totals import Total

_MOST_ORDERS = 120


@per_term
def _height(term: Term) -> int:
    return max(map(_height, children(term)), default=0) + len(bound_by(term))


def _closed(variables: list[Sym], *parts: Term) -> dict[Sym, Sym]:
    """Names that differ from every name that is bound within `parts`, whatever surrounds them."""
    start = max(map(_height, parts))
    return {var: lasting_dummy(start + place, var.shape) for place, var in enumerate(variables)}


def closed(term: Term) -> Term:
    """A binder with its own variables given their lasting names."""
    names = _closed(list(bound_by(term)), *children(term))
    return map_scopes(term, lambda outside: outside, lambda inside: substitute(inside, names))


def _colour(piece: Total, var: Sym, domain: Term) -> tuple[object, ...]:
    """What no renaming of the dummies changes about `var`."""
    own = {(dummy.name, 0) for dummy in piece.vars}
    factors = [(sorted(families(atom) - own), e) for atom, e in piece.summand if var in free_symbols(atom)]
    guards = [
        (int(side.get(((var, 1),), 0)), sorted(families(guard) - own))
        for guard in piece.guards
        if var in free_symbols(guard) and (side := brackets.side_of(guard))
        if not isinstance(guard, Rel) or guard.op == ">="
    ]
    return sort_key(domain), sorted(guards), sorted(factors)


def orders(piece: Total) -> Iterator[list[Sym]]:
    """The orders of the dummies in which their colours ascend."""
    colours = {var: _colour(piece, var, domain) for var, domain in piece.binders}
    ranked = sorted(colours, key=colours.__getitem__)
    classes = [[v for v in ranked if colours[v] == colours[first]] for first in ranked]
    distinct = [members for first, members in zip(ranked, classes, strict=True) if members[0] is first]
    for choice in islice(product(*(islice(permutations(c), _MOST_ORDERS) for c in distinct)), _MOST_ORDERS):
        yield [var for members in choice for var in members]


def named(scope: Scope, piece: Total) -> Poly:
    """The atom for a total: the least of its spellings. One that is its own negative is 0."""
    domains, names = dict(piece.binders), sorted(piece.vars, key=sort_key)
    spellings: dict[Term, Poly] = {}
    for order in orders(piece) if len(names) > 1 else [names]:
        slots = [Sym(name.name, (), var.shape) for name, var in zip(names, order, strict=True)]
        binders = tuple((slot, domains[var]) for slot, var in zip(slots, order, strict=True))
        guards, summand = piece.guards, {piece.summand: fmpq(1)}
        if order != slots:
            change: dict[Sym, Term] = dict(zip(order, slots, strict=True))
            bare = hypotheses.under(scope, binders, ())
            guards = tuple(
                sorted((brackets.tidied(bare, substitute(g, change)) for g in guards), key=sort_key)
            )
            summand = hypotheses.under(scope, binders, guards).normal(substitute(piece.body, change))
        if len(summand) == 1:
            ((monomial, factor),) = summand.items()
            atom = _atom(binders, guards, product_term(monomial))
            if spellings.setdefault(atom, {(): factor}) != {(): factor}:
                return {}
    if not spellings:
        return arithmetic.atom(scope, _atom(piece.binders, piece.guards, piece.body))
    least = min(spellings, key=sort_key)
    return scaled(arithmetic.atom(scope, least), spellings[least][()])


def _atom(binders: Binders, guards: tuple[Term, ...], body: Term) -> Term:
    names = _closed([var for var, _ in binders], body, *guards)
    renamed = tuple((names[var], domain) for var, domain in binders)
    return nested(renamed, substitute(all_of(*guards), names), substitute(body, names))


def nested(binders: Binders, where: Term, body: Term) -> Term:
    """A total as a term: a `total` for its first binder, around a `joint` for each of the others."""
    for place, (var, domain) in reversed(list(enumerate(binders))):
        body, where = Big("joint" if place else "total", var, domain, where, body), TRUE
    return body


def opaque(scope: Scope, term: Big) -> Poly:
    """A big operator that no rule takes apart is known by its domain and its body."""
    var = scope.fresh_like(term.var)
    domain = (
        Range(*(totals.bound(scope, end) for end in children(term.domain)))
        if isinstance(term.domain, Range)
        else term.domain
    )
    inner = hypotheses.over(scope, var, domain)
    where, body = (substitute(part, {term.var: var}) for part in (term.where, term.body))
    value = inner.normal(body)
    if term.op == "min":
        return scope.normal(neg(Big("max", var, domain, where, neg(body))))
    if term.op == "max" and not shape_of(term):  # what does not vary is added afterwards
        fixed = {m: c for m, c in value.items() if var not in free_symbols(product_term(m))}
        varying = {m: c for m, c in value.items() if m not in fixed}
        scale = abs(content(varying)) if varying else fmpq(1)
        if fixed or scale != 1:
            rest = Big("max", var, domain, where, term_of(scaled(varying, 1 / scale))) if varying else ZERO
            return plus(fixed, scaled(scope.normal(rest), scale))
        for atom, exponent in next(iter(varying), ()):  # and a factor that is not negative multiplies it
            if isinstance(atom, Sym) and var not in free_symbols(atom) and exponent == 1:
                if all((atom, 1) in monomial for monomial in varying):
                    if facts.holds(scope, Rel(">=", atom, ZERO)):
                        other = term_of({without(monomial, atom): c for monomial, c in varying.items()})
                        return scope.normal(mul(atom, Big("max", var, domain, where, other)))
                    scope.doubt(Rel(">=", atom, ZERO), customary=True)
    spelled = Big(term.op, var, domain, brackets.tidied(inner, where), arithmetic.canonical(inner, value))
    return arithmetic.atom(scope, closed(spelled))


lowers((Big, "max"), (Big, "min"))(opaque)
