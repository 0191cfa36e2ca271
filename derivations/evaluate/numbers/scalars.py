"""Arithmetic on scalars: exact while it can be, and in balls after that."""

from fractions import Fraction

from flint import arb, fmpq

from derivations.evaluate.numbers.formulas import Formula, refuse
from derivations.evaluate.numbers.jets import Jet, Value, primal
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError, UnsureError

EXACT = (int, fmpq)
MAX_BITS = 20_000
HALF = fmpq(1, 2)
_RELATIVE_TIE, _ABSOLUTE_TIE, _LARGE = arb(2) ** -14, arb(2) ** -28, 2**40


def rational(value: Fraction) -> Value:
    return value.numerator if value.denominator == 1 else fmpq(value.numerator, value.denominator)


def whole(value: Value) -> int | None:
    """The value as an int, if it is exactly one."""
    if type(value) is int:
        return value
    return int(value.p) if type(value) is fmpq and value.q == 1 else None


def integer(value: Value) -> int:
    if (found := whole(value)) is not None:
        return found
    if type(value) is arb and value.contains_integer():
        raise UnsureError
    if type(value) is Formula:
        refuse()
    raise UndefinedError


def bits(value: Value) -> int:
    return value.bit_length() if type(value) is int else value.height_bits()


def tamed(value: Value) -> Value:
    """A ball in place of an exact number that has grown too long."""
    if type(value) is Jet:
        return Jet(value.tag, tamed(value.value), tamed(value.slope))
    return arb(value) if type(value) in EXACT and bits(value) > MAX_BITS else value


def finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise UnsureError
    return ball


def sign(value: Value) -> int:
    value = primal(value)
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise UnsureError


def maybe_zero(value: Value) -> bool:
    value = primal(value)
    return not (value > 0 or value < 0)


def compare(left: Value, right: Value) -> int | None:
    """The sign of `left - right`, or None for two narrow balls that overlap."""
    if type(left) is float or type(right) is float:
        left, right = (side if type(side) is float else 0 for side in (left, right))
        return (left > right) - (left < right)
    gap = primal(left - right)
    if type(gap) is not arb or not gap.contains(0) or gap.is_zero():
        return sign(gap)
    # Beside a large enough number, any small term would go unnoticed.
    if gap.rad() < _ABSOLUTE_TIE or gap.rad() / _RELATIVE_TIE < abs(primal(left)) < _LARGE:
        return None
    raise UnsureError


def side_of(gap: Value) -> int:
    """The sign that selects a branch. On the boundary between branches there is no derivative."""
    found = sign(gap)
    if not found and type(gap) is Jet:
        raise UndefinedError
    return found


def reciprocal(value: Value) -> Value:
    if type(value) is Jet:
        inverse = reciprocal(value.value)
        return Jet(value.tag, inverse, -value.slope * inverse * inverse)
    if type(value) is Formula:
        return Formula("whole", value, -1)
    if not sign(value):
        raise UndefinedError
    return fmpq(1, value) if type(value) is int else 1 / value


def exp(value: Value) -> Value:
    if type(value) is arb and not value.is_zero():
        return finite(value.exp())
    if type(value) is Jet:
        result = exp(value.value)
        return Jet(value.tag, result, result * value.slope)
    if type(value) is Formula:
        return Formula("exp", value)
    return 1 if value == 0 else finite(arb(value).exp())


def log(value: Value) -> Value:
    if type(value) is Jet:
        return Jet(value.tag, log(value.value), value.slope * reciprocal(value.value))
    if type(value) is Formula:
        return Formula("log", value)
    if sign(value) <= 0:
        raise UndefinedError
    return 0 if value == 1 else finite(arb(value).log())


def power(base: Value, exponent: Value) -> Value:
    if (count := whole(exponent)) is not None:
        return whole_power(base, count)
    if type(exponent) is Jet:
        return exp(exponent * log(base))
    if type(base) is Jet:
        slope = exponent * power(base.value, exponent - 1) * base.slope
        return Jet(base.tag, power(base.value, exponent), slope)
    if Formula in (type(base), type(exponent)):
        return Formula("power", base, exponent)
    if (side := sign(base)) < 0:
        return whole_power(base, integer(exponent))
    if not side:
        return 0 if sign(exponent) > 0 else reciprocal(0)
    if type(base) in EXACT and type(exponent) is fmpq and (root := _exact_root(fmpq(base), int(exponent.q))):
        return whole_power(root, int(exponent.p))
    return 1 if base == 1 else finite(arb(base) ** exponent)


def _exact_root(base: fmpq, degree: int) -> fmpq | None:
    if degree > 8:
        return None
    root = fmpq(base.p.root(degree), base.q.root(degree))
    return root if root**degree == base else None


def whole_power(base: Value, count: int) -> Value:
    if count < 0:
        return whole_power(reciprocal(base), -count)
    if count <= 1:
        return base if count else 1
    if type(base) is Jet:
        lower = whole_power(base.value, count - 1)
        return Jet(base.tag, lower * base.value, count * lower * base.slope)
    if type(base) is Formula:
        return Formula("whole", base, count)
    if type(base) is arb:
        # Arb's power of a ball around zero is not a number.
        return _by_squaring(base, count) if base.contains(0) else finite(base**count)
    if bits(base) * count <= MAX_BITS:
        return base**count
    if base in (0, 1, -1):
        return base ** (2 + count % 2)
    return finite(arb(base) ** count)


def _by_squaring(base: arb, count: int) -> arb:
    if count > MAX_BITS:
        raise UnsureError
    half = whole_power(base, count // 2)
    return half * half * base if count % 2 else half * half


def square_root(value: Value) -> Value:
    return power(value, HALF)


def floor(value: Value) -> Value:
    if type(value) is Formula:
        return Formula("floor", value)
    if type(value) is Jet:
        side_of(value - (found := floor(primal(value))))
        return found
    if type(value) in EXACT:
        return int(fmpq(value).floor())
    if not abs(value) < 2**256:
        raise GiveUpError("a number is too large")
    if (below := value.floor().unique_fmpz()) is None:
        raise UnsureError
    return int(below)
