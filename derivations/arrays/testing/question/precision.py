"""The floating-point types, whichever library names them."""

import math
from typing import Any, NamedTuple

import numpy as np


class Precision(NamedTuple):
    """`bits` of mantissa, and exponents of two up to `reach`."""

    name: str
    bits: int
    reach: int

    @property
    def eps(self) -> float:
        return 2.0 ** (1 - self.bits)

    @property
    def largest(self) -> float:
        return math.ldexp(1 - self.eps, self.reach)

    @property
    def smallest(self) -> float:
        return 2.0 ** (3 - self.reach - 1)

    @property
    def is_half(self) -> bool:
        return self.bits < 24

    @property
    def unit(self) -> float:
        """The relative error granted to one operation. Half precision has no digits to give away."""
        return self.eps * (1 if self.is_half else 4)

    def rounded(self, array: np.ndarray) -> np.ndarray:
        if self.bits == 53:
            return np.asarray(array, float)
        mantissa, exponent = np.frexp(np.where(abs(array) < self.smallest, 0.0, array))
        return np.asarray(np.ldexp(np.rint(np.ldexp(mantissa, self.bits)), exponent - self.bits))


DOUBLE, SINGLE = Precision("float64", 53, 1024), Precision("float32", 24, 128)
_KNOWN = {it.name: it for it in (DOUBLE, SINGLE, Precision("float16", 11, 16), Precision("bfloat16", 8, 128))}


def precision_of(dtype: Any) -> Precision | None:
    """None for a type that is not floating-point."""
    name = getattr(dtype, "__name__", None) or str(dtype).rpartition(".")[2]
    if name not in _KNOWN:
        try:
            dtype = np.dtype(dtype)
        except TypeError:
            return None
        return _KNOWN.get(dtype.name, DOUBLE) if dtype.kind == "f" else None
    return _KNOWN[name]


def coarsest(*precisions: Precision | None) -> Precision:
    return min(filter(None, precisions), key=lambda precision: precision.bits)
