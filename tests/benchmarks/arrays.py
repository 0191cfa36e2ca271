"""`to_numpy` of catalog formulas, against their NumPy twins and against SymPy's `lambdify`."""

import os
import time
import timeit
from functools import partial

# One core for every contestant: on a busy machine, BLAS's threads mostly measure the scheduler.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import sympy

from derivations import to_numpy
from derivations.catalog import (
    backpropagation,
    boltzmann,
    factorization_machine,
    kalman,
    layer_norm,
    least_squares,
    logistic,
    softmax,
)


def seconds(call):
    """The best CPU time, which other processes disturb least."""
    timer = timeit.Timer(call, timer=time.process_time)
    number = max(1, int(0.02 / max(timer.timeit(1), 1e-5)))
    return min(timer.repeat(7, number)) / number


def _cases(n):
    """A catalog line, and the arguments of its twin in the twin's order, under the formula's names."""
    rng = np.random.default_rng(0)
    upper, square, tall = (
        np.triu(rng.normal(size=(n, n)), 1),
        rng.normal(size=(n, n)),
        rng.normal(size=(n, n // 5)),
    )
    s, x, y, w = upper + upper.T, rng.choice([-1.0, 1.0], n), rng.random(n), rng.normal(size=n // 5) / n
    covariance = tall.T @ tall / n
    return {
        "energy (17)": (boltzmann.energy["17"], {"s": s, "x": x}),
        "energy (19)": (boltzmann.energy["19"], {"s": s, "x": x, "i": n // 2}),
        "softmax Jacobian": (softmax.gradient["jacobian"], {"z": y}),
        "logistic Hessian": (logistic.regression["hessian"], {"x": tall, "w": w}),
        "weight gradient": (backpropagation.layer["weights"], {"W": square / n, "b": y, "x": x, "y": y}),
        "ridge solution": (least_squares.ridge["solution"], {"X": tall, "y": y, "lambda_": 0.5}),
        "Kalman gain": (kalman.gain["gain"], {"P": covariance, "H": tall[: n // 5], "R": covariance}),
        "layer-norm Jacobian": (layer_norm.norm["jacobian"], {"x": y, "epsilon": 1e-5}),
        "factorization machine": (factorization_machine.trick["trick"], {"v": tall, "x": y}),
    }


def against_twins(n=1000):
    """For each formula, the seconds of `to_numpy` and of its twin, and their ratio."""
    figures = {}
    for name, (line, arguments) in _cases(n).items():
        compiled = partial(
            to_numpy(line.formula, line.premises, arguments=list(arguments)), *arguments.values()
        )
        twin = partial(line.code, *arguments.values())
        np.testing.assert_allclose(compiled(), twin(), atol=1e-8)
        ours, theirs = seconds(compiled), seconds(twin)
        figures[name] = {"to_numpy": ours, "twin": theirs, "ratio": ours / theirs}
    return figures


def against_lambdify(n=1000):
    """For (17) and (19), the seconds of `to_numpy` and of `lambdify`, and the speed-up."""
    s, x, i, j, k = boltzmann.s, boltzmann.x, boltzmann.i, boltzmann.j, boltzmann.k

    # `lambdify` takes subscripts as they are, so these count from 0. It has no sum with a gap.
    def total(term, index, gap=False):
        spans = [(0, i - 1), (i + 1, n - 1)] if gap else [(0, n - 1)]
        return sum(sympy.Sum(term, (index, *span)) for span in spans)

    pair = s[k, j] * x[k] * x[j]
    formulas = {
        "energy (17)": -total(total(pair, j), k) / 2,
        "energy (19)": -total(total(pair, j, True), k, True) / 2 - total(s[i, j] * x[i] * x[j], j, True),
    }
    figures, cases = {}, _cases(n)
    for name, formula in formulas.items():
        line, arguments = cases[name]
        compiled = partial(
            to_numpy(line.formula, line.premises, arguments=list(arguments)), *arguments.values()
        )
        peer = partial(sympy.lambdify([s, x, i][: len(arguments)], formula, "numpy"), *arguments.values())
        np.testing.assert_allclose(compiled(), peer())
        ours, theirs = seconds(compiled), seconds(peer)
        figures[name] = {"to_numpy": ours, "lambdify": theirs, "speed-up": theirs / ours}
    return figures


if __name__ == "__main__":
    for name, row in against_twins().items():
        print(f"to_numpy, {name}: {row['to_numpy'] * 1e3:.3f} ms, {row['ratio']:.2f}× the time of its twin")
    for name, row in against_lambdify().items():
        print(f"to_numpy, {name}: {row['speed-up']:.0f}× as fast as lambdify ({row['lambdify']:.2f} s)")
