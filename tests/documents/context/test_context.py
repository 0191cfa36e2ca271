"""Which facts of a page a step may use, and which customs."""

import pytest

from derivations.decision import Verdict

NETWORK = r"""
The energy is

$$ E = -\frac12 \sum_{k=1}^n \sum_{j=1}^n s_{kj} x_k x_j \tag{1} $$

and the weights have these properties:

$$ s_{ij} = s_{ji} \tag{2} $$
$$ s_{ii} = 0 \tag{3} $$

Taking out one unit gives

$$ E = -\frac12 (\sum_{k \ne i} \sum_{j \ne i} s_{kj} x_k x_j + \sum_{k \ne i} s_{ki} x_k x_i
   + \sum_{j \ne i} s_{ij} x_i x_j + s_{ii} x_i^2) \tag{4} $$

By (2) and (3),

$$ E = -\frac12 (\sum_{k \ne i} \sum_{j \ne i} s_{kj} x_k x_j + \sum_{k \ne i} s_{ki} x_k x_i
   + \sum_{j \ne i} s_{ij} x_i x_j) \tag{5} $$
$$ E = -\frac12 \sum_{k \ne i} \sum_{j \ne i} s_{kj} x_k x_j - \sum_{j \ne i} s_{ij} x_i x_j \tag{6} $$
"""


def test_each_step_names_just_the_equations_that_it_needs(check):
    steps = check(NETWORK)
    assert steps.verdicts == "given given given proved proved proved"
    assert [sorted(step.decision.uses) for step in steps[3:]] == [["1"], ["3", "4"], ["2", "5"]]


@pytest.mark.parametrize(
    ("dropped", "label", "premise"),
    [
        (r"$$ s_{ij} = s_{ji} \tag{2} $$", "6", "s_{ij} = s_{ji}"),
        (r"$$ s_{ii} = 0 \tag{3} $$", "5", "s_{ii} = 0"),
    ],
)
def test_a_missing_premise_is_suggested_and_closes_the_step(check, dropped, label, premise):
    (step,) = (step for step in check(NETWORK.replace(dropped, "")) if step.label == label)
    assert (step.verdict, step.assume) == (Verdict.OPEN, (premise,))
    mended = check(NETWORK.replace(dropped, f"<!-- assume: {premise} -->"))
    assert mended.verdicts == "given given proved proved proved"


TWINS = {
    "inline values": r"$$ a = \sum_{k=1}^n w_k x_k @ t $$ With $x_0 = 1$ and $w_0 = t$ we get"
    r" $$ a = \sum_{k=0}^n w_k x_k $$",
    "definition after use": r"$$ S = g^2 + 2g = G @ 2g, $$ where $G = g^2$.",
    "reason after use": r"$$ S = \sum_{i=1}^n c p_i + q = c @ q, $$ since $\sum_{i=1}^n p_i = 1$.",
    "definition under a derivative": r"Let $z = wx$. $$ D = \frac{\partial}{\partial w} z^2 = zx @ zx $$",
    "for every index": r"Let $C = a_i + b_i$."
    r" $$ S = \sum_{i=1}^n (a_i + b_i) x_i + c = C \sum_{i=1}^n x_i @ c $$",
    "function": r"Let $f(x) = x^2$. $$ D = f(a+b) - b^2 = a^2 @ 2ab $$",
    "derivative of a function": r"Let $f(x) = x^3 + x$. $$ D = f'(x) = 3x^2 @ 1 $$",
    "array": r"Let $r_i = y_i + m$. $$ S = \sum_{j=1}^n r_j = \sum_{j=1}^n y_j @ nm $$",
    "moments": r"Recall $E[X] = a$ and $E[X^2] = b$. $$ V = E[X^2] + E[X]^2 = b @ a^2 $$",
    "sum as a name": r"We know that $\sum_{i=1}^n p_i = 1$."
    r" $$ S = \sum_{i=1}^n (c p_i + q_i) = c @ \sum_{i=1}^n q_i $$",
    "citation": r"$$ u = a + b \tag{1} $$ Instead, let $$ u = c \tag{2} $$ Now"
    r" $$ S = 2u \overset{(1)}{=} 2a @ 2b $$",
    "comment": "<!-- assume: A^\\top = A -->\n$$ M = (AB)^\\top + C = B^\\top A @ C $$",
    "words": r"Let $A$ be a symmetric matrix. $$ M = (AB)^\top + C = B^\top A @ C $$",
    "Chinese words": r"设 $A$ 为对称矩阵。 $$ M = (AB)^\top + C = B^\top A @ C $$",
}


