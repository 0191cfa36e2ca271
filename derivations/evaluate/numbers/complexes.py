"""Complex scalars and matrices, as pairs of real values. No function of the reals takes one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import mul

from flint import arb, fmpq

from derivations.evaluate.numbers import matrices, scalars, special
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import Matrix, each, extent, rows_of, times
from derivations.evaluate.numbers.scalars import HALF, sign, tamed
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError

_LARGEST_POWER = 2**20


@dataclass(slots=True, unsafe_hash=True)
class Complex:
    """Either part of a matrix may be the scalar 0. It is never changed, but a frozen one is slow to make."""

    re: Value
    im: Value = 0

    def __add__(self, other: Complex) -> Complex:
        return Complex(self.re + other.re, self.im + other.im)

    def __neg__(self) -> Complex:
        return Complex(-self.re, -self.im)

    def __sub__(self, other: Complex) -> Complex:
        return self + -other

    def __mul__(self, other: Complex) -> Complex:
        has_matrix = Matrix in (type(self.re), type(self.im), type(other.re), type(other.im))
        return self.bilinear(times if has_matrix else mul, other)

    def bilinear(self, form: Callable[[Value, Value], Value], other: Complex) -> Complex:
        def of(a: Value, b: Value) -> Value:
            return 0 if _is_nothing(a) or _is_nothing(b) else form(a, b)

        if _is_nothing(self.im) and _is_nothing(other.im):
            return Complex(form(self.re, other.re))
        (a, b), (c, d) = self.filled, other.filled
        return Complex(form(a, c) - of(b, d), of(a, d) + of(b, c))

    @property
    def filled(self) -> tuple[Value, Value]:
        """Both parts, in the same shape."""
        if (type(self.re) is Matrix) == (type(self.im) is Matrix):
            return self.re, self.im
        zero = each(lambda _: 0, self.re if type(self.re) is Matrix else self.im)
        return self.re + zero, self.im + zero

    @property
    def conjugate(self) -> Complex:
        return Complex(self.re, -self.im)

    @property
    def adjoint(self) -> Complex:
        return self.conjugate.linear(matrices.transpose)

    @property
    def extent(self) -> tuple[int, int]:
        return extent(self.filled[0])

    @property
    def stacked(self) -> Value:
        """The real matrix with one part above the other."""
        return Matrix([row for part in self.filled for row in rows_of(part)])

    def linear(self, function: Callable[[Value], Value]) -> Complex:
        return Complex(*map(function, self.filled))


UNIT = Complex(0, 1)


def _is_nothing(value: Value) -> bool:
    return type(value) is int and not value


def product(factors: Iterable[Complex], spend: Callable[[int], None]) -> Complex:
    """A run of factors that is 1×1 is a scalar, wherever it stands."""
    scale, runs = Complex(1), list[Complex]()
    for factor in factors:
        if Matrix not in (type(factor.re), type(factor.im)):
            spend(3)
            scale *= factor
            continue
        if runs and runs[-1].extent[1] == factor.extent[0]:
            spend(4 * runs[-1].extent[0] * factor.extent[0] * factor.extent[1])
            factor = runs.pop() * factor
        if factor.extent == (1, 1):
            scale *= factor
        else:
            runs.append(factor)
    if len(runs) > 1:
        raise UndefinedError
    return reduce(Complex.__mul__, runs, scale)


def squared_size(z: Complex) -> Value:
    return matrices.squared_norm(z.re) + matrices.squared_norm(z.im)


def size(z: Complex) -> Value:
    """The modulus, or Frobenius's norm."""
    square = squared_size(z)
    if type(square) is arb and square.contains(0):
        return arb(0, square.abs_upper().sqrt().abs_upper())
    return scalars.square_root(square)


def inverse(z: Complex) -> Complex:
    """The inverse of ((P, -Q), (Q, P)) has the parts of that of P + iQ on its left."""
    if (order := z.extent[0]) == 1:
        scale = scalars.reciprocal(squared_size(z))
        return Complex(z.re * scale, -z.im * scale)
    left, right = rows_of(z.stacked), rows_of((UNIT * z).stacked)
    rows = rows_of(matrices.inverse(Matrix([a + b for a, b in zip(left, right, strict=True)])))
    return Complex(*(Matrix([row[:order] for row in half]) for half in (rows[:order], rows[order:])))


