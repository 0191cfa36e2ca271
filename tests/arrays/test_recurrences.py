"""State that is carried from step to step: in arguments, in results, or in an object."""

from functools import partial

import numpy as np
import pytest

from derivations import DerivationsError
from derivations.arrays.implements import compare

ADAM = [
    r"m_t = \beta_1 m_{t-1} + (1 - \beta_1) g_t",
    r"v_t = \beta_2 v_{t-1} + (1 - \beta_2) g_t^2",
    r"\hat{m}_t = m_t / (1 - \beta_1^t)",
    r"\hat{v}_t = v_t / (1 - \beta_2^t)",
    r"\theta_t = \theta_{t-1} - \alpha \hat{m}_t / (\sqrt{\hat{v}_t} + \epsilon)",
    *["m_0 = 0", "v_0 = 0", r"0 < \beta_1 < 1", r"0 < \beta_2 < 1", r"\epsilon > 0"],
]
WELFORD = [r"\mu_t = \mu_{t-1} + (x_t - \mu_{t-1}) / t", r"M_t = M_{t-1} + (x_t - \mu_{t-1}) (x_t - \mu_t)"]
WELFORD += [r"\mu_0 = 0", "M_0 = 0"]
KALMAN = [
    *[r"F, Q, P_t \in \mathbb{R}^{n \times n}", r"H \in \mathbb{R}^{m \times n}", r"x_t \in \mathbb{R}^n"],
    *[r"Q \succ 0", r"R \succ 0", r"P_0 \succ 0"],
    r"C_t = F P_{t-1} F^\top + Q",
    r"K_t = C_t H^\top (H C_t H^\top + R)^{-1}",
]
KALMAN_STEP = r"x_t = F x_{t-1} + K_t (z_t - H F x_{t-1})", r"P_t = C_t - K_t H C_t"


def adam(param, grad, m, v, t, lr, betas=(0.9, 0.999), eps=1e-8, bug=""):
    m[...] = betas[0] * m + (1 - betas[0]) * grad
    v = v.copy() if bug == "forgets" else v
    v[...] = betas[1] * v + (1 - betas[1]) * grad**2
    t = {"late": t + 1, "capped": min(t, 10)}.get(bug, t)
    v_hat = v / (1 - betas[1] ** t)
    root = np.sqrt(v_hat + eps) if bug == "eps" else np.sqrt(v_hat) + eps
    param -= lr * m / (1 - betas[0] ** t) / root
    if bug == "gradient":
        grad *= 0


@pytest.mark.parametrize("bug", ["", "forgets", "late", "capped", "eps", "gradient"])
def test_a_function_that_updates_its_arguments(bug):
    found = compare(partial(adam, bug=bug), r"\theta_t", ADAM, step=True, batch=True)
    assert found.passed == (not bug), str(found)


class Welford:
    def __init__(self):
        self.count, self.mean, self.squares = 0, 0.0, 0.0

    def update(self, x):
        self.count += 1
        gap = x - self.mean
        self.mean += gap / self.count
        self.squares += self.product(gap, x - self.mean)

    def product(self, before, after):
        return before * after

    def variance(self):
        return self.squares / self.count


class StaleWelford(Welford):
    def product(self, before, after):
        return before * before


@pytest.mark.parametrize("subject", [Welford, Welford(), Welford().update])
def test_an_object_is_read_after_each_step(subject):
    step = True if hasattr(subject, "__self__") else "update"
    assert compare(subject, {"mean": r"\mu_t", "variance": "M_t / t"}, WELFORD, step=step).passed


def test_the_failure_names_the_output_and_the_step():
    failure = compare(StaleWelford, {"mean": r"\mu_t", "variance": "M_t / t"}, WELFORD, step="update")
    assert failure.message.startswith("output 'variance' of StaleWelford differs from the formula in step 1")


def kalman(x, P, z, F, H, Q, R, flips=False):
    x, P = F @ x, (F.T @ P @ F if flips else F @ P @ F.T) + Q
    gain = np.linalg.solve(H @ P @ H.T + R, H @ P).T
    rest = np.eye(len(x)) - gain @ H
    return x + gain @ (z - H @ x), rest @ P @ rest.T + gain @ R @ gain.T


def test_a_returned_state_is_fed_back():
    found = compare(kalman, KALMAN_STEP, KALMAN, step=True)
    assert found.passed, str(found)
    assert not compare(partial(kalman, flips=True), KALMAN_STEP, KALMAN, step=True).passed


def test_without_step_the_function_takes_and_returns_whole_sequences():
    def smoothed(x, s0, alpha, lag=0):
        states = [s0]
        for value in x:
            states.append(alpha * value + (1 - alpha) * states[-1])
        return states[1 - lag : len(states) - lag]

    formula = r"s_{t+1} = \alpha x_t + (1 - \alpha) s_t"
    assert compare(smoothed, formula, [r"0 \le \alpha \le 1"]).passed
    assert not compare(partial(smoothed, lag=1), formula, [r"0 \le \alpha \le 1"]).passed


@pytest.mark.parametrize(
    ("formula", "message"), [("2 x", "needs a recurrence"), ("x_t = x_{t-1} + x_{t-2}", "just before")]
)
def test_what_is_no_single_step_is_refused(formula, message):
    with pytest.raises(DerivationsError, match=message):
        compare(lambda x: x, formula, step=True)
