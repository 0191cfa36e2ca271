import subprocess
import sys

import pytest
import sympy as sp

from derivations import Derivation, DerivationsError
from derivations.scripts.derivation import load

x, (a, b, k, n) = sp.IndexedBase("x"), sp.symbols("a b k n")


def chain(side="a^2 + b^2"):
    derivation = Derivation("A chain")
    derivation.start(side)
    return derivation


@pytest.mark.parametrize(
    ("method", "true", "false"),
    [
        ("equals", "(a + b)^2 - 2ab", "(a + b)^2"),
        ("at_least", "2ab", "3ab"),
        ("at_most", "a^2 + 2b^2", "a^2"),
        ("less_than", "a^2 + b^2 + 1", "a^2 + 2b^2"),
        ("greater_than", "-1", "0"),
    ],
)
def test_each_relation(method, true, false):
    assert getattr(chain(), method)(true).passed
    assert str(getattr(chain(), method)(false).result.verdict) == "refuted"


def test_sides_may_mix_sympy_and_latex():
    derivation = chain(sp.Sum(x[k], (k, 0, n)))
    assert derivation.equals(r"x_0 + \sum_{j=1}^n x_j").passed
    assert derivation.equals(x[n] + sp.Sum(x[k], (k, 0, n - 1))).passed
    assert not derivation.equals(r"\sum_{j=1}^n x_j").passed


def test_a_matrix_stays_one_in_a_latex_side():
    A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
    assert chain(A * (A + B)).equals("A^2 + AB").passed
    assert not chain(A * B).equals("BA").passed


def test_a_premise_holds_only_after_it_is_stated_and_is_named_by_its_label():
    derivation = Derivation("Order")
    early = derivation.claim("|a| = a")
    derivation.assume("a > 0", label="1")
    derivation.assume(b < 0, label="2")
    local = derivation.claim("|c| = c", assume="c > 0")
    late = derivation.claim("|a| + |b| = a - b")
    assert [line.passed for line in (early, local, late, derivation.claim("|c| = c"))] == [0, 1, 1, 0]
    assert (local.result.uses, sorted(late.result.uses)) == (("c > 0",), ["1", "2"])


def test_an_erratum_must_be_refuted_and_does_not_advance_the_chain():
    derivation = chain()
    assert derivation.equals("(a + b)^2", erratum=True).passed
    assert derivation.equals("b^2 + a^2").passed
    assert "an erratum must be refuted" in derivation.equals("a^2 + b^2", erratum=True).failure


def test_a_test_only_step_may_go_unproved_but_not_be_false():
    hard = r"\sum_{k=1}^n \lfloor n / k \rfloor \ge \lfloor n \log n \rfloor"
    derivation = Derivation("Divisors")
    assert "a step must be proved" in derivation.claim(hard).failure
    assert derivation.claim(hard, test_only=True).passed
    assert not derivation.claim("a = 2a", test_only=True).passed


def test_a_proved_step_fails_with_a_wrong_twin():
    assert chain().equals("b^2 + a^2", code=lambda a, b: a * a + b * b).passed
    assert "differs from the formula" in chain().equals("b^2 + a^2", code=lambda a, b: a * a - b * b).failure
    assert "cannot tell what" in chain().equals("b^2 + a^2", code=lambda u, v: u).failure


def test_check_names_the_place_of_every_failure():
    derivation = chain()
    wrong, malformed = derivation.equals("a^2"), derivation.equals(r"\frac{a}{")
    with pytest.raises(AssertionError) as raised:
        derivation.check()
    assert f"{__file__}:{wrong.lineno}: step-1" in str(raised.value)
    assert "step-2" in str(raised.value)
    assert str(malformed.result.verdict) == "open"


def test_ids_are_unique():
    derivation = chain()
    for label in ("17", None, "17"):
        derivation.equals("a^2 + b^2", label=label)
    assert [line.id for line in derivation.lines] == ["start-1", "17", "step-2", "17-2"]


def test_misuse_is_reported_at_once():
    with pytest.raises(ValueError, match=r"call start\(\) first"):
        Derivation("Empty").equals("a")
    with pytest.raises(ValueError, match="both an erratum and test-only"):
        chain().equals("a", erratum=True, test_only=True)
    with pytest.raises(TypeError, match="lable"):
        chain().equals("a", lable="1")


def test_a_script_is_loaded_or_refused(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from derivations import Derivation\nfirst = again = Derivation('One')")
    assert list(load(script)) == ["first"]
    for text, message in (("a = 1", "has no Derivation"), ("\n1 / 0", "script.py:2: .*ZeroDivisionError")):
        script.write_text(text)
        with pytest.raises(DerivationsError, match=message):
            load(script)


def test_a_latex_script_needs_neither_sympy_nor_numpy():
    code = (
        "import sys; from derivations import Derivation\n"
        "print(Derivation('').claim('a + a = 2a').passed, {'sympy', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True set()\n"
