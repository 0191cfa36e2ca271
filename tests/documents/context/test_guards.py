"""What is said for i ≠ j says nothing at i = j, and what the running text asserts is not proved."""

import pytest


@pytest.mark.parametrize(
    "fact",
    [
        r"Let $w_{ij} = 0$ for $i \ne j$.",
        r"Suppose that $w_{ij} = 0$ whenever $i \neq j$.",
        r"Suppose that $w_{ij} = 0$ ($i \neq j$).",
        r"Suppose that $w_{ij} = 0, i \neq j$.",
        r"For $i \neq j$, let $w_{ij} = 0$.",
    ],
)
def test_the_diagonal_is_left_out(check, fact):
    page = fact + r" That is all. Now $$ z = @ $$"
    assert check(page.replace("@", r"\sum_{j=1}^n w_{ij} x_j = w_{ii} x_i"))[-1].decision.outright
    assert check(page.replace("@", r"\sum_{j=1}^n w_{ij} x_j = 0"))[-1].verdict != "proved"
    assert check(page.replace("@", "w_{ii} + a = a"))[-1].verdict != "proved"


def test_uncorrelated_variables_keep_their_variances(check):
    page = r"Let $\mathrm{Cov}(X_i, X_j) = 0$ for $i \neq j$. So $$ \mathrm{Var}(\sum_{i=1}^n X_i) = @ $$"
    assert check(page.replace("@", r"\sum_{i=1}^n \mathrm{Var}(X_i)"))[-1].decision.outright
    assert check(page.replace("@", "0"))[-1].verdict != "proved"


def test_a_guard_holds_in_its_own_sentence(check):
    page = r"For $i \ne j$ we have $w_{ij} = 0$, so $$ z = w_{@} + 1 = 1 $$"
    assert check(page.replace("@", "ij"))[-1].verdict == "proved"
    assert check(page.replace("@", "jj"))[-1].verdict != "proved"


@pytest.mark.parametrize(
    ("asserted", "assumed", "step"),
    [
        ("Let $y = g(a) + b$. One can show that $y = a^2$, so", "Let $y = a^2$. So", "2 y = 2 a^2"),
        ("Let $f(x) = g(x)^2$. Since $f(2) = 5$, we get", "Let $f(2) = 5$. We get", "2 f(2) = 10"),
        ("Let $g(x) + x = 2$. Therefore $x = 3$, so", "Let $x = 3$. So", "2 x = 6"),
    ],
)
def test_a_proof_from_an_assertion_is_not_outright(check, asserted, assumed, step):
    assert check(f"{asserted} $$ s = {step} $$")[-1].decision.rests_on == ("line 1",)
    assert check(f"{assumed} $$ s = {step} $$")[-1].decision.outright
