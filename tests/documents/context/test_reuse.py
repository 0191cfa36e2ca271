"""A chain uses what it began with at another index or argument."""

import pytest


@pytest.mark.parametrize(
    "page",
    [
        r"$$ S_n = \sum_{k=1}^n a_k = S_{n-1} @ a_n $$",
        r"$$ Q_{n+1} = \frac1n \sum_{i=1}^n R_i = \frac1n (R_n @ (n-1) Q_n) $$",
        r"$$ y_t = a y_{t-1} + u_t = a (a y_{t-2} @ u_{t-1}) + u_t $$",
        r"$$ T(n) = 2T(n/2) + n = 2(2T(n/4) @ n/2) + n $$",
        r"$$ s(x) = \frac{1}{1 + e^{-x}} = -s(-x) @ 1 $$",
        r"Let $Q_{n+1} = \sum_{i=1}^n R_i$. Then $$ z = 2 Q_{n+1} = 2 Q_n @ 2 R_n $$",
        r"The sum $o_j = \sum_{k=1}^j v_k$ satisfies $$ z = 2 o_j = 2 o_{j-1} @ 2 v_j $$",
    ],
)
def test_at_another_place(check, page):
    assert check(page.replace("@", "+")).verdicts == "given proved"
    assert check(page.replace("@", "-")).verdicts == "given refuted"


@pytest.mark.parametrize(
    "page",
    [
        r"$$ V(s) = r(s) + V(u) = r(s) + r(u) + V(u) $$",
        r"$$ p(x) = 2x = p(y) + 2x - 2y $$",
        r"For some $n$, $$ a_n = 2n = a_{n-1} + 2 $$",
        r"$$ w = w + g = w + 2g $$",
    ],
)
def test_what_is_about_one_place_stays_there(check, page):
    assert "proved" not in check(page).verdicts
