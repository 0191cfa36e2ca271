"""Steps of probability, statistics and learning, as a page writes them."""

from pathlib import Path

import pytest

STEPS = [line for line in Path(__file__).with_name("chance.txt").read_text().splitlines()[1:] if line]


@pytest.fixture
def last_step(check):
    def step(line):
        words, _, formula = line.rpartition(";;")
        return check(f"{words}\n\nIt follows that\n\n$${formula}$$\n")[-1]

    return step


@pytest.mark.parametrize("line", STEPS)
def test_a_true_step_is_proved_and_its_twin_is_not(last_step, line):
    assert (last_step(line.removeprefix("!")).verdict == "proved") != line.startswith("!")


@pytest.mark.parametrize(
    ("line", "conditions"),
    [
        (r"P(X \le 2) = 1 - P(X > 2)", []),
        (r"P(X \ge 1) = 1 - P(X = 0)", ["$X$ is a count"]),
        (r"P(X > 1) = 1 - F_X(1)", ["$F_{X}$ is the distribution function of $X$"]),
        (r"P(|X| > c) = P(X < -c) + P(X > c)", ["$c$ is constant", "$c > 0$"]),
    ],
)
def test_what_a_proof_takes_for_granted(last_step, line, conditions):
    assert [each.text for each in last_step(line).decision.conditions] == conditions


@pytest.mark.parametrize(
    "line", [r"P(X < 2) = P(X \le 2)", r"P(X < 2) = P(X \le 1)", r"E_N[N Y] = E[N Y]", r"F(2) = P(X < 2)"]
)
def test_what_the_words_may_explain_is_no_alarm(last_step, line):
    assert last_step(line).verdict != "refuted"


def test_a_maximum_over_the_reals_gives_no_range_to_a_sum(last_step):
    step = last_step(r"We seek $\max_{x} p(x)$. ;; \sum_x q(x) p(x) + 1 = E_{q(x)}[p(x)] + 1")
    assert step.verdict == "proved" and not step.decision.conditions
