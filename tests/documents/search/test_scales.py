from pathlib import Path

import pytest

LINES = Path(__file__).with_name("scales.txt").read_text(encoding="utf-8").splitlines()
DROPPED = r"\frac{L}{2}(\|x - z\|^2 - \|y - z\|^2) \le \frac{L}{2}\|x - z\|^2"


def chain(link):
    return rf"We compute $$ \begin{{aligned}} Q &= {link} \end{{aligned}} $$"


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("%")])
def test_a_link_is_proved_and_its_false_twin_is_not(check, line):
    link = line.removeprefix("!")
    assert (check(chain(link))[-1].verdict == "proved") == (link == line)


def test_a_usual_sign_is_shown(check):
    assert "$L > 0$" in [condition.text for condition in check(chain(DROPPED))[-1].decision.conditions]


def test_no_usual_sign_contradicts_the_page(check):
    assert check("Let $L < 0$. " + chain(DROPPED))[-1].verdict != "proved"


@pytest.mark.parametrize("words", ["Let $n$ be odd. ", "Let $n = 7$. "])
def test_a_size_is_not_taken_to_be_even_against_the_page(check, words):
    halved = chain(r"\sum_{i=0}^{n/2 - 1} 2 = n")
    assert check(halved)[-1].verdict == "proved"
    assert check(words + halved)[-1].verdict != "proved"
