"""An estimate never refutes, and a premise for all values needs a model that satisfies it."""

from pathlib import Path

import pytest

from derivations import verify
from derivations.read.claims import read_claim
from derivations.refutation import counterexample

LINES = (Path(__file__).parent / "estimates.txt").read_text().splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_the_verdict_is_allowed(line):
    allowed, claim, *assume = line.split(" ;; ")
    assert str(verify(claim, assume=assume).verdict) in allowed.split()


def test_a_proved_model_is_part_of_the_counterexample():
    found = counterexample(read_claim("y(1) = y(0)", [r"y'(t)^3 = 8 \text{ for all } t"]))
    assert ([value for _, value in found.values], found.left, found.right) == (["2 t"], "2", "0")


def test_the_table_of_integrals_refutes_at_a_tame_point():
    double = r"\int_0^\infty \int_0^\infty e^{-2 x - y} dx \, dy = "
    assert counterexample(read_claim(double + "2", []), tame=True).left == "1/2"
    assert counterexample(read_claim(double + "1/2", []), tame=True) is None
