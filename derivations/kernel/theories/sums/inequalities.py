"""Lemmas on sums, expectations and maxima.

`over` is a finite sum, a total or an expectation. It lends its range, and the other arguments may use its
dummy.
"""

from derivations.errors import IllegalRuleError
from derivations.kernel.core.domains import is_unbounded, within
from derivations.kernel.proof.goals import require
from derivations.kernel.proof.lemmas import Statement, trusted_lemma
from derivations.kernel.theories.sums import totals
from derivations.kernel.theories.sums.comparison import with_body
from derivations.terms.build import INFINITY, ONE, TRUE, ZERO, all_of, div, fn, mul, power, sub
from derivations.terms.nodes import Big, ForAll, Interval, Range, Rel, Term
from derivations.terms.traverse import free_symbols, substitute


def everywhere(over: Term, statement: Term) -> Term:
    if not isinstance(over, Big):
        return statement
    inner = everywhere(over.body, statement) if totals.is_joint(over.body) else statement
    return ForAll((over.var,), all_of(within(over.var, over.domain), over.where), inner)


def weighs(over: Term, weight: Term) -> list[Term]:
    """The conditions under which the range, with these weights, is a positive measure."""
    needed = [everywhere(over, Rel(">=", weight, ZERO))]
    while isinstance(over, Big):
        if isinstance(over.domain, Interval) and not is_unbounded(over.domain):
            needed.append(Rel("<=", over.domain.low, over.domain.high))
        over = over.body if totals.is_joint(over.body) else TRUE
    return needed


@trusted_lemma("Cauchy-Schwarz")
def _cauchy_schwarz(over: Term, w: Term, f: Term, g: Term) -> Statement:
    """(Σ w f g)² ≤ Σ w f² · Σ w g², if w ≥ 0."""
    ff, gg, fg = (with_body(over, mul(w, a, b)) for a, b in ((f, f), (g, g), (f, g)))
    return weighs(over, w), ">=", sub(mul(ff, gg), power(fg, 2))


@trusted_lemma("Jensen for log")
def _jensen_log(over: Term, w: Term, x: Term) -> Statement:
    """Σ w log x ≤ W log(Σ w x / W) for W = Σ w, if w ≥ 0, W > 0 and x > 0."""
    mass = with_body(over, w)
    needed = [*weighs(over, w), Rel(">", mass, ZERO), everywhere(over, Rel(">", x, ZERO))]
    mean = div(with_body(over, mul(w, x)), mass)
    return needed, ">=", sub(mul(mass, fn("logabs", mean)), with_body(over, mul(w, fn("logabs", x))))


@trusted_lemma("Jensen for exp")
def _jensen_exp(over: Term, w: Term, x: Term) -> Statement:
    """W exp(Σ w x / W) ≤ Σ w exp x for W = Σ w, if w ≥ 0 and W > 0."""
    mass = with_body(over, w)
    mean = div(with_body(over, mul(w, x)), mass)
    needed = [*weighs(over, w), Rel(">", mass, ZERO)]
    return needed, ">=", sub(with_body(over, mul(w, fn("exp", x))), mul(mass, fn("exp", mean)))


@trusted_lemma("triangle inequality")
def _triangle(over: Term, x: Term) -> Statement:
    """|Σ x| ≤ Σ |x|."""
    return weighs(over, ONE), ">=", sub(with_body(over, fn("abs", x)), fn("abs", with_body(over, x)))


@trusted_lemma("a series bounds its partial sums")
def _partial_sum(series: Big, low: Term, high: Term) -> Statement:
    """Σ x_k from a to b is at most the convergent Σ x_k from s on, if s ≤ a and each x_k ≥ 0."""
    if not (isinstance(series, Big) and series.op == "sum" and isinstance(whole := series.domain, Range)):
        raise IllegalRuleError("not a sum over a range")
    require(whole.high is INFINITY and not is_unbounded(part := Range(low, high)), "no part of a series")
    needed = [everywhere(series, Rel(">=", series.body, ZERO)), Rel("<=", whole.low, low)]
    return needed, ">=", sub(series, series.but(domain=part))


def _among(over: Term, op: str, index: Term) -> list[Term]:
    """The conditions under which `index` is one of those that `over` runs through."""
    if not (isinstance(over, Big) and over.op == op and isinstance(over.domain, Range)):
        raise IllegalRuleError(f"not a {op} over a range")
    bounds = Rel("<=", over.domain.low, index), Rel("<=", index, over.domain.high)
    return [*bounds, Rel("=", fn("floor", index), index), substitute(over.where, {over.var: index})]


@trusted_lemma("a maximum bounds its terms")
def _maximum(maximum: Big, index: Term) -> Statement:
    """x_i ≤ max_k x_k, if i is one of the k."""
    return _among(maximum, "max", index), ">=", sub(maximum, substitute(maximum.body, {maximum.var: index}))


@trusted_lemma("a maximum is the least bound")
def _least_bound(maximum: Big, bound: Term) -> Statement:
    """max_k x_k ≤ c, if each x_k ≤ c."""
    require(isinstance(maximum, Big) and maximum.op == "max", "not a maximum")
    require(maximum.var not in free_symbols(bound), "the bound is captured")
    return [everywhere(maximum, Rel("<=", maximum.body, bound))], ">=", sub(bound, maximum)


@trusted_lemma("one-hot")
def _one_hot(over: Big, t: Term, i: Term, j: Term) -> Statement:
    """t_i t_j = 0 for two different indices of the range, if each t_k is 0 or 1 and Σ t_k = 1."""
    needed = [*_among(over, "sum", i), *_among(over, "sum", j), Rel("!=", i, j)]
    needed += [everywhere(over, Rel("=", power(t, 2), t)), Rel("=", with_body(over, t), ONE)]
    return needed, "=", mul(substitute(t, {over.var: i}), substitute(t, {over.var: j}))
