"""Words that are not understood never cause a wrong verdict, and ordinary ones cost no verdict."""

import pytest


def last(check, words, formula):
    return check(f"{words}\n\n$$ {formula} $$\n")[-1]


# The words against a default, ordinary words in their place, and a step that leans on the default.
CONTRADICTED = [
    ("Let $u$ and $w$ be rotations.", "Let $u$ and $w$ be lengths.", "(uw)^2 = u^2 w^2"),
    ("Let $u$ and $w$ be operators.", "Let $u$ and $w$ be the prices.", "(u + w)(u - w) = u^2 - w^2"),
    ("Write $D$ for differentiation.", "Write $D$ for the demand.", "D x f = x D f"),
    ("Let $u$ and $w$ be floats.", "Let $u$ and $w$ be reals.", "(u + w) - w = u"),
    ("The load $c$ grows as the day goes on.", "The load $c$ is fixed.", r"\int_0^1 c \, dt = c"),
    ("Let $e$ be the strain.", "Let $e$ be Euler's number.", r"\ln e + 1 = 2"),
    (r"Let $\pi$ be the markup.", r"Take the number $\pi$.", r"\cos \pi + 1 = 0"),
    ("The sign $/$ drops the remainder, as is usual in C.", "We divide.", "3 (k / 3) = k"),
    ("All operations are performed on bytes.", "All terms are kept.", "200 + 56 = 256"),
    (
        r"Let $Y \sim N(1, 9)$, whose second parameter is a precision.",
        r"Let $Y \sim N(1, 9)$.",
        r"\mathrm{Var}(Y) = 9",
    ),
    (
        r"Let $m \sim N(0, 1)$ and $Y \sim N(m, 9)$.",
        r"Let $Y \sim N(m, 9)$.",
        r"\mathrm{Var}(Y) = 9",
    ),
    ("At rest, $v = w$. In flight,", "At rest, $v = w$. Then", "v - w = 0"),
    ("First $h = 2$. The tank fills until $h = 5$.", "First $h = 2$. The tank is shut.", "3 h = 6"),
    ("Angles are in degrees.", "Angles are in radians.", r"\frac{d}{dt} \cos t = -\sin t"),
    ("Let $w$ be the complex gain.", "Let $w$ be the gain.", "|w|^2 + 1 = w^2 + 1"),
    ("We would like $w = c$.", "We have $w = c$.", "w - c = 0"),
    (r"We have $U \overset{d}{=} W$.", "We have $U = W$.", "U - W = 0"),
    ("Let $h = 2$. Next, $h$ shrinks a little.", "Let $h = 2$. Next,", "3 h = 6"),
    ("Let $g(t) = 2t$ for $t > 0$. So", "Let $g(t) = 2t$. So", "g(-1) + 2 = 0"),
    (r"The markup is $\pi$.", r"The angle is $\pi$.", r"\cos \pi + 1 = 0"),
    ("We have $v = w$ at rest. In flight,", "We have $v = w$ at rest. Then", "v - w = 0"),
    ("Let $U$ and $W$ be subsets of a line.", "Let $U$ and $W$ be the lengths.", "(U + W) - W = U"),
    (
        r"We parametrise a Gaussian by its precision. Let $Y \sim N(1, 9)$.",
        r"We parametrise a Gaussian by its variance. Let $Y \sim N(1, 9)$.",
        r"\mathrm{Var}(Y) = 9",
    ),
    (
        r"By $U(c, h)$ we mean the flat law with centre $c$ and radius $h$. Let $Y \sim U(1, 5)$.",
        r"By $U(c, h)$ we mean the flat law between $c$ and $h$. Let $Y \sim U(1, 5)$.",
        "E[Y] = 3",
    ),
    (
        r"For $s > 0$ we have $g(s) = s$. So for all real $s$,",
        r"For $s > 0$ we have $g(s) = s$. So",
        "g(s) + s = 2s",
    ),
    (
        r"We know $g(k) \ge k$ for $k \ge 5$. Next, for $k = 2$,",
        r"We know $g(k) \ge k$ for $k \ge 5$. Next, for $k \ge 5$,",
        r"g(k) + 1 \ge k + 1",
    ),
    ("Let $w = k^2$.", "Let $w = c^2$.", r"\sum_{k=1}^n w = n w"),
]


@pytest.mark.parametrize(("against", "ordinary", "formula"), CONTRADICTED)
def test_a_default_that_the_words_contradict_proves_nothing(check, against, ordinary, formula):
    assert last(check, against, formula).verdict not in ("proved", "given")
    assert last(check, ordinary, formula).decision.outright


