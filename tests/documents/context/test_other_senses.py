"""Words that take a fact back, end it or give it another sense, each beside words that leave it alone."""

import pytest

from derivations import verify

SWAP, PRODUCT = "m = E[X Z] = E[Y Z]", "m = E[XY] = E[X] E[Y]"
INDEPENDENT, POISSON = "Let $X$ and $Y$ be independent.", r"Let $X$ be Poisson with mean $\lambda$."
SAMPLE = r"Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$."
ENDLESS = r"Let $X_1, X_2, \dots$ be i.i.d. with mean $\mu$, and let $N$ be"
BERNOULLI = "Let $X$ be Bernoulli with parameter $p$, taking values"
FORWARD = r"For $t = 0, \dots, T-1$, $$ x_{t+1} = x_t + g_t $$ Then"
BACKWARD = r"For $t = 1, \dots, T$, $$ x_t = x_{t-1} + g_t $$ Then"


def last(check, words, formula):
    return check(f"{words}\n\n$$ {formula} $$\n")[-1]


@pytest.mark.parametrize(
    ("against", "plain", "formula"),
    [
        ("They have the same distribution, which we write $X = Y$.", "We write $X = Y$.", SWAP),
        ("The two are equal in law: $$ X = Y $$ So", "The two are equal: $$ X = Y $$ So", SWAP),
        ("Let $X = Y$ in distribution.", r"Let $X = Y$, with $Z_n \to Z$ in distribution.", SWAP),
        (f"{INDEPENDENT} Now put $Y = X$ instead.", f"{INDEPENDENT} Now put $Z = X + Y$.", PRODUCT),
        (rf"{BERNOULLI} $\pm 1$.", f"{BERNOULLI} $0, 1$.", "m = E[2X + 1] - 1 = 2p"),
        (
            "The sum of the $w_i$ is positive.",
            "Each of the $w_i$ is positive.",
            r"\sum_{i=1}^n w_i x_i^2 \ge 0",
        ),
        (
            "Let $f$ be the density of $Y$.",
            "Let $f$ be the density of $X$.",
            r"m = E[X] = \int x f(x)\,dx",
        ),
        ("Let $Y$ have density $f$.", "Let $X$ have density $f$.", r"m = E[X] = \int x f(x)\,dx"),
        ("Let $m$ be the sample mean.", "Let $m$ be the offset.", "v = Var(X - m) = Var(X)"),
        (f"{ENDLESS} a stopping time.", f"{ENDLESS} the size.", r"m = E[\sum_{i=1}^N X_i] = N \mu"),
        (
            r"Let $$ f(x) = 3x^2, \quad 0 < x < 1. $$ Then",
            r"Let $$ f(x) = 3x^2, \quad 0 < x < 2. $$ Then",
            r"I = \int_0^2 f(x)\,dx = 8",
        ),
    ],
)
def test_no_proof_goes_against_the_words(check, against, plain, formula):
    assert last(check, against, formula).verdict not in ("proved", "refuted")
    assert last(check, plain, formula).verdict == "proved"


@pytest.mark.parametrize(
    ("words", "outside", "inside"),
    [
        (FORWARD, "d = x_{T+1} - x_T = g_T", "d = x_T - x_{T-1} = g_{T-1}"),
        (BACKWARD, "d = x_{T+1} - x_T = g_{T+1}", "d = x_T - x_{T-1} = g_T"),
        (SAMPLE, r"m = E[X_{n+1}] = \mu", r"m = E[X_n] = \mu"),
        (SAMPLE, r"m = E[X_0] = \mu", r"m = E[X_1] = \mu"),
        (SAMPLE, r"m = E[\sum_{i=0}^n X_i] = (n + 1) \mu", r"m = E[\sum_{i=1}^n X_i] = n \mu"),
    ],
)
def test_recurrences_and_samples_end(check, words, outside, inside):
    assert not last(check, words, outside).decision.outright
    assert last(check, words, inside).decision.outright


def test_a_sum_may_skip_only_a_term_that_vanishes(check):
    assert last(check, POISSON, r"m = E[g(X)] = \sum_{k=1}^\infty g(k) P(X = k)").verdict != "proved"
    assert last(check, POISSON, r"m = E[g(X)] = \sum_{k=0}^\infty g(k) P(X = k)").verdict == "proved"
    assert last(check, POISSON, r"m = E[X] = \sum_{k=1}^\infty k P(X = k)").verdict == "proved"


def test_a_member_may_lie_in_a_run():
    claim = r"\sum_{x_s} p(x_s \mid x_{1:t}) p(x_{1:t}) = p(x_{1:t})"
    assert not verify(claim, assume=[r"p \text{ pmf}"]).outright
    assert verify(claim.replace("x_s", "x_{t+1}"), assume=[r"p \text{ pmf}"]).outright
