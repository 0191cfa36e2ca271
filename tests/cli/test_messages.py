"""A report says what to do next, and stays short for a book."""

SLIP = "Hence\n$$ (a + b)^2 = a^2 - 2ab + b^2 $$\n"
UNKNOWN = "Hence\n$$ u_{@} = x + x = \\blank{@} x $$\n\n"
UNSAID = "Hence\n$$ g = \\nabla_x (x^\\top A x) = (A + A^\\top) x = 2 A x $$\n"


def test_the_caret_and_the_help_name_the_token(run):
    _, source, caret, _, help, *_ = run("check", files={"a.md": SLIP}).out.splitlines()
    assert source[caret.index("^")] == "-"
    assert help == "   help: with `+` in place of `-` here, the step is proved"
    assert run("check", "--format", "concise").out.startswith("a.md:2:20: refuted")


def test_json_has_the_fixes_and_the_cause(run):
    wrong, *_, unknown = run("check", "--format", "json", files={"a.md": SLIP, "b.md": UNKNOWN}).report[
        "steps"
    ]
    assert wrong["fixes"] == [{"line": 2, "column": 20, "end_line": 2, "end_column": 21, "text": "+"}]
    assert (wrong["cause"], unknown["cause"]["name"]) == (None, "command")


def test_an_open_step_has_one_next_action(run):
    lines = run("check", files={"a.md": UNKNOWN.replace("@", "2")}).out.splitlines()
    (help,) = (line for line in lines if "help:" in line)
    assert help.startswith(r"   help: define \blank on the page")


def test_a_book_leads_with_its_errors_and_sums_up_the_rest(run):
    many = "".join(UNKNOWN.replace("@", str(number)) for number in range(70))
    lines = run("check", files={"a.md": many, "b.md": UNSAID, "c.md": SLIP}).out.splitlines()
    assert lines[0].startswith("c.md:2: refuted")
    assert len(lines) < 25
    assert "     70  a command is not known, as at a.md:2" in lines
    assert any(r"\blank in 70" in line for line in lines)
    assert any(r"`A^\top = A` closes 1 step, from b.md:2" in line for line in lines)
    assert len(run("check", "--strict").out.splitlines()) < 25
    for arguments in (["--verbose"], ["a.md"]):
        assert run("check", *arguments).out.count(": open") >= 70
