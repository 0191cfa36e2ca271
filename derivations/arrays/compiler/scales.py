"""A formula in which each large or small part is kept as m eˢ, so that only the result can overflow.

Products add their scales. A sum takes out the largest of them, and a logarithm sets it free.
"""

from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from derivations.arrays.compiler.overflow import logarithm, without_overflow
from derivations.arrays.compiler.slopes import slope
from derivations.arrays.layout.entries import entry
from derivations.terms.build import (
    EULER,
    HALF,
    ONE,
    TRUE,
    ZERO,
    add,
    div,
    factors_of,
    fn,
    is_fn,
    mul,
    num,
    sub,
    times,
)
from derivations.terms.definitions import DefinitionTable
from derivations.terms.fields.complex_numbers import is_complex
from derivations.terms.nodes import Add, Big, Call, Cases, Entry, Fn, Mul, Num, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, map_children, subterms

_LOWEST = num(-(10**30))
"""The scale of 0. It is finite, so that it can be subtracted from itself."""
_FAST_GROWING = ("gamma", "factorial", "binom", "beta")


class Scaled(NamedTuple):
    mantissa: Term
    scale: Term = ZERO

    def relative_to(self, scale: Term) -> Term:
        return self.mantissa if scale is self.scale else mul(self.mantissa, fn("exp", sub(self.scale, scale)))


def _product(*factors: Scaled) -> Scaled:
    return Scaled(mul(*(each.mantissa for each in factors)), add(*(each.scale for each in factors)))


def _exponential(exponent: Term) -> Scaled:
    if is_complex(exponent):
        return Scaled(fn("exp", sub(exponent, fn("Re", exponent))), fn("Re", exponent))
    return Scaled(ONE, exponent)


def _unless_zero(term: Term, value: Term, at_zero: Term) -> Term:
    return Cases(((at_zero, Rel("=", term, ZERO)), (value, TRUE)))


def _normalised(number: Scaled) -> Scaled:
    """With a mantissa of modulus 1 or 0."""
    mantissa, scale = number
    if mantissa is ONE or is_fn(mantissa, "sign"):
        return number
    size = fn("abs", mantissa)
    unit = div(mantissa, _unless_zero(mantissa, size, ONE)) if is_complex(mantissa) else fn("sign", mantissa)
    return Scaled(unit, _unless_zero(mantissa, add(fn("plain log", size), scale), _LOWEST))


def _is_contraction(term: Term) -> bool:
    """Whether it is a sum of products of inputs, which BLAS computes."""
    if isinstance(term, Big) and term.op == "sum":
        return all(isinstance(f, Sym | Entry | Num) or _is_contraction(f) for f in factors_of(term.body))
    return False


