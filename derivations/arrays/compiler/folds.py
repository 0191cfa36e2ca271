"""Products, maxima and minima over an index."""

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations.arrays.compiler.blocks import in_blocks, is_too_wide
from derivations.arrays.compiler.tensors import Tensor
from derivations.arrays.layout.bounds import length
from derivations.arrays.layout.indices import new_index
from derivations.terms.build import TRUE, all_of
from derivations.terms.nodes import Big, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, substitute

if TYPE_CHECKING:
    from derivations.arrays.compiler.expressions import Compiler

_FOLDS = {
    "product": ("prod", "np.multiply", "1"),
    "max": ("max", "np.maximum", "-np.inf"),
    "min": ("min", "np.minimum", "np.inf"),
}
"""The function on an axis, the function of two values, and the value of no terms."""


def folded(compiler: "Compiler", term: Big) -> Tensor:
    if term.op in ("argmax", "argmin"):
        return _place_of_extremum(compiler, term)
    guards, body = compiler.enter(term, index := new_index())
    guard = all_of(*guards)

    def over(part: Sym) -> Tensor:
        return _fold(compiler, term.op, part, *(substitute(each, {index: part}) for each in (guard, body)))

    axes = (free_symbols(guard) | free_symbols(body) | {index}).intersection(compiler.axes)
    if is_too_wide(compiler, axes, axes - {index}):
        return in_blocks(compiler, index, axes, over, _FOLDS[term.op][1])
    return over(index)


def _fold(compiler: "Compiler", op: str, index: Sym, guard: Term, body: Term) -> Tensor:
    program, (function, _, neutral) = compiler.program, _FOLDS[op]
    tensor, options = compiler.value(body), ""
    if guard is not TRUE:
        tensor = program.apply(f"np.where({{}}, {{}}, {neutral})", compiler.value(guard), tensor)
    tensor = compiler.spread(tensor, tuple(dict.fromkeys((*tensor.axes, index))))
    if op == "product":
        tensor = program.apply("1.0 * {}", tensor)  # a product of integers would wrap around
    elif not compiler.is_positive(length(compiler.axes[index])):
        tensor, options = program.apply("1.0 * {}", tensor), f", initial={neutral}"
    return replace(program.reduce(function, tensor, [index], options), finite=False)


def _place_of_extremum(compiler: "Compiler", term: Big) -> Tensor:
    """It has no value at a tie."""
    extremum = term.but(op=term.op.removeprefix("arg"))
    attained = term.but(where=all_of(term.where, Rel("=", term.body, extremum)), body=term.var)
    first, last = (compiler.value(attained.but(op=op)) for op in ("min", "max"))
    return compiler.program.apply("np.where({0} == {1}, {0}, np.nan)", first, last, finite=False)
