"""What a calculation promises: verified lines, honest leaps, marks and folds, from every front end."""

import base64
import json
import multiprocessing
import pickle
import subprocess
import sys
import time
import zlib

import pytest

from derivations import verify
from derivations.catalog import boltzmann
from derivations.cli import main
from derivations.documents.check import check_page
from derivations.documents.step import CheckedStep
from derivations.explain.calculation import IMPLIES, calculate, move
from derivations.runner.discovery import read_paths
from derivations.terms.build import ONE
from derivations.terms.packing import unpacked

ENERGY = (
    r"-\frac12 \sum_{k=1}^n \sum_{j=1}^n s_{kj} x_k x_j"
    r" = -\frac12 \sum_{k \ne i} \sum_{j \ne i} s_{kj} x_k x_j - \sum_{j \ne i} s_{ij} x_i x_j"
)
SYMMETRY, DIAGONAL = "s_{ij} = s_{ji}", "s_{ii} = 0"
PAGE = r"""Let
\begin{equation} u := x + 1 \label{eq:u} \end{equation}
Then
\[ u^2 - 1 = x^2 + 2 x \]
"""


def steps_of(text, folder):
    (page := folder / "notes.tex").write_text(text)
    return check_page(*read_paths([page]))


def test_the_boltzmann_step_reads_like_a_lecture():
    lines = verify(ENERGY, [SYMMETRY, DIAGONAL]).calculation.lines
    assert [(line.reason, line.cites) for line in lines[1:]] == [
        ("split off $k = i$", ()),
        ("split off $j = i$", ()),
        ("$s_{ii}$ is zero", (DIAGONAL,)),
        ("split the sum", ()),
        ("multiply out", ()),
        ("rename $k$ to $j$", ()),
        ("symmetry", (SYMMETRY,)),
        ("collect like terms", ()),
    ]
    assert [lines[7].latex[start:end] for start, end in lines[7].changed] == ["s_{ij}"]
    assert [line.reason for line in lines[3].finer] == ["$s_{ii}$ is zero", "simplify"]


def test_only_a_proof_has_a_calculation():
    assert verify(ENERGY, [SYMMETRY]).calculation is None


def test_the_ends_are_the_authors_and_the_change_is_marked():
    first, last = verify(r"z + b (y + x) = z + b y + b x").calculation.lines
    assert (first.relation, first.latex) == ("", r"z + b \, (y + x)")
    assert last.marked("[", "]") == "z + [b y + b x]"


def test_a_move_that_the_kernel_refuses_makes_no_line(monkeypatch):
    def wishful(term, _):
        yield ONE

    claim = r"\cos(x + 2 \pi) = \cos x"
    assert verify(claim).calculation
    monkeypatch.setitem(move._MOVES, "cos", [move.Move(wishful, "wishful", "wishful", 0.1, False)])
    assert [line.is_leap for line in verify(claim).calculation.unfolded()] == [False, True]


def test_no_line_is_undefined_where_the_step_is_defined():
    lines = list(verify(r"\log(x^2 y) - \log(y) = \log(x^2)").calculation.unfolded())
    assert not any(r"\log(x)" in line.latex and not line.conditions for line in lines)


def test_a_long_calculation_is_folded():
    claim = r"\frac{d^2}{dx^2} (x^2 e^{x^2} + \sin x) = (4 x^4 + 10 x^2 + 2) e^{x^2} - \sin x"
    calculation = verify(claim).calculation
    assert len(calculation.lines) <= 12 < len(list(calculation.unfolded()))
    assert all(line.finer[-1].latex == line.latex for line in calculation.lines if line.finer)