class Scaler:
    """It scales exponentials. If `thorough`, it scales every factor, which costs more and loses some digits.

    `indices` are the formula's free indices.
    """

    def __init__(self, definitions: DefinitionTable, indices: Collection[Sym], thorough: bool) -> None:
        self._definitions, self._indices, self._thorough = definitions, set(indices), thorough
        self._opened: Callable[[Term], Term] = cache(self._open)
        self._value: Callable[[Term], Term] = cache(self._rewritten)
        self._scaled: Callable[[Term], Scaled] = cache(self._scale)

    def __call__(self, term: Term) -> Term:
        """An equal term, in index notation as `term` is."""
        opened = self._opened(term)
        return without_overflow(term) if self._value(opened) is opened else self._value(opened)

    def _open(self, term: Term) -> Term:
        """Without definitions and derivatives, which may hide an exponential."""
        whole, *place = children(term) if isinstance(term, Entry) else (term,)
        if meaning := self._definitions.meaning(whole):
            return self._opened(entry(meaning, *place))
        if found := slope(term, self._definitions):
            return self._opened(found)
        if isinstance(term, Pow) and term.base is EULER:
            return fn("exp", self._opened(term.exponent))
        return term if _is_opaque(term) else map_children(term, self._opened)

    def _is_scaled(self, term: Term) -> bool:
        return self._scaled(term).scale is not ZERO

    def _rewritten(self, term: Term) -> Term:
        match term:
            case Fn("log", (inner,)) if not is_fn(inner, "det"):
                return self._logarithm(inner)
            case Mul() if sum(map(self._is_scaled, factors_of(term))) > 1:
                return self._unscaled(self._scaled(term))
            case Pow(base) if not isinstance(base, Sym | Entry) and self._is_scaled(base):
                return self._unscaled(self._scaled(term))
            case Big("product") if self._is_scaled(term):
                return self._unscaled(self._scaled(term))
        return term if _is_opaque(term) or _is_contraction(term) else map_children(term, self._value)

    def _logarithm(self, term: Term) -> Term:
        if stable := logarithm(term):
            return self._value(stable)
        scaler = self
        if not self._thorough and any(isinstance(p, Big) and p.op == "product" for p in subterms(term)):
            scaler = Scaler(self._definitions, self._indices, thorough=True)
        mantissa, scale = scaler._scaled(term)
        if scale is ZERO or isinstance(term, Sym | Entry):
            return fn("log", self._value(term))
        return add(fn("plain log", mantissa), scale)

    def _unscaled(self, number: Scaled) -> Term:
        if number.mantissa is ONE:
            return fn("exp", number.scale)
        if self._thorough:
            mantissa, scale = _normalised(number)
            return mul(mantissa, fn("exp", scale))
        half = fn("exp", mul(HALF, number.scale))  # eˢ may overflow where m eˢ does not
        return Mul((number.mantissa, half, half))

    def _scale(self, term: Term) -> Scaled:
        found = self._by_parts(term)
        if found and found.scale is not ZERO:
            return found
        if isinstance(term, Num):
            return Scaled(term)
        # `_value` asks for the scale of these, and so cannot be asked for them.
        is_compound = isinstance(term, Mul | Pow | Big) and found
        plain = Scaled(found.mantissa if found and is_compound else self._value(term))
        return _normalised(plain) if self._thorough else plain

    def _by_parts(self, term: Term) -> Scaled | None:
        match term:
            case Fn("exp", (exponent,)):
                return _exponential(self._value(exponent))
            case Fn("sinh" | "cosh" as name, (inner,)) if not is_complex(inner):
                size = fn("abs", x := self._value(inner))
                even = mul(HALF, add(ONE, fn("exp", mul(num(-2), size))))
                return Scaled(even if name == "cosh" else mul(fn("tanh", x), even), size)
            case Fn("abs" | "conjugate" | "Re" | "Im" as name, (inner,)):
                return Scaled(fn(name, self._scaled(inner).mantissa), self._scaled(inner).scale)
            case Fn(name) if name in _FAST_GROWING and self._thorough:
                call = map_children(term, self._value)
                return Scaled(fn("sign of", call), fn("max", fn("log of modulus", call), _LOWEST))
            case Mul(factors):
                return _product(*map(self._scaled, factors))
            case Pow(base, exponent):
                return self._power(self._scaled(base), self._value(exponent))
            case Add(args) if not all(isinstance(f, Sym | Entry | Num) for f in _signless(args)):
                parts = list(map(self._scaled, args))
                scales = tuple(dict.fromkeys(part.scale for part in parts))
                peak = Fn("max", scales) if len(scales) > 1 else scales[0]
                return Scaled(add(*(part.relative_to(peak) for part in parts)), peak)
            case Cases(branches):
                pairs = [(self._scaled(value), self._value(case)) for value, case in branches]
                if any(part.scale is not ZERO for part, _ in pairs):
                    return Scaled(*(Cases(tuple((part[k], case) for part, case in pairs)) for k in (0, 1)))
            case Big("sum", _, Range()):
                return self._sum(term)
            case Big("product", _, Range()):
                body = self._scaled(term.body)
                mantissa, scale = _normalised(body) if self._thorough else body
                total = ZERO if scale is ZERO else term.but(op="sum", body=scale)
                return Scaled(ONE if mantissa is ONE else term.but(body=mantissa), total)
        return None

    def _power(self, base: Scaled, exponent: Term) -> Scaled:
        if self._thorough and not (isinstance(exponent, Num) and abs(exponent.value) <= 2):
            base = _normalised(base)
        mantissa = ONE if base.mantissa is ONE else Pow(base.mantissa, exponent)
        return _product(Scaled(mantissa), _exponential(times(exponent, base.scale)))

    def _sum(self, total: Big) -> Scaled:
        """Factors with other indices get scales of their own, so that a matrix product stays one."""
        self._indices.add(total.var)
        groups: dict[frozenset[Sym], list[Scaled]] = {}
        factors = [(free_symbols(factor) & self._indices, factor) for factor in factors_of(total.body)]
        for own, factor in sorted(factors, key=lambda pair: -len(pair[0])):
            key = next((key for key in groups if own <= key), own) if total.var in own else frozenset()
            groups.setdefault(key, []).append(self._scaled(factor))
        mantissas, peaks = [], []
        for group in (_product(*members) for members in groups.values()):
            peak = group.scale
            if total.var in free_symbols(peak):
                peak = fn("max", total.but(op="max", body=peak), _LOWEST)
            mantissas.append(group.relative_to(peak))
            peaks.append(peak)
        return Scaled(total.but(body=mul(*mantissas)), add(*peaks))


def _signless(summands: tuple[Term, ...]) -> list[Term]:
    """x for each x, -x or 2x."""
    rests = ([f for f in factors_of(each) if not isinstance(f, Num)] for each in summands)
    return [mul(*rest) for rest in rests]


def _is_opaque(term: Term) -> bool:
    """Whether its children are subscripts or whole matrices."""
    return isinstance(term, Sym | Entry | Call | Range) or any(map(shape_of, children(term)))