def determinant(z: Complex) -> Complex:
    """By Faddeev and LeVerrier's recursion, which never chooses a pivot."""
    order = z.extent[0]
    unit, rest, coefficient = Complex(matrices.identity(order)), Complex(0), Complex(1)
    for k in range(1, order + 1):
        rest = z * (rest + coefficient * unit)
        coefficient = rest.linear(matrices.OF_MATRICES["tr"]) * Complex(fmpq(-1, k))
    return -coefficient if order % 2 else coefficient


def whole_power(z: Complex, count: int) -> Complex:
    if abs(count) > _LARGEST_POWER:
        raise GiveUpError("a power is too large")
    if count < 0:
        return whole_power(inverse(z), -count)
    if count <= 1:
        return z if count else Complex(matrices.identity(z.extent[0]))
    half = whole_power(z, count // 2)
    square = (half * half).linear(lambda part: each(tamed, part))
    return square * z if count % 2 else square


def angle(z: Complex) -> Value:
    """The principal argument, from the tangent of its half."""
    if not scalars.maybe_zero(z.im) or sign(z.re) > 0:
        return 2 * special.UNARY["atan"](z.im * scalars.reciprocal(size(z) + z.re))
    if scalars.side_of(z.im) or not sign(z.re):
        raise UndefinedError
    return arb.pi()


def exp(z: Complex) -> Complex:
    radius = scalars.exp(z.re)
    return Complex(radius * special.cos(z.im), radius * special.sin(z.im))


def log(z: Complex) -> Complex:
    return Complex(HALF * scalars.log(squared_size(z)), angle(z))


def power(base: Complex, exponent: Complex) -> Complex:
    if exponent.im == 0 and (count := scalars.whole(exponent.re)) is not None:
        return whole_power(base, count)
    if base.extent != (1, 1):
        raise GiveUpError("a power of a complex matrix is not evaluated")
    if base.re == 0 and base.im == 0 and sign(exponent.re) > 0:
        return Complex(0)
    return exp(exponent * log(base))


def sin(z: Complex) -> Complex:
    return Complex(special.sin(z.re) * special.cosh(z.im), special.cos(z.re) * special.sinh(z.im))


def cos(z: Complex) -> Complex:
    return Complex(special.cos(z.re) * special.cosh(z.im), -special.sin(z.re) * special.sinh(z.im))


FUNCTIONS: dict[str, Callable[[Complex], Complex]] = {
    "exp": exp,
    "log": log,
    "sin": sin,
    "cos": cos,
    "tan": lambda z: sin(z) * inverse(cos(z)),
    "sinh": lambda z: -UNIT * sin(UNIT * z),
    "cosh": lambda z: cos(UNIT * z),
    "tanh": lambda z: -UNIT * FUNCTIONS["tan"](UNIT * z),
}
"""Of scalars."""


def hermitian(seed: Complex) -> Complex:
    return seed + seed.adjoint


def isometry(seed: Complex) -> Complex:
    """Orthonormal columns or rows, exactly: a corner of the Cayley transform of a Hermitian matrix."""
    (height, width), order = seed.extent, max(seed.extent)

    def resized(rows: int, columns: int) -> Callable[[Value], Value]:
        return lambda part: matrices.tabulate(
            rows, columns, lambda r, c: matrices.entry(part, r, c) if r <= height and c <= width else 0
        )

    skew, unit = UNIT * hermitian(seed.linear(resized(order, order))), Complex(matrices.identity(order))
    return ((unit + skew) * inverse(unit - skew)).linear(resized(height, width))


def with_spectrum(seed: Complex, eigenvalue: Callable[[Complex], Complex]) -> Complex:
    """A normal matrix, whose eigenvalues are made from the diagonal of `seed`."""
    diagonals = (matrices.diagonal_of(part) for part in seed.filled)
    values = [eigenvalue(Complex(re, im)) for re, im in zip(*diagonals, strict=True)]
    middle = Complex(*(matrices.diagonal_matrix([v.filled[k] for v in values]) for k in (0, 1)))
    basis = isometry(seed)
    return basis * middle * basis.adjoint
