"""The rough shape of a draft, before any size is known."""

from collections.abc import Sequence

from derivations.terms.build import INFINITY, ONE, ZERO
from derivations.terms.nodes import (
    Add,
    At,
    Big,
    Blocks,
    Cases,
    Entry,
    Expect,
    Fn,
    Identity,
    Limit,
    Mul,
    Shape,
    Table,
    Term,
)
from derivations.terms.traverse import children, per_term, subterms

Outline = tuple[bool, bool]
"""Whether there may be several rows, and several columns."""
SCALAR, COLUMN, ROW, MATRIX = (False, False), (True, False), (False, True), (True, True)

_OF_ARRAYS = {"space"}


def takes_arrays(*names: str) -> None:
    """Register functions whose arguments are arrays, so that an undeclared letter under one is an array."""
    _OF_ARRAYS.update(names)


def is_of_arrays(name: str) -> bool:
    return name in _OF_ARRAYS


@per_term
def has_array_notation(term: Term) -> bool:
    if isinstance(term, Fn) and term.name in _OF_ARRAYS:
        return True
    return isinstance(term, Identity | Table | Blocks | Entry) or any(map(has_array_notation, children(term)))


def is_zero(term: Term) -> bool:
    """0, or a product such as A 0. It fits every shape."""
    return term is ZERO or (isinstance(term, Mul) and ZERO in term.args and INFINITY not in subterms(term))


def outline_of(shape: Shape | None) -> Outline:
    return (shape[0] is not ONE, shape[1] is not ONE) if shape else SCALAR


def passed_on(term: Term) -> Sequence[Term]:
    """The parts that have the shape of the whole."""
    match term:
        case Add(args) | Fn("hadamard" | "cross", args):
            return args
        case Big("argmax" | "argmin", var):
            return (var,)
        case Cases(branches):
            return [value for value, _ in branches]
        case (
            Big(body=body)
            | Limit(body=body)
            | At(body=body)
            | Expect(body=body)
            | Fn("inverse" | "opaque" | "conjugate" | "Re" | "Im" | "star", (body,))
        ):
            return (body,)
    return ()
