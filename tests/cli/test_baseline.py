import json
import shlex
from pathlib import Path

import pytest

CHAIN = r"""
\begin{align}
(a + b)^2 &= (a + b)(a + b) \\
&= a^2 + ab + ba + b^2 \\
&= a^2 + 2ab + b^2
\end{align}
"""
ERROR = "\n$$ (x + 1)^2 = x^2 + x + 1 $$\n"
LABELLED = "\nAlso\n$$ c (c + 1) = c^2 + c \\tag{1} $$\n"
PAGE = CHAIN + ERROR + LABELLED


@pytest.fixture
def after(run):
    """Record PAGE, and check another text against that."""
    assert run("check", "--write-baseline", "known.json", files={"notes.md": PAGE}).status == 0
    return lambda text, *options: run("check", "--baseline", "known.json", *options, files={"notes.md": text})


def test_a_known_error_passes_only_with_the_baseline(run, after):
    outcome = after(PAGE)
    assert outcome.status == 0 and "Known from the baseline, and so no failure: 1 step." in outcome.out
    assert run("check").status == 1


@pytest.mark.parametrize(
    "text",
    [
        "# A title\n\nSome words.\n" + LABELLED + ERROR + CHAIN,
        PAGE.replace(r"\tag{1}", r"\tag{2}"),
        PAGE.replace("ab + ba", "ba + ab"),
        PAGE.replace("(a + b)(a + b)", "(b + a)(a + b)"),
        PAGE.replace("&= a^2 + ab + ba + b^2 \\\\\n", ""),
        ERROR + LABELLED,
        PAGE + "\nHence\n$$ u + u = u + f(v) $$\n",
    ],
)
def test_an_edit_that_makes_nothing_worse_passes(after, text):
    assert after(text).status == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [("c^2 + c", "c^2 + g(d)"), ("ab + ba", "ab + g(d)"), ("(a + b)(a + b)", "(a + b) g(d)")],
)
def test_an_equation_that_is_no_longer_proved_fails(run, after, old, new):
    outcome = after(PAGE.replace(old, new))
    assert outcome.status == 1 and "it was proved when the baseline was written" in outcome.out
    assert run("check", files={"notes.md": CHAIN.replace(old, new) + LABELLED.replace(old, new)}).status == 0


def test_a_new_error_fails(after):
    assert after(PAGE + ERROR.replace("x", "y"), "--format", "json").report["summary"]["failed"] == 1


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_mended_error_fails_with_the_command_that_updates_the_file(run, after, is_deleted):
    assert after(PAGE.replace("x^2 + x", "x^2 + 2x")).status == 1
    if is_deleted:
        Path("notes.md").rename("other.md")
    outcome = run("check", "--baseline", "known.json")
    command = shlex.split(outcome.out.partition("update it with: derivations")[2].splitlines()[0])
    assert outcome.status == 1 and run(*command).status == 0
    assert run("check", "--baseline", "known.json").status == 0


def test_a_run_on_some_files_leaves_the_entries_of_the_others_alone(run, after):
    assert run("check", "--baseline", "known.json", "more.md", files={"more.md": LABELLED}).status == 0
    assert run("check", "--write-baseline", "known.json", "more.md").status == 0
    assert list(json.loads(Path("known.json").read_text())["files"]) == ["more.md", "notes.md"]


def test_the_setting_holds_from_any_folder(run, after, monkeypatch):
    Path("pyproject.toml").write_text('[tool.derivations]\nbaseline = "known.json"')
    assert run("check").status == 0
    monkeypatch.chdir("..")
    assert run("check", "project").status == 0
    assert run("check", "project", files={"project/more.md": ERROR}).status == 1


def test_strict_fails_only_on_what_is_newly_undecided(run):
    undecided = LABELLED + "\nHence\n$$ u + u = u + f(v) $$\n"
    run("check", "--write-baseline", "known.json", files={"notes.md": undecided})
    assert run("check", "--strict", "--baseline", "known.json").status == 0
    more = {"notes.md": undecided + "\nHence\n$$ 3w = w + h(z) $$\n"}
    assert run("check", "--strict", "--baseline", "known.json", files=more).status == 1


def test_the_file_does_not_depend_on_the_order_of_the_steps(run, after):
    first = Path("known.json").read_text()
    run("check", "--write-baseline", "known.json", files={"notes.md": LABELLED + ERROR + CHAIN})
    assert Path("known.json").read_text() == first and len(first.splitlines()) == 4 + 5


def test_version_1_opens(run):
    step = {"id": "e", "status": "refuted", "left": "2 + 2", "right": "5"}
    stored = json.dumps({"version": 1, "files": {"a.md": [step]}})
    files = {"known.json": stored, "a.md": r"$$ 2 + 2 = 5 \label{e} $$"}
    assert run("check", "--baseline", "known.json", files=files).status == 0


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"version": 2}', "has version 2"),
        ("# Notes", "not a baseline"),
        ('{"version": 1, "files": {"a": [1]}}', "not a"),
    ],
)
@pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
def test_another_file_is_refused_and_kept(run, option, content, words):
    outcome = run("check", option, "known.json", files={"known.json": content, "notes.md": LABELLED})
    assert outcome.status == 2 and words in outcome.err and Path("known.json").read_text() == content


def test_a_missing_baseline_says_how_to_write_it(run):
    outcome = run("check", "--baseline", "known.json", files={"notes.md": LABELLED})
    assert outcome.status == 2 and "derivations check --write-baseline known.json" in outcome.err


def test_the_command_for_a_renamed_file_works_wherever_the_baseline_lies(run):
    options = "--baseline", "ci/known.json", "docs"
    run(
        "check", "--write-baseline", *options[1:], files={"docs/a.md": ERROR, "ci/job": "", "draft.md": ERROR}
    )
    Path("docs/a.md").rename("docs/b.md")
    command = shlex.split(run("check", *options).out.partition("with: derivations")[2].splitlines()[0])
    assert run(*command).status == run("check", *options).status == 0
    assert list(json.loads(Path("ci/known.json").read_text())["files"]) == ["../docs/b.md"]


def test_the_command_takes_no_file_for_an_option(run):
    run("check", "--write-baseline", "known.json", files={"-a b.md": ERROR})
    outcome = run("check", "--baseline", "known.json", files={"-a b.md": LABELLED})
    assert run(*shlex.split(outcome.out.partition("with: derivations")[2].splitlines()[0])).status == 0


def test_a_link_and_its_target_share_their_entries(run):
    run("check", files={"docs/index.md": ERROR})
    Path("README.md").symlink_to("docs/index.md")
    run("check", "--write-baseline", "known.json")
    assert run("check", "--baseline", "known.json", "docs/index.md").status == 0


def test_a_proved_equation_may_be_deleted_though_an_undecided_copy_stays(run):
    copy = "**Example.** {}Then\n$$ u + u = 4 g(a) $$\n\n"
    proved, undecided = copy.format("Let $u = 2 g(a)$. "), copy.format("")
    run("check", "--write-baseline", "known.json", files={"notes.md": proved + undecided})
    assert Path("known.json").read_text().count('"proved"') == 1
    assert run("check", "--baseline", "known.json", files={"notes.md": undecided}).status == 0
    assert run("check", "--baseline", "known.json", files={"notes.md": undecided * 2}).status == 1


def test_writing_passes_even_if_strict_finds_no_step(run):
    assert run("check", "--strict", "--write-baseline", "known.json", files={"a.md": "Words."}).status == 0
