"""Premises in words: each proves its step, and words that are nearly the same do not."""

import pytest

SYMMETRY = "x^T A y = y^T A x"
LENGTH = "x^T Q^T Q x = x^T x"
JENSEN = r"f(\tfrac12 x + \tfrac12 y) \le \tfrac12 f(x) + \tfrac12 f(y)"
PRODUCT = "E[XY] = E[X]E[Y]"
SPREAD = r"Var(\sum_{i=1}^n X_i) = \sum_{i=1}^n Var(X_i)"
SQUARE = r"E[X^2] = \mu^2 + \sigma^2"
INDEPENDENT = "Suppose $X$ and $Y$ are independent."
BASIS = r"\sum_{j=1}^n c_j u_i^T u_j = c_i"

CASES = [
    ("By the symmetry of $A$,", "By the asymmetry of $A$,", SYMMETRY),
    ("Let $A$ be square and symmetric.", "Let $A$ be square and nearly symmetric.", SYMMETRY),
    ("Let $A$ be square and symmetric.", "The sum of $B$ and $A$ is square and symmetric.", SYMMETRY),
    ("由 $A$ 的对称性，", "由 $A$ 的反对称性，", SYMMETRY),
    ("Comme $A$ est symétrique,", "Comme $A$ est antisymétrique,", SYMMETRY),
    ("Da $A$ symmetrisch ist,", "Da $A$ nicht symmetrisch ist,", SYMMETRY),
    ("Since $Q$ is orthogonal,", "Let $Q$ be an orthogonal projection matrix.", LENGTH),
    ("The matrix $Q$ has orthonormal columns.", "The matrix $Q$ has orthonormal rows.", LENGTH),
    ("Since $f$ is convex,", "Since $f$ is convex on $[0, 1]$,", JENSEN),
    ("Let $f$ be a convex function.", "Let $f$ be a locally convex function.", JENSEN),
    ("Take a convex function $f$.", "Take a non-convex function $f$.", JENSEN),
    ("The function $f$ is convex.", "A function $f$ is convex if its epigraph is.", JENSEN),
    ("We know that $f$ is convex.", "We will show that $f$ is convex.", JENSEN),
    (
        "Let $f$ be $L$-Lipschitz.",
        "Let $f$ have an $L$-Lipschitz gradient.",
        r"|f(x) - f(y)| \le L \|x - y\|",
    ),
    ("Since $f(x)$ is odd,", "Since $f(x)$ is even,", "f(-x) + f(x) = 0"),
    ("Since $f$ is periodic with period $T$,", "Since $f$ is periodic,", "f(x + T) + f(x) = 2 f(x)"),
    ("Since $X$ is independent of $Y$,", "Since $X$ is independent of $Y$ given $Z$,", PRODUCT),
    ("By independence of $X$ and $Y$,", "By independence of $X$ and $Y$ given $Z$,", PRODUCT),
    ("Since $X$ and $Y$ are uncorrelated,", "Since $X$ and $Y$ are linearly independent,", PRODUCT),
    (
        "Let $X$ and $Y$ be independent with $X > 0$.",
        "Let $X$ and $Y$ be uncorrelated with the noise.",
        PRODUCT,
    ),
    ("Recall that $X$ and $Y$ are uncorrelated.", "Thus, $X$ and $Y$ are uncorrelated:", PRODUCT),
    (INDEPENDENT, f"{INDEPENDENT} Now suppose that $X$ and $Y$ are dependent.", PRODUCT),
    (INDEPENDENT, "Even if $X$ and $Y$ are independent, it is hard.", PRODUCT),
    (INDEPENDENT, "Given the parameter, $X$ and $Y$ are independent.", PRODUCT),
    (
        "Let $f$ be $m$-strongly convex and $L$-Lipschitz.",
        "Let $f$ be $L$-Lipschitz.",
        r"f(y) \ge f(x) + \nabla f(x)^T (y - x) + \frac{m}{2} \|y - x\|^2",
    ),
    ("Let $f$ be convex.", "Let $f$ be convex. Now suppose $f$ is not convex.", JENSEN),
    ("Let $f$ be even.", "Let $f$ be even. Now suppose that $f$ is odd.", "f(-x) + f(x) = 2 f(x)"),
    ("Let $g$ and $f$ be even.", "Let $g$ and $f$ be even and odd.", "f(-x) + f(x) = 2 f(x)"),
    ("Let $Y$ and $X$ have mean $a$.", "Let $Y$ and $X$ have mean $a$ and $b$.", "E[2X] = 2a"),
    ("Here $A$ is symmetric.", "Here $A$ is symmetric if it is small.", SYMMETRY),
    ("Since $X$ and $Y$ are independent,", "Since $X$ and $Y$ are conditionally independent,", PRODUCT),
    ("由于 $X$ 与 $Y$ 相互独立，", "在给定 $Z$ 的条件下，$X$ 与 $Y$ 相互独立，", PRODUCT),
    ("Como $X$ e $Y$ são independentes,", "Como $X$ e $Y$ não são independentes,", PRODUCT),
    ("Since the $X_i$'s are i.i.d.,", "Since the $X_i$'s are identically distributed,", SPREAD),
    (
        r"Let $X$ be a random variable with mean $\mu$ and variance $\sigma^2$.",
        r"Let $X$ be a random variable with mean $\mu$ and standard deviation $\sigma^2$.",
        SQUARE,
    ),
    (
        r"Suppose $X$ has mean $\mu$ and variance $\sigma^2$.",
        r"Suppose the logarithm of $X$ has mean $\mu$ and variance $\sigma^2$.",
        SQUARE,
    ),
    (r"Let $\mu$ be the mean of $X$.", r"Let $\mu$ be the sample mean of $X$.", r"E[2X] = 2\mu"),
    (r"Let $\{u_i\}$ be an orthonormal basis.", r"Let $\{u_i\}$ be an orthogonal basis.", BASIS),
    ("Let $E$ be the identity matrix.", "Let $E$ be an elementary matrix.", "x^T E x = x^T x"),
    (
        "Let $M(t)$ be the moment generating function of $X$.",
        "Let $M(t)$ be the probability generating function of $X$.",
        "2 E[e^{tX}] = 2 M(t)",
    ),
    ("Let $X$ be uniform on $[0, 1]$.", r"Let $X$ be uniform on $\{0, 1\}$.", "3 E[X^2] = 1"),
    ("Let $X$ be exponential with mean $c$.", "Let $X$ be exponential with rate $c$.", "2 E[X] = 2c"),
    (
        "Since $P$ is a stochastic matrix,",
        "Since $P$ is a column stochastic matrix,",
        r"\sum_{j=1}^n P_{ij} c = c",
    ),
    ("The weights $w_i$ sum to one.", "The weights $w_i$ sum to zero.", r"\sum_{i=1}^n w_i c = c"),
    (
        r"Let $v$ be an eigenvector of $A$ with eigenvalue $\lambda$.",
        r"Let $v$ be a left eigenvector of $A$ with eigenvalue $\lambda$.",
        r"A^2 v = \lambda^2 v",
    ),
]


