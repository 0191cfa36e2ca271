"""A fact that is said of some values of its letters proves nothing outright of the others."""

import pytest

from derivations import verify

INTEGRAL, SUM = r"\int_0^2 g(s) \, ds = 6", r"\sum_{k=1}^n c_k = 3n"


@pytest.mark.parametrize(
    ("restricted", "general", "formula"),
    [
        (
            r"We have $g(s) = 3$ for $s \in \{0, 2\}$.",
            r"We have $g(s) = 3$ for $s \in \mathbb{R}$.",
            INTEGRAL,
        ),
        (r"Let $g(s) = 3$, where $s \in \partial D$.", "Let $g(s) = 3$.", INTEGRAL),
        ("We have $g(s) = 3$ at the walls.", "We have $g(s) = 3$ at all times.", INTEGRAL),
        ("Along the rim, $g(s) = 3$.", "On the other hand, $g(s) = 3$.", INTEGRAL),
        ("We have $g(s) = 3$ whenever $s$ is whole.", "We have $g(s) = 3$ for all real $s$.", INTEGRAL),
        (r"$$ g(s) = 3 \quad \text{on the rim} $$ So", r"$$ g(s) = 3 \quad \text{(flat)} $$ So", INTEGRAL),
        (
            r"$$ g(s) = 3, \quad s \in \mathbb{Z} $$ So",
            r"$$ g(s) = 3, \quad s \in \mathbb{R} $$ So",
            INTEGRAL,
        ),
        ("We have $c_k = 3$ for the winners.", "We have $c_k = 3$ for simplicity.", SUM),
        ("For the winners, $c_k = 3$.", "For all $k$, $c_k = 3$.", SUM),
        ("The idle cells have $c_k = 3$.", "All the cells have $c_k = 3$.", SUM),
        ("Most of the time $c_k = 3$.", "All of the time $c_k = 3$.", SUM),
        ("Let $g(s) = 3s$ on the rim.", "Let $g(s) = 3s$.", "g'(s) + 1 = 4"),
        (
            "Let $g(s) = 3s$ on the rim. So $$ h(s) = 2 g(s) = 6 s $$ Then",
            "Let $g(s) = 3s$. So $$ h(s) = 2 g(s) = 6 s $$ Then",
            "h(4) + 1 = 25",
        ),
        ("For odd $k$, $c_k = 3$.", "For each layer $k$, $c_k = 3$.", SUM),
        (r"Let $c_k = 3$ for $k = 2, 4, \ldots$", r"Let $c_k = 3$ for $k = 1, 2, \ldots$", SUM),
    ],
)
def test_a_restricted_fact_is_not_general(check, restricted, general, formula):
    assert not check(f"{restricted}\n\n$$ {formula} $$\n")[-1].decision.outright
    assert check(f"{general}\n\n$$ {formula} $$\n")[-1].decision.outright


def test_a_premise_word_is_spent_on_the_value_that_it_sets(check):
    page = "Now put $s = 2${}\n\n$$ s^2 + s = 3 s^2 - 1 $$\n"
    assert check(page.format(":"))[-1].verdict != "given"
    assert check(page.format(" and $w = 1$:"))[-1].verdict != "given"
    assert check("Now put $s = 2$ and\n\n$$ u + w = 3 u w $$\n")[-1].verdict == "given"


def test_a_bound_that_stands_alone_defines_nothing(check):
    assert check("Let $e$ be the strain.\n\n$$ e > 2 $$\n").verdicts == "open"
    assert check("Let $e$ be the strain. We assume\n\n$$ e > 2 $$\n").verdicts == "given"


@pytest.mark.parametrize(
    ("operators", "estimates"),
    [
        (r"\hat{u} \hat{w} - \hat{w} \hat{u} = 0", r"\hat{u} \hat{w} - \hat{u} \hat{w} = 0"),
        (
            r"(\hat q + \hat p)^2 = \hat q^2 + 2 \hat q \hat p + \hat p^2",
            r"(\hat a + \hat b)^2 = \hat a^2 + 2 \hat a \hat b + \hat b^2",
        ),
    ],
)
def test_letters_with_hats_may_be_operators(operators, estimates):
    assert not verify(operators).outright
    assert verify(estimates).outright


def test_a_maximum_is_tried_with_either_letter_ahead(check):
    assert check("In both cases\n\n$$ \\max(a, b) = a $$\n").verdicts in ("open", "refuted")
    assert check("In both cases\n\n$$ \\max(a, b) + \\min(a, b) = a + b $$\n").verdicts in (
        "proved",
        "tested",
    )


def test_a_probability_is_tried_with_unequal_events(check):
    assert check("So\n\n$$ P(A \\mid B) = P(B \\mid A) $$\n").verdicts in ("open", "refuted")
    assert check("So\n\n$$ P(A \\mid B) P(B) = P(B \\mid A) P(A) $$\n").verdicts == "proved"


def test_a_power_of_a_known_letter_is_no_new_name(check):
    assert check("Let $s^2 = 9$. Well,\n\n$$ s^3 = 27 $$\n").verdicts != "given"
    assert check("Let $w^2 = 9$. Well,\n\n$$ s^2 = 27 $$\n").verdicts == "given"


def test_a_word_between_numbers_is_part_of_the_value(check):
    assert check("So\n\n$$ 9 / 4 = 2 \\text{ rest } 1 $$\n").verdicts == "open"
    assert check("So\n\n$$ 9 / 4 = 2 $$\n").verdicts == "refuted"


@pytest.mark.parametrize("name", ["cot", "sec", "coth"])
def test_a_power_of_minus_one_on_a_function_is_no_reciprocal(name):
    assert verify(rf"\{name}^{{-1}} x \cdot \{name} x = 1").verdict in ("open", "refuted")
    assert verify(rf"(\{name} x)^{{-1}} \cdot \{name} x = 1").verdict == "proved"


def test_a_premise_word_reaches_past_a_relation_that_is_not_its_object(check):
    assert check("Consider the model with $s = 2$:\n\n$$ u + w = 3 u w $$\n")[-1].verdict == "given"
