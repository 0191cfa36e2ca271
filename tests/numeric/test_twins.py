import itertools
import subprocess
import sys

import numpy as np
import pytest

from numeric import boltzmann, logistic, moments, perceptron, softmax


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def weights(rng, n):
    upper = np.triu(rng.normal(size=(n, n)), 1)
    return upper + upper.T


def states(n):
    return np.array(list(itertools.product([-1.0, 1.0], repeat=n)))


def test_twins_import_neither_sympy_nor_the_verifier():
    code = (
        "import importlib, pkgutil, sys, numeric\n"
        "for m in pkgutil.iter_modules(numeric.__path__): importlib.import_module('numeric.' + m.name)\n"
        "print(sorted({'sympy', 'derivations', 'numeric.kalman'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['numeric.kalman']\n"


def test_the_forms_of_the_perceptron_agree_on_a_batch(rng):
    x, w = rng.integers(-2, 3, (200, 3)), np.array([1.0, -2.0, 1.0])
    X, W = perceptron.absorb_bias(x, w, 1.0)
    expected = [sum(a * b for a, b in zip(row, w, strict=True)) - 1 for row in x]
    assert 0 in expected
    assert perceptron.shifted_potential(x, w, 1.0).tolist() == expected
    assert perceptron.potential(X, W).tolist() == expected
    assert perceptron.matrix_potential(X, W[:, None]).tolist() == [[value] for value in expected]
    assert perceptron.threshold_output(x, w, 1.0).tolist() == [value > 0 for value in expected]
    assert perceptron.step_output(X, W).tolist() == [value > 0 for value in expected]


@pytest.mark.parametrize("n", [1, 2, 5])
def test_the_forms_of_the_energy_agree_on_a_batch(rng, n):
    s, x = weights(rng, n), states(n)
    expected = [-sum(s[k, j] * row[k] * row[j] for k in range(n) for j in range(n)) / 2 for row in x]
    assert boltzmann.energy(s, x) == pytest.approx(expected)
    for i in range(n):
        on, off = x.copy(), x.copy()
        on[:, i], off[:, i] = 1, -1
        assert boltzmann.split_energy(s, x, i) == pytest.approx(expected)
        assert boltzmann.energy_gap(s, x, i) == pytest.approx(
            boltzmann.energy(s, off) - boltzmann.energy(s, on)
        )


def test_nothing_overflows():
    with np.errstate(over="raise", invalid="raise"):
        assert boltzmann.firing_probability(np.array([-1e6, 0, 1e6]), 0.01).tolist() == [0, 0.5, 1]
        assert softmax.softmax(np.array([1e4, 1e4])).tolist() == [0.5, 0.5]
        assert logistic.loss(np.array([[1e4]]), np.array([1.0]), np.array([0.0])) == 1e4


def test_gibbs_sampling_reaches_the_boltzmann_distribution(rng):
    s, every, chains = weights(rng, 3), states(3), 40_000
    samples = boltzmann.gibbs_sample(s, np.ones((chains, 3)), 1.5, 20, rng)
    found = (samples[:, None] == every).all(axis=-1).mean(axis=0)

    def distance(temperature):
        exact = np.exp(-boltzmann.energy(s, every) / temperature)
        return np.abs(found - exact / exact.sum()).max()

    assert distance(1.5) < 0.008 < distance(3.0)


def test_welford_keeps_its_digits_far_from_zero():
    mean, spread = moments.welford(1e9 + np.array([4.0, 7.0, 13.0, 16.0]))
    assert (mean, spread) == (1e9 + 10, 90)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: boltzmann.energy(np.ones((2, 3)), np.ones(2)), r"s must have shape \(n, n\), not \(2, 3\)"),
        (lambda: boltzmann.energy(np.ones((2, 2)), np.ones(1)), r"x must have shape .*: s has n = 2"),
        (lambda: boltzmann.energy_gap(np.ones((2, 2)), np.ones(2), -1), "between 0 and 1"),
        (lambda: boltzmann.firing_probability(np.ones(2), 0), "temperature must be positive"),
        (lambda: perceptron.weighted_sum(np.ones(3), np.ones((3, 1))), r"w must have shape \(n\)"),
        (
            lambda: perceptron.matrix_potential(np.ones((1, 3)), np.ones((3, 2))),
            r"W must have shape \(n, 1\)",
        ),
    ],
)
def test_wrong_input_gets_a_clear_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()
