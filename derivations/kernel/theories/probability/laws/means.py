"""Means under a named law: from the table where it knows them, and else as sums and integrals."""

from collections.abc import Iterator
from itertools import pairwise

from flint import fmpz

from derivations.kernel.core import brackets, facts, hypotheses
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.polynomials import Monomial, Poly, poly_of, product_term, term_of, without
from derivations.kernel.core.randomness import variables
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.probability.conditioning import Mean
from derivations.kernel.theories.probability.laws.closure import law_of
from derivations.kernel.theories.probability.laws.stated import are_apart, has_laws, stated_law
from derivations.kernel.theories.probability.laws.table import (
    Provided,
    density,
    entry,
    moved_moment,
    normal_below,
)
from derivations.kernel.theories.sums.summands import Summand, given, natural, summand_of
from derivations.kernel.theories.sums.totals import Total
from derivations.terms.algebra import Expr, Operand, call
from derivations.terms.build import (
    INFINITY,
    INTEGERS,
    MINUS_INFINITY,
    ONE,
    TRUE,
    TWO,
    ZERO,
    add,
    conjuncts,
    div,
    factors_of,
    fn,
    inside,
    is_fn,
    mul,
    neg,
    sub,
)
from derivations.terms.fields.laws import Law
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Big, Fn, Interval, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, children, free_symbols, replace, substitute, subterms

_VALUE = Sym("the value of a random variable")


def _holds_by_logarithms(scope: Scope, condition: Term) -> bool:
    """q exp(t) < 1 is mostly stated as t < -log q."""
    match condition:
        case Rel("<", left, right) if right is ONE and facts.is_defined(scope, left):
            factors = factors_of(left)
            are_positive = all(facts.holds(scope, Rel(">", factor, ZERO)) for factor in factors)
            return are_positive and facts.holds(scope, Rel("<", add(*(fn("log", f) for f in factors)), ZERO))
    return False


def _granted(scope: Scope, found: Provided | None) -> Term | None:
    conditions = (c for c in found.conditions if not _holds_by_logarithms(scope, c)) if found else ()
    is_right = found and given(scope, *conditions) and facts.is_defined(scope, found.value)
    return found.value if found and is_right else None


def _of_counts(scope: Scope, law: Law, f: Summand) -> Term | None:
    """E[X^k z^X], by falling powers."""
    family, parameters = entry(law)
    count, z, start = natural(f.power), Expr(scope.tidy(mul(f.ratio, fn("exp", f.linear)))), law.support.low
    if count is None or not f.signed or f.logs or f.others or not facts.is_defined(scope, Pow(z.term, start)):
        return None
    found = [_granted(scope, family.falling(j, z, *parameters)) for j in range(count + 1)]
    if len(falling := [Expr(value) for value in found if value]) <= count:
        return None
    powers: list[Operand] = [
        sum((int(fmpz.stirling_s2(k, j)) * falling[j] for j in range(k + 1)), start=Expr(0))
        for k in range(count + 1)
    ]
    return (z**start * moved_moment(count, Expr(start), Expr(1), powers)).term


def _of_normal(law: Law, count: int, tilt: Expr, piece: Interval) -> Term:
    """E[X^count exp(t X)] over a piece. The factor exp(t X) moves the mean; the rest is by parts."""
    mean, variance = map(Expr, law.parameters)
    centre = mean + variance * tilt
    ends = [(Expr(end), side) for end, side in ((piece.low, -1), (piece.high, 1)) if not is_unbounded(end)]
    mass = sum((side * normal_below(end, centre, variance) for end, side in ends), start=Expr(0))
    moments = [mass + int(piece.high is INFINITY)]
    for k in range(count):
        at_ends = (
            side * end**k * density(Law("normal", (centre.term, variance.term)), end.term)
            for end, side in ends
        )
        earlier = k * moments[k - 1] if k else Expr(0)
        moments.append(centre * moments[k] + variance * (earlier - sum(at_ends, start=Expr(0))))
    return (call("exp", mean * tilt + variance * tilt**2 / 2) * moments[count]).term


def _chance(scope: Scope, law: Law, piece: Interval) -> Term | None:
    family, parameters = entry(law)
    low = 0 if piece.low is law.support.low else family.below(Expr(piece.low), *parameters)
    high = 1 if piece.high is law.support.high else family.below(Expr(piece.high), *parameters)
    return None if low is None or high is None else _granted(scope, Provided((Expr(high) - low).term, ()))


