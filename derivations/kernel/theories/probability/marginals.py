"""A joint law is a function of mass 1 that is not negative, and its marginals are its sums."""

from itertools import combinations

from derivations.kernel.core import facts, hypotheses, signs
from derivations.kernel.core.domains import domain_of, within
from derivations.kernel.core.extensions import bounds_of, learns, sign_of
from derivations.kernel.core.polynomials import UNIT, Poly, minus, product_term, single, without
from derivations.kernel.core.record import Proviso, rewrite
from derivations.kernel.core.scope import Quantifier, Scope, lowers
from derivations.kernel.proof.goals import require
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.kernel.theories.probability.independence import follows
from derivations.kernel.theories.sums import totals
from derivations.kernel.theories.sums.steps import reduces_total
from derivations.kernel.theories.sums.totals import Total
from derivations.terms.build import ONE, TRUE, ZERO, add, div, fn, mul
from derivations.terms.fields.probability import Axis, Factorisation, Marginal, marginal
from derivations.terms.nodes import Big, ForAll, Rel, Sym, Term
from derivations.terms.traverse import free_symbols

_POSITIVE = Proviso("the values that are conditioned on have a positive probability", "sign")
_LEIBNIZ = Proviso("the derivative may be taken under the integral, series or expectation", "convergence")


@learns(Factorisation)
def _keep(scope: Scope, at: Quantifier, statement: Factorisation, light: bool) -> bool:
    """It is kept for the normal form of marginals."""
    if at.is_plain:
        scope.statements += (at.fact(statement),)
    return True


def _without(call: Marginal, *axes: Axis) -> Term:
    return marginal(
        call.law, call.parameters, {axis: v for axis, v in call.values.items() if axis not in axes}
    )


@lowers(Marginal)
@rewrite("factorisation")
def _factorised(scope: Scope, call: Marginal) -> Poly | None:
    """p(x, y, z) = p(x, z) p(y, z) / p(z) if x is independent of y given z, and p(z) is not 0."""
    known = [
        f for f in scope.statements if isinstance(f.content, Factorisation) and f.content.law == call.law
    ]
    stated = {(*map(frozenset, fact.content.fields[1:]),) for fact in known}
    for first, second in combinations(call.axes, 2) if known and not any(call.orders) else ():
        given = frozenset(axis.name for axis in call.axes if axis not in (first, second))
        if follows(stated, [first.name], [second.name], given):  # type: ignore[arg-type]
            scope.trail.extend(source for fact in known for source in fact.sources)
            below = _without(call, first, second)
            if not facts.holds(scope, Rel("!=", below, ZERO)):
                scope.trail.append(_POSITIVE)
            return scope.normal(div(mul(_without(call, first), _without(call, second)), below))
    return None


@sign_of(Marginal)
def _sign(scope: Scope, atom: Marginal) -> int:
    """A density is not negative."""
    return signs.ANY if any(atom.orders) else signs.NONNEGATIVE


@bounds_of(Marginal)
def _bounds(scope: Scope, atom: Marginal) -> list[Poly]:
    """A mass is at most its sum over any of its variables, and so at most 1."""
    summed = [axis for axis in atom.axes if axis.op == "sum" and not any(atom.orders)]
    found = [minus(scope.normal(_without(atom, axis)), single(atom)) for axis in summed]
    return found + [minus(UNIT, single(atom))] * (len(summed) == len(atom.axes))


def _runs_through(call: Marginal, var: Sym, domain: Term) -> Axis | None:
    """The variable of which `var` is the value and takes all values, if it stands nowhere else."""
    own = [axis for axis, value in call.values.items() if value is var]
    if len(own) != 1 or sum(var in free_symbols(arg) for arg in call.args) != 1:
        return None
    return (
        own[0] if domain is (own[0].domain if own[0].op == "sum" else fn("measure", own[0].domain)) else None
    )


def _of_derivative(scope: Scope, call: Marginal, axis: Axis) -> Term | None:
    place = len(call.parameters) + call.axes.index(axis)
    if call.orders[place]:
        return None
    scope.trail.append(_LEIBNIZ)
    rest = _without(call, axis)
    return (
        ZERO
        if rest is ONE
        else rest.but(orders=call.orders[:place] + call.orders[place + 1 :], shape=call.shape)
    )


def _summed_out(scope: Scope, piece: Total, var: Sym, domain: Term) -> Term | None:
    """The sum of the summand over `var` alone."""
    own = [(atom, exponent) for atom, exponent in piece.summand if var in free_symbols(atom)]
    calls = [atom for atom, _ in own if isinstance(atom, Marginal)]
    axes = {_runs_through(call, var, domain) for call in calls}
    if len(calls) < len(own) or len(axes) != 1 or not (axis := axes.pop()):
        return None
    rest = product_term(without(piece.summand, *calls))
    if any(call.orders for call in calls):
        slope = _of_derivative(scope, calls[0], axis) if own == [(calls[0], 1)] else None
        return slope and mul(rest, slope)
    if len(own) == 1:
        return mul(rest, _without(calls[0], axis)) if own[0][1] == 1 else None
    # Factors that an independence has split are put together again.
    whole = marginal(
        calls[0].law, calls[0].parameters, {a: v for call in calls for a, v in call.values.items()}
    )
    inner = hypotheses.under(scope, piece.binders, piece.guards)
    split = inner.normal(whole)
    if len(split) != 1 or not isinstance(whole, Marginal):
        return None
    ((monomial, factor),) = split.items()
    fixed = product_term(without(monomial, *calls))
    if factor != 1 or {f for f in monomial if var in free_symbols(f[0])} != set(own):
        return None
    if not facts.holds(inner, Rel("!=", fixed, ZERO)):
        scope.trail.append(_POSITIVE)
    return mul(rest, div(_without(whole, axis), fixed))


@reduces_total(rank=450)
@rewrite("marginal")
def _marginalised(scope: Scope, piece: Total) -> Poly | None:
    """Over all values of x, p(x, y) adds up to p(y), and p(x) to 1. So do their other derivatives."""
    if not any(isinstance(atom, Marginal) for atom, _ in piece.summand):
        return None
    for var, domain in piece.binders:
        if not any(var in free_symbols(guard) for guard in piece.guards):
            if (body := _summed_out(scope, piece, var, domain)) is not None:
                others = tuple(binder for binder in piece.binders if binder[0] is not var)
                return totals.total(scope, others, piece.guards, body)
    return None


def over(pattern: Term, body: Term) -> Term:
    """`body` under the sums and integrals of `pattern`, whose own body is 1."""
    return pattern.but(body=over(pattern.body, body)) if isinstance(pattern, Big) else body


@trusted_lemma("Gibbs' inequality")
def _gibbs(pattern: Term, weight: Term, ratio: Term) -> Statement:
    """Σ q log r ≥ -log Σ q / r, if the weights q are not negative and add up to 1. Likewise for integrals."""
    positive: Term = Rel(">=", weight, ZERO)
    inner = pattern
    while isinstance(inner, Big):
        require(
            inner.op in ("sum", "integral") and isinstance(inner.domain, Sym) and inner.where is TRUE,
            "no measure",
        )
        positive, inner = ForAll((inner.var,), within(inner.var, domain_of(inner)), positive), inner.body
    needed: list[Term] = [Rel("=", over(pattern, weight), ONE), positive]
    gap = add(fn("log", over(pattern, div(weight, ratio))), over(pattern, mul(weight, fn("log", ratio))))
    return needed, ">=", gap