@pytest.mark.parametrize("name", TWINS)
def test_facts_prove_the_true_twin_only(check, name):
    true, false = (check(TWINS[name].replace("@", sign))[-1] for sign in "+-")
    assert true.verdict is Verdict.PROVED
    assert true.decision.uses
    assert false.verdict is not Verdict.PROVED


CUSTOMS = {
    "is the mean": r"$$ S = \sum_{i=1}^n (x_i + c) = n \bar{x} @ nc $$",
    "is symmetric": r"$$ Q = a^\top \Sigma b + b^\top \Sigma a = a^\top \Sigma b @ a^\top \Sigma b $$",
    r"\sigma": r"$$ Q = \sqrt{\sigma^2} + 1 = \sigma @ 1 $$",
    "normal density": r"$$ L = \mathcal{N}(x; -m, 1) = \frac{1}{\sqrt{2\pi}} e^{-(x @ m)^2/2} $$",
    "gamma density": r"$$ L = \mathrm{Gam}(x; a + 1, b) = \frac{b^{a @ 1}}{\Gamma(a+1)} x^a e^{-bx} $$",
    "are scalars": r"$$ S = PQ + QP = PQ @ PQ $$",
    "\\hat{q}$ are scalars": r"$$ S = \hat p \hat q + \hat q \hat p = \hat p \hat q @ \hat p \hat q $$",
    "$q(z)$ is a probability law": r"$$ L = c + \int q(z) \, dz = c @ 1 $$",
    "$p$ is the law": r"$$ L = c + \sum_x x^2 p(x) = c @ \mathbb{E}[X^2] $$",
    "move the optimum": r"$$ m = \arg\max_t \sum_{i=1}^n (c - \frac{(x_i + t)^2}{2s^2})"
    r" = \arg\min_t \sum_{i=1}^n (x_i @ t)^2 $$",
    "left out": r"$$ m = \arg\max_t \prod_{i=1}^n f(x_i, t)"
    r" = \arg\max_t @ \frac1n \sum_{i=1}^n \log f(x_i, t) $$",
    "distribution function": r"$$ L = c + P(X \le t) = c @ F_X(t) $$",
}


@pytest.mark.parametrize("words", CUSTOMS)
def test_a_custom_is_shown_as_a_side_condition(check, words):
    true, false = (check(CUSTOMS[words].replace("@", sign)) for sign in "+-")
    assert true.verdicts == "given proved"
    assert any(words in condition for condition in true.conditions(1))
    assert not true[1].decision.uses
    assert false[1].verdict is not Verdict.PROVED


@pytest.mark.parametrize(
    "text",
    [
        r"$$ L = \log p(x,y) = \log p(x|y) @ \log p(y) $$",
        r"$$ L = c + \int q(z) f(z) \, dz = c @ \mathbb{E}_{q(z)}[f(z)] $$",
        r"$$ L = c + \sum_y p(x,y) = c @ p(x) $$",
        r"$$ L = c + P(A \cap B) = c @ P(B|A) P(A) $$",
    ],
)
def test_the_rules_of_a_joint_law_are_no_custom(check, text):
    true, false = (check(text.replace("@", sign)) for sign in "+-")
    assert true[1].decision.outright
    assert false[1].verdict is not Verdict.PROVED


def test_a_stated_sign_is_a_premise_and_no_side_condition(check):
    steps = check(r"Let $s > 0$. $$ Q = \sqrt{s^2} + 1 = s + 1 $$")
    assert (steps.verdicts, steps.conditions(1), steps[1].decision.uses) == ("given proved", [], ("line 1",))


