"""The formulas of a page, read in each other's light."""

import pytest

from derivations.errors import ShapeError
from derivations.read.claims import parse_text
from derivations.read.pages import Scope
from derivations.terms.build import ONE
from derivations.terms.nodes import Add, At, Big, Call, Mul, Property, Sym
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, subterms


def page(*formulas):
    return Scope(map(parse_text, formulas))


def side(text, *context):
    return page(*context, text).sides(parse_text(text))


def shapes(reading):
    return {part.name: part.shape for part in subterms(reading.terms[0]) if isinstance(part, Sym)}


def test_what_is_not_understood_depends_on_all_inside_it():
    (atom,) = side(r"\mathrm{JS}[q(z) \| p(z \mid x, \theta)]").terms
    assert isinstance(atom, Call)
    assert free_symbols(atom) == {Sym("z"), Sym("x"), Sym(r"\theta")}


def test_atoms_agree_whatever_their_spacing_and_differ_by_their_content():
    first, second, third = (
        side(text).terms[0] for text in (r"P(A\cup B)", r"\Pr \left( A \cup B \right)", r"P(A \cap B)")
    )
    assert first is second
    assert first is not third


def test_a_function_depends_on_a_greek_subscript_but_not_on_a_capital():
    assert Sym(r"\theta") in free_symbols(side(r"q_\theta(z)").terms[0])
    assert free_symbols(side("f_X(x)").terms[0]) == {Sym("x")}


def test_one_letter_is_a_density_here_and_a_factor_there():
    assert isinstance(side("p(1-p)", "p(y|p)").terms[0], Mul)
    assert isinstance(side("p(y)", "p(1-p)").terms[0], Call)


def test_a_matrix_is_one_all_over_the_page():
    assert all(shapes(side("AB", "x^T A B x")).values())
    assert not any(shapes(side("AB", "x + A")).values())


def test_shapes_follow_from_use():
    found = shapes(side(r"y - X\beta", r"(y - X\beta)^T P (y - X\beta)"))
    assert found["y"] == (found["X"][0], ONE)
    assert found[r"\beta"] == (found["X"][1], ONE)


def test_a_formula_that_does_not_fit_spoils_no_other():
    context = (r"x \in \mathbb{R}^n", "x^2 + 1 > 0", "x^T x")
    assert shapes(side("x^T x", *context))["x"] == (Sym("n"), ONE)
    alone = side("x^2 + 1", *context)
    assert shapes(alone)["x"] is None
    assert alone.notes


def test_a_misfit_does_not_make_matrices_commute():
    reading = side("AB", r"A \in \mathbb{R}^{m \times n}", r"B \in \mathbb{R}^{k \times l}")
    assert all(shapes(reading).values())
    assert "m×n" in reading.mismatch


def test_a_tuple_is_held_against_its_declared_size():
    wrong, right = (parse_text(rf"(x_{low}, \ldots, x_n) \in R^{{1 \times n}}") for low in "01")
    assert Scope([right]).premises(right, "1") == []
    with pytest.raises(ShapeError):
        Scope([wrong]).premises(wrong, "1")


def test_a_sum_without_bounds_takes_them_from_the_page():
    assert side(r"\sum_j x_j", r"\sum_{i=1}^m x_i").terms[0].domain.high is Sym("m")
    assert side(r"\sum_i y_i", r"\sum_{i=1}^m x_i").terms[0].domain.high is Sym("m")


def test_a_factor_after_a_dot_is_outside_a_product_unless_it_has_the_index():
    assert isinstance(side(r"\prod_{i=1}^n x_i \cdot c").terms[0], Mul)
    assert isinstance(side(r"\prod_{i=1}^n x_i \cdot c^{\sum_{i=1}^n x_i}").terms[0], Mul)
    assert isinstance(side(r"\prod_{i=1}^n c \cdot x_i").terms[0], Big)


def test_an_expectation_whose_law_is_differentiated_is_an_atom():
    (gradient,) = side(r"\nabla_\theta \mathbb{E}_{\theta}[Z]").terms
    assert isinstance(gradient.body, Call)


def test_a_page_that_gives_one_law_may_have_other_random_variables():
    law, step = map(
        parse_text, (r"X \sim \mathrm{Exp}(\lambda)", r"\mathrm{E}(XY) = Y \mathrm{E}(X) + \mathrm{E}(Y)")
    )
    scope = Scope([law, step])
    claim = scope.claim(scope.statement(step).terms[0], scope.premises(law, "1"))
    assert Property("random", (Sym("Y"),)) in [premise.statement for premise in claim.premises]


