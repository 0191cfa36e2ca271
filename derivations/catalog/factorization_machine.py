r"""The factorization-machine trick.

A factorization machine weighs each pair of $n$ features by an inner product of length $d$. The sum over
all pairs takes time in proportion to $n d$, not $n^2 d$.
"""

from sympy import IndexedBase, Sum, symbols

from derivations import Derivation
from derivations.catalog.numeric import factorization_machine

v, x = map(IndexedBase, "vx")
i, j, f, d, n = symbols("i j f d n", integer=True)
pair = Sum(v[i, f] * v[j, f] * x[i] * x[j], (f, 1, d))
diagonal = Sum(v[i, f] ** 2 * x[i] ** 2, (i, 1, n))

trick = Derivation("All pairs in linear time")
trick.start(Sum(pair, (j, i + 1, n), (i, 1, n)), code=factorization_machine.all_pairs)
trick.equals(
    Sum(pair, (j, 1, n), (i, 1, n)) / 2 - Sum(diagonal, (f, 1, d)) / 2,
    "a triangle is half of the square without its diagonal",
)
trick.equals(
    Sum(Sum(v[i, f] * x[i], (i, 1, n)) ** 2 - diagonal, (f, 1, d)) / 2,
    "the double sum is a square",
    label="trick",
    code=factorization_machine.interactions,
)
