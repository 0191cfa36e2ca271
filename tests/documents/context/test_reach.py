"""A fact proves nothing outright beyond the values that the page states it for."""

import pytest

from derivations import verify

TWO_STEPS, ALL = "D = x_{s+2} - x_s = 2", r"T = \sum_{i=1}^n c_i = 3n"


def last(check, words, formula):
    return check(f"{words}\n\n$$ {formula} $$\n")[-1]


@pytest.mark.parametrize(
    ("restricted", "general", "formula"),
    [
        (
            "The curves meet where $$ f(x) = g(x) $$ So",
            "For all $x$, $$ f(x) = g(x) $$ So",
            "D = f(1) - g(1) = 0",
        ),
        ("The firm breaks even when $$ R(q) = C(q) $$ So", "Let $R(q) = C(q)$.", "D = R(z) - C(z) = 0"),
        ("The curves cross at $x$: $$ f(x) = g(x) $$ So", "Let $f(x) = g(x)$.", "D = f'(x) - g'(x) = 0"),
        ("Let $u(t) = v(t)$ for some time $t$.", "Let $u(t) = v(t)$ for all $t$.", "D = u'(t) - v'(t) = 0"),
        (
            "Suppose $f(a) = g(a)$.",
            "Suppose $f(a) = g(a)$ for all $a$.",
            r"D = \frac{d}{da} \sin f(a) = \frac{d}{da} \sin g(a)",
        ),
        ("Until it stops, $$ x_{t+1} = x_t + 1 $$ So", "Let $$ x_{t+1} = x_t + 1 $$ So", TWO_STEPS),
        (
            "Whenever it errs, it sets $$ x_{t+1} = x_t + 1 $$ So",
            "It sets $$ x_{t+1} = x_t + 1 $$ So",
            TWO_STEPS,
        ),
        (
            "We use $$ x_{t+1} = x_t + 1 $$ The other method instead uses $$ x_{t+1} = x_t + m_t $$ So",
            "We use $$ x_{t+1} = x_t + 1 $$ The other method instead uses $$ y_{t+1} = y_t + m_t $$ So",
            "D = x_{t+2} - x_{t+1} = 1",
        ),
        (
            "The off-diagonal entries are $$ J_{ij} = p_i p_j $$ So",
            "The entries are $$ J_{ij} = p_i p_j $$ So",
            r"T = \sum_{i=1}^n J_{ii} = \sum_{i=1}^n p_i^2",
        ),
        ("The first $k$ weights are $$ c_i = 3 $$ So", "The weights are $$ c_i = 3 $$ So", ALL),
        (
            "At the optimum, $$ g(w) = 0 $$ So",
            "For all $w$, $$ g(w) = 0 $$ So",
            r"M = \max_w [f(w) + g(w)] = \max_w f(w)",
        ),
        (
            "The radius $r$ grows with time, and $$ V(t) = r^2 h(t) $$ So",
            "The radius is $r$, and $$ V(t) = r^2 h(t) $$ So",
            "R = V'(t) = r^2 h'(t)",
        ),
        ("The chance that $X = 1$ is small.", "Let $X = 1$.", "m = E[X Y] = E[Y]"),
        ("On the event $A$ we have $X = Y$.", "Let $X = Y$.", "m = E[X Z] = E[Y Z]"),
        (
            "Let $X$ be random. We observe $X = 2$.",
            "Let $X$ be a constant. Take $X = 2$.",
            "m = E[X Y] = E[2 Y]",
        ),
        (
            "The product of $A$ and $B$ is symmetric.",
            "Here $A$ is a matrix and $B$ is symmetric.",
            r"G = B + B^\top = 2B",
        ),
        (
            "Some authors assume that $B$ is symmetric.",
            "We assume that $B$ is symmetric.",
            r"G = B + B^\top = 2B",
        ),
        (
            "Here $X$ and $Z$ are the independent variables.",
            "Here $X$ and $Z$ are independent variables.",
            "m = E[XZ] = E[X]E[Z]",
        ),
        ("We measure entropy in bits.", "We measure entropy in nats.", r"H = \log e = 1"),
    ],
)
def test_words_restrict_a_fact(check, restricted, general, formula):
    assert not last(check, restricted, formula).decision.outright
    assert last(check, general, formula).decision.outright