@pytest.mark.parametrize(("words", "twin", "step"), CASES)
def test_words_before_a_display(check, words, twin, step):
    assert check(f"{words} Then\n\n$$ {step} $$").verdicts == "proved"
    assert "proved" not in check(f"{twin} Then\n\n$$ {step} $$").verdicts


@pytest.mark.parametrize(
    "page",
    [
        "$$ @ $$\nbecause $A$ is ?.",
        "$$ @. $$\nThe last step holds because $A$ is ?.",
        r"$$ @ \qquad \text{since } A \text{ is ?} $$",
        r"$$ @ \quad (A \text{ ?}) $$",
        r"$$ @ \tag{$A$ is ?} $$",
    ],
)
def test_words_after_a_display_or_in_its_margin(check, page):
    page = page.replace("@", SYMMETRY)
    assert check(page.replace("?", "symmetric")).verdicts == "proved"
    assert "proved" not in check(page.replace("?", "invertible")).verdicts


def test_a_later_sentence_gives_no_premise(check):
    assert "proved" not in check(f"$$ {SYMMETRY}. $$\nNow let $A$ be symmetric.").verdicts


@pytest.mark.parametrize("words", ["Let $f$ be a ? function.", "Let $f(t)$ be a ?-valued signal."])
def test_a_complex_function_is_not_real(check, words):
    page = f"{words}\n\n$$ |f(t)|^2 = f(t)^2 $$"
    assert check(page.replace("?", "real")).verdicts == "proved"
    assert "proved" not in check(page.replace("?", "complex")).verdicts


def test_a_property_of_a_known_function_leaves_it_known(check):
    step = r"$$ \log(2x) - \log 2 = \log x $$"
    assert check(rf"Note that $\log$ is a concave function. {step}").verdicts == "proved"
    assert check(rf"Note that $\log$ is the discrete logarithm. {step}").verdicts != "proved"


@pytest.mark.parametrize("page", ["By ?, $$ @ $$", r"$$ @ \qquad (\text{?}) $$"])
def test_independence_as_a_bare_reason_becomes_a_condition(check, page):
    steps = check(page.replace("?", "independence").replace("@", SPREAD))
    assert (steps.verdicts, len(steps.conditions(0))) == ("proved", 1)
    for words in ("conditional independence", "linearity"):
        assert check(page.replace("?", words).replace("@", SPREAD)).verdicts != "proved"
    assert check(page.replace("?", "independence").replace("@", SPREAD + " + 1")).verdicts != "proved"


def test_a_formula_for_a_function_replaces_the_words_about_it(check):
    page = "Let $f$ be convex. Now define\n$$ f(x) = x^2 $$\nso that\n$$ f(2) + 1 = @ $$"
    assert check(page.replace("@", "5")).verdicts == "given proved"
    assert check(page.replace("@", "6")).verdicts == "given refuted"


@pytest.mark.parametrize("lead", ["Which of the following are true?", "Select all that hold."])
def test_the_items_of_a_quiz_are_only_asked(check, lead):
    items = "\n\n1. $$(a + b)^2 = a^2 + b^2$$\n2. $$1 + 1 = 2 = 3 + 4$$\n\n"
    assert "refuted" not in check(lead + items).verdicts
    assert check("We have:" + items).verdicts.count("refuted") == 2
    assert check(lead + items + "## Squares\n\n$$ (a - b)^2 = a^2 - b^2 $$")[-1].verdict == "refuted"
