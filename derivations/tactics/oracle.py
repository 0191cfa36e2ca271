"""SymPy as a source of closed forms. Terms are passed as objects, so no text is ever evaluated."""

import math
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from types import FrameType
from typing import Any

import sympy

from derivations.errors import OutOfBudgetError, OutOfTimeError, UnsupportedError
from derivations.kernel.core import facts, signs
from derivations.kernel.proof.goals import Goal
from derivations.terms.build import (
    EULER,
    INFINITY,
    ONE,
    PI,
    TRUE,
    ZERO,
    add,
    all_of,
    any_of,
    fn,
    is_fn,
    is_integer,
    mul,
    negation,
    num,
    sub,
)
from derivations.terms.nodes import (
    ELEMENTWISE,
    Add,
    Big,
    Fn,
    Interval,
    Limit,
    Mul,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, size, sort_key, subterms

_HIGHEST_DEGREE = 100_000
_SECONDS = 4
_RENAMED = {"abs": "Abs", "max": "Max", "min": "Min", "binom": "binomial", "ceil": "ceiling"}
_FUNCTIONS = {name: getattr(sympy, _RENAMED.get(name, name)) for name in (*ELEMENTWISE, *_RENAMED, "beta")}
_ASSUMPTIONS = {
    signs.POSITIVE: "positive",
    signs.NEGATIVE: "negative",
    signs.NONNEGATIVE: "nonnegative",
    signs.NONPOSITIVE: "nonpositive",
    signs.NONZERO: "nonzero",
}


class _Translation:
    """Symbols carry the signs that the goal knows. If `generic`, SymPy's special cases are passed over."""

    def __init__(self, goal: Goal, term: Term, generic: bool = False) -> None:
        self.scope, self.generic = goal.scope, generic
        self.symbols: dict[Term, Any] = {PI: sympy.pi, INFINITY: sympy.oo}
        self.meanings: dict[Any, Term] = {sympy.pi: PI, sympy.E: EULER}
        self._declare(sorted((symbol for symbol in free_symbols(term) if not shape_of(symbol)), key=sort_key))

    def _declare(self, symbols: list[Sym]) -> None:
        """If a > b is known, a is written as b plus a positive symbol, which is all that SymPy can use."""

        def above(symbol: Term) -> list[Term]:
            return [other for other in (*symbols, ONE) if facts.holds(self.scope, Rel(">", symbol, other))]

        for symbol in sorted(symbols, key=lambda symbol: len(above(symbol))):
            whole = facts.holds(self.scope, is_integer(symbol))
            base = ZERO if whole else next(iter(above(symbol)), ZERO)
            known = _ASSUMPTIONS.get(signs.sign(self.scope, self.scope.normal(sub(symbol, base))), "real")
            own = sympy.Symbol(f"p{len(self.symbols)}", **{known: True, "integer" if whole else "real": True})
            self.symbols[symbol], self.meanings[own] = self.there(base) + own, sub(symbol, base)

    def _bound(self, var: Sym, body: Term, **assumptions: bool) -> tuple[Any, Any]:
        outer = dict(self.symbols)
        self.symbols[var] = own = sympy.Symbol(f"x{len(self.symbols)}_{size(body)}", **assumptions)
        inside, self.symbols = self.there(body), outer
        return own, inside

    def there(self, term: Term) -> Any:
        match term:
            case Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Add(args) | Mul(args):
                return (sympy.Add if isinstance(term, Add) else sympy.Mul)(*map(self.there, args))
            case Pow(base, exponent):
                return self.there(base) ** self.there(exponent)
            case Fn("requiring", (value, _)):
                return self.there(value)
            case Fn(name, args) if name in _FUNCTIONS:
                return _FUNCTIONS[name](*map(self.there, args))
            case Limit(var, point, side, body):
                x, inside = self._bound(var, body, **{"positive" if point is INFINITY else "real": True})
                inside = sympy.expand_log(
                    inside.replace(sympy.log, lambda a: sympy.log(sympy.factor(sympy.expand(a))))
                )
                return sympy.limit(inside, x, self.there(point), side or "+-")
            case Big("integral", var, Interval(low, high), where, body) if where is TRUE:
                x, inside = self._bound(var, body, real=True)
                return sympy.integrate(inside, (x, self.there(low), self.there(high)))
            case Big("sum", var, Range(low, high), where, body) if where is TRUE:
                k, inside = self._bound(var, body, integer=True)
                return sympy.summation(inside, (k, self.there(low), self.there(high)))
        if term not in self.symbols or shape_of(term):
            raise UnsupportedError("not an explicit scalar function")
        return self.symbols[term]

    def back(self, value: Any) -> Term:
        if value in self.meanings:
            return self.meanings[value]
        if value.is_Rational:
            return num(Fraction(value.p, value.q))
        if value.is_Piecewise:
            for branch, condition in value.args:
                if self.generic:
                    if not condition.has(sympy.Eq):
                        return self.back(branch)
                elif facts.holds(self.scope, test := self._condition(condition)):
                    return self.back(branch)
                elif not facts.holds(self.scope, negation(test)):
                    break
            raise UnsupportedError("the closed form has a condition that is not known")
        if value.func is sympy.erfc:
            return self.back(value.rewrite(sympy.erf))
        parts = [self.back(argument) for argument in value.args]
        if value.is_Add or value.is_Mul or value.is_Pow:
            return add(*parts) if value.is_Add else mul(*parts) if value.is_Mul else Pow(*parts)
        name = next((name for name, function in _FUNCTIONS.items() if value.func is function), None)
        if name is None:
            raise UnsupportedError("SymPy gave no finite closed form")
        return fn(name, *parts)

    def _condition(self, condition: Any) -> Term:
        if isinstance(condition, sympy.And | sympy.Or):
            join = all_of if isinstance(condition, sympy.And) else any_of
            return join(*map(self._condition, condition.args))
        if condition is sympy.true:
            return TRUE
        relation = Rel(
            condition.rel_op.replace("==", "="), self.back(condition.lhs), self.back(condition.rhs)
        )
        if not facts.is_defined(self.scope, relation):
            raise UnsupportedError("a condition may be undefined")
        return relation


class _Interrupt(BaseException):
    """Passes through SymPy's own handlers."""


def _within(seconds: float, compute: Callable[[], Any]) -> Any:
    """A profile hook can stop SymPy in any thread, unlike a signal. Waiting for a core is not counted."""
    deadline, previous = time.thread_time() + seconds, sys.getprofile()

    def watch(frame: FrameType, event: str, argument: object) -> None:
        if event == "call" and time.thread_time() > deadline:
            raise _Interrupt

    sys.setprofile(watch)
    try:
        return compute()
    except _Interrupt:
        raise OutOfTimeError from None
    finally:
        sys.setprofile(previous if callable(previous) else None)


def _asked(translation: _Translation, question: Callable[[], Any]) -> Term | None:
    try:
        return translation.back(_within(_SECONDS, question))
    except (OutOfTimeError, OutOfBudgetError):
        raise
    except Exception:  # SymPy reports that it cannot do something by errors of every kind
        return None


def _has_huge_exponent(term: Term) -> bool:
    """SymPy takes exp(Nx) as a dense polynomial of degree N, in a loop that nothing interrupts."""

    def is_huge(part: Term) -> bool:
        if isinstance(part, Pow) and isinstance(part.base, Num) and isinstance(part.exponent, Num):
            digits = math.log(max(map(abs, part.base.value.as_integer_ratio())))
            return digits * abs(part.exponent.value) > math.log(_HIGHEST_DEGREE)
        return isinstance(part, Num) and max(map(abs, part.value.as_integer_ratio())) > _HIGHEST_DEGREE

    exponents = (children(part)[-1] for part in subterms(term) if isinstance(part, Pow) or is_fn(part, "exp"))
    return any(is_huge(part) for exponent in exponents for part in subterms(exponent))


def closed_form(goal: Goal, term: Term) -> Term | None:
    if _has_huge_exponent(term):
        return None
    translation = _Translation(goal, term)
    return _asked(translation, lambda: translation.there(term))


def antiderivative(goal: Goal, body: Term, x: Sym) -> Term | None:
    """A guess, which the kernel checks by differentiating it."""
    if _has_huge_exponent(body):
        return None
    translation = _Translation(goal, body, generic=True)
    return _asked(translation, lambda: sympy.integrate(translation.there(body), translation.there(x)))