@pytest.mark.parametrize(
    ("claim", "premises", "reason"),
    [
        (r"\int_{-\infty}^\infty e^{-x^2} \, dx = \sqrt{\pi}", [], "Gaussian integral"),
        (r"(\sum_{i=1}^n a_i b_i)^2 \le \sum_{i=1}^n a_i^2 \sum_{j=1}^n b_j^2", [], "Cauchy-Schwarz"),
        (r"a^2 + b^2 \ge 2 a b", [], "$(a - b)^2$ is not negative"),
        (r"x + \frac{1}{x} \ge 2", ["x > 0"], "no square is negative"),
        (r"c - x^2 \le c", [], "$x^2$ is not negative"),
    ],
)
def test_a_leap_names_the_fact_that_it_uses(claim, premises, reason):
    [leap] = [line for line in verify(claim, premises).calculation.lines if line.is_leap]
    assert reason in leap.reason


def test_an_equation_is_rearranged_on_both_sides():
    lines = verify(r"x = \frac{c - b}{a}", ["a x + b = c"]).calculation.lines
    assert [(line.relation, line.grounds) for line in lines] == [
        ("", "by $a x + b = c$"),
        (IMPLIES, "subtract $b$ from both sides"),
        (IMPLIES, "divide both sides by $a$"),
    ]


def test_each_link_of_a_chain_goes_on_from_the_last():
    lines = verify(r"(x + 1)^2 = x^2 + 2 x + 1 \ge 2 x + 1").calculation.lines
    assert [line.relation for line in lines] == ["", "=", r"\ge"]


def test_a_proportion_drops_its_constants(tmp_path):
    [step] = steps_of(r"As a function of $x$, \[ c e^{x + b} \propto e^x \]", tmp_path)
    *_, last = step.calculation().lines
    assert (last.relation, last.latex, last.reason) == (r"\propto", "e^x", "factors without $x$ are constant")


def test_a_step_keeps_its_calculation_through_a_worker_and_the_cache(tmp_path):
    *_, step = steps_of(PAGE, tmp_path)
    cached = CheckedStep.from_data(json.loads(json.dumps(step.to_data())))
    assert cached.calculation() == pickle.loads(pickle.dumps(step)).calculation() == step.calculation()
    assert step.calculation().lines[1].cites == ("eq:u",)
    assert len(step.decision.basis) < 1000


def test_the_lines_of_a_script_are_calculated_with_their_labels():
    lines = {line.label: line for line in boltzmann.energy.checks}
    assert any(line.cites == ("16",) for line in lines["18a"].result.calculation.lines)
    assert not any(line.is_leap for line in lines["on"].result.calculation.lines)


def test_a_rounded_value_is_evaluated(tmp_path):
    [step] = steps_of(r"Then \[ e^{-1} \approx 0.37 \]", tmp_path)
    *_, last = step.calculation().lines
    assert (last.relation, last.latex) == (r"\approx", "0.37")


def test_a_packed_claim_can_call_nothing():
    text = base64.b64encode(zlib.compress(pickle.dumps(print))).decode()
    with pytest.raises(pickle.UnpicklingError):
        unpacked(text)


def test_json_has_calculations_only_on_request(tmp_path, capsys):
    (page := tmp_path / "notes.tex").write_text(PAGE)

    def steps(*options):
        main(["check", str(page), "--format", "json", "--no-cache", *options])
        return json.loads(capsys.readouterr().out)["steps"]

    given, proved = (step["calculation"] for step in steps("--calculations"))
    assert given is None
    assert proved["lines"][-1]["latex"] == "x^2 + 2 x"
    assert proved["align"].startswith("% assume: u = x + 1\n\\begin{align*}")
    assert "calculation" not in steps()[-1]
    assert main(["check", str(page), "--calculations"]) == 2


def test_prove_prints_the_block_alone(capsys):
    assert main(["prove", "2 (x + 1) = 2 x + 2", "--align"]) == 0
    assert capsys.readouterr().out.splitlines()[1] == r"2 (x + 1) &= 2 x + 2 && \text{multiply out}"


def test_a_notebook_marks_the_change():
    assert "<mark>b y + b x</mark>" in verify("z + b (y + x) = z + b y + b x")._repr_html_()


