"""A letter with its scripts: a constant, a variable, an entry or a call."""

import pytest

from derivations.read.claims import read_claim
from derivations.terms.build import MINUS_ONE, ONE, PI, TWO, fn
from derivations.terms.nodes import Call, Entry, Identity, Mul, Pow, Sym
from derivations.terms.traverse import subterms

from ..formulas import VECTORS, term

x, i, j, n = map(Sym, "xijn")


@pytest.mark.parametrize(
    ("text", "assume", "is_call"),
    [
        ("x(x-1)", [], False),
        ("a(b+c) - ab", [], False),
        (r"n(\bar{y})^2 + n", [], False),
        ("A(x+y)", VECTORS, False),
        ("f(x)", [], True),
        ("f(x+1)", [], True),
        ("w(x+y) - w(x)", [], True),
        ("a(b+c)", ["a(t) := t^2"], True),
    ],
)
def test_call_or_product(text, assume, is_call):
    assert any(isinstance(part, Call) for part in subterms(term(text, *assume))) == is_call


def test_constants_yield_to_declarations():
    assert term(r"\pi") is PI
    assert term(r"\pi", r"0 < \pi < 1") is Sym(r"\pi")
    assert term("e^x") is fn("exp", x)
    assert term("e^x", "e := 2") is Pow(Sym("e"), x)
    assert term(r"\delta_{ij}") is fn("delta", i, j)
    assert term(r"\delta_{ij}", r"\delta_j := 1") is fn("delta", i, j)
    assert term(r"\delta_{ij}", r"\delta_{ij} := i - j") is Sym(r"\delta", (i, j))
    assert term("A + I", *VECTORS).args[1] is Identity(n)
    assert term("I", "I > 0") is Sym("I")
    assert term(r"\sum_{i=1}^I x_i").domain.high is Sym("I")


def test_a_claim_declares_nothing():
    assert read_claim(r"\pi > 3").statement.left is PI
    assert read_claim("I = A A^{-1}", VECTORS).statement.left is Identity(n)


def test_a_subscript_on_a_declared_array_picks_an_entry():
    assert term("x_i", *VECTORS) is Entry(Sym("x", (), (n, ONE)), i, ONE)
    assert term("A_{12}", *VECTORS) is Entry(Sym("A", (), (n, n)), ONE, TWO)
    assert term("x_i") is Sym("x", (i,))


def test_a_capital_subscript_is_a_label():
    assert term(r"\mu_X").indices == ()


def test_a_raised_t_is_an_exponent_only_where_t_is_a_number():
    assert Pow(Sym("g"), Sym("T")) in subterms(term(r"g^T + \sum_{t=1}^T g^t"))
    assert term(r"\sum_{t=1}^T x_t^T x_t", r"x_t \in \mathbb{R}^d").body.args[0].name == "transpose"


def test_two_definitions_make_their_subscripts_labels():
    assert term("v_a", "v_a := 1", "v_b := 2").indices == ()
    assert term("v_a", "v_a := 1").indices == (Sym("a"),)


def test_a_negative_subscript_is_an_index():
    assert term(r"h_{-k} + h_k").args[0].indices == (Mul((MINUS_ONE, Sym("k"))),)
