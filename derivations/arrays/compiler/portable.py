"""NumPy's functions, as far as compiled code calls them, on any library that follows the array API."""

import ast
from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np
from array_api_compat import array_namespace, device, is_array_api_obj

_RENAMED = {f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
_RENAMED |= {"float_power": "pow"}
_METHODS = {"astype": "astype", "transpose": "permuted", "ravel": "ravel"}


class Namespace:
    """Numbers become arrays of the library, the precision and the device that `arguments` have."""

    pi, inf, nan, s_ = np.pi, np.inf, np.nan, np.s_

    def __init__(self, *arguments: Any) -> None:
        arrays = [each for each in arguments if _is_array(each)] or [np.zeros(())]
        self._xp = xp = array_namespace(*arrays)
        self._device = device(arrays[0])
        floats = [
            each.dtype for each in arrays if xp.isdtype(each.dtype, ("real floating", "complex floating"))
        ]
        dtype = xp.result_type(*floats) if floats else xp.asarray(0.0).dtype
        self._dtype = {xp.complex64: xp.float32, xp.complex128: xp.float64}.get(dtype, dtype)
        self._like = {"dtype": self._dtype, "device": self._device}
        self.linalg = xp.linalg

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = getattr(self._xp, _RENAMED.get(name, name))
        return lambda *arguments, **options: function(*map(self._array, arguments), **options)

    def _array(self, value: Any) -> Any:
        if _is_array(value):
            return value
        if isinstance(value, bool):
            return self._xp.asarray(value, device=self._device)
        return self.argument(value, is_complex=bool(np.iscomplexobj(value)))

    def argument(self, value: Any, is_complex: bool) -> Any:
        """As floats of the common precision."""
        xp = self._xp
        dtype = xp.result_type(self._dtype, xp.complex64) if is_complex else self._dtype
        if not _is_array(value):
            return xp.asarray(np.asarray(value).tolist(), dtype=dtype, device=self._device)
        if xp.isdtype(value.dtype, "complex floating") and not is_complex:
            raise TypeError("a complex array was given for a real symbol")
        return value if value.dtype == dtype else xp.astype(value, dtype)

    def astype(self, array: Any, kind: type) -> Any:
        return self._xp.astype(array, self._dtype if kind is float else self.arange(0).dtype)

    def arange(self, *ends: int) -> Any:
        start, stop = (0, *ends)[-2:]
        return self._xp.arange(start, max(start, stop), device=self._device)

    def eye(self, size: int) -> Any:
        return self._xp.eye(size, **self._like)

    def zeros(self, shape: tuple[int, ...]) -> Any:
        return self._xp.zeros(shape, **self._like)

    def full(self, shape: tuple[int, ...], value: Any) -> Any:
        return self.zeros(shape) + value

    def index(self, array: Any, places: Any) -> Any:
        """The standard wants every axis named, and PyTorch has no negative steps."""
        places = places if isinstance(places, tuple) else (places,)
        if any(map(_is_array, places)):
            whole = (self._xp.asarray(place, device=self._device) for place in places)
            return array[tuple(self._xp.broadcast_arrays(*whole))]
        if places == (slice(None, None, -1),):
            return self._xp.flip(array, axis=0)
        sizes = iter(array.shape)
        return array[(*(place if place is None else _within(place, next(sizes)) for place in places), ...)]

    def permuted(self, array: Any, *order: int) -> Any:
        return self._xp.permute_dims(array, order)

    def ravel(self, array: Any) -> Any:
        return self._xp.reshape(array, (-1,))

    def imag(self, array: Any) -> Any:
        return self._xp.imag(self.argument(array, is_complex=True))

    def angle(self, array: Any) -> Any:
        return self._xp.atan2(self.imag(array), self.real(array))

    def max(self, array: Any, axis: int | None = None, initial: float = -np.inf) -> Any:
        if 0 in array.shape:
            return self._xp.sum(array, axis=axis) + initial
        return self._xp.max(array, axis=axis)

    def min(self, array: Any, axis: int | None = None, initial: float = np.inf) -> Any:
        return -self.max(-array, axis, -initial)

    def insert(self, array: Any, place: int, value: float, axis: int) -> Any:
        """Only at the start of the first axis."""
        return self._xp.concat([self.full((1, *array.shape[1:]), value), array])

    def cumsum(self, array: Any, axis: int) -> Any:
        return self._xp.cumulative_sum(array, axis=axis)

    def take(self, array: Any, places: Any, axis: int, mode: str) -> Any:
        """Only along the first axis, and clipped."""
        places = self._xp.clip(self._xp.asarray(places, device=self._device), 0, array.shape[0] - 1)
        taken = self._xp.take(array, self.ravel(places), axis=0)
        return self._xp.reshape(taken, (*places.shape, *array.shape[1:]))

    def block(self, rows: Sequence[Sequence[Any]]) -> Any:
        return self._xp.concat([self._xp.concat(list(map(self._matrix, row)), axis=1) for row in rows])

    def kron(self, first: Any, second: Any) -> Any:
        a, b = self._matrix(first), self._matrix(second)
        shape = a.shape[0] * b.shape[0], a.shape[1] * b.shape[1]
        return self._xp.reshape(a[:, None, :, None] * b[None, :, None, :], shape)

    def _matrix(self, block: Any) -> Any:
        return block if (block := self._array(block)).ndim else self._xp.reshape(block, (1, 1))

    def einsum(self, subscripts: str, first: Any, second: Any, optimize: bool = False) -> Any:
        """Of two arrays, as one stack of matrix products."""
        left, right, result = subscripts.replace("->", ",").split(",")
        sizes = dict(zip(left + right, (*first.shape, *second.shape), strict=True))
        stack, summed = ([a for a in left if a in right and (a in result) == kept] for kept in (True, False))
        rows, columns = [a for a in left if a not in right], [a for a in right if a not in left]

        def stacked(array: Any, axes: str, *groups: list[str]) -> Any:
            ordered = self.permuted(array, *(axes.index(axis) for group in groups for axis in group))
            return self._xp.reshape(ordered, tuple(prod(sizes[axis] for axis in group) for group in groups))

        found = self.matmul(
            stacked(first, left, stack, rows, summed), stacked(second, right, stack, summed, columns)
        )
        axes = stack + rows + columns
        return self.permuted(self._xp.reshape(found, tuple(map(sizes.get, axes))), *map(axes.index, result))


def _is_array(value: Any) -> bool:
    return is_array_api_obj(value) and not isinstance(value, np.generic)


def _within(place: Any, size: int) -> Any:
    if not isinstance(place, slice):
        return place
    start, stop, _ = place.indices(size)
    return slice(start, max(start, stop)) if start < size else slice(0, 0)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(ast.Name("np"), name), list(arguments), [])


class _Dialect(ast.NodeTransformer):
    """What NumPy's arrays can do and the standard's cannot becomes a call of the `Namespace`."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node.func:
            case ast.Name("len"):
                return ast.Subscript(ast.Attribute(node.args[0], "shape"), ast.Constant(0))
            case ast.Attribute(value, "item"):
                return value
            case ast.Attribute(value, method) if method in _METHODS:
                return _call(_METHODS[method], value, *node.args)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)  # PyTorch's @ does not promote a real matrix to a complex one
        return _call("matmul", node.left, node.right) if isinstance(node.op, ast.MatMult) else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.value, ast.Attribute) and node.value.attr == "shape":
            return node
        return _call("index", node.value, ast.Subscript(ast.Attribute(ast.Name("np"), "s_"), node.slice))


def in_dialect(body: str) -> str:
    """The body of a function for NumPy, as one for a `Namespace` that is called `np`."""
    return ast.unparse(_Dialect().visit(ast.parse(body)))
