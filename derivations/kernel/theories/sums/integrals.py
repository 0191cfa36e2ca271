"""The table of integrals. An entry applies only where its conditions show convergence."""

from math import comb, factorial

from derivations.kernel.core import brackets, facts
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.polynomials import (
    Poly,
    atoms_of,
    brackets_of,
    poly_of,
    product_term,
    term_of,
    without,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.sums import ranges, totals
from derivations.kernel.theories.sums.steps import reduces_total
from derivations.kernel.theories.sums.summands import (
    HIGHEST_MOMENT,
    Summand,
    given,
    natural,
    positive,
    summand_of,
)
from derivations.kernel.theories.sums.totals import Total
from derivations.terms.build import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    add,
    div,
    fn,
    is_fn,
    mul,
    neg,
    num,
    power,
    sub,
)
from derivations.terms.nodes import Big, Call, Interval, Num, Pow, Rel, Term
from derivations.terms.traverse import substitute, subterms


def _is_ordered(scope: Scope, low: Term, high: Term) -> bool:
    return facts.is_forward(scope, Interval(low, high))


@reduces_total(rank=650)
@rewrite("narrowed path")
def _narrowed(scope: Scope, piece: Total) -> Poly | None:
    """A bracket x ≥ c or x ≤ c moves an end of a forward path to c, if c is a number on the path."""
    (var, path), *others = piece.binders
    if others or piece.guards or var.shape or not isinstance(path, Interval):
        return None
    if any(isinstance(part, Call) and part.head == r"\delta" for part in subterms(piece.body)):
        return None  # An impulse may lie at the new end.
    for condition in brackets_of(piece.summand):
        is_bound = (
            isinstance(condition, Rel) and condition.op in (">", ">=") and not scope.is_random(condition)
        )
        if not is_bound or not (found := ranges.solved(brackets.side_of(condition), var)):
            continue
        end = term_of(found[1])
        if isinstance(end, Num) and _is_ordered(scope, path.low, end):
            if _is_ordered(scope, end, path.high):
                rest = product_term(without(piece.summand, brackets.when(condition)))
                part = Interval(end, path.high) if found[0] > 0 else Interval(path.low, end)
                return scope.normal(Big("integral", var, part, TRUE, rest))
    return None


@reduces_total(rank=700)
def _evaluated(scope: Scope, piece: Total) -> Poly | None:
    """A single integral along a path is looked up in the table."""
    (var, path), *others = piece.binders
    if not scope.style.closed_forms or others or piece.guards or var.shape or not isinstance(path, Interval):
        return None
    f = summand_of(scope, piece, var)
    steps = _gaussian, _gamma_integral, _beta_integral, _antiderivative, _moved
    values = (step(scope, piece, f, path.low, path.high) for step in steps)
    return next((scope.normal(value) for value in values if value is not None), None)


