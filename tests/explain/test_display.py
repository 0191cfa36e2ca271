"""A result in a terminal, under pytest and in a notebook."""

import subprocess
import sys
from dataclasses import replace

import pytest

from derivations import explain, verify
from derivations.api import verify_reading
from derivations.read.claims import read_claim

SLIP = "(a + b)^2 = a^2 + b^2 - 2 a b"
HELP = "help: it is proved with 2 a b in place of -2 a b on the right"


def test_a_refutation_shows_the_values_and_the_repair():
    assert str(verify(SLIP)).splitlines() == [
        "refuted: (a + b)² = a² + b² - 2 a b",
        "   fails at a = 1, b = 1: the left side is 4, the right side is 0",
        f"   {HELP}",
        f"   | {SLIP}",
        "   |                       ^ with `+` in place of `-`",
    ]


def test_a_proof_is_shown_on_request():
    result = verify(r"\sqrt{x^2} = x", ["x > 0", "y > 0"])
    assert str(result).splitlines()[1:] == ["   uses: x > 0", "   unused: y > 0"]
    text = result.explain(proof=True, needs=True)
    assert "without x > 0: fails at x = -1" in text
    assert "proof:" in text


def test_side_conditions_are_part_of_the_verdict():
    assert str(verify(r"\frac{x}{x} = 1")).startswith("proved if x ≠ 0")


def test_an_open_result_gives_its_reason():
    assert "contradict" in str(verify("x = 1", ["x > 0", "x < 0"]))


def test_nothing_is_explained_until_it_is_asked_for(monkeypatch):
    asked = []
    monkeypatch.setattr(explain, "repairs", lambda claim: asked.append(claim) or [])
    result = verify(SLIP)
    assert not result
    assert result.explain(hints=False)
    assert asked == []
    assert result.hints == result.hints == ()
    assert asked == [result.claim]


def test_text_from_a_claim_stays_text():
    claim = read_claim(r"\sqrt{x^2} = x", ["x > 0"])
    label = "<script>alert(1)</script>\x1b[2J"
    labelled = replace(claim, premises=tuple(replace(p, label=label) for p in claim.premises))
    result = verify_reading(lambda _: labelled)
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<script>" not in result._repr_html_()
    assert "\x1b" not in str(result)


def test_a_notebook_gets_the_counterexample_as_a_table():
    html = verify(SLIP)._repr_html_()
    assert ">left side</th>" in html
    assert ">4</td>" in html


@pytest.mark.parametrize("body", ["assert verify({!r})", "result = verify({!r}); assert result"])
def test_a_failed_assert_prints_the_whole_explanation(tmp_path, body):
    source = f"from derivations import verify\n\ndef test_step():\n    {body.format(SLIP)}\n"
    (tmp_path / "test_step.py").write_text(source)
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    lines = [line.removeprefix("E").strip() for line in run.stdout.splitlines()]
    assert "fails at a = 1, b = 1: the left side is 4, the right side is 0" in lines
    assert HELP in lines
