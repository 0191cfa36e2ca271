"""`derivations prove`, and what the command loads."""

import subprocess
import sys

import pytest

SYMMETRY = r"\sum_{i=1}^n s_{ik} = \sum_{i=1}^n s_{ki}"


@pytest.mark.parametrize(
    ("arguments", "status", "verdict"),
    [
        ((SYMMETRY, "--assume", "s_{ij} = s_{ji}"), 0, "proved"),
        ((SYMMETRY,), 1, "refuted"),
        (("-x<1", "--assume", "-1<x"), 0, "proved"),
        (("-x<1", "--assume", "-2<x"), 1, "refuted"),
        (("x = 2", "--assume", "x > 1", "--assume", "x < 0"), 1, "open"),
    ],
)
def test_only_a_proof_exits_with_zero(run, arguments, status, verdict):
    outcome = run("prove", *arguments)
    assert outcome.status == status
    assert outcome.out.startswith(verdict)


def test_malformed_latex_is_pointed_at(run):
    outcome = run("prove", r"x + ) = 1")
    *_, line, caret = outcome.err.splitlines()
    assert (outcome.status, outcome.out) == (2, "")
    assert line[caret.index("^")] == ")"


def test_the_proof_and_the_need_for_each_premise_are_shown_on_request(run):
    short, proof, why = (
        run("prove", SYMMETRY, "--assume", "s_{ij} = s_{ji}", *flags).out
        for flags in ([], ["--proof"], ["--why"])
    )
    assert len(proof.splitlines()) > len(short.splitlines())
    assert "n = 2" in why
    assert "n = 2" not in short


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], {"flint", "pebble"}), (["prove", "x + x = 2x"], set())],
)
def test_start_up_loads_nothing_heavy(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "derivations", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "argparse" in loaded
    assert not loaded & {"sympy", "numpy", "sphinx", "rich", *unwanted}
