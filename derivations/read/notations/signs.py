"""What a written sign between two factors means: a dot between vectors is an inner product."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from derivations.read import drafts
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_bold, is_capital
from derivations.terms.build import div, mul
from derivations.terms.nodes import Add, Big, Call, Derivative, Fn, Mul, Sym, Term

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning


def _is_vector(meaning: Meaning, term: Term | None) -> bool:
    match term:
        case Sym(name, indices):
            axes = meaning.survey.axes
            if indices and axes.get(name) == 1:
                return False
            head = name.partition("_")[0] + "_" * bool(indices or "_" in name)
            is_normed = head in meaning.survey.normed - meaning.survey.declared
            return axes.get(head) == 1 or is_normed or (is_bold(name) and not is_capital(name))
        case Call(name, args, orders):
            return (any(orders) and _is_vector(meaning, args[-1])) or (
                is_bold(name.partition("(")[0]) and not is_capital(name)
            )
        case Add(args):
            return any(_is_vector(meaning, arg) for arg in args)
        case Mul(args):
            return is_column(meaning, args)
        case Fn("cross"):
            return True
        case Derivative(_, by):
            return _is_vector(meaning, by)
        case Big("sum", body=body):
            return _is_vector(meaning, body)
    return False


def is_column(meaning: Meaning, factors: Sequence[Term | None]) -> bool:
    """Whether the product is plainly a column, so that a dot after or before it is an inner product."""
    has_transpose = any(isinstance(factor, Fn) and factor.name == "transpose" for factor in factors)
    return not has_transpose and any(_is_vector(meaning, factor) for factor in factors)


def joined_by(meaning: Meaning, node: Node, left: Term, sign: str, right: Term) -> Term:
    """An operator with its operand, and the factors that follow it."""
    is_between_columns = is_column(meaning, [left]) and is_column(meaning, [right])
    if is_between_columns and sign == r"\cdot":
        return drafts.inner(left, right)
    if sign not in ("", " ", r"\cdot", r"\times", "*", "/") or (is_between_columns and sign == r"\times"):
        raise not_understood(node)
    return div(left, right) if sign == "/" else mul(left, right)