def _of_reals(scope: Scope, law: Law, f: Summand, x: Sym, piece: Interval) -> Term | None:
    family, parameters = entry(law)
    count = natural(f.power) if f.signed else None
    if f.ratio is not ONE or f.tail is not ZERO:
        return None
    if f.logs or f.others:
        before_one = [(fn("logabs", scope.tidy(sub(x, ONE))), 1)]
        place = 0 if (f.logs, f.others) == (1, []) else 1 if (f.logs, f.others) == (0, before_one) else 2
        is_alone = f.power is ZERO and f.linear is ZERO and piece is law.support
        known = (family.logs(*parameters) or ())[place : place + 1] if is_alone else ()
        return known[0].term if known else None
    if law.name == "normal":
        return None if count is None else _of_normal(law, count, Expr(f.linear), piece)
    if f.power is ZERO and f.linear is ZERO:
        return _chance(scope, law, piece)
    if piece is not law.support:
        return None
    if count and f.linear is ZERO and family.standard(1, *parameters):
        moments = [_granted(scope, family.standard(k, *parameters)) for k in range(1, count + 1)]
        location, scale = map(Expr, family.frame(*parameters))
        return moved_moment(count, location, scale, [1, *filter(None, moments)]) if all(moments) else None
    generating = family.generating(Expr(f.linear), *parameters) if f.power is ZERO else None
    return _granted(scope, generating or family.power(Expr(f.power), Expr(f.linear), *parameters))


def _of_wave(scope: Scope, law: Law, monomial: Monomial, x: Sym) -> Term | None:
    """E[cos t X] and E[sin t X]."""
    match monomial:
        case ((Fn("cos" | "sin" as name, (angle,)), 1),) if all((x, 1) in m for m in poly_of(angle)):
            family, parameters = entry(law)
            t = term_of({without(m, x): c for m, c in poly_of(angle).items()})
            if x not in free_symbols(t) and (wave := family.characteristic(Expr(t), *parameters)):
                return _granted(scope, Provided((wave[0] * call(name, wave[1])).term, ()))
    return None


def _corners(scope: Scope, body: Term, x: Sym) -> Iterator[Term]:
    """Where a bracket or a modulus that is linear in x changes."""
    for part in subterms(body):
        if is_fn(part, "when", "abs") and x in free_symbols(part):
            inner = part.args[0]
            side = brackets.side_of(inner) if isinstance(inner, Rel) else poly_of(inner)
            slope = term_of({without(m, x): c for m, c in side.items() if (x, 1) in m})
            rest = term_of({m: c for m, c in side.items() if (x, 1) not in m})
            root = div(neg(rest), slope)
            is_plain = free_symbols(root) <= free_symbols(body) - {x} and slope is not ZERO
            if is_plain and facts.is_defined(scope, root):
                yield scope.tidy(root)


def _pieces(scope: Scope, support: Interval, corners: list[Term]) -> list[Interval] | None:
    """The support, cut at the corners. None if their order is not known."""

    def is_before(first: Term, second: Term) -> bool:
        if is_unbounded(first, second):
            return first is MINUS_INFINITY or second is INFINITY
        return facts.holds(scope, Rel("<=", first, second))

    cuts = [support.low, support.high]
    for corner in dict.fromkeys(corners):
        if is_before(corner, cuts[0]) or is_before(cuts[-1], corner):
            continue
        place = next(
            k for k, cut in enumerate([*cuts, INFINITY]) if cut is INFINITY or not is_before(cut, corner)
        )
        if not is_before(corner, cuts[place]) or not place:
            scope.doubt(Rel("<=", cuts[place], corner), customary=not place)
            return None
        cuts.insert(place, corner)
    return [Interval(*ends) for ends in pairwise(cuts)]


