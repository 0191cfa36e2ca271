"""Equations that a theory vouches for, once a notation is read in the way that their condition says."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from derivations.kernel.core.hooks import Register
from derivations.terms.nodes import Term


class Equation(NamedTuple):
    """`left` equals `right` if `condition` holds, which is text with mathematics between dollar signs."""

    left: Term
    right: Term
    condition: str


A = TypeVar("A", bound=Callable[..., Equation | None])

AXIOMS: Register[Callable[..., Any]] = Register()
"""Each gives an instance of its law, or None. Its docstring states the law."""


def axiom(name: str) -> Callable[[A], A]:
    def register(function: A) -> A:
        AXIOMS.add(name, function)
        return function

    return register
