"""The general term behind an ellipsis."""

from derivations.terms.printing import latex

from .formulas import term


def test_an_ellipsis_may_move_several_counters():
    total = term(r"a_1 b_n + a_2 b_{n-1} + \dots + a_n b_1")
    assert latex(total) == r"\sum_{k=1}^{n} a_k b_{-k + n + 1}"


def test_an_endless_sum_may_alternate():
    assert latex(term(r"x - \frac{x^2}{2} + \frac{x^3}{3} - \cdots")) == (
        r"\sum_{k=1}^{\infty} (-1)^{k - 3} \frac{x^k}{k}"
    )
