"""Functions of scikit-learn against the formulas of their documentation."""

import pytest

from derivations import assert_implements

metrics = pytest.importorskip("sklearn.metrics")
preprocessing = pytest.importorskip("sklearn.preprocessing")
BINARY = [r"y_i \in \{0, 1\}", r"\hat{y}_i \in \{0, 1\}"]


def test_mean_squared_error():
    assert_implements(metrics.mean_squared_error, r"\frac{1}{n} \sum_{i=1}^n (y_i - \hat{y}_i)^2")


def test_r2_score():
    formula = r"1 - \frac{\sum_{i=1}^n (y_i - \hat{y}_i)^2}{\sum_{i=1}^n (y_i - \bar{y})^2}"
    assert_implements(metrics.r2_score, formula, [r"\bar{y} = \frac{1}{n} \sum_{i=1}^n y_i"])


def test_mean_pinball_loss():
    term = r"\alpha \max(y_i - \hat{y}_i, 0) + (1 - \alpha) \max(\hat{y}_i - y_i, 0)"
    assert_implements(metrics.mean_pinball_loss, rf"\frac1n \sum_{{i=1}}^n ({term})", [r"0 \le \alpha \le 1"])


def test_accuracy_score():
    formula = r"\frac{\sum_{i=1}^n w_i \mathbb{1}[\hat{y}_i = y_i]}{\sum_{i=1}^n w_i}"
    assert_implements(metrics.accuracy_score, formula, [r"y_i, \hat{y}_i \in \{0, 1, 2\}", "w_i > 0"])


def test_f1_score():
    formula = r"\frac{2 \sum_{i=1}^n y_i \hat{y}_i}{\sum_{i=1}^n y_i + \sum_{i=1}^n \hat{y}_i}"
    assert_implements(metrics.f1_score, formula, BINARY)


def test_log_loss():
    formula = r"-\frac1n \sum_{i=1}^n (y_i \log p_i + (1 - y_i) \log(1 - p_i))"
    assert_implements(lambda y, p: metrics.log_loss(y, p, labels=[0, 1]), formula, [BINARY[0], "0 < p_i < 1"])


def test_roc_auc_score():
    pairs = r"\sum_{i=1}^n \sum_{j=1}^n y_i (1 - y_j) (\mathbb{1}[p_i > p_j] + \frac12 \mathbb{1}[p_i = p_j])"
    formula = rf"\frac{{{pairs}}}{{\sum_{{i=1}}^n y_i \sum_{{j=1}}^n (1 - y_j)}}"
    assert_implements(metrics.roc_auc_score, formula, BINARY[:1])


def test_rbf_kernel():
    formula = r"K_{ij} = \exp(-\gamma \sum_{k=1}^d (X_{ik} - Y_{jk})^2)"
    assert_implements(metrics.pairwise.rbf_kernel, formula, [r"\gamma > 0"])


def test_scale():
    moments = [r"u_j = \frac1n \sum_{i=1}^n X_{ij}", r"s_j^2 = \frac1n \sum_{i=1}^n (X_{ij} - u_j)^2"]
    assert_implements(preprocessing.scale, r"Z_{ij} = \frac{X_{ij} - u_j}{s_j}", moments)
