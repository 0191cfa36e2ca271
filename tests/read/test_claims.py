"""A claim that is doubtful, not understood or malformed says so."""

import pytest

from derivations.errors import LatexError, UnsupportedError
from derivations.read.claims import read_claim


@pytest.mark.parametrize(
    "text",
    [
        r"x/2y = 0",
        r"x^10 = 0",
        r"\log p/q = 0",
        r"\log(x)^2 = 0",
        r"\frac{d}{dx} x \cdot e^x = 0",
        r"\operatorname{softmax}(z) = 1",
        r"p(x + 1|y) = p(x)",
    ],
)
def test_a_doubtful_reading_is_noted_or_has_a_rival(text):
    claim = read_claim(text)
    assert claim.notes or claim.choices


@pytest.mark.parametrize(
    "text",
    [
        r"x_1 + x_3 + \dots + x_n = 0",
        r"1 + 2 + 4 + \dots + n = 0",
        r"\max_{0 \le x \le 1} y = 1",
        r"x^-1 = 0",
        r"x_{a/} = 0",
        r"\unknown{x} = 0",
        r"a \approx b",
        r"x + 1",
    ],
)
def test_what_is_not_understood_is_refused(text):
    with pytest.raises(UnsupportedError):
        read_claim(text)


@pytest.mark.parametrize(
    ("text", "position"),
    [
        (r"\frac{a}{b = 1", 8),
        ("(a + b = 1", 0),
        ("a + b) = 1", 5),
        ("x^ = 1", 1),
        ("x_a_b = 1", 3),
        ("a + = b", 4),
    ],
)
def test_malformed_latex_is_pointed_at(text, position):
    with pytest.raises(LatexError) as error:
        read_claim(text)
    assert error.value.position == position
