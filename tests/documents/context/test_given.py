"""Words that limit an independence, a bound or a recurrence also limit what it proves."""

import pytest

PRODUCT, DRAWS = "E[X Y] = E[X] E[Y]", r"$X_1, \ldots, X_n$"


@pytest.mark.parametrize(
    ("limited", "plain", "formula"),
    [
        (
            "Given $Z$, the variables $X$ and $Y$ are independent.",
            "Given that $X$ and $Y$ are independent:",
            PRODUCT,
        ),
        (
            "Conditional on $Z$, the variables $X$ and $Y$ are independent.",
            "We are given $Z$. The variables $X$ and $Y$ are independent.",
            PRODUCT,
        ),
        (f"Given $T$, let {DRAWS} be i.i.d.", f"Let {DRAWS} be i.i.d.", "E[X_1 X_2] = E[X_1] E[X_2]"),
        ("Let $X$ be a continuous random variable.", "Let $X$ be a random variable.", "H(2X) = H(X)"),
        (
            r"Suppose $f(x) \ge 0$ for all positive $x$.",
            r"Suppose $f(x) \ge 0$ for all real $x$.",
            r"f(-1) \ge 0",
        ),
        (
            "Let $T_1 = 1$ and $T_n = 2 T_{n-1} + 1$ for even $n$.",
            "Let $T_1 = 1$ and $T_n = 2 T_{n-1} + 1$ for all $n$.",
            "T_3 = 2 T_2 + 1",
        ),
        (
            r"Let $T_1 = 1$ and $T_n = 2 T_{n-1} + 1$ for $n \ge 5$.",
            r"Let $T_1 = 1$ and $T_n = 2 T_{n-1} + 1$ for $n \ge 2$.",
            "T_3 = 7",
        ),
        (
            r"Let $T_1 = 1$ and $$ T_n = 2 T_{n-1} + 1, \quad n \ge 5 $$",
            r"Let $T_1 = 1$ and $$ T_n = 2 T_{n-1} + 1, \quad n \ge 2 $$",
            "T_3 = 7",
        ),
        (
            r"Let $T_1 = 1$ and $T_{n+1} \le 2 T_n + 1$ for $n \ge 5$.",
            r"Let $T_1 = 1$ and $T_{n+1} \le 2 T_n + 1$ for $n \ge 1$.",
            r"T_3 \le 7",
        ),
    ],
)
def test_a_limited_fact_proves_nothing_beyond_its_limits(check, limited, plain, formula):
    assert not check(f"{limited} Then\n\n$$ {formula} $$\n")[-1].decision.outright
    assert check(f"{plain} Then\n\n$$ {formula} $$\n")[-1].decision.outright
