"""Counterexamples that need the kernel's help."""

from derivations.read.claims import read_claim
from derivations.refutation import counterexample


def test_a_proved_model_is_part_of_the_counterexample():
    found = counterexample(read_claim("y(1) = y(0)", [r"y'(t)^3 = 8 \text{ for all } t"]))
    assert ([value for _, value in found.values], found.left, found.right) == (["2 t"], "2", "0")


def test_the_table_of_integrals_refutes_at_a_tame_point():
    double = r"\int_0^\infty \int_0^\infty e^{-2 x - y} dx \, dy = "
    assert counterexample(read_claim(double + "2", []), tame=True).left == "1/2"
    assert counterexample(read_claim(double + "1/2", []), tame=True) is None
