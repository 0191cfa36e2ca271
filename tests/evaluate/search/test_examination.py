"""What the evaluator says where a claim is out of its reach, and with each effort."""

from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import flint
import pytest

from derivations.evaluate import Effort, examine
from derivations.evaluate.points.functions import Functions
from derivations.read.claims import read_claim
from derivations.terms.build import fn
from derivations.terms.claim import Claim
from derivations.terms.nodes import Derivative, Rel, Sym


def evidence(claim, *assume, effort=Effort.SEARCH, tame=False):
    return examine(read_claim(claim, assume), effort, tame)


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{k=1}^{10^{12}} 1 = 10^{12} + 1",
        r"10^{10^{10}} = 10^{10^{10}} + 1",
        r"10^{10^{10^{10}}} = 0",
        r"\int_0^\infty \frac{\sin x}{x} dx = \frac{\pi}{2}",
    ],
)
def test_what_is_out_of_reach_counts_neither_way(claim):
    found = evidence(claim)
    assert (found.agreed, found.disagreed) == (0, False)
    assert found.reason


def test_a_very_high_derivative_is_given_up():
    x = Sym("x")
    derivative = reduce(Derivative, [x] * 40, fn("tan", x))
    found = examine(Claim(Rel("=", derivative, x)), Effort.SEARCH)
    assert (found.agreed, found.disagreed) == (0, False)


def test_the_derivatives_of_a_premise_are_paid_for(monkeypatch):
    levels, cell = [], Functions._cell

    def noting(self, table, args, slopes):
        levels.append(len(slopes))
        return cell(self, table, args, slopes)

    monkeypatch.setattr(Functions, "_cell", noting)
    euler = r"x \frac{\partial f(x,y)}{\partial x} + y \frac{\partial f(x,y)}{\partial y} = k f(x,y)"
    found = evidence(euler, r"f(t x, t y) = t^k f(x, y) \text{ for all } t, x, y", effort=Effort.GLANCE)
    assert not found.disagreed
    assert 1 < max(levels) <= 6


def test_a_narrow_peak_does_not_refute():
    integral = r"\int_{-\infty}^\infty \left( e^{-x^2} + e^{-10^8 (x - 3)^2} \right) dx"
    assert not evidence(integral + r" = \sqrt{\pi} (1 + 10^{-4})").disagreed


def test_a_counterexample_must_survive_reading_an_equation_as_an_identity():
    assert not evidence("f'(x) = -g'(x)", "f(x) + g(x) = 1").counterexample
    assert evidence("f'(x) = g'(x)", "f(x) + g(x) = 1").counterexample


def test_a_modelled_integral_does_not_refute_a_substitution():
    assert not evidence(r"\int p(x - 1) \, dx = \int p(x) \, dx").counterexample


def test_a_glance_sees_only_positive_values():
    assert not evidence(r"\sqrt{s^2} = s", effort=Effort.GLANCE).disagreed
    assert evidence(r"\sqrt{s^2} = s", effort=Effort.CONFIRM).disagreed


def test_tame_points_leave_out_what_a_sign_or_a_symmetry_explains():
    square = r"A \in \mathbb{R}^{n \times n}"
    assert not evidence(r"A^\top = A", square, tame=True).disagreed
    assert evidence(r"A^\top = A", square).disagreed
    values = dict(evidence("(x + y)^2 = x^2 + y^2", tame=True).counterexample.values)
    assert values == {"x": "1", "y": "1"}


def test_a_claim_without_unknowns_has_one_point():
    assert evidence(r"2^{10} = 1024").agreed == 1


def test_threads_agree_and_the_precision_is_left_alone():
    before = flint.ctx.prec
    claims = [read_claim(r"\log(1 + e^x) = x", [f"x > {bound}"]) for bound in (1, 100)] * 4
    with ThreadPoolExecutor(4) as pool:
        found = [*pool.map(lambda claim: examine(claim, Effort.SEARCH), claims)]
    assert found == [examine(claim, Effort.SEARCH) for claim in claims]
    assert flint.ctx.prec == before


def test_an_estimate_that_the_work_will_not_do_for_is_given_up_early(monkeypatch):
    calls, value = [], Functions.value
    monkeypatch.setattr(Functions, "value", lambda *arguments: calls.append(1) or value(*arguments))
    triple = r"\int_0^1 \int_0^1 \int_0^1 f(x + y + z) \, dx \, dy \, dz"
    found = evidence(f"{triple} = 1", effort=Effort.GLANCE)
    assert "too large" in found.reason
    assert 0 < len(calls) < 400
    assert evidence(r"\int_0^1 f(x + 1) \, dx = \int_1^2 f(x) \, dx", effort=Effort.GLANCE).agreed


@pytest.mark.parametrize(
    ("left", "value", "premises"),
    [
        (r"\int_0^1 2 a b x \, dx", "a b", []),
        (r"\int_0^1 2 a y \, dx", "a b", ["y := b x"]),
        (r"\sum_{i=1}^n \int_0^1 2 a_i x \, dx", r"\sum_{i=1}^n a_i", []),
        (r"\int_0^1 \int_0^1 4 a y x \, dx \, dy", "a", []),
        (r"\frac{d}{da} \int_0^1 a^2 b x \, dx", "a b", []),
        (r"\mathrm{E}[\int_0^1 2 a X t \, dt]", r"a \mathrm{E}[X]", [r"X \text{ random}"]),
    ],
)
def test_a_part_of_an_integrand_is_held_only_while_it_stays_the_same(left, value, premises):
    found = evidence(f"{left} = {value}", *premises, effort=Effort.CONFIRM)
    assert found.agreed and not found.disagreed
    assert evidence(f"{left} = 2 {value}", *premises, effort=Effort.CONFIRM).disagreed
