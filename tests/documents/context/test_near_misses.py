"""Pairs of pages that differ in little, of which only the first allows its last step."""

import re

import pytest

from derivations import verify

GRAM = r"$$P = (J^T J)^{-1} J^T = J^{-1}$$"
POLAR = r"Let $x = r \cos\theta$@. Then $$v = \dot x = -r \dot\theta \sin\theta$$"
NORMAL = r"Let $X$ be standard normal. Then $$m = \underbrace{E[X^2]}_{=@} + y = @ + y$$"
SINCE = (
    r"Let $X \sim N(0, 1)$. Then "
    r"$$\begin{aligned} m &= E[X^2] + y \\ &= @ + y && \text{since } E[X^2] = @ \end{aligned}$$"
)


def displayed(page):
    """Double dollars inside a line of words are no display."""
    return re.sub(r"\$\$.*?\$\$", r"\n\n\g<0>\n\n", page)


@pytest.mark.parametrize(
    ("page", "true", "false"),
    [
        (NORMAL, "1", "0"),
        (SINCE, "1", "0"),
        (r"$$m = \underbrace{\frac{d}{dx} x^2}_{=@} + y = @ + y$$", "2x", "x"),
        (
            r"At the optimum, $$s = \underbrace{g}_{=0} + h = h.$$ @, $$w = x - (g + h) = x - h$$",
            "Hence",
            "Away from the optimum",
        ),
        (r"Let $\sigma, \tau \in @$. Then $$w = \sigma \tau \sigma^{-1} = \tau$$", r"\mathbb{R}", "S_n"),
        (r"Let $\pi, \rho$ be @. Then $$w = (\pi \rho)^2 = \pi^2 \rho^2$$", "numbers", "permutations"),
        (r"Let $\Delta$ be the @. Then $$w = (\Delta + k) u v = v (\Delta + k) u$$", "gap", "Laplacian"),
        (r"Let $W$ be a @. Then $$d(W^2) = 2 W \, dW$$", "variable", "Brownian motion"),
        (POLAR, "", r", where $r$ and $\theta$ both depend on time"),
        (POLAR, "", r", where $r$ and $\theta$ are functions of time"),
        (
            r"Let $Z$ be the normaliser@. Then $$t = \arg\max_w (f(w) - \log Z) = \arg\max_w f(w)$$",
            "",
            ", which depends on $w$",
        ),
        (
            r"Let $A \in \mathbb{R}^{n \times n}$, and let $A^*$ be the @. Then $$e = \|A^* - A^T\|_F = 0$$",
            "adjoint",
            "optimal matrix",
        ),
        (
            r"Let $\Phi$ be the standard normal cdf, and let $\phi$ be its @. $$m = \Phi'(z) = \phi(z)$$",
            "density",
            "characteristic function",
        ),
    ],
)
def test_a_proof_does_not_go_against_the_page(check, page, true, false):
    assert check(page.replace("@", true))[-1].verdict == "proved"
    assert check(page.replace("@", false))[-1].verdict != "proved"


@pytest.mark.parametrize("part", ["x^2", r"\operatorname{Cov}(X, X)", r"\int_0^{2\pi} \cos^2(nx) \, dx"])
def test_what_a_brace_claims_of_a_formula_is_a_doubt(check, part):
    page = r"$$m = \underbrace{@}_{=0} + y = y$$"
    assert not check(page.replace("@", part))[-1].decision.outright
    assert check(page.replace("@", "g(x)"))[-1].decision.outright


def test_the_elements_of_a_group_do_not_commute_in_a_claim():
    assert verify("a b = b a", assume=[r"a, b \in \mathbb{R}"])
    assert not verify("a b = b a", assume=[r"a, b \in G"])


def test_the_meaning_of_a_bias_is_no_proof_of_itself(check):
    assert check(r"Its bias is $$\mathrm{Bias}(\hat t) = E[\hat t] - t$$").verdicts == "given"
    assert check(r"Hence $$\mathrm{Bias}(\hat t) = E[\hat t] - t$$").verdicts == "open"


@pytest.mark.parametrize(
    "sides",
    [r"\frac{dm}{m} = \frac{dv}{v}", r"\frac{d \ln x}{\ln x} = \frac{dx}{x}", r"d(1/x) = \frac{dx}{x^2}"],
)
def test_a_differential_cancels_only_on_a_condition(check, sides):
    assert check(f"$$w = {sides}$$").conditions(-1) == ["$d$ is a number"]
    assert not check(rf"Let $d \in \mathbb{{R}}$. Then $$w = {sides}$$").conditions(-1)


@pytest.mark.parametrize(
    "sides", ["(dx + dy)(dx - dy) = dx dx - dy dy", "(cx + dy) v - (cu + dv) y = c (x v - u y)"]
)
def test_what_holds_of_either_d_is_outright(check, sides):
    steps = check(f"$$w = {sides}$$")
    assert steps[-1].verdict == "proved"
    assert not steps.conditions(-1)


