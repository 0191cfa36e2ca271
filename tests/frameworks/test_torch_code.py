"""Code in PyTorch as people write it, right and wrong."""

import pytest

from derivations import DerivationsError, assert_implements
from derivations.arrays.implements import compare

torch = pytest.importorskip("torch")
RMS = r"y_i = \frac{x_i}{\sqrt{\epsilon + \frac1n \sum_{j=1}^n x_j^2}} \gamma_i"
SOFTMAX = r"\frac{e^{z_i}}{\sum_{k=1}^n e^{z_k}}"


class RMSNorm(torch.nn.Module):
    def __init__(self, n, eps=1e-6, bug=""):
        super().__init__()
        self.weight, self.eps, self.bug = torch.nn.Parameter(torch.ones(n)), eps, bug

    def forward(self, x):
        squares = x.float().square().mean(0 if self.bug == "axis" else -1, keepdim=True)
        squares = squares.detach() if self.bug == "detach" else squares
        root = squares.sqrt() + self.eps if self.bug == "eps" else (squares + self.eps).sqrt()
        weight = {"unused": 1, "frozen": self.weight.data}.get(self.bug, self.weight)
        return (x / root).type_as(x) * weight


@pytest.mark.parametrize("dtype", [None, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("bug", ["", "axis", "detach", "eps", "unused", "frozen"])
def test_a_module_and_its_gradients(bug, dtype):
    module = RMSNorm(6, eps=1e-3, bug=bug)
    found = compare(module, RMS, batch=True, gradient=True, dtype=dtype)
    assert found.passed == (not bug), str(found)
    assert module.weight.tolist() == [1] * 6 and module.weight.dtype == torch.float32


@pytest.mark.parametrize("is_right", [True, False])
def test_a_custom_backward(is_right):
    class Softmax(torch.autograd.Function):
        @staticmethod
        def forward(context, z):
            context.save_for_backward(p := z.softmax(-1))
            return p

        @staticmethod
        def backward(context, g):
            [p] = context.saved_tensors
            return p * (g - (g * p).sum(-1, keepdim=True)) if is_right else g * p * (1 - p)

    assert compare(Softmax.apply, SOFTMAX, batch=True).passed
    found = compare(Softmax.apply, SOFTMAX, batch=True, gradient=True)
    assert (
        found.passed if is_right else found.message.startswith("the gradient of Softmax.apply by z differs")
    )


@pytest.mark.parametrize("n", [2, 3, 4])
def test_a_layer_gets_a_batch_unasked(n):
    class Pooled(RMSNorm):
        def forward(self, x):
            return x / (x.square().mean() + self.eps).sqrt() * self.weight

    assert compare(RMSNorm(n), RMS).passed
    assert "batch = 2" in compare(Pooled(n), RMS).message


def test_a_module_without_weights_may_take_the_samples_for_its_vector():
    class Centre(torch.nn.Module):
        def forward(self, x):
            return x - x.mean()

    assert compare(Centre(), r"x_i - \frac1n \sum_{j=1}^n x_j").passed


@pytest.mark.parametrize(
    ("passed_on", "is_right"),
    [(lambda g: g, True), (lambda g: g.clamp(-5, 5), False), (lambda g: g * (g.abs() > 1e-3), False)],
)
def test_a_backward_must_be_linear_in_what_flows_in(passed_on, is_right):
    def double(x):
        if (y := 2 * x).requires_grad:
            y.register_hook(passed_on)
        return y

    assert compare(double, "2 x", gradient=True).passed == is_right


def test_a_branch_that_is_not_taken_may_spoil_the_gradient():
    formula = r"\begin{cases} \sqrt{x} & x > 0 \\ 0 & \text{otherwise} \end{cases}"
    assert compare(lambda x: torch.where(x > 0, x, 1).sqrt() * (x > 0), formula, gradient=True).passed
    assert "not finite" in compare(lambda x: torch.where(x > 0, x.sqrt(), 0), formula, gradient=True).message


def test_a_product_of_tensors_asks_for_shapes():
    with pytest.raises(DerivationsError, match="Add shapes to assume"):
        compare(lambda w, x: w @ x, r"w \cdot x", arrays="torch")


def test_a_mask_and_labels():
    def loss(logits, labels, mask):
        return torch.nn.functional.cross_entropy(logits, labels.masked_fill(~mask, -100))

    total = r"\sum_{i=1}^N m_i (\log \sum_{c=1}^C e^{z_{ic}} - z_{i, y_i})"
    assert compare(loss, rf"\frac{{{total}}}{{\sum_{{i=1}}^N m_i}}", [r"m_i \in \{0, 1\}"]).passed
    assert not compare(loss, rf"\frac{{{total}}}{{N}}", [r"m_i \in \{0, 1\}"]).passed


def test_a_closure_over_single_precision_is_tested_in_that():
    ones = torch.ones(3)
    assert assert_implements(lambda x: torch.dot(x, ones), r"\sum_{i=1}^3 x_i").error > 1e-9
    assert torch.get_default_dtype() == torch.float32


def test_an_argument_that_is_written_into():
    assert "changes its argument" in compare(torch.nn.ReLU(inplace=True), r"\max(0, x)").message
    assert compare(torch.nn.ReLU(), r"\max(0, x)", gradient=True).passed


def test_a_failure_can_be_pasted():
    failure = compare(lambda z: z.softmax(0), SOFTMAX, batch=True, dtype=torch.bfloat16)
    assert (
        str(eval(failure.call, {"torch": torch, "function": lambda z: z.softmax(0).tolist()})) == failure.got
    )
