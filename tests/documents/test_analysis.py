import pytest


@pytest.mark.parametrize(
    ("page", "verdicts"),
    [
        (r"$$ \int x e^x \, dx = x e^x - \int e^x \, dx = (x - 1) e^x + C $$", "proved proved"),
        (r"$$ \int x e^x \, dx = (x + 1) e^x + C $$", "refuted"),
        (r"$$ \int (x + 1) \, dx = \frac{(x + 1)^2}{2} + C = \frac{x^2}{2} + x + C $$", "proved proved"),
        (r"$$ \int x \, dx \le \frac{x^2}{2} + 5 $$", "open"),
        (r"As $x \to 0$, $$ \log(1 + x) = x - \frac{x^2}{2} + O(x^3) $$", "proved"),
        (r"As $x \to 0$, $$ \log(1 + x) = x + \frac{x^2}{2} + O(x^3) $$", "refuted"),
        (r"$$ O(n) - O(n) = 0 $$", "open"),
        (r"$$ 1.96 \times 0.0648 \approx 0.127 $$", "proved"),
        (r"$$ 1.96 \times 0.0648 \approx 0.172 $$", "refuted"),
    ],
)
def test_classes_antiderivatives_and_rounded_numbers(check, page, verdicts):
    assert check(page).verdicts == verdicts


def test_a_customary_limit_is_a_condition(check):
    steps = check(r"$$ O(n) + O(n) = O(n) $$")
    assert (steps.verdicts, steps.conditions(0)) == ("proved", [r"$n \to \infty$"])


def test_two_bounds_on_growth_are_not_one_function(check):
    steps = check(r"Let $T(n) = O(n)$ and $S(n) = O(n)$. Then $$ T(n) + S(n) = O(n) $$ $$ T(n) - S(n) = 0 $$")
    assert steps.verdicts.split()[-2:] == ["proved", "open"]


def test_a_substitution_is_followed(check):
    page = r"Let $u = x^2$. Then $$ \int x \sin(x^2) \, dx = \int \frac{1}{2} \sin u \, du = %s \cos u + C $$"
    assert check(page % r"-\frac{1}{2}").verdicts.split()[-2:] == ["proved", "proved"]
    assert check(page % r"\frac{1}{2}").verdicts.split()[-1] == "refuted"


def test_a_letter_under_div_that_is_taken_as_constant_is_a_condition(check):
    steps = check(r"$$ \nabla \cdot (\rho \mathbf{F}) = \rho \, \nabla \cdot \mathbf{F} $$")
    assert steps.conditions(0) == [r"$\rho$ is the same everywhere"]
