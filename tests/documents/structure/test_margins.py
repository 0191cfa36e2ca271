"""Remarks, boxes and broken rows: each layout proves a true step, and refutes its false twin."""

import pytest

TRUE, FALSE = "x^2 + 2x + 1", "x^2 - 2x + 1"


def aligned(rows):
    return rf"$$\begin{{aligned}} {rows} \end{{aligned}}$$"


@pytest.mark.parametrize(
    "page",
    [
        aligned(r"y &= (x+1)^2 = \\ &= @"),
        aligned(r"y &= (x+1)^2 == @"),
        aligned(r"y &= (x+1)^2 \\ &= @ - x - \\ &- x + 2x"),
        aligned(r"y &= (x+1)^2 \\ &= @ + (2x - \\ &- x) - x"),
        aligned(r"y &= (x+1)^2 \\ &\vdots \\ &= @ \quad \blacksquare"),
        aligned(r"y &= (x+1)^2 & (\text{definition of } y) \\ &= @ & (\text{expanding})"),
        aligned(r"y &= (x+1)^2 \quad \text{definition} \\ &= @ \quad [\text{by hand}]"),
        aligned(r"y &= (x+1)^2 & (1) \\ &= @ \quad \cdots (2)"),
        aligned(r"y &= (x+1)^2 \\ &= @ \quad \leftarrow \text{the binomial formula}"),
        aligned(r"y &= (x+1)^2 \\ &= @ \\ \text{i.e.}"),
        aligned(r"y &= (x+1)^2 \ \ \ \text{definition} \\ &= @ ~~~~ (3)"),
        aligned(r"y &= (x+1)^2 \hspace{1cm} (\text{given}) \\ &= @ \quad \textcolor{blue}{\text{by hand}}"),
        aligned(r"y &= (z+1)^2 \\ &= @ && \text{since } z = x"),
        aligned(r"y &= (z+1)^2 \\ &= @ \quad (\because z = x)"),
        aligned(r"y &= (z+1)^2 \intertext{(use $z = x$)} &= @"),
        "$$ y = (x+1)^2 = $$\n\n$$ = @ $$",
        "$$ y = (x+1)^2 = $$\n\n$$ @ $$",
        r"$$ {\color{red} y = (x+1)^2 = @} $$",
        aligned(r"y &= (x+1)^2 & \textcircled{1} \\ &= @ (\#eq:square)"),
        aligned(r"y &= (x+1)^2 & f \text{ is convex} \\ (2) \quad &= @ && \rightarrow \text{expand}"),
        aligned(r"y &= (x+1)^2 \\ & \downarrow \text{expand} \\ &= \underline{\underline{@}}"),
        aligned(r"y &= \Big{(} x+1 \Big{)}^2 \\ \noalign{\smallskip} &= \boxed{{@.}}"),
        aligned(r"y_\perp &= \\{x+1\\}^2 \\\\ &= @"),
        aligned(r"y &= (z+1)^2 \\ &\overset{z = x}{=} @"),
        aligned(r"y &= (z+1)^2 \\ &= @ \tag{since $z = x$}"),
        aligned(r"y &= (z+1)^2 \\ &= @ \quad (\text{let } z = x)"),
        r"$$ \small{\begin{matrix} \begin{array}{ll} y &= (x+1)^2 \\ &= @ \end{array} \end{matrix}} $$",
        r"$$ \left. \begin{array}{rcl} y &=& (x+1)^2 \\ &=& @ \end{array} \right\} \quad (1) $$",
        r"$$ \Rightarrow \begin{cases} y = (x+1)^2 \\ = @ \end{cases} $$",
        r"$$ \eqalign{y &= (x+1)^2 \cr &= @} $$",
        "Now $y = (x+1)^2$.\n\n$$ = @ $$",
        r"$$ \shaded{\begin{aligned} y &= (x+1)^2 \\ &= @ \end{aligned}} $$",
    ],
)
def test_a_layout_changes_nothing(check, page):
    assert check(page.replace("@", TRUE)).verdicts == "given proved"
    assert check(page.replace("@", FALSE)).verdicts == "given refuted"


def test_a_repeated_relation_stands_on_its_later_line(check):
    assert [step.line for step in check(aligned("y &= (x+1)^2 = \\\\\n&= " + TRUE))] == [1, 2]


def test_an_inline_formula_goes_on_from_its_neighbour_and_not_from_a_display(check):
    page = "$$ z = 2x $$\n\nAnd $y = (x+1)^2$ $= @$."
    assert check(page.replace("@", TRUE)).verdicts == "given proved"
    assert "proved" not in check(page.replace("@", "x + x")).verdicts


@pytest.mark.parametrize(
    "rows",
    [
        r"2x + 1 &= 5 \quad | -1 \\ 2x &= 4 \quad | :2 \\ x &= @",
        r"2x + 1 &= 5 \\ \rightarrow 2x &= 4 \quad\to\quad x = @",
    ],
)
def test_an_equation_is_solved_row_by_row(check, rows):
    assert check(aligned(rows.replace("@", "2"))).verdicts == "given proved proved"
    assert check(aligned(rows.replace("@", "3"))).verdicts == "given proved refuted"


