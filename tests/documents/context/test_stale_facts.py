"""A fact ends where the page goes against it. Each page has a twin in which the fact lasts."""

import pytest

from derivations.decision import Verdict

# A page, what ends its fact, and what does not.
PAGES = {
    "a bound after a value": (
        "The gate has $q = 1$. The leak, where @, gives $$ q w + w = 2w $$",
        "$q < 1$",
        "$q < 2$",
    ),
    "a bound after a bound": (
        "Slow, $u < 3$: here $|u - 3| = 3 - u$.\n\nNext, @: here $$ |u - 3| = 3 - u $$",
        "$u > 3$",
        "$u < 2$",
    ),
    "two values": (
        "Heads have $s = 2$ and tails @. We get $$ s w + w = 3w $$",
        "$s = 0$",
        "$v = 0$",
    ),
    "a few values": (
        "We see that $a_n = 2n$ for $n = 1, 2$. Hence for @, $$ a_n + 2 = 2(n + 1) $$",
        r"all $n \ge 1$",
        "$n = 1, 2$",
    ),
    "a value against a condition": (
        r"Recall $\sum_{k=0}^\infty q^{2k} = \frac{1}{1-q^2}$. With @",
        r"$q = 3$ the total is $$ \sum_{k=0}^\infty q^{2k} = -\frac18 $$",
        r"$q = 1/3$ the total is $$ \sum_{k=0}^\infty q^{2k} = \frac98 $$",
    ),
    "a clause after a premise": (
        "The load is $W = c/d$ with $c > 0$, and the moment comes out as $$ d W = @ $$",
        "0",
        "c",
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_a_fact_proves_nothing_beyond_its_scope(check, name):
    page, ending, harmless = PAGES[name]
    assert check(page.replace("@", ending))[-1].verdict in (Verdict.OPEN, Verdict.REFUTED)
    assert check(page.replace("@", harmless))[-1].verdict is Verdict.PROVED


def test_after_an_assumption_is_given_up_it_is_a_condition(check):
    page = "Assume $a = b$. We now @ this restriction. We get $$ a + b = 2b $$"
    assert check(page.replace("@", "relax")).conditions(-1) == ["line 1 still holds"]
    kept = check(page.replace("@", "use"))
    assert kept[-1].verdict is Verdict.PROVED
    assert not kept.conditions(-1)


def test_a_law_ends_when_something_is_done_to_its_letter(check):
    page = "Let $N \\sim \\mathrm{Poisson}(4)$.\n\nThe rate of $N$ is @, and so $$ E[N] = 2 $$"
    assert check(page.replace("@", "halved"))[-1].verdict is Verdict.OPEN
    assert check(page.replace("@", "its mean"))[-1].verdict is Verdict.REFUTED
