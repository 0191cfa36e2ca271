"""Sums and integrals of complex exponentials: geometric sums, and Fourier's and Laplace's integrals."""

from math import perm

from derivations.kernel.core import arithmetic, facts, signs
from derivations.kernel.core.domains import conditions, defined_within, is_unbounded
from derivations.kernel.core.extensions import written_as
from derivations.kernel.core.polynomials import UNIT as POLYNOMIAL_ONE
from derivations.kernel.core.polynomials import Poly, atoms_of, content, product_term, scaled, term_of
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories.complex_numbers import pairs
from derivations.kernel.theories.complex_numbers.pairs import Pair
from derivations.kernel.theories.complex_numbers.splitting import Splitter
from derivations.kernel.theories.complex_numbers.waves import Expansion, Wave, coefficients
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
    all_of,
    any_of,
    conjuncts,
    div,
    divisor_of,
    factors_of,
    fn,
    is_fn,
    is_integer,
    mul,
    neg,
    negation,
    num,
    power,
    sub,
)
from derivations.terms.fields.complex_numbers import conjugate, is_complex
from derivations.terms.nodes import Big, Call, Cases, Fn, Interval, Mul, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, free_symbols, fresh, replace, substitute, subterms

Closed = tuple[Term, Pair]
"""A condition, and the value of a sum or an integral if that holds and the value is defined."""


def closed_form(splitter: Splitter, total: Big, plain: Pair) -> Pair:
    """The parts of `total` in closed form, with the `plain` ones to fall back on."""
    if total.where is not TRUE or shape_of(total) or total.var.shape:
        return plain
    if not (found := _closed(splitter, total)):
        return plain
    condition, value = found
    return Pair(
        *(
            ZERO if own is ZERO else fn("provided", condition, new, own)
            for new, own in zip(value, plain, strict=True)
        )
    )


def _closed(splitter: Splitter, total: Big) -> Closed | None:
    var, domain = total.var, total.domain
    if not isinstance(domain, Range | Interval) or var in free_symbols(domain):
        return None
    if domain.low is MINUS_INFINITY and domain.high is INFINITY and (halves := _halves(total)):
        return _added([_closed(splitter, half) for half in halves])
    return _added([_of_wave(splitter, total, wave) for wave in Expansion(var, total).of(total.body)])


def _halves(total: Big) -> list[Big] | None:
    """A total over the whole line of a function of |x|, as two from 0 on."""
    x, size = total.var, fn("abs", total.var)
    if size not in subterms(total.body) or not isinstance(total.domain, Range | Interval):
        return None
    start = ONE if total.op == "sum" else ZERO
    behind = substitute(replace(total.body, size, neg(x)), {x: neg(x)})
    return [
        total.but(domain=total.domain.but(low=ZERO), body=replace(total.body, size, x)),
        total.but(domain=total.domain.but(low=start), body=behind),
    ]


def _added(parts: list[Closed | None]) -> Closed | None:
    found = [part for part in parts if part]
    if len(found) < len(parts):
        return None
    needed = dict.fromkeys(condition for condition, _ in found)
    return all_of(*needed), pairs.total(*(value for _, value in found))


def _of_wave(splitter: Splitter, total: Big, wave: Wave) -> Closed | None:
    var, dummies = total.var, [binder.var for binder in wave.sums]
    inner = splitter.under(dummies, dummies)
    if total.op == "sum" and (turned := _rotated(inner, total, mul(*wave.factors))):
        return TRUE, inner.of(total.but(body=turned)).each(_split_sums(inner, wave).summed)
    moving = [factor for factor in wave.factors if var in free_symbols(factor)]
    constant = inner.of(mul(*(factor for factor in wave.factors if var not in free_symbols(factor))))
    if isinstance(total.domain, Range) and total.op == "sum":
        found = _geometric(inner, var, moving, total.domain)
    elif isinstance(total.domain, Interval) and total.op == "integral":
        found = _exponential_integral(inner, var, moving, total.domain)
    else:
        return None
    if not found or not free_symbols(found[0]).isdisjoint(dummies):
        return None
    return found[0], pairs.product(constant, found[1]).each(_split_sums(inner, wave).summed)


def _split_sums(splitter: Splitter, wave: Wave) -> Wave:
    sums = (
        own.but(domain=splitter.real(own.domain), where=splitter.statement(own.where)) for own in wave.sums
    )
    return Wave(tuple(sums), ())


