"""`to_numpy`: a formula as a vectorised function whose source one can read."""

import operator
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial, update_wrapper
from inspect import signature
from typing import Any, Literal

import numpy as np

from derivations.arrays.compiler.source import executed, measured_sizes, source_of
from derivations.arrays.layout.bounds import coefficients, length
from derivations.arrays.layout.quantities import Layout, Quantity, read_layout
from derivations.arrays.layout.undeclared import Undeclared, missing_shapes
from derivations.read.inputs import as_premises
from derivations.terms.build import ONE, sub
from derivations.terms.nodes import Sort, Sym, Term


def to_numpy(
    formula: Any,
    assume: Any = (),
    *,
    arguments: Sequence[str] | None = None,
    target: Literal["numpy", "array_api"] = "numpy",
) -> "ArrayFunction":
    r"""Compile an expression, or the right side of an equation, given in LaTeX or SymPy.

    The function takes the formula's symbols in alphabetical order, or in the order of `arguments`. A free
    index is an axis of the result, unless it is listed in `arguments` or absent from the left side.
    With the `target` "array_api", it computes in the library of its arguments, such as PyTorch or JAX.

    >>> print(to_numpy(r"y_i = \sum_{j=1}^n W_{ij} x_j + b_i").source.splitlines()[-1])
        return W @ x + b
    """
    if target not in ("numpy", "array_api"):
        raise ValueError(f"the target must be 'numpy' or 'array_api', not {target!r}")
    premises = as_premises(assume)
    layout = read_layout(formula, premises)
    kind = ArrayFunction if target == "numpy" else PortableFunction
    return kind(layout, Undeclared(formula, premises, layout), arguments)


class ArrayFunction:
    """Checks its arguments, and then runs `source`, which also stands alone.

    If a number leaves the range of its floats on the way, it runs `scaled_source` as well.
    """

    _is_portable = False

    def __init__(self, layout: Layout, undeclared: Undeclared, arguments: Sequence[str] | None) -> None:
        self._layout, self._inputs = layout, _inputs(layout, arguments)
        self.source = source_of(layout, self._inputs, portable=self._is_portable)
        self._run = executed(self.source)
        self.__signature__ = signature(self._run)
        update_wrapper(self, self._run)
        self._is_integer = [layout.is_integer(quantity.symbol) for quantity in self._inputs.values()]
        self._is_complex = [quantity.symbol.sort is Sort.COMPLEX for quantity in self._inputs.values()]
        # A formula without subscripts or matrices acts on arrays entry by entry.
        is_scalar = not layout.sizes and not any(quantity.axes for quantity in self._inputs.values())
        check = partial(_check_meaning, undeclared) if is_scalar else partial(_check, layout)
        self._check = lru_cache(partial(check, list(self._inputs.values())))

    def __repr__(self) -> str:
        return self.source

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != len(self._inputs):
            args = self.__signature__.bind(*args, **kwargs).args
        values = self._values(args)
        self._check(*[value if isinstance(value, int) else tuple(value.shape) for value in values])
        return self._result(values)

    def _values(self, args: Sequence[Any]) -> list[Any]:
        return list(map(_converted, args, self._is_integer, self._is_complex))

    def _result(self, values: Sequence[Any]) -> Any:
        # The processor notes each overflow and underflow, so watching for them costs nothing.
        # Entries that a condition leaves out may well be poles.
        noted: list[str] = []
        with np.errstate(all="ignore", over="call", under="call", call=lambda kind, _: noted.append(kind)):
            result = self._run(*values)
            if (noted or (self._has_einsum and not np.isfinite(result).all())) and self._run_scaled:
                return _better(result, self._run_scaled(*values))
        return result

    @cached_property
    def _has_einsum(self) -> bool:
        """Which reports no overflow."""
        return "np.einsum" in self.source

    @cached_property
    def scaled_source(self) -> str:
        """The same function with each factor kept as m eˢ. It is slower, and loses a few digits."""
        return source_of(self._layout, self._inputs, portable=self._is_portable, scaled=True)

    @cached_property
    def _run_scaled(self) -> Callable[..., Any] | None:
        return None if self.scaled_source == self.source else executed(self.scaled_source)


class PortableFunction(ArrayFunction):
    """For the array API. It never looks at a value, so it can be traced and differentiated."""

    _is_portable = True

    def _values(self, args: Sequence[Any]) -> list[Any]:
        from derivations.arrays.compiler.portable import Namespace

        kinds = list(zip(args, self._is_integer, self._is_complex, strict=True))
        library = Namespace(*(value for value, is_integer, _ in kinds if not is_integer))
        return [
            operator.index(value) if is_integer else library.argument(value, is_complex)
            for value, is_integer, is_complex in kinds
        ]

    def _result(self, values: Sequence[Any]) -> Any:
        with np.errstate(all="ignore"):
            return self._run(*values)