UNPROVED = {
    "a custom against the page": r"Let $\bar{x} = x_1$. $$ S = \sum_{i=1}^n x_i + c = n \bar{x} + c $$",
    "part of a density": r"$$ L = c + \sum_{x=2}^n p(x) = c + 1 $$",
    "another density": r"$$ p(x) = 2x $$ Now $$ L = p(y) + 1 = 2y + 1 $$",
    "an argument that is not in the value": r"$$ K(P, Q) = a $$ Now $$ L = K(Q, P) + 1 = a + 1 $$",
    "a value of a dummy": r"Let $k = 2$. $$ S = \sum_{k=1}^n k + 1 = 2n + 1 $$",
    "a moment under a dummy": r"Let $E[x Y] = 1$. $$ S = \sum_{x=1}^n E[x Y] + c = n + c $$",
    "a value of the variable of a derivative": r"Let $x = 1$. $$ D = \frac{d}{dx} x^2 + c = 0 + c $$",
    "an observation that varies with its parameter": r"Let $y = wx + r$ with $r \sim \mathcal{N}(0, 1)$."
    r" $$ D = \frac{\partial}{\partial w} (w y) = y + wx $$",
    "a reason that is the step": r"$$ S = f(a) + b = g(a), $$ since $f(a) + b = g(a)$.",
    "a defined letter as a constant": r"Let $y = x^2$. $$ D = \frac{\partial}{\partial x} (x y) = y $$",
    "one defined through another": r"Let $z = wx$ and $a = z^2$."
    r" $$ D = \frac{\partial}{\partial w} (a - t) = 0 + 0 $$",
    "a defined letter under an integral": r"Let $u = 2s$. $$ D = \int_0^1 u \, ds = u $$",
    "a constraint under a derivative": r"Let $w^\top w = 1$."
    r" $$ D = \frac{\partial}{\partial w} (a^\top w - c (w^\top w - 1)) = a $$",
    "an old definition": "$$ A = r^2 $$\n\n## Cube\n\n$$ A = 6 r^2 $$\n\nSo\n\n$$ S = 3A - A = 2 r^2 $$",
    "a value of the argument": r"One point is $x = m + 1$. $$ f(x) = (x-m)(x-m) = (x-m)^3 $$",
    "matrices in a list": r"Let $P$ and $Q$ be matrices. $$ S = PQ + P = QP + P $$",
    "matrices in a Chinese list": r"设 $P$、$Q$ 为 $n$ 阶方阵。 $$ S = PQ + P = QP + P $$",
    "two cases at once": r"It is $y = 1$ or $y = 0$. $$ S = y + a = y + a + 1 $$",
    "contradictory facts": r"Let $a + b = 1$ and $2a + 2b = 3$. $$ S = ab + a = ab - b + 7 $$",
    "a special value that both sides keep": r"One choice is $b = 0$. In general $$ S = a + 2b - b = a - b $$",
    "a case that is past": r"If $b = 1$, fine. That is that. Now for more. $$ S = a + 1 = a + b $$",
    "a fact under a condition": r"$$ f(x) = 0 \quad \text{if } x < 0 $$ Now $$ S = f(x) + a + a = 2a $$",
    "a hidden variable of a proportionality": r"Let $z = t^2$. $$ p(t) \propto t \cdot t z \propto t^2 $$",
}


@pytest.mark.parametrize("name", UNPROVED)
def test_what_does_not_follow_is_not_proved(check, name):
    assert check(UNPROVED[name])[-1].verdict in (Verdict.OPEN, Verdict.REFUTED)


def test_an_open_step_says_which_definition_would_close_it(check):
    text = r"$$ S = a P(X=1) + b = a p + b $$"
    (premise,) = check(text)[1].assume
    assert check(f"<!-- assume: {premise} -->\n{text}").verdicts == "given proved"


def test_a_hint_never_restates_the_step(check):
    assert check("$$ S = f(x) = g(x) + 1 $$")[1].assume == ()


def test_a_comment_that_cannot_be_read_is_reported(check):
    (step,) = check("<!-- assume: \\frac{1 -->\nSome $x$.")
    assert (step.line, step.verdict) == (1, Verdict.OPEN)


@pytest.mark.parametrize(("factor", "is_proved"), [("2", True), ("3", False)])
def test_a_definition_is_unfolded_under_a_derivative_by_a_letter_with_an_accent(check, factor, is_proved):
    steps = check(rf"Let $J = (\hat w - a)^2$. Then $$ \frac{{dJ}}{{d\hat w}} = {factor} (\hat w - a) $$")
    assert (steps.verdicts == "proved") is is_proved


def test_an_undecided_equation_of_another_section_is_no_fact(check):
    steps = check(r"""
        ## Square
        Let $A = r^2$. $$ B = A + A = 2 \pi r^2 $$

        ## Cube
        Let $A = 6 r^2$. $$ C = 3A - A = 2 r^2 $$
    """)
    assert "proved" not in steps.verdicts
