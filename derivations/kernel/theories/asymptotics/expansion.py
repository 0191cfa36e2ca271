"""The series of a term as its variable follows a path. Each kind of term registers with `expands`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from math import factorial
from typing import Any

from flint import fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import facts
from derivations.kernel.core.hooks import TrustedHook, kind_of
from derivations.kernel.core.polynomials import Poly, constant, scaled, term_of
from derivations.kernel.core.polynomials import single as atom
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.asymptotics.scales import CONSTANT
from derivations.kernel.theories.asymptotics.series import Algebra, Bound, Series, single
from derivations.kernel.theories.matrices.letters import squared_norm
from derivations.kernel.theories.powers import laws
from derivations.terms.build import HALF, MINUS_ONE, div, fn, mul, power
from derivations.terms.fields.asymptotics import Growth, has_growth
from derivations.terms.nodes import Add, Entry, Fn, Identity, Mul, Num, Pow, Sym, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children, free_symbols, map_children

expands: TrustedHook[Callable[[Expansion, Any], Series | None]] = TrustedHook("Expansion")
"""By kind: the series of a term that varies, from `Expansion.of` for those of its parts."""


class Expansion(Algebra):
    """`known` holds what premises say of unknowns. `factors` are positive symbols, one for each Θ."""

    def __init__(
        self,
        scope: Scope,
        length: int,
        var: Sym,
        path: Series,
        known: Mapping[Term, Term] | None = None,
        factors: Iterable[Sym] = (),
    ) -> None:
        super().__init__(scope, length)
        self.var, self.path, self.known, self.factors = var, path, dict(known or {}), iter(factors)
        self._done: dict[Term, Series] = {var: path}

    def varies(self, term: Term) -> bool:
        return self.var in free_symbols(term) or has_growth(term)

    def constant(self, term: Term) -> Poly:
        if self.varies(term) or not facts.is_defined(self.scope, term):
            raise UnsupportedError("a coefficient may have no value")
        return self.scope.normal(term)

    def of(self, term: Term) -> Series:
        if term in self._done:
            return self._done[term]
        self.scope.meter.spend(2)
        if term in self.known:
            series = self.of(self.known.pop(term))  # one function, whose own series may not mention it
        elif not self.varies(term):
            series = single(self.constant(term))
        elif (series := expands.first(kind_of(term), self, term)) is None:
            raise UnsupportedError("a term has no known expansion")
        if not has_growth(term):
            self._done[term] = series
        return series


@expands(Add)
def _sum(expansion: Expansion, term: Add) -> Series:
    """Term by term. The greatest remainder stays."""
    return expansion.sum(*map(expansion.of, term.args))


@expands(Mul)
def _product(expansion: Expansion, term: Mul) -> Series:
    """Factor by factor, in order."""
    return reduce(expansion.product, map(expansion.of, term.args))


@expands(Growth)
def _member(expansion: Expansion, term: Growth) -> Series | None:
    """O(g) and o(g) are remainders. Θ(g) is g times a factor between two positive constants."""
    if term.kind in ("Omega", "omega"):
        return None
    body = expansion.of(term.body)
    if term.kind == "Theta" and (factor := next(expansion.factors, None)):
        return expansion.product(single(atom(factor)), body)
    return Series((), expansion.multiplied(body.bound, Bound(CONSTANT, strict=term.kind == "o")))


@expands(Pow)
def _power(expansion: Expansion, term: Pow) -> Series | None:
    """The binomial series, or exp(e log b) for a positive base. A power of -1 is bounded."""
    base, exponent = term.base, term.exponent
    if shape_of(base):
        is_count = isinstance(exponent, Num) and exponent.value.denominator == 1 and 0 < exponent.value < 9
        return expansion.of(mul(*[base] * int(exponent.fields[0]))) if is_count else None
    if not expansion.varies(exponent):
        return expansion.power(expansion.of(base), expansion.constant(exponent))
    if base is MINUS_ONE:
        return Series((), Bound(CONSTANT))
    if expansion.sign(expansion.of(base)) < 0:
        raise UnsupportedError("a negative base has a varying exponent")
    return expansion.of(fn("exp", mul(exponent, fn("log", base))))


@expands("exp", "log", "logabs", "abs")
def _elementary(expansion: Expansion, term: Fn) -> Series | None:
    """By their series, once the leading term is taken out. |f| is ±f by the sign of that term."""
    if shape_of(term):
        return None
    inner = expansion.of(term.args[0])
    if term.name in ("abs", "logabs") and inner.terms:
        side = expansion.sign(inner)
        inner = expansion.mapped(inner, lambda own: scaled(own, side))
    if term.name == "abs":
        return inner
    return expansion.exponential(inner) if term.name == "exp" else expansion.logarithm(inner)


@expands("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "max", "min", "tan", "norm", "requiring")
def _defined(expansion: Expansion, term: Fn) -> Series | None:
    """By its definition."""
    x = term.args[0]
    if term.name in ("requiring", "norm"):
        return expansion.of(x if term.name == "requiring" else power(squared_norm(x), HALF.value))
    plain = div(fn("sin", x), fn("cos", x)) if term.name == "tan" else laws.spelled_out(term.name, term.args)
    return expansion.of(plain) if plain and not shape_of(term) else None


@expands("transpose", "tr", Entry)
def _linear(expansion: Expansion, term: Term) -> Series | None:
    """A linear map acts on each coefficient."""
    inner, *others = children(term)
    if any(map(expansion.varies, others)):
        return None

    def image(own: Poly) -> Poly:
        return expansion.scope.normal(map_children(term, lambda p: term_of(own) if p is inner else p))

    return expansion.mapped(expansion.of(inner), image)


@expands("floor", "ceil")
def _rounded(expansion: Expansion, term: Fn) -> Series:
    """x + O(1)."""
    return expansion.sum(expansion.of(term.args[0]), Series((), Bound(CONSTANT)))


@expands("expm")
def _matrix_exponential(expansion: Expansion, term: Fn) -> Series | None:
    """Σ Xᵏ / k!, if X goes to 0."""
    inner = expansion.of(term.args[0])
    if not expansion.is_small(inner.bound):
        return None
    identity = expansion.scope.normal(Identity(sides(term)[0]))
    return expansion.composed(lambda k: constant(fmpq(1, factorial(k))) if k else identity, inner)
