"""Each kind of premise, and the conventions that a claim leaves unsaid."""

import pytest

from derivations.errors import UnsupportedError
from derivations.read.claims import read_claim
from derivations.read.conventions.completion import complete
from derivations.terms.claim import Premise
from derivations.terms.nodes import Rel, Sym
from derivations.terms.printing import latex, plain

SUM = r"\sum_{i=1}^n x_i = 0"


def said(claim, *assume, implicit=False):
    premises = read_claim(claim, assume).premises
    return [plain(latex(premise.statement)) for premise in premises if premise.implicit == implicit]


@pytest.mark.parametrize(
    ("premise", "expected"),
    [
        ("x_i > 0", ["x_i > 0 for all i"]),
        ("x_0 = 1", ["x_0 = 1"]),
        ("x_n = 1", ["x_n = 1"]),
        ("p \\ne q", ["p ≠ q"]),
        ("0 < q < 1", ["0 < q", "q < 1"]),
        ("a, b > 0", ["a > 0", "b > 0"]),
        (r"q \in (0, 1]", ["0 < q", "q ≤ 1"]),
        (r"1 \le p, q \le n", ["1 ≤ p", "p ≤ n", "1 ≤ q", "q ≤ n"]),
        (r"k \in \mathbb{N}", ["k ∈ ℤ", "0 ≤ k"]),
        (r"k \in \{1, \dots, n\}", ["k ∈ ℤ", "1 ≤ k", "k ≤ n"]),
        (r"x_i \in \{-1, 1\}", ["x_i ∈ {-1, 1} for all i"]),
        (r"x_i = \pm 1", ["x_i ∈ {-1, 1} for all i"]),
        (r"x_i > 0, \quad i = 2, \ldots, n", ["x_i > 0 for all 2 ≤ i, i ≤ n"]),
        (r"a_{ij} = 0 \text{ for } i \ne j", ["a_ij = 0 for all i ≠ j"]),
        (r"x_i \ne x_j", ["x_i ≠ x_j for all i ≠ j"]),
        (r"t_i := \delta_{ik} x_i", ["t_i := δ_ik x_i"]),
        (r"f(-u) = f(u) \text{ for all } u", ["f(-u) = f(u) for all u"]),
        (r"A \text{ symmetric}", ["Aᵀ = A"]),
        (r"Q \text{ is orthogonal}", ["Qᵀ Q = I_m", "Q Qᵀ = I_m"]),
        (r"A \succ 0", ["A positive definite"]),
        (r"A \text{ symmetric positive semi-definite}", ["Aᵀ = A", "A positive semidefinite"]),
        (r"X, Y \text{ random}", ["X random", "Y random"]),
        (r"X \perp Y", ["X, Y independent"]),
        (r"X_i \perp X_j", ["X_i independent for all i"]),
        (r"X_i \perp X_j \text{ pairwise}", ["X_i pairwise independent for all i"]),
    ],
)
def test_premise(premise, expected):
    assert said(SUM, premise) == expected


@pytest.mark.parametrize(
    "premise", [r"f \text{ quasiconvex}", r"X_i \perp Y_i", r"a = b \pm 1", r"S \subset T"]
)
def test_a_premise_is_never_dropped(premise):
    with pytest.raises(UnsupportedError):
        read_claim(SUM, [premise])


def test_premises_keep_their_own_text_as_label():
    assert {premise.label for premise in read_claim("q < 2", ["0 < q < 1"]).premises} == {"0 < q < 1"}


def test_only_an_undeclared_upper_bound_is_positive():
    assert "n ≥ 1" in said(SUM, implicit=True)
    assert "n ≥ 1" not in said(SUM, r"n \in \mathbb{N}", implicit=True)
    assert said(r"\sum_{i=m}^{n-2} x_i = 0", implicit=True) == ["m ∈ ℤ", "n ∈ ℤ"]
    assert "n ≥ 1" in said(r"\sum_{i=0}^{n-1} x_i = 0", implicit=True)


