"""Guesses at an antiderivative, by the methods of a first course. The kernel checks each by its slope."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce

from derivations.kernel.core import arithmetic
from derivations.kernel.core.polynomials import Exponent, Monomial, Poly, poly_of, product_term, term_of
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.calculus.derivatives import derivative
from derivations.terms.build import HALF, ONE, PI, TWO, ZERO, add, div, fn, is_fn, mul, neg, num, power, sub
from derivations.terms.nodes import Add, Big, Call, Sym, Term
from derivations.terms.traverse import children, free_symbols, replace, size, subterms

_DEPTH = 3
_MOST_FACTORS = 8


def _of_power(base: Term, exponent: Exponent) -> Term:
    """∫ base^exponent d(base)."""
    return fn("logabs", base) if exponent == -1 else div(power(base, exponent + 1), num(exponent + 1))


def _of_sine_and_cosine(angle: Term, a: int, b: int) -> Term:
    """∫ sin^a cos^b d(angle), by the reduction formulas."""
    sine, cosine = fn("sin", angle), fn("cos", angle)

    def term(c: Fraction, p: int, q: int) -> Term:
        return mul(num(c), power(sine, p), power(cosine, q))

    def lower(c: Fraction, p: int, q: int) -> Term:
        return mul(num(c), _of_sine_and_cosine(angle, p, q)) if c else ZERO

    if 1 in (a, b):
        return _of_power(sine, a) if b == 1 else neg(_of_power(cosine, b))
    if b < -1:
        return add(term(Fraction(-1, b + 1), a + 1, b + 1), lower(Fraction(a + b + 2, b + 1), a, b + 2))
    if a < -1:
        return add(term(Fraction(1, a + 1), a + 1, b + 1), lower(Fraction(a + b + 2, a + 1), a + 2, b))
    if a > 1:
        return add(term(Fraction(-1, a + b), a - 1, b + 1), lower(Fraction(a - 1, a + b), a - 2, b))
    if a == b:
        return fn("logabs", div(sine, cosine)) if a else angle
    return fn("logabs", div(add(ONE, sine), cosine) if b else div(sub(ONE, cosine), sine))


class Integrator:
    """Antiderivatives by `x`, of normal forms in `scope`."""

    def __init__(self, scope: Scope, x: Sym) -> None:
        self.scope, self.x = scope, x

    def of(self, term: Term, depth: int = _DEPTH) -> Term | None:
        poly = self.scope.normal(term)
        if any(isinstance(part, Big | Call) and self._varies(part) for part in subterms(term_of(poly))):
            return None
        if (whole := self._termwise(poly, depth)) is not None or not depth:
            return whole
        return self._substituted(poly, depth - 1)

    def _varies(self, term: Term) -> bool:
        return self.x in free_symbols(term)

    def _slope(self, term: Term) -> Term:
        return self.scope.tidy(derivative(term, self.x, [], self.scope.meter))

    def _rate(self, term: Term) -> Term | None:
        """The slope of a linear function."""
        return None if self._varies(slope := self._slope(term)) else slope

    def _termwise(self, poly: Poly, depth: int) -> Term | None:
        found = []
        for monomial, coefficient in poly.items():
            moving = tuple(factor for factor in monomial if self._varies(factor[0]))
            fixed = term_of({tuple(factor for factor in monomial if factor not in moving): coefficient})
            ways: list[Callable[[Monomial, int], Term | None]] = [
                self._of_line,
                self._of_angle,
                self._of_wave,
            ]
            ways += [self._of_quadratic, self._by_partial_fractions, *[self._by_parts] * bool(depth)]
            own = next((own for way in ways if (own := way(moving, depth)) is not None), None)
            if own is None and depth and len(poly) > 1:
                own = self._substituted(poly_of(product_term(moving)), depth - 1)
            if own is None:
                return None
            found.append(mul(fixed, own))
        return add(*found)

    def _of_line(self, monomial: Monomial, _depth: int) -> Term | None:
        """A power of one linear function."""
        if not monomial:
            return self.x
        body = product_term(monomial)
        inner = (part for atom, _ in monomial for part in subterms(atom) if isinstance(part, Add))
        base = next(filter(self._varies, inner), self.x)
        if not any(is_fn(atom, "sin", "cos") for atom, _ in monomial) and (rate := self._rate(base)):
            whole = self.scope.tidy(mul(body, base))
            if not self._varies(whole):
                return div(mul(whole, fn("logabs", base)), rate)
            if not self._varies(ratio := self.scope.tidy(div(self._slope(whole), body))):
                return div(whole, ratio)
        return None

    def _of_angle(self, monomial: Monomial, _depth: int) -> Term | None:
        exponents = {atom.name: int(exponent) for atom, exponent in monomial if is_fn(atom, "sin", "cos")}
        angles = {children(atom) for atom, _ in monomial}
        if len(exponents) < len(monomial) or len(angles) > 1 or max(map(abs, exponents.values())) > 16:
            return None
        (angle,) = angles.pop()
        rate = self._rate(angle)
        return rate and div(
            _of_sine_and_cosine(angle, exponents.get("sin", 0), exponents.get("cos", 0)), rate
        )

    def _of_wave(self, monomial: Monomial, _depth: int) -> Term | None:
        """xⁿ, times exponentials, sines and cosines of linear functions."""
        exponent: Term = ZERO
        degree, angles = 0, list[Term]()
        for atom, count in monomial:
            inner = children(atom)[0] if is_fn(atom, "exp", "sin", "cos") else None
            if inner and is_fn(atom, "exp") and self._rate(inner):
                exponent = add(exponent, mul(num(count), inner))
            elif not 0 < count <= _MOST_FACTORS or not (atom is self.x or (inner and self._rate(inner))):
                return None
            elif inner:
                angles += [sub(inner, mul(HALF, PI)) if is_fn(atom, "sin") else inner] * int(count)
            else:
                degree = int(count)
        if len(angles) > _MOST_FACTORS // 2:
            return None
        phases = reduce(
            lambda ps, a: [f(p, a) for p in ps for f in (add, sub)], angles[1:], angles[:1] or [ZERO]
        )
        return div(add(*(self._of_damped(degree, exponent, phase) for phase in phases)), num(len(phases)))

    def _of_damped(self, degree: int, exponent: Term, phase: Term) -> Term:
        """∫ xⁿ exp(exponent) cos(phase)."""
        growth, turn, x = self._slope(exponent), self._slope(phase), self.x
        if growth is turn is ZERO:
            return mul(fn("exp", exponent), fn("cos", phase), _of_power(x, degree))
        norm = add(power(growth, 2), power(turn, 2))
        c: Term = ONE
        s: Term = ZERO
        found = []
        for left in range(degree, -1, -1):
            c, s = (
                self.scope.tidy(div(own, norm))
                for own in (sub(mul(c, growth), mul(s, turn)), add(mul(c, turn), mul(s, growth)))
            )
            wave = add(mul(c, fn("cos", phase)), mul(s, fn("sin", phase)))
            found.append(mul(power(x, left) if left else ONE, wave))
            c, s = mul(num(-left), c), mul(num(-left), s)
        return mul(fn("exp", exponent), add(*found))

    def _of_quadratic(self, monomial: Monomial, depth: int) -> Term | None:
        """xⁿ / (a x² + b x + c), if that has no real root."""
        x, exponents = self.x, dict(monomial)
        degree = exponents.pop(x, 0)
        if [*exponents.values()] != [-1] or not isinstance(bottom := next(iter(exponents)), Add):
            return None
        slope = self._slope(bottom)
        if (curvature := self._rate(slope)) is None or curvature is ZERO or not 0 <= degree <= _MOST_FACTORS:
            return None
        if degree:
            # Take off a multiple of the denominator, or of its slope, that has the same leading term.
            top = mul(TWO, power(x, degree - 2), bottom) if degree > 1 else slope
            known = mul(TWO, _of_power(x, degree - 2)) if degree > 1 else fn("logabs", bottom)
            lower = self.scope.tidy(sub(power(x, degree), div(top, curvature)))
            rest = self.of(div(lower, bottom), depth)
            return rest and add(div(known, curvature), rest)
        gap = self.scope.tidy(sub(mul(TWO, curvature, bottom), power(slope, 2)))
        width = power(gap, HALF.value)
        return div(mul(TWO, fn("atan", div(slope, width))), width)

    def _by_partial_fractions(self, monomial: Monomial, depth: int) -> Term | None:
        """Of two linear denominators A and B, some combination B′ A - A′ B is a constant."""
        lines = [(atom, rate) for atom, count in monomial if count < 0 and (rate := self._rate(atom))]
        if len(lines) < 2:
            return None
        (a, a_rate), (b, b_rate) = lines[:2]
        gap, body = self.scope.tidy(sub(mul(b_rate, a), mul(a_rate, b))), product_term(monomial)
        first, second = (self.of(mul(body, line), depth) for line in (a, b))
        return first and second and div(sub(mul(b_rate, first), mul(a_rate, second)), gap)

    def _by_parts(self, monomial: Monomial, depth: int) -> Term | None:
        """A logarithm or an arc is differentiated."""
        awkward = tuple(f for f in monomial if is_fn(f[0], "logabs", "atan", "asin") and f[1] > 0)
        rest = product_term(tuple(factor for factor in monomial if factor not in awkward))
        if len(awkward) != 1 or (outer := self.of(rest, 0)) is None:
            return None
        inner = self.of(mul(outer, self._slope(product_term(awkward))), depth - 1)
        return inner and sub(mul(outer, product_term(awkward)), inner)

    def _inner_functions(self, term: Term) -> Iterator[Term]:
        parts = (part for part in subterms(term) if self._varies(part) and part is not self.x)
        for part in sorted(parts, key=size):
            if is_fn(part, "sin", "cos", "exp", "logabs", "atan", "asin"):
                yield from (own for own in (part.args[0], part) if own is not self.x)
            elif isinstance(part, Add) and part is not term:
                yield part

    def _substituted(self, poly: Poly, depth: int) -> Term | None:
        """The integrand is a function of g, times the slope of g."""
        scope, u = self.scope, Sym(self.x.name + "'")
        for inner in list(dict.fromkeys(self._inner_functions(term_of(poly))))[:4]:
            if (slope := self._slope(inner)) is ZERO:
                continue
            body = replace(arithmetic.canonical(scope, scope.normal(div(term_of(poly), slope))), inner, u)
            if self._varies(body) and not self._varies(slope):
                body = replace(body, self.x, div(sub(u, replace(inner, self.x, ZERO)), slope))
            if not self._varies(body) and (found := Integrator(scope, u).of(body, depth)) is not None:
                return replace(found, u, inner)
        return None
