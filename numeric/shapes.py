"""One check of shapes for all twins, so that NumPy never broadcasts a mistake."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]


def require(**arrays: tuple[Array, str]) -> None:
    """Check arrays against patterns such as `s=(s, "n n"), x=(x, "... n")`, where `...` is any batch."""
    sizes: dict[str, tuple[int, str]] = {}
    for name, (array, pattern) in arrays.items():
        shape, axes = np.shape(array), pattern.removeprefix("...").split()
        problem = f"{name} must have shape ({', '.join(pattern.split())}), not {shape}"
        if len(shape) < len(axes) or (len(shape) > len(axes) and not pattern.startswith("...")):
            raise ValueError(problem)
        for axis, length in zip(axes, shape[len(shape) - len(axes) :], strict=True):
            wanted, source = (int(axis), name) if axis.isdigit() else sizes.setdefault(axis, (length, name))
            if length != wanted:
                raise ValueError(problem if source == name else f"{problem}: {source} has {axis} = {wanted}")


def require_index(i: int, size: int) -> None:
    if not 0 <= i < size:
        raise ValueError(f"the index must lie between 0 and {size - 1}, not at {i}")
