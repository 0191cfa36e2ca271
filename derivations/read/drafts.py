"""Terms whose meaning waits for the shapes. They never leave this package."""

from derivations.terms.build import MINUS_ONE, ONE, TRUE, ZERO, div, fn, num
from derivations.terms.nodes import Cases, Const, Fn, Num, Pow, Rel, Sym, Table, Term
from derivations.terms.traverse import free_symbols, fresh, map_children

UNKNOWN_DERIVATIVE = r"\frac{\partial #1}{\partial #2}"
EITHER_SIGN = Cases(((ONE, Rel(">", Sym(r"\pm"), ZERO)), (MINUS_ONE, TRUE)))
"""The factor that ± stands for."""


def bars(inside: Term) -> Fn:
    """An absolute value, a determinant or a length."""
    return Fn("bars", (inside,))


def inverse(base: Term) -> Fn:
    """A written power -1. Unlike a divisor, its base may be a matrix."""
    return Fn("inverse", (base,))


def inner(left: Term, right: Term) -> Fn:
    return Fn("inner", (left, right))


def cross(left: Term, right: Term) -> Fn:
    return Fn("cross", (left, right))


def norm(inside: Term, kind: str) -> Fn:
    """`kind` is `1`, `2`, `max`, `F`, or empty if the subscript is."""
    return Fn("norm " + kind, (inside,))


def opaque(derivative: Term) -> Fn:
    """A derivative that has its usual shape, but that no rule may touch."""
    return Fn("opaque", (derivative,))


def unit_vector(index: Term, size: Term) -> Table:
    row, column = (fresh(Sym(name), free_symbols(index)) for name in "kl")
    return Table(row, column, fn("delta", row, index), (size, ONE))


def ones(rows: Term, columns: Term = ONE) -> Table:
    return Table(Sym("i"), Sym("j"), ONE, (rows, columns))


def space(rows: Term, columns: Term) -> Fn:
    """The set of a declaration such as x ∈ ℝⁿ."""
    return Fn("space", (rows, columns))


def unknown_size(number: int | str) -> Const:
    return Const(f"?{number}")


def is_unknown_size(term: Term) -> bool:
    return isinstance(term, Const) and term.name.startswith("?")


def quotient(top: Term, bottom: Term) -> Term:
    if isinstance(top, Num) and isinstance(bottom, Num) and bottom is not ZERO:
        return num(top.value / bottom.value)
    return div(top, bottom)


def printable(draft: Term) -> Term:
    """A term that prints as the draft was written."""
    match term := map_children(draft, printable):
        case Fn("bars", args):
            return Fn("abs", args)
        case Fn("inverse", (base,)):
            return Pow(base, MINUS_ONE)
        case Fn(name, args) if name.startswith("norm"):
            return Fn("norm", args)
    return term
