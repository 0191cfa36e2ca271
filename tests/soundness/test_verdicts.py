"""What must stand between a proof and the verdict: a model of the premises, and the side conditions."""

import pytest

from derivations.decision import Verdict
from derivations.proving import prove

from .referee import read


@pytest.mark.parametrize(
    ("claim", "premise", "contrary"),
    [
        ("a^2 > 0", "a > 0", "a < 0"),
        ("x_1 > 0", "x_k > 0", r"\sum_{k=1}^{n} x_k = -1"),
        ("a^2 > 0", "a > 0", r"e^a + \sin(a) = -3"),
        ("s_{11} = 0", "s_{jk} = -s_{kj}", "s_{kk} = 1"),
        (r"n \ge 1", r"n \in \mathbb{N} ;; n > 0", "n^2 = 2"),
        ("E[X] = c", r"E[X] = c ;; X \text{ random}", r"\operatorname{Var}(X) = -1"),
    ],
)
def test_contradictory_premises_prove_nothing(claim, premise, contrary):
    assert prove(read(f"{claim} ;; {premise}")).verdict is Verdict.PROVED
    assert prove(read(f"{claim} ;; {premise} ;; {contrary}")).verdict is Verdict.OPEN


@pytest.mark.parametrize(
    ("claim", "condition", "premise"),
    [
        (r"\frac{a}{a} = 1", r"a \ne 0", r"a \ne 0"),
        (r"e^{\log a} = a", "a > 0", "a > 0"),
        (r"\sqrt{a}^2 = |a|", r"a \ge 0", r"a \ge 0"),
        (r"\sum_{k=1}^{n} \frac{x_k}{x_k} = n", r"x_k \ne 0", "x_k > 0"),
        (r"A A^{-1} = I ;; A \in \mathbb{R}^{n \times n}", "invertible", r"A \succ 0"),
        (r"\frac{d}{da} \log a = \frac{1}{a}", "a > 0", "a > 0"),
    ],
)
def test_a_condition_that_cancels_is_still_shown_unless_a_premise_states_it(claim, condition, premise):
    bare, stated = prove(read(claim)), prove(read(f"{claim} ;; {premise}"))
    assert bare.verdict is stated.verdict is Verdict.PROVED
    assert any(condition in shown.text for shown in bare.conditions)
    assert not stated.conditions


@pytest.mark.parametrize(
    ("claim", "word", "twin"),
    [
        (r"\sum_{x \in S} e^x > 0", "empty", r"\sum_{x \in S} x^2 \ge 0"),
        (r"\frac{d}{dc} E[c X] = E[X] ;; X \text{ random}", "distribution", r"\frac{d}{dc} b = 0 ;; b := 2"),
        (
            r"\int_0^1 \int_0^1 f(x, y) dx dy = \int_0^1 \int_0^1 f(x, y) dy dx",
            "converge",
            r"\sum_{k=1}^{n} \int_0^1 f(x, k) dx = \int_0^1 \sum_{k=1}^{n} f(x, k) dx",
        ),
        (
            r"\frac{d}{dt} \int_0^1 t f(x) dx = \int_0^1 f(x) dx",
            "under the integral",
            r"\frac{d}{dt} \sum_{k=1}^{n} t x_k = \sum_{k=1}^{n} x_k",
        ),
    ],
)
def test_a_condition_that_no_formula_states_is_shown_in_words(claim, word, twin):
    decisions = [prove(read(line)) for line in (claim, twin)]
    assert [decision.verdict for decision in decisions] == [Verdict.PROVED] * 2
    assert [any(word in shown.text for shown in d.conditions) for d in decisions] == [True, False]


def test_sides_that_never_have_a_value_prove_nothing():
    assert prove(read(r"\log(a) + \log(-a) = \log(-a^2)")).verdict is Verdict.OPEN
    assert prove(read(r"\log(a) + \log(a) = \log(a^2)")).verdict is Verdict.PROVED


def test_a_corner_that_only_the_formula_of_a_derivative_has_is_shown():
    decision = prove(read(r"t^2 + n^2 + (\frac{d}{dt} t^n)^2 > 0 ;; n \in \mathbb{N}"))
    assert decision.verdict is Verdict.OPEN or any(r"t \ne 0" in shown.text for shown in decision.conditions)
    assert not prove(read(r"\frac{d}{dt} t^n \ge 0 ;; t > 0 ;; n \in \mathbb{N}")).conditions