def _better(plain: Any, scaled: Any) -> Any:
    """The plain entries keep more digits, so they stay wherever the scaled ones bear them out."""
    dtype = np.result_type(plain, 1.0)
    is_right = np.isclose(plain, scaled, rtol=1024 * np.finfo(dtype).eps, atol=0) | np.isnan(scaled)
    return np.where(is_right, plain, scaled).astype(dtype)[()]


def _converted(value: Any, is_integer: bool, is_complex: bool) -> Any:
    if is_integer:
        return operator.index(value)
    array = np.asarray(value)
    if array.dtype.kind == "c" and not is_complex:
        raise TypeError(r"a real symbol got a complex value: declare it in assume, as in z \in \mathbb{C}")
    array = array if array.dtype.kind in "fc" else array.astype(float, casting="same_kind")
    return array.astype(np.promote_types(array.dtype, np.complex64), copy=False) if is_complex else array


def _check_meaning(undeclared: Undeclared, inputs: Sequence[Quantity], *given: Any) -> None:
    """Refuse to multiply entry by entry what may be meant as a product of matrices."""
    shapes = {q.symbol: shape for q, shape in zip(inputs, given, strict=True) if isinstance(shape, tuple)}
    if letters := undeclared.ambiguous({letter: len(shape) for letter, shape in shapes.items()}):
        found = [f"{q.name} has the shape {shapes[q.symbol]}" for q in inputs if q.symbol in letters]
        raise missing_shapes(" and ".join(found), letters)


def _check(layout: Layout, inputs: Sequence[Quantity], *given: Any) -> None:
    """Refuse shapes that NumPy would broadcast or cut short, and indices that it would wrap around.

    `given` holds the shape of each array and the value of each integer.
    """
    pairs = list(zip(inputs, given, strict=True))
    sizes: dict[Term, Any] = {ONE: 1} | {q.symbol: value for q, value in pairs if q.symbol in layout.sizes}
    for quantity, shape in (pair for pair in pairs if isinstance(pair[1], tuple)):
        wanted = [coefficients(length(axis)) for axis in quantity.axes]
        if len(shape) != len(wanted) or not all(map(partial(_fits, sizes=sizes), shape, wanted)):
            known = "".join(f", {s.name} = {value}" for s, value in sizes.items() if isinstance(s, Sym))
            wish = layout.described(quantity) + known
            raise ValueError(f"{quantity.name} has the shape {shape}, but {wish}")
    for index, value in (pair for pair in pairs if pair[0].symbol in layout.indices):
        origin, span = layout.origin(index.symbol), layout.indices[index.symbol]
        low, high = (_number(coefficients(sub(end, origin)), sizes) for end in (span.low, span.high))
        if (low is not None and value < low) or (high is not None and value > high):
            raise ValueError(f"{index.name} counts from 0 and must lie in {low}..{high}, not at {value}")


def _number(parts: dict[Term, Any], sizes: dict[Term, Any]) -> int | None:
    return (
        int(sum(count * sizes[atom] for atom, count in parts.items()))
        if parts.keys() <= sizes.keys()
        else None
    )


def _fits(found: int, wanted: dict[Term, Any], sizes: dict[Term, Any]) -> bool:
    """The first axis that a size measures sets that size."""
    unknown = [atom for atom in wanted if atom not in sizes]
    if len(unknown) == 1 and isinstance(unknown[0], Sym) and (found or wanted.get(ONE, 0) >= -1):
        rest = _number(wanted, {**sizes, unknown[0]: 0}) or 0
        sizes[unknown[0]] = (found - rest) // wanted[unknown[0]]
    number = _number(wanted, sizes)
    return number is None or max(number, 0) == found


def _inputs(layout: Layout, arguments: Sequence[str] | None) -> dict[str, Quantity]:
    measured = measured_sizes(layout)
    optional = {*measured, *(layout.indices if layout.left is None else layout.named)}
    needed = {quantity.name: quantity for quantity in layout.inputs if quantity.symbol not in optional}
    if arguments is None:
        return needed
    known = {quantity.name: quantity for quantity in layout.inputs}
    if unknown := [name for name in arguments if name not in known]:
        raise ValueError(f"the formula has no {', '.join(unknown)}; its symbols are {', '.join(known)}")
    if missing := [name for name in needed if name not in arguments]:
        raise ValueError(f"the arguments lack {', '.join(missing)}")
    return {name: known[name] for name in arguments}