def _over(scope: Scope, law: Law, x: Sym, piece: Range | Interval, body: Term, as_total: bool) -> Term | None:
    is_discrete = isinstance(piece, Range)
    binders = ((x, INTEGERS if is_discrete else piece),)
    inner = hypotheses.under(scope, binders, (*conjuncts(inside(x, piece)),) if is_discrete else ())
    parts = []
    for monomial, coefficient in inner.normal(body).items():
        own = tuple(factor for factor in monomial if x in free_symbols(factor[0]))
        constant = term_of({without(monomial, *dict(own)): coefficient})
        f, value = summand_of(scope, Total(binders, (), own), x), None
        if f.square is ZERO and facts.is_defined(scope, fn("", constant, f.power, f.linear, f.ratio)):
            value = (
                _of_reals(scope, law, f, x, piece)
                if isinstance(piece, Interval)
                else _of_counts(scope, law, f)
            )
        if value is None and piece is law.support and facts.is_defined(scope, constant):
            value = _of_wave(scope, law, own, x)
        if value is not None:
            parts.append(mul(constant, value))
        elif as_total:
            weighted = mul(density(law, x), constant, product_term(own))
            parts.append(Big("sum" if is_discrete else "integral", x, piece, TRUE, weighted))
        else:
            return None
    return add(*parts)


def mean_under(scope: Scope, law: Law, var: Sym, body: Term, as_total: bool) -> Term | None:
    """The mean of `body` if `var` has the law. With `as_total`, what the table lacks is left as a total."""
    law = Law(law.general.name, tuple(map(scope.tidy, law.general.parameters)))
    is_regular = all(facts.holds(scope, part) for part in law.requirements)
    if shape_of(body) or not (is_regular or law.name == "normal"):
        return None
    (x,) = scope.fresh()
    body, support = substitute(body, {var: x}), law.support
    if isinstance(support, Range):
        if support is Range(ZERO, ONE):
            values = [mul(density(law, k), substitute(body, {x: k})) for k in (ZERO, ONE)]
            return add(*values) if facts.is_defined(scope, add(*values)) else None
        return _over(scope, law, x, support, body, as_total)
    whole = hypotheses.under(scope, ((x, support),), ())
    bends = [law.parameters[0]] if law.name == "Laplace" and as_total else []
    corners = [*_corners(scope, whole.tidy(body), x), *bends]
    for half in _pieces(scope, support, corners) or () if corners else ():  # A modulus may hide a corner.
        corners += _corners(scope, hypotheses.under(scope, ((x, half),), ()).tidy(body), x)
    if not is_regular:  # The table holds for a variance of 0 too, but there is no density.
        return None if corners else _over(scope, law, x, support, body, as_total=False)
    if law.name == "log-normal" and not corners:
        logarithm = substitute(body, {x: fn("exp", _VALUE)})
        return mean_under(scope, Law("normal", law.parameters), _VALUE, logarithm, as_total)
    found = [_over(scope, law, x, piece, body, as_total) for piece in _pieces(scope, support, corners) or ()]
    return add(*filter(None, found)) if found and all(found) else None


def _sources(scope: Scope, body: Term) -> Iterator[Term]:
    """The parts of `body` that may have a law of their own."""
    yield from variables(scope.random, body)
    for part in subterms(body):
        if isinstance(part, Big):
            yield part
        elif is_fn(part, "when", "abs", "exp", "logabs", "cos", "sin") or (
            isinstance(part, Pow) and part.exponent is not TWO
        ):
            inner = children(part)[0]
            inner = inner.left if isinstance(inner, Rel) else inner
            if not isinstance(inner, Sym | Big):
                yield inner


def _law_beside(scope: Scope, source: Term, others: Term) -> Law | None:
    """The law of `source`, given the random variables of `others`."""
    if (stated := stated_law(scope, source)) and (parents := variables(scope.random, stated)):
        is_given = set(variables(scope.random, others)) <= set(parents) and source not in parents
        return stated if is_given and not any(map(bound_by, subterms(fn("", others, stated)))) else None
    return law_of(scope, source) if are_apart(scope, source, others) else None


@rewrite("mean under a named law")
def under_law(scope: Scope, monomial: Monomial, mean: Mean) -> Poly | None:
    """E[g(X, Y)] = E[G(Y)], where G(y) is the mean of g(x, y) under the law of X, if X is independent of Y
    or that is its law given Y.
    """
    if mean.law or not has_laws(scope):
        return None
    body = product_term(monomial)
    if any(is_moment(part) for part in subterms(body)):
        return None
    for source in dict.fromkeys(_sources(scope, body)):
        if shape_of(source) or not free_symbols(source) <= free_symbols(body):
            continue
        rest = replace(body, source, _VALUE)
        if rest is body or not (law := _law_beside(scope, source, fn("", rest, *mean.given))):
            continue
        if (value := mean_under(scope, law, _VALUE, rest, scope.style.closed_forms)) is not None:
            return scope.normal(mean.of(value))
    return None
