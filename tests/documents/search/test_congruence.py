"""A relation between wholes from relations between the parts in which they differ."""

import pytest

from derivations.documents.search.congruence import by_congruence
from derivations.read.pages import Scope
from derivations.read.tex.parser import parse
from derivations.read.tex.tokens import tokenize


def decided(statement, *premises):
    tree, *given = trees = [parse(tokenize(text), text) for text in (statement, *premises)]
    scope = Scope(trees)
    stated = [premise for each in given for premise in scope.premises(each, "given")]
    return by_congruence(scope.claim(scope.statement(tree).terms[0], stated))


@pytest.mark.parametrize(
    ("claim", "true", "false"),
    [
        (r"\lim_{b\to\infty}\int_1^b \frac{1}{x^2} dx = \lim_{b\to\infty}\int_1^b x^{@} dx", "-2", "-3"),
        (r"\sum_{k=1}^n (k + a_k) \le \sum_{k=1}^n (@ + a_k)", "n", "1"),
        (r"\int_@ x \, dx \le \int_@ (x + 1) \, dx", "0^1", "1^0"),
        (r"@ \sin(y) \le @ (\sin(y) + 1)", "a^2", "(-a^2)"),
        (r"\int_@^1 |x| g(x) dx = \int_@^1 x g(x) dx", "0", "{-1}"),
        (r"@_{k=1}^n (a_k - 1) \le @_{k=1}^n a_k", r"\sum", r"\prod"),
    ],
)
def test_only_the_true_twin_is_proved(claim, true, false):
    assert decided(claim.replace("@", true))
    assert not decided(claim.replace("@", false))


@pytest.mark.parametrize("binder", [r"\sum_{k=1}^n (@)", r"\int_0^n (@) dk", r"\lim_{k \to 0} (@)"])
def test_a_premise_says_nothing_of_a_dummy(binder):
    claim = f"{binder.replace('@', '{0} + g(k)')} = {binder.replace('@', '2 + g(k)')}"
    assert decided(claim.replace("{0}", "c"), "c = 2").uses == ("given",)
    assert not decided(claim.replace("{0}", "k"), "k = 2")


def test_a_step_of_a_page(check):
    page = r"$$ z = \lim_{b\to\infty}\int_1^b\frac1{x^p}\ dx = \lim_{b\to\infty}\int_1^b x^{@}\ dx $$"
    assert check(page.replace("@", "-p"))[-1].decision.outright
    assert check(page.replace("@", "p"))[-1].verdict != "proved"
