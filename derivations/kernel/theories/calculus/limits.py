"""Limits. In normal form a limit is an atom, unless comparing rates of growth gives its value."""

from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from derivations.kernel.core import arithmetic, facts, hypotheses, signs
from derivations.kernel.core.domains import defined_within, is_unbounded
from derivations.kernel.core.polynomials import (
    UNIT,
    Exponent,
    Monomial,
    Poly,
    constant,
    is_guarded,
    merged,
    plus,
    poly_of,
    raised,
    rational,
    scaled,
    term_of,
    without,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories.powers import laws
from derivations.kernel.theories.sums import naming, totals
from derivations.terms.build import (
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    REALS,
    add,
    fn,
    is_fn,
    is_integer,
    mul,
    neg,
    num,
    power,
)
from derivations.terms.nodes import Add, Entry, Fn, Limit, Num, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, substitute, subterms

_BELOW_EVERY_LOGARITHM = (0, Fraction(1, 10**9))
_AT_INFINITY = {"erf": ONE, "atan": mul(HALF, PI)}


def is_discrete(limit: Limit) -> bool:
    """A variable that is an index, a bound or the exponent of a negative number is an integer."""
    parts = list(subterms(limit.body))
    places: list[Term] = [p for p in parts if isinstance(p, Range | Sym | Entry) and p is not limit.var]
    places += [p for p in parts if isinstance(p, Pow) and isinstance(p.base, Num) and p.base.value < 0]
    return is_unbounded(limit.point) and any(limit.var in free_symbols(place) for place in places)


def _near(scope: Scope, var: Sym, limit: Limit) -> Scope:
    if is_unbounded(limit.point):
        known: Term = Rel(">", var if limit.point is INFINITY else neg(var), ONE)
    else:
        known = Rel({"+": ">", "-": "<", "": "!="}[limit.side], var, limit.point)
    return hypotheses.under(scope, ((var, REALS),), (*[is_integer(var)] * is_discrete(limit), known))


@lowers(Limit)
def _limit(scope: Scope, term: Limit) -> Poly:
    (var,), point = scope.fresh(), totals.bound(scope, term.point)
    term = Limit(term.var, point, "" if is_unbounded(point) else term.side, term.body)
    if scope.style.closed_forms and not shape_of(term) and (value := _by_growth(scope, term)) is not None:
        return value
    inner = _near(scope, var, term)
    body = arithmetic.canonical(inner, inner.normal(substitute(term.body, {term.var: var})))
    if var not in free_symbols(body):
        return scope.normal(body)
    return arithmetic.atom(scope, naming.closed(Limit(var, point, term.side, body)))


@rewrite("rates of growth")
def _by_growth(scope: Scope, limit: Limit) -> Poly | None:
    """Exponentials beat powers, and powers beat logarithms. A finite point a is approached as a ± 1/t."""
    (t,) = scope.fresh()
    large = (*[is_integer(t)] * is_discrete(limit), Rel(">", t, num(3)))
    growth = _Growth(hypotheses.under(scope, ((t, REALS),), large), t)
    if is_unbounded(limit.point):
        paths = [t if limit.point is INFINITY else neg(t)]
    else:
        paths = [
            add(limit.point, mul(num(side), power(t, -1)))
            for sign, side in (("-", 1), ("+", -1))
            if limit.side != sign
        ]
    values = [growth.limit(growth.scope.normal(substitute(limit.body, {limit.var: path}))) for path in paths]
    return values[0] if values[0] == values[-1] else None


class _Leading(NamedTuple):
    """(coefficient + o(1)) · rate. A rate is a product of powers of t, log t and their exponentials."""

    coefficient: Poly
    rate: Monomial


class _Growth:
    """The behaviour of normal forms as t → ∞. None means that it is not known."""

    def __init__(self, scope: Scope, t: Sym) -> None:
        self.scope, self.t, self.log = scope, t, fn("logabs", t)

    def limit(self, poly: Poly) -> Poly | None:
        leading = self._leading(poly)
        if leading is None or (trend := self._trend(leading.rate)) not in (signs.NEGATIVE, signs.NIL):
            return None
        return leading.coefficient if trend == signs.NIL else {}

    def _degree(self, monomial: Monomial) -> tuple[Exponent, Exponent] | None:
        """The powers of t and of log t, if nothing else in the monomial varies."""
        own = {atom: exponent for atom, exponent in monomial if self.t in free_symbols(atom)}
        degree = own.pop(self.t, 0) + own.pop(fn("abs", self.t), 0), own.pop(self.log, 0)
        return None if own else degree

    def _trend(self, rate: Monomial) -> int | None:
        """The sign of the limit of the rate's logarithm, whose greatest term decides."""
        terms: dict[tuple[Exponent, Exponent], Poly] = {}
        for monomial, coefficient in laws.logarithm(self.scope, {rate: fmpq(1)}).items():
            fixed = tuple(factor for factor in monomial if self.t not in free_symbols(factor[0]))
            is_log_log = without(monomial, *dict(fixed)) == ((fn("logabs", self.log), 1),)
            degree = _BELOW_EVERY_LOGARITHM if is_log_log else self._degree(monomial)
            if degree is None or degree <= (0, 0):
                return None
            terms.setdefault(degree, {})[fixed] = coefficient
        if not terms:
            return signs.NIL
        known = signs.sign(self.scope, greatest := terms[max(terms)])
        if known not in (signs.NEGATIVE, signs.POSITIVE):
            self.scope.doubt_signs(greatest)
            return None
        return known

    def _leading(self, poly: Poly) -> _Leading | None:
        parts = [self._of_monomial(monomial, coefficient) for monomial, coefficient in poly.items()]
        known = [part for part in parts if part is not None]
        if len(known) < len(parts) or is_guarded(poly):
            return None
        bounded = all(self._trend(part.rate) in (signs.NEGATIVE, signs.NIL) for part in known)
        if bounded and any(not part.rate for part in known):
            return _Leading(plus(*(part.coefficient for part in known if not part.rate)), ())
        for _, rate in known:
            if all(
                self._trend(merged(other, raised(rate, -1))) == signs.NEGATIVE
                for _, other in known
                if other != rate
            ):
                return _Leading(plus(*(part.coefficient for part in known if part.rate == rate)), rate)
        return None if known else _Leading({}, ())

    def _of_monomial(self, monomial: Monomial, scale: fmpq) -> _Leading | None:
        coefficient, rate = constant(scale), UNIT
        for atom, exponent in monomial:
            fixed = self.t not in free_symbols(atom)
            part = _Leading({((atom, exponent),): fmpq(1)}, ()) if fixed else self._of_factor(atom, exponent)
            if part is None:
                return None
            coefficient = arithmetic.times(self.scope, coefficient, part.coefficient)
            rate = arithmetic.times(self.scope, rate, {part.rate: fmpq(1)})
        return _Leading(coefficient, *rate) if [*rate.values()] == [1] else None

    def _of_factor(self, atom: Term, exponent: Exponent) -> _Leading | None:
        scope, own = self.scope, ((atom, exponent),)
        if self._degree(own) is not None:
            return _Leading(UNIT, own)
        if is_fn(atom, "exp") and (self._degree(*poly_of(atom.args[0])) or (0, 0)) > (0, 0):
            return _Leading(UNIT, own)
        if (
            isinstance(atom, Pow)
            and atom.exponent is self.t
            and exponent > 0
            and self.t not in free_symbols(atom.base)
        ):
            below_one, above_minus_one = Rel("<", atom.base, ONE), Rel(">", atom.base, MINUS_ONE)
            small = facts.holds(scope, below_one) and facts.holds(scope, above_minus_one)
            return _Leading({}, ((self.t, -64),)) if small else None  # it is o(t^-k) for every k
        base = self._of_atom(atom)
        if base is None and is_fn(atom, "sin", "cos"):
            base = _Leading({}, ((self.log, 1),))  # bounded, so it is o(log t)
        if base is None or (exponent < 0 and not signs.has(scope, base.coefficient, signs.NONZERO)):
            return None
        return _Leading(
            laws.raised_to(scope, base.coefficient, constant(rational(exponent))),
            raised(base.rate, exponent),
        )

    def _of_atom(self, atom: Term) -> _Leading | None:
        scope = self.scope
        if isinstance(atom, Add):
            return self._leading(poly_of(atom))
        if not isinstance(atom, Fn) or (inner := self._leading(scope.normal(atom.args[0]))) is None:
            return None
        size, trend = signs.sign(scope, inner.coefficient), self._trend(inner.rate)
        if atom.name == "abs":
            return _Leading(laws.root(scope, inner.coefficient, 1), inner.rate)
        if atom.name == "logabs" and not size & signs.NIL:
            return self._leading(
                laws.logarithm(scope, arithmetic.times(scope, inner.coefficient, {inner.rate: fmpq(1)}))
            )
        if atom.name in _AT_INFINITY and trend == signs.POSITIVE and size in (signs.NEGATIVE, signs.POSITIVE):
            return _Leading(
                scaled(scope.normal(_AT_INFINITY[atom.name]), 1 if size == signs.POSITIVE else -1), ()
            )
        if atom.name in ("exp", "sin", "cos", *_AT_INFINITY) and trend in (signs.NEGATIVE, signs.NIL):
            return _Leading(
                scope.normal(fn(atom.name, term_of(inner.coefficient if trend == signs.NIL else {}))), ()
            )
        scope.doubt_signs(inner.coefficient)
        return None


@defined_within(Limit)
def _domain(term: Limit) -> tuple[Term, ...]:
    """The body of a limit is defined near the point, which says nothing about any fixed one."""
    return ()
