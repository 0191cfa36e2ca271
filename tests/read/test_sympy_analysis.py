import pytest
from sympy import Eq, Integral, MatrixSymbol, O, Symbol, cos, exp, factorial, log, oo, sin

from derivations import verify

x, n = Symbol("x"), Symbol("n", positive=True)
A, B = (MatrixSymbol(name, 2, 2) for name in "AB")


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (sin(x), x - x**3 / 6 + O(x**5), x + x**3 / 6 + O(x**5)),
        (log(factorial(n)), n * log(n) + O(n, (n, oo)), O(n, (n, oo))),
        (Integral(x * cos(x), x), x * sin(x) + cos(x) + 7, x * sin(x) - cos(x)),
        (exp(A * (B + A)), exp(A * B + A * A), exp(B * A + A * A)),
    ],
)
def test_classes_antiderivatives_and_exponentials(left, right, wrong):
    assert verify(Eq(left, right, evaluate=False)).verdict == "proved"
    assert verify(Eq(left, wrong, evaluate=False)).verdict == "refuted"