def test_the_moves_are_not_loaded_until_they_are_asked_for():
    code = "import sys, derivations as d; str(d.verify('x + x = 2 x')); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "calculation.moves" not in loaded


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="a worker must inherit the patch")
def test_a_stuck_calculation_costs_only_itself(tmp_path, capsys, monkeypatch):
    (page := tmp_path / "notes.tex").write_text(r"\[ x + x = 2 x \] and \[ y y = y^2 \]")

    def stuck_on_x(decision):
        time.sleep(600 * ("x" in decision.proof.goal))
        return calculate(decision)

    monkeypatch.setattr("derivations.runner.calculations.calculate", stuck_on_x)
    main(["check", str(page), "--format", "json", "--no-cache", "--calculations", "--timeout", "5"])
    steps = json.loads(capsys.readouterr().out)["steps"]
    assert [(step["verdict"], bool(step["calculation"])) for step in steps] == [
        ("proved", False),
        ("proved", True),
    ]


def test_an_induction_has_a_base_and_a_step():
    lines = verify(r"\sum_{k=1}^n k \, k! = (n + 1)! - 1").calculation.lines
    assert [line.reason for line in lines if not line.relation] == [
        "induction, starting at $n = 1$",
        "from $n$ to $n + 1$",
    ]
    assert "the induction hypothesis" in [line.reason for line in lines]
    assert not any(line.is_leap for line in lines)


def test_the_authors_signs_are_kept_with_their_marks(tmp_path):
    [step] = steps_of(r"\[ \ln 2 + \frac{d}{dx} \ln(x^2 + 1) = \ln 2 + \frac{2 x}{x^2 + 1} \]", tmp_path)
    first, second, *_ = step.calculation().lines
    assert first.latex == r"\ln(2) + \frac{\mathrm{d}}{\mathrm{d} x} \ln(x^2 + 1)"
    assert second.marked("[", "]") == r"\ln(2) + [" + second.latex.removeprefix(r"\ln(2) + ") + "]"
    assert r"\ln" not in verify(r"\log(2 x) = \ln 2 + \ln x").calculation.align()


def test_scalar_factors_stay_in_the_authors_order():
    lines = verify(r"z b (y + x) a = z b y a + z b x a").calculation.lines
    assert [line.latex for line in lines] == [r"z b \, (y + x) a", "z b y a + z b x a"]


def test_of_two_equal_terms_the_new_one_is_marked():
    *_, last = verify("m + b + c = c + b + c", ["m := c"]).calculation.lines
    assert last.marked("[", "]") == "[c] + b + c"


def test_the_boltzmann_step_on_a_page_cites_its_equations(tmp_path):
    left, right = ENERGY.split(" = ")
    rows = {"15": SYMMETRY, "16": DIAGONAL, "17": f"E(x) = {left}", "19": f"E(x) = {right}"}
    page = "\n\n".join(rf"Then \[ {row} \tag{{{tag}}} \]" for tag, row in rows.items())
    lines = steps_of(page.replace("Then", "Assume", 2), tmp_path)[-1].calculation().lines
    assert [(line.reason, line.cites) for line in lines[2:] if line.cites] == [
        ("$s_{ii}$ is zero", ("16",)),
        ("symmetry", ("15",)),
    ]
    assert {"split off $k = i$", "split off $j = i$", "collect like terms"} <= {line.reason for line in lines}


def test_a_difference_quotient_is_expanded_by_taylor():
    calculation = verify(r"\frac{f(x + h) - f(x - h)}{2 h} = f'(x) + O(h^2)", [r"h \to 0"]).calculation
    _, expanded, last = calculation.lines
    assert r"f(x) - h f'(x) + \frac{1}{2} h^2 f''(x) + O(h^3)" in expanded.latex
    assert last.reason == "multiply out, and collect the powers of $h$"
    assert calculation.align().startswith(r"% assume: h \to 0")


def test_a_double_sign_is_printed_as_one():
    *_, last = verify(r"(x \pm y)^2 = x^2 \pm 2 x y + y^2").calculation.lines
    assert r"\pm 1" in last.latex
    assert "cases" not in last.latex
