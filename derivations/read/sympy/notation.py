"""The two things that a script needs and SymPy lacks: a sum that skips an index, and a definition."""

from dataclasses import dataclass
from typing import Any

import sympy


class SumExcept(sympy.Expr):
    r"""The sum of `body` over `limits`, without the terms at the `skipped` indices.

    >>> x, (i, j, n) = sympy.IndexedBase("x"), sympy.symbols("i j n")
    >>> print(sympy.latex(SumExcept(x[j], (j, 1, n), i)))
    \sum_{j=1,\, j \ne i}^{n} {x}_{j}

    A `Sum` over a `Piecewise` will not do: nested in another sum, SymPy moves its condition out of scope.
    """

    is_commutative = True
    precedence = sympy.printing.precedence.PRECEDENCE["Mul"]

    def __new__(cls, body: Any, limits: Any, *skipped: Any) -> "SumExcept":
        limits, skipped = sympy.Tuple(*limits), sympy.Tuple(*skipped).args
        if len(limits) != 3 or not skipped:
            raise ValueError("write SumExcept(body, (index, low, high), skipped)")
        if any(value.has_free(limits[0]) for value in skipped):
            raise ValueError(f"a sum over {limits[0]} cannot skip {limits[0]} itself: rename its index")
        return super().__new__(cls, sympy.sympify(body, strict=True), limits, *skipped)

    @property
    def bound_symbols(self) -> list[sympy.Symbol]:
        return [self.args[1][0]]

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        body, (index, low, high), *skipped = self.args
        return (body.free_symbols - {index}) | sympy.Tuple(low, high, *skipped).free_symbols

    def _eval_subs(self, old: sympy.Basic, new: sympy.Basic) -> sympy.Basic | None:
        index = self.bound_symbols[0]
        if old.has_free(index):
            return self
        if new.has_free(index):
            return self.xreplace({index: index.as_dummy()}).subs(old, new)
        return None

    def doit(self, **hints: Any) -> sympy.Expr:
        """Write the terms out, once the bounds and the skipped indices are numbers."""
        body, (index, low, high), *skipped = self.args
        if not all(value.is_Integer for value in (low, high, *skipped)):
            return self
        kept = [value for value in range(low, high + 1) if value not in skipped]
        return sympy.Add(*(body.subs(index, value).doit(**hints) for value in kept))

    def _latex(self, printer: Any) -> str:
        body, limits, *skipped = self.args
        index, low, high = map(printer._print, limits)
        exclusions = "".join(rf",\, {index} \ne {printer._print(value)}" for value in skipped)
        summand = rf"\left({printer._print(body)}\right)" if body.is_Add else printer._print(body)
        return rf"\sum_{{{index}={low}{exclusions}}}^{{{high}}} {summand}"


@dataclass(frozen=True)
class Definition:
    """The premise that `name` stands for `value`, such as `Definition(p[i], exp(z[i]) / Z)`.

    `name` is a symbol, a matrix symbol, an entry `p[i]` or a call `f(x)`. Unlike an equation, a definition
    also holds under a derivative.
    """

    name: sympy.Basic
    value: Any
