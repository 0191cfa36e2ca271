"""NumPy, PyTorch, JAX and the array API. No library is imported unless the test names it or has loaded it."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from typing import Any

import numpy as np

from derivations.arrays.testing.question.options import MisuseError
from derivations.arrays.testing.question.precision import DOUBLE, SINGLE, Precision, precision_of

Forward = Callable[[Mapping[str, Any]], Sequence[Any]]
"""From some arguments, by name, to the outputs."""
Weights = Callable[[int, Any], Any]
"""From the place of an output and its value to the array that it is weighted with."""


class Library:
    """Any namespace of the array API. `precisions` are tried in order where the test names none."""

    precisions: tuple[Precision, ...] = (DOUBLE,)
    most_shapes = 0
    """How many shapes of arguments a test can afford, if there is a limit."""
    prefix, maker = "xp", "asarray"

    def __init__(self, namespace: Any) -> None:
        self.xp, self.name = namespace, namespace.__name__.partition(".")[0]

    def array(self, value: np.ndarray, dtype: str) -> Any:
        if not hasattr(self.xp, dtype):
            raise MisuseError(f"{self.name} has no {dtype}")
        return self.xp.asarray(np.array(value, dtype), dtype=getattr(self.xp, dtype))

    def literal(self, value: np.ndarray, dtype: str) -> str:
        """Python that makes the array again."""
        entries = value.astype(dtype if dtype in ("int64", "bool") else float)
        is_usual = dtype in ("int64", "bool", "float64" if self.name == "numpy" else "")
        suffix = "" if is_usual else f", dtype={self.prefix}.{dtype}"
        if entries.size > 12 and (entries == entries.flat[0]).all():
            return f"{self.prefix}.full({entries.shape}, {entries.flat[0].item()!r}{suffix})"
        return f"{self.prefix}.{self.maker}({entries.tolist()!r}{suffix})"

    def running(self, precision: Precision) -> AbstractContextManager[Any]:
        return nullcontext()

    def watching(self, seen: set[Precision]) -> AbstractContextManager[Any]:
        """Add the precisions that the function computes in."""
        return nullcontext()

    def gradients(
        self, forward: Forward, at: Mapping[str, Any], weights: Weights
    ) -> tuple[Any, dict[str, Any]]:
        """The outputs, and the gradient of their weighted sum by each argument."""
        raise MisuseError(f"gradient needs PyTorch or JAX, but the function takes arrays of {self.name}")


class _NumPy(Library):
    prefix, maker = "np", "array"

    def array(self, value: np.ndarray, dtype: str) -> Any:
        if dtype == "bfloat16":
            raise MisuseError("NumPy has no bfloat16")
        return np.array(value, dtype)


class _Torch(Library):
    precisions = (DOUBLE, SINGLE)
    prefix, maker = "torch", "tensor"

    def array(self, value: np.ndarray, dtype: str) -> Any:
        return self.xp.from_numpy(np.array(value, float, order="C")).to(getattr(self.xp, dtype))

    @contextmanager
    def running(self, precision: Precision) -> Iterator[None]:
        """`torch.zeros(n)` within the function must not cost a test in double precision its digits."""
        usual = self.xp.get_default_dtype()
        self.xp.set_default_dtype(self.xp.float64 if precision is DOUBLE else usual)
        try:
            yield
        finally:
            self.xp.set_default_dtype(usual)

    def watching(self, seen: set[Precision]) -> AbstractContextManager[Any]:
        def note(mode: Any, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = function(*args, **kwargs or {})
            if getattr(result, "dtype", None) is self.xp.float32:
                seen.add(SINGLE)
            return result

        return type("Watch", (self.xp.overrides.TorchFunctionMode,), {"__torch_function__": note})()

    def gradients(
        self, forward: Forward, at: Mapping[str, Any], weights: Weights
    ) -> tuple[Any, dict[str, Any]]:
        with self.xp.enable_grad():
            leaves = {name: value.requires_grad_() for name, value in at.items()}
            outputs = forward(leaves)
            tracked = [(k, it) for k, it in enumerate(outputs) if getattr(it, "requires_grad", False)]
            found = [None] * len(leaves)
            if tracked:
                # Handing the weights to autograd instead would make it import its compiler, for a second.
                total = sum((it * weights(k, it).to(it.dtype)).sum() for k, it in tracked)
                found = self.xp.autograd.grad(total, [*leaves.values()], allow_unused=True)
        pairs = zip(leaves.items(), found, strict=True)
        return outputs, {name: self.xp.zeros_like(leaf) if it is None else it for (name, leaf), it in pairs}


class _Jax(Library):
    precisions = (SINGLE,)
    most_shapes = 5  # It compiles each operation anew for each shape.
    prefix, maker = "jnp", "array"

    def array(self, value: np.ndarray, dtype: str) -> Any:
        jax = import_module("jax")
        return jax.device_put(np.array(value, jax.dtypes.canonicalize_dtype(getattr(self.xp, dtype))))

    def running(self, precision: Precision) -> AbstractContextManager[Any]:
        if precision is not DOUBLE:
            return nullcontext()
        jax = import_module("jax")
        return (jax if hasattr(jax, "enable_x64") else import_module("jax.experimental")).enable_x64(True)

    def gradients(
        self, forward: Forward, at: Mapping[str, Any], weights: Weights
    ) -> tuple[Any, dict[str, Any]]:
        outputs, backward = import_module("jax").vjp(lambda given: list(forward(given)), dict(at))
        return outputs, backward([weights(k, it).astype(it.dtype) for k, it in enumerate(outputs)])[0]


NUMPY = _NumPy(np)
_KINDS = {"torch": (_Torch, "torch"), "jax": (_Jax, "jax.numpy"), "jaxlib": (_Jax, "jax.numpy")}


def library(arrays: Any) -> Library:
    """By its name or its module."""
    name = arrays if isinstance(arrays, str) else getattr(arrays, "__name__", "")
    if name == "numpy":
        return NUMPY
    kind, module = _KINDS.get(name.partition(".")[0], (Library, name))
    try:
        namespace = arrays if kind is Library and not isinstance(arrays, str) else import_module(module)
    except (ImportError, ValueError):
        namespace = None
    if not hasattr(namespace, "asarray"):
        raise MisuseError(
            f'arrays must be "numpy", "torch", "jax" or an array namespace, and installed: {arrays!r}'
        )
    return kind(namespace)


def package_of(thing: Any) -> str:
    """`torch` or `jax` if `thing` or a class of it comes from there, and otherwise the empty string."""
    classes = (thing if isinstance(thing, type) else type(thing)).__mro__
    homes = (str(getattr(it, "__module__", "")).partition(".")[0] for it in (thing, *classes))
    return next((home.removesuffix("lib") for home in homes if home in _KINDS), "")


def likely_libraries(hints: Sequence[Any]) -> list[Library]:
    """Those that annotations or objects point to, and then NumPy and whichever others are loaded."""
    words = [hint if isinstance(hint, str) else package_of(hint) for hint in hints]
    spellings = {"torch": ("torch", "Tensor"), "jax": ("jax", "jnp")}
    hinted = [name for name, marks in spellings.items() if any(m in word for m in marks for word in words)]
    names = dict.fromkeys([*hinted, "numpy", "torch", "jax", "array_api_strict"])
    return [library(name) for name in names if name in sys.modules]


def to_numpy_array(value: Any) -> tuple[np.ndarray, Precision | None]:
    """A copy, in double precision if it holds real numbers, and the precision that it had."""
    precision = precision_of(value.dtype) if hasattr(value, "dtype") else None
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = (value.double() if precision else value).numpy()
    elif isinstance(value, list | tuple) and value:
        parts, precisions = zip(*map(to_numpy_array, value), strict=True)
        value, precision = parts, precisions[0]
    elif hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        value = np.from_dlpack(value)
    elif hasattr(value, "__float__") and not hasattr(value, "dtype"):
        value = float(value)
    array = np.asarray(value)
    return (array.astype(float) if precision or array.dtype.kind in "biuf" else array), precision


def on_numpy(function: Callable[..., Any]) -> Callable[..., np.ndarray]:
    """A function of any library's arrays as one of NumPy's, in double precision. NaN is no value."""
    kinds = likely_libraries([function])

    def adapted(*arguments: Any) -> np.ndarray:
        for kind in kinds:
            try:
                with kind.running(DOUBLE):
                    result = function(*(kind.array(np.asarray(it), DOUBLE.name) for it in arguments))
            except (TypeError, AttributeError):
                continue
            except (ValueError, ArithmeticError):
                return np.asarray(np.nan)
            return to_numpy_array(result)[0]
        raise MisuseError(f"functions holds {function!r}, which does not take the formula's arguments")

    return adapted
