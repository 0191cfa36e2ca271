"""What a custom leaves unwritten raises no alarm, while a like step that it does not excuse still does."""

import pytest

# A page, what stands for its @ where the last step is right, and what makes that step a slip.
PAGES = {
    "the rows of a system": (
        r"@ $$ \begin{aligned} \sum_{i=1}^n (v_i - a - b u_i) &= 0 \\"
        r" \sum_{i=1}^n (u_i)(v_i - a - b u_i) &= 0 \end{aligned} $$",
        "This is a system of two equations.",
        "We rearrange.",
    ),
    "another level set": (
        r"For $G = 1$, we take $$ 3w^2 = 1 + u^2 + v^2 $$ and so on."
        r" @ $$ 1 + 3w^2 = u^2 + v^2 $$",
        "Further, $G = -1$ corresponds to",
        "Therefore",
    ),
    "dots that end": (
        r"$$ S = \sum_{i=1}^N c_i u_i^2 = @ $$",
        r"c_1 u_1^2 + c_2 u_2^2 + \dots",
        r"c_1 u_1^3 + c_2 u_2^3 + \dots + c_N u_N^3",
    ),
    "a bar beside a complex letter": (
        r"Let $z \in \mathbb{C}$. $$ S = (\overline{z} - \overline{b})(z - b) + b \overline{b}"
        r" = |z - b|^2 @ b \overline{b} $$",
        "+",
        "-",
    ),
    "an integral over all values": (r"We have $$ \int d\Omega = @ $$", r"4\pi", r"-\Omega + C"),
    "a repeated index": (
        r"Let $p \in \mathbb{N}$. $$ S = u_k (a + b)^2 + u_k @ c = u_k (a^2 + 2ab + b^2) + u_k c $$",
        "m_p m_p",
        "2",
    ),
    "a set that is not understood": (
        r"Let $B \in \mathbb{R}^{n \times n}$, $u \in \mathbb{R}^n$ and $w \in @$."
        r" Then $$ B(u + w) = Bu + Bw = Bu = B(u + w) $$",
        r"\mathrm{null}(B)",
        r"\mathbb{R}^n",
    ),
    "variables that share a law": (
        r"Let $T = \sum_{i=1}^n Y_i$ and $\mathbb{E}[Y_1] = 4$."
        r" $$ \mathbb{E}[Y_1 + Y_2] = \mathbb{E}[Y_1] + \mathbb{E}[Y_2] = @ $$",
        "4 + 4",
        r"4 - \mathbb{E}[Y_2]",
    ),
    "a definition that hides the variable": (
        r"Let $G = @$. Therefore $$ \frac{\partial G}{\partial u} \propto 3 u^2 e^u - u^3 e^u $$",
        "j / a",
        "u^3 e^u",
    ),
    "a slope that was set to zero": (
        r"@ The derivative reads $$ \frac{\partial G}{\partial u} \propto 3 u^2 e^u - u^3 e^u $$",
        r"We seek the point with $$ \frac{\partial G}{\partial u} = 0. $$",
        r"We have $$ \frac{\partial G}{\partial u} = 3 u^2 e^u + u^3 e^u. $$",
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_the_right_step_raises_no_alarm(check, name):
    page, right, _ = PAGES[name]
    assert "refuted" not in check(page.replace("@", right)).verdicts


@pytest.mark.parametrize("name", PAGES)
def test_its_twin_is_refuted(check, name):
    page, _, wrong = PAGES[name]
    assert "refuted" in check(page.replace("@", wrong)).verdicts


@pytest.mark.parametrize(
    ("name", "words"),
    [("dots that end", "the dots end at"), ("a bar beside a complex letter", "a bar is a conjugate")],
)
def test_the_reason_names_the_custom(check, name, words):
    page, right, _ = PAGES[name]
    assert words in check(page.replace("@", right))[-1].decision.reason


MEANS = r"""
    ## Totals

    $$ T = \sum_u u c_u $$

    ## Example

    Let $$ U = \begin{cases} 1 & \text{if it rains} \\ 0 & \text{if it is dry} \end{cases} $$

    ## Spread

    Recall that $$ \text{Var}(U) = \mathbb{E}[(U - \mathbb{E}[U])^2] $$

    ## Sums

    Let $\mu_u = \mathbb{E}[U]$ and $\mu_v = \mathbb{E}[V]$.
    $$ S = \mathbb{E}[(U - \mu_u)^2] + \mathbb{E}[(V - \mu_v)^2] + 2 \mathbb{E}[(U - \mu_u)(V - \mu_v)]
    = \text{Var}(U) @ \text{Var}(V) + 2 \mathbb{E}[(U - \mu_u)(V - \mu_v)] $$
"""


def test_the_names_of_one_sentence_are_taken_together(check):
    assert check(MEANS.replace("@", "+"))[-1].verdict in ("proved", "tested")
    assert check(MEANS.replace("@", "-"))[-1].verdict not in ("proved", "tested")
