"""Parseval's identity.

The energy of a signal can be read off its discrete Fourier transform, because the powers of a root of unity
are orthogonal.
"""

from sympy import Abs, Eq, I, IndexedBase, KroneckerDelta, Sum, exp, pi, symbols

from derivations import Derivation
from derivations.catalog.numeric import fourier

x, X = IndexedBase("x"), IndexedBase("X")
k, m, n, N = symbols("k m n N", integer=True)

orthogonality = Derivation("The powers of a root of unity are orthogonal")
orthogonality.assume(m >= 0, m <= N - 1, n >= 0, n <= N - 1)
orthogonality.claim(
    Eq(Sum(exp(2 * pi * I * k * (m - n) / N), (k, 0, N - 1)), N * KroneckerDelta(m, n)),
    "a geometric sum, whose ratio is 1 only for $m = n$",
)

energy = Derivation("The energy of a signal")
energy.assume(N >= 1)
energy.define(X[k], Sum(x[n] * exp(-2 * pi * I * k * n / N), (n, 0, N - 1)), "the transform")
energy.start(Sum(Abs(X[k]) ** 2, (k, 0, N - 1)) / N, code=fourier.spectral_energy)
energy.equals(
    Sum(x[n] * x[m] * KroneckerDelta(m, n), (m, 0, N - 1), (n, 0, N - 1)),
    "multiply out, and sum over $k$ first",
)
energy.equals(Sum(x[n] ** 2, (n, 0, N - 1)), "only $m = n$ is left", label="Parseval", code=fourier.energy)
