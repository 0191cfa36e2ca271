"""Subscripts as slices where they can be, and as index arrays where they must."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from derivations.arrays.compiler.tensors import Tensor, all_axes
from derivations.arrays.layout.bounds import contains, difference, reach
from derivations.terms.build import ONE, ZERO, add, all_of, sub
from derivations.terms.nodes import Num, Range, Rel, Sym, Term
from derivations.terms.traverse import free_symbols

if TYPE_CHECKING:
    from derivations.arrays.compiler.expressions import Compiler


def subscripted(
    compiler: "Compiler", array: Tensor, spans: Sequence[Range], places: Sequence[Term]
) -> Tensor:
    """The entries of `array`, whose axes cover `spans`, at the subscripts `places`."""
    pairs = list(zip(spans, places, strict=True))
    outside = [pair for pair in pairs if not contains(pair[0], reach(pair[1], compiler.scope))]
    running = [[axis for axis in compiler.axes if axis in free_symbols(place)] for place in places]
    axes = tuple(axis for group in running for axis in group)
    if not outside and len(set(axes)) == len(axes):
        slices = [_slice(compiler, *pair, group) for pair, group in zip(pairs, running, strict=True)]
        if all(slices):
            while slices and slices[-1] == ":":
                slices.pop()
            code = compiler.program.emit(f"{array.code}[{', '.join(slices)}]") if slices else array.code
            return Tensor(code, axes, array.finite)
    return _gathered(compiler, array, pairs, outside)


def _slice(compiler: "Compiler", span: Range, place: Term, running: list[Sym]) -> str:
    """Empty if `place` is more than one index plus an offset."""
    if not running:
        return compiler.integer(sub(place, span.low)).code
    offset, run = difference(place, running[0]), compiler.axes[running[0]]
    if not free_symbols(offset).isdisjoint(compiler.axes):
        return ""
    start, short = difference(add(run.low, offset), span.low), difference(add(run.high, offset), span.high)
    first = "" if start is ZERO else compiler.integer(start).code
    if isinstance(short, Num):
        return f"{first}:{short.value or ''}"
    # A negative stop would count from the end.
    return f"{first}:{compiler.count(add(sub(run.high, span.low), offset, ONE)).code}"


def _gathered(
    compiler: "Compiler", array: Tensor, pairs: list[tuple[Range, Term]], outside: list[tuple[Range, Term]]
) -> Tensor:
    program = compiler.program
    positions = [compiler.integer(sub(place, span.low)) for span, place in pairs]
    axes = all_axes(positions)
    codes = [
        program.aligned(position, axes) + (f" % {array.code}.shape[{axis}]" if pair in outside else "")
        for axis, (position, pair) in enumerate(zip(positions, pairs, strict=True))
    ]
    found = Tensor(program.emit(f"{array.code}[{', '.join(codes)}]"), axes, array.finite)
    if not outside:
        return found
    exists = all_of(
        *(Rel(op, place, end) for span, place in outside for op, end in ((">=", span.low), ("<=", span.high)))
    )
    return program.apply("np.where({}, {}, np.nan)", compiler.value(exists), found, finite=False)
