import pytest

from derivations import verify

SCALAR = r"f, g : \mathbb{R}^n \to \mathbb{R}"


@pytest.mark.parametrize(
    ("claim", "premise", "verdict"),
    [
        (r"\nabla (f(x) + g(x)) = \nabla f(x) + \nabla g(x)", SCALAR, "proved"),
        (r"\nabla f(x) = x", SCALAR, "refuted"),
        (r"f(x)^\top g(x) = g(x)^\top f(x)", r"f, g : \mathbb{R}^n \to \mathbb{R}^m", "proved"),
        (r"f(x) g(x)^\top = g(x) f(x)^\top", r"f, g : \mathbb{R}^n \to \mathbb{R}^m", "refuted"),
        (r"f(x) \le 1", r"f : \mathbb{R} \to [0, 1]", "proved"),
        (r"f(x) < 1", r"f : \mathbb{R} \to [0, 1]", "refuted"),
    ],
)
def test_a_signature_gives_shapes_and_ranges(claim, premise, verdict):
    assert str(verify(claim, [premise]).verdict) == verdict
