"""Sums and integrals whose bounds go to ∞, by a primitive that is found term by term and then checked."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import ceil, factorial, floor

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, facts, hypotheses
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.polynomials import (
    UNIT,
    Poly,
    constant,
    exact,
    is_guarded,
    product_term,
    term_of,
    without,
)
from derivations.kernel.theories.asymptotics import scales
from derivations.kernel.theories.asymptotics.expansion import Expansion, expands
from derivations.kernel.theories.asymptotics.functions import SMOOTH, bernoulli
from derivations.kernel.theories.asymptotics.scales import CONSTANT, INVERSE, LINEAR, Scale
from derivations.kernel.theories.asymptotics.series import Bound, Series, single
from derivations.kernel.theories.calculus.derivatives import Along
from derivations.kernel.theories.calculus.theorems import is_rough
from derivations.terms.build import (
    INFINITY,
    INTEGERS,
    ONE,
    PI,
    REALS,
    TRUE,
    ZERO,
    add,
    conjuncts,
    fn,
    inside,
    is_fn,
    is_integer,
    mul,
    num,
    power,
    sub,
)
from derivations.terms.fields.asymptotics import Growth, Tends, has_growth
from derivations.terms.nodes import Big, Call, Interval, Num, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, substitute, subterms

Step = Callable[[Term], Term]
"""What undoes the total: F(k) - F(k - 1), or F′(k)."""

_LOGARITHMS, _MOST_TERMS = 3, 40


def _primitive(along: Expansion, step: Step, wanted: Scale) -> tuple[Term, Poly]:
    """A scale, as a term, whose step begins with the `wanted` one, and the coefficient of that."""

    def guesses() -> Iterator[Scale]:
        guess = wanted
        for depth in range(_LOGARITHMS):
            yield (guess := scales.product(along.scope, guess, scales.iterated_logarithm(depth)))

    for guess in guesses():
        for _ in range(2):  # the step of a fast scale is that scale times a factor that hardly depends on it
            term = scales.written(guess, along.var)
            if guess is CONSTANT or not (found := along.of(step(term))).terms:
                break
            if found.terms[0][0] is wanted:
                return term, along.leading(found)[1]
            if all(isinstance(basis, int) for basis, _ in guess.rates):
                break
            excess = scales.raised(along.scope, found.terms[0][0], constant(-1))
            guess = scales.product(along.scope, guess, scales.product(along.scope, wanted, excess))
    raise UnsupportedError("a total has no known expansion")


def _indefinite(along: Expansion, step: Step, body: Term) -> tuple[Term, Term | None]:
    """F and a scale G such that the step of F differs from `body` by O(step of G), or by nothing."""
    left, parts = along.of(body), list[Term]()
    following = left.bound and _primitive(along, step, left.bound.scale)
    with suppress(UnsupportedError):  # fewer terms are still right
        while following and left.terms and len(parts) < along.length:
            term, slope = following
            factor = arithmetic.times(
                along.scope, left.terms[0][1], arithmetic.to_power(along.scope, slope, -1)
            )
            left = along.difference(left, along.of(step(part := mul(term_of(factor), term))))
            following = left.bound and _primitive(along, step, left.bound.scale)
            parts.append(part)
    return add(*parts), following[0] if following else None


def _at_infinity(expansion: Expansion, term: Big, low: Term, high: Term) -> Series | None:
    """The total over (low, high], of a body that does not vary."""
    scope, (k,), is_sum = expansion.scope, expansion.scope.fresh(), term.op == "sum"
    inner, body = hypotheses.under(scope, ((k, REALS),), ()), substitute(term.body, {term.var: k})
    along = Expansion(inner, expansion.length + 1, k, single(UNIT, LINEAR))

    def step(function: Term) -> Term:
        if is_sum:
            return sub(function, substitute(function, {k: sub(k, ONE)}))
        return Along(k, ONE, scope.trail, scope.meter).of(function)

    primitive, rest = _indefinite(along, step, body)
    whole = add(primitive, Growth("O", rest, Tends(k, INFINITY))) if rest else primitive
    converges = along.is_small(along.of(whole).bound)

    def at(end: Term) -> Series | None:
        if end is INFINITY:
            return Series() if converges else None
        bound = expansion.of(end)
        is_large = expansion.sign(bound) > 0 and expansion.compare(bound.terms[0][0], CONSTANT) > 0
        return expansion.of(substitute(whole, {k: end})) if is_large else None

    if (top := at(high)) is None:
        return None
    if expansion.varies(low):
        if is_sum and high is not INFINITY and expansion.sign(expansion.of(sub(high, low))) < 0:
            return None
        return (bottom := at(low)) and expansion.difference(top, bottom)
    region = inside(k, Range(add(low, ONE), INFINITY)) if is_sum else Rel(">=", k, low)
    if not facts.is_defined_under(scope, ((k, REALS),), tuple(conjuncts(region)), body):
        return None
    region_before = tuple(conjuncts(inside(k, Range(low, INFINITY)) if is_sum else region))
    if not rest and facts.is_defined_under(scope, ((k, REALS),), region_before, primitive):
        if facts.holds(
            hypotheses.under(scope, ((k, REALS),), tuple(conjuncts(region))), Rel("=", step(primitive), body)
        ):
            return expansion.difference(top, expansion.of(substitute(primitive, {k: low})))
    if converges and is_sum:
        series = _zeta(along, body, low) or term.but(domain=Range(add(low, ONE), INFINITY))
        return expansion.sum(top, single(scope.normal(series)))
    if is_sum and (start := _constant_term(along, body, add(low, ONE))):
        return expansion.sum(top, single(expansion.constant(start)))
    try:
        return expansion.sum(top, Series((), Bound(CONSTANT)))
    except UnsupportedError:  # the lower terms of Σ kᵖ may or may not exceed a constant
        scale, _ = first = expansion.leading(top)
        return Series((first,), Bound(scale, strict=True)) if expansion.compare(scale, CONSTANT) > 0 else None


def _zeta(along: Expansion, body: Term, low: Term) -> Term | None:
    """Σ 1/kˢ from 1 on is |Bₛ| (2π)ˢ / (2 s!) for an even s."""
    match list(along.scope.normal(body).items()):
        case [(((base, int(s)),), factor)] if (
            base is along.var and s in range(-20, 0, 2) and not along.scope.normal(low)
        ):
            return mul(num(exact(factor) * abs(bernoulli(-s)) * 2 ** (-s - 1) / factorial(-s)), power(PI, -s))
    return None


def _constant_term(along: Expansion, body: Term, first: Term) -> Term | None:
    """Σ c / (k + a) from `first` to n is c ψ(n + a + 1) - c ψ(first + a), and ψ has no constant term."""
    series = along.of(body)
    if not series.terms or series.terms[0][0] is not INVERSE:
        return None
    factor = term_of(along.leading(series)[1])
    shift = along.scope.tidy(
        sub(mul(factor, term_of(arithmetic.to_power(along.scope, along.scope.normal(body), -1))), along.var)
    )
    return None if along.varies(shift) else mul(sub(ZERO, factor), fn("digamma", add(first, shift)))


def _rounded(expansion: Expansion, span: Range) -> Range:
    """A bound such as n/2 or log n is no integer for all n, and then means the last one that it admits."""
    (k,) = expansion.scope.fresh()
    counting = hypotheses.under(expansion.scope, ((k, INTEGERS),), (Rel(">", k, ZERO),))

    def whole(end: Term, rounding: str) -> Term:
        if end is INFINITY or not expansion.varies(end) or is_fn(end, rounding):
            return end
        is_whole = facts.holds(counting, is_integer(substitute(end, {expansion.var: k})))
        return end if is_whole else fn(rounding, end)

    return Range(whole(span.low, "ceil"), whole(span.high, "floor"))


@expands((Big, "sum"), (Big, "integral"))
def _total(expansion: Expansion, term: Big) -> Series | None:
    """If F(k) - F(k - 1) = f(k) + O(G(k) - G(k - 1)) for a scale G, then Σⁿ f = F(n) + O(G(n)) + a constant.

    Likewise for integrals. Factors that vary are taken out first.
    """
    domain = term.domain
    if not isinstance(domain, Range | Interval) or not expansion.varies(domain) or term.where is not TRUE:
        return None
    if term.var is expansion.var or shape_of(term) or is_unbounded(domain.low):
        return None
    if isinstance(domain, Range) and (whole := _rounded(expansion, domain)) is not domain:
        return expansion.of(term.but(domain=whole))
    if isinstance(term.body, Growth) and term.var not in free_symbols(term.body) and term.op == "sum":
        return expansion.of(mul(term.but(body=ONE), term.body))
    if isinstance(term.body, Growth) and term.body.kind == "O":
        sizes = term.but(body=fn("abs", term.body.body))
        return expansion.of(term.body.but(body=sizes)) if _is_positive(expansion, sizes) else None
    ends = (expansion.of(end).bound for end in (domain.low, domain.high) if end is not INFINITY)
    if has_growth(term.body) or all(expansion.is_within(end, Bound(CONSTANT)) for end in ends):
        return None
    if term.op == "integral" and is_rough(term.body, term.var):
        return None
    low = sub(domain.low, ONE) if term.op == "sum" else domain.low
    if not expansion.varies(term.body):
        return _at_infinity(expansion, term, low, domain.high)
    if (apart := _separated(expansion, term)) is None and term.op == "sum" and domain.high is not INFINITY:
        mirror = substitute(term.body, {term.var: sub(add(domain.low, domain.high), term.var)})
        apart = _separated(expansion, term.but(body=mirror)) if term.var not in free_symbols(domain) else None
    return expansion.of(apart) if apart else None


def _separated(expansion: Expansion, term: Big) -> Term | None:
    """The total as a combination of some whose bodies do not vary."""
    (k,) = expansion.scope.fresh()
    inner = hypotheses.over(expansion.scope, k, term.domain)
    parts = []
    for monomial, coefficient in inner.normal(substitute(term.body, {term.var: k})).items():
        moving = [atom for atom, _ in monomial if k in free_symbols(atom)]
        body = product_term(tuple(factor for factor in monomial if factor[0] in moving))
        if expansion.varies(body):
            return None
        own = term.but(body=substitute(body, {k: term.var}))
        parts.append(mul(term_of({without(monomial, *moving): coefficient}), own))
    return add(*parts)


def _is_positive(expansion: Expansion, total: Big) -> bool:
    """The constant of an O under a sum is the same for all terms, which it can bound only if none is 0."""
    (k,) = expansion.scope.fresh()
    inner = hypotheses.over(expansion.scope, k, total.domain)
    body = substitute(total.body, {total.var: k})
    return facts.is_defined(inner, body) and facts.holds(inner, Rel(">", body, ZERO))


@expands((Big, "sum"))
def _termwise(expansion: Expansion, term: Big) -> Series | None:
    """A finite sum over a fixed range is expanded term by term, if all terms have the same scales."""
    if expansion.varies(term.domain) or is_unbounded(term.domain) or term.where is not TRUE:
        return None
    if term.var is expansion.var or has_growth(term):
        return None
    match term.domain:
        case Range(Num(low), Num(high)) if high - low < _MOST_TERMS:
            values = range(ceil(low), floor(high) + 1)
            return expansion.of(add(*(substitute(term.body, {term.var: num(value)}) for value in values)))
    k: Sym = expansion.scope.fresh_like(term.var)
    inner = hypotheses.over(expansion.scope, k, term.domain)
    series = Expansion(inner, expansion.length, expansion.var, expansion.path).of(
        substitute(term.body, {term.var: k})
    )
    used = [scale for scale, _ in series.terms] + [series.rest.scale if series.rest else CONSTANT]
    if any(k in free_symbols(scale) for scale in used):
        return None
    return expansion.mapped(series, lambda own: expansion.scope.normal(term.but(var=k, body=term_of(own))))


@expands((Big, "product"))
def _product(expansion: Expansion, term: Big) -> Series | None:
    """exp Σ log, if every factor is positive."""
    (k,) = expansion.scope.fresh()
    inner, body = hypotheses.over(expansion.scope, k, term.domain), substitute(term.body, {term.var: k})
    if shape_of(term) or has_growth(term) or not facts.holds(inner, Rel(">", body, ZERO)):
        return None
    return expansion.of(fn("exp", term.but(op="sum", body=fn("log", term.body))))


@expands((Big, "sum"))
def _riemann(expansion: Expansion, term: Big) -> Series | None:
    """Σ f(k/n) from 0 or 1 to n - 1 or n is n ∫₀¹ f + o(n), for f continuous on [0, 1].

    If f has a slope there, the remainder is O(1).
    """
    n, domain, scope = expansion.var, term.domain, expansion.scope
    if not isinstance(domain, Range) or term.where is not TRUE or term.var is n or has_growth(term):
        return None
    if (
        expansion.path != single(UNIT, LINEAR)
        or domain.low not in (ZERO, ONE)
        or is_rough(term.body, term.var)
    ):
        return None
    if is_unbounded(domain) or scope.tidy(sub(n, domain.high)) not in (ZERO, ONE):
        return None
    x, size = scope.fresh(2)
    inner = hypotheses.under(
        scope, ((x, REALS), (size, REALS)), (Rel("<=", ZERO, x), Rel("<=", x, ONE), Rel(">", size, ONE))
    )
    if not facts.is_defined(inner, body := substitute(term.body, {term.var: mul(x, size), n: size})):
        return None
    parts = []
    for monomial, coefficient in inner.normal(body).items():
        moving = [atom for atom, _ in monomial if x in free_symbols(atom)]
        f = product_term(tuple(factor for factor in monomial if factor[0] in moving))
        if size in free_symbols(f) or not facts.is_defined(inner, f) or is_guarded({monomial: coefficient}):
            return None
        if any(isinstance(part, Call) for part in subterms(f)):
            scope.trail.append(SMOOTH)
        has_slope = facts.is_defined(inner, Along(x, ONE, scope.trail, scope.meter).of(f))
        area = single(scope.normal(Big("integral", x, Interval(ZERO, ONE), TRUE, f)), LINEAR)
        total = Series(area.terms, Bound(CONSTANT) if has_slope else Bound(LINEAR, strict=True))
        factor = substitute(term_of({without(monomial, *moving): coefficient}), {size: n})
        parts.append(expansion.product(expansion.of(factor), total))
    return expansion.sum(*parts)
