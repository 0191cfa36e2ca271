"""What may be no real number, or no usual sign, is not taken for one."""

import pytest


def last(check, words, formula):
    return check(f"{words}\n\n$$ {formula} $$\n")[-1]


@pytest.mark.parametrize(
    ("against", "ordinary", "formula"),
    [
        ("Let $p$ and $q$ be braids of three strands.", "Let $p$ and $q$ be real numbers.", "pq = qp"),
        (r"Let $S = \{1, 4\}$.", r"Let $S = 2 \{c + 4\}$.", "3S - S = 2S"),
        (
            r"Let $\delta_{ij}$ be the delay from $i$ to $j$.",
            r"Let $\delta_{ij}$ be the Kronecker delta.",
            r"\sum_{k=1}^m 2 \delta_{kk} = 2m",
        ),
        ("Let $e$ be the total error.", "Let $e$ be the base of the logarithm.", r"\ln e + 1 = 2"),
        (
            r"Let $A \in \mathbb{R}^{n \times n}$. Let $I$ be the inertia.",
            r"Let $A \in \mathbb{R}^{n \times n}$. Let $I$ be the identity.",
            "I A + A = 2A",
        ),
    ],
)
def test_what_the_page_calls_something_else_proves_nothing(check, against, ordinary, formula):
    assert last(check, against, formula).verdict not in ("proved", "given")
    assert last(check, ordinary, formula).decision.outright


@pytest.mark.parametrize("words", ["Clearly", "Let $F$ and $G$ be the Hessians."])
def test_a_bare_swap_needs_numbers(check, words):
    step = last(check, words, "FG - GF = 0")
    assert "$F$ is a real number" in [each.text for each in step.decision.conditions]
    assert last(check, r"Let $F, G \in \mathbb{R}$.", "FG - GF = 0").decision.outright
    assert last(check, words, "(G + 1) F - F = FG").decision.outright


def test_the_members_of_a_set_are_numbers(check):
    assert last(check, r"Let $x = \{x_1, x_2\}$.", "(x_1 + x_2) - x_2 = x_1").decision.outright


@pytest.mark.parametrize(
    "formula", [r"u \wedge w = w \wedge u", r"u \wedge w = -w \wedge u", r"2 \wedge 3 = 2"]
)
def test_a_wedge_between_values_is_not_understood(check, formula):
    assert last(check, "Clearly", formula).verdict == "open"


def test_a_wedge_between_statements_joins_them(check):
    assert [step.verdict for step in check(r"$$ 1 + 1 = 2 \wedge 2 + 2 = 4 $$")] == ["proved", "proved"]


def test_a_manner_after_a_comma_may_be_the_missing_premise(check):
    assert last(check, "The digits are small, summed without carrying:", "7 + 5 = 2").verdict == "open"
    assert last(check, "The digits are small:", "7 + 5 = 2").verdict == "refuted"


def test_idle_braces_may_be_the_fractional_part(check):
    assert last(check, "Clearly", r"\{t + 2\} = \{t\}").verdict != "refuted"
    assert last(check, "Clearly", r"(t + 2) = (t)").verdict != "proved"
    assert not last(check, "Clearly", r"\{s\} + \{t\} = \{s + t\}").decision.outright
    assert last(check, "Clearly", r"2 \{s + t\} = 2s + 2t").decision.outright
