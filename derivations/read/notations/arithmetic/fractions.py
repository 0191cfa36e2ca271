"""Fractions and roots."""

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.products import Factors, closed
from derivations.read.registry import GENERAL
from derivations.read.tex.syntax import Node
from derivations.terms.build import HALF, ONE, fn, mul, power
from derivations.terms.nodes import Num, Pow, Term


@hooks.command(r"\frac", precedence=GENERAL)
def fraction(reader: Reader, node: Node) -> Term | None:
    return None if node.parts[-1].kind == "list" else drafts.quotient(*map(reader.value, node.parts))


@hooks.times("/", precedence=GENERAL)
def slash(_: Reader, _node: Node, left: Factors, _sign: str, right: Factors) -> Factors:
    above, below = closed(left), closed(right)
    if isinstance(above[-1], Num) and isinstance(mul(*below), Num):
        return [*above[:-1], drafts.quotient(above[-1], below[0])]
    return [*above, power(mul(*below), -1)]


def _root(radicand: Term, degree: Term) -> Term:
    exponent = drafts.quotient(ONE, degree)
    if isinstance(degree, Num) and degree.value % 2 == 1:
        return mul(fn("sign", radicand), Pow(fn("abs", radicand), exponent))
    return Pow(radicand, exponent)


@hooks.command(r"\sqrt")
def root(reader: Reader, node: Node) -> Term | None:
    if node.parts[-1].kind == "list":
        return None
    radicand, *degree = map(reader.value, node.parts)
    return _root(radicand, *degree) if degree else Pow(radicand, HALF)
