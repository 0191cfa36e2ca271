"""What separates a slip from a misreading. Each page has a twin that differs only in that evidence."""

from fractions import Fraction

import pytest

from derivations.decision import Verdict

TWINS = {
    "the only change": (
        r"$$ S = \frac1N X^\top H X = @ $$",
        r"\frac1N X^\top H^\top H X",
        r"X^\top H^2 X / N",
    ),
    "a shorter sum": (r"$$ S = \sum_{i=1}^n x_i^2 = \sum_{i=1}^{l+1} @ $$", "x_{i}^{2}", None),
    "idle brackets": (r"So $$ @ = \frac12 $$", "[2]", r"2 \cdot 1"),
    "a Legendre symbol": (r"So $$ S = @ = \frac{1}{p} $$", r"\left(\frac{-1}{p}\right)", r"\frac{-1}{p}"),
    "the size of a set": (
        r"$$ S = d \sum_{v \in C} (f(v) + @) = d \sum_{v \in C} f(v) + (d - 1) c $$",
        "c",
        None,
    ),
    "a probability": (r"Likewise we have $$ @ = \frac{11}{50} $$", r"P(A \mid B \cap C)", r"\frac{12}{50}"),
    "a rounded matrix": (
        r"$$ M = \frac13 \begin{bmatrix} 1 & 2 \end{bmatrix} = \begin{bmatrix} 0.333 & @ \end{bmatrix} $$",
        "0.667",
        "0.767",
    ),
    "a star beside a dot": (r"$$ y = x \cdot r^2 / r = x @ r^2 $$", "*", r"\cdot"),
    "a label as an exponent": (r"So $ @ = 1/9 $.", r"\hat p^0", "3^0"),
    "a numeral in words": (r"So $ 8! = @ $.", r"\text{40,32O}", "40230"),
    "the moment of a number": (
        r"Let $p = \frac12$. $$ V = @(p) = -(\frac12)^2 + \frac12 $$",
        r"\mathrm{Var}",
        r"\frac12 - ",
    ),
    "a prime that names another function": (
        r"$$ a = q(t) b(t) + r(t) = @ $$",
        "q(t) b'(t) + r'(t)",
        "-r(t) + b(t) q(t)",
    ),
    "a chain of proportionalities": (
        r"$$ p(x) @ e^{-(x-m)^2} = e^{-x^2 + 2mx} $$",
        r"\propto",
        "=",
    ),
    "a whole number": (r"So $$ S = 300 \cdot \frac{5}{7} = @ $$", "214", "215"),
    "integer division": (r"@ $$ S = \frac{5}{2^2} = 1 $$", "By integer division,", "So"),
    "two exercises": (r"We get $df = 6 - 1$. In the next we get @ $$ df = 21 - 1 $$", "", None),
    "a sum with other numbers": (
        r"$$ m = \sum_{i=1}^3 q_i a_i = 2 \cdot 100 $$ Now double them."
        r"$$ M = \sum_{i=1}^3 q_i a_i = 2 \cdot 200 $$ @",
        "",
        None,
    ),
    "a letter that may have that value": (
        r"$$ S = (x_N - x_0) (a + 1) = a (x_@ - x_0) + x_N - x_0 $$",
        "6",
        "{N-1}",
    ),
    "an integral without its bounds": (r"$$ V = \frac{k}{r} \int dq = k \frac{Q}{r} $$ @", "", None),
    "two solutions": (
        r"$$ -2 = \frac{x - 60}{4} \to x = 52 \\ 2 = \frac{x - 60}{4} \to x = 68 $$ @",
        "",
        None,
    ),
    "a ratio that an edit would cancel": (r"Prices stay. Then $p_t / p_{t+1} = 1$. @", "", None),
    "entries of a vector": (
        r"Let $a \in \mathbb{R}^{k}$ and $y \in \mathbb{R}^{k}$. $$ z = @ $$",
        "a_1 y_t + a_2 y_{t-1}",
        None,
    ),
    "a restriction, and a long calculation": (
        r"Let $s$ be a toggle. $$ S = (s + c)^2 = @ $$",
        "s + 2sc + c^2",
        "s^2 + 2sc + c^3",
    ),
    "a long value that is multiplied out": (
        r"Its value is $$ v = \frac{1 - (1 + nh)(1 - nr)}{1 - (1-r)(1+h)} $$ Multiplying out:"
        r"$$ v = \frac{n^2 r h @}{r - h + rh} $$",
        "+ 7 r^2 - 3h^3",
        "- rn + hn",
    ),
    "a command that nothing defines": (
        r"$$ S = \frac{2x}{x} = @ $$",
        r"\blank{1} - \blank{0} + 2 \cdot 0",
        "1",
    ),
    "an exclamation": (r"So $$ 4 \arctan 1 = @ $$", r"\pi!", r"2 \pi"),
    "a run of examples": (
        r"Take $$ f(x) = 4 + \sqrt{x^2 - 9} \\ f(x) = @ $$",
        r"\frac{x+1}{x-5}",
        r"4 + \sqrt{(x-3)(x-3)}",
    ),
    "a lost sum": (r"$$ S = \sum_{k=1}^s @ $$", "a_k = s a_k", "a_k (kh)^2 = h^2 k^2 a_k"),
    "a difference that is turned round": (r"$$ S = e^{a} e^{-b} c = c e^{@} $$", "a - b", "b - a"),
}


@pytest.mark.parametrize(("text", "innocent", "slip"), TWINS.values(), ids=TWINS)
def test_twins(check, text, innocent, slip):
    assert "refuted" not in check(text.replace("@", innocent)).verdicts
    assert slip is None or "refuted" in check(text.replace("@", slip)).verdicts


def test_a_slip_that_is_carried_on_and_taken_back_is_reported_once(check):
    steps = check(r"$$ S = (a+b)^2 = a^2 - 2ab + b^2 = a (a - 2b) + b^2 = (b + a)^2 $$")
    assert steps.verdicts == "given refuted proved open"


def test_a_second_slip_is_reported_too(check):
    steps = check(r"$$ S = (a+b)^2 = a^2 - 2ab + b^2 = a (a - 2b) + b^2 = a^2 - 2ab - b^2 $$")
    assert steps.verdicts == "given refuted proved refuted"


def test_a_counterexample_satisfies_the_equation_before_the_step(check):
    step = check(r"Let $f(x) = x^3 - a x$. Then $$ f'(x) = 0 = 3x^2 + a $$")[-1]
    values = {name: Fraction(value) for name, value in step.decision.counterexample.values}
    assert 3 * values["x"] ** 2 == values["a"]


def test_no_counterexample_is_shown_where_a_stated_law_cannot_be_met(check):
    step = check(r"Let $x > 0$ and $e^x = x$. $$ S = (x + 1)^2 + e^x = x^2 - 2x + 1 + x $$")[-1]
    assert step.verdict is not Verdict.REFUTED