def _rotated(splitter: Splitter, total: Big, body: Term) -> Term | None:
    """As k runs from 0 to N - 1, so does (c ± k) mod N, which then may be the dummy."""
    k, span = total.var, total.domain
    reads = (p for p in subterms(body) if isinstance(p, Sym | Call))
    floors = {p: None for read in reads for p in subterms(read) if is_fn(p, "floor") and k in free_symbols(p)}
    inner = {var for part in subterms(body) for var in bound_by(part)}
    if len(floors) != 1 or not isinstance(span, Range) or span.low is not ZERO or inner:
        return None
    (floor,) = floors
    match floor.args[0]:
        case Mul((value, Pow(n, inverse))) if inverse is MINUS_ONE and span.high is sub(n, ONE):
            c, slope = _line(value, k) or (ZERO, ZERO)
            if slope in (ONE, MINUS_ONE) and splitter.is_whole(c) and splitter.is_whole(n):
                # The old index is written with a ceiling, so that this is not done again.
                turns = neg(fn("ceil", div(neg(mul(slope, sub(k, c))), n)))
                mark = fresh(Sym("q"), free_symbols(body) | free_symbols(turns))
                old = {k: sub(mul(slope, sub(k, c)), mul(n, turns)), mark: neg(mul(slope, turns))}
                return substitute(replace(body, floor, mark), old)
    return None


def _line(term: Term, k: Sym) -> tuple[Term, Term] | None:
    found = coefficients(term, k)
    return (found[0], found[1]) if found and len(found) == 2 else None


def _ratio(splitter: Splitter, term: Term, k: Sym) -> Term | None:
    """What `term` is multiplied by when the integer `k` grows by 1."""
    if k not in free_symbols(term):
        return ONE
    match term:
        case Fn("exp", (exponent,)) if line := _line(exponent, k):
            return fn("exp", line[1])
        case Fn("conjugate", (inner,)):
            return (found := _ratio(splitter, inner, k)) and conjugate(found)
        case Mul(args) if not any(map(shape_of, args)):
            ratios = [*filter(None, (_ratio(splitter, arg, k) for arg in args))]
            return mul(*ratios) if len(ratios) == len(args) else None
        case Pow(base, exponent) if splitter.under([k], [k]).is_whole(exponent):
            if k not in free_symbols(exponent):
                return (found := _ratio(splitter, base, k)) and Pow(found, exponent)
            if k not in free_symbols(base) and (line := _line(exponent, k)):
                return base if line[1] is ONE else Pow(base, line[1])
    return None


def _geometric(splitter: Splitter, k: Sym, factors: list[Term], span: Range) -> Closed | None:
    """The first term less the one after the last, over 1 - z. To infinity it takes |z| < 1."""
    body = mul(*factors)
    ratio = _ratio(splitter, body, k)
    if ratio is None or is_unbounded(span.low) or not splitter.is_whole(span.low):
        return None
    first = splitter.of(substitute(body, {k: span.low}))
    gap = splitter.of(sub(ONE, ratio))
    if span.high is INFINITY:
        top = pairs.product(first, gap.conjugate)
        value = top.each(lambda part: fn("quotient or", part, pairs.squared_size(gap), ZERO))
        return _is_small(splitter, ratio), value
    if not splitter.is_whole(span.high):
        return None
    end = add(span.high, ONE)
    after = splitter.of(substitute(body, {k: end}))
    top = pairs.product(pairs.total(first, after.each(neg)), gap.conjugate)
    at_one = first.each(lambda part: mul(sub(end, span.low), part))
    form = splitter.polar_form(ratio)
    turns = [div(form.angle, mul(TWO, PI))] if form and form.radius is ONE else []
    size = pairs.squared_size(gap)
    value = Pair(*(fn("quotient or", a, size, b, *turns) for a, b in zip(top, at_one, strict=True)))
    return Rel("<=", span.low, end), value


def _is_small(splitter: Splitter, ratio: Term) -> Term:
    """|ratio| < 1, in each of the ways in which a premise may say so."""
    factors = factors_of(ratio)
    if any(map(shape_of, factors)):
        factors = [ratio]
    top = mul(*(factor for factor in factors if not divisor_of(factor)))
    bottom = mul(*filter(None, map(divisor_of, factors)))
    ways = [
        Rel("<", splitter.size(top), splitter.size(bottom)),
        Rel("<", splitter.size(ratio), ONE),
        Rel("<", splitter.squared_size(top), splitter.squared_size(bottom)),
    ]
    return any_of(*dict.fromkeys(ways))


