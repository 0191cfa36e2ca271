"""Values as plain text."""

from functools import partial

from flint import arb, fmpq

from derivations.evaluate.numbers.complexes import Complex
from derivations.evaluate.numbers.jets import Value, primal
from derivations.evaluate.numbers.matrices import Matrix, each, entries, pairwise
from derivations.evaluate.numbers.scalars import EXACT, bits, compare

_MIN_ACCURACY, _MAX_ITEMS, _NEGLIGIBLE = 12, 24, arb(2) ** -14
_DIGITS, _MAX_DIGITS, _MAX_FRACTION_BITS = 6, 60, 24


def _complex(re: Value, im: Value, digits: int) -> str:
    real, imaginary = show(re, digits), show(im, digits)
    if imaginary == "0":
        return real
    size = imaginary.removeprefix("-")
    size = "i" if size == "1" else f"({size})i" if "/" in size or " " in size else f"{size}i"
    is_negative = imaginary.startswith("-")
    return "-" * is_negative + size if real == "0" else f"{real} {'-' if is_negative else '+'} {size}"


def show(value: Value, digits: int = _DIGITS) -> str:
    if type(value) is Complex:
        return show(pairwise(partial(_complex, digits=digits), *value.filled))
    if type(value) is str:
        return value
    if type(value) is Matrix:
        rows = [listed([show(item, digits) for item in row]) for row in value.rows]
        return listed([show(item, digits) for item in entries(value)] if len(value.rows[0]) == 1 else rows)
    if type(value) is tuple:
        return "{" + ", ".join(map(show, value)) + "}"
    if type(value) is float:
        return "∞" if value > 0 else "-∞"
    value = primal(value)
    if type(value) in EXACT and bits(value) <= (_MAX_FRACTION_BITS if fmpq(value).q != 1 else 128):
        return str(value)
    if (ball := arb(value)).contains(0):
        return "0" if ball.rad() < _NEGLIGIBLE else f"0 ± {show(ball.abs_upper(), 3)}"
    if ball.rel_accuracy_bits() < _MIN_ACCURACY:
        return f"{show(ball.mid(), 3)} ± {show(arb(ball.rad()), 1)}"
    mantissa, mark, exponent = (
        ball.mid().str(min(digits, ball.rel_accuracy_bits() * 3 // 10), radius=False).partition("e")
    )
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent


def listed(items: list[str], always: bool = True) -> str:
    if len(items) > _MAX_ITEMS:
        items = [*items[: _MAX_ITEMS // 2], "…", *items[-2:]]
    return f"({', '.join(items)})" if always or len(items) > 1 else items[0]


def _as_balls(value: Value) -> Value:
    return each(lambda item: arb(item) if type(item) in EXACT else item, value)


def show_sides(left: Value, right: Value) -> tuple[str, str]:
    """With as many digits as it takes to tell them apart."""
    if left is None:
        return "false", "true"
    for digits in range(_DIGITS, _MAX_DIGITS + 1, _DIGITS):
        if show(_as_balls(left), digits) != show(_as_balls(right), digits):
            return show(left, digits), show(right, digits)
    if {Matrix, Complex} & {type(left), type(right)} or not compare(left, right):
        return show(left), show(right)
    gap = left - right
    return f"{show(right)} {'+' if gap > 0 else '-'} {show(abs(gap))}", show(right)
