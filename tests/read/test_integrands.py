import pytest

from derivations import verify


@pytest.mark.parametrize(
    "claim",
    [
        r"\int_V \rho \, dV = \rho \int_V dV",
        r"\int F \cdot dr = F \cdot \int dr",
        r"\int_0^T P v(t) dt = P \int_0^T v(t) dt",
    ],
)
def test_a_letter_that_may_be_a_field_leaves_an_integral_only_under_a_condition(claim):
    result = verify(claim)
    assert result and not result.outright


def test_a_coefficient_leaves_it_outright():
    assert verify(r"\int_0^T a \, dt = a T").outright
