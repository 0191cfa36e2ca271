import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

MANUAL = (Path(__file__).parents[2] / "docs" / "pytest.md").read_text()
STEPS = """
from derivations import Derivation

square = Derivation("A square")
square.start("(a + b)^2")
square.equals("a^2 + 2ab + b^2", label="expand")
square.equals("a^2 - 2ab + b^2", label="slip")
square.claim("a - b = b - a", label="known", erratum=True)
square.claim("a + a = 2a", label="twin", code=lambda a: 3 * a)
"""
NOTES = r"""
$$ m := 2c \label{given} $$

$$ m + m = 4c \label{good} $$

$$ (a + b)^2 = a^2 - 2ab + b^2 \label{bad} $$
Hence
$$ u + u = u + f(v) \label{unknown} $$
"""


@pytest.fixture
def run(tmp_path):
    """Run pytest in a project of its own. Gives its output and the outcome of each test."""

    def run(files, *arguments):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        # Other plugins only cost time.
        environment = os.environ | {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "DERIVATIONS_CACHE_DIR": str(tmp_path / ".cache"),
            "COLUMNS": "200",
        }
        command = [sys.executable, "-m", "pytest", "-v", "-p", "derivations", *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
        )
        output = done.stdout + done.stderr
        return output, dict(re.findall(r"^(\S+::\S+) (?:<- \S+ )?([A-Z]+)\b", output, re.MULTILINE))

    return run


def test_the_manual_s_examples_give_what_it_says(run):
    files = dict(re.findall(r"^```\w+\n(?:#|<!--) (\w+\.\w+).*?\n(.*?)^```", MANUAL, re.M | re.S))
    sessions = re.findall(r"^\$ pytest (.*?)\n(.*?)^```", MANUAL, re.M | re.S)
    assert len(files) == 3 and len(sessions) == 2
    for arguments, shown in sessions:
        _, outcomes = run(files, *arguments.split())
        assert outcomes == dict(line.split() for line in shown.splitlines())


def test_each_step_of_a_derivation_is_a_test(run):
    output, outcomes = run({"test_steps.py": STEPS, "notes.md": NOTES})
    assert outcomes == {
        "test_steps.py::square::expand": "PASSED",
        "test_steps.py::square::slip": "FAILED",
        "test_steps.py::square::known": "PASSED",
        "test_steps.py::square::twin": "FAILED",
    }
    assert "test_steps.py:7: slip" in output and "refuted" in output
    assert not re.search(r"Traceback|pytest_plugin|_pytest|runtest", output.partition("FAILURES")[2])


def test_each_step_of_a_document_is_a_test(run, tmp_path):
    files = {"notes.md": NOTES, "broken.ipynb": "{", "draft.md": NOTES}
    files["pyproject.toml"] = "[tool.derivations]\nexclude = ['draft.md']"
    output, outcomes = run(files, "--derivations", ".", "-rs", "--junitxml=report.xml")
    assert outcomes == {
        "broken.ipynb::read": "FAILED",
        "notes.md::good": "PASSED",
        "notes.md::bad": "FAILED",
        "notes.md::unknown": "SKIPPED",
    }
    assert "notes.md:6: refuted" in output and re.search(r"SKIPPED \[1\] notes.md(:8)?: open: \w", output)
    cases = {case.get("name"): case for case in ElementTree.parse(tmp_path / "report.xml").iter("testcase")}
    assert "refuted" in cases["bad"].find("failure").text
    assert cases["good"].find("properties/property").attrib == {"name": "verdict", "value": "proved"}

    _, outcomes = run(
        {"notes.md": "A new first line.\n" + NOTES}, "--derivations-strict", "-k", "unknown or good"
    )
    assert outcomes == {"notes.md::good": "PASSED", "notes.md::unknown": "FAILED"}


def test_a_named_text_file_is_a_doctest_only_on_request(run, tmp_path):
    (tmp_path / "old.txt").write_text(
        "これは式の変形です。\n$$ a + a = 2a \\label{sum} $$", encoding="shift_jis"
    )
    _, outcomes = run(
        {"new.rst": ">>> 1 + 1\n2"}, "--derivations", "--doctest-glob=*.rst", "old.txt", "new.rst"
    )
    assert outcomes == {"old.txt::sum": "PASSED", "new.rst::new.rst": "PASSED"}


def test_expected_failures(run):
    files = {
        "test_steps.py": STEPS,
        "test_marked.py": f"import pytest\npytestmark = pytest.mark.xfail\n{STEPS}",
        "pytest.ini": "[pytest]\nderivations_xfail =\n  test_steps.py::*::slip\n  test_steps.py::*::expand",
    }
    _, outcomes = run(files, "-m", "derivations", "-k", "slip or expand")
    assert outcomes == {
        "test_marked.py::square::expand": "XPASS",
        "test_marked.py::square::slip": "XFAIL",
        "test_steps.py::square::expand": "FAILED",
        "test_steps.py::square::slip": "XFAIL",
    }


