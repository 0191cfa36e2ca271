import pytest

from derivations.terms.names import Name, parts_of
from derivations.terms.nodes import Call, Sym

NAMES = {
    "x": Name("x"),
    r"\hat{\boldsymbol{\beta}}_{0}'": Name(r"\beta", "boldsymbol", ("hat",), "0", primes=1),
    r"\bar{\tilde{x}}": Name("x", accents=("bar", "tilde")),
    r"\mathrm{SS}_{\mathrm{res}}": Name("SS", "mathrm", label=r"\mathrm{res}"),
    r"\mathbf{W}^{(#1)}": Name("W", "mathbf", upper="(#1)"),
    r"\Delta E": Name(r"\Delta E"),
    r"q_{\theta}(#1|#2)": Name("q", label=r"\theta", rest="(#1|#2)"),
}


@pytest.mark.parametrize(("spelling", "name"), NAMES.items())
def test_a_name_has_parts_and_is_spelled_from_them(spelling, name):
    assert parts_of(spelling) == name
    assert name.spelling == spelling


@pytest.mark.parametrize(
    ("spelling", "is_capital"),
    [("A", True), (r"\hat{\Sigma}_{n}", True), (r"\sigma_{X}", False), (r"\mathrm{RSS}", False)],
)
def test_a_capital_is_judged_by_the_letter_alone(spelling, is_capital):
    assert Sym(spelling).parts.is_capital is is_capital


def test_the_leading_arguments_end_at_a_bar_or_a_semicolon():
    k, theta, y = map(Sym, "kty")
    assert Call("L_{#1}(#2;#3)", (k, theta, y)).leading == (theta,)
    assert Call("L(#1,#2)", (theta, y)).leading == (theta, y)