@pytest.mark.parametrize(
    ("outside", "inside"),
    [
        ("u = 2 y_{n+1} = 2 a x_{n+1}", "u = 2 y_2 = 2 a x_2"),
        ("e = y_0 - a x_0 = 0", "e = y_1 - a x_1 = 0"),
        (r"S = \sum_{k=0}^n y_k = a \sum_{k=0}^n x_k", r"S = \sum_{k=0}^{n-1} y_{k+1} = a \sum_{k=1}^n x_k"),
        (r"S = \sum_{k=1}^{2n} y_k = a \sum_{k=1}^{2n} x_k", r"S = \sum_{k=1}^n y_k = a \sum_{k=1}^n x_k"),
    ],
)
def test_a_count_has_ends(check, outside, inside):
    words = r"Let $y_i = a x_i$ for $i = 1, \ldots, n$."
    assert not last(check, words, outside).decision.outright
    assert last(check, words, inside).decision.outright


def test_a_slope_needs_more_than_the_values_here(check):
    steps = check("For every integer $n$, $$ f(n) = n^2 $$ so\n\n$$ D = f'(n) = 2n $$\n")
    assert steps.conditions(-1) == ["line 1 holds on an interval around the $n$ here"]


def test_a_limit_is_the_value_only_under_a_condition():
    assert verify(r"\lim_{x \to 0} f(x) = f(0)")
    assert not verify(r"\lim_{x \to 0} f(x) = f(0)").outright
    assert not verify(r"\lim_{x \to 0^+} f(x) = \lim_{x \to 0^-} f(x)").outright
    assert verify(r"\lim_{h \to 0} \frac{f(x + h) - f(x)}{h} = f'(x)").outright


@pytest.mark.parametrize(
    ("count", "outside", "inside"),
    [
        (r"$i = 1, \ldots, n-1$", r"\sum_{i=1}^n @_i", r"\sum_{i=1}^{n-1} @_i"),
        (r"$i = 1, \ldots, 10$", "@_{11}", "@_{10}"),
        (r"$i = 1, 2, \ldots$", "@_0", "@_1"),
        (r"$i = 1, \ldots, k$, where $k < n$", r"\sum_{i=1}^n @_i", r"\sum_{i=1}^k @_i"),
        (r"$i \in [n]$", "@_{n+1}", "@_j"),
    ],
)
def test_other_ends(check, count, outside, inside):
    def conditions(place):
        step = last(
            check,
            f"Let $y_i = a x_i$ for {count}.",
            "u = 2 {} = 2 a {}".format(*(place.replace("@", it) for it in "yx")),
        )
        assert step.verdict == "proved"
        return [condition.text for condition in step.decision.conditions if condition.text.startswith("line")]

    assert conditions(outside) == ["line 1 holds for the values of $i$ here"]
    assert not conditions(inside)


@pytest.mark.parametrize(
    "words",
    ["Now suppose that they are not independent.", "Even without independence,", "For dependent variables,"],
)
def test_a_property_is_taken_back_without_its_letters(check, words):
    start, formula = "Let $X$ and $Y$ be independent.", "v = E[XY] = E[X] E[Y]"
    assert not last(check, f"{start} {words}", formula).decision.outright
    assert last(check, f"{start} For independent variables,", formula).decision.outright


def test_an_event_happens_at_one_point(check):
    formula = "$$ D(p) = 3p $$ then $$ e = D'(p) + 1 = 4 $$"
    assert not check(f"The market clears when {formula}")[-1].decision.outright
    assert check(f"In the case when {formula}")[-1].decision.outright


def test_an_integral_stays_where_the_formula_holds(check):
    words = r"The density is $f(x) = 2x$ for $0 \le x \le 1$."
    assert last(check, words, r"I = \int_0^2 f(x) \, dx = 4").verdict != "proved"
    assert last(check, words, r"I = \int_0^1 f(x) \, dx = 1").verdict == "proved"
