"""Conditioning by the other ways in: SymPy, repairs, and what is printed."""

import pytest
from sympy import Eq, Symbol
from sympy.stats import Expectation, Probability, Variance
from sympy.stats.rv import RandomSymbol

from derivations import verify
from derivations.read.claims import read_claim
from derivations.terms.printing import latex

X, Y = RandomSymbol(Symbol("X")), RandomSymbol(Symbol("Y"))


def test_sympy_conditions():
    given = Expectation(X, Y > 0)
    assert verify(Eq(Expectation(2 * X + 1, Y > 0), 2 * given + 1))
    assert verify(Eq(given, Expectation(X))).verdict == "refuted"
    assert verify(Eq(Variance(X, Y > 0), Expectation(X**2, Y > 0) - given**2))
    assert verify(Eq(Probability(X > 1) + Probability(X <= 1), 1))
    assert verify(Eq(Probability(X > 1, Y > 0), Probability(X > 1))).verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        r"P(A \cup B) = P(A) + P(B) + P(A \cap B)",
        r"E[X + 2Y \mid Z] = E[X \mid Z] + 3 E[Y \mid Z]",
        r"I(X; Y) = H(X) + H(X \mid Y)",
        r"E_{q(z)}[\log p(x, z)] = E_{q(z)}[\log p(x \mid z)] - E_{q(z)}[\log p(z)]",
    ],
)
def test_a_slip_is_mended(claim):
    result = verify(claim)
    assert result.verdict == "refuted"
    assert "help: it is proved with" in str(result)


@pytest.mark.parametrize(
    "text",
    [
        r"P(A \cup B^c \mid C) + P(\bigcup_{i=1}^n D_i) + P(X > 1, Y = y)",
        r"E[X \mid Y = 1, Z] + \operatorname{Cov}(X, Y \mid Z)",
        r"H(X, Y \mid Z) + I(X; Y \mid Z = z)",
    ],
)
def test_what_is_printed_reads_back(text):
    statement = read_claim(text + " = 0").statement
    assert read_claim(latex(statement)).statement is statement


@pytest.mark.parametrize(
    "line",
    [
        r"p(s' \mid s) p(s) = p(s \mid s') p(s')",
        r"\sum_{x \in A} p(x) = 1 ;; p \text{ pmf}",
        r"\int_0^1 p(x) dx = 1 ;; p \text{ density}",
        r"p(x) \le 1 ;; p \text{ density}",
        r"\sum_x \tilde{p}(x \mid y) = 1",
        r"h(X \mid Y) \ge 0",
        r"\frac{d}{dt} P(X \le t) = 0 ;; X \text{ random}",
        r"E[\log X \mid X > 0] \cdot P(X < 0) = 0 ;; X \text{ random}",
        r"E_\pi[E[X \mid Y]] = E_\pi[X]",
        r"P(X = x) = P(Y = x) ;; X, Y \text{ discrete}",
        r"\sum_x P(X = x) g(x) = \sum_x P(Y = x) g(x) ;; X, Y \text{ discrete}",
        r"\mathbb{E}_{x \sim p}[x] = \mathbb{E}_{x \sim q}[x]",
        r"\nabla_\theta \mathbb{E}_{p(x \mid \theta)}[f(x)] = 0",
    ],
)
def test_a_false_claim_is_not_proved(line):
    claim, *premises = line.split(" ;; ")
    result = verify(claim, assume=premises)
    assert result.verdict != "proved"
    assert "internal error" not in result.reason
