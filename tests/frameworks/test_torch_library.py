"""Functions, modules and optimisers of PyTorch against the formulas of their documentation."""

import pytest

from derivations import assert_implements

torch = pytest.importorskip("torch")
nn, F = torch.nn, torch.nn.functional
MOMENTS = [r"\mu = \frac1n \sum_{j=1}^n x_j", r"\sigma^2 = \frac1n \sum_{j=1}^n (x_j - \mu)^2"]


@pytest.mark.parametrize(
    "module",
    [nn.Sigmoid, nn.Tanh, nn.ELU, nn.Softsign, nn.LogSigmoid, nn.Hardswish, nn.Mish, nn.LeakyReLU, nn.PReLU],
)
def test_an_activation_against_its_own_docstring(module):
    assert_implements(module, gradient=True)


def test_log_softmax_against_its_own_docstring():
    assert_implements(nn.LogSoftmax(dim=-1), batch=True, gradient=True)


def test_gelu():
    assert_implements(
        nn.GELU(), r"x \Phi(x)", [r"\Phi(u) := \frac12 (1 + \operatorname{erf}(u / \sqrt{2}))"], gradient=True
    )


def test_cross_entropy():
    formula = r"-\frac1N \sum_{n=1}^N \log \frac{\exp(x_{n, y_n})}{\sum_{c=1}^C \exp(x_{n, c})}"
    assert_implements(F.cross_entropy, formula, gradient=True)


def test_weighted_cross_entropy():
    total = r"\sum_{i=1}^N w_{y_i} (\log \sum_{c=1}^C e^{x_{ic}} - x_{i, y_i})"
    assert_implements(
        F.cross_entropy, rf"\frac{{{total}}}{{\sum_{{i=1}}^N w_{{y_i}}}}", ["w_c > 0"], gradient="x"
    )


def test_nll_loss():
    premises = [r"p = x_y", r"1 \le y \le C"]
    assert_implements(F.nll_loss, "-p", premises, reduction="mean", gradient=True)


def test_the_gradient_of_gaussian_nll_loss_passes_through_its_clamp():
    formula = r"\frac12 (\log \max(v, \epsilon) + (x - y)^2 / \max(v, \epsilon))"
    assert_implements(F.gaussian_nll_loss, formula, [r"v, \epsilon > 0"], reduction="mean")
    with pytest.raises(AssertionError, match="gradient of gaussian_nll_loss by var"):
        assert_implements(F.gaussian_nll_loss, formula, [r"v, \epsilon > 0"], reduction="mean", gradient=True)


def test_binary_cross_entropy_with_logits():
    formula = r"-(y \log \sigma(x) + (1 - y) \log \sigma(-x))"
    premises = [r"\sigma(u) := \frac{1}{1 + e^{-u}}", r"0 \le y \le 1"]
    assert_implements(F.binary_cross_entropy_with_logits, formula, premises, reduction="mean", gradient=True)


def test_smooth_l1_loss():
    formula = r"\begin{cases} 0.5 d^2 / \beta & d < \beta \\ d - 0.5 \beta & \text{otherwise} \end{cases}"
    assert_implements(
        nn.SmoothL1Loss, formula, ["d = |x - y|", r"\beta > 0"], reduction="mean", gradient=True
    )


def test_linear():
    shapes, sizes = [r"W \in \mathbb{R}^{m \times n}"], {"in_features": "n", "out_features": "m"}
    assert_implements(nn.Linear, "W x + b", shapes, inputs=sizes, batch=True, batch_axes=2, gradient=True)


@pytest.mark.parametrize("dtype", ["float64", torch.float32, torch.float16, torch.bfloat16])
def test_layer_norm(dtype):
    formula = r"y_i = \frac{x_i - \mu}{\sqrt{\sigma^2 + \epsilon}} \gamma_i + \beta_i"
    assert_implements(nn.LayerNorm, formula, [*MOMENTS, r"\epsilon > 0"], batch=True, dtype=dtype)


def test_rms_norm():
    formula = r"y_i = \frac{x_i}{\sqrt{\epsilon + \frac1n \sum_{j=1}^n x_j^2}} \gamma_i"
    assert_implements(nn.RMSNorm(5, eps=1e-6), formula, batch=True, gradient=True)


def test_attention():
    score = r"s_{ij} = \exp(\sum_{k=1}^d Q_{ik} K_{jk} / \sqrt{d})"
    formula = r"Y_{il} = \sum_{j=1}^m s_{ij} V_{jl} / \sum_{j=1}^m s_{ij}"
    assert_implements(F.scaled_dot_product_attention, formula, [score], inputs=["Q", "K", "V"], batch=True)


ADAM = [
    r"m_t = \beta_1 m_{t-1} + (1 - \beta_1) g_t",
    r"v_t = \beta_2 v_{t-1} + (1 - \beta_2) g_t^2",
    r"\theta_t = \theta_{t-1} - \gamma \frac{m_t / (1 - \beta_1^t)}{\sqrt{v_t / (1 - \beta_2^t)} + \epsilon}",
]
RANGES = ["m_0 = 0", "v_0 = 0", r"0 \le \beta_1 < 1", r"0 \le \beta_2 < 1", r"\gamma, \epsilon > 0"]


def test_adam():
    assert_implements(torch.optim.Adam, r"\theta_t", [*ADAM, *RANGES])


def test_adam_is_not_adam_with_a_maximum():
    with pytest.raises(AssertionError, match="in step 2"):
        assert_implements(
            lambda params, lr, eps, betas=(0.9, 0.99): torch.optim.Adam(params, lr, betas, eps, amsgrad=True),
            r"\theta_t",
            [*ADAM, *RANGES],
            step="step",
        )


def test_rmsprop():
    square = r"v_t = \alpha v_{t-1} + (1 - \alpha) g_t^2"
    formula = r"\theta_t = \theta_{t-1} - \gamma g_t / (\sqrt{v_t} + \epsilon)"
    assert_implements(
        torch.optim.RMSprop, formula, [square, "v_0 = 0", r"0 < \alpha < 1", r"\gamma, \epsilon > 0"]
    )
