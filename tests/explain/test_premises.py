"""The premises that a claim lacks, and those that its proof needs."""

import pytest

from derivations import verify
from derivations.evaluate import examine

SQUARE = r"A \in \mathbb{R}^{n \times n}"
PAIRS = r"\sum_{i=1}^n \sum_{j=1}^{i-1} w_{ij} = \frac{1}{2} \sum_{i=1}^n \sum_{j=1}^n w_{ij}"
SYMMETRY, DIAGONAL = "w_{ij} = w_{ji}", "w_{ii} = 0"


@pytest.mark.parametrize(
    ("claim", "assume", "missing"),
    [
        (PAIRS, [DIAGONAL], [SYMMETRY]),
        (PAIRS, [SYMMETRY], [DIAGONAL]),
        (PAIRS, [], [SYMMETRY, DIAGONAL]),
        (r"\nabla_x (x^\top A x) = 2 A x", [SQUARE, r"x \in \mathbb{R}^n"], [r"A^\top = A"]),
        (r"\sqrt{x^2} = x", [], [r"x \ge 0"]),
        (r"\sqrt{x^2} + \sqrt{y^2} = x + y", [], ["x > 0", "y > 0"]),
        (r"\sum_{k=1}^n x_k = x_1 + x_2 + \sum_{k=3}^n x_k", [], [r"n \ge 2"]),
        (r"\sum_{k=1, k \ne i, k \ne j}^n x_k = \sum_{k=1}^n x_k - x_i - x_j", [], [r"i \ne j"]),
        (r"\mathrm{E}[X Y] = \mathrm{E}[X] \mathrm{E}[Y]", [r"X, Y \text{ random}"], [r"X \perp Y"]),
        (
            r"\mathrm{Var}\left(\sum_{i=1}^n X_i\right) = \sum_{i=1}^n \mathrm{Var}(X_i)",
            [r"X_i \text{ random}"],
            [r"X_i \perp X_j"],
        ),
        (r"\sum_{i=1}^n p_i (x_i + c) = c + \sum_{i=1}^n p_i x_i", [], [r"\sum_{i=1}^{n} p_i = 1"]),
    ],
)
def test_a_missing_premise_is_found_and_can_be_pasted(claim, assume, missing):
    (found,) = verify(claim, assume).missing_premises
    assert [*found.latex] == missing
    assert verify(claim, [*assume, *found.latex])


def test_no_premise_excuses_a_plain_slip():
    assert verify(r"\frac{d}{dx} e^x = -e^x").missing_premises == ()


def test_a_slip_among_many_letters_takes_few_trials(monkeypatch):
    trials = []
    monkeypatch.setattr(
        "derivations.explain.missing.examine", lambda *args: trials.append(args) or examine(*args)
    )
    assert verify("a + b + c + p + q + r = a + b + c + p + q - r").missing_premises == ()
    assert not trials  # No range mends an identity of polynomials.
    assert verify("|a| + b + c + p + q + r = a + b + c + p + q - r").missing_premises == ()
    assert 0 < len(trials) < 6


def test_only_the_premises_that_are_needed_are_used():
    claim = r"\sum_{i=1}^n \sum_{j=1}^n w_{ij} x_i x_j = \sum_{j=1}^n \sum_{i=1}^n w_{ij} x_j x_i"
    result = verify(claim, [SYMMETRY, DIAGONAL])
    assert (result.uses, result.unused) == ((), (SYMMETRY, DIAGONAL))
    result = verify(PAIRS, [SYMMETRY, "c > 0", DIAGONAL])
    assert (result.uses, result.unused) == ((SYMMETRY, DIAGONAL), ("c > 0",))


def test_one_of_two_equivalent_premises_is_enough():
    assert len(verify("x + y = 2 y", ["x = y", "2 x = 2 y"]).uses) == 1


def test_a_declaration_is_not_called_unused():
    assert verify(r"(A^\top)^\top = A", [SQUARE]).unused == ()


def test_each_needed_premise_has_its_smallest_counterexample():
    needs = verify(PAIRS, [SYMMETRY, DIAGONAL]).needs
    assert {label: dict(example.values)["n"] for label, example in needs.items()} == {
        SYMMETRY: "2",
        DIAGONAL: "1",
    }
