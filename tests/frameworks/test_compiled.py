import numpy as np
import pytest

from derivations import to_numpy

LOSS = r"\log \sum_{i=1}^n e^{\sum_{j=1}^m W_{ij} x_j} + \sum_{i=1}^n \sum_{k=i}^n W_{k1} W_{i1}"
W, X = np.array([[1.0, 2], [3, 4], [3, 4.001]]), np.array([500.0, 300])
SLOPE = to_numpy(rf"\frac{{\partial}}{{\partial x_l}} \left({LOSS}\right)")


def test_pytorch_differentiates_a_compiled_formula():
    torch = pytest.importorskip("torch")
    x = torch.tensor(X, requires_grad=True)
    loss = to_numpy(LOSS, target="array_api")(torch.tensor(W), x)
    loss.backward()
    assert loss.item() == pytest.approx(to_numpy(LOSS)(W, X))
    np.testing.assert_allclose(x.grad, SLOPE(W, X))


def test_jax_traces_a_compiled_formula():
    jax = pytest.importorskip("jax")
    slope = jax.jit(jax.grad(to_numpy(LOSS, target="array_api"), argnums=1))
    np.testing.assert_allclose(slope(jax.numpy.array(W), jax.numpy.array(X)), SLOPE(W, X), rtol=1e-3)
