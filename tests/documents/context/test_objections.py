"""No custom or reading is taken against what the page says."""

import pytest

MASS, BELOW = "p = P(X = x) = f_X(x)", r"p = P(X \le x) = \int_{-\infty}^x f(t) \, dt"
NORMAL, POISSON = r"Let $X \sim \mathcal{N}(0, 1)$.", r"Let $X \sim \operatorname{Poisson}(\lambda)$."
BEST = r"\hat w = \arg\min_w "


@pytest.mark.parametrize(
    ("against", "beside", "formula"),
    [
        (NORMAL, POISSON, MASS),
        ("Let $X$ be a continuous random variable.", "Let $X$ be a discrete random variable.", MASS),
        (POISSON, "Let $X$ be a continuous random variable.", BELOW),
        ("Let $f$ be the cumulative distribution function.", "Let $f$ be the density.", BELOW),
        (
            "Let $F_X$ denote the survival function of $X$.",
            "Let $F_X$ denote the distribution function of $X$.",
            r"p = P(X \le x) = F_X(x)",
        ),
        (NORMAL, "Let $X$ be a lifetime.", r"m = E[X] = \int_0^\infty x f(x) \, dx"),
        ("Let $r = y - wx$.", "Let $r = y - x$.", BEST + r"(r^2 + w^2) = \arg\min_w w^2"),
        (r"Let $Z = e^w + 1$.", r"Let $Z = e^v + 1$.", BEST + r"\frac{f(w)}{Z} = \arg\min_w f(w)"),
        ("Let $c < 0$.", "Let $c > 0$.", BEST + r"c f(w) = \arg\min_w f(w)"),
        ("Suppose $f$ is discontinuous.", "Suppose $f$ is continuous.", r"J = \lim_{x \to a} f(x) = f(a)"),
        ("We use natural logarithms.", r"Here $\ln$ denotes the natural logarithm.", r"H = \log 8 = 3"),
        ("Let $j$ be the current density.", "Let $j$ be the imaginary unit.", r"P = \rho j^2 = -\rho"),
    ],
)
def test_a_custom_yields_to_the_page(check, against, beside, formula):
    assert check(f"{against}\n\n$$ {formula} $$\n")[-1].verdict != "proved"
    assert check(f"{beside}\n\n$$ {formula} $$\n")[-1].verdict == "proved"
