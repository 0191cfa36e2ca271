"""The matrices that NumPy needs in one piece: inverses, powers, determinants and blocks."""

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations.arrays.compiler.refusal import refusal
from derivations.arrays.compiler.subscripts import subscripted
from derivations.arrays.compiler.tensors import Tensor
from derivations.arrays.layout.quantities import matrix_axes
from derivations.errors import UnsupportedError
from derivations.terms import nodes
from derivations.terms.build import MINUS_ONE, ONE, ZERO
from derivations.terms.nodes import Fn, Pow, Sym, Term
from derivations.terms.shapes import block_sizes, shape_of, sides

if TYPE_CHECKING:
    from derivations.arrays.compiler.expressions import Compiler


def places_in(matrix: Term, row: Term, column: Term) -> list[Term]:
    """A vector has only one."""
    return [place for place, side in zip((row, column), sides(matrix), strict=True) if side is not ONE]


class MatrixCompiler:
    def __init__(self, compiler: "Compiler") -> None:
        self.compiler, self.program = compiler, compiler.program

    def entry(self, matrix: Term, row: Term, column: Term) -> Tensor:
        whole = self._whole(matrix)
        spans = [*(self.compiler.axes[axis] for axis in whole.axes), *matrix_axes(matrix)]
        found = subscripted(self.compiler, whole, spans, [*whole.axes, *places_in(matrix, row, column)])
        return replace(found, inverse_of=whole.inverse_of) if found.code == whole.code else found

    def _whole(self, matrix: Term) -> Tensor:
        """A matrix that NumPy makes in one piece. The axes named are those in front of its own."""
        match matrix:
            case Pow(base, exponent):
                square = self.compiler.array(base)
                if exponent is not MINUS_ONE:
                    code = f"np.linalg.matrix_power({square.code}, {self._whole_number(exponent)})"
                    return Tensor(self.program.emit(code), square.axes[:-2], False)
                code = self.program.emit(f"np.linalg.inv({square.code})")
                return Tensor(code, square.axes[:-2], False, "" if square.axes[:-2] else square.code)
            case Fn("kron", (first, second)):
                code = f"np.kron({self._block(first)}, {self._block(second)})"
            case Fn("vec", (inner,)):
                code = f"{self._block(inner)}.T"
            case nodes.Blocks():
                code = f"np.block({self._blocks(matrix)})"
            case _:
                raise refusal(matrix)
        return Tensor(self.program.emit(f"{code}.ravel()" if ONE in sides(matrix) else code), (), False)

    def _whole_number(self, exponent: Term) -> str:
        if not self.compiler.is_integer(exponent) and not isinstance(exponent, Sym):
            raise UnsupportedError("only whole powers of a matrix can be computed")
        return self.compiler.integer(exponent).code

    def _blocks(self, matrix: nodes.Blocks) -> str:
        heights, widths = block_sizes(matrix)
        rows = (
            ", ".join(
                f"np.zeros(({self.compiler.integer(height).code}, {self.compiler.integer(width).code}))"
                if block is ZERO
                else self._block(block)
                for block, width in zip(row, widths, strict=True)
            )
            for row, height in zip(matrix.rows, heights, strict=True)
        )
        return "[" + ", ".join(f"[{row}]" for row in rows) + "]"

    def _block(self, term: Term) -> str:
        block = self.compiler.array(term, squeeze=not shape_of(term))
        if len(block.axes) > (2 if shape_of(term) else 0):
            raise UnsupportedError(
                "a block matrix or Kronecker product that depends on an index is not compiled"
            )
        return block.code

    def determinant(self, matrix: Term, logarithm: bool) -> Tensor:
        square = self.compiler.array(matrix)
        code = self.program.emit(f"np.linalg.{'slogdet' if logarithm else 'det'}({square.code})")
        # The determinant itself may overflow. The logarithm of its sign is 0, or rightly undefined.
        code = self.program.emit(f"np.log({code}.sign) + {code}.logabsdet") if logarithm else code
        return Tensor(code, square.axes[:-2], finite=False)