DOUBTED = [
    ("Let $u$ and $w$ be tangles.", "u w + 1 = w u + 1", "$u$ is a real number"),
    ("The toll $c$ is reset every hour.", r"\int_0^1 c \, dt = c", "$c$ does not depend on $t$"),
    ("The toll $c$ is reset every hour.", r"\sum_{k=1}^n c = n c", "$c$ does not depend on $k$"),
    ("We tune $c$ to suit the age $t$.", r"\frac{d}{dt} (c t) = c", "$c$ does not depend on $t$"),
    ("We pick $c$ as a function of the age $t$.", r"\frac{d}{dt} (c t) = c", "$c$ does not depend on $t$"),
    ("Nothing forces $w = 2$.", "3 w = 6", "line 1 holds here"),
    ("Usually $w = c + 1$.", "w - c = 1", "line 1 holds here"),
    ("The moves $U$ and $W$ act on a cube.", "U W U = U^2 W", "$U$ is a real number"),
    ("Throughout, all results are rounded.", "(u + w) - w = u", "the notation has its usual meaning"),
    ("The curve has $g(a) = 3a$ there.", "g(b) - b = 2b", "line 1 holds for all $a$"),
]


@pytest.mark.parametrize(("words", "formula", "condition"), DOUBTED)
def test_a_default_in_doubt_is_a_condition(check, words, formula, condition):
    assert condition in [each.text for each in last(check, words, formula).decision.conditions]


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        ("Let $u$ and $w$ be operators.", "(u + w)^2 = u^2 + uw + wu + w^2"),
        ("The load $c$ grows as the day goes on.", "(c + 1)^2 = c^2 + 2c + 1"),
        ("The sign $/$ is floor division.", "3 (k + 1) = 3k + 3"),
        ("# One\n\nLet $u$ and $w$ be operators.\n\n# Two", "(uw)^2 = u^2 w^2"),
    ],
)
def test_a_step_that_leans_on_no_such_default_stays_outright(check, words, formula):
    assert last(check, words, formula).decision.outright


EXCUSED = [
    ("The switch $s$ is off or on.", "Let $s$ be the speed.", "(s + c)^2 = s + 2sc + c^2"),
    ("Let $s$ be a toggle.", "Here $s$ is a spring constant.", "(s + c)^2 = s^4 + 2sc + c^2"),
    ("We work over the field with two elements.", "We expand.", "(s + c)^2 = s^2 + c^2"),
    ("Equations are meant up to a constant.", "A cart of mass $s$ rolls.", "(s + 1)^2 = s^2 + 2s"),
    ("Cross terms are thrown away.", "We multiply this out.", "(s + c)^2 = s^2 + c^2"),
    ("We write $[x]$ for the nearest integer.", "We add.", "[1.2] + [2.1] = 3"),
    (
        "She wins with probability $s$ and loses with probability $c$.",
        "She wins with probability $s$ at the cost $c$.",
        "(s + c)^2 = s^2 + sc + c",
    ),
    ("We store them in single precision, and get", "We add them, and get", "10^{30} + 2 = 10^{30}"),
    ("With the carry thrown away,", "With some care,", "7 + 5 = 2"),
    ("In octal,", "Clearly", "7 + 1 = 10"),
    ("No angle satisfies", "Clearly", r"\sin x = 3"),
]


@pytest.mark.parametrize(("excuse", "ordinary", "formula"), EXCUSED)
def test_unread_words_may_be_the_missing_premise(check, excuse, ordinary, formula):
    assert last(check, excuse, formula).verdict == "open"
    assert last(check, ordinary, formula).verdict == "refuted"


def test_the_reason_quotes_the_words(check):
    step = last(check, "The switch $s$ is off or on.", "(s + c)^2 = s + 2sc + c^2")
    assert "is off or on" in step.decision.reason


def test_a_sentence_may_go_on_to_deny_its_display(check):
    page = "The relation\n\n$$ \\cos x = 3 $$\n\n{}.\n"
    assert check(page.format("admits no real root")).verdicts == "open"
    assert check(page.format("is well known")).verdicts == "refuted"


def test_what_is_defined_from_a_random_variable_is_random(check):
    page = "Let $X \\sim N(0, 1)$ and $m = {}$.\n\n$$ E[m^2 X] = m^2 E[X] $$\n"
    assert check(page.format("X + 1"))[-1].verdict != "proved"
    assert check(page.format("c + 1"))[-1].verdict == "proved"


def test_a_value_that_a_formula_fixes_is_a_step(check):
    assert last(check, "Let $s_n = n^2$. The third is", "s_3 = 10").verdict != "given"
    assert last(check, "Let $q_n = n^2$. The third is", "s_3 = 10").verdict == "given"


def test_a_closed_form_of_a_recurrence_is_a_step(check):
    words = "Let $s_0 = 1$ and $s_{k+2} = s_{k+1} + s_k$. The general term is"
    assert last(check, words, "s_k = 2^k").verdict != "given"
    assert last(check, words, "w_k = 2^k").verdict == "given"


def test_a_footnote_is_an_aside(check):
    page = "Let $w$ be the weight.[^a] We get\n\n$$ 2 w + c = 2 + c $$\n\n[^a]: Here, $w = 1$.\n"
    assert check(page).verdicts == "open"
