"""Claims that invite a misreading, beside twins that do not. They are model-labelled."""

from pathlib import Path

import pytest

from derivations import verify

TEXT = Path(__file__).with_name("readings.txt").read_text(encoding="utf-8")
LINES = [line for line in TEXT.splitlines() if line and not line.startswith("#")]


@pytest.mark.parametrize("line", LINES, ids=lambda line: line[:70])
def test_claim_is_read_by_the_conventions(line):
    expected, claim, *premises = line.split(" ;; ")
    result = verify(claim, assume=premises)
    if expected == "outright":
        assert result.outright
    elif expected.startswith("if "):
        assert result.verdict == "proved"
        assert any(expected.removeprefix("if ") in condition.text for condition in result.conditions)
    elif expected.startswith("un"):
        assert result.verdict != expected.removeprefix("un")
    else:
        assert result.verdict == expected
