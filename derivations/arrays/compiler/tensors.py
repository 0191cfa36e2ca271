"""Arrays whose axes are named by indices, and the NumPy code that combines them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from string import ascii_letters

import opt_einsum

from derivations.arrays.compiler.program import Program
from derivations.terms.nodes import Sym

Axes = tuple[Sym, ...]
_LETTERS = "ijklmn" + "".join(letter for letter in ascii_letters if letter not in "ijklmn")
_NOMINAL_LENGTH = 100


@dataclass(frozen=True)
class Tensor:
    """`finite` promises that there is no pole. `inverse_of` is the code of a matrix to solve with.

    `is_plain` marks what is made of literals and sizes alone, and so follows Python's arithmetic.
    """

    code: str
    axes: Axes = ()
    finite: bool = True
    inverse_of: str = ""
    is_plain: bool = False


def all_axes(tensors: Iterable[Tensor]) -> Axes:
    return tuple(dict.fromkeys(axis for tensor in tensors for axis in tensor.axes))


class Tensors(Program):
    def __init__(self) -> None:
        super().__init__()
        self._transposes: dict[str, str] = {}

    def _transposed(self, code: str) -> str:
        if code not in self._transposes:
            self._transposes[code] = self.emit(f"{code}.T")
            self._transposes[self._transposes[code]] = code
        return self._transposes[code]

    def aligned(self, tensor: Tensor, axes: Axes) -> str:
        """Code for a view of `tensor` that broadcasts against an array with `axes`."""
        code, order = tensor.code, [tensor.axes.index(axis) for axis in axes if axis in tensor.axes]
        if order != sorted(order):
            code = self._transposed(code) if len(order) == 2 else self.emit(f"{code}.transpose{tuple(order)}")
        places = "".join(":" if axis in tensor.axes else "+" for axis in axes).lstrip("+")
        if "+" in places:
            return self.emit(f"{code}[{', '.join(places).replace('+', 'None')}]")
        return code

    def apply(self, template: str, *operands: Tensor, finite: bool = True) -> Tensor:
        """An operation on each entry, such as `{} + {}`."""
        widest = max(operands, key=lambda operand: len(operand.axes))
        axes = all_axes(operands if len(widest.axes) < len(all_axes(operands)) else [widest])
        code = self.emit(template.format(*(self.aligned(operand, axes) for operand in operands)))
        finite &= all(operand.finite for operand in operands)
        return Tensor(code, axes, finite, is_plain=all(operand.is_plain for operand in operands))

    def reduce(self, function: str, tensor: Tensor, gone: Collection[Sym], options: str = "") -> Tensor:
        places = tuple(place for place, axis in enumerate(tensor.axes) if axis in gone)
        if not places:
            return tensor
        kept = tuple(axis for axis in tensor.axes if axis not in gone)
        along = f", axis={places if len(places) > 1 else places[0]}" if kept else ""
        return Tensor(self.emit(f"np.{function}({tensor.code}{along}{options})"), kept, tensor.finite)

    def contract(self, factors: Sequence[Tensor], summed: Collection[Sym]) -> Tensor:
        """The sum over `summed` of a product, two factors at a time, in the cheapest order."""
        pending = list(enumerate(factors))
        for step in _cheapest_order(factors, summed):
            # The factors of each step keep the order in which they were written.
            (written, first), *others = sorted(pending.pop(place) for place in sorted(step, reverse=True))
            for place, (_, second) in enumerate(others, 1):
                needed = all_axes(factor for _, factor in [*pending, *others[place:]])
                first = self._pair(first, second, {axis for axis in summed if axis not in needed})
            pending.append((written, first))
        return self.reduce("sum", pending[0][1], summed)

    def _pair(self, left: Tensor, right: Tensor, gone: set[Sym]) -> Tensor:
        left, right = (self.reduce("sum", a, gone - set(b.axes)) for a, b in ((left, right), (right, left)))
        shared = [axis for axis in left.axes if axis in right.axes]
        if gone.isdisjoint(shared):
            return self.apply("{} * {}", left, right)
        if len(shared) == 1 and max(len(left.axes), len(right.axes)) <= 2:
            return self._matrix_product(left, right, shared[0])
        letter = dict(zip(all_axes([left, right]), _LETTERS, strict=False))
        kept = tuple(axis for axis in letter if axis not in gone)
        a, b, result = ("".join(letter[axis] for axis in axes) for axes in (left.axes, right.axes, kept))
        # With an axis of its own on each side this is a matrix product, which `optimize` hands to BLAS.
        option = ", optimize=True" if len(shared) < min(len(a), len(b)) else ""
        code = self.emit(f"np.einsum('{a},{b}->{result}', {left.code}, {right.code}{option})")
        return Tensor(code, kept, left.finite and right.finite)

    def _matrix_product(self, left: Tensor, right: Tensor, link: Sym) -> Tensor:
        # A vector can stand on either side, and so spare the matrix a transpose.
        spares = len(left.axes) != len(right.axes) and (left.axes[-1], right.axes[0]) != (link, link)
        if right.inverse_of or (spares and not left.inverse_of):
            left, right = right, left
        rows, columns = (tuple(axis for axis in side.axes if axis is not link) for side in (left, right))
        second = self.aligned(right, (link, *columns))
        first = self.aligned(Tensor(left.inverse_of or left.code, left.axes), (*rows, link))
        code = f"np.linalg.solve({first}, {second})" if left.inverse_of else f"{first} @ {second}"
        return Tensor(self.emit(code), rows + columns, left.finite and right.finite)


def _cheapest_order(factors: Sequence[Tensor], summed: Collection[Sym]) -> Sequence[Sequence[int]]:
    """The sizes are not known yet, so all axes count as equally long."""
    letter = {axis: opt_einsum.get_symbol(place) for place, axis in enumerate(all_axes(factors))}
    inputs = ",".join("".join(letter[axis] for axis in factor.axes) for factor in factors)
    output = "".join(letter[axis] for axis in letter if axis not in summed)
    shapes = [(_NOMINAL_LENGTH,) * len(factor.axes) for factor in factors]
    return opt_einsum.contract_path(f"{inputs}->{output}", *shapes, shapes=True, optimize="auto")[0]
