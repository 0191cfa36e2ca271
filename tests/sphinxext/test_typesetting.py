import pytest
from docutils import nodes

from derivations.arrays.comparison import Comparison
from derivations.explain.calculation import Calculation, Line
from derivations.sphinxext.calculation import on_screen
from derivations.sphinxext.citing import unlinked
from derivations.sphinxext.runs import MOST_ENTRIES, render_run
from derivations.sphinxext.typesetting import cells, in_one_piece, pieces, value_as_latex

LONG = r"\alpha \beta \gamma \delta \epsilon"


def texts(node, kind):
    return [each.astext() for each in node.findall(kind)]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("x &= 1 & y &= 2", ["x", "= 1", "y", "= 2"]),
        ("x &=& 1", ["x", "= 1"]),
        ("&& + 1", ["", " + 1"]),
        (r"&= 1 && \text{why}", ["", "= 1", "", r"\text{why}"]),
        (r"\begin{cases} 1 & a \end{cases} \& b", [r"\begin{cases} 1 & a \end{cases} \& b"]),
    ],
)
def test_the_cells_of_a_row(row, expected):
    assert cells(row) == expected


def test_columns_stay_apart_in_a_formula_that_stands_alone():
    assert in_one_piece("x &= 1 & y &= 2") == r"x = 1 \qquad y = 2"


def test_a_long_formula_breaks_only_between_its_outermost_terms():
    assert pieces(f"{LONG} + ({LONG} - 1) = -{LONG}") == [f"{LONG} ", f"+ ({LONG} - 1) ", f"= -{LONG}"]
    assert pieces("a + b") == ["a + b"]


def test_a_mark_that_spans_a_break_is_closed_in_each_piece():
    latex = f"a + {LONG} + b + c"
    line = Line("=", latex, changed=((4, len(latex) - 4),))
    first, second = texts(on_screen(Calculation((line,)), unlinked), nodes.math)
    assert first.endswith(rf"a + {{\color{{blue}}{LONG} }}") and second.endswith(r"{\color{blue}{}+ b} + c")


@pytest.mark.parametrize(
    ("name", "formulas"),
    [("eq:a", []), ("line 3", []), (r"A^\top = A", [r"A^\top = A"]), ("$m$ is the mean", ["m"])],
)
def test_a_premise_without_a_place_is_typeset_if_it_is_latex(name, formulas):
    assert texts(unlinked(name), nodes.math) == formulas


def test_the_values_of_a_counterexample():
    assert r"1 & -1/2 \\ 0 & 2.5" in value_as_latex("((1, -1/2), (0, 2.5))")
    assert value_as_latex("(1, 2)") == "(1, 2)" and value_as_latex("t ↦ t^2") is None


def run_of(got, expected, message=""):
    call = "f(x=np.array([[0.123456789012, 2.0], [3.0, 4.0]]), n=2)"
    shown = nodes.container(
        "", *render_run(Comparison(call=call, got=got, expected=expected, message=message))
    )
    return [texts(row, nodes.entry) for row in shown.findall(nodes.row)], texts(shown, nodes.literal_block)


def test_a_run_is_rounded_and_its_two_results_stand_side_by_side():
    rows, (inputs, call) = run_of("[12.3456789012345, -0.5]", "[12.3456789012346, -0.5]")
    assert rows[1:] == [["[0]", "12.3457", "12.3457", "9.9e-14"], ["[1]", "-0.5000", "-0.5000", "0"]]
    assert inputs == "x = [[0.123 2.   ]\n     [3.    4.   ]]\nn = 2" and "0.123456789012" in call
    assert run_of("3.0", "3.0")[0] == [["code", "formula", "difference"], ["3", "3", "0"]]


@pytest.mark.parametrize("wrong", ["7.0", "nan"])
def test_a_failed_run_shows_the_entry_that_is_wrong(wrong):
    rows, _ = run_of(f"[{'1.0, ' * 40}{wrong}]", str([1.0] * 41), "differs")
    assert len(rows) == MOST_ENTRIES + 1 and rows[-1][0] == "[40]"


@pytest.mark.parametrize("got", ["ValueError: no]", "[1.0, 2.0]"])
def test_results_that_cannot_be_paired_are_shown_as_they_are(got):
    rows, listings = run_of(got, "1.0", "differs")
    assert not rows and got in listings[1]
