"""Products over a range. A product of factors of one known sign is the exponential of a sum."""

from derivations.kernel.core import arithmetic, brackets, facts, hypotheses, signs
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.polynomials import (
    Exponent,
    Poly,
    is_guarded,
    offset_of,
    poly_of,
    term_of,
    value_of,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories import special
from derivations.kernel.theories.powers import laws
from derivations.kernel.theories.sums import naming, ranges, totals
from derivations.terms.build import (
    INTEGERS,
    MINUS_ONE,
    ONE,
    REALS,
    TRUE,
    ZERO,
    add,
    all_of,
    conjuncts,
    div,
    fn,
    inside,
    is_fn,
    mul,
    num,
    sub,
)
from derivations.terms.nodes import Big, Call, Cases, Fn, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, substitute

_LONGEST_ENUMERATION = 64


def _product_of(var: Sym, domain: Term, body: Term, where: Term = TRUE) -> Big:
    return Big("product", var, domain, where, body)


@lowers((Big, "product"))
def _product(scope: Scope, term: Big) -> Poly:
    var = scope.fresh_like(term.var)
    where, body = (substitute(part, {term.var: var}) for part in (term.where, term.body))
    domain = term.domain
    finite = isinstance(domain, Sym) or (isinstance(domain, Range) and not is_unbounded(domain))
    if isinstance(domain, Range) and finite:
        domain = Range(scope.tidy(domain.low), scope.tidy(domain.high))
        finite = not scope.is_random(domain) and all(
            facts.is_integer(scope, poly_of(end)) for end in children(domain)
        )
    if shape_of(body) or not finite:
        return naming.opaque(scope, term)
    product = _product_of(var, domain, body, where)
    return next(
        poly
        for step in (_written_out, _by_factors, naming.opaque)
        if (poly := step(scope, product)) is not None
    )


@rewrite("write out a product")
def _written_out(scope: Scope, term: Big) -> Poly | None:
    """An empty product is 1, and one of fixed, short length is written out."""
    if not isinstance(term.domain, Range):
        return None
    low, high = children(term.domain)
    length = -1 if facts.holds(scope, Rel("<", high, low)) else value_of(scope.normal(sub(high, low)))
    if length is None or length >= _LONGEST_ENUMERATION:
        return None
    body = Cases(((term.body, term.where), (ONE, TRUE)))
    return scope.normal(
        mul(*(substitute(body, {term.var: add(low, num(n))}) for n in range(int(length) + 1)))
    )


def _inside(scope: Scope, term: Big) -> Scope:
    guards = conjuncts(all_of(inside(term.var, term.domain), term.where))
    return hypotheses.under(scope, ((term.var, REALS),), tuple(guards))


@rewrite("product of factors")
def _by_factors(scope: Scope, term: Big) -> Poly | None:
    """Π f g = Π f · Π g, Π c = c^count, Π b^e = b^(Σ e) for integers e, and Π f = exp Σ log f for f > 0."""
    inner = _inside(scope, term)
    body = inner.normal(term.body)
    if is_guarded(body):
        return None
    scale, factors = arithmetic.factored(inner, body)
    count = scope.normal(Big("sum", term.var, term.domain, term.where, ONE))
    fixed = tuple(factor for factor in factors if term.var not in free_symbols(factor[0]))
    common = arithmetic.settled(scope, {fixed: scale} if scale else {})
    if not signs.has(scope, count, signs.POSITIVE) and not facts.is_defined(scope, term_of(common)):
        return None
    parts = [_one_factor(scope, term, *factor) for factor in factors if factor not in fixed]
    return arithmetic.times(scope, laws.raised_to(scope, common, count), *parts)


@rewrite("rising factorial")
def _consecutive(scope: Scope, term: Big, factor: Term) -> Poly | None:
    """x (x + 1) ⋯ (x + m - 1) = Γ(x + m) / Γ(x) for m ≥ 0, where x is no pole. The factors may also fall."""
    solution = ranges.solved(poly_of(factor), term.var)
    if not solution or not isinstance(term.domain, Range) or term.where is not TRUE:
        return None
    (slope, root), (low, high) = solution, children(term.domain)
    count = add(sub(high, low), ONE)
    if not facts.holds(scope, Rel(">=", count, ZERO)):
        return None
    for sign, start in (slope, sub(low, term_of(root))), (-slope, sub(term_of(root), high)):
        if facts.is_defined(scope, start) and special.is_regular(scope, scope.normal(start)):
            ratio = div(fn("gamma", add(start, count)), fn("gamma", start))
            return scope.normal(ratio if sign > 0 else mul(Pow(MINUS_ONE, count), ratio))
    return None


def _one_factor(scope: Scope, term: Big, factor: Term, exponent: Exponent) -> Poly:
    def summed(body: Term) -> Term:
        return Big("sum", term.var, term.domain, term.where, body)

    inner = _inside(scope, term)
    known = signs.sign(inner, poly_of(factor)) & (signs.NONZERO if exponent < 0 else signs.ANY)
    if known in (signs.POSITIVE, signs.NEGATIVE):
        size = fn("exp", mul(num(exponent), summed(fn("logabs", factor))))
        return scope.normal(
            size if known == signs.POSITIVE else mul(size, Pow(MINUS_ONE, summed(num(exponent))))
        )
    if (
        isinstance(factor, Pow)
        and term.var not in free_symbols(factor.base)
        and facts.is_defined(scope, factor.base)
    ):
        degree = inner.normal(mul(num(exponent), factor.exponent))
        nonzero = facts.holds(scope, Rel("!=", factor.base, ZERO))
        harmless = nonzero or signs.has(inner, degree, signs.NONNEGATIVE)
        if facts.is_integer(inner, degree) and harmless:
            return scope.normal(Pow(factor.base, summed(term_of(degree))))
    if exponent == int(exponent) and (run := _consecutive(scope, term, factor)) is not None:
        return arithmetic.to_power(scope, run, int(exponent))
    if is_fn(factor, "abs"):
        own = _product_of(term.var, term.domain, factor.args[0], term.where)
        return laws.root(scope, scope.normal(own), exponent)
    inner.doubt(Rel(">", factor, ZERO), customary=isinstance(factor, Sym | Call | Fn))
    whole = _irreducible(scope, _product_of(term.var, term.domain, factor, term.where))
    return arithmetic.to_power(scope, whole, int(exponent))


def _irreducible(scope: Scope, term: Big) -> Poly:
    if isinstance(term.domain, Range):
        for step in (_shifted, _split):
            if (result := step(scope, term, *children(term.domain))) is not None:
                return scope.normal(result)
    return naming.opaque(scope, term)


@rewrite("split a product")
def _split(scope: Scope, term: Big, low: Term, high: Term) -> Term | None:
    """A product splits at an index that lies in its range, such as an excluded one or an end."""
    var, conditions = term.var, conjuncts(term.where)
    inner = _inside(scope, _product_of(var, term.domain, ONE))
    points: list[tuple[Term, Term]] = []
    for condition in conditions:
        guard = brackets.tidied(inner, condition)
        if (
            isinstance(guard, Rel)
            and guard.op == "!="
            and (solution := ranges.solved(brackets.side_of(guard), var))
        ):
            points.append(
                (term_of(solution[1]), all_of(*(other for other in conditions if other is not condition)))
            )
    if not conditions:
        start, trim = value_of(poly_of(low)), offset_of(poly_of(high)) + scope.style.trim
        if (start is not None and 0 < scope.style.first - start <= ranges.FARTHEST_BOUNDARY) or (
            start is None and offset_of(poly_of(low)) == 0
        ):
            points.append((low, term.where))
        if 0 < trim <= ranges.FARTHEST_BOUNDARY and value_of(poly_of(high)) is None:
            points.append((high, term.where))
        points += [(mark, term.where) for mark in scope.style.marks]
    for point, where in points:
        needed = all_of(Rel("<=", low, point), Rel("<=", point, high))
        if facts.is_integer(scope, scope.normal(point)) and facts.is_defined(scope, point):
            if facts.holds(scope, needed):
                sides = Range(low, sub(point, ONE)), Range(add(point, ONE), high)
                middle = ONE if conditions else substitute(term.body, {var: point})
                return mul(middle, *(_product_of(var, side, term.body, where) for side in sides))
            scope.doubt(needed)
    return None


@rewrite("reindex a product")
def _shifted(scope: Scope, term: Big, low: Term, high: Term) -> Term | None:
    """The dummy k of a product may become k + t or t - k."""
    piece = totals.Total(((term.var, INTEGERS),), (), ((term.body, -1),))
    if (anchor := ranges.anchor(scope, piece)) is None:
        return None
    _, slope, origin = anchor
    ends = [mul(num(slope), sub(end, origin)) for end in (low, high)][::slope]
    change: dict[Sym, Term] = {term.var: add(origin, mul(num(slope), term.var))}
    return _product_of(term.var, Range(*ends), substitute(term.body, change), substitute(term.where, change))
