import pytest

from derivations.arrays.implements import compare

jax = pytest.importorskip("jax")
jnp = jax.numpy
SOFTMAX = r"\frac{e^{z_i}}{\sum_{k=1}^n e^{z_k}}"


@pytest.mark.parametrize("dtype", [None, jnp.float64, jnp.bfloat16])
def test_softmax(dtype):
    found = compare(jax.jit(jax.nn.softmax), SOFTMAX, batch=True, gradient=True, dtype=dtype)
    assert found.passed, str(found)
    assert (found.error < 1e-12) == (dtype is jnp.float64)


def test_jax_is_found_by_what_the_function_returns():
    failure = compare(lambda z: jax.nn.softmax(z, axis=0), SOFTMAX, batch=True)
    assert not failure.passed and "jnp.array" in failure.call


@pytest.mark.parametrize("slope", [2, 1])
def test_a_custom_derivative(slope):
    square = jax.custom_jvp(lambda x: x * x)
    square.defjvps(lambda tangent, _, x: slope * x * tangent)
    assert compare(square, "x^2", gradient=True).passed == (slope == 2)


def test_labels():
    def picked(z: jax.Array, y: jax.Array):
        return jnp.take_along_axis(z, y[:, None], 1).sum()

    assert compare(jax.jit(picked), r"\sum_{i=1}^n z_{i, y_i}").passed
    assert not compare(jax.jit(picked), r"\sum_{i=1}^n z_{i, y_i} / n").passed
