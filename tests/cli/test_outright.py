"""The two kinds of `proved`, in Python and in each report."""

import pytest

from derivations import Derivation, verify
from derivations.decision import Condition, Decision, Verdict
from derivations.report.text import coloured
from derivations.wording import conditional_verdict

PLAIN = "$$ (a + b)^2 = a^2 + 2ab + b^2 $$\n\n"
DEFINED = "$$ \\frac{c^2}{c} + 1 = c + 1 $$\n\n"
SIGNED = "$$ \\sqrt{x^2} + 1 = x + 1 $$\n\n"
RESTING = "$$ u = f(a) + 1 = b + 1 $$\n\nHence\n\n$$ 2u = 2b + 2 $$\n"


@pytest.mark.parametrize(
    ("kinds", "rests_on", "words"),
    [
        ((), (), "proved"),
        (("defined",), (), "proved if c"),
        (("sign",), (), "proved if c (not outright)"),
        (("convergence",), (), "proved if c (not outright)"),
        (("defined", "reading"), (), "proved if c and c (not outright)"),
        ((), ("line 3",), "proved if line 3 holds (not outright)"),
        ((), ("7", "line 3"), "proved if (7) and line 3 hold (not outright)"),
    ],
)
def test_what_is_outright(kinds, rests_on, words):
    conditions = tuple(Condition("c", kind) for kind in kinds)
    decision = Decision(Verdict.PROVED, conditions=conditions, rests_on=rests_on)
    assert conditional_verdict(decision) == words
    assert decision.outright is ("not outright" not in words)


def test_in_python_and_in_a_notebook():
    hedged = verify(r"E[a X] = a E[X]")
    assert hedged and not hedged.outright
    assert "(not outright)" in str(hedged) and "(not outright)" in hedged._repr_html_()
    assert verify(r"E[a X] = a E[X]", [r"a \text{ constant}"]).outright
    assert not verify("x + 1 = x").outright


def test_in_a_script():
    script = Derivation("Means")
    hedged, marked = script.claim("E[a X] = a E[X]"), script.claim("E[a X] = a E[X]", test_only=True)
    plain, erratum = script.claim("a + a = 2a"), script.claim("a + a = 3a", erratum=True)
    assert script.passed and plain.outright and not hedged.outright
    assert "must be proved outright" in hedged.strict_failure
    assert plain.strict_failure == marked.strict_failure == erratum.strict_failure == ""


def test_reports_count_the_kinds_apart(run):
    out = run("check", files={"page.md": PLAIN + DEFINED + SIGNED}).out
    assert "3 steps in 1 file: 3 proved (2 outright, 1 conditional), 0 refuted" in out
    report = run("check", "--format", "json").report
    assert [step["outright"] for step in report["steps"]] == [True, True, False]
    assert [report["summary"][key] for key in ("proved", "outright", "conditional")] == [3, 2, 1]
    annotations = run("check", "--format", "github", "--verbose").out.splitlines()
    assert [line.split()[0] for line in annotations[:3]] == ["::notice", "::notice", "::warning"]
    assert "(not outright)" in annotations[2]


def test_a_proof_from_an_undecided_step(run):
    for _ in ("checked", "cached"):
        last = run("check", "--format", "json", "--strict", files={"page.md": RESTING}).report["steps"][-1]
        assert [last[key] for key in ("verdict", "outright", "failed")] == ["proved", False, True]
        assert last["rests_on"] == ["1"]
    assert "page.md:5: proved if line 1 holds (not outright)" in run("check").out


@pytest.mark.parametrize(
    ("page", "status"),
    [(PLAIN + DEFINED, 0), ("$$ m := 2c $$", 0), (PLAIN + SIGNED, 1), ("$$ E[a X] = a E[X] $$", 1), ("", 1)],
)
def test_strict_passes_only_outright_and_given(run, page, status):
    assert run("check", files={"page.md": page}).status == 0
    assert run("check", "--strict").status == status


def test_only_an_outright_proof_is_green():
    assert "[1;32m" in coloured("a.md:1: proved if x ≠ 0")
    assert "[1;36m" in coloured("a.md:1: proved if x > 0 (not outright): from (1)")
