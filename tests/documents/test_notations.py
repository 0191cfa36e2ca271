from pathlib import Path

import pytest

LINES = Path(__file__).with_name("notations.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("%")])
def test_a_line_is_proved_and_its_false_twin_is_not(check, line):
    page = line.removeprefix("!")
    steps = check(page if "$" in page else f"We compute\n\n$$ {page} $$")
    assert (steps[-1].verdict == "proved") == (page == line)
