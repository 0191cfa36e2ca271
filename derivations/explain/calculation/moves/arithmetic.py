"""Numbers, and the simplifications that nobody writes a line for."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb, factorial, isqrt

from derivations.explain.calculation.move import move
from derivations.explain.calculation.pieces import coefficient, factors, scaled, summands, total, whole_number
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import EULER, HALF, ONE, PI, ZERO, num
from derivations.terms.nodes import Add, Big, Derivative, Expect, Fn, Identity, Mul, Num, Pow, Term
from derivations.terms.shapes import shape_of, sides

_LARGEST_POWER = 64
_VALUES: dict[Term, Term] = {
    **{Fn(name, (ZERO,)): ZERO for name in ("sin", "tan", "sinh", "tanh", "asin", "atan", "erf")},
    **{Fn(name, (ZERO,)): ONE for name in ("exp", "cos", "cosh")},
    **{Fn(name, (ZERO,)): ZERO for name in ("transpose", "tr", "norm", "Var")},
    Fn("log", (ONE,)): ZERO,
    Fn("log", (EULER,)): ONE,
}


def _is_number(term: Term) -> bool:
    return all(isinstance(factor.term, Num) for factor in factors(term))


@move(Add, minor=True)
def _add_numbers(term: Add, _: Setting) -> Iterator[Term]:
    parts = summands(term)
    places = [place for place, part in enumerate(parts) if _is_number(part)]
    if len(places) > 1 or ZERO in parts:
        value = num(sum(coefficient(parts[place]) for place in places))
        yield total(
            value if n == places[0] else ZERO if n in places else part for n, part in enumerate(parts)
        )


@move(Mul, minor=True)
def _multiply_numbers(term: Mul, _: Setting) -> Iterator[Term]:
    numbers = [factor for factor in factors(term) if isinstance(factor.term, Num)]
    values = [factor.term.value for factor in numbers if isinstance(factor.term, Num)]
    if not coefficient(term):
        yield ZERO
    elif values.count(Fraction(-1)) > 1 or len([value for value in values if abs(value) != 1]) > 1:
        above = [f for f in numbers if not f.divides and abs(coefficient(f.term)) != 1]
        if (
            len(values) > 2
            or len(above) != 1
            or abs(coefficient(term).numerator) != abs(coefficient(above[0].term))
        ):
            yield scaled(term, 1)
    elif any(value < 0 for value in values[1:]) or (
        values and values[0] < 0 and factors(term)[0] != numbers[0]
    ):
        yield scaled(term, 1)


@move(Pow, minor=True)
def _plain_power(term: Pow, _: Setting) -> Iterator[Term]:
    base, count = term.base, whole_number(term.exponent)
    if count == 1 or base is ONE:
        yield base
    elif count == 0:
        yield Identity(sides(base)[0]) if shape_of(base) else ONE
    elif _is_number(base) and count is not None and count != -1 and abs(count) <= _LARGEST_POWER:
        if coefficient(base) or count > 0:
            yield num(coefficient(base) ** count)
    elif (square := whole_number(base)) is not None and square >= 0 and term.exponent is HALF:
        if isqrt(square) ** 2 == square:
            yield num(isqrt(square))


@move(Fn, minor=True)
def _known_value(term: Fn, _: Setting) -> Iterator[Term]:
    counts = [count for arg in term.args if (count := whole_number(arg)) is not None and 0 <= count <= 20]
    if term in _VALUES:
        yield _VALUES[term]
    elif term.name == "abs" and _is_number(term.args[0]):
        yield num(abs(coefficient(term.args[0])))
    elif len(counts) == len(term.args) and term.name == "binom":
        yield num(comb(*counts))
    elif counts and (term.name == "factorial" or (term.name == "gamma" and counts[0])):
        yield num(factorial(counts[0] - (term.name == "gamma")))


@move(Big, Expect, Derivative, minor=True)
def _of_zero(term: Big | Expect | Derivative, _: Setting) -> Iterator[Term]:
    if term.body is ZERO and getattr(term, "op", "sum") != "product":
        yield ZERO


@move("gamma", say=r"$\Gamma(1/2) = \sqrt{\pi}$", always=4)
def _gamma_of_a_half(term: Fn, _: Setting) -> Iterator[Term]:
    if _is_number(term.args[0]) and coefficient(term.args[0]) == Fraction(1, 2):
        yield Pow(PI, HALF)