def _exponential_integral(splitter: Splitter, x: Sym, factors: list[Term], path: Interval) -> Closed | None:
    """Of xⁿ exp(a x), which vanishes at an infinite end if Re a has the right sign, and of a Gaussian."""
    exponents = [factor.args[0] for factor in factors if isinstance(factor, Fn) and factor.name == "exp"]
    n, polynomial = factors.count(x), coefficients(add(*exponents), x)
    if polynomial is None or n + len(exponents) < len(factors):
        return None
    if len(polynomial) == 3 and not n and (path.low, path.high) == (MINUS_INFINITY, INFINITY):
        return _gaussian(splitter, *polynomial)
    ends = (path.high, INFINITY), (path.low, MINUS_INFINITY)
    if len(polynomial) > 2 or any(is_unbounded(end) and end is not far for end, far in ends):
        return None
    start, rate = (*polynomial, ZERO)[:2]

    def primitive(end: Term) -> Term:
        terms = (
            mul(num((-1) ** j * perm(n, j)), power(end, n - j), power(rate, -j - 1)) for j in range(n + 1)
        )
        return ZERO if is_unbounded(end) else mul(fn("exp", add(start, mul(rate, end))), add(*terms))

    growth = splitter.of(rate).re
    needed = [Rel("<" if far is INFINITY else ">", growth, ZERO) for end, far in ends if end is far]
    lengths = sub(power(path.high, n + 1), power(path.low, n + 1))
    flat = ZERO if needed else div(mul(fn("exp", start), lengths), num(n + 1))
    value = Cases(((sub(primitive(path.high), primitive(path.low)), Rel("!=", rate, ZERO)), (flat, TRUE)))
    return all_of(*needed), splitter.of(flat if rate is ZERO else value)


def _gaussian(splitter: Splitter, c: Term, b: Term, square: Term) -> Closed | None:
    """∫ exp(-a x² + b x + c) dx is √(π/a) exp(b²/4a + c) for a real a > 0, also if b and c are complex."""
    if is_complex(square):
        return None
    a = neg(square)
    value = mul(power(div(PI, a), HALF.value), fn("exp", add(div(mul(b, b), mul(num(4), a)), c)))
    return Rel(">", splitter.real(a), ZERO), splitter.of(value)


@defined_within("provided")
def _domain(term: Fn) -> tuple[Term, ...]:
    """A total with a closed form is defined where the total is."""
    return conditions(term.args[2])


@written_as("provided")
def _written(term: Fn) -> Term:
    """A total with a closed form shows as the total."""
    return term.args[2]


@lowers("provided")
def _provided(scope: Scope, term: Fn) -> Poly:
    found = _evaluated(scope, *term.args[:2])
    return scope.normal(term.args[2]) if found is None else found


@rewrite("total of exponentials")
def _evaluated(scope: Scope, condition: Term, value: Term) -> Poly | None:
    """Geometric sums with a complex ratio z, to infinity if |z| < 1. Circular shifts of finite sums.
    Integrals of xⁿ exp(a x), to an infinite
    end if Re a makes it vanish there, and of a Gaussian with a complex mean. The value must be defined.
    """
    if not facts.is_defined(scope, condition):
        return None
    missing = [part for part in conjuncts(condition) if not facts.holds(scope, part)]
    for part in missing:
        scope.doubt(part, customary=isinstance(part, Rel))
    return scope.normal(value) if not missing and facts.is_defined(scope, value) else None


@lowers("quotient or")
@rewrite("roots of unity")
def _quotient_or(scope: Scope, term: Fn) -> Poly:
    """A geometric sum has another value if its ratio is 1. exp(2πi t) is 1 just if t is an integer, which
    between -1 and 1 means t = 0.
    """
    top, bottom, at_zero, *turns = term.args
    vanishes = (turns and _is_whole_turn(scope, scope.normal(turns[0]))) or Rel("=", bottom, ZERO)
    if facts.holds(scope, vanishes):
        return scope.normal(at_zero)
    quotient = div(top, bottom) if scope.normal(top) else ZERO
    return scope.normal(Cases(((at_zero, vanishes), (quotient, TRUE))))


def _is_whole_turn(scope: Scope, turns: Poly) -> Term | None:
    """A plainer statement that says that `turns` is an integer."""
    if facts.is_integer(scope, turns):
        return TRUE
    turns = scaled(turns, 1 if content(turns) > 0 else -1)
    t, below = term_of(turns), arithmetic.denominators(turns)
    if facts.holds(scope, Rel("!=", fn("sin", mul(PI, t)), ZERO)) or facts.is_listed(
        scope, negation(is_integer(t))
    ):
        return any_of()
    if not signs.has(scope, {below: POLYNOMIAL_ONE[()]}, signs.POSITIVE):
        return None
    bottom = product_term(below)
    top = scope.tidy(mul(t, bottom))
    if facts.holds(scope, all_of(Rel("<", top, bottom), Rel("<", neg(bottom), top))):
        return Rel("=", top, ZERO)
    return None if PI in atoms_of(turns) else Rel("=", sub(top, mul(bottom, fn("floor", t))), ZERO)


@written_as("quotient or")
def _written_quotient(term: Fn) -> Term:
    """The value of a geometric sum shows as its two cases."""
    top, bottom, at_zero, *_ = term.args
    return Cases(((at_zero, Rel("=", bottom, ZERO)), (div(top, bottom), TRUE)))
