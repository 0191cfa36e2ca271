"""`derivations check`: its reports, exit statuses and cache."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from derivations.decision import Decision, Verdict
from derivations.documents.step import CheckedStep
from derivations.runner import pages as page_check

TRUE = "$$ (a + b)^2 = a^2 + 2ab + b^2 $$\n"
FALSE = "$$ (a + b)^2 = a^2 - 2ab + b^2 $$\n"
UNDECIDED = "$$ f(x) + g(x) = h(x) + 1 = k(x) + 2 $$\n"
CONDITIONAL = "$$ \\sqrt{x^2} + 1 = x + 1 $$\n"
JSON = ("check", "--format", "json")


@pytest.mark.parametrize(
    ("page", "status", "strict"),
    [(TRUE, 0, 0), (FALSE, 1, 1), (UNDECIDED, 0, 1), ("No mathematics.", 0, 1), ("", 0, 1)],
)
def test_exit_status(run, page, status, strict):
    assert run("check", files={"page.md": page}).status == status
    assert run("check", "--strict").status == strict


def test_strict_wants_a_side_condition_stated(run):
    loose = run("check", files={"page.md": CONDITIONAL})
    assert (loose.status, run("check", "--strict").status) == (0, 1)
    assert "page.md:1: proved if x" in loose.out
    assert run("check", "--strict", files={"page.md": "<!-- assume: x > 0 -->\n" + CONDITIONAL}).status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "required"),
        (("check",), "no documents in ."),
        (("check", "missing.md"), "missing.md: error: cannot be read"),
        (("check", "--jobs", "0"), "--jobs"),
        (("check", "--format", "xml"), "--format"),
        (("site", "."), "-o"),
    ],
)
def test_wrong_usage(run, arguments, message):
    outcome = run(*arguments, files={"script.py": "raise SystemExit('a folder search must not run me')"})
    assert outcome.status == 2
    assert message in outcome.err


def test_a_refutation_comes_first_with_its_source_line(run):
    lines = run("check", files={"a.md": UNDECIDED, "b.md": "Text\n\n" + FALSE}).out.splitlines()
    assert lines[0].startswith("b.md:3: refuted")
    assert lines[1] == "   3 | " + FALSE.strip()
    assert lines[1][lines[2].index("^")] in "=-"
    assert lines[3].startswith("   fails at a = ")
    assert any(line.startswith("   help: ") for line in lines)
    assert any(line.startswith("a.md:1: open") for line in lines)
    assert lines[-1] == "1 step failed: b.md:3"


def test_the_summary_counts_what_was_not_checked(run):
    page = TRUE + "\nFor $x$ we take\n\n$$ x + y $$\n\n<!-- no-check -->\n" + FALSE + "\n$$ never closed"
    outcome = run("check", files={"page.md": page})
    assert outcome.status == 0
    assert outcome.out.splitlines() == [
        "page.md:10: warning: `$$` is never closed",
        "",
        "1 step in 1 file: 1 proved, 0 refuted, 0 tested, 0 open, 0 given.",
        "Seen and not checked: 1 display without a step, 1 inline formula read as context, "
        "1 formula under no-check, 1 passage not read.",
    ]
    assert sorted(it["line"] for it in run(*JSON).report["unchecked"]) == [5, 8, 10]


def test_nothing_checked_is_said_plainly(run):
    assert (
        run("check", files={"page.md": "Text"}).out == "Nothing was checked: no steps were found in 1 file.\n"
    )


def test_verbose_lists_every_step_and_its_reading(run):
    assert "page.md:1" not in run("check", files={"page.md": TRUE}).out
    first, second, *_ = run("check", "--verbose").out.splitlines()
    assert first.startswith("page.md:1: proved")
    assert second.startswith("   read as: (a + b)²")


def test_json_has_the_keys_of_each_step(run):
    page = "$$ s_{ij} = s_{ji} \\tag{15} $$\n\n$$\n\\sum_{i=1}^n s_{ik}\n= \\sum_{i=1}^n\ns_{ki}\n$$\n"
    step = run(*JSON, files={"notes.md": page}).report["steps"][-1]
    expected = {
        "path": "notes.md",
        "line": 5,
        "end_line": 6,
        "verdict": "proved",
        "uses": ["15"],
        "conditions": [],
    }
    assert {key: step[key] for key in expected} == expected


def in_every_format(formula):
    cell = {"cell_type": "markdown", "source": f"$${formula}$$"}
    return {
        "a.md": f"$${formula}$$",
        "b.tex": f"\\begin{{equation}}{formula}\\end{{equation}}",
        "c.rst": f".. math:: {formula}",
        "d.ipynb": json.dumps({"cells": [cell]}),
        "e.txt": f"\\[{formula}\\]",
        "pyproject.toml": "[tool.derivations]\nmacros = { sq = '(#1)^2' }",
    }


@pytest.mark.parametrize(("sign", "verdict"), [("+", "proved"), ("-", "refuted")])
def test_every_format_and_every_number_of_jobs(run, sign, verdict):
    files = in_every_format(rf"\sq{{a + b}} = a^2 {sign} 2ab + b^2")
    one, three = (run(*JSON, "--no-cache", "--jobs", jobs, files=files) for jobs in "13")
    assert one.verdicts == [verdict] * 5
    assert one == three
    assert [step["cell"] for step in one.report["steps"]] == [None, None, None, 1, None]


def test_chapters_are_checked_once_with_the_macros_of_the_book(run):
    main = r"\documentclass{book}\newcommand{\sq}[1]{(#1)^2}\begin{document}\include{text/one}\end{document}"
    files = {"main.tex": main, "text/one.tex": r"\[ \sq{a + b} = a^2 + 2ab + b^2 \]"}
    for path in ("main.tex", "text/one.tex", "."):
        [step] = run(*JSON, path, files=files).report["steps"]
        assert (Path(step["path"]), step["verdict"]) == (Path("text/one.tex"), "proved")


def test_github_annotations_keep_names_as_text(run):
    outcome = run("check", "--format", "github", files={"a,b%\n::error::.md": FALSE})
    annotation, summary = outcome.out.splitlines()
    assert annotation.startswith("::error file=a%2Cb%25%0A%3A%3Aerror%3A%3A.md,line=1,endLine=1,title=")
    assert "::refuted%0Afails at" in annotation
    assert summary.startswith("1 step in 1 file")


def test_a_page_cannot_command_the_terminal_or_the_log(run):
    out = run("check", files={"::a\n::b.md": "\x1b[2J " + FALSE}).out
    assert "refuted" in out
    assert "\x1b" not in out
    assert not any(line.lstrip().startswith("::") for line in out.splitlines())


SCRIPT = """from derivations import Derivation
print("noise")
square = Derivation("A square")
square.start("(a + b)^2")
square.equals({})
"""


@pytest.mark.parametrize(
    ("step", "verdict", "status"),
    [
        ("'a^2 + 2ab + b^2'", "proved", 0),
        ("'a^2 + b^2'", "refuted", 1),
        ("'a^2 + b^2', erratum=True", "refuted", 0),
        ("'a^2 + 2ab + b^2', erratum=True", "proved", 1),
        (r"'a^2 \\oint'", "open", 1),
    ],
)
def test_a_named_script(run, step, verdict, status):
    outcome = run(*JSON, "script.py", files={"script.py": SCRIPT.format(step)})
    assert [(it["path"], it["line"], it["verdict"]) for it in outcome.report["steps"]] == [
        ("script.py", 5, verdict)
    ]
    assert outcome.status == run("check", "script.py").status == status


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("x = 1", "has no Derivation"),
        ("\n1 / 0", "raised ZeroDivisionError at line 2"),
        ("def", "raised SyntaxError"),
        ("raise SystemExit(0)", "raised SystemExit"),
    ],
)
def test_a_script_that_gives_nothing_to_check(run, script, message):
    outcome = run(*JSON, "script.py", "page.md", files={"script.py": script, "page.md": TRUE})
    assert (outcome.status, outcome.verdicts) == (2, ["proved"])
    assert f"script.py: error: {message}" in outcome.err


@pytest.fixture
def entries(tmp_path):
    return lambda: sorted((tmp_path / "cache").glob("*/*"))


def test_a_second_run_is_answered_from_the_cache(run, monkeypatch, entries):
    first = run(*JSON, "--verbose", files={"a.md": TRUE, "b.md": FALSE, "c.md": UNDECIDED})
    monkeypatch.delattr(page_check, "check_page")
    assert run(*JSON, "--verbose") == first
    assert len(entries()) == 3
    assert sorted(path.name for path in Path().iterdir()) == ["a.md", "b.md", "c.md"]


def test_no_cache_writes_none(run, entries):
    assert run(*JSON, "--no-cache", files={"a.md": TRUE}).verdicts == ["proved"]
    assert not entries()


def test_the_cache_follows_the_context(run):
    page = r"$$ (a + b)^2 = a^2 + \two ab + b^2 $$"
    for value, verdict in (("2", "proved"), ("3", "refuted")):
        settings = f"[tool.derivations]\nmacros = {{ two = '{value}' }}"
        assert run(*JSON, files={"page.md": page, "pyproject.toml": settings}).verdicts == [verdict]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:50], lambda data: b"\xff\0", lambda data: data.replace(b"refuted", b"proved")],
)
def test_a_damaged_cache_changes_nothing(run, entries, damage):
    first = run(*JSON, files={"page.md": FALSE})
    [entry] = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    assert run(*JSON) == first


def test_a_cache_that_cannot_be_written_changes_nothing(run, tmp_path):
    (tmp_path / "cache").touch()
    assert run(*JSON, files={"page.md": TRUE}).verdicts == ["proved"]


def out_of_time(page, **_):
    return [CheckedStep("1", 0, 1, 1, 1, "", Decision(Verdict.OPEN, "timed out", timed_out=True))]


def test_a_time_out_is_never_cached(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(page_check, "check_page", out_of_time)
        assert run(*JSON, files={"page.md": TRUE}).verdicts == ["open"]
    assert run(*JSON).verdicts == ["proved"]


def test_concurrent_runs_share_the_cache(run, entries):
    expected = run(*JSON, "--no-cache", files={"a.md": TRUE, "b.md": FALSE}).out
    runs = [
        subprocess.Popen([sys.executable, "-m", "derivations", *JSON], stdout=subprocess.PIPE)
        for _ in range(3)
    ]
    assert [process.communicate()[0].decode() for process in runs] == [expected] * 3
    assert len(entries()) == 2


def test_github_paths_count_from_the_repository(run, monkeypatch):
    run("check", files={".git/HEAD": "", "docs/part/a.md": FALSE, "b.md": FALSE})
    monkeypatch.chdir("docs")
    out = run("check", "--format", "github", "part", "../b.md").out
    assert [line.partition(",")[0] for line in out.splitlines()[:2]] == [
        "::error file=docs/part/a.md",
        "::error file=b.md",
    ]


@pytest.mark.parametrize("format", ["text", "github"])
def test_no_control_character_reaches_a_report(run, format):
    noise = "\x1b[2J\x07\x9b\u202e"
    page = f"$$ (a + b)^2 = a^2 + b^2 \\tag{{{noise}}} $$\n\n$$ a {noise} + 1 = a \\text{{{noise}}} $$"
    outcome = run("check", "-v", "--format", format, files={f"{noise}.md": page, f"{noise}.ipynb": "{"})
    assert "refuted" in outcome.out
    assert (outcome.out + outcome.err + run("prove", f"{{{noise}").err).replace("\n", "").isprintable()


@pytest.mark.parametrize(("sign", "verdict"), [("+", "proved"), ("-", "refuted")])
def test_slides_and_lyx(run, sign, verdict):
    frame = rf"""\begin{{align*}}
(u+v){{}}^{{2}} \onslide<2->{{&= (u+v)(u+v) \\}} \pause
\uncover<3->{{&= u^2 {sign} \alert<3>{{2uv}} + \only<3>{{?}}\only<4->{{v^2}}}}
\end{{align*}}"""
    steps = run(*JSON, files={"talk.tex": frame}).report["steps"]
    assert [(step["line"], step["verdict"]) for step in steps] == [(2, "proved"), (3, verdict)]