def test_a_reason_is_a_premise_unless_it_is_an_identity(check):
    assert (
        check(aligned(r"y &= 2\sum_i p_i \\ &= 2 && \text{since } \sum_i p_i = 1")).verdicts == "given proved"
    )
    wrong = r"y &= 2(a+b)^2 \\ &= 2a^2 + 2b^2 && \text{since } (a+b)^2 = a^2 + b^2"
    assert "proved" not in check(aligned(wrong)).verdicts


def test_words_between_rows_that_give_no_reason_give_no_fact(check):
    assert "proved" not in check(aligned(rf"y &= (z+1)^2 \intertext{{never $z = x$}} &= {TRUE}")).verdicts


def test_a_reason_takes_no_id_from_a_labelled_row(check):
    rows = r"y &= (z+1)^2 \quad (\text{since } z = x) \\ w &= 2x \label{sum}"
    assert [step.id for step in check(aligned(rows))] == ["sum", "sum#2"]


def test_a_margin_cites(check):
    page = "Let\n$$ z = x \\label{same} $$\nNow let $z = 2x$.\n" + aligned(rf"y &= (z+1)^2 \\ &= {TRUE} && @")
    assert check(page.replace("@", r"\text{by } \eqref{same}")).verdicts == "given given proved"
    assert check(page.replace("@", r"\text{by hand}"))[-1].verdict != "proved"


@pytest.mark.parametrize("side", [r"2 \quad (x + 1)", r"(x + 1) \\ & \quad (2)"])
def test_a_side_that_is_cut_short_is_not_refuted(check, side):
    assert "refuted" not in check(aligned(rf"y &= 2x + 2 \\ &= {side}")).verdicts


def test_a_question_mark_asks(check):
    assert "refuted" not in check(r"$$ (a+b)^2 \overset{?}{=} a^2 + b^2 $$").verdicts
    assert check("$$ (a+b)^2 = a^2 + b^2 $$").verdicts == "refuted"


def test_decimal_commas(check):
    assert check("$$ y = 0,5 + 0,25 = 0,75 = 0,85 $$").verdicts == "given proved refuted"
    assert "refuted" not in check(r"$$ i = 0,1 \quad f(0,5) + 1 = 2 $$").verdicts


def test_exercises_that_end_in_a_blank_are_no_chain(check):
    assert check("$$ 2 + 3 = $$\n\n$$ 4 + 5 = $$").verdicts == "open open"


def test_two_signs_side_by_side_are_not_one(check):
    assert "proved" not in check("$$ 2 + 1 >> 1 + 1 $$").verdicts
    assert check("$$ 2 + 1 > 1 + 1 $$").verdicts == "proved"


def test_chains_side_by_side_keep_their_columns(check):
    rows = r"y &= (x+1)^2 & z &= 2(x+1) \\ &= x^2 + 2x + 1 & &= 2x + @"
    assert check(aligned(rows.replace("@", "2"))).verdicts == "given proved given proved"
    assert check(aligned(rows.replace("@", "1"))).verdicts == "given proved given refuted"


def test_a_matrix_of_relations_beside_a_sign_is_no_layout(check):
    assert len(check(r"$$ y = \begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases} $$")) == 1


def test_commas_mark_thousands_on_a_page_with_decimal_points(check):
    assert check("$$ y = 1.5 \\cdot 400,312 = 600,468 = 600,478 $$").verdicts == "given proved refuted"
    assert "refuted" not in check("$$ y = 1 + 1/8 = 1,125 $$").verdicts
    assert "proved" not in check("$$ y = f(100,200) = 1.0 f(100200) $$").verdicts


def test_words_before_a_bracket_name_a_function(check):
    rows = r"y &= 2 \text{ total cost}(x) + \text{total cost}(x) \\ &= @ \text{ total cost}(x)"
    assert check(aligned(rows.replace("@", "3"))).verdicts == "given proved"
    assert "proved" not in check(aligned(rows.replace("@", "2"))).verdicts


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r".25 + .5 = .75", r".25 + .5 = 25.5"),
        (
            r"\text{Losses + Fixed costs} - \text{Losses} = \text{Fixed costs}",
            r"\text{Losses + 1} = \text{Losses}",
        ),
        (r"2 \cdot 3 \pi = 6 \pi !", r"2 \cdot 3 = 6 !"),
    ],
)
def test_what_only_looks_like_punctuation_or_words(check, true, false):
    assert check(f"$$ {true} $$").verdicts == "proved"
    assert "proved" not in check(f"$$ {false} $$").verdicts


@pytest.mark.parametrize(
    "rows",
    [
        r"y &= x + \underbrace{\sum_{i=1}^n i}_{=n^2} \\ &= x + n^2",
        r"y &= x + \sum_{i=1}^n i \\ &= x + n^2 && \text{since } \sum_{i=1}^n i = n^2",
    ],
)
def test_a_false_closed_form_is_no_reason(check, rows):
    assert "proved" not in check(rf"$$\begin{{aligned}} {rows} \end{{aligned}}$$").verdicts
