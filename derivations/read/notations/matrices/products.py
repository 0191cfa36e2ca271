"""The inner, cross, entrywise and Kronecker products. A dot between vectors is an inner product."""

from collections.abc import Sequence

from derivations.read import drafts, hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.products import ENTRYWISE, Factors, closed
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import ONE_BY_ONE, Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import COLUMN, Outline, takes_arrays
from derivations.read.shapes.shaping import Shaper
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_bold, is_capital, letters
from derivations.terms.build import ONE, div, fn, mul, num, sub
from derivations.terms.nodes import Add, Big, Blocks, Call, Derivative, Entry, Fn, Mul, Shape, Sym, Term
from derivations.terms.shapes import sides

takes_arrays("inner", "cross", "hadamard", "kron")


def _is_vector(reader: Reader, term: Term | None) -> bool:
    match term:
        case Sym(name, indices):
            axes = reader.survey.axes
            if indices and axes.get(name) == 1:
                return False
            head = name.partition("_")[0] + "_" * bool(indices or "_" in name)
            is_normed = head in reader.survey.normed - reader.survey.declared
            return axes.get(head) == 1 or is_normed or (is_bold(name) and not is_capital(name))
        case Call(name, args, orders):
            return (any(orders) and _is_vector(reader, args[-1])) or (
                is_bold(name.partition("(")[0]) and not is_capital(name)
            )
        case Add(args):
            return any(_is_vector(reader, arg) for arg in args)
        case Mul(args):
            return is_column(reader, args)
        case Fn("cross"):
            return True
        case Derivative(_, by):
            return _is_vector(reader, by)
        case Big("sum", body=body):
            return _is_vector(reader, body)
    return False


def is_column(reader: Reader, factors: Sequence[Term | None]) -> bool:
    """Whether the product is plainly a column, so that a dot after or before it is an inner product."""
    has_transpose = any(isinstance(factor, Fn) and factor.name == "transpose" for factor in factors)
    return not has_transpose and any(_is_vector(reader, factor) for factor in factors)


def joined_by(reader: Reader, node: Node, left: Term, sign: str, right: Term) -> Term:
    """An operator with its operand, and the factors that follow it."""
    is_between_columns = is_column(reader, [left]) and is_column(reader, [right])
    if is_between_columns and sign == r"\cdot":
        return drafts.inner(left, right)
    if sign not in ("", " ", r"\cdot", r"\times", "*", "/") or (is_between_columns and sign == r"\times"):
        raise not_understood(node)
    return div(left, right) if sign == "/" else mul(left, right)


@hooks.times(r"\cdot", r"\times", "*")
def between_columns(reader: Reader, node: Node, left: Factors, sign: str, right: Factors) -> Factors | None:
    if not (is_column(reader, left) and is_column(reader, right)):
        return None
    if sign == "*":
        raise not_understood(node)
    return [(drafts.inner if sign == r"\cdot" else drafts.cross)(mul(*closed(left)), mul(*closed(right)))]


@hooks.times(*ENTRYWISE)
def entrywise(reader: Reader, node: Node, left: Factors, sign: str, right: Factors) -> Factors:
    if sign == r"\circ" and not any(map(is_bold, letters(node))) and not reader.survey.axes:
        raise not_understood(node)
    return [fn(ENTRYWISE[sign], mul(*closed(left)), mul(*closed(right)))]


@hooks.group(r"\langle\rangle")
def inner_product(reader: Reader, node: Node) -> Term | None:
    (content,) = node.parts
    return drafts.inner(*map(reader.value, content.parts)) if content.ops in ((",",), ("|",)) else None


@shape_hooks.outline("cross", "hadamard", "kron")
def product_outline(kinds: Kinds, term: Fn) -> Outline:
    outlines = [kinds.as_array(arg) for arg in term.args]
    first, last = outlines[0], outlines[-1]
    return {"cross": COLUMN, "hadamard": first, "kron": (first[0] or last[0], first[1] or last[1])}[term.name]


@shape_hooks.sizes("inner")
def inner_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    dimensions.same(*map(dimensions.shape, term.args))
    return ONE_BY_ONE


@shape_hooks.sizes("cross")
def cross_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    return dimensions.same(dimensions.same(*map(dimensions.shape, term.args)), (num(3), ONE))


@shape_hooks.sizes("kron")
def kronecker_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    first, last = map(dimensions.shape, term.args)
    return mul(first[0], last[0]), mul(first[1], last[1])


@shape_hooks.finish("inner")
def finish_inner(_: Shaper, term: Fn) -> Term:
    left, right = term.args
    product = mul(fn("transpose", left), right)
    return product if sides(left)[1] is ONE else fn("tr", product)


@shape_hooks.finish("cross")
def finish_cross(_: Shaper, term: Fn) -> Term:
    left, right = term.args

    def pair(first: int, second: int) -> Term:
        return mul(Entry(left, num(first), ONE), Entry(right, num(second), ONE))

    return Blocks(tuple((sub(pair(i, j), pair(j, i)),) for i, j in ((2, 3), (3, 1), (1, 2))))
