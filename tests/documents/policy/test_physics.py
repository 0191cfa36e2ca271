"""The habits of physics texts raise no alarm, and a slip among them still does."""

import pytest

FRAME = r"The axes are $\hat x$, $\hat y$ and $\hat z$. "
WORK = r"We have $$ -W = U $$ The total is "
FAR = "The block slides on. It leaves the ramp. It slows down. "
PRIMITIVE = r"$$ G(x) = -c x $$ Hence $$ V(x) = -\int G(x) dx = \int (%s c x) dx $$"
POWER = r"$$ P = \frac{(\SI{2e1}{W})^2}{(\SI{10}{V})^2} (\SI{0.5}{\Omega}) = \SI{%d}{W} $$"
GRID = r"We have $$ x_N = 4 $$ Then $$ S = 2 x_%s = 8 $$"

# A page, the verdict on its last step, and the same for its twin.
TWINS = {
    "dot of unit vectors": (
        (FRAME + r"$$ S = (a \hat x + b \hat y) \cdot (c \hat y) = b c $$", "proved"),
        (FRAME + r"$$ S = (a \hat x + b \hat y) \cdot (c \hat y) = -b c $$", "refuted"),
    ),
    "cross of unit vectors": (
        (FRAME + r"$$ S = (a \hat y) \times (b \hat x) = -a b \hat z $$", "proved"),
        (FRAME + r"$$ S = (a \hat y) \times (b \hat x) = a b \hat z $$", "refuted"),
    ),
    "hats with no sign of a frame": (
        (r"$$ S = (a \hat z) \cdot (b \hat z) = a b $$", "open"),
        (r"$$ S = (a \hat z) \cdot (b \hat z) = a b \hat z^2 $$", "proved"),
    ),
    "directions at an unknown angle": (
        (FRAME + r"$$ S = (a \hat r) \cdot (b \hat x) = 0 $$", "open"),
        (FRAME + r"$$ S = (a \hat r) \cdot (b \hat r) = a b $$", "proved"),
    ),
    "direction of a differential": (
        (r"$$ S = \int_a^b (c x \hat x) \cdot dx \hat x = \int_a^b c x dx $$", "open"),
        (r"$$ S = \int_a^b (c x) \cdot dx = \int_a^b c x^2 dx $$", "refuted"),
    ),
    "capital above as a label": (
        (WORK + r"$$ W^{net} = W^{AB} + W^{C} = W^{AB} - U $$", "open"),
        (WORK + r"$$ W^{net} = 2 (W^{AB} + W^{C}) = 2 W^{AB} - 2 W^{C} $$", "refuted"),
    ),
    "ohms and watts": ((POWER % 2, "proved"), (POWER % 3, "refuted")),
    "unknown unit": (
        (r"$$ F = (\SI{2}{Sv}) (\SI{3}{kg}) = \SI{6}{J} $$", "open"),
        (r"$$ F = (\SI{2}{kg}) (\SI{3}{m/s^2}) = \SI{5}{N} $$", "refuted"),
    ),
    "two antiderivatives": ((PRIMITIVE % "", "proved"), (PRIMITIVE % "-", "refuted")),
    "name of another segment": (
        (r"The drag is $f_k = c_{k1} N$. " + FAR + r"Now $$ W = -f_k x = -c_{k2} N x $$", "open"),
        (r"The drag is $f_k = c_{k1} N$. Now $$ W = -f_k x = -c_{k2} N x $$", "refuted"),
    ),
    "last entry of a grid": ((GRID % "3", "open"), (GRID % "N", "proved")),
    "magnitude": (
        (r"$$ V = -a r $$ The magnitude of the current is $$ J = \frac{V}{R} = \frac{a r}{R} $$", "open"),
        (r"$$ V = -a r $$ The current is $$ J = \frac{V}{R} = \frac{a r}{R} $$", "refuted"),
    ),
    "speed": (
        (r"She goes left at a speed of $v = 3$. Thus $$ x = v t = -3 t $$", "open"),
        (r"She goes left at a speed of $v = 3$. Thus $$ x = v (t - s) = 3 t + 3 s $$", "refuted"),
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_habit_and_its_twin(check, name):
    assert [check(text)[-1].verdict.value for text, _ in TWINS[name]] == [want for _, want in TWINS[name]]


def test_a_dependence_that_is_not_written_refutes_nothing(check):
    page = r"""
    $$ L = \frac12 m v^2 - m g y $$
    $$ \frac{d}{dt} \frac{\partial L}{\partial v} - \frac{\partial L}{\partial y} = 0 $$

    # Pendulum

    The energy is $$ E = m g y + \frac12 m v^2 $$ The height is $y = L - L \cos\theta$.
    Hence $$ E = m g L (1 %s \cos\theta) + \frac12 m v^2 $$
    """
    assert check(page % "-")[-1].verdict.value == "proved"
    assert check(page % "+")[-1].verdict.value != "proved"
    assert "refuted" not in check(page % "-" + r"So $$ E = y g m + \frac12 m v^2 $$").verdicts


def test_a_counterexample_has_a_matrix_only_where_the_step_shows_one(check):
    page = r"We have $$ \vec f = M \vec g $$ and $$ \vec h = K \vec f $$ Also $$ S = %s $$"
    plain, transposed = (
        dict(check(page % step)[-1].decision.counterexample.values)
        for step in ("M (a + 2 a) = 4 a M", "2 (M^T + M) = 2 M^T - 2 M")
    )
    assert "(" not in plain["M"]
    assert "(" in transposed["M"]