def test_an_ambiguous_formula_can_be_read_the_other_way():
    tree = parse_text(r"\log \frac{1}{n} \sum_{i=1}^n x_i")
    usual = Scope([tree]).sides(tree)
    (choice,) = usual.choices
    other = Scope([tree]).sides(tree, picks={choice.topic: choice.rivals[0].name})
    assert usual.terms[0].name == "log"
    assert isinstance(other.terms[0], Mul)
    assert choice.taken.condition != other.choices[0].taken.condition


def test_a_page_may_write_its_gradients_as_rows():
    gradient = r"\frac{\partial}{\partial x} x^T x"
    assert shape_of(side(gradient, gradient + " = 2 x^T").terms[0])[0] is ONE
    assert shape_of(side(gradient, gradient + " = 2 x").terms[0])[1] is ONE


def test_a_raised_letter_is_an_index_where_the_page_differentiates_by_it():
    assert isinstance(side("y^k", r"\frac{\partial E}{\partial y^k}").terms[0], Sym)
    assert not isinstance(side("y^k").terms[0], Sym)


def test_a_bare_nabla_is_by_the_variable_that_the_page_uses_for_it():
    assert side(r"\nabla \log p_\theta(x)", r"\nabla_\theta J").terms[0].by is Sym(r"\theta")
    assert side(r"\nabla \log p(x)").terms[0].by is Sym("x")


@pytest.mark.parametrize("text", [r"\unknown(a + b)", r"\unknown{a}{b}", r"\Delta(a + b)"])
def test_what_may_not_be_arithmetic_is_one_atom(text):
    reading = side(text)
    assert isinstance(reading.terms[0], Call)
    assert {Sym("a"), Sym("b")} <= free_symbols(reading.terms[0])
    assert reading.notes


def test_d_is_a_differential_only_where_the_page_spaces_it_so():
    assert isinstance(side("d(uv)", r"u \, dv").terms[0], At)
    assert isinstance(side("d(uv)", "u d v").terms[0], Mul)


@pytest.mark.parametrize("text", [r"\sin 30", r"19.8 \, \mathrm{kg} + 200 \, \mathrm{g}"])
def test_numbers_in_everyday_notation_are_doubtful(text):
    assert side(text).notes


def test_words_may_be_the_first_term_of_a_sum():
    assert isinstance(side(r"\frac{\text{good ones} + a}{b}").terms[0].args[0], Add)


def test_capitals_that_multiply_between_bars_may_be_matrices():
    assert all(shapes(side("|AB + C|")).values())
    assert not any(shapes(side("|XY|")).values())


def test_a_bra_ket_keeps_the_order_of_its_operators():
    first, second = (side(rf"\langle u | {pair} | u \rangle").terms[0] for pair in ("AB", "BA"))
    assert [[operator.name for operator in term.args[1].args] for term in (first, second)] == [
        ["A", "B"],
        ["B", "A"],
    ]
    assert all(operator.shape for operator in first.args[1].args)


def test_the_norm_of_a_scalar_says_so():
    assert side(r"\|w\|", "w > 0").conditions == ("$w$ is a scalar",)


def test_a_straight_d_says_what_it_holds_constant():
    assert side(r"\frac{d}{dt}(r t)").conditions == ("$r$ does not depend on $t$",)
    assert not side(r"\frac{\partial}{\partial t}(r t)").conditions
    assert not side(r"\frac{d}{dt}(r t)", "r = t^2").conditions


def test_a_differentiated_letter_is_the_function_that_the_page_writes():
    context = (r"x(t) = \cos t", r"\frac{dy}{dt} + \dot x = 0")
    assert side("x", *context).terms == side("x(t)", *context).terms
    assert side("x", context[0]).terms == (Sym("x"),)


def test_a_derivative_at_a_named_point_is_not_that_of_a_constant():
    assert side(r"\frac{df(x_0)}{dx}").terms == side("f'(x_0)").terms
    assert side(r"\frac{\partial L(\hat\mu, s)}{\partial\mu}").terms[0].orders == (1, 0)
    assert not isinstance(side(r"\frac{\partial f(\mu_1)}{\partial\mu_2}").terms[0], Call)


def test_a_mean_inside_a_mean_is_no_product_of_matrices():
    assert side("E(X - EX)^2", r"A^\top B").terms == side(r"\mathbb{E}[(X - \mathbb{E}[X])^2]").terms
