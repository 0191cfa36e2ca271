"""Functions of SciPy against the formulas of their documentation."""

import pytest
from scipy import special, stats
from scipy.spatial import distance

from derivations import assert_implements

MEAN = r"\bar{x} := \frac{1}{n} \sum_{i=1}^n x_i"
MOMENT = r"m(k) := \frac{1}{n} \sum_{i=1}^n (x_i - \bar{x})^k"
VECTORS = r"u, v \in \mathbb{R}^n"


def test_softmax():
    assert_implements(lambda x: special.softmax(x, axis=-1), r"\frac{e^{x_i}}{\sum_j e^{x_j}}", batch=True)


def test_logsumexp():
    assert_implements(special.logsumexp, r"\log \sum_{i=1}^n b_i e^{a_i}", ["b_i > 0"])


def test_expit():
    assert_implements(special.expit, r"\frac{1}{1 + e^{-x}}", batch=True, stable=True)


def test_huber():
    formula = r"\begin{cases} r^2/2 & |r| \le \delta \\ \delta (|r| - \delta/2) & |r| > \delta \end{cases}"
    assert_implements(special.huber, formula, [r"\delta \ge 0"], inputs=[r"\delta", "r"], batch=True)


def test_rel_entr():
    formula = r"\begin{cases} x \log(x / y) & x > 0 \\ 0 & x = 0 \end{cases}"
    assert_implements(special.rel_entr, formula, [r"x \ge 0", "y > 0"], inputs=["x", "y"])


def test_betaln():
    formula = r"\log \frac{\Gamma(a) \Gamma(b)}{\Gamma(a + b)}"
    assert_implements(special.betaln, formula, ["a, b > 0"], inputs=["a", "b"])


def test_entropy():
    formula = r"\sum_{i=1}^n p_i \log \frac{p_i}{q_i}"
    premises = ["p_i > 0", "q_i > 0", r"\sum_{i=1}^n p_i = 1", r"\sum_{i=1}^n q_i = 1"]
    assert_implements(stats.entropy, formula, premises, inputs={"pk": "p", "qk": "q"})


def test_skew():
    assert_implements(stats.skew, r"\frac{m(3)}{m(2)^{3/2}}", [MEAN, MOMENT])


def test_gmean():
    formula = r"\exp\left(\frac{\sum_{i=1}^n w_i \ln a_i}{\sum_{i=1}^n w_i}\right)"
    assert_implements(stats.gmean, formula, ["a_i > 0", "w_i > 0"])


def test_binomial_pmf():
    premises = [r"n, k \in \mathbb{N}", r"k \le n", r"0 \le p \le 1"]
    assert_implements(stats.binom.pmf, r"\binom{n}{k} p^k (1-p)^{n-k}", premises, inputs=["k", "n", "p"])


def test_normal_logpdf():
    formula = r"-\frac12 \left(k \log 2\pi + \log \det \Sigma + (x - \mu)^\top \Sigma^{-1} (x - \mu)\right)"
    premises = [r"x, \mu \in \mathbb{R}^k", r"\Sigma \succ 0"]
    assert_implements(
        stats.multivariate_normal.logpdf, formula, premises, inputs={"mean": r"\mu", "cov": r"\Sigma"}
    )


def test_cosine_distance():
    assert_implements(distance.cosine, r"1 - \frac{u \cdot v}{\|u\| \|v\|}", [VECTORS])


def test_minkowski_distance():
    assert_implements(
        distance.minkowski, r"\left(\sum_{i=1}^n |u_i - v_i|^p\right)^{1/p}", [r"1 \le p \le 8"]
    )


def test_minkowski_distance_overflows_at_a_high_power():
    with pytest.raises(AssertionError, match="overflow"):
        assert_implements(distance.minkowski, r"\left(\sum_{i=1}^n |u_i - v_i|^p\right)^{1/p}", [r"p \ge 1"])
