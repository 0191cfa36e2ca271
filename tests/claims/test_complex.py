"""Complex numbers by the other ways in: SymPy, arrays and repairs."""

import numpy as np
import pytest
import sympy as sp

from derivations import assert_implements, verify
from derivations.errors import UnsupportedError
from derivations.proving import prove
from derivations.read.claims import read_claim
from derivations.runner.run import check_paths

z, w = sp.symbols("z w", complex=True)
t = sp.Symbol("t", real=True)
A, B = sp.MatrixSymbol("A", 3, 3), sp.MatrixSymbol("B", 3, 3)


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (sp.exp(sp.I * t), sp.cos(t) + sp.I * sp.sin(t), sp.cos(t) - sp.I * sp.sin(t)),
        (sp.Abs(z) ** 2, z * sp.conjugate(z), z**2),
        (sp.re(z), (z + sp.conjugate(z)) / 2, z),
        (
            sp.Abs(z + w) ** 2 + sp.Abs(z - w) ** 2,
            2 * sp.Abs(z) ** 2 + 2 * sp.Abs(w) ** 2,
            2 * z**2 + 2 * w**2,
        ),
        (sp.Adjoint(A * B), sp.Adjoint(B) * sp.Adjoint(A), B.T * A.T),
    ],
)
def test_sympy(left, right, wrong):
    assert verify(sp.Eq(left, right, evaluate=False))
    assert verify(sp.Eq(left, wrong, evaluate=False)).verdict == "refuted"


def test_a_premise_in_latex_makes_a_symbol_complex():
    claim = sp.Eq(sp.Abs(sp.Symbol("u")) ** 2, sp.Symbol("u") ** 2, evaluate=False)
    assert verify(claim)
    assert verify(claim, assume=[r"u \in \mathbb{C}"]).verdict == "refuted"


def test_a_counterexample_shows_complex_values():
    result = verify("|z|^2 = z^2", assume=[r"z \in \mathbb{C}"])
    assert [name for name, _ in result.counterexample.values] == ["z"]
    assert "i" in result.counterexample.values[0][1]


def test_a_sign_slip_is_repaired():
    assert "help: it is proved" in str(verify(r"e^{-i t} = \cos t + i \sin t"))


def test_a_condition_is_shown_as_it_was_written():
    result = verify(r"\frac{1 - z^2}{1 - z} = 1 + z", assume=[r"z \in \mathbb{C}"])
    assert result.outright
    assert "1 - z ≠ 0" in str(result)


@pytest.mark.parametrize("premises", [[], [r"i \in \mathbb{R}"]])
def test_an_i_that_counts_or_is_declared_is_no_unit(premises):
    assert not verify(r"x_i \, i^2 = -x_i", assume=premises)


@pytest.mark.parametrize(("formula", "premises"), [("e^{i t}", []), ("|z|", [r"z \in \mathbb{C}"])])
def test_a_function_is_not_held_against_complex_values(formula, premises):
    with pytest.raises(UnsupportedError, match="arrays are real"):
        assert_implements(lambda t: np.cos(t), formula, premises)


def test_a_function_is_held_against_a_real_part():
    assert_implements(lambda t: np.cos(t), r"\operatorname{Re}(e^{i t})")
    with pytest.raises(AssertionError):
        assert_implements(lambda t: np.sin(t), r"\operatorname{Re}(e^{i t})")


def verdicts(tmp_path, text):
    (page := tmp_path / "page.md").write_text(text, encoding="utf-8")
    (checked,) = check_paths([page], jobs=1, cache=False)
    return [str(step.decision.verdict) for step in checked.steps]


def test_a_row_that_ends_in_a_conjugate_is_finished(tmp_path):
    rows = r"\begin{align} (z + w)^* &= z^* + w^* \\ (z w)^* &= z^* w^* \end{align}"
    assert verdicts(tmp_path, rf"Let $z, w \in \mathbb{{C}}$. Then $$ {rows} $$") == ["proved", "proved"]


def test_another_branch_on_a_page_raises_no_alarm(tmp_path):
    found = verdicts(tmp_path, r"Hence $$ \ln(e^{i \pi / 2}) = i \pi / 2 + 2 \pi i $$")
    assert found == ["open"]
    chain = r"i^i = \exp(i \ln(e^{i \pi / 2})) = \exp(i (i \pi / 2 + 2 \pi i n))"
    assert verdicts(tmp_path, f"Hence $$ {chain} $$") == ["proved", "open"]


def test_a_letter_that_equals_a_complex_number_is_not_real(tmp_path):
    assert "proved" not in verdicts(tmp_path, "Let $u = a + ib$. Then\n\n$$ |u|^2 = u^2 $$")


def test_hermitian_in_words(tmp_path):
    claim = r"$$ (U A U^\dagger)^\dagger = U A U^\dagger $$"
    assert verdicts(tmp_path, f"Let $A$ be a Hermitian matrix. Then\n\n{claim}") == ["proved"]
    assert verdicts(tmp_path, f"Let $A$ be a unitary matrix. Then\n\n{claim}") != ["proved"]


@pytest.mark.parametrize(
    ("claim", "premise"),
    [
        (r"\sum_{k=0}^{\infty} z^k = \frac{1}{1 - z}", "|z| > 1"),
        (r"\int_0^\infty e^{-z t} \, dt = \frac{1}{z}", r"\operatorname{Re} z < 0"),
    ],
)
def test_what_diverges_has_no_closed_form(claim, premise):
    decision = prove(read_claim(claim, [r"z \in \mathbb{C}", premise]), work=3000)
    assert decision.reason in ("no proof was found", "the budget for a proof ran out")