@rewrite("Gaussian integral")
def _gaussian(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """∫ xⁿ exp(-a x² + b x) dx over the real line, if a > 0, is √(π/a) exp(b²/4a) times the normal moment."""
    n, a = natural(f.power), neg(f.square)
    if (low, high) != (MINUS_INFINITY, INFINITY) or n is None or not f.signed or f.square is ZERO:
        return None
    if f.others or f.logs or f.tail is not ZERO or f.ratio is not ONE or not given(scope, positive(a)):
        return None
    mean, variance = div(f.linear, mul(TWO, a)), div(HALF, a)
    counts = [comb(n, 2 * k) * factorial(2 * k) // (2**k * factorial(k)) for k in range(n // 2 + 1)]
    moment = add(*(mul(num(c), power(mean, n - 2 * k), power(variance, k)) for k, c in enumerate(counts)))
    return mul(power(div(PI, a), HALF.value), fn("exp", mul(HALF, f.linear, mean)), moment)


@rewrite("gamma integral")
def _gamma_integral(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """∫ x^(s-1) exp(-b x^d) dx from 0 to ∞, for d = 1 or 2 and s, b > 0, is Γ(s/d) / (d b^(s/d)); also with
    log x.
    """
    if (low, high) != (ZERO, INFINITY) or (f.linear is ZERO) == (f.square is ZERO):
        return None
    share, exponent = (ONE, f.linear) if f.square is ZERO else (HALF, f.square)
    rate = scope.tidy(neg(exponent))
    if f.others or f.logs not in (0, 1) or f.tail is not ZERO or f.ratio is not ONE:
        # An antiderivative may still vanish at infinity, if this sign is granted.
        given(scope, positive(rate))
        return None
    s = mul(share, add(f.power, ONE))
    if not given(scope, positive(s), positive(rate)):
        return None
    mean_log = mul(share, sub(fn("digamma", s), fn("log", rate))) if f.logs else ONE
    return mul(share, fn("gamma", s), Pow(rate, neg(s)), mean_log)


@rewrite("beta integral")
def _beta_integral(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """∫ x^(a-1) (1-x)^(b-1) dx from 0 to 1, for a, b > 0, is B(a, b); also with log x, and with its powers if
    b = 1.
    """
    if (low, high) != (ZERO, ONE) or f.others or (f.linear, f.square, f.ratio) != (ZERO, ZERO, ONE):
        return None
    a, b = add(f.power, ONE), add(f.tail, ONE)
    most_logs = HIGHEST_MOMENT if f.tail is ZERO else 1
    if not 0 <= f.logs <= most_logs or not given(scope, positive(a), positive(b)):
        return None
    if f.tail is ZERO:
        return mul(num(f.sign * (-1) ** int(f.logs) * factorial(int(f.logs))), power(a, -f.logs - 1))
    mean_log = sub(fn("digamma", a), fn("digamma", add(a, b))) if f.logs else ONE
    return mul(num(f.sign), fn("beta", a, b), mean_log)


@rewrite("antiderivative")
def _antiderivative(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """Between finite bounds: xⁿ, xⁿ exp(b x) if b ≠ 0, and any other power if both bounds are positive."""
    if is_unbounded(low, high) or f.others or f.logs or (f.tail, f.square, f.ratio) != (ZERO, ZERO, ONE):
        return None
    x, n, b = piece.vars[0], natural(f.power) if f.signed else None, f.linear
    if n is not None and b is ZERO:
        primitive = div(power(x, n + 1), num(n + 1))
    elif n is not None and given(scope, Rel("!=", b, ZERO)):
        terms = (
            mul(num((-1) ** k * factorial(n) // factorial(n - k)), power(x, n - k), power(b, -k - 1))
            for k in range(n + 1)
        )
        primitive = mul(fn("exp", mul(b, x)), add(*terms))
    elif b is not ZERO:
        return None
    elif low is ZERO and given(scope, positive(high), positive(add(f.power, ONE))):
        return div(Pow(high, add(f.power, ONE)), add(f.power, ONE))
    elif low is ZERO or not given(scope, positive(low), positive(high)):
        return None
    elif f.power is MINUS_ONE:
        primitive = fn("log", x)
    elif given(scope, Rel("!=", f.power, MINUS_ONE)):
        primitive = div(Pow(x, add(f.power, ONE)), add(f.power, ONE))
    else:
        return None
    return sub(substitute(primitive, {x: high}), substitute(primitive, {x: low}))


@rewrite("half-lines")
def _moved(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """An infinite path is cut at a corner and moved to start at 0, if the table then gives every part."""
    x = piece.vars[0]

    def onwards(start: Term, direction: Term) -> Term:
        body = substitute(piece.body, {x: add(start, mul(direction, x))})
        return Big("integral", x, Interval(ZERO, INFINITY), TRUE, body)

    if low is MINUS_INFINITY and high is INFINITY:
        insides = [poly_of(part.args[0]) for part in subterms(piece.body) if is_fn(part, "abs")]
        corners = [term_of(found[1]) for inside in insides if (found := ranges.solved(inside, x))]
        if not corners or not facts.is_defined(scope, corners[0]):
            return None
        halves = [onwards(corners[0], ONE), onwards(corners[0], MINUS_ONE)]
    elif low is MINUS_INFINITY:
        halves = [onwards(high, MINUS_ONE)]
    elif high is INFINITY and low is not ZERO:
        if not f.others and not f.logs and (f.tail, f.square, f.linear, f.ratio) == (ZERO, ZERO, ZERO, ONE):
            s = add(f.power, ONE)
            return neg(div(Pow(low, s), s)) if given(scope, positive(low), positive(neg(s))) else None
        halves = [onwards(low, ONE)]
    else:
        return None
    evaluated = not any(totals.is_total(atom) for half in halves for atom in atoms_of(scope.normal(half)))
    return add(*halves) if evaluated else None