def test_a_free_index_ranges_over_the_sums_of_its_array():
    claim = r"x_k = \sum_{i=0}^{n-1} x_i + \sum_{i=1}^n x_i"
    assert {"0 ≤ k", "k ≤ n"} <= set(said(claim, implicit=True))
    assert "0 ≤ k" not in said(claim, r"2 \le k \le m", implicit=True)
    assert "k ≤ n" not in said(r"y_k = \sum_{i=1}^n x_i", implicit=True)


def test_a_range_reaches_through_a_definition():
    assert "j ≤ n" in said("p_j < 1", r"p_i := \frac{z_i}{\sum_{k=1}^n z_k}", implicit=True)


def test_the_index_of_a_premise_is_not_the_index_of_the_claim():
    assert said("x_i > x_j", "x_i > 0", "i < j") == ["x_i > 0 for all i", "i < j"]


def test_an_equation_is_a_definition_where_its_variable_moves():
    assert said(r"\frac{d}{dx} u^2 = 4 x^3", "u = x^2") == ["u := x²"]
    assert said("u^2 = x^4", "u = x^2") == ["u = x²"]
    assert said(r"\mathrm{Var}(Y) = 0", r"X \text{ random}", "Y = 2X") == ["X random", "Y := 2 X"]


def test_a_value_of_a_function_is_no_definition():
    assert said("f(b) = 0", "f(a) = 0") == ["f(a) = 0"]


def test_undeclared_letters_inside_an_expectation_are_random():
    assert said("E[xy] = E[x] E[y]", implicit=True) == ["x random", "y random"]
    assert said("E[XY] = 0", r"X \text{ random}", implicit=True) == []


def test_a_lower_case_coefficient_is_constant_on_condition():
    assert read_claim("E[aX] = a E[X]").conditions == ("$a$ is constant",)
    assert "A random" in said("E[AX] = A E[X]", implicit=True)


def test_completing_twice_changes_nothing():
    claim = read_claim(r"x_k \le \sum_{i=1}^m \sum_{j=1}^{n_i} x_i", ["x_i > 0"])
    assert complete(claim.statement, claim.premises).premises == claim.premises


def test_a_premise_that_is_already_read_declares_its_letters():
    matrix = Sym("A", (), (Sym("k"), Sym("k")))
    assert read_claim("A^2 = A", [Premise(Rel("=", matrix, matrix), "given")]).statement.right is matrix


def test_defining_the_entries_defines_the_vector():
    assert said("y = x", r"x, y \in \mathbb{R}^n", "y_i := 2 x_i") == ["y := [2 x_i]_(1 ≤ i ≤ n)"]


def test_a_subscript_that_a_premise_counts_with_is_an_index():
    assert read_claim("x_N = 0", [r"N \in \{1, 2\}"]).statement.left.indices == (Sym("N"),)
    assert read_claim("x_N = 0").statement.left.indices == ()
    assert read_claim(r"a_y = \sum_{c=1}^n a_c").statement.left.indices == (Sym("y"),)


def test_the_other_forms_of_a_random_capital_are_random():
    assert "X̄ random" in said(r"\mathrm{Var}(\bar X) = 0", r"X_k \text{ random}", implicit=True)
    assert said(r"\mathrm{Var}(\hat\theta - \theta) = 0", r"\hat\theta \text{ random}", implicit=True) == []


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        (r"\int_0^1 f_x \, dx = f_x", ("$f_{x}$ does not depend on $x$",)),
        (r"\frac{d}{dx} x y^2 = y^2", ("$y$ does not depend on $x$",)),
        (r"\frac{\partial}{\partial x} x y^2 = y^2", ()),
        (r"\frac{d}{dx} x y = y + x \frac{dy}{dx}", ()),
    ],
)
def test_a_letter_that_may_hide_the_variable_is_constant_on_condition(claim, conditions):
    assert read_claim(claim).conditions == conditions
