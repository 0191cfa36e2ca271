"""A sum, product or extremum in blocks of its index, so that a term of many axes is never held whole."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations.arrays.compiler.tensors import Tensor
from derivations.arrays.layout.bounds import difference, length
from derivations.arrays.layout.indices import new_index
from derivations.terms.build import ONE, ZERO, add, sub
from derivations.terms.nodes import Range, Sym

if TYPE_CHECKING:
    from derivations.arrays.compiler.expressions import Compiler

_ENTRIES = 1024
"""The least size of a block, so that a long, thin sum does not take a call for each term."""


def is_too_wide(compiler: "Compiler", axes: Collection[Sym], result: Collection[Sym]) -> bool:
    """Whether a term has more axes than the result and every input, as x_ik - y_jk has."""
    return len(axes) > max(1, len(result), *(len(quantity.axes) for quantity in compiler.layout.inputs))


def in_blocks(
    compiler: "Compiler", index: Sym, axes: Collection[Sym], total: Callable[[Sym], Tensor], join: str = ""
) -> Tensor:
    """Add up `total(part)`, or else `join` them, where `part` runs over one block of `index`.

    The term has `axes`.
    """
    program, span = compiler.program, compiler.axes[index]
    count = compiler.count(length(span)).code
    others = [length(other) for axis, other in compiler.axes.items() if axis in axes and axis is not index]
    across = " * ".join(compiler.count(other).code for other in others)
    program.name(step := program.emit(f"{_ENTRIES} // (1 + {across}) + 1"), "step")
    first = program.parameter("start")
    program.name(last := program.emit(f"min({first} + {step}, {count})"), "stop")

    start, stop, part = new_index(), new_index(), new_index()
    compiler.symbols |= {start: first, stop: last}
    compiler.block_ends |= {start: Range(ZERO, sub(length(span), ONE)), stop: Range(ZERO, length(span))}
    compiler.axes[part] = Range(difference(add(span.low, start), ZERO), difference(add(span.low, stop), ONE))
    block = total(part)
    # An empty range gets one empty block, which gives the result its shape.
    starts = f"range(0, {count} or 1, {step})"
    blocks = f"map({program.function(first, block.code, 'block')}, {starts})"
    code = program.emit(f"functools.reduce({join}, {blocks})" if join else f"sum({blocks})")
    return replace(block, code=code, inverse_of="", is_plain=False)