def test_a_matrix_is_not_square_in_silence(check):
    assert check(GRAM).conditions(-1) == ["$J$ is square"]
    assert not check(f"Let $J$ be invertible. Then {GRAM}").conditions(-1)
    assert not check("$$P = (J^T J)^{-1} J^T J = I$$").conditions(-1)


@pytest.mark.parametrize(
    ("formula", "excuse", "no_excuse"),
    [
        ("A_k^T B_k = B_k^T A_k", "We have", "Let $A_k$ and $B_k$ be matrices. Then"),
        ("A_k^T B_k = B_k^T A_k", "We have", r"Let $A_k, B_k \in \mathbb{R}^{n \times n}$. Then"),
        ("(x + y)^2 = x^2 + y^2", r"Over $\mathbb{F}_2$ we have", r"Over $\mathbb{R}$ we have"),
    ],
)
def test_no_alarm_where_the_letters_may_be_of_another_kind(check, formula, excuse, no_excuse):
    assert check(f"{excuse} $${formula}$$").verdicts == "open"
    assert check(f"{no_excuse} $${formula}$$").verdicts == "refuted"


@pytest.mark.parametrize(
    ("step", "definition"),
    [
        ("By the product rule, $$h'(x) = f'(x) g'(x)$$", "By Newton's second law, $$F = m a$$"),
        (r"By the law of total probability, $$p(x) = \sum_y p(x \mid y)$$", r"$$p(x) = \sum_y q(x, y)$$"),
        (r"$$\arg\min_x (x^2 + f(x)) = \arg\min_x f(x)$$", r"$$\arg\min_x (x^2 + f(x)) = z$$"),
        (
            r"Let $V = x^2 + y^2$ and $\dot y = 1$. $$\dot V = 2 x \dot x = u$$",
            r"$$\dot V = 2 x \dot x = u$$",
        ),
        (r"Let $x, y \in G$. $$(x y)^n = x^n y^n$$", r"Let $x, y \in G$. $$z = x^n y^n$$"),
    ],
)
def test_what_is_derived_is_not_given(check, step, definition):
    assert check(step)[0].verdict == "open"
    assert check(definition)[0].verdict == "given"


@pytest.mark.parametrize(
    ("words", "verdict"), [("where the last equality follows as", "open"), ("and", "refuted")]
)
def test_no_alarm_where_the_next_display_is_the_reason(check, words, verdict):
    page = rf"$$u = c c + x c + c x = c c,$$ {words} $$x c = x (a - x) = 0$$"
    assert check(displayed(page))[1].verdict == verdict


@pytest.mark.parametrize(("sign", "verdict"), [("+", "proved"), ("-", "refuted")])
def test_the_place_of_a_minimum_is_no_premise(check, sign, verdict):
    display = rf"$$g(t) = (a + t v)^2 = a^2 {sign} 2 t a v + t^2 v^2$$"
    page = rf"Fix $v$ and observe that {display} must have a minimum at $t = 0$."
    assert check(displayed(page))[-1].verdict == verdict


SCATTER = r"Then $$S = \sum_{i=1}^n x_i x_i^\top = X^\top X$$"
WEIGHTED = r"Then $$L = \sum_{i=1}^n w_i r_i^2 = r^\top W r$$"


@pytest.mark.parametrize(
    ("page", "true", "false"),
    [
        ("We stack the $x_i$ as the @ of the matrix $X$. " + SCATTER, "rows", "columns"),
        ("We put the samples @ to form $X$. " + SCATTER, "on top of each other", "side by side"),
        ("The @ of $X$ are the features. " + SCATTER, "columns", "columns are the samples, and the rows"),
        ("The rows of $X$ are the @. " + SCATTER, "$x_i$", r"centred observations $x_i - \bar x$"),
        ("Let $W$ be the diagonal matrix of @the weights $w_i$. " + WEIGHTED, "", "the square roots of "),
        (r"As $h \to @$, we have $$Q = (1 + h)^2 = 1 + 2h + o(h)$$", "0", r"\infty"),
        (r"As $n \to @$, we have $$Q = 1 + n = O(n)$$", r"\infty", "0"),
        (r"It takes the value $$p = (x + 1)^3 = x^3 + 1$$ for $x = 0$@.", "", " and for $x = 1$"),
        (
            r"It is $$q = Q e^{-t} = Q$$ @ at $t = 0$.",
            "where all is evaluated",
            "later, where the switch is closed",
        ),
    ],
)
def test_a_custom_or_a_value_yields_to_the_words(check, page, true, false):
    def verdict(words):
        return check(displayed(page.replace("@", words)))[-1].verdict

    assert verdict(true) == "proved"
    assert verdict(false) != "proved"


def test_no_alarm_on_an_equation_of_several_values(check):
    page = r"It takes the value $$p = (x + 1)^3 = x^3 + 1$$ for $x = 0$ and for $x = -1$."
    assert "refuted" not in check(displayed(page)).verdicts
