"""Facts at the places that a step has, and sets of them that tie its two sides together."""

import pytest

TWINS = {
    "a bound under a sum": (
        r"Suppose $|g_k| \le G$. Then $$ S = d + \sum_{k=1}^n g_k^2 \le d + @ $$",
        "n G^2",
        "G^2",
    ),
    "equations that are not solved for their letters": (
        r"$$ \frac{S}{c} = \frac{1}{c} \sum_{i=1}^n y_i $$ and $$ \frac{R}{c} = \frac{z}{c} $$"
        r" So $$ F = S - R = \sum_{i=1}^n y_i @ z $$",
        "-",
        "+",
    ),
    "a chain of constraints": (
        r"Let $u + v = 1$, $w + t = u$ and $s + r = t$. So $$ z = s + r + w = 1 @ v $$",
        "-",
        "+",
    ),
    "a recurrence that the chain has reached": (
        r"We have $$ Q_{n+1} = Q_n + a (R_n - Q_n) = a R_n + (1-a) Q_n"
        r" = a R_n + (1-a)(a R_{@} + (1-a) Q_{n-1}) $$",
        "n-1",
        "n",
    ),
    "an estimate that the chain has reached": (
        r"Let $0 < q < 1$ and $r_t \le 0$. $$ d_{t+1} = q d_t + r_t \le q d_t \le q^{@} d_0 $$",
        "t+1",
        "t+2",
    ),
    "equal moments": (
        r"If $E[g_i^2] = E[g_t^2]$, then $$ S = E\Big[\sum_{i=1}^t 3 g_i^2\Big] = @ E[g_t^2] $$",
        "3t",
        "3",
    ),
    "a functional equation": (
        "We have\n$$ G(z+1) = z G(z) $$\nSo\n"
        r"$$ m = \frac{G(a+1) G(a+b)}{G(a) G(a+b+1)} = \frac{@}{a+b} $$",
        "a",
        "b",
    ),
    "a result of an earlier section": (
        "# One\n\n$$ u_{k+1} \\le u_k - g_k^2 $$\n\n# Two\n\n$$ z = u_{k+1} + c \\le u_k @ + c $$",
        "- g_k^2",
        "- 2 g_k^2",
    ),
    "a function after its derivatives": (
        r"Let $$ M(t) = e^{2t} $$ Then $$ M'(t) = 2 e^{2t} = 2 M(t) $$ and $$ M''(t) = 2 M'(t) = 4 M(t) $$"
        r" and $$ M'''(t) = 4 M'(t) = 8 M(t) $$ So $$ z = M'(0) + M(0) = @ $$",
        "3",
        "4",
    ),
    "both sides differentiated": (
        "We have\n$$ x(t)^2 + y(t)^2 = 25 $$\nDifferentiating gives\n$$ x(t) x'(t) @ y(t) y'(t) = 0 $$",
        "+",
        "-",
    ),
    "a differential equation differentiated": (
        "We have\n" r"$$ \frac{dy}{dt} = k y $$" "\nSo\n" r"$$ z = \frac{d^2 y}{dt^2} = @ \frac{dy}{dt} $$",
        "k",
        "k^2",
    ),
    "a slope that is zero at a point": (
        "We have\n$$ f'(x) = @ $$\nSo\n$$ z = f''(x) + f'(x) = 2 f'(x) $$",
        "f(x)",
        "0",
    ),
    "arguments in order": (
        "Let $@$. We have\n$$ g(x) - g(y) \\le x - y $$\nSo\n$$ z = g(u) - g(v) + 1 \\le u - v + 1 $$",
        "c > 0",
        "x < y",
    ),
    "a condition on the terms of a sequence": (
        r"For all $@$, $$ z = \sqrt{K_t^2} + \sqrt{s^2} - |s| = K_t + |s| - s $$",
        "t",
        "s",
    ),
    "a likelihood as a function of its parameter": (
        r"Let $y \sim \mathrm{Poiss}(\lambda)$. $$ L(\lambda) = E[y] + \lambda = 2 \lambda $$"
        r" So $$ z = \frac{d L(\lambda)}{d \lambda} + c = @ + c $$",
        "2",
        "1",
    ),
    "a definition after a declaration": (
        "$$ z = 2 u^\\top a a^\\top u = @ u^\\top S u, $$\nwhere $S = a a^\\top$ is a symmetric matrix.",
        "2",
        "3",
    ),
    "the mean of n terms": (r"$$ z = \sum_{i=1}^n (x_i - 1) = n \bar{x}_{@} - n $$", "n", "k"),
}


@pytest.mark.parametrize("name", TWINS)
def test_only_the_true_twin_is_proved(check, name):
    text, true, false = TWINS[name]
    assert check(text.replace("@", true))[-1].verdict == "proved"
    assert check(text.replace("@", false))[-1].verdict != "proved"


def test_other_arguments_are_a_condition_unless_the_page_says_for_all(check):
    page = r"Let $$ f(x+y) = f(x) + f(y) @ $$ So $$ S = f(a+1) = f(a) + f(1) $$"
    assert check(page.replace("@", "")).conditions(-1) == ["line 1 holds for all $x, y$"]
    assert check(page.replace("@", r"\quad \forall x, y"))[-1].decision.outright


def test_a_result_of_an_example_stays_there(check):
    page = "# One\n\n{}$$ u + 1 \\le v^2 $$\n\n# Two\n\n$$ z = u + 2 \\le v^2 + 1 $$"
    assert check(page.format("")).conditions(-1) == ["line 3 still holds"]
    assert check(page.format("**Example 1.** We have\n"))[-1].verdict != "proved"


def test_no_step_rests_on_what_the_page_says_of_its_chain(check):
    page = "We have\n$$ 2 (w + 1) = 10 $$\nand\n$$ w + 1 = g(a) + 1 $$\nSo\n$$ s = g(a) + 1 = 5 $$"
    assert check(page)[-1].verdict == "proved"
    assert check(page.replace("s =", "w + 1 ="))[-1].verdict != "proved"


def test_two_values_of_one_name_are_not_equated(check):
    page = r"One choice is $h = \frac{2}{a + b}$. Another is $h = \frac{1}{b}$. $$ z = a + 2 \le b + 2 $$"
    assert check(page)[-1].verdict != "proved"