def test_xdist(run):
    pytest.importorskip("xdist")
    output, _ = run({"test_steps.py": STEPS, "notes.md": NOTES}, "-p", "xdist", "-n", "2", "--derivations")
    assert "3 failed, 3 passed, 1 skipped" in output


def test_a_derivation_without_steps_is_an_error(run):
    output, _ = run({"test_empty.py": "from derivations import Derivation\nempty = Derivation('Empty')"})
    assert "`empty` has no step to check" in output and "1 error" in output


def test_an_unrelated_run_loads_nothing_but_the_plugin(run):
    test = """
import sys

def test_modules():
    heavy = ("derivations", "sympy", "numpy", "flint", "mpmath", "sphinx", "rich")
    loaded = {name for name in sys.modules if name.startswith(heavy)}
    assert loaded == {"derivations", "derivations.pytest_plugin"}
"""
    _, outcomes = run({"test_other.py": test, "notes.md": NOTES})
    assert outcomes == {"test_other.py::test_modules": "PASSED"}


def test_conditional_proofs_are_listed_and_fail_a_strict_run(run):
    files = {
        "notes.md": "$$ \\sqrt{x^2} + 1 = x + 1 \\label{root} $$\n\n$$ a + a = 2a \\label{sum} $$",
        "test_mean.py": "from derivations import Derivation\nd = Derivation('')\nd.claim('E[aX] = aE[X]')",
    }
    output, outcomes = run(files, "--derivations")
    assert list(outcomes.values()) == ["PASSED"] * 3
    assert "proved: 1 outright, 2 conditional" in output and "notes.md::root: proved if x" in output
    assert run({}, "--derivations-strict")[1] == {
        "notes.md::root": "FAILED",
        "notes.md::sum": "PASSED",
        "test_mean.py::d::claim-1": "FAILED",
    }


@pytest.mark.parametrize(("page", "fails"), [("No mathematics.", True), ("$$ m := 2c $$", False)])
def test_a_strict_run_needs_a_step(run, page, fails):
    output, _ = run({"notes.md": page, "test_other.py": "def test_it(): pass"}, "--derivations-strict")
    assert ("1 failed, 1 passed" in output) == ("no steps were found" in output) == fails


SLIP = r"\[ (a + b)^2 = a^2 + b^2 \label{slip} \]"
BOOK = {
    "main.tex": r"\documentclass{book}\begin{document}\include{text/one}\end{document}",
    **dict.fromkeys(["text/one.tex", "_build/copy.tex", "build/notes.tex", ".draft.tex"], SLIP),
}


@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        ("main.tex", "text/one.tex"),
        ("main.tex text/one.tex", "text/one.tex"),
        (".", "text/one.tex build/notes.tex"),
        (". --ignore=text --ignore=build", ""),
        ("_build/copy.tex::slip", "_build/copy.tex"),
    ],
)
def test_the_steps_are_those_of_check(run, arguments, files):
    output, _ = run(BOOK, "--derivations", *arguments.split())
    assert re.findall(r"^(\S+)::slip FAILED", output, re.M) == files.split()
    assert "error" not in output.splitlines()[-1]


def test_a_file_that_is_left_out_is_a_skip(run):
    output, outcomes = run({"corpus.txt": "a" * 5_000_001}, "--derivations", "-rs")
    assert outcomes == {"corpus.txt::read": "SKIPPED"} and "larger than the limit" in output


def test_a_baseline_excuses_known_errors_and_fails_on_stale_ones(run):
    known = '{"id": "bad", "status": "refuted", "left": "(a + b)^2", "right": "a^2 - 2ab + b^2"}'
    proved = '{"id": "unknown", "status": "proved", "left": "u + u", "right": "2u"}'
    stored = f'{{"version": 1, "files": {{"notes.md": [{known}, {proved}], "gone.md": [{known}]}}}}'
    output, outcomes = run({"notes.md": NOTES, "known.json": stored}, "--derivations-baseline=known.json")
    assert outcomes == {
        "notes.md::good": "PASSED",
        "notes.md::bad": "XFAIL",
        "notes.md::unknown": "FAILED",
        "gone.md::baseline": "FAILED",
    }
    assert "derivations check --write-baseline known.json" in output


def test_steps_run_beside_a_plugin_that_looks_for_fixtures(run):
    _, outcomes = run({"notes.md": NOTES}, "--derivations", "-p", "pytest_lsp")
    assert (outcomes["notes.md::good"], outcomes["notes.md::bad"]) == ("PASSED", "FAILED")
