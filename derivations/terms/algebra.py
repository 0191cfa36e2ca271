"""Terms written with Python's operators, for tables of formulas."""

from __future__ import annotations

from fractions import Fraction

from derivations.terms import build
from derivations.terms.nodes import Fn, Pow, Rel, Term


class Expr:
    """Wraps a term. `==` keeps its usual meaning.

    >>> from derivations.terms.printing import latex
    >>> from derivations.terms.nodes import Sym
    >>> latex((1 - Expr(Sym("p")) ** 2).term)
    '1 - p^2'
    """

    __slots__ = ("term",)

    def __init__(self, value: Operand) -> None:
        self.term = as_term(value)

    def __add__(self, other: Operand) -> Expr:
        return Expr(build.add(self.term, as_term(other)))

    def __radd__(self, other: Operand) -> Expr:
        return Expr(other) + self

    def __neg__(self) -> Expr:
        return Expr(build.neg(self.term))

    def __sub__(self, other: Operand) -> Expr:
        return self + -Expr(other)

    def __rsub__(self, other: Operand) -> Expr:
        return Expr(other) - self

    def __mul__(self, other: Operand) -> Expr:
        return Expr(build.mul(self.term, as_term(other)))

    def __rmul__(self, other: Operand) -> Expr:
        return Expr(other) * self

    def __truediv__(self, other: Operand) -> Expr:
        return self if as_term(other) is build.ONE else Expr(build.div(self.term, as_term(other)))

    def __rtruediv__(self, other: Operand) -> Expr:
        return Expr(other) / self

    def __pow__(self, other: Operand) -> Expr:
        return self if as_term(other) is build.ONE else Expr(Pow(self.term, as_term(other)))

    def __lt__(self, other: Operand) -> Rel:
        return Rel("<", self.term, as_term(other))

    def __le__(self, other: Operand) -> Rel:
        return Rel("<=", self.term, as_term(other))

    def __gt__(self, other: Operand) -> Rel:
        return Rel(">", self.term, as_term(other))

    def __ge__(self, other: Operand) -> Rel:
        return Rel(">=", self.term, as_term(other))


Operand = Expr | Term | int | Fraction


def as_term(value: Operand) -> Term:
    return value.term if isinstance(value, Expr) else value if isinstance(value, Term) else build.num(value)


def call(name: str, *args: Operand) -> Expr:
    return Expr(Fn(name, tuple(map(as_term, args))))
